"""Turns the words of an order into commands."""
