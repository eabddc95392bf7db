"""Battles by ratio. They take forces and dice, not a game, so the odds calculator shares them."""
