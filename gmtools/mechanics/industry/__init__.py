"""CW-10, CW-12: an economy of Industry Points, which are spent in the turn that they are earned."""
