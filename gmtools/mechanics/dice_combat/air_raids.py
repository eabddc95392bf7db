"""CW-36, CW-68: air raids, from interception to strike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from gmtools import english
from gmtools.core.adjusted import Adjusted, adjust, announce_battle
from gmtools.core.dice import Roller, Stream
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.orders import Order, Ruling, Status, ruling_on
from gmtools.core.own_state import Adjustable
from gmtools.core.prospects import Prospects
from gmtools.core.turn_context import of_kind
from gmtools.core.units import Arm, Fleet, Ship, describe
from gmtools.mechanics.dice_combat import land_battle, prospects
from gmtools.mechanics.dice_combat.committed_forces import CommittedForces
from gmtools.mechanics.dice_combat.fleets import hp_of, sink
from gmtools.mechanics.dice_combat.land_battle import Army
from gmtools.mechanics.dice_combat.orders import Airstrike
from gmtools.mechanics.dice_combat.prospects import AirClash, Units
from gmtools.mechanics.diplomacy.wars import Hostility
from gmtools.names import alphabetical

INTERCEPTION = land_battle.battle_step(
    "{enemy} intercepts with {wings}. The raid rolls first.", opens=True
)
STRIKE = land_battle.battle_step(
    "Strike {number}, on {target}: {roll} against {other}, {result}.", opens=True
)
_wings = partial(english.if_any, noun="air wing")


def wing_bonus(game: Game, nation: str, prey: Arm) -> int:
    """What a nation's air wings add to their rolls against wings, armies or ships."""
    stats = game.stats(nation, Arm.AIR_WING)
    return {Arm.AIR_WING: stats.against_air, Arm.ARMY: stats.against_ground}.get(prey, 0)


def _can_be_spotted(game: Game, fleet: Fleet) -> bool:
    """TN-10: no wing can find a secret submarine, so ordering a strike must not give one away."""
    return not all(s.hidden and game.stats(fleet.nation, s.unit).submerged for s in fleet.ships)


def enemies_in(game: Game, order: Order[Hostility], zone: Territory) -> list[str]:
    """The nations whose fleets a strike on a sea zone is aimed at. `allow` makes that anyone's."""
    seen = {fleet.nation for fleet in game.afloat(zone=zone.name) if _can_be_spotted(game, fleet)}
    present = alphabetical(seen - {order.nation})
    enemies = [nation for nation in present if game.diplomacy.at_war(order.nation, nation)]
    return enemies or (present if order.ruling.allow else [])


class Target(NamedTuple):
    """`hit` does the damage, and tells of it."""

    name: str
    nation: str
    bonus: int
    hit: Callable[[], str]
    unit: str


def _pick(ships: list[tuple[Fleet, Ship]], dice: Roller) -> tuple[Fleet, Ship]:
    return ships[dice.roll(len(ships)) - 1 if len(ships) > 1 else 0]


@dataclass
class Sortie:
    """The wings that one nation sends to one place, and what has come of them so far.

    `orders` are the airstrikes that it settles; a land attack is settled by its own battle.
    """

    campaign: CommittedForces
    nation: str
    place: Territory
    sweep: bool
    first_order: Order[Hostility]
    orders: list[Order[Hostility]] = field(default_factory=list)
    ruling: Ruling = Ruling()
    sent: int = 0
    lost: int = 0
    interceptors: int = 0
    shot_down: int = 0
    hits: int = 0
    sunk: list[str] = field(default_factory=list)
    working: list[str] = field(default_factory=list)
    in_full: list[str] = field(default_factory=list)
    """OR-15: the same, with what hidden modifiers keep out of that."""
    bonuses: list[Adjusted] = field(default_factory=list)
    clashes: dict[tuple[str, str], AirClash] = field(default_factory=dict)
    """By the nation and the unit that it met."""

    def fly(self) -> None:
        campaign, turn, place = self.campaign, self.campaign.turn, self.place
        holders = [place.owner] if place.owner else []
        enemies = enemies_in(turn.game, self.first_order, place) if place.is_sea else holders
        campaign.show_wings(self.nation, all_of_them=False)
        identity = "sweep" if self.sweep else "air", self.nation, place.name
        dice = turn.dice.stream(*identity, rerolls=self.ruling.rerolls, orders=self.orders)
        won = self._fight(enemies, dice)
        campaign.lose_wings(self.nation, self.lost, flying=True)
        story = announce_battle(turn, self._report(enemies, won), self.in_full, self.bonuses)
        basis = partial(prospects.in_the_air, self.clashes.values())
        turn.announce(Prospects.of(basis, [dice.label], (self.nation, *enemies), self.bonuses))
        for order in self.orders:
            turn.settle(order, Status.DONE if won else Status.FAILED, story)

    def _fight(self, enemies: list[str], dice: Stream) -> bool:
        """Says whether it won: a sweep by outlasting the interceptors, and a strike by any hit."""
        ruling = self.ruling
        if ruling.forced is None:
            for enemy in enemies:
                self._intercept(enemy, dice.rolled_by(self.nation, enemy))
        else:
            verdict = "succeeds" if ruling.forced else "fails"
            self._note(f"The GM rules that the raid {verdict}.")
        if ruling.forced is False:
            return False
        if self.sweep:
            return self.lost < self.sent
        self._strike(enemies, dice)
        return self.hits > 0

    def _note(self, line: str, public: str = "") -> None:
        self.in_full.append(line)
        self.working.append(public or line)

    def _bonus(self, nation: str, prey: Arm, target: str) -> Adjusted:
        """OR-11: all that a nation's wings add to their rolls, but for a ruling."""
        game, place = self.campaign.turn.game, self.place.name
        base = wing_bonus(game, nation, prey)
        bonus = adjust(game, Adjustable.AIR, nation, base, target=target, place=place)
        opening = f"Against {english.plural(prey.noun)}, the air wings of {nation} have "
        if (line := bonus.after(opening, ".")) and line not in self.in_full:
            self._note(line, bonus.as_told_to(None).after(opening, "."))
            self.bonuses.append(bonus)
        return bonus

    def _clash(
        self,
        ours: Adjusted,
        enemy: str,
        unit: str,
        theirs: Adjusted,
        wings: tuple[int, int] | None = None,
    ) -> None:
        game, whose = self.campaign.turn.game, enemy or self.place.name
        wing = game.unit_of(Arm.AIR_WING).name
        raiders = Units(
            game, self.nation, wing, f"{wing} of {self.nation}", ours, self.ruling.modifier
        )
        met = Units(game, enemy, unit, f"{unit} of {whose}", theirs)
        self.clashes[enemy, unit] = AirClash(raiders, met, wings)

    def _intercept(self, enemy: str, dice: Roller) -> None:
        campaign, game = self.campaign, self.campaign.turn.game
        rising = campaign.able_to_reach(enemy, self.place, campaign.idle(enemy, Arm.AIR_WING))
        flying = self.sent - self.lost
        if not rising or not flying:
            return
        self._note(INTERCEPTION(enemy=enemy, wings=_wings(rising)))
        ours = self._bonus(self.nation, Arm.AIR_WING, enemy)
        theirs = self._bonus(enemy, Arm.AIR_WING, self.nation)
        self._clash(ours, enemy, game.unit_of(Arm.AIR_WING).name, theirs, (flying, rising))
        sides = (
            Army(flying, [("air combat", int(ours.value) + self.ruling.modifier)]),
            Army(rising, [("air combat", int(theirs.value))]),
        )
        melee = land_battle.opposed_rolls(*sides, game.rules.air.die, dice)
        self.in_full += melee.lines()
        self.working += melee.lines(veiled=ours.is_secret or theirs.is_secret)
        self.lost += flying - melee.attackers_left
        self.interceptors += rising
        self.shot_down += rising - melee.defenders_left
        campaign.show_wings(enemy, all_of_them=True)
        campaign.lose_wings(enemy, rising - melee.defenders_left, flying=False)

    def _strike(self, enemies: list[str], dice: Stream) -> None:
        game, ruling = self.campaign.turn.game, self.ruling
        rules, prey = game.rules.air, Arm.SHIP if self.place.is_sea else Arm.ARMY
        against = cache(partial(self._bonus, self.nation, prey))
        for number in range(1, self.sent - self.lost + 1):
            target = self._pick_ship(enemies, dice) if self.place.is_sea else self._pick_army()
            if target is None:
                return
            roll = dice.rolled_by(self.nation, target.nation).roll
            clash = None
            if not ruling.forced:
                bonus = ruling.modifier + int(against(target.nation).value)
                self._clash(against(target.nation), target.nation, target.unit, Adjusted())
                clash = land_battle.Round(roll(rules.die), bonus, roll(rules.die), target.bonus)
            if clash is None or clash.margin > 0:
                self.hits += 1
                outcome = target.hit()
            elif clash.margin <= -rules.fatal_margin:
                self.lost += 1
                outcome = "the wing is shot down"
            else:
                outcome = "a miss"
            if number <= land_battle.ROUNDS_KEPT and clash:
                told, veiled = (
                    partial(STRIKE, number=number, target=target.name),
                    against(target.nation).is_secret,
                )
                self._note(told(**clash.in_words(outcome)), told(**clash.in_words(outcome, veiled)))
            elif number <= land_battle.ROUNDS_KEPT:
                self._note(f"Strike {number}, on {target.name}: {outcome}.")

    def _pick_army(self) -> Target | None:
        def hit() -> str:
            self.campaign.destroy_armies(self.place, 1)
            return "it is destroyed"

        game = self.campaign.turn.game
        bonus, unit = (
            game.stats(self.place.owner, Arm.ARMY).against_air,
            game.unit_of(Arm.ARMY).name,
        )
        at_risk = self.campaign.armies_at_risk(self.place)
        return Target("an army", self.place.owner, bonus, hit, unit) if at_risk else None

    def _pick_ship(self, enemies: list[str], dice: Stream) -> Target | None:
        game = self.campaign.turn.game
        ships = [
            (fleet, ship)
            for fleet in game.afloat(zone=self.place.name)
            for ship in sorted(fleet.ships, key=lambda s: (s.unit, s.damage, s.hidden, s.unpaid))
            if fleet.nation in enemies and not game.stats(fleet.nation, ship.unit).submerged
        ]
        if not ships:
            return None
        known = [(fleet, ship) for fleet, ship in ships if not ship.hidden]
        if len(known) < len(ships):
            # TN-10: a public die may count only the known ships. A secret one comes first.
            secret = self.campaign.turn.dice.stream("target", dice.label, secret=True)
            picked = _pick(ships, secret)
            known = [picked] if picked[1].hidden else known
        fleet, ship = _pick(known, dice)
        ship.hidden = False
        bonus = game.stats(fleet.nation, ship.unit).against_air
        name = f"the {ship.unit} of {fleet.title}"
        return Target(name, fleet.nation, bonus, lambda: self._hit_ship(fleet, ship), ship.unit)

    def _hit_ship(self, fleet: Fleet, ship: Ship) -> str:
        turn = self.campaign.turn
        left = hp_of(turn.game, fleet, ship) - turn.game.rules.air.ship_damage
        if left > 0:
            ship.damage += turn.game.rules.air.ship_damage
            return f"a hit, {left} HP left"
        sink(turn, [(fleet, ship)])
        self.sunk.append(ship.unit)
        return "it is sunk"

    def _report(self, enemies: list[str], won: bool) -> Battle:
        place, wings, at_sea = self.place.name, _wings(self.sent), self.place.is_sea
        opening = f"{self.nation} {'sweeps' if self.sweep else 'raids'} {place} with {wings}"
        if self.interceptors:
            opening += f", and is met by {_wings(self.interceptors)} of {english.join(enemies)}"
        destroyed = describe(self.sunk) if at_sea else english.if_any(self.hits, "army")
        deeds = [f"shoots down {_wings(self.shot_down)}"] if self.shot_down else []
        if self.hits and at_sea:
            sinking = f", sinking {destroyed}" if destroyed else ""
            deeds.append(f"scores {english.count(self.hits, 'hit')}{sinking}")
        elif self.hits:
            deeds.append(f"destroys {destroyed}")
        harm = english.join(deeds) or "does no damage"
        cost = f"for the loss of {_wings(self.lost)}" if self.lost else "without loss"
        losses = english.join(filter(None, (_wings(self.shot_down), destroyed)))
        front = self.campaign.fronts.get(place)
        is_part_of_an_attack = front and self.nation in front.contingents and not self.sweep
        return Battle(
            rule="CW-36",
            story=f"{english.sentence(opening)} It {harm}, {cost}.",
            theatre="Air",
            place=place,
            attacker=Side.of([self.nation], wings, _wings(self.lost)),
            defender=Side.of(enemies, _wings(self.interceptors), losses),
            victor=Victor.ATTACKER if won else Victor.DEFENDER,
            working=tuple(self.working),
            raises_tension=bool(enemies and self.orders) and not is_part_of_an_attack,
        )


def fly(campaign: CommittedForces) -> None:
    """One raid for each nation and place, with the wings of its strikes and of its land attack."""
    game = campaign.turn.game
    sorties: dict[tuple[str, str, bool], Sortie] = {}

    def join(order: Order[Hostility], wings: int, ruling: Ruling) -> Sortie:
        place = game.territories[order.command.territory]
        sweep = isinstance(order.command, Airstrike) and order.command.sweep
        new = Sortie(campaign, order.nation, place, sweep, order)
        sortie = sorties.setdefault((place.name, order.nation, not sweep), new)
        sortie.sent += wings
        sortie.ruling += ruling
        return sortie

    for order, wings in campaign.raids:
        join(order, wings, order.ruling).orders.append(order)
    for front in campaign.fronts.values():
        for contingent in front.contingents.values():
            campaign.show_wings(contingent.nation, all_of_them=False)
            if contingent.wings and not game.stats(contingent.nation, Arm.AIR_WING).army_support:
                rerolls = Ruling(rerolls=ruling_on(contingent.orders).rerolls)
                join(of_kind(contingent.orders, Hostility)[0], contingent.wings, rerolls)
                contingent.wings = 0
    for key in sorted(sorties):
        sorties[key].fly()
