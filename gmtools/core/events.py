"""What happens in a turn. Logs and updates are views of these records.

Events are stored in the workbook by class and field name: a new field needs a default.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from gmtools.core.dice import Playing, Stream, Tally
from gmtools.core.money import Money

Audience = tuple[str, ...] | None
"""TN-10: the nations that may know of an event. The GM knows all."""
EVERYONE: Audience = None
GM_ONLY: Audience = ()


@dataclass(frozen=True, kw_only=True)
class Event:
    """`story` says only what the whole audience may know."""

    rule: str
    story: str
    audience: Audience = EVERYONE

    def seen_by(self, nation: str | None) -> bool:
        """Whether a nation, or with None the public, may know of this."""
        return self.audience is None or nation in self.audience


class Flow(StrEnum):
    OPENING = "Opening"
    INCOME = "Income"
    RECEIVED = "Received"
    UPKEEP = "Upkeep"
    SPENT = "Spent"
    GIVEN = "Given"
    LOST = "Lost"
    CLOSING = "Closing"

    @property
    def sign(self) -> int:
        return 1 if self in (Flow.OPENING, Flow.INCOME, Flow.RECEIVED) else -1


@dataclass(frozen=True, kw_only=True)
class Entry(Event):
    """A line of a nation's accounts. Never public, since balances betray secret spending."""

    nation: str
    flow: Flow
    amount: Money
    balance: Money


class Victor(StrEnum):
    ATTACKER = "attacker"
    DEFENDER = "defender"
    DRAW = "draw"


@dataclass(frozen=True, kw_only=True)
class Side:
    """One side of a battle. A neutral garrison has no nations."""

    nations: tuple[str, ...]
    forces: str
    losses: str


@dataclass(frozen=True, kw_only=True)
class Battle(Event):
    """`working` is the rolls and modifiers, a line a step."""

    theatre: str
    place: str
    attacker: Side
    defender: Side
    victor: Victor
    working: tuple[str, ...] = ()


class Means(StrEnum):
    OFFER = "Offer"
    INVASION = "Invasion"
    CONQUEST = "Conquest"
    LIBERATION = "Liberation"
    CESSION = "Cession"
    CLAIM = "Claim"
    DRAW = "Power draw"
    DISBANDING = "Disbanding"
    SECESSION = "Secession"
    RULING = "Ruling"
    UNTOLD = "Joined"


@dataclass(frozen=True, kw_only=True)
class Bid(Event):
    """A try for a neutral territory that hangs on a percentage roll."""

    nation: str
    territory: str
    means: Means
    chance: int
    roll: int | None
    won: bool


@dataclass(frozen=True, kw_only=True)
class Handover(Event):
    """Land changes hands."""

    territory: str
    old_owner: str
    new_owner: str
    means: Means


class Topic(StrEnum):
    WAR = "War"
    DIPLOMACY = "Diplomacy"
    INDUSTRY = "Industry"
    FLEETS = "Fleets"
    UNREST = "Unrest"
    COVERT = "Covert"
    NATIONS = "Nations"
    DEFCON = "DEFCON"
    VICTORY = "Victory"
    ADVICE = "Advice"
    REFUSAL = "Refusal"
    RULING = "Ruling"


@dataclass(frozen=True, kw_only=True)
class News(Event):
    """`reveals` is the stat, from `stats`, that the story gives away.

    Where the GM keeps it private the story is told `discreetly`, or else only to the nation.
    """

    topic: Topic
    nation: str = ""
    reveals: str = ""
    discreetly: str = ""


@dataclass(frozen=True, kw_only=True)
class Rolls(Event):
    """The dice of one stream, as (sides, result) pairs. See `Stream` for `orders` and `fresh`."""

    label: str
    dice: tuple[tuple[int, int], ...]
    unrecorded: int = 0
    tallies: tuple[Tally, ...] = ()
    orders: tuple[str, ...] | None = None
    fresh: int = 0

    @classmethod
    def of(cls, stream: Stream) -> "Rolls":
        story = ", ".join(f"d{sides}={result}" for sides, result in stream.rolls)
        more = stream.count - len(stream.rolls)
        return cls(
            rule="TN-03",
            story=f"{story}, and {more:,} more" if more else story,
            audience=GM_ONLY if stream.secret else EVERYONE,
            label=stream.label,
            dice=tuple(stream.rolls),
            unrecorded=more,
            tallies=tuple(stream.tallies.values()),
            orders=stream.orders,
            fresh=stream.fresh,
        )


@dataclass(frozen=True, kw_only=True)
class DiceKey(Event):
    """Ends each stage: what its public dice came from, and the commitment to the next turn's key.

    `key` foretells the rest of the turn, so only the update of a finished turn shows it.
    """

    key: str
    phrase: str
    next_commitment: str
    fresh_keys: dict[str, str] = field(default_factory=dict)
    """By number, those that the stage used."""


def playings_in(events: Iterable[Event], orders: Iterable[str]) -> list[Playing]:
    """The public and the secret dice among a whole turn's events. `orders` are its orders' keys."""
    rolls = [event for event in events if isinstance(event, Rolls)]
    all_orders = frozenset(orders if any(event.orders is None for event in rolls) else ())
    return [
        Playing(
            secret,
            {e.label: (e.fresh, e.orders) for e in rolls if e.seen_by(None) != secret},
            all_orders,
        )
        for secret in (False, True)
    ]


EVENT_TYPES: tuple[type[Event], ...] = (Entry, Battle, Bid, Handover, News, Rolls, DiceKey)
