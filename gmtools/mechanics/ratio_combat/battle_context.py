"""What the battles of one stage share, and the events that tell of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from gmtools import english, limits
from gmtools.core import combat
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.military import Phase, Stance
from gmtools.core.orders import Command, Order, Ruling, Status
from gmtools.core.turn_context import Turn
from gmtools.mechanics.ratio_combat.battle.fight import Blast, Fight
from gmtools.mechanics.ratio_combat.battle.forces import Body, Party, total
from gmtools.mechanics.ratio_combat.battle.table import RatioBand
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import Tactic
from gmtools.mechanics.ratio_combat.unit_selection import Muster

_STANDING_TACTICS = {Stance.DISPERSE: Tactic.DISPERSED, Stance.SPARE_PLANES: Tactic.SPARE_PLANES}


@dataclass(eq=False)
class JointForce:
    """The operations of one nation, or of allies, that fight as one. The largest is first."""

    plans: list[OperationPlan]

    @property
    def nations(self) -> list[str]:
        return list(dict.fromkeys(plan.order.nation for plan in self.plans))

    @property
    def bodies(self) -> list[Body]:
        return [body for plan in self.plans for body in plan.bodies if body.count]

    @property
    def orders(self) -> list[Order[Command]]:
        return [plan.order for plan in self.plans]

    @property
    def ruling(self) -> Ruling:
        return sum((order.ruling for order in self.orders), Ruling())


@dataclass
class BattleContext:
    """`cover` holds, for each threatened place, the aircraft over it by nation, unit and base."""

    turn: Turn
    muster: Muster
    plans: list[OperationPlan] = field(default_factory=list)
    cover: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)
    fallen: Counter[str] = field(default_factory=Counter)
    garrisons: dict[str, int] = field(default_factory=dict)
    """What is left of each neutral's own troops. They are whole again next turn."""
    troubled: set[tuple[str, str]] = field(default_factory=set)
    """The nations and zones where ships were lost or sailed away."""

    def open_plans(self) -> list[OperationPlan]:
        return [plan for plan in self.plans if plan.order.key not in self.turn.memo.outcomes]

    def forces(self, plans: Iterable[OperationPlan]) -> list[JointForce]:
        """CW-34: allies fight as one side."""
        sizes, listed = Counter[str](), list(plans)
        for plan in listed:
            sizes[plan.order.nation] += total(plan.bodies)
        largest = sorted(sizes, key=lambda nation: (-sizes[nation], nation))
        return [
            JointForce([plan for nation in side for plan in listed if plan.order.nation == nation])
            for side in combat.form_sides(self.turn.game.diplomacy, largest)
        ]

    def party(
        self,
        nations: Sequence[str],
        bodies: list[Body],
        place: str,
        plans: Sequence[OperationPlan] = (),
    ) -> Party:
        """A side, with the tactics of its orders and of its standing orders."""
        stance = self.turn.game.military.stance
        details = [plan.order.command.details for plan in plans]
        tactics = {tactic for each in details for tactic in each.tactics}
        for standing, tactic in _STANDING_TACTICS.items():
            if any(stance(nation, standing, place) for nation in nations):
                tactics.add(tactic)
        sequences: list[tuple[Phase, ...]] = [each.phases for each in details]
        sequences += [o.phases for n in nations if (o := stance(n, Stance.SEQUENCE, place))]
        phases = next(filter(None, sequences), ())
        name = f"{nations[0]}'s side" if len(nations) > 1 else "".join(nations)
        return Party(name or f"{place}'s garrison", bodies, bool(plans), frozenset(tactics), phases)

    def begin(self, force: JointForce, kind: str, place: str) -> Fight:
        ruling, game = force.ruling, self.turn.game
        stream = self.turn.dice.stream(
            kind, force.nations[0], place, rerolls=ruling.rerolls, orders=force.orders
        )
        fight = Fight(
            game.rules.ratio, stream.rolled_by, ruling, game.military.reserves, self.fallen
        )
        for plan in force.plans:
            if plan.order.ruling.modifier:
                continue
            for trick in plan.order.command.details.tricks:
                fight.propose("RC-12", f'"{trick}" has no effect, unless the GM rules a modifier')
        return fight

    def book(self, *parties: Party) -> None:
        for party in parties:
            self.muster.book(party)
            self.troubled |= {(b.nation, b.place) for b, n in party.start.items() if b.count < n}
            for body in party.bodies:
                if not body.nation:
                    self.garrisons[body.place] = total(b for b in party.bodies if not b.nation)

    def settle(self, plans: Iterable[OperationPlan], won: bool, result: str) -> None:
        for plan in plans:
            success = Status.PARTIAL if plan.shortfalls else Status.DONE
            status = success if won else Status.FAILED
            remarks = [english.sentence(text[0].upper() + text[1:]) for text in plan.shortfalls]
            self.turn.settle(plan.order, status, " ".join((english.sentence(result), *remarks)))

    def call_up_reserves(self) -> None:
        """RC-06. They come as the stage ends, so no battle of this turn can draw on them."""
        military, share = self.turn.game.military, self.turn.game.rules.ratio.table.reserves
        for nation, count in sorted(self.fallen.items()):
            if nation and count:
                gained = military.reserves.get(nation, 0) + Fraction(count * share, 100)
                military.reserves[nation] = min(gained, Fraction(limits.COUNT))


Sides = Mapping[Party, Sequence[str]]
"""The attacker and then the defender, each with its nations."""


@dataclass(frozen=True)
class BattleReport:
    rule: str
    theatre: str
    place: str
    story: str
    victor: Victor


def victor_of(band: RatioBand) -> Victor:
    if band.won:
        return Victor.ATTACKER
    return Victor.DEFENDER if band.lost else Victor.DRAW


def _blast(blast: Blast, place: str, sides: Sides, raises_tension: bool) -> Battle:
    victims = tuple(sides[blast.victim])
    target = f"the forces of {english.join(victims)}" if victims else "the garrison"
    effect = f"destroying {blast.destroyed}" if blast.destroyed else "to no effect"
    firer = blast.nations[0] if len(blast.nations) == 1 else blast.firer.name
    story = f"{firer} fires {blast.fired} at {target} in {place}, {effect}."
    return Battle(
        rule=blast.rule,
        story=" ".join((story, *blast.proposals)),
        theatre="Nuclear",
        place=place,
        attacker=Side(nations=blast.nations, forces=blast.fired, losses="none"),
        defender=Side(nations=victims, forces="none", losses=blast.destroyed or "none"),
        victor=Victor.ATTACKER if blast.destroyed else Victor.DRAW,
        working=blast.working,
        proposals=" ".join(blast.proposals),
        raises_tension=raises_tension,
    )


def tell_of_nukes(turn: Turn, fight: Fight, place: str, sides: Sides, tense: bool = False) -> str:
    """Each side's nukes are an event, and count as one battle if `tense`. Gives their stories."""
    events = [_blast(blast, place, sides, tense and not n) for n, blast in enumerate(fight.blasts)]
    turn.events += events
    return " ".join(event.story for event in events) or "The nukes find no target"


def _losses(sides: Sides) -> Iterator[str]:
    for party, nations in sides.items():
        for nation in nations or [""]:
            if lost := party.losses(nation):
                yield f"{nation or party.name} loses {lost}."


def tell(turn: Turn, fight: Fight, report: BattleReport, sides: Sides) -> str:
    """Log a battle, after any nukes fired in it, and give its story."""
    tell_of_nukes(turn, fight, report.place, sides)
    ours, theirs = (
        Side(nations=tuple(its), forces=party.forces() or "none", losses=party.losses() or "none")
        for party, its in sides.items()
    )
    ruled = [] if fight.ruling.forced is None else ["The GM ruled on the outcome."]
    story = " ".join((english.sentence(report.story), *ruled, *_losses(sides), *fight.proposals))
    turn.events.append(
        Battle(
            rule=report.rule,
            story=story,
            theatre=report.theatre,
            place=report.place,
            attacker=ours,
            defender=theirs,
            victor=report.victor,
            working=tuple(fight.working),
            proposals=" ".join(fight.proposals),
            raises_tension=bool(theirs.nations),
        )
    )
    return story
