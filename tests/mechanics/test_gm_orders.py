"""TN-06: an order of the GM's is not repeated in a turn that release 0.1 began."""

from gmtools.core.orders import Outcome, Stage, Status
from gmtools.core.records import TurnScratch
from gmtools.core.units import Arm
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook.gamebook import GameBook
from tests.support.books import small_game

TAKEN, GIVEN = "Andes|GM: take 2 armies from Andes|0", "Cuba|GM: grant 2 armies to Cuba|0"
MOVE = "move 2 armies from Andes to Cuba"


def battles_after(stored, *orders):
    """Each order's status and each nation's armies, when Andes has 5 as the stage begins."""
    given = {"Nations": [{"Nation": "Andes", "Armies": 5}]}
    given["Orders"] = [{"Nation": "GM", "Order": order} for order in orders]
    book = GameBook(small_game(given).in_memory())
    memo = TurnScratch({key: Outcome(status, "As it was.") for key, status in stored.items()})
    resolve_stage(book.game, book.orders.orders, Stage.BATTLES, memo, None)
    armies = {name: book.game.nations[name].forces[Arm.ARMY] for name in ("Andes", "Cuba")}
    return [memo.outcomes[order.key].status for order in book.orders.orders], armies


def test_a_move_whose_halves_were_stored_is_not_done_again():
    stored = {TAKEN: Status.DONE, GIVEN: Status.DONE}
    assert battles_after(stored, MOVE) == (["done"], {"Andes": 5, "Cuba": 0})
    assert battles_after(stored, MOVE, MOVE) == (["done", "done"], {"Andes": 3, "Cuba": 2})


def test_one_that_was_half_done_says_so():
    stored = {TAKEN: Status.REFUSED, GIVEN: Status.DONE}
    assert battles_after(stored, MOVE) == (["partial"], {"Andes": 5, "Cuba": 0})


def test_a_grant_to_everyone_is_not_done_again():
    nations = ("Andes", "Brazil", "Cuba", "Plata")
    stored = {f"{name}|GM: grant 2 armies to {name}|0": Status.DONE for name in nations}
    assert battles_after(stored, "give everyone 2 armies") == (["done"], {"Andes": 5, "Cuba": 0})


def test_the_outcome_of_another_row_is_not_taken_for_half_of_a_move():
    found = battles_after({GIVEN: Status.DONE}, MOVE, "grant Cuba 2 armies")
    assert found == (["done", "done"], {"Andes": 3, "Cuba": 2})


def test_a_row_that_grows_after_it_was_done_is_not_done_twice():
    found = battles_after({GIVEN: Status.DONE}, "grant Cuba 2 armies and 1 nuke")
    assert found == (["refused"], {"Andes": 5, "Cuba": 0})
