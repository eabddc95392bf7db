"""RC-20, RC-26, RC-27: who meets whom at sea, who is in each battle, and where the loser goes."""

from itertools import combinations, product

from gmtools import english
from gmtools.core import canals
from gmtools.core.events import Victor
from gmtools.core.game import Game
from gmtools.core.military import Domain, Trait
from gmtools.core.turn_context import Refused, grouped
from gmtools.mechanics.ratio_combat import cargo, defence, transport
from gmtools.mechanics.ratio_combat.battle import air, nukes
from gmtools.mechanics.ratio_combat.battle.fight import Fight
from gmtools.mechanics.ratio_combat.battle.forces import (
    AFLOAT,
    FLYING,
    BattleRole,
    Body,
    Party,
    listed,
    total,
)
from gmtools.mechanics.ratio_combat.battle.sea import SeaBattle
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import MissionKind


def _has_lost_ships(party: Party) -> bool:
    return any(body.role in AFLOAT and body.count < n for body, n in party.start.items())


def _refuge(game: Game, nation: str, zone: str, home: str = "") -> str:
    """RC-26: a bordering zone with no enemy in it; by choice the way it came, or a home coast."""
    exits = canals.open_exits(game, nation, zone)
    safe = [name for name in exits if not defence.at_sea(game, [name], [nation], allow=False)]

    def preference(name: str) -> tuple[bool, bool, str]:
        return name != home, nation not in game.neighbours(game.territories[name]), name

    return min(safe, key=preference, default="")


class Engagement:
    def __init__(
        self, campaign: BattleContext, zone: str, force: JointForce, forces: list[JointForce]
    ) -> None:
        self._campaign, self._zone, self._force = campaign, zone, force
        self._game = game = campaign.turn.game
        self._coasts = [plan.target for plan in force.plans if plan.invades]
        self._berths = [zone, *dict.fromkeys(land.name for land in self._coasts)]
        self._enemies = defence.at_sea(game, self._berths, force.nations, force.ruling.allow)
        self._foes = [f for f in forces if f is not force and {*f.nations} & {*self._enemies}]
        live = campaign.open_plans()
        self._their_plans = [plan for foe in self._foes for plan in foe.plans if plan in live]

    def _idle_ships(self, nations: list[str], places: list[str]) -> list[Body]:
        standing = self._campaign.muster.standing
        berths = product(nations, places)
        return [body for berth in berths for body in standing(*berth, Domain.SEA, BattleRole.FLEET)]

    def _afloat(self, plans: list[OperationPlan]) -> list[Body]:
        """A landing keeps its warheads for the shore, save those made for the sea."""
        return [
            body
            for plan in plans
            for body in plan.of(*AFLOAT, *FLYING, BattleRole.BEACH, BattleRole.NUKE)
            if body.role is not BattleRole.NUKE or not plan.invades or body.has(Trait.ASW_NUKE)
        ]

    def _attacker(self) -> Party:
        campaign, force = self._campaign, self._force
        bodies = self._afloat(force.plans)
        if self._coasts or self._their_plans:
            bodies += self._idle_ships(force.nations, [self._zone])
            bodies += defence.aircraft(campaign, force.nations, [self._zone])
        return campaign.party(force.nations, bodies, self._zone, force.plans)

    def _defender(self) -> Party:
        campaign, nations = self._campaign, list(self._enemies)
        for land in self._coasts:
            nations += defence.on_land(self._game, land, self._force.nations)
        nations = list(dict.fromkeys(nations))
        bodies = self._afloat(self._their_plans) + self._idle_ships(self._enemies, self._berths)
        bodies += self._spent_ships()
        if any(plan.mission is not MissionKind.NUKE for plan in self._force.plans):
            bodies += defence.aircraft(campaign, nations, self._berths)
        nations = [nation for nation in nations if any(body.nation == nation for body in bodies)]
        bodies += defence.nukes(campaign, nations, self._zone)
        attacks = [plan for plan in self._their_plans if not plan.invades]
        return campaign.party(nations, bodies, self._zone, attacks)

    def _spent_ships(self) -> list[Body]:
        """Those that are still in the zone after an operation of their own."""
        live = self._campaign.open_plans()
        over = [p for p in self._campaign.plans if p not in live and p.nation in self._enemies]
        return [body for plan in over for body in plan.of(*AFLOAT) if body.place == self._zone]

    def fight(self) -> list[JointForce]:
        """Gives the other forces that were drawn into it."""
        campaign, force, zone, game = self._campaign, self._force, self._zone, self._game
        attacker, defender = self._attacker(), self._defender()
        if not defender.of(*AFLOAT) and not (self._coasts and air.strikers(defender)):
            self._find_no_one()
            return []
        fight = campaign.begin(force, "sea", zone, attacker, defender)
        if all(plan.mission is MissionKind.NUKE for plan in force.plans) and not defender.attacking:
            nukes.missiles_at_sea(fight)
            campaign.book(fight)
            campaign.settle(force.plans, bool(defender.losses()), campaign.tell_of_nukes(fight))
            return []
        battle = SeaBattle(fight, [p for p in fight.foes if not _refuge(game, p.nations[0], zone)])
        loser = battle.play()
        for party in (defender,) if force.ruling.forced else fight.foes:
            _drown(fight, party)
        campaign.book(fight)
        victor = {None: Victor.DRAW, defender: Victor.ATTACKER, attacker: Victor.DEFENDER}[loser]
        story = campaign.tell(fight, "RC-25", "Sea", self._story(battle, loser), victor)
        self._settle(force.plans, attacker, loser, story, _has_lost_ships(defender))
        self._settle(self._their_plans, defender, loser, story, _has_lost_ships(attacker))
        return self._foes

    def _find_no_one(self) -> None:
        for plan in self._force.plans:
            reason = f"No enemy of {plan.nation} has ships in {self._zone}"
            if plan.of(*AFLOAT) and not plan.invades:
                self._campaign.settle([plan], False, f"{reason} by the time the fleet is there")
            elif not plan.invades:
                self._campaign.turn.refuse(plan.order, Refused("RC-20", reason))

    def _story(self, battle: SeaBattle, loser: Party | None) -> str:
        attacker, defender = battle.fight.foes
        how = f"{attacker.name} attacks {defender.name} in {self._zone}"
        if defender.attacking:
            how = f"{attacker.name} and {defender.name} attack each other in {self._zone}"
        elif self._coasts:
            coasts = english.join(self._berths[1:])
            how = f"{defender.name} opposes the fleet of {attacker.name} on its way to {coasts}"
        if loser is None:
            return f"{how}. Neither side gives way"
        odds = ""
        if verdict := battle.verdict:
            less, more = sorted((verdict.attack, verdict.defence))
            odds = battle.fight.at(more, less)
        return f"{how}. {battle.fight.foes[loser].name} wins{odds}{self._withdraw(battle, loser)}"

    def _withdraw(self, battle: SeaBattle, loser: Party) -> str:
        nations = loser.nations
        there = [body for body in loser.bodies if body.place == self._zone]
        if not any(body.count and body.role in AFLOAT for body in there):
            return ""
        homes = (p.home for p in (*self._force.plans, *self._their_plans) if p.nation in nations)
        refuge = _refuge(self._game, nations[0], self._zone, next(filter(None, homes), ""))
        if battle.is_trapped(loser) or not refuge:
            return f", and the fleet of {loser.name} is trapped"
        self._campaign.troubled |= {(n, place) for n in nations for place in (self._zone, refuge)}
        transport.sail(self._campaign.muster, there, refuge)
        return f", and the fleet of {loser.name} withdraws to {refuge}"

    def _settle(
        self, plans: list[OperationPlan], party: Party, loser: Party | None, story: str, hurt: bool
    ) -> None:
        """RC-27: a landing goes on unless its side has lost."""
        for plan in plans:
            if not plan.invades:
                struck = not plan.of(*AFLOAT) and loser is None and hurt
                self._campaign.settle([plan], struck or loser not in (None, party), story)
            elif loser is party:
                self._call_off(plan, plans, story)

    def _call_off(self, plan: OperationPlan, side: list[OperationPlan], story: str) -> None:
        if not any(p.of(BattleRole.LINE, BattleRole.DROP) for p in side if p.target is plan.target):
            self._campaign.settle([plan], False, f"{story} No one lands (RC-27)")
            return
        for body in plan.of(BattleRole.BEACH, BattleRole.BOMBARD):
            body.role = BattleRole.SUPPORT
        plan.shortfalls.append("no one landed, since the battle at sea was lost (RC-27)")


def _drown(fight: Fight, party: Party) -> None:
    """MG-33: troops for whom no transport is left go down with their ships."""
    ships = [body for body in party.bodies if body.role in AFLOAT and body.has(Trait.TRANSPORT)]
    for nation in sorted({ship.nation for ship in ships}):
        ours = [ship for ship in ships if ship.nation == nation]
        troops = [body for body in party.of(BattleRole.BEACH) if body.nation == nation]
        if all(ship.count == party.start[ship] for ship in ours):
            continue
        if lost := cargo.left_over(cargo.tally(troops), cargo.tally(ours)):
            fight.note(f"{nation} loses {listed(lost.items())} with its transports (MG-33).")
        for unit, count in lost.items():
            fight.destroy([body for body in troops if body.unit is unit], count)


def put_to_sea(campaign: BattleContext) -> None:
    """Two fleets that make for each other's zone meet in that of the smaller.

    Troops go aboard, unless the GM's `allow` has waived the room that they need.
    """
    game = campaign.turn.game
    plans = [plan for plan in campaign.open_plans() if plan.zone and plan.of(*AFLOAT)]
    at_sea = (plan for plan in campaign.open_plans() if plan.target.is_sea)
    fleets = map(JointForce, grouped(at_sea, lambda plan: (plan.nation, plan.zone)).values())
    ships = {fleet: [body for body in fleet.bodies if body.role in AFLOAT] for fleet in fleets}
    for larger, smaller in combinations(sorted(ships, key=lambda f: -total(ships[f])), 2):
        ours, theirs = larger.plans[0], smaller.plans[0]
        cross = any(ship.place == theirs.zone for ship in ships[larger])
        cross &= any(ship.place == ours.zone for ship in ships[smaller])
        if cross and game.diplomacy.at_war(ours.nation, theirs.nation):
            for plan in smaller.plans:
                plan.zone = ours.zone
    for plan in plans:
        campaign.troubled |= {(body.nation, body.place) for body in plan.of(*AFLOAT)}
        plan.home = plan.of(*AFLOAT)[0].place
        transport.sail(campaign.muster, plan.bodies, plan.zone)
        for body in () if plan.order.ruling.allow else plan.of(BattleRole.BEACH):
            campaign.muster.relocate(body, plan.zone)


def fight(campaign: BattleContext) -> None:
    """In each zone, attacks on fleets come before landings, and the larger before the smaller."""
    for zone in sorted({plan.zone for plan in campaign.open_plans()} - {""}):
        plans = (plan for plan in campaign.open_plans() if plan.zone == zone)
        forces = campaign.forces(plan for plan in plans if plan.mission is not MissionKind.SWEEP)
        forces.sort(key=lambda force: all(plan.invades for plan in force.plans))
        met: set[JointForce] = set()
        for force in forces:
            force.plans = [plan for plan in force.plans if plan in campaign.open_plans()]
            if force.plans and force not in met:
                met.update(Engagement(campaign, zone, force, forces).fight())
