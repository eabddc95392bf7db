"""CW-85, CW-86: firing nukes."""

from gmtools import english
from gmtools.core.dice import RollWording, Stream, one_in
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.game import Territory
from gmtools.core.orders import Order, Status
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import Arm
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.dice_combat.committed_forces import CommittedForces
from gmtools.mechanics.dice_combat.fleets import nukes_aboard
from gmtools.mechanics.dice_combat.orders import Nuke
from gmtools.mechanics.diplomacy.wars import check_at_war

_ARMIES_HIT = RollWording("Armies: d{sides} rolls {roll}, {bonus}.", streams=("nuke",))
_WINGS_HIT = RollWording("Air wings: d{sides} rolls {roll}.", streams=("nuke",))


def fire(campaign: CommittedForces, orders: list[Order[Nuke]]) -> None:
    """All of a turn's nukes are in the air before any lands."""
    turn, flying = campaign.turn, []
    for order in turn.lawful(orders, check_strike):
        forces = turn.game.nations[order.nation].forces
        flying.append((order, fired := min(order.command.count, forces[Arm.NUKE])))
        forces[Arm.NUKE] -= fired
    for order, number in flying:
        land = turn.game.territories[order.command.territory]
        salvo = [o for o in turn.orders_of(order.nation, Nuke) if o.command.territory == land.name]
        identity, rerolls = ("nuke", order.nation, land.name), order.ruling.rerolls
        dice = turn.dice.stream(*identity, rerolls=rerolls, orders=salvo)
        stories = [_land(campaign, order, land, dice) for _ in range(number)]
        status = Status.FAILED if order.ruling.forced is False else Status.DONE
        turn.settle(order, status, " ".join(stories[:20]))


def check_strike(turn: Turn, order: Order[Nuke]) -> None:
    game, nation = turn.game, turn.game.nations[order.nation]
    land, held = game.territories[order.command.territory], nation.forces[Arm.NUKE]
    if land.is_sea:
        raise Refused("CW-86", f"{land.name} is a sea zone, and a nuke needs a territory")
    limits.check_nuke_firing(game, order)
    if land.owner == nation.name:
        forbid(order, "CW-86", f"{nation.name} holds {land.name} itself")
    elif land.owner:
        check_at_war(game, order, land)
    if order.command.count > held and not (held and order.ruling.allow):
        reason = f"{nation.name} has {english.some(held, 'nuke')} left"
        raise Refused("CW-85", reason, private=True)


def _land(campaign: CommittedForces, order: Order[Nuke], land: Territory, dice: Stream) -> str:
    turn, dud = campaign.turn, order.ruling.forced is False
    blast = NukeDice(campaign, land, order.nation, dice)
    if not dud:
        blast.go_off(order.ruling.modifier)
    effects = (
        "By the GM's ruling it fails"
        if dud
        else f"It {english.join(blast.effects()) or 'finds nothing to destroy'}"
    )
    story = f"{order.nation} fires a nuke at {english.sentence(land.name)} {effects}."
    turn.events.append(
        Battle(
            rule="CW-86",
            story=story,
            theatre="Nuclear",
            place=land.name,
            attacker=Side(nations=(order.nation,), forces="1 nuke", losses="none"),
            defender=Side(
                nations=(land.owner,) if land.owner else (),
                forces="none",
                losses=english.join(blast.destroyed) or "none",
            ),
            victor=Victor.DEFENDER if dud else Victor.ATTACKER,
            working=tuple(blast.working),
            raises_tension=bool(land.owner),
        )
    )
    return story


class NukeDice:
    """Every strike rolls the same dice in the same order, whatever there is to destroy."""

    def __init__(
        self, campaign: CommittedForces, land: Territory, firer: str, dice: Stream
    ) -> None:
        self._campaign, self._land = campaign, land
        self._dice, self._chances = dice.rolled_by(firer), dice.rolled_by(firer, needs=1)
        self._rules = campaign.turn.game.rules.nukes
        self.destroyed: list[str] = []
        self.working: list[str] = []
        self._ruin: list[str] = []

    def effects(self) -> list[str]:
        return ([f"destroys {english.join(self.destroyed)}"] if self.destroyed else []) + self._ruin

    def _chance(self, what: str, odds: int) -> bool:
        happens = one_in(odds, self._chances)
        self.working.append(f"{what}, at 1 in {odds}: {'yes' if happens else 'no'}.")
        return happens

    def _count(self, number: int, arm: Arm) -> int:
        if number:
            self.destroyed.append(english.count(number, arm.noun))
        return number

    def go_off(self, modifier: int) -> None:
        campaign, land, rules = self._campaign, self._land, self._rules
        game = campaign.turn.game
        die, bonus = self._dice.roll(rules.army_die), rules.army_bonus + modifier
        self.working.append(_ARMIES_HIT(sides=rules.army_die, roll=die, bonus=f"{bonus:+}"))
        self._count(campaign.destroy_armies(land, max(0, die + bonus)), Arm.ARMY)
        if self._chance("Air wings caught", rules.wing_odds):
            wings = self._dice.roll(rules.wing_die)
            self.working.append(_WINGS_HIT(sides=rules.wing_die, roll=wings))
            if land.owner:
                caught = self._count(
                    min(wings, campaign.idle(land.owner, Arm.AIR_WING)), Arm.AIR_WING
                )
                campaign.lose_wings(land.owner, caught, flying=False)
        if self._chance("A nuke caught", rules.nuke_odds) and land.owner:
            forces = game.nations[land.owner].forces
            ashore = forces[Arm.NUKE] - sum(nukes_aboard(game, land.owner).values())
            forces[Arm.NUKE] -= self._count(min(1, ashore), Arm.NUKE)
        self._wreck_infrastructure()
        if self._chance("Wasteland", rules.waste_odds) and not land.wasteland:
            land.wasteland = True
            self._ruin.append("leaves a wasteland")

    def _wreck_infrastructure(self) -> None:
        game, land, level = self._campaign.turn.game, self._land, self._rules.shipyard_left
        inland_capital = (
            not land.shipyard and land.owner and game.nations[land.owner].capital == land.name
        )
        if land.shipyard > level or (inland_capital and not game.coasts(land)):
            land.shipyard = level
            self._ruin.append(
                f"cuts the {'airbase' if inland_capital else 'shipyard'} to level {level}"
            )
