"""CW-01 to CW-06: joining the game, and leaving it."""
