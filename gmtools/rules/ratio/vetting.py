"""What can be judged only once every order is known and every move is made."""

from copy import deepcopy
from fractions import Fraction

from gmtools.model.catalogue import Rating, Trait
from gmtools.model.events import Topic
from gmtools.rules.ratio import defence, invasions
from gmtools.rules.ratio.battle import air, land
from gmtools.rules.ratio.battle.fight import Fight
from gmtools.rules.ratio.battle.forces import AFLOAT, TROOPS, Body, Role
from gmtools.rules.ratio.campaign import Campaign, Force
from gmtools.rules.ratio.planning import Plan
from gmtools.rules.state import Refused


def _refuse(campaign: Campaign, plan: Plan, refusal: Refused) -> None:
    campaign.turn.refuse(plan.order, refusal)
    campaign.muster.release(plan.bodies)
    plan.bodies = []


def vet(campaign: Campaign) -> None:
    """Units whose order is refused are free to defend."""
    _find_fleets(campaign)
    defence.assign_cover(campaign)
    refused = [
        (plan, refusal)
        for name, forces in invasions.by_target(campaign).items()
        for force in forces
        for plan, refusal in _impossible(campaign, name, force)
    ]
    for plan, refusal in refused:
        _refuse(campaign, plan, refusal)
    _meet_head_on(campaign)
    defence.assign_cover(campaign)


def _find_fleets(campaign: Campaign) -> None:
    game, plans = campaign.turn.game, campaign.open_plans()
    for plan in plans:
        nation = plan.order.nation
        coming = any(
            other.zone == plan.zone
            and other.of(*AFLOAT)
            and game.diplomacy.at_war(nation, other.order.nation)
            for other in plans
        )
        there = defence.at_sea(game, [plan.zone], [nation], plan.order.ruling.allow)
        if plan.target.is_sea and not coming and not there:
            _refuse(
                campaign,
                plan,
                Refused("RC-20", f"No enemy of {nation} has ships in {plan.zone}"),
            )


def _impossible(campaign: Campaign, name: str, force: Force) -> list[tuple[Plan, Refused]]:
    """RC-08, RC-27. A drop that is part of a wider attack, and has an escort, may try its luck."""
    game = campaign.turn.game
    attacker, defender, _ = invasions.sides(campaign, game.territories[name], force)
    if force.ruling.allow or force.ruling.forced:
        return []
    if attacker.of(Role.DROP) and not (
        attacker.of(Role.ESCORT) and attacker.of(Role.LINE, Role.BEACH)
    ):
        fight, pair = Fight(game.rules.ratio, None), deepcopy((attacker, defender))
        if not land.may_drop(fight, air.contest(fight, *pair), *pair):
            escort = (
                "its escort would not win it" if attacker.of(Role.ESCORT) else "it has no escort"
            )
            reason = f"A drop needs at least partial air superiority over {name}, and {escort}"
            refusal = Refused("RC-08", reason, private=True)
            return [(plan, refusal) for plan in force.plans if plan.of(Role.DROP)]
    guns = any(body.has(Trait.SHORE_DEFENCE) for body in defender.bodies)
    assault = [b for b in attacker.of(*TROOPS) if b.role is not Role.BEACH or b.has(Trait.MARINE)]
    if (guns or defender.of(Role.LINE)) and not assault and game.military.with_trait(Trait.MARINE):
        reason = (
            f"These troops come by sea, and only marines can assault the defended coast of {name}"
        )
        return [(plan, Refused("RC-27", reason, private=True)) for plan in force.plans]
    return []


def _points(bodies: list[Body]) -> Fraction:
    points = (b.count * b.unit.rating(Rating.GROUND, attacking=True) * b.quality for b in bodies)
    return sum(points, Fraction(0))


def _meet_head_on(campaign: Campaign) -> None:
    """MG-35: of two attacks across one border, the weaker is caught at home, and defends."""
    crossing: dict[tuple[str, str], list[tuple[Plan, Body]]] = {}
    for plan in campaign.open_plans():
        for body in plan.of(Role.LINE):
            crossing.setdefault((body.place, plan.target.name), []).append((plan, body))
    for home, away in sorted(crossing):
        if home > away or (away, home) not in crossing:
            continue
        ours, theirs = (
            _points([b for _, b in crossing[way]]) for way in ((home, away), (away, home))
        )
        if ours == theirs:
            sent = {
                a: [p.order for p, _ in crossing[a, b]] for a, b in ((home, away), (away, home))
            }
            slower = campaign.turn.dice.drawn_order(sent, "head-on", orders=sent.__getitem__)[1]
        else:
            slower = home if ours < theirs else away
        for plan, body in crossing[(home, away) if slower == home else (away, home)]:
            _catch(campaign, plan, body)


def _catch(campaign: Campaign, plan: Plan, body: Body) -> None:
    if body not in plan.bodies:
        return
    plan.bodies.remove(body)
    campaign.muster.release([body])
    nation, place = plan.order.nation, body.place
    why = f"the attack from {plan.target.name} came first, so the troops in {place} defend (MG-35)"
    if why not in plan.shortfalls:
        plan.shortfalls.append(why)
        story = f"{nation} is caught in {place} as it sets out for {plan.target.name}, and defends"
        campaign.turn.tell(Topic.WAR, "MG-35", story, nation)
    if not plan.of(Role.LINE, Role.BEACH):
        campaign.settle([plan], False, "It was forestalled")
        campaign.muster.release(plan.bodies)
        plan.bodies = []
