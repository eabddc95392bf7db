"""The units in a battle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction

from gmtools.core.adjusted import Adjusted
from gmtools.core.military import Domain, Phase, RatedUnit, Trait, describe
from gmtools.mechanics.ratio_combat.orders import Tactic


class BattleRole(Enum):
    LINE = auto()
    """Troops that attack overland, or that defend."""
    DROP = auto()
    BEACH = auto()
    ESCORT = auto()
    STRIKE = auto()
    COVER = auto()
    """Defending aircraft, which all meet the escort and may then strike."""
    FLEET = auto()
    BOMBARD = auto()
    FORT = auto()
    """A building, or anything else that stands where it is bombed."""
    NUKE = auto()
    STOCKPILE = auto()
    """Nukes under a standing order, of which no more are fired than it takes."""
    SUPPORT = auto()
    """Tankers, the transports of a drop, and whatever else goes along and does not fight."""


TROOPS = (BattleRole.LINE, BattleRole.DROP, BattleRole.BEACH)
FLYING = (BattleRole.ESCORT, BattleRole.STRIKE, BattleRole.COVER)
AFLOAT = (BattleRole.FLEET, BattleRole.BOMBARD)
WARHEADS = (BattleRole.NUKE, BattleRole.STOCKPILE)


@dataclass(slots=True, eq=False)
class Body:
    """One nation's units of one type, from one place, in one role. A garrison has no nation.

    `bonus` and `scale` are the GM's modifier, on the rating and on the points.
    """

    nation: str
    unit: RatedUnit
    count: int
    role: BattleRole
    place: str = ""
    quality: Fraction = Fraction(1)
    bonus: int = 0
    scale: Fraction = Fraction(1)
    dug_in: bool = False
    withdraws: bool = False

    def has(self, trait: Trait) -> bool:
        return trait in self.unit.traits


def total(bodies: Iterable[Body]) -> int:
    """How many units there are in all."""
    return sum(body.count for body in bodies)


def listed(counts: Iterable[tuple[RatedUnit, int]]) -> str:
    """Units and their counts in words, as in `6 armor and 10 infantry`."""
    pairs = list(counts)
    return describe(((u.name, n) for u, n in pairs), {unit.name: unit for unit, _ in pairs})


def named(bodies: Iterable[Body]) -> str:
    """The units of these bodies in words."""
    return listed((body.unit, body.count) for body in bodies)


def shares(number: int, counts: Sequence[int], out_of: int = 0) -> list[int]:
    """`number` shared out in proportion, or else `number` in every `out_of` of each count.

    The largest remainders take what rounding down leaves.
    """
    whole = out_of or sum(counts)
    if number >= whole:
        return list(counts)
    parts = [number * count // whole for count in counts]
    by_remainder = sorted(range(len(counts)), key=lambda at: -(number * counts[at] % whole))
    for at in by_remainder[: number * sum(counts) // whole - sum(parts)]:
        parts[at] += 1
    return parts


def remove(bodies: Sequence[Body], number: int) -> str:
    """Destroy so many, in proportion, and name them."""
    parts = shares(number, [body.count for body in bodies])
    for body, part in zip(bodies, parts, strict=True):
        body.count -= part
    return listed((body.unit, part) for body, part in zip(bodies, parts, strict=True))


@dataclass(eq=False)
class Party:
    """One side. A garrison has no `nations`. `start` is how many each body began with.

    OR-11: `modifiers` are the percent of their points that each nation's units have, by domain.
    """

    name: str
    bodies: list[Body]
    attacking: bool
    tactics: frozenset[Tactic] = frozenset()
    phases: tuple[Phase, ...] = ()
    nations: Sequence[str] = ()
    surprise: bool = False
    modifiers: dict[tuple[str, Domain], Adjusted] = field(default_factory=dict)
    start: dict[Body, int] = field(init=False)

    def __post_init__(self) -> None:
        self.bodies = sorted(self.bodies, key=lambda b: (b.nation, b.unit.name, b.place))
        self.start = {body: body.count for body in self.bodies}

    def of(self, *roles: BattleRole) -> list[Body]:
        return [body for body in self.bodies if body.count and body.role in roles]

    def copy(self) -> "Party":
        """For a forecast, which leaves this side as it is."""
        return replace(self, bodies=[replace(body) for body in self.bodies], modifiers={})

    def split(self, body: Body, number: int) -> Body:
        """Set some of a body apart, as a body of their own."""
        if number == body.count:
            return body
        part = replace(body, count=number)
        body.count -= number
        self.start[body] -= number
        self.start[part] = number
        self.bodies.insert(self.bodies.index(body), part)
        return part

    def write_off(self, lost: Iterable[Body]) -> None:
        """Count these troops among the losses, even those that took no part in the battle."""
        for gone in lost:
            troops = self.of(BattleRole.LINE)
            fought = [b for b in troops if (b.nation, b.unit) == (gone.nation, gone.unit)]
            self.start[replace(gone, count=0, role=BattleRole.SUPPORT)] = gone.count - total(fought)
            remove(fought, total(fought))

    def ships(self) -> list[Body]:
        """RC-28: ships that are to bombard stay out of an offensive battle."""
        return self.of(BattleRole.FLEET) if self.attacking else self.of(*AFLOAT)

    def surface(self) -> list[Body]:
        return [body for body in self.ships() if not body.has(Trait.SUBMARINE)]

    def submarines(self) -> list[Body]:
        return [body for body in self.ships() if body.has(Trait.SUBMARINE)]

    def forces(self) -> str:
        """What fought. Buildings count only if they can fight."""
        return listed(
            (body.unit, count)
            for body, count in self.start.items()
            if body.role not in (*WARHEADS, BattleRole.SUPPORT)
            and (body.role is not BattleRole.FORT or body.count < count or is_armed(body.unit))
        )

    def losses(self, nation: str | None = None) -> str:
        return listed(
            (body.unit, count - body.count)
            for body, count in self.start.items()
            if body.role not in WARHEADS and nation in (None, body.nation)
        )


def is_armed(unit: RatedUnit) -> bool:
    """Whether it is a building that fights, as a shore defence does."""
    return unit.domain is Domain.BUILDING and any(value for _, value in unit.ratings)
