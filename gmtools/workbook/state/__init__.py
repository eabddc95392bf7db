"""The game's state on its sheets. Each module reads one part of it, and writes it back."""
