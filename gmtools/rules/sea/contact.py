"""CW-43 to CW-45: whether hostile fleets find each other, and who comes to the fight."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gmtools.dice import Roller, one_in
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.orders import Ruling
from gmtools.model.rule_values.war import FleetRules
from gmtools.rules.state import Turn


@dataclass
class Navy:
    """One nation's fleets in one zone, which act as one."""

    nation: str
    fleets: list[Fleet]
    ruling: Ruling
    found: bool = False

    def ships(self) -> list[Ship]:
        return [ship for fleet in self.fleets for ship in fleet.active_ships()]

    @property
    def unseen(self) -> bool:
        return all(ship.hidden for ship in self.ships())


@dataclass
class Contact:
    """The navies that fight, the finders first. Both lists are empty if no one was found."""

    attackers: list[Navy] = field(default_factory=list)
    defenders: list[Navy] = field(default_factory=list)
    advantage: bool = False
    notes: list[tuple[Navy, str]] = field(default_factory=list)

    def working(self) -> list[str]:
        """TN-10: a secret navy that stays out of the fight is not named."""
        engaged = (*self.attackers, *self.defenders)
        return [f"{n.nation} {note}" for n, note in self.notes if n in engaged or not n.unseen]


def find_odds(scouts: int, rules: FleetRules) -> int:
    """CW-43, as one chance in so many."""
    return (rules.find_with_none, rules.find_with_one, rules.find_with_two)[max(0, min(scouts, 2))]


def advantage_odds(scouts: int, rules: FleetRules) -> int:
    """CW-44, as one chance in so many; 0 is none."""
    return (
        rules.advantage_with_three
        if scouts >= 3
        else rules.advantage_with_two
        if scouts == 2
        else 0
    )


class Search:
    """Two hostile sides look for each other in one zone."""

    def __init__(self, turn: Turn, zone: str, one: Sequence[Navy], other: Sequence[Navy]) -> None:
        self._turn, self._zone, self._sides = turn, zone, (one, other)
        self._rules = turn.game.rules.fleets
        # The size of a die would tell how many scouts there are.
        self.secret = any(ship.hidden for navy in (*one, *other) for ship in navy.ships())

    def _die(self, purpose: str, navy: Navy) -> Roller:
        enemy = self._sides[1] if navy in self._sides[0] else self._sides[0]
        identity = (purpose, navy.nation, enemy[0].nation, self._zone)
        dice = self._turn.dice.stream(*identity, secret=self.secret, rerolls=navy.ruling.rerolls)
        return dice.rolled_by(navy.nation, chance=True)

    def _scouts(self, navy: Navy) -> int:
        return sum(self._turn.game.stats(navy.nation, ship.unit).scouting for ship in navy.ships())

    def run(self) -> Contact:
        contact = Contact()
        for navy in (*self._sides[0], *self._sides[1]):
            odds = find_odds(self._scouts(navy), self._rules)
            navy.found = navy.ruling.forced is not None or one_in(odds, self._die("find", navy))
            verb = "finds" if navy.found else "does not find"
            contact.notes.append((navy, f"{verb} the enemy, at 1 in {odds} (CW-43)."))
        finders = [any(navy.found for navy in side) for side in self._sides]
        if not any(finders):
            return contact
        hunters, hunted = self._sides if finders[0] else self._sides[::-1]
        contact.attackers = self._muster(hunters, contact)
        contact.defenders = self._muster(hunted, contact)
        best = max((navy for navy in hunters if navy.found), key=self._scouts)
        if not all(finders) and (odds := advantage_odds(self._scouts(best), self._rules)):
            contact.advantage = one_in(odds, self._die("advantage", best))
            verb = "gains" if contact.advantage else "misses"
            contact.notes.append((best, f"{verb} Tactical Advantage, at 1 in {odds} (CW-44)."))
        return contact

    def _muster(self, side: Sequence[Navy], contact: Contact) -> list[Navy]:
        """Those who found the enemy fight. If none did, it is the largest navy that is caught."""
        engaged = [navy for navy in side if navy.found] or [side[0]]
        for navy in side:
            if navy not in engaged:
                joins = one_in(self._rules.ally_joins, self._die("join", navy))
                engaged += [navy] if joins else []
                verb = "joins its ally" if joins else "does not come up in time"
                contact.notes.append((navy, f"{verb}, at 1 in {self._rules.ally_joins} (CW-45)."))
        return engaged
