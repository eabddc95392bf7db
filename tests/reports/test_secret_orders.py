"""TN-10: a game with a secret order looks, to all others, like the same game without it."""

import re
from functools import cache

import pytest

import gmtools
from gmtools.core.orders import Command
from gmtools.core.publishing import Format
from gmtools.mechanics.conditions.orders import unpacked
from gmtools.mechanics.decrees.orders import GrantStat
from gmtools.mechanics.own_rules.actions import Act
from gmtools.mechanics.own_rules.gm_orders import StatEvent
from gmtools.mechanics.own_rules.projects import Invest
from gmtools.reports.template_engine import NAMES
from gmtools.turn.options import Options
from gmtools.workbook.gamebook import GameBook
from tests.posts.desk import problems, retype, stops
from tests.reports.turns import published
from tests.support.books import small_game, table, type_in
from tests.support.players.sheets import copy_of

RED = {"Fleet": "Red", "Nation": "Andes", "Zone": "South Pacific"}
BLOC = {
    "Blocs": [{"Bloc": "South", "Leader": "Andes"}],
    "Nations": [{"Nation": name, "Bloc": "South"} for name in ("Andes", "Plata")],
    "Diplomacy": [
        {"Nation": "Andes", "Other": "Plata", "Relation": relation, "Secret": "yes"}
        for relation in ("Non-aggression", "Guarantee")
    ],
}
GIVEN = {
    "combined": {
        "Nations": [
            {"Nation": "Andes", "Armies": 3, "Nukes": 1, "Hidden": "1 nuke", "Capital": "Chile"}
        ],
        "IP": [{"Nation": "Andes", "Bonus": 60}],
        "Pending": [{"Due": 5, "Nation": "Plata", "Kind": "Alliance proposal", "Other": "Andes"}],
        "Fleets": [
            RED | {"Ships": "Frigate (1 HP), Frigate, Frigate (secret)"},
            RED | {"Fleet": "Ghosts", "Ships": "2 Submarine (secret)"},
        ],
    },
    "ratio": {
        "Rules": {"Most detection": 0},
        "Nations": [{"Nation": "Andes", "Treasury": 5000, "Income": 100, "Missile Tier": 1}],
        "Forces": [
            {"Nation": "Andes", "Unit": unit, "Count": 4, "Hidden": hidden, "Location": place}
            for unit, hidden, place in (
                ("Infantry", 0, "Chile"),
                ("Covert Team", 0, "Chile"),
                ("Destroyer", 2, "South Pacific"),
                ("Landing Ship", 0, "South Pacific"),
            )
        ],
    },
}
SECRETS = {
    "combined": {
        "build 3 armies": "",
        "build 1 nuke": "",
        "build 1 frigate": "",
        "build 1 frigate for Red": "",
        "adopt Fighters": "",
        "offer 2 IP to Peru": "-100",
        "give 2 IP to Plata": "",
        "hold Red": "+2",
        "transfer 1 frigate from Red to Ghosts": "",
        "move Ghosts to North Pacific": "",
        "give 1 nuke to Plata": "",
        "sell 1 submarine to Plata for 1 IP": "succeed",
        "buy 1 army from Plata for 1 IP; accept the deal": "",
        "pact with Plata; end pact with Plata": "",
        "withdraw guarantee of Plata; guarantee Peru": "",
        "found treaty Owl; invite Plata to treaty Owl; join treaty Owl; leave treaty Owl": "",
        "decline the alliance proposal of Plata": "",
        "propaganda": "",
        "permit Plata to leave": "",
        "note: we plan to invade Brazil": "",
        "force Plata to paint every door red": "",
        "if Peru is neutral, build 1 army": "",
        "if Peru is neutral, force Plata to paint every gate blue": "",
        "cancel all standing orders; same as last turn; every turn: build 1 air wing": "",
        "declare war on Brazil": "skip",
        "GM: grant Andes 2 armies, 1 cruiser, Bombers and 3 IP": "",
        "GM: move 1 nuke from Andes to Plata": "",
        "GM: grant Andes 1 shipyard level at Chile": "",
        "GM: roll 2d6 for the coup": "",
        "GM: battle: Rebels with 2 armies against Andes with 1 army": "",
        "event: Bumper harvest, satisfaction +5": "",
    },
    "ratio": {
        "build 2 infantry at Chile": "",
        "build 1 destroyer": "",
        "upgrade missile tier": "",
        "move 2 infantry from Chile to Bolivia": "",
        "move 2 destroyers to Cape Horn": "",
        "dig in": "",
        "blockade Brazil": "",
        "sabotage industry in Bahia": "-100",
        "fund rebels in Amazon with 20": "-100",
        "influence Brazil by 10": "fail",
        "GM: grant Andes 2 armor, 5 income and 1 nuclear tier": "",
    },
}
"""Each with its ruling. An order that would harm or win something rolls its dice and misses.

A kind of order that is not here is found by `unlisted`, from its own record's choices.
"""
MISS = "-100"
OTHERS = (None, "Brazil", "Cuba")


def row(order, ruling="", secret="yes"):
    return {"Nation": "Andes", "Order": order, "Secret": secret, "Ruling": ruling}


@cache
def start(preset):
    book = small_game(GIVEN[preset], preset).in_memory()
    for title, rows in BLOC.items():
        type_in(book, title, rows)
    return book


def game(preset, *turns):
    """The turns but the last are resolved."""
    book = copy_of(start(preset))
    for number, rows in enumerate(turns):
        if number:
            gmtools.resolve(book, allow_empty=True)
        type_in(book, "Orders", [*rows, {"Nation": "Cuba", "Order": "pass"}])
    return book


def played(preset, *turns):
    gmtools.resolve(book := game(preset, *turns), allow_empty=True)
    return book


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """All that any template could print for the others, in the last two turns."""
    path = tmp_path_factory.mktemp("templates") / "all.j2"
    path.write_text("\n".join(f"{{{{ {name} }}}}" for name in NAMES), "utf-8")

    @cache
    def texts(book):
        return [
            gmtools.export(book, nation=reader, turn=turn, template=path, format="text")
            for turn in (5, 6)
            for reader in OTHERS
        ]

    return texts


@cache
def without_secrets(preset):
    return played(preset, [], [])


def kinds_in(preset, secrets):
    orders = GameBook(game(preset, [row(*each) for each in secrets.items()])).orders.orders
    commands = unpacked(order.command for order in orders)
    return {type(each) for c in commands for each in (c, *getattr(c, "deeds", ()))}


@cache
def unlisted(preset):
    """For each kind that SECRETS lacks, its first choice that Andes can carry out in secret."""
    done = {kind for each in SECRETS.items() for kind in kinds_in(*each)}
    found = {}
    for command, *_ in Options(GameBook(game(preset, [])).game).open_to("Andes"):
        if command.can_be_secret and type(command) not in done:
            book = played(preset, [row(str(command), MISS)])
            if table(book, "Orders")[0]["Status"] != "refused":
                found[str(command)] = MISS
                done.add(type(command))
    return found


@pytest.mark.parametrize(("preset", "order"), [(p, o) for p in SECRETS for o in SECRETS[p]])
def test_a_secret_order_shows_in_no_text_then_or_a_turn_later(preset, order, seen):
    book = played(preset, [row(order, SECRETS[preset][order])], [])
    assert table(book, "Orders")[0]["Status"] != "refused"
    assert seen(book) == seen(without_secrets(preset))


@pytest.mark.parametrize("preset", SECRETS)
def test_nor_does_a_secret_order_of_any_other_kind_show(preset, seen):
    assert unlisted(preset)
    for order, ruling in unlisted(preset).items():
        book = played(preset, [row(order, ruling)], [])
        assert seen(book) == seen(without_secrets(preset)), order


@pytest.mark.parametrize("preset", SECRETS)
def test_all_the_secret_orders_together_change_no_file_of_the_others(preset, tmp_path):
    secrets = [row(*each) for each in (SECRETS[preset] | unlisted(preset)).items()]
    news = [{"Text": "Nightjar", "Seen By": readers} for readers in ("GM", "Andes, Plata")]
    type_in(secretive := game(preset, secrets), "News", news)
    gmtools.resolve(secretive)
    one, other = (
        published(book, tmp_path / name, formats=list(Format))
        for name, book in (("one", played(preset, [])), ("other", secretive))
    )
    differing = {re.split(r"[-.]", n)[0] for n in one | other if one.get(n) != other.get(n)}
    assert {"public/map.png", "public/stats.xlsx", "public/chart-forces.png"} <= set(one)
    assert differing == {"gm/gm", "gm/copy", "private/Andes", "private/Plata"}


def kinds_of(kind):
    return {kind}.union(*map(kinds_of, kind.__subclasses__()))


def test_every_kind_of_order_that_can_be_secret_is_compared():
    tried = {kind for p in SECRETS for kind in kinds_in(p, SECRETS[p] | unlisted(p))}
    in_own_secrecy = {Act, Invest, StatEvent, GrantStat}
    concrete = (kind for kind in kinds_of(Command) if not kind.__subclasses__())
    assert {kind for kind in concrete if kind.can_be_secret} - tried == in_own_secrecy


@pytest.mark.parametrize(
    ("preset", "secret", "sequel"),
    [
        ("combined", "adopt Fighters", "adopt Bombers"),
        ("combined", "GM: grant Andes Fighters", "adopt Bombers"),
        ("combined", "adopt Fighters", "GM: take Fighters from Andes"),
        ("combined", "adopt Fighters", "GM: move Fighters from Andes to Plata"),
        ("ratio", "upgrade missile tier", "upgrade missile tier"),
        ("ratio", "GM: grant Andes 2 missile tiers", "upgrade missile tier"),
        ("ratio", "GM: grant Andes 1 nuclear tier", "GM: take 1 nuclear tier from Andes"),
    ],
)
def test_a_later_open_order_does_not_tell_of_a_secret_upgrade_or_tier(preset, secret, sequel):
    later = [], [], [row(sequel, secret="")], []
    books = played(preset, [], *later), played(preset, [row(secret)], *later)
    assert {r["Status"] for r in table(books[1], "Orders")} == {"done", "note"}
    for turn in (8, 9):
        assert gmtools.export(books[0], turn=turn) == gmtools.export(books[1], turn=turn)


KNOWN_SHIPS = [
    ("combined", "move Red to Cape Horn"),
    ("combined", "transfer 2 frigates from Red to Ghosts"),
    ("combined", "merge Red into Ghosts"),
    ("ratio", "move 3 destroyers to Cape Horn"),
    ("ratio", "move 1 landing ship and 1 infantry to North Pacific"),
]


@pytest.mark.parametrize(("preset", "order"), KNOWN_SHIPS)
def test_a_secret_move_of_known_ships_is_asked_about_until_it_is_made_open(preset, order):
    book = game(preset, [])
    done = gmtools.add_orders(book, text=f"SECRET: {order}", nation="Andes")
    assert [question.where for question in done.questions] == stops(book) == ["Orders!D3"]
    assert done.rows[0].question
    retype(book, 3, "Secret", None)
    gmtools.resolve(book)
    assert table(book, "Orders")[1]["Status"] == "done"


def test_ships_that_are_built_openly_in_the_same_turn_count_as_known():
    orders = [
        row("build 1 frigate for Blue", secret=""),
        row("secretly move Blue to Cape Horn", secret=""),
    ]
    (problem,) = problems(game("combined", orders))
    assert problem.where == "Orders!C3" and "Private Stats" in problem.message


@pytest.mark.parametrize(("preset", "order"), KNOWN_SHIPS)
def test_where_fleets_are_private_any_ships_can_move_in_secret(preset, order):
    books = game(preset, []), game(preset, [row(order)])
    for book in books:
        type_in(book, "Settings", {"Private Stats": "Income and fleets"})
        gmtools.resolve(book)
    assert table(books[1], "Orders")[0]["Status"] == "done"
    assert gmtools.export(books[0]) == gmtools.export(books[1])
