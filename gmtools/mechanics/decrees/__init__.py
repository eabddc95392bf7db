"""TN-06: the GM's own orders."""
