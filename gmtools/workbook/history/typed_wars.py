"""TN-18: a war that the GM has only typed breaks promises, and calls on them, like any other."""

from collections.abc import Sequence
from dataclasses import replace

from gmtools.core.events import News
from gmtools.core.game import Game
from gmtools.core.relations import PROMISES, Bond, Diplomacy, Relation
from gmtools.mechanics.diplomacy import DiplomacySheet, obligations
from gmtools.names import fold
from gmtools.problems import Unreadable
from gmtools.workbook.history.states import HandEdit, Line, as_cell

_READ = (DiplomacySheet.bond, DiplomacySheet.secret)


def typed_in(edits: Sequence[HandEdit], game: Game) -> Sequence[News]:
    """`edits` are those on Diplomacy.

    The sheet has no room for a war beside a pact, so the promises that went with the same edits
    are put back before asking what the war breaks.
    """
    was = [row for edit in edits if (row := _relation(edit.was, game))]
    now = [row for edit in edits if (row := _relation(edit.now, game))]
    old = {_pair(row) for row in was if row.bond is Bond.WAR}
    new = {_pair(row) for row in now if row.bond is Bond.WAR} - old
    wars = [row for row in game.diplomacy if row.bond is Bond.WAR and _pair(row) in new]
    if not wars:
        return ()
    before = Diplomacy(row for row in game.diplomacy if row not in wars)
    before.treaties = game.diplomacy.treaties
    for promise in (row for row in was if row.bond in PROMISES and _pair(row) in new):
        before.append(promise)
    declared = {
        (attacker, war.other if attacker == war.nation else war.nation)
        for war in wars
        for attacker in war.declared_by or (war.nation,)
    }
    return obligations.of_wars(replace(game, diplomacy=before), declared)


def _pair(row: Relation) -> frozenset[str]:
    return frozenset((row.nation, row.other))


def _relation(line: Line | None, game: Game) -> Relation | None:
    """None unless the line is about two nations of the game, and can be read."""
    if line is None:
        return None
    known = {fold(name): n.name for n in game.nations.values() for name in (*n.aliases, n.name)}
    nation, other = (
        known.get(fold(line[c.name])) for c in (DiplomacySheet.nation, DiplomacySheet.other)
    )
    try:
        bond, secret = (
            c.kind.read(cell) if (cell := as_cell(line.get(c.name, ""))) else c.kind.blank
            for c in _READ
        )
    except Unreadable:
        return None
    return (
        Relation(nation, other, Bond(str(bond)), secret=bool(secret)) if nation and other else None
    )
