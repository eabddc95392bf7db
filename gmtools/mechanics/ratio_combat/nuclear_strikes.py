"""RC-46: who may fire a nuke and which, and strikes on cities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from gmtools.core import territory
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.military import NUKES, Domain, RatedUnit, Stance, Trait
from gmtools.core.money import Money, exact, percent_of
from gmtools.core.orders import Command, Order, Status
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.diplomacy.wars import check_at_war
from gmtools.mechanics.ratio_combat import guests
from gmtools.mechanics.ratio_combat.battle.forces import BattleRole, Body, listed, shares, total
from gmtools.mechanics.ratio_combat.orders import Details, Group, StrategicStrike
from gmtools.mechanics.ratio_combat.unit_selection import Muster, UnitSelection, Want

CITY_KILLERS = frozenset({Trait.FISSION, Trait.FUSION})
_SHOWN = 60
"""The working shows no more warheads than this, one by one."""


def default_warhead(game: Game, nation: str, count: int) -> RatedUnit:
    """What a plain `nuke` is: the cheapest kind of which the nation has enough."""
    military = game.military
    kinds = [unit for unit in military.catalogue.values() if unit.traits & CITY_KILLERS]
    if not kinds:
        reason = "A warhead is used only on a missile: write, say, fire 1 SSM with Warhead X"
        raise Refused("MG-43", reason)
    return min(kinds, key=lambda u: (-min(count, military.count(nation, u.name)), u.cost, u.name))


def take(draft: UnitSelection, warhead: RatedUnit | None, count: int | None) -> list[Body]:
    """Nukes reach any target from wherever they are kept."""
    limits.check_nuke_firing(draft.game, draft.order)
    kind = warhead or default_warhead(draft.game, draft.nation, count or 1)
    unit = draft.game.military.catalogue[kind.name]
    return draft.take(Want(unit, Group(unit, count)), BattleRole.NUKE)


def arm(draft: UnitSelection) -> None:
    """Add to an operation the nukes that its order names."""
    ashore = not draft.target.is_sea and not draft.of(BattleRole.BEACH)
    for group in (group for group in draft.details.groups if group.kind is Domain.MUNITION):
        if (unit := group.unit) and Trait.ASW_NUKE in unit.traits and ashore:
            raise Refused("RC-29", f"The {unit.noun} is of use only at sea")
        take(draft, unit, group.count)


def stockpile(muster: Muster, nation: str, place: str) -> list[Body]:
    """The nukes that standing orders release. At sea, only an order that names the zone does."""
    game, bodies = muster.game, []
    for stance, traits in (
        (Stance.NUKES, NUKES - {Trait.AIR_NUKE}),
        (Stance.AIR_NUKES, {Trait.AIR_NUKE}),
    ):
        order = game.military.stance(nation, stance, place)
        if not order or not limits.may_fire_nukes(game):
            continue
        if stance is Stance.NUKES and game.territories[place].is_sea and not order.place:
            continue
        held = [
            body
            for store in muster.stations(nation, Domain.MUNITION)
            for body in muster.standing(nation, store, Domain.MUNITION, BattleRole.STOCKPILE)
            if body.unit.traits & traits and order.warhead in ("", body.unit.name)
            if game.territories[place].is_sea or not body.has(Trait.ASW_NUKE)
        ]
        left = order.limit or sum(body.count for body in held)
        for body in sorted(held, key=lambda body: body.unit.cost):
            bodies.append(replace(body, count=min(left, body.count)))
            left -= bodies[-1].count
    return bodies


@dataclass(eq=False)
class Salvo(UnitSelection):
    """Its bodies are the warheads, all of one kind."""

    order: Order[StrategicStrike]


def _lands(game: Game, command: StrategicStrike) -> list[Territory]:
    if command.nation:
        return game.holdings()[command.nation]
    return [game.territories[name] for name in command.targets]


def plan(muster: Muster, order: Order[StrategicStrike]) -> Salvo:
    """Check a strike on cities, and set its warheads aside."""
    game, command = muster.game, order.command
    if not (lands := _lands(game, command)):
        raise Refused("RC-46", f"{command.nation} holds no land")
    if command.warhead and not command.warhead.traits & CITY_KILLERS:
        raise Refused("RC-46", f"The {command.warhead.noun} is of no use against cities")
    for land in lands:
        if land.owner == order.nation:
            forbid(order, "RC-46", f"{order.nation} holds {land.name} itself")
        elif not land.owner:
            forbid(order, "RC-46", f"{land.name} is neutral, and has no income to lose")
        else:
            check_at_war(game, order, land)
    salvo = Salvo(muster, order, lands[0], Details())
    take(salvo, command.warhead, command.count * (len(command.targets) or 1))
    return salvo


def _worth(game: Game, land: Territory) -> Money:
    if game.switches.has(System.TREASURY):
        return territory.share(game, land)
    return int(not land.wasteland)


def _hit(game: Game, land: Territory, percent: int) -> tuple[Money, str]:
    """What is told leaves out secret income (TN-10). Under IP the land is laid waste."""
    if not game.switches.has(System.TREASURY):
        land.wasteland = True
        return 0, f"{land.name} is left a wasteland."
    before = territory.known_share(game, land)
    lost = percent_of(before, percent)
    territory.ruin(game, land, percent_of(territory.share(game, land), percent))
    return lost, f"{land.name}: {percent}% of {game.money(before)} is {game.money(lost)}."


@dataclass
class _Blow:
    """TN-14: all that one nation's strategic strikes do to one territory."""

    warheads: Counter[RatedUnit] = field(default_factory=Counter)
    lost: Money = 0
    working: list[str] = field(default_factory=list)
    orders: list[Order[StrategicStrike]] = field(default_factory=list)


def _aims(game: Game, salvo: Salvo) -> Iterator[tuple[Territory, int]]:
    """Where a salvo's warheads fall, and how many. Each is chosen once the last has landed."""
    command, fired = salvo.order.command, total(salvo.bodies)
    lands = _lands(game, command)
    if not command.nation:
        yield from zip(lands, shares(fired, [fired] * len(lands)), strict=True)
        return
    shots = min(fired, _SHOWN * len(lands))
    for left in range(shots, 0, -1):
        target = (min if command.least else max)(lands, key=lambda land: _worth(game, land))
        yield target, 1 if left > 1 else fired - shots + 1


def land(turn: Turn, salvos: Sequence[Salvo]) -> None:
    """Do the salvos' damage, and tell of it territory by territory."""
    game, blows = turn.game, dict[tuple[str, str], _Blow]()
    salvos = [salvo for salvo in salvos if not turn.fails_by_ruling(salvo.order)]
    for salvo in salvos:
        percent = max(0, min(100, game.rules.ratio.nuclear.ruin + salvo.order.ruling.modifier))
        for target, count in (aim for aim in _aims(game, salvo) if aim[1]):
            blow = blows.setdefault((salvo.order.nation, target.name), _Blow())
            blow.warheads[salvo.bodies[0].unit] += count
            blow.orders.append(salvo.order)
            for amount, line in (_hit(game, target, percent) for _ in range(min(count, _SHOWN))):
                blow.lost = exact(blow.lost + amount)
                blow.working.append(line)
    stories: dict[str, list[str]] = {}
    for (nation, name), blow in sorted(blows.items()):
        story = _tell(turn, nation, game.territories[name], blow)
        for key in {order.key for order in blow.orders}:
            stories.setdefault(key, []).append(story)
    for salvo in salvos:
        order, command = salvo.order, salvo.order.command
        short = total(salvo.bodies) < command.count * (len(command.targets) or 1)
        result = " ".join((*stories[order.key][:_SHOWN], _proposals(game, order))).rstrip()
        turn.settle(order, Status.PARTIAL if short else Status.DONE, result)


def _tell(turn: Turn, nation: str, target: Territory, blow: _Blow) -> str:
    """Log a blow, and give its story."""
    game, warheads = turn.game, listed(blow.warheads.items())
    guests.draw_in(turn, [nation], target)
    proposals = max(_proposals(game, order) for order in blow.orders)
    story = f"{nation} fires {warheads} at the cities of {target.name}."
    if target.owner and game.switches.has(System.TREASURY):
        story += f" {target.owner} loses {game.money(blow.lost)} of income for good."
    battle = Battle(
        rule="RC-46",
        story=f"{story} {proposals}".rstrip(),
        theatre="Nuclear",
        place=target.name,
        attacker=Side.of([nation], warheads),
        defender=Side.of([target.owner]),
        victor=Victor.ATTACKER,
        working=tuple(blow.working[:_SHOWN]),
        proposals=proposals,
        raises_tension=True,
    )
    turn.announce(battle)
    return story


def _proposals(game: Game, order: Order[Command]) -> str:
    if not game.switches.has(System.TREASURY):
        return 'Proposal (RC-46): wasteland is left, unless the GM rules "fail".'
    if order.ruling.modifier:
        return ""
    return (
        f"Proposal (RC-46): each warhead takes {game.rules.ratio.nuclear.ruin}% of what is"
        " left of its target's share, unless the GM rules a modifier such as +25."
    )
