"""RC-20: who meets whom at sea."""

from gmtools.model.commands.ratio import Mission
from gmtools.rules.ratio import shipping
from gmtools.rules.ratio.battle.forces import AFLOAT, total
from gmtools.rules.ratio.campaign import Campaign, Force
from gmtools.rules.ratio.engagement import Engagement
from gmtools.rules.ratio.planning import Plan


def put_to_sea(campaign: Campaign) -> None:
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
        shipping.sail(campaign.muster, plan.bodies, plan.zone)


def _starts_in(plan: Plan, zone: str) -> bool:
    return any(body.place == zone for body in plan.of(*AFLOAT))


def fight(campaign: Campaign) -> None:
    """In each zone, attacks on fleets come before landings, and the larger before the smaller."""
    for zone in sorted({plan.zone for plan in campaign.open_plans()} - {""}):
        plans = [
            p for p in campaign.open_plans() if p.zone == zone and p.mission is not Mission.SWEEP
        ]
        forces = sorted(campaign.forces(plans), key=_is_landing)
        met: set[Force] = set()
        for force in forces:
            force.plans = [plan for plan in force.plans if plan in campaign.open_plans()]
            if force.plans and force not in met:
                met.update(Engagement(campaign, zone, force, forces).fight())


def _is_landing(force: Force) -> bool:
    return all(plan.invades for plan in force.plans)
