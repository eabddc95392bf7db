"""CW-35, CW-36, CW-68: where air wings can reach, and their raids, from interception to strike."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from gmtools import english
from gmtools.core.dice import Roller, Stream
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.orders import Order, Ruling, Status
from gmtools.core.units import Arm, Fleet, Ship, describe
from gmtools.mechanics.dice_combat import land_battle
from gmtools.mechanics.dice_combat.committed_forces import CommittedForces
from gmtools.mechanics.dice_combat.fleets import hp_of, sink
from gmtools.mechanics.dice_combat.orders import Airstrike
from gmtools.mechanics.diplomacy.wars import Hostility
from gmtools.names import alphabetical

_INTERCEPTION = land_battle.battle_step(
    "{enemy} intercepts with {wings}. The raid rolls first.", opens=True
)
_STRIKE = land_battle.battle_step(
    "Strike {number}, on {target}: {roll} against {other}, {result}.", opens=True
)


def is_airbase(game: Game, land: Territory) -> bool:
    """An inland capital has no level of its own until a nuke gives it one."""
    rules = game.rules.air
    unscathed = not land.shipyard and not game.coasts(land)
    inland_capital = unscathed and game.nations[land.owner].capital == land.name
    return (rules.inland_capital if inland_capital else land.shipyard) >= rules.base_level


def _free_decks(campaign: CommittedForces, nation: str, place: Territory) -> dict[Ship, int] | None:
    """The room on the carriers in range, or None if a base on land makes them needless."""
    game = campaign.turn.game
    near = {place.name}.union(*islice(game.rings({place.name}), game.rules.air.reach))
    lands = (game.territories[name] for name in near)
    if any(land.owner == nation and is_airbase(game, land) for land in lands):
        return None
    return {
        ship: max(0, game.stats(nation, ship.unit).airbase - campaign.decks_in_use[ship])
        for fleet in game.afloat(nation)
        if fleet.zone in near
        for ship in fleet.active_ships()
    }


def able_to_reach(campaign: CommittedForces, nation: str, place: Territory, wings: int) -> int:
    """How many of these wings reach a place: all from an airbase, or those that carriers hold."""
    decks = _free_decks(campaign, nation, place) if wings else None
    return wings if decks is None else min(wings, sum(decks.values()))


def use_decks(campaign: CommittedForces, nation: str, place: Territory, wings: int) -> None:
    """Take up room on carriers for wings that have no airbase in reach."""
    for ship, room in (_free_decks(campaign, nation, place) or {}).items():
        campaign.decks_in_use[ship] += min(room, wings)
        wings -= min(room, wings)


def _can_be_spotted(game: Game, fleet: Fleet) -> bool:
    """TN-10: no wing can find a secret submarine, so ordering a strike must not give one away."""
    return not all(s.hidden and game.stats(fleet.nation, s.unit).submerged for s in fleet.ships)


def enemies_in(game: Game, order: Order[Hostility], zone: Territory) -> list[str]:
    """The nations whose fleets a strike on a sea zone is aimed at. `allow` makes that anyone's."""
    present = alphabetical(
        {
            fleet.nation
            for fleet in game.afloat(zone=zone.name)
            if fleet.nation != order.nation and _can_be_spotted(game, fleet)
        }
    )
    enemies = [nation for nation in present if game.diplomacy.at_war(order.nation, nation)]
    return enemies or (present if order.ruling.allow else [])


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

    campaign: CommittedForces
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
        rising = able_to_reach(campaign, enemy, self.place, campaign.idle(enemy, Arm.AIR_WING))
        flying = self.sent - self.lost
        if not rising or not flying:
            return
        ours = game.stats(self.nation, Arm.AIR_WING).against_air + modifier
        theirs = game.stats(enemy, Arm.AIR_WING).against_air
        melee = land_battle.opposed_rolls(
            land_battle.OpposedSide(flying, ours),
            land_battle.OpposedSide(rising, theirs),
            game.rules.air.die,
            dice,
        )
        self.working += [
            _INTERCEPTION(enemy=enemy, wings=_wings(rising)),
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
                else land_battle.Round(roll(rules.die), bonus, roll(rules.die), target.bonus)
            )
            if clash is None or clash.margin > 0:
                self.hits += 1
                outcome = target.hit()
            elif clash.margin <= -rules.fatal_margin:
                self.lost += 1
                outcome = "the wing is shot down"
            else:
                outcome = "a miss"
            if number <= land_battle.ROUNDS_KEPT:
                self.working.append(
                    _STRIKE(number=number, target=target.name, result=outcome, **clash.in_words())
                    if clash
                    else f"Strike {number}, on {target.name}: {outcome}."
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


def report(sortie: Sortie, enemies: list[str], won: bool) -> Battle:
    place, wings = sortie.place.name, _wings(sortie.sent)
    verb = "sweeps" if sortie.sweep else "raids"
    opening = f"{sortie.nation} {verb} {place} with {wings}"
    if sortie.interceptors:
        opening += f", and is met by {_wings(sortie.interceptors)} of {english.join(enemies)}"
    cost = f"for the loss of {_wings(sortie.lost)}" if sortie.lost else "without loss"
    losses = filter(None, (_wings(sortie.shot_down), _destroyed(sortie)))
    return Battle(
        rule="CW-36",
        story=f"{english.sentence(opening)} It {_deeds(sortie)}, {cost}.",
        theatre="Air",
        place=place,
        attacker=Side(nations=(sortie.nation,), forces=wings, losses=_wings(sortie.lost) or "none"),
        defender=Side(
            nations=tuple(enemies),
            forces=_wings(sortie.interceptors) or "none",
            losses=english.join(losses) or "none",
        ),
        victor=Victor.ATTACKER if won else Victor.DEFENDER,
        working=tuple(sortie.working),
    )


def _deeds(sortie: Sortie) -> str:
    deeds = [f"shoots down {_wings(sortie.shot_down)}"] if sortie.shot_down else []
    if sortie.hits and sortie.place.is_sea:
        sinking = f", sinking {_destroyed(sortie)}" if sortie.sunk else ""
        deeds.append(f"scores {english.count(sortie.hits, 'hit')}{sinking}")
    elif sortie.hits:
        deeds.append(f"destroys {_destroyed(sortie)}")
    return english.join(deeds) or "does no damage"


def _destroyed(sortie: Sortie) -> str:
    if sortie.place.is_sea:
        return describe(sortie.sunk)
    return english.count(sortie.hits, "army") if sortie.hits else ""


def _wings(number: int) -> str:
    return english.count(number, "air wing") if number else ""


@dataclass
class RaidOrders:
    """`orders` are the airstrikes that it settles; a land attack is settled by its own battle."""

    sortie: Sortie
    first_order: Order[Hostility]
    rerolls: int = 0
    orders: list[Order[Hostility]] = field(default_factory=list)


def fly(campaign: CommittedForces) -> None:
    """One raid for each nation and place, with the wings of its strikes and of its land attack."""
    game = campaign.turn.game
    missions: dict[tuple[str, str, bool], RaidOrders] = {}

    def join(order: Order[Hostility], wings: int) -> RaidOrders:
        place = game.territories[order.command.territory]
        sweep = isinstance(order.command, Airstrike) and order.command.sweep
        new = RaidOrders(Sortie(campaign, order.nation, place, sweep), order)
        mission = missions.setdefault((place.name, order.nation, not sweep), new)
        mission.sortie.sent += wings
        return mission

    for planned in campaign.raids:
        join(planned.order, planned.wings).orders.append(planned.order)
    for front in campaign.fronts.values():
        for contingent in front.contingents.values():
            campaign.show_wings(contingent.nation, all_of_them=False)
            if contingent.wings and not game.stats(contingent.nation, Arm.AIR_WING).army_support:
                mission = join(contingent.orders[0], contingent.wings)
                mission.rerolls += contingent.ruling.rerolls
                contingent.wings = 0
    for key in sorted(missions):
        _carry_out(campaign, missions[key])


def _carry_out(campaign: CommittedForces, mission: RaidOrders) -> None:
    turn, sortie, place = campaign.turn, mission.sortie, mission.sortie.place
    ruling = sum((order.ruling for order in mission.orders), Ruling(rerolls=mission.rerolls))
    holders = [place.owner] if place.owner else []
    enemies = enemies_in(turn.game, mission.first_order, place) if place.is_sea else holders
    campaign.show_wings(sortie.nation, all_of_them=False)
    won = _fight(mission, enemies, ruling)
    campaign.lose_wings(sortie.nation, sortie.lost, flying=True)
    event = replace(report(sortie, enemies, won), raises_tension=bool(enemies and mission.orders))
    turn.events.append(event)
    for order in mission.orders:
        turn.settle(order, Status.DONE if won else Status.FAILED, event.story)


def _fight(mission: RaidOrders, enemies: list[str], ruling: Ruling) -> bool:
    """Says whether it won: a sweep by outlasting the interceptors, and a strike by any hit."""
    sortie = mission.sortie
    identity = "sweep" if sortie.sweep else "air", sortie.nation, sortie.place.name
    dice = sortie.campaign.turn.dice.stream(
        *identity, rerolls=ruling.rerolls, orders=mission.orders
    )
    if ruling.forced is None:
        for enemy in enemies:
            sortie.intercept(enemy, ruling.modifier, dice.rolled_by(sortie.nation, enemy))
    else:
        verdict = "succeeds" if ruling.forced else "fails"
        sortie.working.append(f"The GM rules that the raid {verdict}.")
    if ruling.forced is False:
        return False
    if sortie.sweep:
        return sortie.lost < sortie.sent
    sortie.strike(enemies, ruling, dice)
    return sortie.hits > 0
