"""CW-35, CW-36: air wings."""
