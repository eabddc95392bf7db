"""TN-10: two turns that differ only in a secret look the same to everyone else.

Each check says whether the turn gave it a pair to compare.
"""

import re

import gmtools
from gmtools.core.events import Battle
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from tests.support.books import type_in
from tests.support.invariants.sameness import assert_same
from tests.support.players.posting import game_in, player_of
from tests.support.players.sheets import change_orders, copy_of
from tests.support.players.wordings import in_play

LOUD = re.compile(
    r"\b(attack|airstrike|strike|sweep|bomb|nuke|fire|land|drop|rest|rename|plunder)\b"
)
"""Fighting shows hidden units, and what is spent `rest on`, or plundered, depends on the secret."""
PURCHASES = {
    None: ("build {number} {unit}",) * 3,
    System.TREASURY: ("upgrade economy",),
    System.DICE: ("adopt {upgrade}", "upgrade shipyard at {own_land}"),
    System.RATIO: ("upgrade missile tier", "build {building} in {own_land}"),
}


def _quiet_turn(played):
    """Secret moves are skipped too: in the changed turn, one may become a question for the GM.

    Every player passes, since a secret order, like any other, would send a caretaker home (AP-07).
    """

    def is_left_out(row):
        return LOUD.search(row["Order"]) or (row["Secret"] and row["Order"].startswith("move"))

    book = copy_of(played.before)
    change_orders(book, lambda row: {"Ruling": "skip"} if is_left_out(row) else {})
    type_in(book, "Orders", [{"Nation": name, "Order": "pass"} for name in _players(played)])
    return book


def _with_secret(book, nation, order, ruling):
    book = copy_of(book)
    type_in(book, "Orders", [{"Nation": nation, "Order": order, "Secret": "yes", "Ruling": ruling}])
    return book, gmtools.resolve(book)


def _players(played):
    staying = {nation.name for nation in played.new.nations_in_play()}
    return [n.name for n in played.old.nations_in_play() if n.player and n.name in staying]


def _assert_others_see_the_same(played, books, knowing, secret):
    for reader in (None, *(name for name in _players(played) if name not in knowing)):
        texts = [gmtools.export(book, nation=reader).splitlines() for book in books]
        assert_same(*texts, f"{secret} of {knowing} shows to {reader or 'all'}")


def _fighting(resolution):
    battles = (event for event in resolution.events if isinstance(event, Battle))
    return {name for b in battles for name in b.attacker.nations + b.defender.nations}


def _felt(resolution):
    """What secret forces may bring about, which shows without its cause (TN-10).

    A fleet may take a zone's last place (CW-40), and troops may hold rebels down (RC-52).
    """
    return [event.story for event in resolution.events if event.rule in ("CW-40", "RC-52")]


def a_secret_build_shows_to_no_one(played):
    quiet = _quiet_turn(played)
    plain = copy_of(quiet)
    usual = gmtools.resolve(plain)
    fighting = _fighting(usual)
    if not (calm := [name for name in _players(played) if name not in fighting]):
        return False
    nation = played.dice.choice(calm)
    wording = played.dice.choice(in_play(PURCHASES, played.old))
    order = player_of(played.old, nation, played.dice).write(wording)
    secretive, resolution = _with_secret(quiet, nation, order, "allow")
    if nation in _fighting(resolution) or _felt(resolution) != _felt(usual):
        return False
    # MG-04: a partner's own income follows the nation's, which TN-10 lets it see without a cause.
    partners = game_in(plain).diplomacy.partners(nation, Bond.TRADE) if "economy" in order else []
    _assert_others_see_the_same(played, (secretive, plain), [nation, *partners], order)
    for book in (secretive, plain):  # A caretaker may well act on its own nation's secret.
        type_in(book, "Settings", {"Autopilot": "no"})
    next_turns = [gmtools.resolve(book, allow_empty=True) for book in (secretive, plain)]
    is_felt = _felt(next_turns[0]) != _felt(next_turns[1])
    if not is_felt and all(nation not in _fighting(resolution) for resolution in next_turns):
        texts = [gmtools.export(book).splitlines() for book in (secretive, plain)]
        assert_same(*texts, f"{order} of {nation} shows a turn later")
    return True


def an_undetected_culprit_shows_to_no_one(played):
    game, quiet = played.old, _quiet_turn(played)
    deeds = ["influence {me} by 10"] * game.switches.has(System.SATISFACTION)
    if game.switches.has(System.COVERT):
        type_in(quiet, "Rules", {"Most detection": 0})
        deeds += ["sabotage military sites in {own_land}", "assassinate the leader of {me}"]
    if not deeds or len(_players(played)) < 3:
        return False
    victim, *culprits = played.dice.sample(_players(played), 3)
    order = player_of(game, victim, played.dice).write(played.dice.choice(deeds))
    books = [_with_secret(quiet, culprit, order, "allow, succeed")[0] for culprit in culprits]
    _assert_others_see_the_same(played, books, culprits, order)
    return True
