"""RC-01 to RC-47, MG-30 to MG-44: combat by the ratio of points."""
