"""CW-04 to CW-06: strikes, absence, disbanding, and the time between updates."""

from gmtools import english
from gmtools.core import territory
from gmtools.core.events import GM_ONLY, Means, News, Topic
from gmtools.core.game import NEUTRAL, Game, Nation, Standing
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Note
from gmtools.core.rule_values.nations import PlayerRules
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn


class NationDisbanded(News):
    rule: str = "CW-05"

    topic, weight = Topic.NATIONS, 60
    wording = "{nation} is disbanded"


class PlayerBanned(NationDisbanded):
    rule: str = "CW-04"

    title = "{nation} is dissolved"
    wording = title + ", and its player banned"


def is_suspended(nation: Nation, turn: int) -> bool:
    until = nation.conduct.suspended_until
    return until is not None and turn <= until


def enforce(turn: Turn) -> None:
    """Act on the strikes that the GM has given, and on the nations that the GM has put out."""
    holdings = turn.game.holdings()
    for name in sorted(turn.game.nations):
        nation = turn.game.nations[name]
        _apply_strikes(turn, nation)
        if nation.standing in (Standing.DISBANDED, Standing.BANNED) and (
            holdings[name] or nation.capital
        ):
            banned = nation.standing is Standing.BANNED
            end = PlayerBanned(nation=name) if banned else NationDisbanded(nation=name)
            turn.announce(end)
            for land in holdings[name]:
                story = f"{land.name} turns neutral"
                territory.hand_over(turn, land, NEUTRAL, Means.DISBANDING, end.rule, story)
            territory.wind_up(turn, nation)


def _apply_strikes(turn: Turn, nation: Nation) -> None:
    record, rules, now = nation.conduct, turn.game.rules.players, turn.game.turn
    new, record.strikes_applied = record.strikes > record.strikes_applied, record.strikes
    if not new or not nation.in_play:
        return
    if record.strikes >= rules.last_strike:
        nation.standing = Standing.BANNED
        return
    length = rules.first_strike if record.strikes == 1 else rules.second_strike
    record.suspended_until = now + length - 1
    strike = english.ordinal(record.strikes)
    story = f"{nation.name} is suspended for {english.count(length, 'turn')}, for a {strike} strike"
    turn.tell(Topic.NATIONS, "CW-04", story, nation.name)


def played(game: Game) -> set[str]:
    """The nations with a player. A game of IP that names no player has one for every nation,
    unless the autopilot is on.
    """
    named = {nation.name for nation in game.nations.values() if nation.player}
    has = game.switches.has
    return named if named or has(System.TREASURY) or has(System.AUTOPILOT) else set(game.nations)


def note_absences(turn: Turn) -> None:
    """A suspended player is not absent, nor is a country that has no player."""
    game = turn.game
    present = {o.author for o in turn.orders if not (o.by_rule or o.via or o.reason)}
    piloted = {order.nation for order in turn.orders if order.reason}
    turn.memo.on_autopilot = sorted(piloted - played(game))
    expected = played(game).difference(turn.memo.founded)
    for nation in game.nations_in_play():
        if nation.name in present or nation.name not in expected:
            nation.conduct.absent = 0
        elif not is_suspended(nation, game.turn):
            nation.conduct.absent += 1
        if nation.conduct.absent > game.rules.players.absence:
            story = (
                f"{nation.name} has been absent for {english.count(nation.conduct.absent, 'turn')}."
                " To disband it, set its Status on Nations to Disbanded"
            )
            turn.tell(Topic.ADVICE, "CW-05", story, nation.name, GM_ONLY)


def too_soon(hours: float, rules: PlayerRules) -> str | None:
    """A warning, if the last update was fewer hours ago than players were promised."""
    if hours >= rules.hours_apart:
        return None
    return f"The last turn was resolved less than {rules.hours_apart} hours ago (CW-06)."


NOTE = OrderKind(
    Note,
    examples={
        "note: the President tours the coast": "Kept, and not acted on.",
        "pass": "No orders this turn.",
        "SECRET: give 2 to Chile": (
            "The same as yes in the Secret column. Attacks, war and treaties are never secret."
        ),
    },
)
