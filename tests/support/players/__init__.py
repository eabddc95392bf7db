"""The soak's players and their GM: the autopilot, and seeded orders that it would never give."""

from tests.support.players.posting import game_in, post_turn
from tests.support.players.worlds import GAMES, PRESETS, listed, new_content, new_game

__all__ = ["GAMES", "PRESETS", "game_in", "listed", "new_content", "new_game", "post_turn"]
