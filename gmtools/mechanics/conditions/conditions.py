"""TN-16: the kinds of condition, how each is worded, and whether it is met.

None reads anything that its nation may not know: only public deeds, who holds the land, DEFCON,
the nation's own stats and what came of its own orders.
"""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Protocol, dataclass_transform

from gmtools.core.events import Battle, Event, Handover, Means, texts_in
from gmtools.core.game import Game
from gmtools.core.order_kinds import Step
from gmtools.core.orders import Command
from gmtools.core.own_state import Of, SeenBy
from gmtools.core.records import Deed, Doing
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn
from gmtools.formulas import values
from gmtools.mechanics.diplomacy.treaties import AllianceFormed, PeaceMade
from gmtools.mechanics.diplomacy.wars import WarDeclared
from gmtools.mechanics.own_rules.actions import Act
from gmtools.mechanics.own_rules.compiled import Formula, Name
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.names import fold

US, ANYONE = "<us>", "<anyone>"
"""They stand where a nation's name would."""
DEFCON = "DEFCON"


class Knowledge(Protocol):
    """What one nation knows just before one step. None is an answer that is yet to come."""

    turn: Turn
    nation: str

    def has_happened(self, deed: "Happens") -> bool | None: ...
    def came_out_so(self, result: "Result") -> bool | None: ...


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Condition:
    """Its `str` is the words that follow `if`."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)

    def is_met(self, known: Knowledge) -> bool | None:
        """None if that is not settled yet. Raises Refused if it never can be."""
        raise NotImplementedError


def _subject(who: str, verb: str, is_so: bool) -> str:
    """`Brazil attacks`, `we do not attack`, `no one attacks`."""
    if who == US:
        return f"we {verb}" if is_so else f"we do not {verb}"
    if who != ANYONE and not is_so:
        return f"{who} does not {verb}"
    first, space, rest = verb.partition(" ")
    name = who if who != ANYONE else "anyone" if is_so else "no one"
    return f"{name} {'allies' if first == 'ally' else first + 's'}{space}{rest}"


def _object(whom: str) -> str:
    return {US: "us", ANYONE: "anyone"}.get(whom, whom)


def _is(party: str, name: str, nation: str) -> bool:
    """Whether a party of a nation's condition stands for this name. No name is no nation."""
    return bool(name) and (party == ANYONE or name == (nation if party == US else party))


_SETTLED_IN = {
    Doing.ALLY: Step.TREATIES,
    Doing.PEACE: Step.TREATIES,
    Doing.WAR: Step.WARS,
    Doing.ATTACK: Step.BATTLES,
    Doing.TAKE: Step.OFFERS,
    Doing.LOSE: Step.COVERT,
}


class Happens(Condition):
    """In this turn, `who` does something to the nation `whom`, or else to a `place`."""

    doing: Doing
    who: str
    whom: str = ""
    place: str = ""
    is_so: bool = True

    def __str__(self) -> str:
        return f"{_subject(self.who, self.doing, self.is_so)} {self.place or _object(self.whom)}"

    @property
    def step(self) -> Step:
        """The last in which it can happen."""
        return _SETTLED_IN[self.doing]

    def is_about(self, deed: Deed, nation: str) -> bool:
        """A nation that writes `anyone` means anyone else."""
        if not _is(self.who, deed.nation, nation) or (self.who, deed.nation) == (ANYONE, nation):
            return False
        if self.place:
            return self.place == deed.place
        return self.whom == ANYONE or _is(self.whom, deed.other, nation)

    def is_met(self, known: Knowledge) -> bool | None:
        happened = known.has_happened(self)
        return None if happened is None else happened is self.is_so


_BY_FORCE = (Means.INVASION, Means.CONQUEST, Means.LIBERATION)


def deeds_among(events: Iterable[Event], game: Game) -> Iterator[Deed]:
    """The public ones. Fleets that meet in dice combat both fight, so neither has attacked."""
    for event in (event for event in events if event.seen_by(None)):
        match event:
            case WarDeclared():
                yield Deed(Doing.WAR, event.nation, event.enemy)
            case AllianceFormed(parties=(one, other)) | PeaceMade(parties=(one, other)):
                doing = Doing.PEACE if isinstance(event, PeaceMade) else Doing.ALLY
                yield from (Deed(doing, one, other), Deed(doing, other, one))
            case Battle(one_off=False) if event.theatre != "Sea" or game.switches.has(System.RATIO):
                for nation in event.attacker.nations:
                    for other in event.defender.nations or ("",):
                        yield Deed(Doing.ATTACK, nation, other, event.place)
            case Handover(old_owner=old, new_owner=new, territory=place):
                yield from (Deed(Doing.TAKE, new, old, place), Deed(Doing.LOSE, old, new, place))
                if event.means in _BY_FORCE:
                    yield Deed(Doing.ATTACK, new, old, place)


class Holds(Condition):
    who: str
    place: str
    is_so: bool = True

    def __str__(self) -> str:
        if self.who == ANYONE and not self.is_so:
            return f"{self.place} is neutral"
        return f"{_subject(self.who, 'hold', self.is_so)} {self.place}"

    def is_met(self, known: Knowledge) -> bool:
        owner = known.turn.game.territories[self.place].owner
        return _is(self.who, owner, known.nation) is self.is_so


class Related(Condition):
    """A war or an alliance that stands, whenever it began."""

    bond: Bond
    who: str
    whom: str = ANYONE
    is_so: bool = True

    def __str__(self) -> str:
        subject = "we are" if self.who == US else f"{self.who} is"
        state = "at war" if self.bond is Bond.WAR else "allied"
        return f"{subject} {'' if self.is_so else 'not '}{state} with {_object(self.whom)}"

    def is_met(self, known: Knowledge) -> bool:
        who = known.nation if self.who == US else self.who
        partners = known.turn.game.diplomacy.partners(who, self.bond)
        return any(_is(self.whom, partner, known.nation) for partner in partners) is self.is_so


class Comparison(StrEnum):
    AT_LEAST = "at least"
    AT_MOST = "at most"
    MORE = "more than"
    LESS = "less than"
    EXACTLY = "exactly"
    OTHER = "other than"

    @property
    def opposite(self) -> "Comparison":
        return _COMPARISONS[self][1]


_COMPARISONS = {
    Comparison.AT_LEAST: (operator.ge, Comparison.LESS),
    Comparison.AT_MOST: (operator.le, Comparison.MORE),
    Comparison.MORE: (operator.gt, Comparison.AT_MOST),
    Comparison.LESS: (operator.lt, Comparison.AT_LEAST),
    Comparison.EXACTLY: (operator.eq, Comparison.OTHER),
    Comparison.OTHER: (operator.ne, Comparison.EXACTLY),
}
_SIZES = ("Territories", "Neighbours", "Allies", "Enemies", "Trade Partners")


def own_stats(game: Game) -> dict[str, Name]:
    """The numbers that a nation may know of itself, by what a condition calls them."""
    if not (book := game.own.rulebook):
        return {}
    facts = book.dictionary.facts[Of.NATION].values()
    names = (*(n for n in facts if n.is_counted or n.label in _SIZES), *book.published)
    return {
        "IP" if name.is_money and game.switches.has(System.IP) else name.label: name
        for name in names
        if name.of is Of.NATION and name.seen_by is not SeenBy.GM
    }


class Level(Condition):
    """DEFCON, or one of `own_stats`, beside a number."""

    stat: str
    comparison: Comparison
    number: Decimal

    def __str__(self) -> str:
        amount = f"{self.comparison} {values.text(self.number)}"
        return f"{DEFCON} is {amount}" if self.stat == DEFCON else f"we have {amount} {self.stat}"

    def is_met(self, known: Knowledge) -> bool:
        level = known.turn.game.defcon if self.stat == DEFCON else self._own(known)
        return bool(_COMPARISONS[self.comparison][0](level, self.number))

    def _own(self, known: Knowledge) -> Decimal:
        """As its briefing would give it: a formula in it reads others' published figures."""
        nation, name = known.nation, own_stats(known.turn.game)[self.stat]
        context = Context(RuleStep(known.turn), nation, as_published=True, but_for=nation)
        value = context.value(Formula("Stats", "", lambda context: context.read(name, nation)))
        if isinstance(value, str) and value:
            raise Refused("TN-16", f"The {self.stat} of {nation} is no number")
        return values.rounded(values.number(value or None))


ORDER_NOUNS = {
    "attack": ("attack", "land", "drop"),
    "airstrike": ("airstrike", "sweep", "bomb"),
    "nuclear strike": ("nuke",),
    "offer": ("offer",),
    "build": ("build",),
    "move": ("move",),
    "sabotage": ("sabotage",),
    "assassination": ("assassinate",),
}
"""What a condition may call a built-in order, and the first words of the orders that it means."""


class Result(Condition):
    """One of the nation's own orders succeeds, or fails. That is this very `order`, or any that
    the `noun` names and that is about `name`, or with neither the one before the condition.
    """

    succeeds: bool
    order: Command | None = None
    noun: str = ""
    name: str = ""

    @property
    def which(self) -> str:
        if self.order:
            return f"order to {self.order}"
        link = {"offer": "to", "move": "to", "build": "at"}.get(self.noun, "on")
        return f"{self.noun} {link} {self.name}" if self.name else self.noun or "previous order"

    def __str__(self) -> str:
        return f"our {self.which} {'succeeds' if self.succeeds else 'fails'}"

    def is_about(self, command: Command) -> bool:
        if self.order:
            return command == self.order
        if isinstance(command, Act):
            is_named = fold(self.noun) in (fold(command.action.name), fold(str(command)).split()[0])
            names = [name for _, name in command.given]
        else:
            is_named = fold(type(command).__name__) == self.noun
            is_named |= str(command).startswith(ORDER_NOUNS.get(self.noun, ()))
            names = list(texts_in(command))
        return is_named and (not self.name or self.name in names)

    def is_met(self, known: Knowledge) -> bool | None:
        return known.came_out_so(self)


class Several(Condition):
    """All of the `parts`, or with `any_will_do` one of them."""

    parts: tuple[Condition, ...]
    any_will_do: bool

    def __str__(self) -> str:
        return (" or " if self.any_will_do else " and ").join(map(str, self.parts))

    def is_met(self, known: Knowledge) -> bool | None:
        answers = [part.is_met(known) for part in self.parts]
        if self.any_will_do in answers:
            return self.any_will_do
        return None if None in answers else not self.any_will_do


class ForTheGm(Condition):
    """Any other words. Only a ruling settles them."""

    words: str

    def __str__(self) -> str:
        return self.words

    def is_met(self, known: Knowledge) -> bool:
        raise Refused("TN-16", "The GM has not ruled on its condition")
