"""Scripted players and their GM: seeded games of legal, illegal and silly orders."""

from tests.support.players.posting import game_in, post_turn
from tests.support.players.worlds import GAMES, PRESETS, listed, new_content, new_game

__all__ = ["GAMES", "PRESETS", "game_in", "listed", "new_content", "new_game", "post_turn"]
