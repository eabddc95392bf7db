"""Which published turns tell a nation what it can do next."""

import gmtools
from gmtools.actions.turn_reports import TurnReports
from tests.support.books import small_game, type_in


def options_of(book, nation, turn=None):
    return TurnReports(book, turn, None, None).options_of(nation)


def played(turns=1):
    book = small_game().in_memory()
    for _ in range(turns):
        gmtools.resolve(book, allow_empty=True)
    return book


def test_the_last_turn_has_the_options_of_the_next_and_works_them_out_once():
    reports = TurnReports(played(), None, None, None)
    options = reports.options_of("Andes")
    assert options.game.turn == 6
    assert options is reports.options_of("Andes")
    assert options.funds == 2


def test_an_earlier_turn_tells_nothing_of_the_game_as_it_now_stands():
    book = played(2)
    assert options_of(book, "Andes", turn=5) is None
    assert options_of(book, "Andes", turn=6).game.turn == 7
    gmtools.resolve(book, allow_empty=True, until="economy")
    assert options_of(book, "Andes") is None


def test_a_game_that_is_over_has_no_options():
    book = small_game().in_memory()
    type_in(book, "Orders", [{"Order": "GM: end the game"}])
    gmtools.resolve(book)
    assert options_of(book, "Andes") is None
