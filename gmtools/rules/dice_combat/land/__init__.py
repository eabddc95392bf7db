"""CW-20, CW-21 and CW-30 to CW-34: war on land, by the dice."""
