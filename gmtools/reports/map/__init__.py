"""The political map. Only this package loads numpy, Pillow and scipy."""
