"""CW-36: one raid, from the interception to the strike on armies or ships."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gmtools import english
from gmtools.dice import Roller, Stream
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.game import Territory
from gmtools.model.orders import Ruling
from gmtools.model.units import Arm
from gmtools.rules.dice_combat import opposed
from gmtools.rules.dice_combat.air import bases
from gmtools.rules.dice_combat.sea.ships import hp_of, sink
from gmtools.rules.hostilities import Campaign


class Target(NamedTuple):
    """`hit` does the damage, and tells of it."""

    name: str
    nation: str
    bonus: int
    hit: Callable[[], str]


def _pick(ships: list[tuple[Fleet, Ship]], dice: Roller) -> tuple[Fleet, Ship]:
    return ships[dice.roll(len(ships)) - 1 if len(ships) > 1 else 0]


@dataclass
class Sortie:
    """The wings that one nation sends to one place, and what has come of them so far."""

    campaign: Campaign
    nation: str
    place: Territory
    sweep: bool
    sent: int = 0
    lost: int = 0
    interceptors: int = 0
    shot_down: int = 0
    hits: int = 0
    sunk: list[str] = field(default_factory=list)
    working: list[str] = field(default_factory=list)

    def intercept(self, enemy: str, modifier: int, dice: Roller) -> None:
        campaign, game = self.campaign, self.campaign.turn.game
        rising = bases.able_to_reach(
            campaign, enemy, self.place, campaign.idle(enemy, Arm.AIR_WING)
        )
        flying = self.sent - self.lost
        if not rising or not flying:
            return
        ours = game.stats(self.nation, Arm.AIR_WING).against_air + modifier
        theirs = game.stats(enemy, Arm.AIR_WING).against_air
        melee = opposed.fight(
            opposed.Side(flying, ours), opposed.Side(rising, theirs), game.rules.air.die, dice
        )
        self.working += [
            f"{enemy} intercepts with {english.count(rising, 'air wing')}. The raid rolls first.",
            *melee.lines(),
        ]
        self.lost += flying - melee.attackers_left
        self.interceptors += rising
        self.shot_down += rising - melee.defenders_left
        campaign.show_wings(enemy, all_of_them=True)
        campaign.lose_wings(enemy, rising - melee.defenders_left, flying=False)

    def strike(self, enemies: list[str], ruling: Ruling, dice: Stream) -> None:
        game = self.campaign.turn.game
        rules, stats = game.rules.air, game.stats(self.nation, Arm.AIR_WING)
        bonus = ruling.modifier + (0 if self.place.is_sea else stats.against_ground)
        for number in range(1, self.sent - self.lost + 1):
            target = self._pick_ship(enemies, dice) if self.place.is_sea else self._pick_army()
            if target is None:
                return
            roll = dice.rolled_by(self.nation, target.nation).roll
            clash = (
                None
                if ruling.forced
                else opposed.Round(roll(rules.die), bonus, roll(rules.die), target.bonus)
            )
            if clash is None or clash.margin > 0:
                self.hits += 1
                outcome = target.hit()
            elif clash.margin <= -rules.fatal_margin:
                self.lost += 1
                outcome = "the wing is shot down"
            else:
                outcome = "a miss"
            if number <= opposed.ROUNDS_KEPT:
                self.working.append(
                    f"Strike {number}, on {target.name}: {f'{clash}, ' if clash else ''}{outcome}."
                )

    def _pick_army(self) -> Target | None:
        def hit() -> str:
            self.campaign.destroy_armies(self.place, 1)
            return "it is destroyed"

        bonus = self.campaign.turn.game.stats(self.place.owner, Arm.ARMY).against_air
        at_risk = self.campaign.armies_at_risk(self.place)
        return Target("an army", self.place.owner, bonus, hit) if at_risk else None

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
        return Target(name, fleet.nation, bonus, lambda: self._hit_ship(fleet, ship))

    def _hit_ship(self, fleet: Fleet, ship: Ship) -> str:
        turn = self.campaign.turn
        left = hp_of(turn.game, fleet, ship) - turn.game.rules.air.ship_damage
        if left > 0:
            ship.damage += turn.game.rules.air.ship_damage
            return f"a hit, {left} HP left"
        sink(turn, [(fleet, ship)])
        self.sunk.append(ship.unit)
        return "it is sunk"
