"""What a resolved stage leaves behind, for the next stage and for later updates.

These are stored in the workbook by field name: a new field needs a default.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from gmtools.core.events import EVERYONE, Audience, Event, Flow, Tension
from gmtools.core.game import Power, Standing
from gmtools.core.money import IP, Money
from gmtools.core.orders import Outcome, Stage, Status
from gmtools.core.own_state import OwnScratch, StatChange, StatFigures
from gmtools.core.relations import Accord


@dataclass(slots=True)
class Account:
    """TN-13: one nation's books for one turn."""

    flows: dict[Flow, Money] = field(default_factory=dict)
    hidden: Money = 0
    """TN-10: the part of the balance that comes of secret orders."""
    held: Money = 0
    """What is held back, during spending, for the actions of a later stage."""
    unspent: Money = 0
    """The IP that was lost as it was closed."""
    is_closed: bool = False
    is_reopened: bool = False

    def total(self, flow: Flow) -> Money:
        return self.flows.get(flow, 0)

    @property
    def balance(self) -> Money:
        return sum(flow.sign * amount for flow, amount in self.flows.items())


@dataclass(frozen=True, slots=True)
class Pledge:
    """IP paid for an offer that the expansion stage will settle. `order` is an order's key."""

    order: str
    nation: str
    territory: str
    ip: int
    secret: bool
    ruling: str = ""
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Mood:
    """A change of satisfaction, who may know its cause, and the nation that this is `about`."""

    nation: str
    points: int
    cause: str
    audience: Audience = EVERYONE
    about: str = ""
    is_applied: bool = False
    """Whether a GM's rule has made it already."""


@dataclass(frozen=True, slots=True)
class GmResult:
    """TN-06: what a roll or a battle of the GM's gave, on the dice of these `streams`.

    `losses` are those that are yet to be applied, each a nation, a unit and a number.
    """

    story: str
    streams: tuple[str, ...]
    secret: bool
    working: tuple[str, ...] = ()
    losses: tuple[tuple[str, str, int], ...] = ()
    attacker_won: bool = False


class Doing(StrEnum):
    """Each value is its verb."""

    WAR = "declare war on"
    ATTACK = "attack"
    ALLY = "ally with"
    PEACE = "make peace with"
    TAKE = "take"
    LOSE = "lose"


@dataclass(frozen=True, slots=True)
class Deed:
    """TN-16: something that a nation has done in this turn, in the sight of all."""

    doing: Doing
    nation: str
    other: str = ""
    place: str = ""


@dataclass(frozen=True, slots=True)
class Chosen:
    """TN-16, TN-17: which of the orders inside an order are given, by their places, and why.

    Those that `are_carried` are given in the next turn.
    """

    places: tuple[int, ...]
    words: str
    are_carried: bool = False


@dataclass(slots=True)
class TurnScratch:
    """All that one stage of a turn hands on to the next."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    powers: dict[str, Power] = field(default_factory=dict)
    accounts: dict[str, Account] = field(default_factory=dict)
    pledges: list[Pledge] = field(default_factory=list)
    tolls: dict[str, list[str]] = field(default_factory=dict)
    """The canals paid for, by the key of the order to move."""
    repairs: list[str] = field(default_factory=list)
    """The keys of the orders to repair that are paid for."""
    new_fleets: list[tuple[str, str]] = field(default_factory=list)
    tension: Tension = field(default_factory=Tension)
    moods: list[Mood] = field(default_factory=list)
    leaders: dict[str, str] = field(default_factory=dict)
    """As the turn began: who had power over each member of a bloc. A leader has itself."""
    bought: dict[str, int] = field(default_factory=dict)
    """How many of something, that is rationed or acted on later, each order has paid for."""
    own: OwnScratch = field(default_factory=OwnScratch)
    founded: list[str] = field(default_factory=list)
    """TN-21: the nations that orders have made in this turn."""
    new_names: dict[str, str] = field(default_factory=dict)
    """What nations are to be called once the turn ends."""
    gm_dice: dict[str, GmResult] = field(default_factory=dict)
    deeds: list[Deed] = field(default_factory=list)
    """Those of the stages that are over."""
    chosen: dict[str, Chosen] = field(default_factory=dict)
    """By the key of the order that holds the others."""
    cancelled: list[tuple[str, str, bool]] = field(default_factory=list)
    """The nation and the wording of each ongoing order that is ended, and whether it is carried."""
    on_autopilot: list[str] = field(default_factory=list)
    """AP-03: the nations with no player that the autopilot gave orders for."""
    heirs: dict[str, str] = field(default_factory=dict)
    """TN-21: the nation that each has merged into, or nothing for one that has surrendered."""


@dataclass(frozen=True, slots=True)
class NationFigures:
    """`income` is before trade and unrest. What is `known_` leaves out secret orders."""

    name: str
    player: str
    colour: str
    capital: str
    standing: Standing
    power: Power
    territories: int
    income: Money
    forces: dict[str, int]
    known_forces: dict[str, int]
    satisfaction: int | None = None
    bloc: str = ""
    treasury: Money | None = None
    known_income: Money | None = None
    aliases: tuple[str, ...] = ()
    overlord: str = ""


@dataclass(frozen=True, slots=True)
class FleetFigures:
    """`known_ships` leaves out those built in secret, and is empty for a fleet of only such."""

    name: str
    nation: str
    zone: str
    ships: str
    known_ships: str


class Goal(StrEnum):
    REVOLUTION = "Global Revolution"
    OBLITERATION = "Mutually Assured Obliteration"
    ARSENAL = "Arsenal of Ideology"


@dataclass(frozen=True, slots=True)
class Race:
    """Who is nearest to one way of winning, by what the public knows."""

    goal: Goal
    nations: tuple[str, ...]
    score: int
    needed: int


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The world at one moment. `nations` is ranked; `defcon` is None when not in play."""

    title: str
    defcon: int | None
    nations: tuple[NationFigures, ...]
    owners: dict[str, str]
    wars: tuple[tuple[str, str], ...]
    alliances: tuple[tuple[str, str], ...]
    wasteland: tuple[str, ...] = ()
    fleets: tuple[FleetFigures, ...] = ()
    systems: tuple[str, ...] = ()
    currency: str = IP
    trade: tuple[tuple[str, str], ...] = ()
    bloc_leaders: dict[str, str] = field(default_factory=dict)
    races: tuple[Race, ...] = ()
    other_places: tuple[str, ...] = ()
    """The neutral land, the seas and the canals."""
    stats: tuple[StatFigures, ...] = ()
    """The GM's own, in the order of their rows."""
    date: str = ""
    accords: tuple[Accord, ...] = ()
    """TN-18: the secret ones too."""


@dataclass(frozen=True, slots=True)
class OrderReport:
    wording: str
    status: Status | None
    result: str
    secret: bool
    briefly: tuple[str, str] | None = None
    words: str = ""
    """What the reader's own player wrote."""
    again: str | None = None
    """TN-17: what `same as last turn` repeats, if that is not its `wording`. It may be empty."""


@dataclass(frozen=True, slots=True)
class Station:
    """Forces in one place. The place is empty for those that the rules keep in no one place."""

    place: str
    forces: str


@dataclass(frozen=True, slots=True)
class OpenAction:
    """One of the GM's actions: how to word it, and what it would cost, if that can be said."""

    name: str
    wording: str
    cost: str
    is_open: bool = True
    """False if the nation may know that, as things stand, it lacks what the action Needs."""


@dataclass(frozen=True, slots=True)
class Dossier:
    """What one nation alone is told as a turn ends. `budget` adds up to next turn's funds."""

    orders: tuple[OrderReport, ...] = ()
    budget: tuple[tuple[str, Money], ...] = ()
    stations: tuple[Station, ...] = ()
    assets: tuple[str, ...] = ()
    awaited: tuple[str, ...] = ()
    changes: tuple[StatChange, ...] = ()
    actions: tuple[OpenAction, ...] = ()
    proposed: tuple[str, ...] = ()
    """Its own proposals that await an answer."""


@dataclass(frozen=True, slots=True)
class StageRecord:
    """Only a turn's last stage has a `snapshot` and `dossiers`."""

    turn: int
    stage: Stage
    events: tuple[Event, ...]
    memo: TurnScratch
    snapshot: Snapshot | None = None
    dossiers: dict[str, Dossier] = field(default_factory=dict)
    open_orders: tuple[tuple[str, str], ...] | None = None
    """The nation and the wording of each order that the stage took up in the open."""
    first_defcon: int | None = None
    """As the stage began."""
