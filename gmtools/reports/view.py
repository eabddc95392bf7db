"""TN-10: a template is handed only what its reader may see, so no template can leak."""

from dataclasses import dataclass
from typing import Any, TypeVar

from gmtools.model.events import Battle, Bid, Entry, Event, Handover, Means, News, Topic
from gmtools.model.game import Standing
from gmtools.model.money import Money
from gmtools.model.records import FleetFigures, NationFigures, StageRecord

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class Reader:
    """The public, one nation, or the GM."""

    nation: str | None = None
    gm: bool = False

    def sees(self, event: Event) -> bool:
        return self.gm or event.seen_by(self.nation)


@dataclass(frozen=True)
class NationView:
    name: str
    player: str
    colour: str
    capital: str
    power: str
    territories: int
    income: Money
    forces: dict[str, int]
    satisfaction: int | None
    bloc: str
    treasury: Money | None


def _nation(figures: NationFigures, reader: Reader) -> NationView:
    knows_all = reader.gm or reader.nation == figures.name
    return NationView(
        name=figures.name,
        player=figures.player,
        colour=figures.colour,
        capital=figures.capital,
        power=figures.power.value,
        territories=figures.territories,
        income=figures.income
        if knows_all or figures.known_income is None
        else figures.known_income,
        satisfaction=figures.satisfaction,
        bloc=figures.bloc,
        treasury=figures.treasury if knows_all else None,
        forces=figures.forces if knows_all else figures.known_forces,
    )


@dataclass(frozen=True)
class FleetView:
    name: str
    nation: str
    zone: str
    ships: str


def _fleet(figures: FleetFigures, reader: Reader) -> FleetView:
    ships = figures.ships if reader.gm or reader.nation == figures.nation else figures.known_ships
    return FleetView(figures.name, figures.nation, figures.zone, ships)


def variables(record: StageRecord, reader: Reader) -> dict[str, Any]:
    """All that a template can name. docs/templates.md lists these, and none may go."""
    world = record.snapshot
    assert world is not None, "only a finished turn is reported"
    events = [event for event in record.events if reader.sees(event)]

    def of_kind(kind: type[E]) -> list[E]:
        return [event for event in events if isinstance(event, kind)]

    handovers = of_kind(Handover)
    return {
        "game": world.title,
        "turn": record.turn,
        "defcon": world.defcon,
        "reader": "the GM" if reader.gm else reader.nation,
        "battles": of_kind(Battle),
        "bids": of_kind(Bid),
        "handovers": handovers,
        "unexplained": [event for event in handovers if event.means is Means.UNTOLD],
        "cessions": [event for event in handovers if event.means is Means.CESSION],
        "news": {t.name.lower(): [e for e in of_kind(News) if e.topic is t] for t in Topic},
        "accounts": of_kind(Entry),
        "nations": [_nation(n, reader) for n in world.nations if n.standing is Standing.ACTIVE],
        "fleets": [view for fleet in world.fleets if (view := _fleet(fleet, reader)).ships],
        "currency": world.currency,
        "trade": world.trade,
        "bloc_leaders": world.bloc_leaders,
        "wars": world.wars,
        "alliances": world.alliances,
    }
