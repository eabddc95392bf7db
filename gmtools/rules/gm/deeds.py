"""TN-06, TN-10: carries out one part of an order of the GM's, and tells those who may know."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gmtools.model.commands import decrees as c
from gmtools.model.events import EVERYONE, Means, Topic
from gmtools.model.game import Conduct, Game, Standing
from gmtools.model.orders import Status
from gmtools.names import fold
from gmtools.rules import territory
from gmtools.rules.gm import figures, grants
from gmtools.rules.gm.lots import Lot, Terms
from gmtools.rules.rulings import NO_STAT
from gmtools.rules.state import Refused, Turn


class Done(NamedTuple):
    """`result` is for the GM, and leaves no secret out."""

    result: str
    whole: bool = True


def for_each_nation(game: Game, deed: c.Decree) -> list[c.Decree]:
    if isinstance(deed, c.Grant) and not deed.nation:
        return [replace(deed, nation=nation.name) for nation in game.nations_in_play()]
    return [deed]


def carry_out(turn: Turn, deed: c.Decree, secret: bool, strict: bool) -> Iterator[Done]:
    """Yields as each half of a move is done. With `strict`, what would fall short is refused."""
    terms = Terms(secret, strict)
    if isinstance(deed, c.Reassign):
        terms = replace(terms, source=deed.taken)
        lot = _change(turn, deed.taken, Lot(deed.taken.quantity), terms)
        yield _report(turn, deed.taken, lot, terms)
        lot = _change(turn, deed.given, lot.in_secret() if secret else lot, terms)
        yield _report(turn, deed.given, lot, terms)
    elif isinstance(deed, c.Grant):
        lot = Lot(deed.quantity)
        lot = _change(turn, deed, lot.in_secret() if secret and not deed.taking else lot, terms)
        yield _report(turn, deed, lot, terms)
    else:
        story = _decide(turn, deed) + _because(deed)
        turn.tell(Topic.RULING, "TN-06", story, deed.nation, reveals=NO_STAT)
        yield Done(story)


def _change(turn: Turn, grant: c.Grant, lot: Lot, terms: Terms) -> Lot:
    """Take or give a lot, and return what was really taken or given."""
    if not turn.game.nations[grant.nation].in_play:
        raise Refused("TN-12", f"{grant.nation} is out of the game. Hand it some land first")
    match grant:
        case c.GrantMoney():
            return figures.money(turn, grant, terms, _story(grant, grant.what))
        case c.GrantFigure():
            return figures.figure(turn, grant, lot, terms)
        case c.GrantUnits():
            return grants.units(turn.game, grant, lot, terms)
        case c.GrantForces():
            return grants.forces(turn.game, grant, lot, terms)
    assert isinstance(grant, c.GrantUpgrade)
    return grants.upgrade(turn, grant, lot, terms)


def _story(grant: c.Grant, what: str) -> str:
    if grant.taking:
        return f"The GM takes {what} from {grant.nation}"
    return f"The GM grants {what} to {grant.nation}"


def _because(deed: c.Decree) -> str:
    return f" ({deed.reason})" if deed.reason else ""


def _report(turn: Turn, grant: c.Grant, lot: Lot, terms: Terms) -> Done:
    """The public hears only of the part that it knows of, and each nation only of its own half."""
    # A fine is told as it was ordered, or all would learn what the nation had.
    told = grant.quantity if isinstance(grant, c.GrantMoney) else lot.count
    hidden = told if terms.secret else lot.hidden
    where = f" in {grant.where}" if grant.where and not lot.berth else ""
    stories = []
    for quantity, aside in ((told - hidden, ""), (hidden, ", in secret")):
        if quantity:
            story = _story(grant, grant.so_many(quantity) + where) + lot.berth + aside
            stories.append(story := story + _because(grant))
            audience = (grant.nation,) if aside else EVERYONE
            turn.tell(
                Topic.RULING, "TN-06", story, grant.nation, audience, reveals=grants.stat_of(grant)
            )
    return Done(". ".join(filter(None, (*stories, lot.shortfall))), whole=not lot.shortfall)


def _decide(turn: Turn, deed: c.Decree) -> str:
    if isinstance(deed, c.HandOver):
        return _hand_over(turn, deed)
    if isinstance(deed, c.Rename):
        return _rename(turn, deed)
    assert isinstance(deed, c.ReplacePlayer)
    return _replace_player(turn, deed)


def _hand_over(turn: Turn, deed: c.HandOver) -> str:
    land, owner = turn.game.territories[deed.territory], deed.nation
    if land.is_sea:
        raise Refused("TN-06", f"{land.name} is a sea zone")
    state = f"held by {land.owner}" if land.owner else "neutral"
    if land.owner == owner:
        raise Refused("TN-06", f"{land.name} is already {state}")
    if deed.holder not in ("", land.owner):
        raise Refused("TN-06", f"{deed.holder} does not hold {land.name}, which is {state}")
    if owner and turn.game.nations[owner].standing in (Standing.DISBANDED, Standing.BANNED):
        raise Refused("CW-05", f"{owner} is out of the game. Clear its Status on Nations first")
    fate = f"passes to {owner}" if owner else "turns neutral"
    territory.hand_over(turn, land, owner, Means.RULING, "TN-06", f"{land.name} {fate}")
    return f"The GM hands {land.name} to {owner}" if owner else f"The GM makes {land.name} neutral"


def _rename(turn: Turn, deed: c.Rename) -> str:
    """Only announced here: the name changes on the sheets as the turn ends."""
    old, new = deed.nation, deed.name
    others = (n for n in turn.game.nations.values() if n.name != old)
    if rival := next((n for n in others if fold(new) in map(fold, (n.name, *n.aliases))), None):
        raise Refused("TN-06", f"{rival.name} already goes by that name")
    for earlier in turn.all_orders(c.Rename):
        outcome, rename = turn.memo.outcomes.get(earlier.key), earlier.command
        clash = rename.nation == old or fold(rename.name) == fold(new)
        if clash and outcome and outcome.status is Status.DONE:
            raise Refused("TN-06", f"{rename.nation} is being renamed {rename.name} this turn")
    return f"From next turn {old} is known as {new}"


def _replace_player(turn: Turn, deed: c.ReplacePlayer) -> str:
    """Strikes and absences are the player's, and do not stay with the nation."""
    nation = turn.game.nations[deed.nation]
    old, nation.player, nation.conduct = nation.player, deed.player, Conduct()
    return f"{nation.player} takes over {nation.name}" + (f" from {old}" if old else "")
