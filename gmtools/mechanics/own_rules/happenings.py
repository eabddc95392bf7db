"""OR-10: the happenings that a GM's event can hang on, as the turn's events give them."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from gmtools.core.cell_kinds import Choice, Typed
from gmtools.core.events import Audience, Battle, Event, Handover, Means, Victor
from gmtools.core.orders import Stage
from gmtools.core.own_state import OwnScratch
from gmtools.mechanics.diplomacy.treaties import PeaceMade
from gmtools.mechanics.diplomacy.wars import WarDeclared
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.satisfaction.unrest import RegimeFalls
from gmtools.problems import Unreadable, quote


class Happening(StrEnum):
    EACH_TURN = "each turn"
    WAR_DECLARED = "war declared"
    WAR_SUFFERED = "war suffered"
    PEACE_MADE = "peace made"
    BATTLE_WON = "battle won"
    BATTLE_LOST = "battle lost"
    TERRITORY_GAINED = "territory gained"
    TERRITORY_LOST = "territory lost"
    NUKED = "nuked"
    REGIME_FALLEN = "regime fallen"


class When(Choice[Happening]):
    def read(self, value: Typed) -> Happening:
        if re.match(r"(?i)\s*(?:every|each) +(?!turn\b)\w+ +(?:turn|year)", str(value)):
            advice = (
                "For every fourth turn, leave this blank, and write MOD([Turn], 4) = 0 under If."
            )
            raise Unreadable(f"{quote(str(value))} is no happening. {advice}")
        return super().read(value)


class Occasion(NamedTuple):
    """One happening, as it befalls one nation. `other` is the other party."""

    happening: Happening
    nation: str
    other: str = ""
    place: str = ""
    audience: Audience = None


def _in_battle(battle: Battle) -> Iterator[Occasion]:
    """As for satisfaction, a missile or a walk into empty land is no battle."""
    sides = battle.attacker.nations, battle.defender.nations
    winners, losers = sides if battle.victor is Victor.ATTACKER else sides[::-1]
    winner, loser = ((*nations, "")[0] for nations in (winners, losers))
    if battle.victor is Victor.DRAW or battle.theatre == "Missile":
        return
    if battle.theatre == "Nuclear":
        victims = losers if battle.victor is Victor.ATTACKER else ()
        yield from (Occasion(Happening.NUKED, n, winner, battle.place) for n in victims)
    elif battle.defender.forces != "none":
        yield from (Occasion(Happening.BATTLE_WON, n, loser, battle.place) for n in winners)
        yield from (Occasion(Happening.BATTLE_LOST, n, winner, battle.place) for n in losers)


def _in_event(event: Event) -> Iterator[Occasion]:
    match event:
        case WarDeclared(nation=nation, enemy=enemy):
            yield Occasion(Happening.WAR_DECLARED, nation, enemy)
            yield Occasion(Happening.WAR_SUFFERED, enemy, nation)
        case PeaceMade(parties=(one, other)):
            yield Occasion(Happening.PEACE_MADE, one, other)
            yield Occasion(Happening.PEACE_MADE, other, one)
        case Battle(one_off=False):
            yield from _in_battle(event)
        case Handover(old_owner=old, new_owner=new) if event.means not in (Means.CLAIM, Means.DRAW):
            if event.means not in (Means.INDEPENDENCE, Means.REVOLT):
                yield Occasion(Happening.TERRITORY_GAINED, new, old, event.territory)
            if event.means.is_a_loss:
                yield Occasion(Happening.TERRITORY_LOST, old, new, event.territory)
        case RegimeFalls():
            yield Occasion(Happening.REGIME_FALLEN, event.nation)


def among(events: Iterable[Event]) -> list[Occasion]:
    """A new nation's first land is no gain."""
    return [
        occasion._replace(audience=event.audience)
        for event in events
        for occasion in _in_event(event)
        if occasion.nation
    ]


def tally(scratch: OwnScratch, occasions: Iterable[Occasion]) -> OwnScratch:
    """Count these among the turn's happenings."""
    for happening, nation, *_ in occasions:
        counts = scratch.happenings.setdefault(happening.value, {})
        counts[nation] = counts.get(nation, 0) + 1
    return scratch


def count(happening: Happening, context: Context, nation: str) -> int:
    """How often it has befallen the nation in this turn, or before its battles in the last."""
    turn = context.view.turn
    scratch = turn.memo.own
    if turn.stage is not Stage.EXPANSION and not scratch.battles_are_over:
        scratch = turn.game.own.rulebook.last_turn
    counts = scratch.happenings.get(happening, {})
    return next((counts[n] for n in (nation, *turn.game.nations[nation].aliases) if n in counts), 0)
