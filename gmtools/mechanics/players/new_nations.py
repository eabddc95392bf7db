"""CW-01, CW-02: new nations, and the draw for their class."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

from gmtools import english
from gmtools.core import territory
from gmtools.core.dice import one_in
from gmtools.core.events import Headline, Means, News, Topic
from gmtools.core.game import Game, Nation, Power, Standing, Territory
from gmtools.core.turn_context import Turn
from gmtools.mechanics.defcon import limits
from gmtools.names import alphabetical


class NationFounded(News):
    land: tuple[str, ...]

    topic, rule = Topic.NATIONS, "CW-01"
    wording = "{nation} is founded in {land}"

    def headline(self) -> Headline:
        return Headline(46, f"{self.nation} enters the game", (self.nation,), "enter the game")

    def told_together(self, alike: Sequence[Self], nations: str) -> str:
        homes = english.join_clauses([each.fill("{nation} in {land}") for each in alike])
        return f"{len(alike):,} nations are founded: {homes}."


class NationRenamed(News):
    old: str
    name: str
    reason: str = ""

    topic, rule, weight = Topic.NATIONS, "TN-06", 58
    title = "{old} takes the name {name}"
    wording = "From next turn {old} is known as {name}{reason}"


class PlayerReplaced(News):
    player: str
    reason: str = ""

    topic, rule, weight = Topic.NATIONS, "TN-06", 45
    title = "{player} takes over {nation}"
    wording = title + "{reason}"


class ClassDrawn(News):
    power: Power
    gains: tuple[str, ...]
    falls_short: bool

    topic, rule = Topic.NATIONS, "CW-02"
    title = "{nation} is drawn as a {power}"
    wording = title + "{land}"

    @property
    def land(self) -> str:
        gained = self.fill(", and gains {gains}") if self.gains else ""
        return gained + ", but too little neutral land is left to make it one" * self.falls_short

    def headline(self) -> Headline | None:
        if self.power is not Power.SUPERPOWER:
            return None
        return Headline(50, self.fill(self.title), (self.nation,), "are drawn as Superpowers")


def settle_claims(turn: Turn) -> None:
    """Claims that clash never get here: they are shown to the GM when the workbook is read."""
    game = turn.game
    for nation in game.nations_in_play():
        free = [name for name in nation.claims if not game.territories[name].owner]
        if nation.standing is Standing.NEW and free:
            turn.announce(NationFounded(nation=nation.name, land=tuple(free)))
            for name in free:
                land, story = game.territories[name], f"{nation.name} claims {name}"
                territory.hand_over(turn, land, nation.name, Means.CLAIM, "CW-01", story)


def draw_is_to_come(game: Game) -> bool:
    switches = game.switches
    return switches.expansion and switches.power_draw and game.turn <= game.rules.powers.draw_turn


def draw_is_due(game: Game) -> bool:
    return draw_is_to_come(game) and game.turn == game.rules.powers.draw_turn


def draw_powers(turn: Turn) -> None:
    """CW-02: on the turn of the draw, give each nation a class by lot, and land to match it."""
    game, rules, holdings = turn.game, turn.game.rules.powers, turn.game.holdings()
    if not draw_is_due(game):
        return
    landed = (nation.name for nation in game.nations_in_play() if holdings[nation.name])
    drawn = turn.dice.drawn_order(landed, "power")
    is_large = len(drawn) >= rules.large_game
    superpowers = rules.many_superpowers if is_large else rules.few_superpowers
    classes = dict.fromkeys(drawn[:superpowers], Power.SUPERPOWER)
    for name in drawn[superpowers:]:
        major = one_in(rules.major_odds, turn.dice.stream("class", name).rolled_by(name, needs=1))
        classes[name] = Power.MAJOR if major else Power.REGIONAL
    sizes = {
        Power.REGIONAL: rules.regional,
        Power.MAJOR: rules.major,
        Power.SUPERPOWER: rules.superpower,
    }
    gains = _deal(turn, {name: sizes[classes[name]] for name in drawn}, holdings)
    for name in drawn:
        power, short = classes[name], len(holdings[name]) < sizes[classes[name]]
        turn.announce(
            ClassDrawn(nation=name, power=power, gains=(*gains[name],), falls_short=short)
        )
        turn.memo.powers[name] = limits.power_of(len(holdings[name]), rules)


def _deal(
    turn: Turn, sizes: dict[str, int], holdings: dict[str, list[Territory]]
) -> dict[str, list[str]]:
    """One territory each, round and round, until all are up to size or the land runs out."""
    game = turn.game
    gains: dict[str, list[str]] = {name: [] for name in sizes}
    waiting = list(sizes)
    while waiting := [name for name in waiting if len(holdings[name]) < sizes[name]]:
        for name in list(waiting):
            if land := _next_land(game, game.nations[name], holdings[name]):
                story = f"{land.name} goes to {name} in the draw"
                territory.hand_over(turn, land, name, Means.DRAW, "CW-02", story)
                holdings[name].append(land)
                gains[name].append(land.name)
            else:
                waiting.remove(name)
    return gains


def _next_land(game: Game, nation: Nation, held: list[Territory]) -> Territory | None:
    """The best neutral land. It must border the nation, or else have a coast."""

    def available(names: Iterable[str]) -> list[Territory]:
        lands = (game.territories[name] for name in names)
        neutral = (land for land in lands if not land.is_sea and not land.owner)
        return [
            land for land in neutral if nation.name in game.neighbours(land) or game.coasts(land)
        ]

    if home := available(nation.home_area):
        return home[0]
    rings = map(alphabetical, game.rings({land.name for land in held}))
    nearest = next(filter(None, map(available, rings)), [])
    # Of those equally near, the nearest to the capital, so that a nation grows compactly.
    inner = (land for ring in game.rings({nation.capital}) for land in nearest if land.name in ring)
    return next(chain(inner, nearest), None)
