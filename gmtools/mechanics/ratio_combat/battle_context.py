"""What the battles of one stage share, and the events that tell of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from gmtools import english, limits
from gmtools.core import combat
from gmtools.core.adjusted import announce_battle
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.military import Phase, Stance
from gmtools.core.orders import Command, Order, Ruling, Status, ruling_on
from gmtools.core.turn_context import Turn, grouped
from gmtools.mechanics.ratio_combat import guests, missile_strikes, modifiers
from gmtools.mechanics.ratio_combat.battle.fight import Fight
from gmtools.mechanics.ratio_combat.battle.forces import Body, Party, total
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
        return list(dict.fromkeys(plan.nation for plan in self.plans))

    @property
    def bodies(self) -> list[Body]:
        return [body for plan in self.plans for body in plan.bodies if body.count]

    @property
    def orders(self) -> list[Order[Command]]:
        return [plan.order for plan in self.plans]

    @property
    def ruling(self) -> Ruling:
        return ruling_on(self.orders)


@dataclass
class BattleContext:
    """`cover` holds, for each threatened place, the aircraft that are over it."""

    turn: Turn
    muster: Muster
    plans: list[OperationPlan] = field(default_factory=list)
    cover: dict[str, list[Body]] = field(default_factory=dict)
    fallen: Counter[str] = field(default_factory=Counter)
    garrisons: dict[str, int] = field(default_factory=dict)
    """What is left of each neutral's own troops. They are whole again next turn."""
    troubled: set[tuple[str, str]] = field(default_factory=set)
    """The nations and zones where ships were lost or sailed away."""

    def open_plans(self) -> list[OperationPlan]:
        return [plan for plan in self.plans if plan.order.key not in self.turn.memo.outcomes]

    def forces(self, plans: Iterable[OperationPlan]) -> list[JointForce]:
        """CW-34: allies fight as one side."""
        own = grouped(plans, lambda plan: plan.nation)
        largest = sorted(own, key=lambda n: (-sum(total(plan.bodies) for plan in own[n]), n))
        sides = combat.form_sides(self.turn.game.diplomacy, largest)
        return [JointForce([plan for nation in side for plan in own[nation]]) for side in sides]

    def party(
        self,
        nations: Sequence[str],
        bodies: list[Body],
        place: str,
        plans: Sequence[OperationPlan] = (),
    ) -> Party:
        """A side, with the tactics of its orders and of its standing orders."""
        stance = self.turn.game.military.stance
        details = [plan.details for plan in plans]
        tactics = {tactic for each in details for tactic in each.tactics}
        for standing, tactic in _STANDING_TACTICS.items():
            if any(stance(nation, standing, place) for nation in nations):
                tactics.add(tactic)
        sequences: list[tuple[Phase, ...]] = [each.phases for each in details]
        sequences += [o.phases for n in nations if (o := stance(n, Stance.SEQUENCE, place))]
        phases = next(filter(None, sequences), ())
        name = f"{nations[0]}'s side" if len(nations) > 1 else "".join(nations)
        name = name or f"{place}'s garrison"
        return Party(name, bodies, bool(plans), frozenset(tactics), phases, nations)

    def forecast(self, attacker: Party, defender: Party, place: str) -> Fight:
        """A battle between copies of two sides, with no dice."""
        game = self.turn.game
        fight = Fight(game.rules.ratio, attacker.copy(), defender.copy(), place=place)
        modifiers.apply(game, fight)
        fight.terrain = set(filter(None, [game.military.terrain.get(place)]))
        return fight

    def begin(
        self,
        force: JointForce,
        kind: str,
        place: str,
        attacker: Party,
        defender: Party,
        against: JointForce | None = None,
    ) -> Fight:
        """A battle, on dice that are named for its `kind`. It may be `against` an attack.

        TN-15: it starts a war with any third nation that it hits.
        """
        ruling, game, leader = force.ruling, self.turn.game, attacker.nations[0]
        for land in {plan.target.name: plan.target for plan in force.plans}.values():
            arrived = land.name == place and not against
            guests.draw_in(self.turn, force.nations, land, defender.nations, arrived)
        rerolls = ruling.rerolls + (against.ruling.rerolls if against else 0)
        orders = force.orders + (against.orders if against else [])
        dice = self.turn.dice.stream(kind, leader, place, rerolls=rerolls, orders=orders)
        fight = Fight(game.rules.ratio, attacker, defender, ruling, place, dice=dice.rolled_by)
        fight.stream = dice.label
        modifiers.apply(game, fight)
        fight.terrain = set(filter(None, [game.military.terrain.get(place)]))
        fight.reserves, fight.fallen = game.military.reserves, self.fallen
        if not game.territories[place].is_sea:
            fight.flak = partial(missile_strikes.flak, game, game.territories[place], leader)
        for plan in (plan for plan in force.plans if not plan.order.ruling.modifier):
            for trick in plan.details.tricks:
                fight.propose("RC-12", f'"{trick}" has no effect, unless the GM rules a modifier')
        return fight

    def book(self, fight: Fight) -> None:
        for party in fight.foes:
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
            stories = dict.fromkeys((*plan.stories, english.sentence(result), *remarks))
            self.turn.settle(plan.order, status, " ".join(stories))

    def tell_of_nukes(self, fight: Fight, tense: bool = False) -> str:
        """Log each side's nukes, which count as one battle if `tense`. Gives their stories."""
        blasts = (replace(b, raises_tension=tense and not n) for n, b in enumerate(fight.blasts))
        return " ".join(map(self.turn.announce, blasts)) or "The nukes find no target"

    def tell(self, fight: Fight, rule: str, theatre: str, story: str, victor: Victor) -> str:
        """Log a battle, after any nukes fired in it, and give its story."""
        self.tell_of_nukes(fight)
        ours, theirs = (Side.of(side.nations, side.forces(), side.losses()) for side in fight.foes)
        ruled = [] if fight.ruling.forced is None else ["The GM ruled on the outcome."]
        losses = (
            f"{nation or party.name} loses {lost}."
            for party in fight.foes
            for nation in party.nations or [""]
            if (lost := party.losses(nation))
        )
        battle = Battle(
            rule=rule,
            story=" ".join((english.sentence(story), *ruled, *losses, *fight.proposals)),
            theatre=theatre,
            place=fight.place,
            attacker=ours,
            defender=theirs,
            victor=victor,
            working=fight.public_working,
            proposals=" ".join(fight.proposals),
            raises_tension=bool(theirs.nations),
        )
        announce_battle(self.turn, battle, fight.working, fight.modified)
        self.turn.announce(fight.prospects())
        return battle.story

    def withdraw(self, plan: OperationPlan) -> None:
        """Free the units of an operation that does not go ahead, so that they can defend."""
        self.muster.release(plan.bodies)
        plan.bodies = []

    def call_up_reserves(self) -> None:
        """RC-06. They come as the stage ends, so no battle of this turn can draw on them."""
        military, share = self.turn.game.military, self.turn.game.rules.ratio.table.reserves
        for nation, count in sorted(self.fallen.items()):
            if nation and count:
                gained = military.reserves.get(nation, 0) + Fraction(count * share, 100)
                military.reserves[nation] = min(gained, Fraction(limits.COUNT))
