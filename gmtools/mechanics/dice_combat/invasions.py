"""CW-20, CW-21, CW-30 to CW-34: the land phase: who fights whom, and the land changing hands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from gmtools import english
from gmtools.core import combat, territory
from gmtools.core.adjusted import announce_battle
from gmtools.core.dice import RollWording
from gmtools.core.events import EVERYONE, Battle, Bid, Means, NeutralInvaded, Side, Topic, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.orders import Command, Order, Ruling, Status, ruling_on
from gmtools.core.prospects import Prospects
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Turn
from gmtools.core.units import Arm, Stats
from gmtools.mechanics.dice_combat import defenders, land_battle, prospects
from gmtools.mechanics.dice_combat.committed_forces import (
    AttackedTerritory,
    CommittedForces,
    Contingent,
)
from gmtools.mechanics.dice_combat.land_battle import Army, Melee, modifiers, with_own_modifiers

Allies = list[Contingent]
"""One side, its largest contingent first."""


def line_up(turn: Turn, front: AttackedTerritory) -> list[Allies]:
    """The sides that attack a territory, in drawn order. One that the GM rules to win is first."""
    groups = combat.form_sides(turn.game.diplomacy, _largest_first(turn, front))
    sides = {group[0]: [front.contingents[nation] for nation in group] for group in groups}
    drawn = turn.dice.drawn_order(
        sides, "attack", front.land.name, orders=lambda n: orders_of(sides[n])
    )
    return sorted(
        (sides[leader] for leader in drawn), key=lambda side: not joint_ruling(side).forced
    )


def orders_of(side: Allies) -> list[Order[Command]]:
    return [order for contingent in side for order in contingent.orders]


def joint_ruling(side: Allies) -> Ruling:
    return sum((ruling_on(contingent.orders) for contingent in side), Ruling())


def _largest_first(turn: Turn, front: AttackedTerritory) -> list[str]:
    """Ties are drawn only among those who have an ally here: for the rest they do not matter."""
    diplomacy, contingents = turn.game.diplomacy, front.contingents
    ranked: list[str] = []
    by_size = sorted(contingents, key=lambda nation: (-contingents[nation].armies, nation))
    for _, group in groupby(by_size, key=lambda nation: contingents[nation].armies):
        tied = list(group)
        allies = [n for n in tied if any(diplomacy.allied(n, other) for other in contingents)]
        ranked += turn.dice.drawn_order(
            allies, "lead", front.land.name, orders=lambda n: contingents[n].orders
        )
        ranked += [nation for nation in tied if nation not in allies]
    return ranked


def share_losses(units: Mapping[str, int], losses: int) -> Counter[str]:
    """Allies lose units by turns, the largest first, for as long as each has any."""
    lost: Counter[str] = Counter()
    while losses:
        standing = [nation for nation in units if lost[nation] < units[nation]][:losses]
        laps = min(losses // len(standing), *(units[n] - lost[n] for n in standing))
        lost.update(dict.fromkeys(standing, laps))
        losses -= laps * len(standing)
    return lost


def _ships_in_support(
    game: Game, land: Territory, side: Sequence[str], foes: Sequence[str]
) -> list[Stats]:
    """Those of the side and of its allies, but not of an ally of both."""

    def sides_with(nation: str, nations: Sequence[str]) -> bool:
        return any(nation == other or game.diplomacy.allied(nation, other) for other in nations)

    supporting = []
    for fleet in game.afloat():
        friendly = fleet.nation in side or (
            sides_with(fleet.nation, side) and not sides_with(fleet.nation, foes)
        )
        if friendly and fleet.zone in land.borders:
            for ship in fleet.active_ships():
                supporting.append(game.stats(fleet.nation, ship.unit))
                ship.hidden = ship.hidden and not supporting[-1].bombardment
    return supporting


def attacking_force(game: Game, front: AttackedTerritory, side: Allies, ruling: Ruling) -> Army:
    names, holder = [c.nation for c in side], [front.land.owner] if front.land.owner else []
    ships = _ships_in_support(game, front.land, names, holder)
    support = max(game.stats(c.nation, Arm.AIR_WING).army_support if c.wings else 0 for c in side)
    added = modifiers(game, names[0], True, ships, ruling.modifier)
    army = Army(sum(c.armies for c in side), added, sum(c.helicopters for c in side), support)
    return with_own_modifiers(game, army, names[0], True, front.land.owner, front.land.name)


def defending_force(
    campaign: CommittedForces, front: AttackedTerritory, side: Allies, guards: Allies
) -> Army:
    """CW-32: the largest of the `guards` lends its modifiers. The helicopters are the owner's."""
    game, owner = campaign.turn.game, front.land.owner
    armies, names = front.garrison + sum(guard.armies for guard in guards), _names(front, guards)
    if not owner or not armies:
        return Army(armies)
    ships = _ships_in_support(game, front.land, names, [contingent.nation for contingent in side])
    support = game.stats(owner, Arm.AIR_WING).army_support
    idle = min(campaign.idle(owner, Arm.AIR_WING), armies) if support else 0
    helicopters = campaign.able_to_reach(owner, front.land, idle)
    added = modifiers(game, names[0], False, ships, joint_ruling(guards).modifier)
    army = Army(armies, added, helicopters, support)
    return with_own_modifiers(game, army, names[0], False, side[0].nation, front.land.name)


def _names(front: AttackedTerritory, guards: Allies) -> list[str]:
    """The defending nations, with the land's owner even if it has no army there."""
    return list(dict.fromkeys((*(guard.nation for guard in guards), front.land.owner)))


_APPEAL = RollWording(
    "Invaded, {territory} looks to {nation} for protection."
    " Rolled {roll} on d100, needing {needed} or less: it {outcome} {fate}.",
    streams=("liberation",),
    successes=("joins",),
    failures=("stays",),
)
_armies = partial(english.if_any, noun="army")


def _send_home(turn: Turn, contingent: Contingent, rule: str, story: str, *names: str) -> None:
    turn.tell(Topic.WAR, rule, story, contingent.nation, names=names)
    contingent.settle(turn, Status.FAILED, f"{story} ({rule})")


def _enemies_of(turn: Turn, holder: str, side: Allies, rule: str, change: str) -> Allies:
    """`change` says how the land got a new holder. Only its enemies go on; the rest go home."""
    staying = [each for each in side if turn.game.diplomacy.at_war(each.nation, holder)]
    for contingent in (each for each in side if each not in staying):
        armies = f"the armies of {contingent.nation}, which is not at war with it"
        _send_home(turn, contingent, rule, f"{change}, and {armies}, go home", holder)
    return staying


def _seek_protector(campaign: CommittedForces, front: AttackedTerritory) -> None:
    turn, land, diplomacy = campaign.turn, front.land, campaign.turn.game.diplomacy
    if land.owner or any(
        ruling_on(invader.orders).forced for invader in front.contingents.values()
    ):
        return
    enemies = {e for invader in front.contingents for e in diplomacy.partners(invader, Bond.WAR)}
    chances = {nation: chance for nation in enemies if (chance := _chance(campaign, front, nation))}
    # TN-10: a chance that hangs on a secret fleet would give that fleet away.
    unseen = {n for n in chances if chances[n] > _chance(campaign, front, n, known_only=True)}
    for nation in turn.dice.drawn_order(chances, "liberation", land.name, secret=bool(unseen)):
        roll = turn.dice.stream("liberation", nation, land.name, secret=nation in unseen).roll(100)
        won = roll <= chances[nation]
        outcome, fate = (_APPEAL.successes[0], nation) if won else (_APPEAL.failures[0], "neutral")
        appeal = partial(_APPEAL, territory=land.name, nation=nation, outcome=outcome, fate=fate)
        turn.events.append(
            Bid(
                rule="CW-21",
                story=appeal(roll=roll, needed=chances[nation]),
                audience=(nation,) if nation in unseen else EVERYONE,
                nation=nation,
                territory=land.name,
                means=Means.LIBERATION,
                chance=chances[nation],
                roll=roll,
                won=won,
            )
        )
        if won:
            story = f"{land.name} joins {nation} for protection"
            means = Means.UNTOLD if nation in unseen else Means.LIBERATION
            territory.hand_over(turn, land, nation, means, "CW-21", story)
            if own := front.contingents.pop(nation, None):
                own.settle(turn, Status.DONE, f"{land.name} joined {nation} with no fight (CW-21)")
            invaders, change = list(front.contingents.values()), f"{land.name} joins {nation}"
            staying = _enemies_of(turn, nation, invaders, "CW-21", change)
            front.contingents = {contingent.nation: contingent for contingent in staying}
            return


def _chance(
    campaign: CommittedForces, front: AttackedTerritory, nation: str, known_only: bool = False
) -> int:
    rules = campaign.turn.game.rules.expansion
    by_land = rules.liberation_by_land if nation in front.neighbours else 0
    fleets = campaign.fleets_offshore(nation, front.land)
    offshore = any(not (known_only and fleet.unseen) for fleet in fleets)
    return max(by_land, rules.liberation_by_sea if offshore else 0)


def fight(campaign: CommittedForces) -> None:
    """Fight the land battle for each attacked territory, and hand over what is taken."""
    turn, fronts = campaign.turn, [campaign.fronts[name] for name in sorted(campaign.fronts)]
    defenders.take_up_posts(campaign)
    for front in fronts:
        front.garrison = 0 if front.land.owner else campaign.garrison(front.land)
        _set_out(campaign, front)
        for nation in () if front.land.owner else sorted(front.contingents):
            story = f"{nation} invades {front.land.name}."
            turn.announce(NeutralInvaded(rule="CW-88", story=story))
        _seek_protector(campaign, front)
    defenders.deploy(campaign, fronts)
    for front in fronts:
        first_owner = front.land.owner
        for side in line_up(turn, front):
            if (holder := front.land.owner) != first_owner:
                change = f"{holder} takes {front.land.name} first"
                side = _enemies_of(turn, holder, side, "CW-34", change)
            if side:
                _assault(campaign, front, side)


def _set_out(campaign: CommittedForces, front: AttackedTerritory) -> None:
    """Strikes may have left an attack with no armies, or a landing with no fleet."""
    for nation, contingent in list(front.contingents.items()):
        stranded = contingent.by_sea and not campaign.can_land(nation, front.land)
        if stranded or not contingent.armies:
            lost = (
                "fleet that was to land it is sunk" if stranded else "armies for it are destroyed"
            )
            story = f"The attack of {nation} on {front.land.name} is called off, since the {lost}"
            _send_home(campaign.turn, front.contingents.pop(nation), "CW-33", story)
        elif contingent.by_sea:
            fleets = campaign.fleets_offshore(nation, front.land)
            for ship in fleets[0].ships if all(fleet.unseen for fleet in fleets) else ():
                ship.hidden = False


def _assault(campaign: CommittedForces, front: AttackedTerritory, side: Allies) -> None:
    turn, game, land, leader = campaign.turn, campaign.turn.game, front.land, side[0].nation
    guards = defenders.line_up(campaign, front, [contingent.nation for contingent in side])
    theirs, names = joint_ruling(guards), _names(front, guards)
    holds = Ruling(forced=False if theirs.forced else None, rerolls=theirs.rerolls)
    ruling = joint_ruling(side) + holds
    orders = [order for order in orders_of(side + guards) if not order.secret]
    attacker = attacking_force(game, front, side, ruling)
    defender = defending_force(campaign, front, side, guards)
    if ruling.forced is None:
        dice = turn.dice.stream("battle", leader, land.name, rerolls=ruling.rerolls, orders=orders)
        hands = dice.rolled_by(leader, names[0])
        melee = land_battle.fight(attacker, defender, game.rules.land, hands)
        working = in_full = list(land_battle.working(attacker, defender, melee, game.rules.land))
        if attacker.own.is_secret or defender.own.is_secret:
            working = list(
                land_battle.working(attacker, defender, melee, game.rules.land, veiled=True)
            )
    else:
        melee = Melee(attacker.units, 0) if ruling.forced else Melee(0, defender.units)
        verdict = "succeeds" if ruling.forced else "fails"
        working = in_full = [f"The GM rules that the attack {verdict}."]
    lost, killed = attacker.units - melee.attackers_left, defender.units - melee.defenders_left
    won = melee.attackers_left > 0
    battle = Battle(
        rule="CW-34" if len(side) > 1 else "CW-31" if defender.units else "CW-32",
        story=_story(front, side, guards, won, lost, killed),
        theatre="Land",
        place=land.name,
        attacker=_side([contingent.nation for contingent in side], attacker, lost),
        defender=_side(names, defender, killed),
        victor=Victor.ATTACKER if won else Victor.DEFENDER,
        working=tuple(working),
        raises_tension=bool(land.owner),
    )
    announce_battle(turn, battle, in_full, (attacker.own, defender.own))
    if melee.morale:
        basis = partial(prospects.on_land, attacker, defender, game.rules.land)
        turn.announce(Prospects.of(basis, [dice.label], (), (attacker.own, defender.own)))
    armies = share_losses({c.nation: c.armies for c in side}, lost)
    flown = {contingent.nation: contingent.helicopters for contingent in side}
    wings = share_losses(flown, min(attacker.helicopters, lost))
    for contingent in side:
        game.nations[contingent.nation].forces[Arm.ARMY] -= armies[contingent.nation]
        campaign.lose_wings(contingent.nation, wings[contingent.nation], flying=True)
        contingent.settle(turn, Status.DONE if won else Status.FAILED, battle.story)
    for guard in guards:
        guard.settle(turn, Status.FAILED if won else Status.DONE, battle.story)
    _bury_defenders(campaign, front, guards, defender, killed)
    if won:
        territory.conquer(turn, land, leader, "CW-31")
        front.defenders = {leader: Contingent(leader, False, side[0].armies - armies[leader])}


def _bury_defenders(
    campaign: CommittedForces, front: AttackedTerritory, guards: Allies, force: Army, fallen: int
) -> None:
    """The garrison falls first. It is whole again next turn (CW-20)."""
    of_garrison, downed = min(fallen, front.garrison), min(fallen, force.helicopters)
    front.garrison -= of_garrison
    lost = share_losses({guard.nation: guard.armies for guard in guards}, fallen - of_garrison)
    for guard in guards:
        guard.armies -= lost[guard.nation]
        campaign.turn.game.nations[guard.nation].forces[Arm.ARMY] -= lost[guard.nation]
    if owner := front.land.owner:
        campaign.lose_wings(owner, downed, flying=False)
        campaign.wings_out[owner] += force.helicopters - downed
        campaign.show_wings(owner, all_of_them=False)


def _side(nations: list[str], force: Army, lost: int) -> Side:
    wings = english.if_any(min(force.helicopters, lost), "air wing")
    return Side.of(
        nations, _armies(force.units), english.join(filter(None, (_armies(lost), wings)))
    )


def _story(
    front: AttackedTerritory, side: Allies, posted: Allies, won: bool, lost: int, killed: int
) -> str:
    land, leader = front.land, side[0].nation
    who = english.join(contingent.nation for contingent in side)
    sent = english.join(f"{contingent.armies:,}" for contingent in side)
    noun = "army" if sent == "1" else "armies"
    opening = f"{who} {'attack' if len(side) > 1 else 'attacks'} {land.name} with {sent} {noun}"
    opening += ", from the sea" if all(contingent.by_sea for contingent in side) else ""
    guards = [f"a garrison of {front.garrison:,}"] if front.garrison else []
    guards += (f"{_armies(guard.armies)} of {guard.nation}" for guard in posted)
    if not guards and won:
        held = f" by {land.owner}" if land.owner else ""
        return english.sentence(f"{opening}. Left undefended{held}, it falls to {leader}")
    opening = english.sentence(opening + (f", against {english.join(guards)}" if guards else ""))
    if won:
        cost = f"losing {_armies(lost)}" if lost else "without loss"
        return f"{opening} {leader} takes it, {cost}."
    cost = f"lose {killed:,}" if killed else "lose nothing"
    return f"{opening} The attackers are wiped out, and the defenders {cost}."
