"""The game as plain data: nations, the map, orders, events and the rules' numbers."""
