"""TN-01: the sequence of the battles stage in combat by ratio."""

from typing import cast

from gmtools.model.commands import Command
from gmtools.model.commands.ratio import (
    Operation,
    Redeploy,
    SetStance,
    SpecialMission,
    StrategicStrike,
)
from gmtools.model.events import Battle
from gmtools.model.orders import Order
from gmtools.rules.ratio import (
    aftermath,
    invasions,
    moving,
    naval,
    planning,
    raids,
    standing,
    strategic,
    vetting,
)
from gmtools.rules.ratio.campaign import Campaign
from gmtools.rules.ratio.drafting import Draft
from gmtools.rules.ratio.missiles import strikes
from gmtools.rules.ratio.muster import Muster
from gmtools.rules.state import Turn


def fight(turn: Turn) -> None:
    aftermath.change_hands(turn)
    turn.carry_out(SetStance, standing.give)
    turn.carry_out(SpecialMission, standing.refer)
    campaign = Campaign(turn, Muster(turn.game))
    moves, salvos = _commit(campaign)
    for move in moves:
        moving.carry_out(turn, move)
    for move in moves:
        campaign.muster.release(move.bodies)
    vetting.vet(campaign)
    naval.put_to_sea(campaign)
    naval.fight(campaign)
    _nuclear_strikes(campaign, salvos)
    raids.fly(campaign)
    invasions.fight(campaign)
    aftermath.keep_afloat(turn, campaign.troubled)
    campaign.call_up_reserves()


def _commit(campaign: Campaign) -> tuple[list[Draft], list[strategic.Salvo]]:
    """TN-02: in each nation's own sequence, and from where its units stood as the stage began."""
    turn, muster, moves, salvos = campaign.turn, campaign.muster, [], []
    kinds: tuple[type[Command], ...] = (Operation, Redeploy, StrategicStrike)
    for order in turn.open_orders(*kinds):
        with turn.judging(order):
            if isinstance(order.command, Operation):
                campaign.plans.append(planning.plan(turn, muster, cast(Order[Operation], order)))
            elif isinstance(order.command, Redeploy):
                moves.append(moving.plan(muster, cast(Order[Redeploy], order)))
            else:
                salvos.append(strategic.plan(muster, cast(Order[StrategicStrike], order)))
    return moves, salvos


def _nuclear_strikes(campaign: Campaign, salvos: list[strategic.Salvo]) -> None:
    for salvo in salvos:
        strategic.launch(campaign.turn.game, salvo)
        campaign.muster.release(salvo.warheads)
    for salvo in salvos:
        strategic.land(campaign.turn, salvo)
    raids.nuke_troops(campaign)
    strikes.fire(campaign.turn)
    campaign.muster.recount()
    battles = (event for event in campaign.turn.events if isinstance(event, Battle))
    hit = (battle for battle in battles if battle.place in campaign.turn.game.territories)
    campaign.troubled |= {
        (n, b.place) for b in hit if b.defender.losses != "none" for n in b.defender.nations
    }
