"""OR-10: the GM's events, which are tried at the close of a turn or after a happening."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate

from gmtools import limits
from gmtools.core.events import EVERYONE, GM_ONLY, Audience, Topic
from gmtools.core.orders import Ruling
from gmtools.core.own_state import WORLD, Of, SeenBy
from gmtools.core.record_sheets import Cells
from gmtools.formulas import values
from gmtools.formulas.values import ONE, ZERO, OverLimit, Value
from gmtools.mechanics.own_rules import chances, effects, stories, telling
from gmtools.mechanics.own_rules.cells import RowCompiler
from gmtools.mechanics.own_rules.compiled import Cause, Compiled, Formula, key_of
from gmtools.mechanics.own_rules.context import NATION, PLACE, TARGET, Context, both
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope, Variable
from gmtools.mechanics.own_rules.happenings import Happening, Occasion
from gmtools.mechanics.own_rules.sheets import Events
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.mechanics.own_rules.stories import Template
from gmtools.mechanics.own_rules.trials import Effects, Trial


@dataclass(frozen=True, eq=False)
class OwnEvent(Compiled):
    name: str
    when: Happening
    of: Of
    condition: Formula | None
    chance: Formula | None
    table: str
    weight: Formula | None
    once: bool
    effects: Effects
    story: Template | None
    seen_by: SeenBy
    is_a_headline: bool


Table = list[OwnEvent]
"""The rows of which one is drawn. An event with no Table is alone in one."""
_WITHOUT_A_PLACE = (
    Happening.WAR_DECLARED,
    Happening.WAR_SUFFERED,
    Happening.PEACE_MADE,
    Happening.REGIME_FALLEN,
)


def _read(row: Cells, dictionary: Dictionary) -> OwnEvent:
    cells, when = RowCompiler(row, dictionary), row[Events.when]
    scope = Scope(row[Events.subjects].of)
    if when is not Happening.EACH_TURN:
        scope = scope.having(Variable("Target", Of.NATION), Variable("Place", Of.TERRITORY))
        scope = scope if scope.of is Of.NATION else scope.having(Variable("Nation", Of.NATION))
    if scope.of is Of.TERRITORY and when in _WITHOUT_A_PLACE:
        row.problem(Events.subjects, f"{when} happens in no territory. Choose Nations or World.")
    if row[Events.weight] and not row[Events.table]:
        row.problem(Events.weight, "a Weight counts only in a Table. Name one, or use Chance.")
    done = effects.read(cells, Events.effects, scope)
    return OwnEvent(
        name=row[Events.event],
        when=when,
        of=scope.of,
        condition=cells.formula(Events.condition, scope, dice=True),
        chance=cells.chance(Events.chance, scope),
        table=row[Events.table],
        weight=cells.formula(Events.weight, scope),
        once=row[Events.once],
        effects=done,
        story=stories.story(
            cells, Events.story, done.scope, row[Events.seen_by] is SeenBy.EVERYONE
        ),
        seen_by=row[Events.seen_by],
        is_a_headline=row[Events.headline],
    )


def read(rows: Sequence[Cells], dictionary: Dictionary) -> list[Table]:
    """By name, so that the order of the rows does not matter."""
    tables: dict[tuple[str, bool], Table] = {}
    for row in sorted(rows, key=lambda row: key_of(row[Events.event])):
        event = _read(row, dictionary)
        table = tables.setdefault((key_of(event.table or event.name), bool(event.table)), [])
        if table and (table[0].when, table[0].of) != (event.when, event.of):
            row.problem(
                Events.table, f"{table[0].name} is in this Table too, with another When or For."
            )
        table.append(event)
    return [tables[key] for key in sorted(tables)]


def _seats(
    step: RuleStep, event: OwnEvent, occasions: Sequence[Occasion]
) -> Iterator[tuple[str, Occasion]]:
    playing = set(step.subjects(Of.NATION))
    for occasion in sorted(dict.fromkeys(occasions), key=lambda occasion: occasion[:4]):
        if occasion.happening is not event.when:
            continue
        if event.when is Happening.EACH_TURN:
            yield from ((subject, occasion) for subject in step.subjects(event.of))
        elif event.of is Of.TERRITORY:
            place = step.turn.game.territories.get(occasion.place)
            yield from [(occasion.place, occasion)] if place and not place.is_sea else []
        elif event.of is Of.WORLD or occasion.nation in playing:
            yield (WORLD if event.of is Of.WORLD else occasion.nation), occasion


def try_all(step: RuleStep, tables: Sequence[Table], occasions: Sequence[Occasion]) -> None:
    spent: set[tuple[str, str]] = set(step.turn.game.own.last_turns)
    for table in tables:
        for subject, occasion in step.paced(list(_seats(step, table[0], occasions))):
            open_ = (
                event for event in table if not (event.once and (event.name, subject) in spent)
            )
            trials = {event: _trial(step, event, subject, occasion) for event in open_}
            event = _draw(trials) if table[0].table else next(iter(trials), None)
            if event and _happens(event, trials[event], has_passed_its_if=bool(event.table)):
                spent.add((event.name, subject))


def _trial(step: RuleStep, event: OwnEvent, subject: str, occasion: Occasion) -> Trial:
    nation = occasion.nation or subject
    if event.of is Of.TERRITORY and not occasion.nation:
        nation = step.turn.game.territories[subject].owner
    audiences: dict[SeenBy, Audience] = {
        SeenBy.EVERYONE: EVERYONE,
        SeenBy.OWNER: (nation,) * bool(nation),
    }
    cause = Cause(event.name, both(audiences.get(event.seen_by, GM_ONLY), occasion.audience))
    variables: dict[str, Value] = {NATION: nation, TARGET: occasion.other, PLACE: occasion.place}
    identity = tuple(dict.fromkeys(filter(None, (event.name, subject, *occasion[1:4]))))
    return Trial(
        step, Context(step, subject, cause, variables, identity=identity), " ".join(identity)
    )


def _draw(trials: dict[OwnEvent, Trial]) -> OwnEvent | None:
    """The die has a face for each point of Weight. It is secret if any row or its If is."""
    weights: dict[OwnEvent, Decimal] = {}
    is_secret = False
    for event, trial in trials.items():
        context = trial.context
        if context.holds(event.condition):
            context.may_know = context.seen_by
            weights[event] = max(context.number(event.weight), ZERO) if event.weight else ONE
            if event.weight and weights[event] > limits.COUNT:
                with context.blaming(event.weight):
                    raise OverLimit(f"this Weight is over the limit of {limits.COUNT:,}")
        is_secret |= both(context.cause.audience, context.seen_by) is not EVERYONE
    faces = {event: count for event, weight in weights.items() if (count := round(weight * 1000))}
    if len(faces) < 2:
        return next(iter(faces), None)
    unit, first = math.gcd(1000, *faces.values()), trials[next(iter(faces))]
    tops = dict(zip(faces, accumulate(count // unit for count in faces.values()), strict=True))
    table = next(iter(faces)).table
    context = Context(first.step, "", identity=(table, *first.context.identity[1:]))
    roll = first.step.stream(context, "table", is_secret).roll(max(tops.values()))
    drawn = next(event for event, top in tops.items() if roll <= top)
    shares = ", ".join(f"{event.name} up to {top:,}" for event, top in tops.items())
    story = f"{', '.join(context.identity)}: the die is {roll:,}, which draws {drawn.name}"
    first.step.log(
        table, values.text(first.context.variables[NATION]), f"{story}. Working: {shares}"
    )
    return drawn


def _happens(event: OwnEvent, trial: Trial, has_passed_its_if: bool) -> bool:
    context, step = trial.context, trial.step
    if event.condition and not has_passed_its_if:
        holds = context.holds(event.condition)
        context.may_know = context.seen_by
        seems_to = bool(context.seeming(event.condition, holds))
        # TN-10: public dice are rolled just where the published figures would have them rolled.
        if seems_to and not holds and event.chance and context.may_know is EVERYONE:
            step.stream(context, "chance", context.cause.audience is not EVERYONE).roll(100)
        context.may_know = context.may_know if seems_to else GM_ONLY
        if not holds:
            return False
    luck = chances.try_chance(trial, event.chance, Ruling(), hide_die=True)
    if not luck.succeeds:
        return False
    context.may_know = EVERYONE  # From here on, its audience knows that it has happened.
    step.note(context)
    event.effects.run(trial)
    is_told = trial.has_told_all and not (trial.made or luck.told or event.is_a_headline)
    if event.story.is_silent if event.story else is_told:
        return True
    where = f" in {context.subject}" if context.subject else ""
    nation = values.text(context.variables[NATION])
    news = telling.news(Topic.EVENT, context.cause, event.name + where, nation)
    news = replace(news, roll=luck.told, place=context.subject * (event.of is Of.TERRITORY))
    shows = [event.chance] if luck.told else []
    telling.tell(trial, news, event.story, shows, event.is_a_headline)
    return True
