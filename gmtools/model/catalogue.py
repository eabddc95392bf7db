"""The kinds of unit in ratio combat. Rules ask for a unit's traits, never for its name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from gmtools import english


class Domain(StrEnum):
    GROUND = "Ground"
    AIR = "Air"
    SEA = "Sea"
    BUILDING = "Building"
    MUNITION = "Munition"
    COVERT = "Covert"


class Rating(StrEnum):
    GROUND = "Ground"
    AAW = "AAW"
    ASUW = "ASuW"
    ASW = "ASW"
    BOMBARDMENT = "Bombardment"


class Trait(StrEnum):
    INFANTRY = "infantry"
    ARMOR = "armor"
    DIGS_IN = "digs in"
    MARINE = "marine"
    PARATROOP = "paratroop"
    AIRMOBILE = "airmobile"
    AIR_DEFENCE = "air defence"
    SHORE_DEFENCE = "shore defence"
    MINES = "mines"
    FIGHTER = "fighter"
    STRATEGIC = "strategic"
    NAVAL = "naval"
    SUB_HUNTER = "sub hunter"
    TRANSPORT = "transport"
    CARRIER = "carrier"
    ESCORT = "escort"
    AEGIS = "aegis"
    FAST_ATTACK = "fast attack"
    SUBMARINE = "submarine"
    CRUISE_MISSILES = "cruise missiles"
    FISSION = "fission"
    FUSION = "fusion"
    ASW_NUKE = "ASW nuke"
    AIR_NUKE = "anti-aircraft nuke"
    MISSILE = "missile"
    SAM = "SAM"
    WARHEAD = "warhead"


NUKES = frozenset({Trait.FISSION, Trait.FUSION, Trait.ASW_NUKE, Trait.AIR_NUKE})
"""The weapons of RC-10, RC-29, RC-45 and RC-46."""


@dataclass(frozen=True, slots=True)
class RatedUnit:
    """`cost` buys a `batch`. `needs` names other units; `radius` is in miles."""

    name: str
    domain: Domain
    cost: int
    batch: int = 1
    ratings: tuple[tuple[Rating, Fraction], ...] = ()
    attack: int = 0
    defence: int = 0
    radius: int = 0
    range_km: int = 0
    multiplier: int = 1
    places: int = 1
    carries: int = 0
    missile_tier: int = 0
    nuclear_tier: int = 0
    needs: tuple[str, ...] = ()
    traits: frozenset[Trait] = frozenset()
    plural: str = ""
    aliases: tuple[str, ...] = ()

    def rating(self, kind: Rating, attacking: bool) -> Fraction:
        """RC-01. With no rating of this kind, Attack or Defence stands in for it (MG-35)."""
        for rated, value in self.ratings:
            if rated is kind:
                return value
        if kind not in self._fights(attacking):
            return Fraction(0)
        return Fraction(self.attack if attacking else self.defence)

    def _fights(self, attacking: bool) -> tuple[Rating, ...]:
        """MG-31, MG-32: anything can fend off aircraft, but only a fighter goes after them."""
        fends = () if attacking else (Rating.AAW,)
        if self.domain is Domain.AIR:
            return (Rating.AAW,) if Trait.FIGHTER in self.traits else (Rating.ASUW, *fends)
        if self.domain is Domain.SEA:
            return (Rating.ASUW, Rating.ASW, *fends)
        return (Rating.GROUND, *fends) if self.domain is Domain.GROUND else ()

    @property
    def is_nuclear(self) -> bool:
        return Trait.WARHEAD in self.traits or not NUKES.isdisjoint(self.traits)

    @property
    def noun(self) -> str:
        """The name inside a sentence: `attack plane`, but `MF` and `warhead X`."""
        return _in_a_sentence(self.name)

    @property
    def noun_plural(self) -> str:
        if self.plural or not self.name[-1].islower() or self.name.endswith("s"):
            return _in_a_sentence(self.plural or self.name)
        return english.plural(self.noun)

    def counted(self, number: int) -> str:
        return f"{number:,} {self.noun if number == 1 else self.noun_plural}"

    def spellings(self) -> list[str]:
        names = [self.name, *self.aliases]
        singulars = [name[:-1] for name in names if name.endswith("s") and len(name) > 4]
        return [*names, self.noun_plural, *map(english.plural, names), *singulars]


def _in_a_sentence(name: str) -> str:
    return " ".join(w.lower() if w.istitle() and len(w) > 1 else w for w in name.split())


def describe(counts: Iterable[tuple[str, int]], catalogue: Mapping[str, RatedUnit]) -> str:
    """`6 armor and 10 infantry`, by name. Nothing at all is an empty text."""
    totals: dict[str, int] = {}
    for unit, number in counts:
        totals[unit] = totals.get(unit, 0) + number
    names = sorted(totals, key=str.casefold)
    return english.join(catalogue[name].counted(totals[name]) for name in names if totals[name])
