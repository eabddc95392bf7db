"""The state of a game. Things refer to each other by name."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from gmtools.core.military import Military
from gmtools.core.money import IP, SHEKEL, Money, Sum
from gmtools.core.orders import Command, Ruling
from gmtools.core.own_state import Adjustable, Adjustment, OwnState
from gmtools.core.relations import Diplomacy
from gmtools.core.rule_values import Rules
from gmtools.core.systems import Switches, System
from gmtools.core.units import Arm, Canal, Fleet, Stats, UnitType, Upgrade, affected
from gmtools.names import alphabetical, fold

NEUTRAL = ""
"""The owner of land that no nation holds."""


class Power(StrEnum):
    REGIONAL = "Regional Power"
    MAJOR = "Major Power"
    SUPERPOWER = "Superpower"


class Government(StrEnum):
    DICTATORSHIP = "Dictatorship"
    DEMOCRACY = "Democracy"


class Standing(StrEnum):
    NEW = "New"
    ACTIVE = "Active"
    ELIMINATED = "Eliminated"
    MERGED = "Merged"
    DISBANDED = "Disbanded"
    BANNED = "Banned"


class Stance(StrEnum):
    """AP-04: how the autopilot plays a nation."""

    BLANK = ""
    PASSIVE = "passive"
    DEFENSIVE = "defensive"
    EXPANSIONIST = "expansionist"
    AGGRESSIVE = "aggressive"


@dataclass(slots=True)
class Conduct:
    """A player's record. `strikes_applied` lags behind `strikes` until the next turn begins."""

    strikes: int = 0
    strikes_applied: int = 0
    suspended_until: int | None = None
    absent: int = 0


@dataclass(slots=True)
class Nation:
    """`hidden` is the part of `forces` that was built in secret and has not yet been seen."""

    name: str
    player: str = ""
    colour: str = ""
    capital: str = ""
    aliases: tuple[str, ...] = ()
    standing: Standing = Standing.ACTIVE
    forces: Counter[Arm] = field(default_factory=Counter)
    hidden: Counter[Arm] = field(default_factory=Counter)
    bonus: int = 0
    hidden_bonus: int = 0
    """The part of `bonus` that comes of its secret actions."""
    satisfaction: int = 100
    upgrades: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    home_area: tuple[str, ...] = ()
    conduct: Conduct = field(default_factory=Conduct)
    treasury: Money | None = None
    income: Money = 0
    hidden_income: Money = 0
    """The part of `income` that comes of secret upgrades."""
    bombed: int = 0
    """RC-44: economy upgrades that it may buy back cheaply."""
    bloc: str = ""
    may_leave_bloc: bool = False
    quality: Fraction = Fraction(1)
    missile_tier: int = 0
    nuclear_tier: int = 0
    government: Government = Government.DICTATORSHIP
    covert_skill: int = 0
    overlord: str = ""
    stance: Stance = Stance.BLANK

    @property
    def in_play(self) -> bool:
        return self.standing in (Standing.NEW, Standing.ACTIVE)


@dataclass(slots=True)
class Territory:
    """Land or a sea zone. A `garrison` of None is the rules' default."""

    name: str
    is_sea: bool = False
    owner: str = NEUTRAL
    borders: frozenset[str] = frozenset()
    shipyard: int = 0
    garrison: int | None = None
    wasteland: bool = False
    wealth: Money = 1
    centre: tuple[float, float] | None = None
    """Its latitude and longitude."""
    rebels: int = 0
    sympathy: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()

    def __deepcopy__(self, memo: object) -> "Territory":
        """No field changes in place, and to copy the borders took most of a game's copying."""
        return replace(self)


@dataclass(slots=True)
class Bloc:
    """With a `rotation`, the lead passes on so many turns after `since`. No leader is no bloc."""

    name: str
    leader: str
    rotation: int = 0
    since: int | None = None
    aliases: tuple[str, ...] = ()
    founded: int | None = 0
    """The turn on which it was founded in play, or 0."""


class Awaited(StrEnum):
    SHIPYARD = "Shipyard"
    UPGRADE = "Upgrade"
    TOLL = "Toll"
    ALLIANCE = "Alliance proposal"
    PEACE = "Peace proposal"
    CESSION = "Cession proposal"
    ACCEPTANCE = "Cession acceptance"
    TRADE = "Trade proposal"
    UNION = "Union proposal"
    OVERLORDSHIP = "Puppet proposal"
    SUBMISSION = "Submission proposal"
    APPLICATION = "Bloc application"
    INVITATION = "Bloc invitation"
    MAY_LEAVE = "Permission to leave"
    MAY_TRADE = "Permission to trade"
    MAY_GO_NUCLEAR = "Nuclear permission"
    MISSILE_WAIT = "Missile tier wait"
    NUCLEAR_WAIT = "Nuclear tier wait"
    SABOTAGED = "Sabotaged quality"
    KEPT_SECRET = "Kept secret"
    SECRET_MOVE = "Secret move"
    LOST_LAND = "Lost land"
    FALLEN_ALLY = "Fallen ally"
    ACTION = "Action"
    PROPOSAL = "Action proposal"
    PACT = "Pact proposal"
    SALE = "Offer to sell"
    PURCHASE = "Offer to buy"
    STANDSTILL = "DEFCON standstill"


class Progress(StrEnum):
    WAITING = "waiting"
    DONE = "done"
    LAPSED = "lapsed"


@dataclass(slots=True)
class Pending:
    """Something that arrives on turn `due`, or a proposal that stands until then."""

    due: int
    nation: str
    kind: Awaited
    subject: str = ""
    other: str = ""
    secret: bool = False
    amount: int = 0
    progress: Progress = Progress.WAITING
    details: str = ""


@dataclass(slots=True)
class OngoingOrder:
    """TN-17: an order for every turn from `since` on. TN-16: one that is `carried` is for one."""

    nation: str
    wording: str
    carried: bool = False
    since: int | None = None
    in_force: bool = True
    secret: bool = False
    ruling: str = ""
    priority: int | None = None
    result: str = ""
    commands: tuple[Command, ...] = ()
    """What `wording` is read as, once the turn's orders are read."""
    ruled: Ruling = field(default_factory=Ruling)
    """The same for `ruling`."""
    moves_known_ships: bool = False
    """TN-10: as for its `Outcome` in the stage that has just been played."""


@dataclass(slots=True)
class Game:
    """Nothing is ever removed from a game, just as no row is removed from its workbook."""

    title: str = ""
    turn: int = 1
    last_turn: int | None = None
    """TN-23: the turn with which the game ends, if that is settled."""
    reveals_secrets: bool = False
    """TN-23: whether the GM has agreed that the chronicle tells them."""
    defcon: int = 5
    switches: Switches = field(default_factory=Switches)
    private_stats: tuple[str, ...] = ()
    """TN-10: the setting, as it is typed."""
    rules: Rules = field(default_factory=Rules)
    unit_types: dict[str, UnitType] = field(default_factory=dict)
    upgrades: dict[str, Upgrade] = field(default_factory=dict)
    nations: dict[str, Nation] = field(default_factory=dict)
    territories: dict[str, Territory] = field(default_factory=dict)
    diplomacy: Diplomacy = field(default_factory=Diplomacy)
    pending: list[Pending] = field(default_factory=list)
    ongoing: list[OngoingOrder] = field(default_factory=list)
    fleets: list[Fleet] = field(default_factory=list)
    canals: dict[str, Canal] = field(default_factory=dict)
    blocs: dict[str, Bloc] = field(default_factory=dict)
    military: Military = field(default_factory=Military)
    own: OwnState = field(default_factory=OwnState)
    wordings: dict[str, str] = field(default_factory=dict)
    """What the GM has said that players' phrases mean: an order, a name, or `note`."""

    @property
    def is_over(self) -> bool:
        return self.last_turn is not None and self.last_turn < self.turn

    @property
    def currency(self) -> str:
        if self.switches.has(System.OWN_MONEY):
            return self.own.money
        return SHEKEL if self.switches.has(System.TREASURY) else IP

    @property
    def funds_noun(self) -> str:
        return IP if self.currency == IP else "money"

    def money(self, amount: Money) -> Sum:
        """An amount as it is written in this game."""
        return Sum(amount, self.currency)

    def adjustments(
        self,
        number: Adjustable,
        nation: str,
        base: Money | Fraction,
        *,
        target: str = "",
        place: str = "",
        unit: str = "",
    ) -> tuple[Adjustment, ...]:
        """OR-11: what the GM's modifiers add to one of a nation's numbers, which is `base` without
        them.

        `target` is the other nation, if there is one, and `unit` that whose price it is.
        """
        book = self.own.rulebook
        return book.adjustments(self, (number, unit), nation, base, target, place) if book else ()

    def modifies(self, number: Adjustable) -> bool:
        """Whether any of the GM's modifiers applies to this number."""
        return bool(self.own.rulebook and self.own.rulebook.modifies(number))

    def leader_of(self, nation: str) -> str:
        """Who leads a nation's bloc: perhaps itself, or no one."""
        bloc = self.blocs.get(self.nations[nation].bloc)
        return bloc.leader if bloc else ""

    def ruler_of(self, nation: str) -> str:
        """MG-23: the same, if it has a leader's powers. In a small new bloc no one has."""
        bloc = self.blocs.get(self.nations[nation].bloc)
        if bloc and bloc.founded and len(self.members(bloc)) < self.rules.blocs.quorum:
            return ""
        return bloc.leader if bloc else ""

    def members(self, bloc: Bloc) -> list[str]:
        """By name, its leader among them."""
        return alphabetical(
            n.name for n in self.nations.values() if n.bloc == bloc.name and n.in_play
        )

    def puppets_of(self, overlord: str) -> list[str]:
        held = (n for n in self.nations.values() if n.overlord == overlord != "" and n.in_play)
        return alphabetical(nation.name for nation in held)

    def tribute(self, nation: Nation, income: Money) -> int:
        """TN-22: what a nation owes of so much income. Only a puppet owes any."""
        return int(max(0, income) * self.rules.treaties.tribute // 100) if nation.overlord else 0

    def quality(self, nation: str) -> Fraction:
        """RC-01, less the percentages that sabotage takes off it this turn (RC-50)."""
        hits = (
            p for p in self.waiting(Awaited.SABOTAGED) if (p.nation, p.due) == (nation, self.turn)
        )
        left = 100 - min(self.rules.covert.most_quality_cut, sum(hit.amount for hit in hits))
        return self.nations[nation].quality * Fraction(left, 100)

    def nations_in_play(self) -> list[Nation]:
        """By name, so that the order of rows never matters (TN-02)."""
        return [n for name in alphabetical(self.nations) if (n := self.nations[name]).in_play]

    def holdings(self) -> dict[str, list[Territory]]:
        """Each nation's land, by name."""
        held: dict[str, list[Territory]] = {name: [] for name in self.nations}
        for name in alphabetical(t.name for t in self.territories.values() if t.owner):
            held[self.territories[name].owner].append(self.territories[name])
        return held

    def neighbours(self, territory: Territory) -> set[str]:
        """The nations whose land borders a territory."""
        return {self.territories[name].owner for name in territory.borders} - {NEUTRAL}

    def coasts(self, territory: Territory) -> list[str]:
        """The sea zones that border a territory."""
        return alphabetical(name for name in territory.borders if self.territories[name].is_sea)

    def rings(self, centre: set[str]) -> Iterator[set[str]]:
        """The territories and zones one step away, then two, and so on."""
        reached = edge = centre
        while edge := {far for name in edge for far in self.territories[name].borders} - reached:
            reached = reached | edge
            yield edge

    def starting_shipyard(self, territory: Territory) -> int:
        """CW-12: the level that a blank Shipyard cell stands for."""
        if territory.is_sea or not self.coasts(territory):
            return 0
        is_capital = territory.owner and self.nations[territory.owner].capital == territory.name
        rules = self.rules.industry
        return rules.capital_shipyard if is_capital else rules.coastal_shipyard

    def waiting(self, *kinds: Awaited) -> list[Pending]:
        found = (p for p in self.pending if p.progress is Progress.WAITING and p.kind in kinds)
        return sorted(
            found,
            key=lambda p: (
                p.due,
                p.nation,
                p.kind,
                p.subject,
                p.other,
                p.secret,
                p.amount,
                p.details,
            ),
        )

    def due(self, *kinds: Awaited) -> list[Pending]:
        """Those that are waiting, and whose turn has come."""
        return [pending for pending in self.waiting(*kinds) if pending.due <= self.turn]

    def fleet(self, nation: str, name: str) -> Fleet | None:
        return next(
            (f for f in self.fleets if f.nation == nation and fold(f.name) == fold(name)), None
        )

    def afloat(self, nation: str | None = None, zone: str | None = None) -> list[Fleet]:
        """The fleets that have ships, by nation and name."""
        found = (f for f in self.fleets if nation in (None, f.nation) and zone in (None, f.zone))
        return sorted((f for f in found if f.ships), key=lambda f: (fold(f.nation), fold(f.name)))

    def unit_of(self, arm: Arm) -> UnitType:
        """The one type of army, air wing or nuke."""
        found = (unit for unit in self.unit_types.values() if unit.arm is arm)
        return next(found, None) or UnitType(arm.value, arm, 0)

    def upgrade_of(self, nation: str, unit: str) -> Upgrade | None:
        held = self.nations[nation].upgrades if nation else ()
        return next(
            (self.upgrades[name] for name in held if self.upgrades[name].unit == unit), None
        )

    def stats(self, nation: str, unit: str | Arm) -> Stats:
        """A unit as one nation has it, upgrade and all."""
        kind = self.unit_of(unit) if isinstance(unit, Arm) else self.unit_types[unit]
        upgrade = self.upgrade_of(nation, kind.name)
        return _upgraded(kind.stats, upgrade) if upgrade else kind.stats


@lru_cache(maxsize=1024)
def _upgraded(stats: Stats, upgrade: Upgrade) -> Stats:
    return affected(stats, upgrade.effects)
