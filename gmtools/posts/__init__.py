"""From what players post to commands: markup, threads, sentences, and each order's words."""
