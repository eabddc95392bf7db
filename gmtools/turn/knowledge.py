"""TN-10: the game as one nation knows it. Another nation's secret changes nothing of that."""

from collections import Counter
from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import replace
from decimal import Decimal

from gmtools import english
from gmtools.core import secret_advances, secret_moves
from gmtools.core.game import Awaited, Conduct, Game, Nation, Pending, Territory
from gmtools.core.military import Domain, Military, Stack, Stacks
from gmtools.core.own_state import PAIRED, Of, OwnState, SeenBy
from gmtools.core.publishing import FLEETS, FORCES, INCOME, SATISFACTION, SHIPS, is_private
from gmtools.core.relations import Bond, Diplomacy
from gmtools.core.turn_context import grouped
from gmtools.core.units import Fleet, Ship
from gmtools.formulas.values import Scalar
from gmtools.mechanics.own_rules.context import published
from gmtools.mechanics.own_rules.projects import PAID_IN_SECRET
from gmtools.mechanics.ratio_combat.purchases import heading

_KNOWN_TO_ONE = (Awaited.ACTION, Awaited.TOLL)
"""If one of these is secret, the other nation that it names is not told of it."""


def as_known_to(game: Game, nation: str) -> Game:
    """A game that is between turns, with only what one nation may know of it."""
    return Knowledge(game).of(nation)


class Knowledge:
    """Works out once what everyone knows, so that each nation's game is quick to make.

    Other nations have their published figures, and none that is private: no treasury, and nothing
    that Private Stats names. Their forces stand where they were last seen.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._holdings = game, game.holdings()
        self._nations = {name: self._nation(game.nations[name]) for name in game.nations}
        self._territories = {name: self._land(land) for name, land in game.territories.items()}
        self._stacks = grouped(self._known_stacks(), lambda stack: stack.nation)
        self._fleets = list(self._known_fleets())
        self._pending = game.waiting(*Awaited)
        self._relations = sorted(
            (row for row in game.diplomacy if row.bond is not Bond.ENDED),
            key=lambda row: (row.nation, row.other, row.bond, row.territory),
        )
        book = game.own.rulebook
        names = {key: book.dictionary.by_key(key) for key in game.own.values}
        self._names = {key: name for key, name in names.items() if not name.equals}
        """An Equals is worked out afresh whenever it is read, from what is known."""
        self._values = {key: self._published(key) for key in self._names}

    @property
    def stacks(self) -> list[Stack]:
        """The forces on the map as the public knows them."""
        return [stack for known in self._stacks.values() for stack in known]

    def of(self, nation: str) -> Game:
        """What is the nation's own may be changed, and so may the lists. The rest is shared."""
        game, own = self._game, copy(self._game.nations[nation])
        own.forces, own.hidden = own.forces.copy(), own.hidden.copy()
        own.conduct = replace(own.conduct, absent=0)
        diplomacy = Diplomacy(
            copy(row) if nation in (row.nation, row.other) else row
            for row in self._relations
            if not row.secret or nation in (row.nation, row.other)
        )
        diplomacy.treaties = [each for each in game.diplomacy.treaties if each.is_known_to(nation)]
        fleets = (fleet for fleet in game.fleets if fleet.nation == nation)
        return replace(
            game,
            nations=self._nations | {nation: own},
            territories=self._territories | {t.name: copy(t) for t in self._holdings[nation]},
            diplomacy=diplomacy,
            pending=list(self._pending_of(nation)),
            ongoing=[order for order in game.ongoing if order.nation == nation],
            fleets=[
                *(replace(fleet, ships=list(map(copy, fleet.ships))) for fleet in fleets),
                *(fleet for fleet in self._fleets if fleet.nation != nation),
            ],
            military=self._military(nation),
            own=self._own_state(nation),
        )

    def _hides(self, *stats: str) -> bool:
        return any(is_private(stat, self._game.private_stats) for stat in stats)

    def _nation(self, nation: Nation) -> Nation:
        game, name, stock = self._game, nation.name, Nation("")
        forces = (nation.forces - nation.hidden).items()
        return replace(
            nation,
            forces=Counter({a: n for a, n in forces if not self._hides(FORCES, english.plural(a))}),
            hidden=Counter(),
            bonus=0 if self._hides(INCOME) else nation.bonus - nation.hidden_bonus,
            hidden_bonus=0,
            income=0 if self._hides(INCOME) else max(0, nation.income - nation.hidden_income),
            hidden_income=0,
            treasury=0,
            bombed=0,
            satisfaction=stock.satisfaction if self._hides(SATISFACTION) else nation.satisfaction,
            upgrades=tuple(u for u in nation.upgrades if not secret_advances.hidden(game, name, u)),
            missile_tier=nation.missile_tier - secret_advances.hidden(game, name, "missile tier"),
            nuclear_tier=nation.nuclear_tier - secret_advances.hidden(game, name, "nuclear tier"),
            covert_skill=0,
            stance=stock.stance,
            conduct=Conduct(suspended_until=nation.conduct.suspended_until),
        )

    def _land(self, land: Territory) -> Territory:
        """Nothing records which levels of a shipyard were built in secret."""
        if land.owner and land.shipyard:
            return replace(land, shipyard=self._game.starting_shipyard(land))
        return land

    def _known_stacks(self) -> Iterator[Stack]:
        military, known = self._game.military, Counter[tuple[str, str, str]]()
        for stack in military.stacks:
            known[stack.nation, stack.unit, stack.location] += stack.count - stack.hidden
        for row, thought, place in secret_moves.unseen(self._game):
            moved = min(row.amount, known[row.nation, row.subject, place])
            known[row.nation, row.subject, place] -= moved
            known[row.nation, row.subject, thought] += moved
        private = {
            name
            for name, unit in military.catalogue.items()
            if self._hides(FORCES, heading(unit), FLEETS * (unit.domain is Domain.SEA))
        }
        for (nation, unit, place), count in sorted(known.items()):
            if count and unit not in private:
                yield Stack(nation, unit, count, place)

    def _known_fleets(self) -> Iterator[Fleet]:
        for fleet in () if self._hides(FORCES, FLEETS, SHIPS) else self._game.afloat():
            if units := sorted(ship.unit for ship in fleet.ships if not ship.hidden):
                yield replace(fleet, ships=list(map(Ship, units)))

    def _military(self, nation: str) -> Military:
        military, stacks = self._game.military, Stacks()
        for stack in military.of(nation):
            stacks.append(copy(stack))
        for owner, known in self._stacks.items():
            for stack in known if owner != nation else ():
                stacks.append(stack)
        return replace(
            military,
            stacks=stacks,
            standing=[copy(order) for order in military.standing if order.nation == nation],
            reserves={name: n for name, n in military.reserves.items() if name == nation},
        )

    def _pending_of(self, nation: str) -> Iterator[Pending]:
        for row in self._pending:
            is_told = nation == row.other and row.kind not in _KNOWN_TO_ONE
            if nation == row.nation and row.secret and row.kind is Awaited.TOLL:
                yield replace(row, other="")
            elif nation == row.nation or is_told:
                yield copy(row)
            elif not row.secret and row.kind is not Awaited.TOLL:
                yield row

    def _published(self, key: str) -> dict[str, Scalar]:
        own = self._game.own
        if self._names[key].seen_by is not SeenBy.EVERYONE:
            return {}
        secrets = own.secrets.get(key, {})
        found = ((s, published(value, secrets.get(s))) for s, value in own.values[key].items())
        return {subject: value for subject, value in found if value is not None}

    def _own_state(self, nation: str) -> OwnState:
        own, values, secrets = self._game.own, {}, {}
        land = [territory.name for territory in self._holdings[nation]]
        for key, name in self._names.items():
            true, hidden = own.values[key], own.secrets.get(key, {})
            subjects: Collection[str] = {Of.NATION: [nation], Of.TERRITORY: land}.get(name.of, ())
            if name.of is Of.PAIR:
                subjects = [pair for pair in true if pair.startswith(nation + PAIRED)]
            subjects = subjects if name.seen_by is not SeenBy.GM else ()
            values[key] = self._values[key] | {s: true[s] for s in subjects if s in true}
            secrets[key] = {s: hidden[s] for s in subjects if s in hidden}
        projects, unseen = [], own.secrets.get(PAID_IN_SECRET, {})
        for project in map(copy, own.projects):
            if isinstance(paid := unseen.get(project.name), Decimal) and project.nation != nation:
                project.paid = float(Decimal(str(project.paid or 0)) - paid) or None
            if not project.secret or project.nation == nation:
                projects.append(project)
        return OwnState(
            values=values,
            secrets={key: found for key, found in secrets.items() if found},
            last_turns={key: turn for key, turn in own.last_turns.items() if key[1] == nation},
            due=[copy(row) for row in own.due if not row.secret or row.author == nation],
            motions=list(map(copy, own.motions)),
            projects=projects,
            money=own.money,
            orders_off=own.orders_off,
            rulebook=own.rulebook,
        )
