"""OR-07, OR-18: the GM's stats: how they start, change each turn, and are published."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter

from gmtools import english, limits
from gmtools.core import accounts
from gmtools.core.adjusted import adjust
from gmtools.core.events import Flow
from gmtools.core.money import exact
from gmtools.core.own_state import PAIRED, Adjustable, Of, SeenBy, StatFigures, Stored
from gmtools.core.publishing import seen_by
from gmtools.core.record_sheets import Cells
from gmtools.core.turn_context import Turn
from gmtools.formulas import values
from gmtools.formulas.values import Scalar
from gmtools.mechanics.own_rules import slips
from gmtools.mechanics.own_rules.cells import RowCompiler
from gmtools.mechanics.own_rules.changes import Change, Op, to_places, whose
from gmtools.mechanics.own_rules.compiled import Cause, Compiled, Formula, Name
from gmtools.mechanics.own_rules.context import Context, seat
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope, Variable
from gmtools.mechanics.own_rules.sheets import Stats
from gmtools.mechanics.own_rules.step import RuleStep


@dataclass(frozen=True, eq=False)
class Stat(Compiled):
    """`each_turn` is added to it, or with `Op.SET` replaces it."""

    name: Name
    each_turn: Formula | None
    op: Op


def declare(row: Cells, dictionary: Dictionary) -> Name | None:
    """Make a row's stat known, so that the formulas of any row can name it."""
    label, each_turn = row[Stats.stat].strip("[]").strip(), row[Stats.each_turn]
    is_a_number = bool(row[Stats.low] or row[Stats.high] or (each_turn and '"' not in each_turn))
    try:
        if set(label) & set("[]{}"):
            raise values.Fault("a stat's name can hold no brackets or braces")
        name = dictionary.declare(label, row[Stats.of], is_a_number)
    except values.Fault as fault:
        row.problem(Stats.stat, english.sentence(fault.message))
        return None
    if name.is_stat:
        name.seen_by = seen_by(label, row[Stats.seen_by], dictionary.private_stats)
    elif fixed := [c for c in (Stats.start, Stats.equals, Stats.seen_by) if row.is_filled(c)]:
        advice = "Use Private Stats on Settings" if fixed[0] is Stats.seen_by else "Clear this cell"
        row.problem(fixed[0], f"{label} is built in, so it takes no {fixed[0].name}. {advice}.")
    if name.is_money and (name.seen_by is SeenBy.GM or row[Stats.equals]):
        column = Stats.equals if row[Stats.equals] else Stats.seen_by
        row.problem(
            column, f"{label} is the game's money, which a nation sees and spends. Clear this."
        )
    return name


def read(row: Cells, name: Name, dictionary: Dictionary) -> Stat:
    scope = Scope(name.of)
    if name.of is Of.PAIR:
        scope = Scope(Of.NATION).having(Variable("Target", Of.NATION))
    cells = RowCompiler(row, dictionary)
    changing = [column for column in (Stats.each_turn, Stats.becomes, Stats.equals) if row[column]]
    if len(changing) > 1:
        row.problem(changing[1], f"this stat has {changing[0].name} too. Keep one of the two.")
    if changing and name.read_only:
        row.problem(changing[0], f"{name.label} cannot be changed. {name.read_only}.")
    name.low, name.high = cells.formula(Stats.low, scope), cells.formula(Stats.high, scope)
    if name.is_stat:
        name.start = cells.value(Stats.start, scope, dice=True)
        name.equals = None if name.is_money else cells.formula(Stats.equals, scope)
    low, high = (values.numeral(row[column]) for column in (Stats.low, Stats.high))
    if low is not None and high is not None and low > high:
        row.problem(Stats.high, "this is below the stat's Min. Mend one of the two.")
    counts_down = (values.numeral(row[Stats.each_turn]) or 0) < 0
    is_a_stock = not (row[Stats.high] or row[Stats.becomes] or counts_down)
    is_pooled = row[Stats.pooled] if row.is_filled(Stats.pooled) else is_a_stock
    name.is_pooled = name.is_stat and is_pooled
    dictionary.written.add(name)
    if row[Stats.becomes]:
        return Stat(name, cells.value(Stats.becomes, scope, dice=True), Op.SET)
    if each_turn := cells.formula(Stats.each_turn, scope, dice=True):
        with cells.cell(Stats.each_turn).reporting():
            slips.check_scale(each_turn, name, f"[{name.label}]", dictionary)
            if each_turn.percentage and not slips.has_a_scale(name, dictionary):
                doubt = slips.of_what(each_turn, f"[{name.label}]").message
                row.warn(Stats.each_turn, f"{doubt}. For a rate, give it a Start such as 0%.")
    return Stat(name, each_turn, Op.ADD)


def in_sequence(stats: dict[Stat, Cells]) -> list[Stat]:
    """OR-16: each after those that its Equals or Start needs. Reports any that need each other."""
    by_name = {stat.name: stat for stat in sorted(stats, key=lambda stat: stat.name.key)}

    def needed(name: Name) -> list[Name]:
        formulas = (name.equals, name.low, name.high) if name.equals else (name.start,)
        read = {other for formula in formulas if formula for other in formula.names}
        return sorted(read & by_name.keys(), key=lambda other: other.key)

    try:
        names = list(TopologicalSorter({n: needed(n) for n in by_name}).static_order())
    except CycleError as error:
        first, *others = reversed(error.args[1][1:])
        chain = "".join(f"{other.label}, which needs " for other in others)
        advice = "Give one of them a Becomes, which reads the values before it."
        column = Stats.equals if first.equals else Stats.start
        stats[by_name[first]].problem(column, f"{first.label} needs {chain}{first.label}. {advice}")
        return list(by_name.values())
    depths: dict[Name, int] = {}
    for name in names:
        depths[name] = 1 + max((depths[other] for other in needed(name)), default=0)
        if depths[name] == limits.FORMULA_DEPTH + 1:
            stats[by_name[name]].problem(
                Stats.equals if name.equals else Stats.start,
                f"this ends a chain of stats that need each other, which is over the limit of"
                f" {limits.FORMULA_DEPTH}. Give one of them a Becomes.",
            )
    return [by_name[name] for name in names]


def _context(step: RuleStep, name: Name, subject: str, word: str) -> Context:
    nation, variables = seat(name.of, subject)
    identity = tuple(filter(None, (name.label, word, *subject.split(PAIRED))))
    context = Context(step, nation, Cause(name.label), variables, identity=identity)
    context.may_know = context.audience_of(name, subject)
    return context


def _has_a_plain_start(name: Name) -> bool:
    """Whether it is a stat of pairs that all start alike."""
    start = name.start
    return name.of is Of.PAIR and not (start and (start.names or start.rolls or start.variables))


def start(step: RuleStep, stats: Sequence[Stat]) -> None:
    """Give each blank cell its Start, for good.

    A pair has no row until it differs from a plain one.
    """
    for name in (stat.name for stat in stats if stat.name.start and not stat.name.equals):
        assert name.start
        held = step.turn.game.own.values[name.key]
        if _has_a_plain_start(name):
            continue
        for subject in step.subjects(name.of):
            if held.get(subject) is None and subject not in name.formula_cells:
                context = _context(step, name, subject, "start")
                value = (context.number if name.is_a_number else context.value)(name.start)
                working = context.in_words(name.start)
                value = context.held(name, subject, value)
                value = to_places(value, name) if isinstance(value, Decimal) else value
                held[subject] = values.from_cell(values.to_cell(value))
                step.turn.game.own.stored |= (
                    {(name.key, subject): None} if PAIRED in subject else {}
                )
                if name.start.rolls:
                    story = f"{whose(name, subject)} starts at {values.shown(value)}"
                    step.log(name.label, context.subject, f"{story}. Working: {working}")


def change_all(step: RuleStep, stats: Sequence[Stat]) -> None:
    """Each reads the values as the step began, so the order of the rows does not matter."""
    for stat in stats:
        name = stat.name
        if not name.equals and (stat.each_turn or name.is_money or name.low or name.high):
            for subject in step.paced(
                _changing(step, name.of) if stat.each_turn or name.of is not Of.PAIR else ()
            ):
                if subject not in name.formula_cells:
                    step.touch(name, subject)
                    _change(step, stat, subject)


def _changing(step: RuleStep, of: Of) -> Sequence[str]:
    """In a forecast for some nations, only their own stats change, and the world's."""
    nations = step.turn.only_for
    if not nations or of is Of.WORLD:
        return step.subjects(of)
    if of is Of.TERRITORY:
        return [land for nation in nations for land in step.land_of(nation)]
    if of is Of.PAIR:
        return [f"{a}{PAIRED}{b}" for a in nations for b in step.subjects(Of.NATION) if a != b]
    return nations


def _change(step: RuleStep, stat: Stat, subject: str) -> None:
    name, formula, earned = stat.name, stat.each_turn, values.ZERO
    seeming: Scalar = earned
    context, flow = _context(step, name, subject, ""), Flow.INCOME if name.is_money else None
    if formula:
        is_a_number = name.is_a_number or name.is_counted
        value = (context.number if is_a_number else context.value)(formula)
        value = values.from_cell(value) if isinstance(value, str) else value
        if stat.op is Op.ADD and not isinstance(value, str):
            value = values.number(value)
        change = Change(name, subject, stat.op, value, context.cause, formula, flow=flow)
        change.working = context.in_words(formula)
        if stat.op is Op.ADD or not name.is_counted:
            change.seeming = (context.seeming(formula, value),)
        with context.blaming(formula):
            step.make(context, change, at_the_end=True)
        earned, seeming = change.amount, change.public_value
    if name.is_money and name.is_stat:
        income = adjust(step.turn.game, Adjustable.INCOME, subject, earned)
        blamed = formula or Formula("")
        # TN-10: a secret part of [Base] stays out of the published money, with what comes of it.
        known = adjust(
            step.turn.game, Adjustable.INCOME, subject, values.number(seeming), forecast=True
        )
        public = sum((line.published for line in known.itemised()), values.ZERO)
        for more in (line for line in income.itemised() if line.amount):
            cause = Cause(more.name, more.seen_by)
            change = Change(name, subject, Op.ADD, more.amount, cause, blamed, flow=flow)
            change.seeming, public = (public,), values.ZERO
            step.make(context, change, at_the_end=True)


def open_books(turn: Turn) -> None:
    """OR-18, TN-13: where a stat is the money, each nation's accounts open with it."""
    game = turn.game
    for nation in turn.earners() if game.own.money else ():
        amount, hidden = game.own.savings(nation.name)
        story = f"{nation.name} has {game.money(exact(amount))} in hand"
        accounts.post(turn, nation.name, Flow.OPENING, amount, "OR-18", story, hidden)


def show_equals(step: RuleStep, stats: Sequence[Stat]) -> None:
    """As a stage ends, for the GM to see in the stat's cells. No formula reads those."""
    for name in (stat.name for stat in stats if stat.name.equals and stat.name.of is not Of.PAIR):
        held = step.turn.game.own.values[name.key]
        for subject, value in true_values(step, name):
            held[subject] = held.get(subject) if subject in name.formula_cells else value


def true_values(
    step: RuleStep, name: Name, context: Context | None = None
) -> Iterator[tuple[str, Scalar]]:
    """Each subject's, as the context sees it. Of a stat of pairs, only those that have a row."""
    own, subjects = step.turn.game.own, step.subjects(Of.NATION if name.of is Of.PAIR else name.of)
    if name.of is Of.PAIR:
        playing = set(subjects)
        subjects = sorted(p for p in own.values[name.key] if playing.issuperset(p.split(PAIRED)))
    held, context = own.values.get(name.key, {}), context or Context(step, "")
    is_plain = not (name.get or name.equals or context.as_published)
    if is_plain and all(map(held.__contains__, subjects)):
        for subject in subjects:
            value = held[subject]
            yield subject, None if isinstance(value, str) and value == values.EMPTY_LIST else value
        return
    with context.blaming(Formula(Stats.title)):
        for context.subject in step.paced(subjects):
            yield context.subject, context.read(name, context.subject)


def stored(pairs: Iterator[tuple[str, Scalar]]) -> dict[str, Stored]:
    return {subject: values.to_cell(value) for subject, value in pairs}


def figures(step: RuleStep, names: Sequence[Name]) -> Iterator[StatFigures]:
    """For the reports, in the order of the GM's rows."""
    secrets = step.turn.game.own.secrets
    for name in names:
        true = public = stored(true_values(step, name, context := Context(step, "")))
        if (name.equals and context.met_a_secret) or secrets.get(name.key):
            public = stored(true_values(step, name, Context(step, "", as_published=True)))
        blank, start = 0 if name.is_a_number else None, name.start
        usual = Context(step, "").value(start) if start and _has_a_plain_start(name) else None
        hangs_on_secrets = name.equals and (public != true or any(secrets.values()))
        own = ((s, _for_its_owner(step, name, s)) for s in (true if hangs_on_secrets else ()))
        yield StatFigures(
            name.label,
            name.of,
            name.seen_by,
            {s: blank if x is None else x for s, x in true.items()},
            {
                s: blank if x is None else x
                for s, x in (() if public is true else public.items())
                if (x or None) != (true[s] or None)
            },
            name.is_relation,
            name.is_a_number or bool(start and values.numeral(start.text) is not None),
            values.to_cell(usual),
            {s: blank if x is None else x for s, x in own if (x or None) != (true[s] or None)},
            name.is_a_percentage,
        )


def _for_its_owner(step: RuleStep, name: Name, subject: str) -> Stored:
    """TN-10: an Equals that reads other nations must not give their secrets away."""
    context = Context(step, subject, as_published=True)
    context.but_for = context.nation_of(name, subject)
    with context.blaming(Formula(Stats.title)):
        return values.to_cell(context.read(name, subject))
