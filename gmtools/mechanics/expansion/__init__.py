"""CW-22: gaining neutral land without a fight."""
