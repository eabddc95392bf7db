"""CW-36: interception, and the strike on armies or ships."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gmtools import english
from gmtools.dice import Roller
from gmtools.model.commands.war import Airstrike, Hostility
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.fleets import Fleet, Ship, describe
from gmtools.model.game import Territory
from gmtools.model.orders import Order, Ruling, Status
from gmtools.model.units import Arm
from gmtools.rules import opposed
from gmtools.rules.air import bases
from gmtools.rules.hostilities import Campaign
from gmtools.rules.sea.ships import hp_of, sink


def fly(campaign: Campaign) -> None:
    """One raid for each nation and place, with the wings of its strikes and of its land attack."""
    game = campaign.turn.game
    raids: dict[tuple[str, str, bool], AirRaid] = {}

    def join(order: Order[Hostility], wings: int) -> AirRaid:
        place = game.territories[order.command.territory]
        sweep = isinstance(order.command, Airstrike) and order.command.sweep
        raid = raids.setdefault(
            (place.name, order.nation, not sweep), AirRaid(campaign, order, place, sweep)
        )
        raid.sent += wings
        return raid

    for planned in campaign.raids:
        join(planned.order, planned.wings).orders.append(planned.order)
    for front in campaign.fronts.values():
        for contingent in front.contingents.values():
            campaign.show_wings(contingent.nation, all_of_them=False)
            if contingent.wings and not game.stats(contingent.nation, Arm.AIR_WING).army_support:
                raid = join(contingent.orders[0], contingent.wings)
                raid.rerolls += contingent.ruling.rerolls
                contingent.wings = 0
    for key in sorted(raids):
        raids[key].fly()


@dataclass
class AirRaid:
    """`orders` are the airstrikes that it settles; a land attack is settled by its own battle."""

    campaign: Campaign
    first_order: Order[Hostility]
    place: Territory
    sweep: bool
    sent: int = 0
    rerolls: int = 0
    orders: list[Order[Hostility]] = field(default_factory=list)
    lost: int = 0
    interceptors: int = 0
    shot_down: int = 0
    hits: int = 0
    sunk: list[str] = field(default_factory=list)
    working: list[str] = field(default_factory=list)

    def fly(self) -> None:
        turn, nation, place = self.campaign.turn, self.first_order.nation, self.place
        ruling = sum((order.ruling for order in self.orders), Ruling(rerolls=self.rerolls))
        enemies = (
            bases.enemies_in(turn.game, self.first_order, place) if place.is_sea else [place.owner]
        )
        enemies = list(filter(None, enemies))
        dice = turn.dice.stream(
            "sweep" if self.sweep else "air", nation, place.name, rerolls=ruling.rerolls
        )
        self.campaign.show_wings(nation, all_of_them=False)
        if ruling.forced is None:
            for enemy in enemies:
                self._intercept(enemy, ruling.modifier, dice)
        else:
            self.working.append(
                f"The GM rules that the raid {'succeeds' if ruling.forced else 'fails'}."
            )
        if not self.sweep and ruling.forced is not False:
            self._strike(enemies, ruling, dice)
        self.campaign.lose_wings(nation, self.lost, flying=True)
        turn.memo.tension.battles += bool(enemies and self.orders)
        event = self._report(enemies, ruling)
        turn.events.append(event)
        for order in self.orders:
            turn.settle(
                order,
                Status.DONE if event.victor is Victor.ATTACKER else Status.FAILED,
                event.story,
            )

    def _intercept(self, enemy: str, modifier: int, dice: Roller) -> None:
        campaign, game = self.campaign, self.campaign.turn.game
        rising = bases.able_to_reach(
            campaign, enemy, self.place, campaign.idle(enemy, Arm.AIR_WING)
        )
        flying = self.sent - self.lost
        if not rising or not flying:
            return
        ours = game.stats(self.first_order.nation, Arm.AIR_WING).against_air + modifier
        theirs = game.stats(enemy, Arm.AIR_WING).against_air
        melee = opposed.fight(
            opposed.Side(flying, ours), opposed.Side(rising, theirs), game.rules.air.die, dice
        )
        self.working += [
            f"{enemy} intercepts with {english.count(rising, 'air wing')}.",
            *melee.lines(),
        ]
        self.lost += flying - melee.attackers_left
        self.interceptors += rising
        self.shot_down += rising - melee.defenders_left
        campaign.show_wings(enemy, all_of_them=True)
        campaign.lose_wings(enemy, rising - melee.defenders_left, flying=False)

    def _strike(self, enemies: list[str], ruling: Ruling, dice: Roller) -> None:
        game = self.campaign.turn.game
        rules, stats = game.rules.air, game.stats(self.first_order.nation, Arm.AIR_WING)
        bonus = ruling.modifier + (0 if self.place.is_sea else stats.against_ground)
        for number in range(1, self.sent - self.lost + 1):
            target = self._pick_ship(enemies, dice) if self.place.is_sea else self._pick_army()
            if target is None:
                return
            name, defence, hit = target
            clash = (
                None
                if ruling.forced
                else opposed.Round(dice.roll(rules.die), bonus, dice.roll(rules.die), defence)
            )
            if clash is None or clash.margin > 0:
                self.hits += 1
                outcome = hit()
            elif clash.margin <= -rules.fatal_margin:
                self.lost += 1
                outcome = "the wing is shot down"
            else:
                outcome = "a miss"
            if number <= opposed.ROUNDS_KEPT:
                self.working.append(
                    f"Strike {number}, on {name}: {f'{clash}, ' if clash else ''}{outcome}."
                )

    def _pick_army(self) -> tuple[str, int, Callable[[], str]] | None:
        def hit() -> str:
            self.campaign.destroy_armies(self.place, 1)
            return "it is destroyed"

        bonus = self.campaign.turn.game.stats(self.place.owner, Arm.ARMY).against_air
        return ("an army", bonus, hit) if self.campaign.armies_at_risk(self.place) else None

    def _pick_ship(
        self, enemies: list[str], dice: Roller
    ) -> tuple[str, int, Callable[[], str]] | None:
        game = self.campaign.turn.game
        ships = [
            (fleet, ship)
            for fleet in game.afloat(zone=self.place.name)
            for ship in sorted(fleet.ships, key=lambda s: (s.unit, s.damage, s.hidden, s.unpaid))
            if fleet.nation in enemies and not game.stats(fleet.nation, ship.unit).submerged
        ]
        if not ships:
            return None
        fleet, ship = ships[dice.roll(len(ships)) - 1 if len(ships) > 1 else 0]
        ship.hidden = False
        bonus = game.stats(fleet.nation, ship.unit).against_air
        return f"{ship.unit} of {fleet.name}", bonus, lambda: self._hit_ship(fleet, ship)

    def _hit_ship(self, fleet: Fleet, ship: Ship) -> str:
        turn = self.campaign.turn
        left = hp_of(turn.game, fleet, ship) - turn.game.rules.air.ship_damage
        if left > 0:
            ship.damage += turn.game.rules.air.ship_damage
            return f"a hit, {left} HP left"
        sink(turn, [(fleet, ship)])
        self.sunk.append(ship.unit)
        return "it is sunk"

    def _report(self, enemies: list[str], ruling: Ruling) -> Battle:
        nation, place, wings = self.first_order.nation, self.place, _wings(self.sent)
        destroyed = (
            describe(self.sunk)
            if place.is_sea
            else english.count(self.hits, "army")
            if self.hits
            else ""
        )
        deeds = [f"shoots down {_wings(self.shot_down)}"] if self.shot_down else []
        if place.is_sea and self.hits:
            deeds.append(
                f"scores {english.count(self.hits, 'hit')}"
                + (f", sinking {destroyed}" if destroyed else "")
            )
        elif destroyed:
            deeds.append(f"destroys {destroyed}")
        met = (
            f", met by {self.interceptors:,} of {english.join(enemies)}"
            if self.interceptors
            else ""
        )
        opening = english.sentence(
            f"{nation} {'sweeps' if self.sweep else 'raids'} {place.name} with {wings}{met}"
        )
        cost = f"losing {self.lost:,}" if self.lost else "without loss"
        won = self.lost < self.sent and ruling.forced is not False if self.sweep else self.hits > 0
        losses = filter(None, (_wings(self.shot_down) if self.shot_down else "", destroyed))
        return Battle(
            rule="CW-36",
            story=f"{opening} It {english.join(deeds) or 'does no damage'}, {cost}.",
            theatre="Air",
            place=place.name,
            attacker=Side(nations=(nation,), forces=wings, losses=_wings(self.lost)),
            defender=Side(
                nations=tuple(enemies),
                forces=_wings(self.interceptors),
                losses=english.join(losses) or "none",
            ),
            victor=Victor.ATTACKER if won else Victor.DEFENDER,
            working=tuple(self.working),
        )


def _wings(number: int) -> str:
    return english.count(number, "air wing") if number else "none"
