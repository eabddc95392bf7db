"""RC-03 to RC-05, RC-09: what follows a land battle: advances and retreats."""

from dataclasses import dataclass, field

from gmtools.model.catalogue import Domain
from gmtools.model.commands.ratio import Tactic
from gmtools.model.game import Territory
from gmtools.model.orders import Call
from gmtools.rules import territory
from gmtools.rules.ratio import aftermath
from gmtools.rules.ratio.battle.fight import Fight
from gmtools.rules.ratio.battle.forces import TROOPS, Party, Role, named, shares, total
from gmtools.rules.ratio.battle.land import Invasion
from gmtools.rules.ratio.battle.table import Band
from gmtools.rules.ratio.campaign import Campaign, Force


@dataclass
class Front:
    """One invasion, from its battle to its telling. `sequel` is what followed the battle."""

    land: Territory
    owner: str
    force: Force
    fight: Fight
    attacker: Party
    defender: Party
    defenders: list[str]
    invasion: Invasion
    origins: list[str]
    sequel: list[str] = field(default_factory=list)


def advance(campaign: Campaign, front: Front) -> None:
    """The land goes to the nation that has the most troops left."""
    troops = front.attacker.of(*TROOPS)
    if front.invasion.band.won:
        taker = max(front.force.nations, key=lambda n: total(b for b in troops if b.nation == n))
        territory.conquer(campaign.turn, front.land, taker, "RC-05")
        for body in troops:
            campaign.muster.relocate(body, front.land.name)
        campaign.muster.release(troops)


def retreat(campaign: Campaign, front: Front) -> None:
    game, land = campaign.turn.game, front.land
    for nation in front.defenders if front.invasion.band.won else ():
        idle = campaign.muster.standing(nation, land.name, Domain.GROUND, Role.LINE)
        if not (survivors := named(idle)):
            continue
        refuge = "" if front.invasion.clash.cut_off else aftermath.way_out(game, nation, land)
        for body in idle:
            if refuge:
                campaign.muster.relocate(body, refuge)
            else:
                game.military.take(nation, body.unit.name, land.name, body.count)
        if refuge:
            front.sequel.append(f"{nation} falls back to {refuge} with {survivors}")
            continue
        why = (
            "cut off by airborne troops (RC-09)"
            if front.invasion.clash.cut_off
            else "with no retreat"
        )
        front.fight.note(f"{nation} also loses {survivors}, {why}.")
        front.sequel.append(f"The rest of the defenders are lost, {why}")
        front.defender.write_off(idle)


def _is_empty(campaign: Campaign, land: Territory) -> bool:
    return not campaign.turn.game.military.at(land.name, Domain.GROUND)


def _press_on(campaign: Campaign, party: Party, nation: str, land: Territory, rule: str) -> None:
    """Half of the victors, rounded down, go on with no further battle."""
    territory.conquer(campaign.turn, land, nation, rule)
    troops = [body for body in party.of(*TROOPS) if body.nation == nation]
    for body, count in zip(
        troops, shares(total(troops) // 2, [b.count for b in troops]), strict=True
    ):
        campaign.turn.game.military.move(nation, body.unit.name, (body.place, land.name), count)


def follow_through(campaign: Campaign, front: Front) -> None:
    game, land, band = campaign.turn.game, front.land, front.invasion.band
    if band is Band.COUNTER and land.owner and front.defender.of(Role.LINE):
        for origin in (game.territories[name] for name in front.origins):
            if (
                origin.owner in front.force.nations
                and land.name in origin.borders
                and _is_empty(campaign, origin)
            ):
                front.sequel.append(f"{land.owner} counter-advances into {origin.name}")
                _press_on(campaign, front.defender, land.owner, origin, "RC-03")
                return
    if band.won and front.owner:
        _go_deeper(campaign, front)


def _go_deeper(campaign: Campaign, front: Front) -> None:
    """RC-05, RC-12."""
    game, land, fight = campaign.turn.game, front.land, front.fight
    granted = Call.DEEPER in fight.ruling.calls
    crushing = front.invasion.band is not Band.ADVANCE and front.defender.forces()
    if not (granted or crushing or Tactic.BLITZKRIEG in front.attacker.tactics):
        return
    beyond = [game.territories[name] for name in sorted(land.borders)]
    weakest = min(
        (place for place in beyond if place.owner == front.owner),
        key=lambda place: sum(
            s.count - s.hidden for s in game.military.at(place.name, Domain.GROUND)
        ),
        default=None,
    )
    if weakest and granted:
        front.sequel.append(f"By the GM's ruling the advance goes on into {weakest.name}")
        _press_on(campaign, front.attacker, land.owner, weakest, "RC-05")
    elif weakest:
        fight.propose("RC-05", f'a deeper advance into {weakest.name}, if the GM rules "deeper"')
