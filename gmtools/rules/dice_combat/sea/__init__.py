"""CW-13 to CW-15 and CW-40 to CW-50: ships, fleets, canals and battles at sea."""
