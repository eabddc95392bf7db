"""TN-18: the promises that a war breaks, and those that it calls on. No one is made to fight."""

from collections.abc import Collection, Iterator

from gmtools import english
from gmtools.core.events import Battle, Handover, Headline, Means
from gmtools.core.game import Game
from gmtools.core.relations import TREATY, Accord, Bond
from gmtools.core.turn_context import Turn
from gmtools.mechanics.diplomacy.promises import AccordNews

War = tuple[str, str]
"""Who attacks, and whom."""


class AccordBroken(AccordNews):
    """`victim` is a nation, or guaranteed land."""

    victim: str

    weight, title = 70, "{nation} breaks {accord}"
    wording = "By attacking {victim}, {nation} breaks {accord}"


class AccordInvoked(AccordNews):
    """`nation` is the attacker, and `called` are those who are looked to."""

    victim: str
    called: tuple[str, ...]

    wording = "The attack of {nation} on {victim} calls on {whom}, {ground}"

    @property
    def whom(self) -> str:
        return english.join(english.shortened(self.called, 8))

    @property
    def ground(self) -> str:
        if self.accord.kind == Bond.ALLIANCE:
            return f"as {'allies' if self.called[1:] else 'an ally'} of {self.victim}"
        return f"under {self.accord}"

    def headline(self) -> Headline:
        called = english.join(english.shortened(self.called, 3))
        return Headline(58, f"{self.victim} looks to {called} for help", self.called)


def of_wars(game: Game, wars: Collection[War], calls: bool = True) -> list[AccordNews]:
    """The news of wars that are about to begin, all at once. Ask before they end any promise.

    A war that is only inherited `calls` on no one, since it has done so already.
    """
    found = (news for war in sorted(wars) for news in _of_war(game, *war, wars))
    return [news for news in found if calls or isinstance(news, AccordBroken)]


def _of_war(game: Game, attacker: str, victim: str, wars: Collection[War]) -> Iterator[AccordNews]:
    diplomacy = game.diplomacy
    allies = diplomacy.partners(victim, Bond.ALLIANCE)
    for accord in (Accord(Bond.ALLIANCE.value, (victim, *allies)), *diplomacy.accords(victim)):
        if accord.kind == Bond.GUARANTEE and accord.parties[0] == victim:
            continue
        if attacker in accord.parties and accord.kind != Bond.ALLIANCE:
            yield _broken(accord, attacker, victim)
        called = tuple(
            name
            for name in accord.parties
            if name != victim and (name, victim) not in wars
            if not (diplomacy.at_war(name, attacker) or diplomacy.at_war(name, victim))
        )
        if called and accord.kind in (Bond.ALLIANCE, Bond.GUARANTEE, TREATY):
            yield _invoked(accord, attacker, victim, called)


def _broken(accord: Accord, attacker: str, victim: str) -> AccordBroken:
    return AccordBroken(nation=attacker, victim=victim, accord=accord, audience=accord.audience)


def _invoked(accord: Accord, attacker: str, victim: str, called: tuple[str, ...]) -> AccordInvoked:
    return AccordInvoked(
        nation=attacker, victim=victim, called=called, accord=accord, audience=accord.audience
    )


def follow_battles(turn: Turn) -> None:
    """Guaranteed land is attacked with no declaration if it is neutral, so its battles count."""
    diplomacy, attacks = turn.game.diplomacy, dict[str, set[str]]()
    for event in (event for event in turn.events if event.audience is None):
        if isinstance(event, Battle):
            attacks.setdefault(event.place, set()).update(event.attacker.nations)
        elif isinstance(event, Handover) and event.means in (Means.INVASION, Means.CONQUEST):
            attacks.setdefault(event.territory, set()).add(event.new_owner)
    rows = (r for r in diplomacy if r.bond is Bond.GUARANTEE and r.territory in attacks)
    for row in sorted(rows, key=lambda row: (row.territory, row.nation)):
        if row.nation in (attackers := attacks[row.territory]):
            turn.announce(_broken(row.accord, row.nation, row.territory))
            row.end(turn.game.turn)
            continue
        for attacker in sorted(a for a in attackers if not diplomacy.at_war(row.nation, a)):
            turn.announce(_invoked(row.accord, attacker, row.territory, (row.nation,)))
