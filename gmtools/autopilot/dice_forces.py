"""AP-04, AP-06: armies and fleets, in a game of battles by the dice."""

import math
from collections.abc import Sequence

from gmtools import english, limits
from gmtools.autopilot.forces import Forces, Target, fewest
from gmtools.autopilot.pilot import Pilot
from gmtools.calculators.dice_odds import land_odds
from gmtools.core.game import Stance, Territory
from gmtools.core.money import Money
from gmtools.core.own_state import Adjustable
from gmtools.core.relations import Bond
from gmtools.core.units import Arm, Upgrade, affected
from gmtools.mechanics.dice_combat.orders import Adopt, Attack, Defend, Move
from gmtools.mechanics.dice_combat.typed_sides import side_of


class DiceForces(Forces):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._army, self._away = self.game.unit_of(Arm.ARMY), 0
        self._fleets = self.game.afloat(pilot.name)
        """Those that have no order yet."""
        self._is_blind = pilot.is_blind_to(english.plural(Arm.ARMY))
        self._for_each_land = self._armies / max(1, len(pilot.land))

    @property
    def _armies(self) -> int:
        return self.pilot.nation.forces[Arm.ARMY]

    def strength(self, nation: str) -> float:
        """Where armies are private, it takes others to be as well armed as itself."""
        if self._is_blind and nation != self.pilot.name:
            return self._for_each_land * len(self.pilot.world.land[nation])
        return self.game.nations[nation].forces[Arm.ARMY]

    def points_for_money(self) -> float:
        return 1 / (self._army.cost or 1)

    def _threat(self) -> tuple[int, str]:
        """The armies that it wants at home, and against whom."""
        pilot = self.pilot
        near = (*pilot.neighbours, *(enemy for enemy in pilot.enemies if self.game.afloat(enemy)))
        threats = ((math.ceil(pilot.wariness(n) * self.strength(n)), n) for n in near)
        return max(threats, default=(0, ""))

    def _needed(self, land: Territory) -> int:
        """The fewest armies that the calculator gives good odds, or 0 if none would do."""
        game, name = self.game, self.pilot.name
        garrison = game.rules.expansion.garrison if land.garrison is None else land.garrison
        owner = land.owner
        defenders = int(self.strength(owner) + self.reinforcement(owner)) if owner else garrison
        is_modified = game.modifies(Adjustable.ATTACK) or game.modifies(Adjustable.DEFENCE)
        sides = (game.stats(nation, Arm.ARMY) for nation in (name, land.owner))
        question = (*sides, defenders, is_modified and (name, land.name))
        if question not in (answers := self.pilot.world.answers):
            defence = side_of(game, land.owner, land.name, defenders)

            def suffice(armies: int) -> bool:
                odds = land_odds(side_of(game, name, land.name, armies), defence, game)
                return odds.attacker * 100 >= self.rules.good_chance

            answers[question] = fewest(suffice)
        return answers[question]

    def attack(self, targets: Sequence[Target]) -> None:
        pilot, fronts = self.pilot, self.rules.fronts
        kept = self._threat()[0] * self.rules.home_guard // 100
        reach = {name for land in pilot.land for name in land.borders}
        reach |= {name for f in self._fleets for name in self.game.territories[f.zone].borders}
        for land, reason in (target for target in targets if target.land.name in reach):
            if (land.owner and not fronts) or not (needed := self._needed(land)):
                continue
            wanted = needed
            if land.owner:  # At a small scale, one turn's building outweighs any margin.
                wanted = math.ceil(needed * self.rules.safety + self.output(land.owner))
            spare = self._armies - kept - self._away
            spare += self.buy(self._army, wanted - spare, pilot.funds, reason)
            if spare >= needed and pilot.give(Attack(land.name, min(spare, wanted)), reason):
                self._away += min(spare, wanted)
                fronts -= bool(land.owner)
        self._help_allies(reach, self._armies - kept - self._away)
        beside = {target.land.owner for target in targets if target.land.name in reach}
        overseas = (t for t in targets if t.land.owner not in {"", *beside})
        if target := next((t for t in overseas if self.game.coasts(t.land)), None):
            self._sail_to(target)

    def _help_allies(self, reach: set[str], spare: int) -> None:
        pilot, game = self.pilot, self.game
        for ally in pilot.allies if spare > 0 else ():
            foes = set(game.diplomacy.partners(ally, Bond.WAR)).intersection(pilot.enemies)
            for land in pilot.land_of(ally) if foes else ():
                is_a_front = land.name in reach and foes & game.neighbours(land)
                if is_a_front and pilot.give(Defend(land.name, spare), f"To help {ally}"):
                    self._away += spare
                    return

    def _sail_to(self, target: Target) -> None:
        """CW-33: any fleet offshore lands its nation's armies."""
        pilot, zones = self.pilot, self.game.coasts(target.land)
        if not self._fleets:
            ships = (unit for unit in self.game.unit_types.values() if unit.arm is Arm.SHIP)
            if ship := min(ships, key=lambda unit: (unit.cost, unit.name), default=None):
                self.buy(ship, 1, pilot.funds, target.reason)
        elif not any(isinstance(order.command, Attack | Defend) for order in pilot.orders):
            any(pilot.give(Move(self._fleets[0].name, zone), target.reason) for zone in zones)

    def guard(self, budget: Money) -> None:
        wanted, threat = self._threat()
        self.buy(self._army, wanted - self._armies + self._away, budget, f"Against {threat}")

    def use_up_funds(self) -> None:
        pilot, army = self.pilot, self._army

        def gain(upgrade: Upgrade) -> tuple[int, int]:
            stats = affected(army.stats, upgrade.effects)
            gains = stats.defence - army.stats.defence, stats.attack - army.stats.attack
            return gains if pilot.stance is Stance.DEFENSIVE else gains[::-1]

        upgrades = [u for _, u in sorted(self.game.upgrades.items()) if u.unit == army.name]
        best = max(upgrades, key=gain, default=None)
        if best and gain(best) > (0, 0) and not self.game.upgrade_of(pilot.name, army.name):
            pilot.give(Adopt(best.name), "For better armies")
        room = limits.COUNT - self._armies
        self.buy(army, room if army.cost else 0, pilot.funds, "Unspent IP would be lost")
