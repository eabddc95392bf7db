"""Unit Types, as ratio combat reads it."""

import pytest

from gmtools.cells import SetCell
from gmtools.problems import InputError
from gmtools.workbook.gamebook import GameBook
from tests.support.books import small_game, type_in


def test_the_units_of_dice_combat_are_refused_with_the_missing_columns():
    book = small_game().in_memory()
    type_in(book, "Settings", {"Combat": "Ratio"})
    with pytest.raises(InputError, match="no Ground, AAW, ASuW, ASW or Bombardment column"):
        GameBook(book)


@pytest.mark.parametrize(("preset", "column"), [("ratio", "ASW"), ("mapgame", "Defence")])
def test_one_missing_rating_is_named(preset, column):
    book = small_game(preset=preset).in_memory()
    header = book.read("Unit Types").filled[1]
    position = next(at for at, name in header.items() if name == column)
    book.apply([SetCell("Unit Types", 1, position, "Notes")])
    with pytest.raises(InputError, match=f"no {column} column"):
        GameBook(book)
