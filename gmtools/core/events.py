"""What happens in a turn. Logs and updates are views of these records.

Events are stored in the workbook by class and field name: a new field needs a default.
"""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import StrEnum
from string import Formatter
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

from gmtools import english
from gmtools.core.dice import Playing, Stream, Tally
from gmtools.core.money import Money

Audience = tuple[str, ...] | None
"""TN-10: the nations that may know of an event. The GM knows all."""
EVERYONE: Audience = None
GM_ONLY: Audience = ()


EVENT_TYPES: dict[str, type["Event"]] = {}
"""Every type of event, by the name under which it is stored."""


@dataclass(slots=True)
class Tension:
    """CW-88: how many there have been of each thing that raises world tension."""

    declarations: int = 0
    battles: int = 0
    invasions: int = 0
    nukes: int = 0
    rivalries: int = 0


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Event:
    """Its story and its fields say only what the whole audience may know."""

    rule: str
    story: str
    audience: Audience = EVERYONE

    def __init_subclass__(cls) -> None:
        """A subclass is a dataclass too, and may set a new default with `topic = Topic.WAR`."""
        defaults = {name: kind for name, kind in _field_types(cls).items() if name in vars(cls)}
        cls.__annotations__ = defaults | inspect.get_annotations(cls)
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or dataclass would take long to make one.
        dataclass(frozen=True, kw_only=True)(cls)
        if EVENT_TYPES.setdefault(cls.__name__, cls).__module__ != cls.__module__:
            raise TypeError(f"Two types of event are named {cls.__name__}.")

    def seen_by(self, nation: str | None) -> bool:
        """Whether a nation, or with None the public, may know of this."""
        return self.audience is None or nation in self.audience

    def concerns(self, name: str) -> bool:
        """Whether one of its fields names this nation or place."""
        return name in texts_in(self)

    def tension(self) -> Tension:
        """What it adds to world tension, if it is public."""
        return Tension()


def texts_in(value: object) -> Iterator[str]:
    """Each text among the fields of an event or a command, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        yield from (text for part in value for text in texts_in(part))
    elif is_dataclass(value):
        yield from texts_in(tuple(getattr(value, each.name) for each in fields(value)))


def _field_types(kind: type[Event]) -> dict[str, Any]:
    return {each.name: each.type for each in fields(kind)}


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

    @classmethod
    def of(cls, nations: Iterable[str], forces: str = "", losses: str = "") -> "Side":
        """An empty name is a neutral's, and is left out. An empty text reads `none`."""
        named = tuple(filter(None, nations))
        return cls(nations=named, forces=forces or "none", losses=losses or "none")


class Battle(Event):
    """`working` is the rolls and modifiers, a line a step.

    `proposals` is what the rules leave to the GM, with which the story ends. A raid or a blast
    that is only a part of another battle `raises_tension` through that one.
    """

    theatre: str
    place: str
    attacker: Side
    defender: Side
    victor: Victor
    working: tuple[str, ...] = ()
    proposals: str = ""
    raises_tension: bool = False
    one_off: bool = False
    """TN-06: one of the GM's. Its sides need be no nations, and no other rule heeds it."""

    def tension(self) -> Tension:
        return Tension(battles=self.raises_tension)


class FullWorking(Event):
    """OR-15: for the GM's log, the working of a battle whose public one hides a modifier."""

    story: str = "The same battle's working, with what is hidden."
    audience: Audience = GM_ONLY
    place: str
    working: tuple[str, ...]


class NeutralInvaded(Event):
    """Armies enter neutral land. What comes of it is another event, so no report tells this one."""

    def tension(self) -> Tension:
        return Tension(invasions=1)


NOWHERE = "One-off battle"
"""The place of a battle of the GM's that names none."""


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
    OWN_RULE = "Own rule"
    UNION = "Union"
    INDEPENDENCE = "Independence"
    REVOLT = "Revolt"

    @property
    def is_a_loss(self) -> bool:
        """TN-21: land is not lost if its nation goes with it, or gives it its freedom."""
        return self not in (Means.UNION, Means.INDEPENDENCE)


OF_NATIONS = (Means.UNION, Means.INDEPENDENCE, Means.REVOLT)
"""TN-21: the news of the nation tells of its land too."""


class Bid(Event):
    """A try for a neutral territory that hangs on a percentage roll.

    `chance` is None if it would give a hidden modifier away.
    """

    nation: str
    territory: str
    means: Means
    chance: int | None
    roll: int | None
    won: bool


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
    ACTION = "Action"
    EVENT = "Event"
    VOTE = "Vote"
    PROJECT = "Project"


class Headline(NamedTuple):
    """`weight` runs up to 100. With `for_several`, the nations that share it get one headline."""

    weight: int
    text: str
    nations: tuple[str, ...] = ()
    for_several: str = ""


class News(Event):
    """Any other event. One that other code reads is a subclass, with its facts as fields.

    `reveals` is the stat, from `stats`, that the story gives away. Where the GM keeps it private
    the story is told `discreetly`, or else only to the nation.
    """

    rule: str = ""
    story: str = ""
    topic: Topic = Topic.RULING
    nation: str = ""
    reveals: str = ""
    discreetly: str = ""
    names: tuple[str, ...] = ()
    """The other nations in the story, and any name that may be gone as the turn ends."""

    wording: ClassVar[str] = ""
    """The story, with fields and properties in braces."""
    weight: ClassVar[int] = 0
    """That of its headline, if it makes one."""
    title: ClassVar[str] = ""
    """The headline, where that is not the `wording`."""
    merged_from: ClassVar[int] = 5
    """So many that are alike are told in one sentence."""

    def __post_init__(self) -> None:
        if not self.story:
            object.__setattr__(self, "story", english.sentence(self.fill(self.wording)))

    def fill(self, template: str) -> str:
        """The template with this event's values. A tuple of names reads `A, B and C`."""
        values = {
            name: getattr(self, name) for _, name, _, _ in Formatter().parse(template) if name
        }
        return template.format_map(
            {name: english.join(v) if isinstance(v, tuple) else v for name, v in values.items()}
        )

    def headline(self) -> Headline | None:
        if self.topic is Topic.VICTORY:
            return Headline(100, self.story, (self.nation,))
        text = self.fill(self.title or self.wording) if self.weight else ""
        return Headline(self.weight, text, (self.nation,)) if text else None

    def around_nation(self) -> tuple[str, str] | None:
        """The words before and after the nation's name, if the story names it."""
        before, name, after = self.story.partition(self.nation or "\0")
        return (before, after) if name else None

    def clause(self) -> tuple[str, str]:
        """What its nation does, for a sentence that lists many deeds. Empty if the story is not so.

        First comes a verb that a second deed of the kind need not repeat, if any, then the rest.
        """
        before, after = self.around_nation() or ("", "")
        return "", after[1:].removesuffix(".") if not before and after[:1] == " " else ""

    def told_together(self, alike: Sequence[Self], nations: str) -> str:
        """One sentence for many like this one. Those that give the same for none are alike."""
        before, after = self.around_nation() or ("", self.nation)
        if self.nation in after:
            return ""
        return f"{before}{'each' if before else 'Each'} of {nations}{after}"

    def without_facts(self) -> "News":
        """As plain news, with none of the fields of its own type."""
        return News(**{name: getattr(self, name) for name in _field_types(News)})

    def told_discreetly(self) -> Self:
        """Its type still makes its headline, but its own fields are emptied with the story."""
        own: dict[str, Any] = dict.fromkeys(_field_types(type(self)).keys() - _field_types(News))
        return replace(self, story=self.discreetly, names=(), **own)


class GmRoll(News):
    """TN-06: the GM's own words, and after the last colon the dice."""

    rule = "TN-06"


class Rolls(Event):
    """The dice of one stream, as (sides, result) pairs. See `Stream` for `orders` and `fresh`."""

    label: str
    dice: tuple[tuple[int, int], ...]
    unrecorded: int = 0
    tallies: tuple[Tally, ...] = ()
    orders: tuple[str, ...] | None = None
    fresh: int = 0
    phrase: str | None = None
    """For dice that the GM rolled ahead of the resolve, the Dice Phrase as it then was."""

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
            phrase=stream.phrase,
        )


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
