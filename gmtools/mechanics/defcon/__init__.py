"""CW-03, CW-85 to CW-88: the classes of nation, DEFCON, and the tension that moves it."""
