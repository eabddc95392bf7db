"""RC-46: nuclear strikes on cities."""

from collections import Counter
from dataclasses import dataclass

from gmtools import english
from gmtools.model.commands.ratio import Details, StrategicStrike
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.game import Game, Territory
from gmtools.model.money import Money, exact, percent_of
from gmtools.model.orders import Order, Status
from gmtools.model.systems import System
from gmtools.rules.hostilities import check_at_war
from gmtools.rules.ratio import arsenal
from gmtools.rules.ratio.battle.forces import Body, named, total
from gmtools.rules.ratio.drafting import Draft
from gmtools.rules.ratio.muster import Muster
from gmtools.rules.society import treasury
from gmtools.rules.state import Refused, Turn, forbid

_SHOWN = 60
"""The working shows no more warheads than this, one by one."""


@dataclass(frozen=True)
class Salvo:
    order: Order[StrategicStrike]
    warheads: list[Body]


def _lands(game: Game, command: StrategicStrike) -> list[Territory]:
    if command.nation:
        return game.holdings()[command.nation]
    return [game.territories[name] for name in command.targets]


def plan(muster: Muster, order: Order[StrategicStrike]) -> Salvo:
    game, command = muster.game, order.command
    if not (lands := _lands(game, command)):
        raise Refused("RC-46", f"{command.nation} holds no land")
    if command.warhead and not command.warhead.traits & arsenal.CITY_KILLERS:
        raise Refused("RC-46", f"The {command.warhead.noun} is of no use against cities")
    for land in lands:
        if land.owner == order.nation:
            forbid(order, "RC-46", f"{order.nation} holds {land.name} itself")
        elif not land.owner:
            forbid(order, "RC-46", f"{land.name} is neutral, and has no income to lose")
        else:
            check_at_war(game, order, land)
    draft = Draft(muster, order, lands[0], Details())
    count = command.count * (len(command.targets) or 1)
    return Salvo(order, arsenal.take(draft, command.warhead, count))


def launch(game: Game, salvo: Salvo) -> None:
    """All of a turn's warheads are in the air before any lands."""
    for body in salvo.warheads:
        game.military.take(body.nation, body.unit.name, body.place, body.count)


def _worth(game: Game, land: Territory) -> Money:
    if game.switches.has(System.TREASURY):
        return treasury.share(game, land)
    return int(not land.wasteland)


def _hit(game: Game, land: Territory, percent: int) -> tuple[Money, str]:
    """What is told leaves out secret income (TN-10). Under IP the land is laid waste."""
    if not game.switches.has(System.TREASURY):
        land.wasteland = True
        return 0, f"{land.name} is left a wasteland."
    before = treasury.known_share(game, land)
    lost = percent_of(before, percent)
    treasury.ruin(game, land, percent_of(treasury.share(game, land), percent))
    return lost, f"{land.name}: {percent}% of {game.money(before)} is {game.money(lost)}."


def land(turn: Turn, salvo: Salvo) -> None:
    game, order, command = turn.game, salvo.order, salvo.order.command
    if turn.fails_by_ruling(order):
        return
    percent = max(0, min(100, game.rules.ratio.nuclear.ruin + order.ruling.modifier))
    lands, fired = _lands(game, command), total(salvo.warheads)
    hits, lost, working = Counter[str](), dict[str, Money](), []
    for shot in range(min(fired, _SHOWN * len(lands))):
        target = lands[shot % len(lands)]
        if command.nation:
            target = (min if command.least else max)(lands, key=lambda land: _worth(game, land))
        amount, line = _hit(game, target, percent)
        hits[target.name] += 1
        lost[target.owner] = exact(lost.get(target.owner, 0) + amount)
        if shot < _SHOWN:
            working.append(line)
    story = _story(game, salvo, sorted(hits), lost)
    turn.memo.tension.battles += 1
    turn.events.append(
        Battle(
            rule="RC-46",
            story=story,
            theatre="Nuclear",
            place=english.join(sorted(hits)),
            attacker=Side(nations=(order.nation,), forces=named(salvo.warheads), losses="none"),
            defender=Side(nations=tuple(sorted(set(lost) - {""})), forces="none", losses="none"),
            victor=Victor.ATTACKER,
            working=tuple(working),
        )
    )
    short = fired < command.count * (len(command.targets) or 1)
    turn.settle(order, Status.PARTIAL if short else Status.DONE, story)


def _story(game: Game, salvo: Salvo, places: list[str], lost: dict[str, Money]) -> str:
    order = salvo.order
    story = f"{order.nation} fires {named(salvo.warheads)} at the cities of {english.join(places)}."
    if not game.switches.has(System.TREASURY):
        return f'{story} Proposal (RC-46): wasteland is left, unless the GM rules "fail".'
    for nation in sorted(set(lost) - {""}):
        story += f" {nation} loses {game.money(lost[nation])} of income for good."
    if order.ruling.modifier:
        return story
    return (
        f"{story} Proposal (RC-46): each warhead takes {game.rules.ratio.nuclear.ruin}% of what is"
        " left of its target's share, unless the GM rules a modifier such as +25."
    )
