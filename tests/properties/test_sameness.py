"""What must not change a result: the order of rows, pausing between stages, and secrets."""

import random
from collections import defaultdict
from copy import deepcopy

import pytest

import gmtools
from gmtools.model.events import Battle
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.logs import Log
from tests.support.books import cells, records, type_in
from tests.support.players import NATIONS, Player, game_in, new_game, post_turn

TURNS = 3
STATE = {sheet.title for sheet in TABLES if not sheet.is_hidden and not issubclass(sheet, Log)}


def shuffle_rows(book, dice):
    """Each nation's own orders keep their sequence, which is its spending priority."""
    for title in sorted(STATE & set(book.sheets)):
        header, *rows = (row for _, row in sorted(book.read(title).filled.items()))
        mixed = dice.sample(rows, len(rows))
        if title == "Orders":
            nation = next(column for column, name in header.items() if name == "Nation")
            own = defaultdict(list)
            for row in rows:
                own[row[nation]].append(row)
            mixed = [own[row[nation]].pop(0) for row in mixed]
        book.sheets[title] = dict(enumerate([header, *mixed], 1))


def in_any_order(book):
    sheets = cells(book)
    return {title: sorted(map(str, records(sheets[title]))) for title in STATE & set(sheets)}


def test_shuffling_rows_changes_no_result(seed, preset):
    """TN-02."""
    book, dice = new_game(seed, preset), random.Random(seed)
    for _ in range(TURNS):
        post_turn(book, seed, preset)
        shuffled = deepcopy(book)
        shuffle_rows(shuffled, dice)
        expected, found = gmtools.resolve(book), gmtools.resolve(shuffled)
        assert [e.story for e in found.events] == [e.story for e in expected.events]
        assert in_any_order(shuffled) == in_any_order(book)
        assert gmtools.export(shuffled, gm=True) == gmtools.export(book, gm=True)


def test_stages_one_by_one_equal_the_whole_turn(seed, preset):
    """TN-01."""
    book = new_game(seed, preset)
    for _ in range(TURNS):
        post_turn(book, seed, preset)
        staged = deepcopy(book)
        gmtools.resolve(book)
        for stage in ("economy", "battles", "expansion"):
            gmtools.resolve(staged, until=stage)
        expected, found = cells(book), cells(staged)
        for title in set(expected) - {"Journal"}:
            assert records(found[title]) == records(expected[title]), title
        assert gmtools.export(staged, gm=True) == gmtools.export(book, gm=True)


def make_rich(book, nation):
    """Nothing that the nation builds can then squeeze out its other spending."""
    type_in(book, "IP", [{"Nation": nation, "Bonus": 5000}])
    header = {name: column for column, name in book.sheets["Orders"][1].items()}
    for row in book.sheets["Orders"].values():
        if row.get(header["Nation"]) == nation and row[header["Order"]].startswith("rest on"):
            row[header["Order"]] = "pass"


def fights(nation, resolution):
    battles = (event for event in resolution.events if isinstance(event, Battle))
    return any(nation in battle.attacker.nations + battle.defender.nations for battle in battles)


def test_a_secret_build_leaves_the_public_update_alone(seed, preset):
    """TN-10. Each nation that sees no fighting tries one."""
    book, dice, compared = new_game(seed, preset), random.Random(seed), 0
    for _ in range(20):
        post_turn(book, seed, preset)
        for nation in NATIONS:
            make_rich(book, nation)
        before = deepcopy(book)
        game, plain = game_in(before), gmtools.resolve(book)
        for nation in (name for name in NATIONS if not fights(name, plain)):
            secretive = deepcopy(before)
            order = Player(game, nation, dice).write("build {number} {unit}")
            type_in(secretive, "Orders", [{"Nation": nation, "Order": order, "Secret": "yes"}])
            if not fights(nation, gmtools.resolve(secretive)):
                assert gmtools.export(secretive) == gmtools.export(book), (nation, order)
                compared += 1
        if compared >= 3:
            return
    pytest.fail("No nation kept out of the fighting.")
