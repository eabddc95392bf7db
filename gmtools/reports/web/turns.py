"""The part of a page's map that changes: who holds what, and what is known of it, turn by turn.

A turn is a set of tables, each with a value for some places or some nations, by their numbers.
The last turn is written whole, and each earlier one as its differences from the next.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from gmtools import english
from gmtools.colours import Colour, as_hex
from gmtools.core.events import Battle, Event, Handover
from gmtools.core.game import Game, Standing
from gmtools.core.military import Stack
from gmtools.core.money import Sum
from gmtools.core.own_state import Of
from gmtools.core.records import Snapshot
from gmtools.core.systems import System
from gmtools.names import alphabetical
from gmtools.reports import stat_series
from gmtools.reports.definite_article import GameNames
from gmtools.reports.own_stats import StatView
from gmtools.reports.privacy import Privacy
from gmtools.reports.view import PUBLIC, Reader, in_plain_words, nation_view, stats_seen
from gmtools.reports.web import layers
from gmtools.reports.web.ground import numbered
from gmtools.reports.web.layers import Layer
from gmtools.turn.systems import combat

Tables = dict[str, dict[int, Any]]
_MOST_BYTES = 600_000
"""Once the turns take up so much, the earlier ones are written with the `_POLITICAL` tables."""
_POLITICAL = ("owner", "wasteland", "capital", "overlord", "enemies", "nation:Bloc")


@dataclass(frozen=True)
class History:
    """The turns so far. `worlds` have the nations' last names, which `renamed` gives for `events`.

    `game` is today's, for its places and its rules, and `current` gives today's name of a place.
    """

    game: Game
    worlds: Mapping[int, Snapshot]
    events: Mapping[int, Sequence[Event]]
    renamed: Mapping[str, str]
    current: Callable[[str], str]
    colours: Mapping[str, Colour]
    private: Privacy
    names: GameNames


class MapTurns:
    """Works out what the public knows once, for all the pages of a turn."""

    def __init__(self, history: History) -> None:
        self._history, self._turn = history, max(history.worlds)
        self._world = history.worlds[self._turn]
        self.places = numbered(history.game.territories)
        names = alphabetical({n.name for world in history.worlds.values() for n in world.nations})
        self.nations = {name: number for number, name in enumerate(names)}
        self._stats = {n: stats_seen(w, PUBLIC, history.private) for n, w in history.worlds.items()}

    @cached_property
    def _layers(self) -> list[Layer]:
        history, turns = self._history, self._history.worlds.items()
        moods = {
            turn: {n.name: n.satisfaction for n in world.nations if n.satisfaction is not None}
            for turn, world in (() if history.private.satisfaction else turns)
        }
        return [
            layers.blocs(history.worlds, history.colours),
            layers.wars(history.worlds),
            layers.unrest(moods, history.game.rules.satisfaction),
            *layers.of_stats(
                stat_series.layers(self._stats[self._turn], most=None), self._stats, history.current
            ),
        ]

    @cached_property
    def _last(self) -> Tables:
        return self._tables(self._turn, PUBLIC, self._stats[self._turn], self._layers)

    def public(self) -> dict[str, object]:
        """The nations, the layers, and the turns from the last back to the first."""
        history, later, room = self._history, Tables(), _MOST_BYTES
        aliases = {n.name: n.aliases for n in self._world.nations}
        turns = []
        for turn, world in sorted(history.worlds.items(), reverse=True):
            is_brief = room < 0
            if turn == self._turn:
                tables = self._last
            elif is_brief:
                tables = self._political(world) | self._shades(turn, self._layers[:2])
            else:
                tables = self._tables(turn, PUBLIC, self._stats[turn], self._layers)
            defcon = f"DEFCON {world.defcon}" if world.defcon else ""
            written = {
                "turn": turn,
                "caption": " · ".join(filter(None, (world.date, defcon))),
                "changes": _changes(later, tables),
                "brief": is_brief,
                **self._happenings(history.events.get(turn, ()), is_brief),
            }
            turns.append(msgspec.Raw(msgspec.json.encode(written)))
            later, room = tables, room - len(turns[-1])
        nations = [
            {
                "name": name,
                "aliases": aliases.get(name, ()),
                "colour": as_hex(history.colours[name]),
            }
            for name in self.nations
        ]
        return {"nations": nations, "layers": list(map(_described, self._layers)), "turns": turns}

    def known_to(
        self, reader: Reader, game: Game | None, stacks: Iterable[Stack]
    ) -> dict[str, object]:
        """What one reader can add to the last turn.

        `game` and `stacks` are as that reader knows them, where the workbook still holds them.
        """
        tables, own = self._last, list[Layer]()
        if reader != PUBLIC:
            stats = stats_seen(self._world, reader, self._history.private)
            hidden = stat_series.layers([stat for stat in stats if stat.private], most=None)
            own += layers.of_stats(hidden, {self._turn: stats}, self._history.current)
            tables = self._tables(self._turn, reader, stats, [*self._layers, *own])
        today = self._today(game, stacks, reader) if game else {}
        return {
            "nation": self.nations.get(reader.nation or ""),
            "layers": list(map(_described, own)),
            "changes": _changes(self._last, tables | today),
        }

    def _by_place(self, values: Iterable[tuple[str, object]]) -> dict[int, object]:
        found = ((self.places.get(self._history.current(name)), x) for name, x in values)
        return dict(sorted(((n, x) for n, x in found if n is not None), key=lambda pair: pair[0]))

    def _by_nation(self, values: Iterable[tuple[str, object]]) -> dict[int, object]:
        found = ((self.nations[name], x) for name, x in values if name in self.nations)
        return dict(sorted(found, key=lambda pair: pair[0]))

    def _political(self, world: Snapshot) -> Tables:
        nations, playing = self.nations, [n for n in world.nations if n.standing is Standing.ACTIVE]
        seats = (n for n in playing if world.owners.get(n.capital) == n.name)
        enemies = ((n, [nations[other] for other in foes]) for n, foes in _partners(world.wars))
        tables = (
            self._by_place((land, nations[owner]) for land, owner in world.owners.items()),
            self._by_place((land, 1) for land in world.wasteland),
            self._by_place((n.capital, 1) for n in seats),
            self._by_nation(
                (n.name, nations[n.overlord]) for n in playing if n.overlord in nations
            ),
            self._by_nation(enemies),
            self._by_nation((n.name, n.bloc) for n in playing if n.bloc),
        )
        return dict(zip(_POLITICAL, tables, strict=True))

    def _tables(
        self, turn: int, reader: Reader, stats: Sequence[StatView], shaded: Sequence[Layer]
    ) -> Tables:
        world, private = self._history.worlds[turn], self._history.private
        tables = self._political(world) | self._shades(turn, shaded)
        facts: dict[str, list[tuple[str, object]]] = defaultdict(list)
        for title, pairs in (("At war with", world.wars), ("Allied with", world.alliances)):
            facts[title] += ((name, english.join(others)) for name, others in _partners(pairs))
        facts["Player"] += ((n.name, n.player) for n in world.nations if n.player)
        for figures in sorted(world.nations, key=lambda nation: nation.name):
            view = nation_view(figures, reader, private, ())
            money = {"Income": view.income, "Treasury": view.treasury}
            earns = System.IP in world.systems or System.TREASURY in world.systems
            shown = {t: str(Sum(x, world.currency)) for t, x in money.items() if earns and x}
            counts = {"Satisfaction": view.satisfaction} | {
                k: n or None for k, n in view.forces.items()
            }
            shown |= {title: f"{n:,}" for title, n in counts.items() if n is not None}
            for title, text in shown.items() if figures.standing is Standing.ACTIVE else ():
                facts[title].append((view.name, text))
        tables |= {f"nation:{title}": self._by_nation(found) for title, found in facts.items()}
        for stat in (stat for stat in stats if stat.of in (Of.NATION, Of.TERRITORY)):
            held = ((s, stat.written(x)) for s, x in stat.values.items() if x is not None)
            tables |= self._table("", stat.of, stat.name, held)
        fleets = defaultdict(list)
        for fleet in sorted(world.fleets, key=lambda fleet: (fleet.nation, fleet.name)):
            known = "" if private.fleets else fleet.known_ships
            if ships := fleet.ships if reader.knows_all_of(fleet.nation) else known:
                fleets[fleet.zone].append((self.nations[fleet.nation], f"{fleet.name}: {ships}"))
        return tables | {"fleets": self._by_place(fleets.items())}

    def _table(self, kind: str, of: Of, title: str, values: Iterable[tuple[str, object]]) -> Tables:
        if of is Of.NATION:
            return {f"{kind}nation:{title}": self._by_nation(values)}
        return {f"{kind}place:{title}": self._by_place(values)}

    def _shades(self, turn: int, shaded: Sequence[Layer]) -> Tables:
        tables = Tables()
        for number, layer in enumerate(shaded):
            shades = layer.shades.get(turn, {}).items()
            tables |= self._table("shade of ", layer.of, str(number), shades)
        return tables

    def _happenings(self, events: Iterable[Event], is_brief: bool) -> dict[str, list[object]]:
        """The public battles and changes of owner. A neutral is no nation, and has no number."""
        history, battles, handovers = self._history, list[object](), list[object]()

        def at(name: str) -> Iterable[int]:
            return self._by_place([(name, 1)])

        def numbers(*names: str) -> list[int | None]:
            return [self.nations.get(history.renamed.get(name, name)) for name in names]

        for event in (event for event in events if event.audience is None):
            if isinstance(event, Battle) and not is_brief:
                attackers = numbers(*() if event.one_off else event.attacker.nations)
                story = history.names.with_the(in_plain_words(event).story)
                battles += ((place, attackers, story) for place in at(event.place))
            elif isinstance(event, Handover):
                owners = numbers(event.old_owner, event.new_owner)
                handovers += ((place, *owners) for place in at(event.territory))
        return {"battles": battles, "handovers": handovers}

    def _today(self, game: Game, stacks: Iterable[Stack], reader: Reader) -> Tables:
        """What no record of a past turn holds."""
        units: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for stack in sorted(stacks, key=lambda stack: (stack.nation, stack.unit, stack.count)):
            if stack.count and not game.territories[stack.location].is_sea:
                unit = game.military.catalogue[stack.unit]
                units[stack.location][stack.nation].append(unit.counted(stack.count))
        known = self.nations
        forces = {
            place: [(known[n], english.join(held)) for n, held in there.items() if n in known]
            for place, there in units.items()
        }
        lands = [land for land in game.territories.values() if not land.is_sea]
        garrison, restless = combat(game.switches).garrison, [land for land in lands if land.rebels]
        neutral = (land for land in lands if not (land.owner or land.rebels))
        guards = ((t.name, garrison(game, t)) for t in neutral)
        yards = (t for t in lands if t.shipyard and t.owner and reader.knows_all_of(t.owner))
        has_yards, rebels = game.switches.has(System.IP), len(self._layers[2].key) - 1
        return {
            "forces": self._by_place(forces.items()),
            "place:Garrison": self._by_place((name, str(count)) for name, count in guards),
            "place:Rebels": self._by_place((t.name, str(t.rebels)) for t in restless),
            "place:Shipyard": self._by_place(
                (t.name, f"level {t.shipyard}") for t in yards if has_yards
            ),
            "shade of place:2": self._by_place((land.name, rebels) for land in restless),
        }


def _partners(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, list[str]]]:
    found = defaultdict(list)
    for one, other in pairs:
        found[one].append(other)
        found[other].append(one)
    return ((name, alphabetical(others)) for name, others in found.items())


def _changes(old: Tables, new: Tables) -> Tables:
    """What turns the one into the other. None takes a value away."""
    changes = Tables()
    for name in new | old:
        was, now = old.get(name, {}), new.get(name, {})
        if was != now:
            changes[name] = {n: now.get(n) for n in was | now if was.get(n) != now.get(n)}
    return changes


def _described(layer: Layer) -> dict[str, object]:
    return {
        "title": layer.title,
        "fact": layer.fact,
        "key": [(as_hex(colour), words) for colour, words in layer.key],
        "blank": layer.blank,
        "patterns": layer.patterns,
    }
