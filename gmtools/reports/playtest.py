"""What a simulated game comes to: its leaders, its stats, and how often each rule was at work."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from gmtools.autopilot.simulation import PlayedTurn
from gmtools.core.events import Battle, Event, Handover, Means, News, Topic
from gmtools.core.game import Game, Stance
from gmtools.core.orders import Status
from gmtools.core.own_state import Of
from gmtools.core.systems import System
from gmtools.core.territory import NationEliminated
from gmtools.mechanics.diplomacy.wars import WarDeclared
from gmtools.mechanics.own_rules.actions import Act
from gmtools.mechanics.own_rules.votes import Vote
from gmtools.mechanics.satisfaction.unrest import Desertion, RegimeFalls
from gmtools.reports import headlines
from gmtools.reports.own_stats import NUMBER
from gmtools.reports.privacy import Privacy
from gmtools.reports.standings import stats
from gmtools.reports.view import THE_GM, PastTurn, TurnView
from gmtools.turn import systems

ACTION, EVENT, MODIFIER, BUILT_IN = "Action", "Event", "Modifier", "Built in"
_HAPPENINGS: dict[str, tuple[System | None, type[Event]]] = {
    "A war is declared": (None, WarDeclared),
    "A battle is fought": (None, Battle),
    "A nation is eliminated": (None, NationEliminated),
    "Troops desert": (System.SATISFACTION, Desertion),
    "A regime falls": (System.SATISFACTION, RegimeFalls),
}
_SECESSION, _DEFCON = "Land secedes", "DEFCON moves"
_MEASURES = ("score", "income", "territory", "wealth")
"""What the standings rank by, in the sequence of `PastTurn.rank`."""


@dataclass
class Run:
    """One simulated game. Each dictionary of turns has every turn that was played."""

    stances: Mapping[str, Stance]
    leaders: dict[int, str] = field(default_factory=dict)
    """Who tops the standings. Where the first two are level, no one does."""
    leads: dict[int, float] = field(default_factory=dict)
    """The leader's `measure`, as a multiple of the runner-up's."""
    measure: str = ""
    world: dict[str, dict[int, float]] = field(default_factory=dict)
    """The wars, the nations that are out and DEFCON."""
    stats: dict[str, dict[str, dict[int, float]]] = field(default_factory=dict)
    """For each stat, its highest, median and lowest value, or the world's."""
    first_land: dict[str, int] = field(default_factory=dict)
    last_land: dict[str, int] = field(default_factory=dict)
    orders: Counter[tuple[str, Status | None]] = field(default_factory=Counter)
    chancy: set[str] = field(default_factory=set)
    """The kinds of order that hang on dice."""
    rules: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each was at work, by its kind and its name. Some never were."""
    nation_turns: int = 0
    victory: tuple[int, str] | None = None
    """The turn and the story of the first."""
    story: list[str] = field(default_factory=list)


def spread(numbers: Sequence[float]) -> dict[str, float]:
    return {"Highest": max(numbers), "Median": median(numbers), "Lowest": min(numbers)}


def sum_up(
    game: Game, stances: Mapping[str, Stance], turns: Iterable[PlayedTurn], with_story: bool
) -> Run:
    """`turns` play the game on as they are asked for."""
    run, book = Run(stances), game.own.rulebook
    kinds = {action.name: ACTION for action in book.actions.values() if not action.is_an_answer}
    kinds |= dict.fromkeys(sorted(book.event_names), EVENT)
    run.rules.update({(kind, name): 0 for name, kind in kinds.items()})
    for orders, record in turns:
        past = PastTurn(replace(record, events=record.events * with_story), None, Privacy())
        _note_standings(run, past)
        _note_events(run, game, record.turn, record.events)
        for (rule, _), turn in game.own.last_turns.items():
            if turn == record.turn and rule in kinds:
                run.rules[kinds[rule], rule] += 1
        for order in orders:
            command, kind = order.command, systems.kind_of(game.switches, order.command)
            name = command.action.name if isinstance(command, Act) else systems.order_name(kind)
            name = "vote" if isinstance(command, Vote) else name
            run.orders[name, record.memo.outcomes[order.key].status] += 1
            run.chancy.update([name] * command.rolls_dice)
        if with_story and (told := headlines.headlines(TurnView(past))[:3]):
            run.story.append(f"Turn {record.turn}: {' '.join(TurnView(past).told(told))}")
    for modifier in (each for found in book.modifiers.values() for each in found):
        run.rules[MODIFIER, modifier.name] = int(modifier.name in book.in_effect)
    return run


def _note_standings(run: Run, past: PastTurn) -> None:
    view, turn = TurnView(past, THE_GM), past.record.turn
    ranks = [past.rank(past.figures[nation.name]) for nation in view.nations[:2]]
    figures = [[-float(str(part)) for part in rank[: len(_MEASURES)]] for rank in ranks]
    run.leaders[turn] = view.nations[0].name if figures[:1] != figures[1:] else ""
    for measure, first, second in zip(_MEASURES, *figures, strict=True) if ranks[1:] else ():
        if first > 0 and second > 0:
            run.measure, run.leads[turn] = measure, first / second
            break
    run.nation_turns += len(view.nations)
    run.last_land = {name: nation.territories for name, nation in past.figures.items()}
    run.first_land = run.first_land or run.last_land
    out = sum(bool(held) and not run.last_land[name] for name, held in run.first_land.items())
    for name, count in (("Wars", len(view.wars)), ("Eliminated", out), ("DEFCON", view.defcon)):
        if count is not None:
            run.world.setdefault(name, {})[turn] = count
    values: dict[str, list[object]] = {}
    for nation in view.nations:
        for stat, value in stats(nation, with_class=False).items():
            values.setdefault(stat, []).append(value)
    for own in (own for own in view.stats if own.of is not Of.NATION and own.kind == NUMBER):
        values[f"{own.name} ({own.of.lower()})"] = list(own.values.values())
    for stat, found in values.items():
        if all(not isinstance(value, str | bool) for value in found) and found:
            numbers = [float(str(value or 0)) for value in found]
            lines = spread(numbers) if found[1:] else {"Its value": numbers[0]}
            for line, number in lines.items():
                run.stats.setdefault(stat, {}).setdefault(line, {})[turn] = number


def _note_events(run: Run, game: Game, turn: int, events: tuple[Event, ...]) -> None:
    has = game.switches.has
    for name, (system, kind) in _HAPPENINGS.items():
        if has(system):
            run.rules[BUILT_IN, name] += sum(isinstance(event, kind) for event in events)
    if has(System.COVERT):
        handovers = (event for event in events if isinstance(event, Handover))
        run.rules[BUILT_IN, _SECESSION] += sum(e.means is Means.SECESSION for e in handovers)
    if levels := run.world.get("DEFCON"):
        run.rules[BUILT_IN, _DEFCON] += levels[turn] != levels.get(turn - 1, levels[turn])
    news = (event for event in events if isinstance(event, News) and event.topic is Topic.VICTORY)
    run.victory = run.victory or next(((turn, each.story) for each in news), None)
