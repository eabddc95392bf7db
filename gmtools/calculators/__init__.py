"""What would happen in a battle, worked out with the rules themselves and no game."""
