"""RC-20, RC-26, RC-27: who meets whom at sea, who is in each battle, and where the loser goes."""

from gmtools import english
from gmtools.core.events import Victor
from gmtools.core.game import Game
from gmtools.core.military import Domain, Feature, Trait
from gmtools.core.turn_context import Refused
from gmtools.mechanics.ratio_combat import battle_context, cargo, defence, distances, transport
from gmtools.mechanics.ratio_combat.battle import air, nukes
from gmtools.mechanics.ratio_combat.battle.fight import Fight, ratio
from gmtools.mechanics.ratio_combat.battle.forces import (
    AFLOAT,
    FLYING,
    BattleRole,
    Body,
    Party,
    listed,
    total,
)
from gmtools.mechanics.ratio_combat.battle.sea import SeaBattle, Waters
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, BattleReport, JointForce
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import MissionKind


def _has_lost_ships(party: Party) -> bool:
    return any(body.role in AFLOAT and body.count < n for body, n in party.start.items())


def _refuge(game: Game, nation: str, zone: str, home: str = "") -> str:
    """RC-26: a bordering zone with no enemy in it; by choice the way it came, or a home coast."""
    exits = distances.open_exits(game, nation, zone)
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
        return [
            b for n in nations for p in places for b in standing(n, p, Domain.SEA, BattleRole.FLEET)
        ]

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

    def _defender(self) -> tuple[Party, list[str]]:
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
        return campaign.party(nations, bodies, self._zone, attacks), nations

    def _spent_ships(self) -> list[Body]:
        """Those that are still in the zone after an operation of their own."""
        live = self._campaign.open_plans()
        over = [
            p for p in self._campaign.plans if p not in live and p.order.nation in self._enemies
        ]
        return [body for plan in over for body in plan.of(*AFLOAT) if body.place == self._zone]

    def fight(self) -> list[JointForce]:
        """Gives the other forces that were drawn into it."""
        campaign, force, zone, game = self._campaign, self._force, self._zone, self._game
        attacker, (defender, nations) = self._attacker(), self._defender()
        if not defender.of(*AFLOAT) and not (self._coasts and air.strikers(defender)):
            self._find_no_one()
            return []
        fight = campaign.begin(force, "sea", zone)
        sides = {attacker: force.nations, defender: nations}
        if all(plan.mission is MissionKind.NUKE for plan in force.plans) and not defender.attacking:
            nukes.missiles_at_sea(fight, attacker, defender)
            campaign.book(attacker, defender)
            story = battle_context.tell_of_nukes(campaign.turn, fight, zone, sides)
            campaign.settle(force.plans, bool(defender.losses()), story)
            return []
        cornered = tuple(p for p, its in sides.items() if not _refuge(game, its[0], zone))
        narrow = game.military.terrain.get(zone) is Feature.NARROWS
        battle = SeaBattle(fight, attacker, defender, Waters(narrow, cornered))
        loser = battle.play()
        for party in (defender,) if force.ruling.forced else sides:
            _drown(fight, party)
        campaign.book(attacker, defender)
        story = battle_context.tell(campaign.turn, fight, self._report(battle, loser, sides), sides)
        self._settle(force.plans, attacker, loser, story, _has_lost_ships(defender))
        self._settle(self._their_plans, defender, loser, story, _has_lost_ships(attacker))
        return self._foes

    def _find_no_one(self) -> None:
        for plan in self._force.plans:
            reason = f"No enemy of {plan.order.nation} has ships in {self._zone}"
            if plan.of(*AFLOAT) and not plan.invades:
                self._campaign.settle([plan], False, f"{reason} by the time the fleet is there")
            elif not plan.invades:
                self._campaign.turn.refuse(plan.order, Refused("RC-20", reason))

    def _report(
        self, battle: SeaBattle, loser: Party | None, sides: dict[Party, list[str]]
    ) -> BattleReport:
        attacker, defender = sides
        how = f"{attacker.name} attacks {defender.name} in {self._zone}"
        if defender.attacking:
            how = f"{attacker.name} and {defender.name} attack each other in {self._zone}"
        elif self._coasts:
            coasts = english.join(self._berths[1:])
            how = f"{defender.name} opposes the fleet of {attacker.name} on its way to {coasts}"
        verdict = battle.verdict
        odds = ""
        if verdict:
            less, more = sorted((verdict.attack, verdict.defence))
            odds = f" at {ratio(more, less)}"
        if loser is None:
            return BattleReport(
                "RC-25", "Sea", self._zone, f"{how}. Neither side gives way", Victor.DRAW
            )
        winner = defender if loser is attacker else attacker
        story = f"{how}. {winner.name} wins{odds}{self._withdraw(battle, loser, sides[loser])}"
        victor = Victor.ATTACKER if winner is attacker else Victor.DEFENDER
        return BattleReport("RC-25", "Sea", self._zone, story, victor)

    def _withdraw(self, battle: SeaBattle, loser: Party, nations: list[str]) -> str:
        ships = [body for body in loser.of(*AFLOAT) if body.place == self._zone]
        if not ships:
            return ""
        homes = (
            plan.home
            for plan in (*self._force.plans, *self._their_plans)
            if plan.order.nation in nations
        )
        refuge = _refuge(self._game, nations[0], self._zone, next(homes, ""))
        if battle.is_trapped(loser) or not refuge:
            return f", and the fleet of {loser.name} is trapped"
        self._campaign.troubled |= {(n, place) for n in nations for place in (self._zone, refuge)}
        transport.sail(
            self._campaign.muster, [b for b in loser.bodies if b.place == self._zone], refuge
        )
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
                self._call_off(plan, story)

    def _call_off(self, plan: OperationPlan, story: str) -> None:
        if not plan.of(BattleRole.LINE, BattleRole.DROP):
            self._campaign.settle([plan], False, f"{story} No one lands (RC-27)")
            return
        for body in plan.of(BattleRole.BEACH, BattleRole.BOMBARD):
            body.role = BattleRole.SUPPORT
        plan.shortfalls.append("no one landed, since the battle at sea was lost (RC-27)")


def _drown(fight: Fight, party: Party) -> None:
    """MG-33: troops for whom no transport is left go down with their ships."""
    ships = [body for body in party.bodies if body.role in AFLOAT and body.has(Trait.TRANSPORT)]
    for nation in party.nations():
        ours = [ship for ship in ships if ship.nation == nation]
        troops = [body for body in party.of(BattleRole.BEACH) if body.nation == nation]
        if all(ship.count == party.start[ship] for ship in ours):
            continue
        if lost := cargo.left_over(cargo.tally(troops), cargo.tally(ours)):
            fight.note(f"{nation} loses {listed(lost.items())} with its transports (MG-33).")
        for unit, count in lost.items():
            fight.destroy([body for body in troops if body.unit is unit], count)


def put_to_sea(campaign: BattleContext) -> None:
    """Two fleets that make for each other's zone meet in that of the smaller."""
    game = campaign.turn.game
    plans = [plan for plan in campaign.open_plans() if plan.zone and plan.of(*AFLOAT)]
    attacks = sorted(
        (plan for plan in plans if plan.target.is_sea), key=lambda plan: -total(plan.of(*AFLOAT))
    )
    for at, larger in enumerate(attacks):
        for smaller in attacks[at + 1 :]:
            enemies = game.diplomacy.at_war(larger.order.nation, smaller.order.nation)
            if enemies and _starts_in(larger, smaller.zone) and _starts_in(smaller, larger.zone):
                smaller.zone = larger.zone
    for plan in plans:
        campaign.troubled |= {(body.nation, body.place) for body in plan.of(*AFLOAT)}
        plan.home = plan.of(*AFLOAT)[0].place
        transport.sail(campaign.muster, plan.bodies, plan.zone)


def _starts_in(plan: OperationPlan, zone: str) -> bool:
    return any(body.place == zone for body in plan.of(*AFLOAT))


def fight(campaign: BattleContext) -> None:
    """In each zone, attacks on fleets come before landings, and the larger before the smaller."""
    for zone in sorted({plan.zone for plan in campaign.open_plans()} - {""}):
        plans = [
            p
            for p in campaign.open_plans()
            if p.zone == zone and p.mission is not MissionKind.SWEEP
        ]
        forces = sorted(campaign.forces(plans), key=_is_landing)
        met: set[JointForce] = set()
        for force in forces:
            force.plans = [plan for plan in force.plans if plan in campaign.open_plans()]
            if force.plans and force not in met:
                met.update(Engagement(campaign, zone, force, forces).fight())


def _is_landing(force: JointForce) -> bool:
    return all(plan.invades for plan in force.plans)
