"""OR-06: reads a cell of effects into what carries them out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from gmtools import english, limits
from gmtools.core.columns import Column
from gmtools.core.events import EVERYONE, GM_ONLY, Audience, Topic
from gmtools.core.own_state import Of
from gmtools.formulas import syntax, values
from gmtools.formulas.compiler import Code
from gmtools.formulas.values import Fault, OverLimit, Scalar
from gmtools.mechanics.own_rules import delays, slips, stories, telling
from gmtools.mechanics.own_rules.cells import CellCompiler, Piece, RowCompiler, turns_in
from gmtools.mechanics.own_rules.changes import Change, Op
from gmtools.mechanics.own_rules.compiled import Cause, Formula, Name, key_of
from gmtools.mechanics.own_rules.context import Context, both
from gmtools.mechanics.own_rules.dictionary import Dictionary, OwnList
from gmtools.mechanics.own_rules.effect_forms import (
    FOR_EACH,
    FORMS,
    IF,
    OPENS,
    OTHERWISE,
    SYNONYMS,
    TIMING,
    advice_on,
    lines_in,
    parts_of,
)
from gmtools.mechanics.own_rules.formulas import Reference, Scope, Variable, pair_of
from gmtools.mechanics.own_rules.news import TOLD, RuleNews
from gmtools.mechanics.own_rules.trials import Block, Effect, Effects, Trial, Written
from gmtools.names import suggestion
from gmtools.problems import quote

_TIMINGS = {"let": (), "tell": (), "order": ("in",), "win": ("in",), "propose": ("in",)}
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1} | {word: number for number, word in enumerate(_WORDS, 1)}
_READERS: dict[str, Audience] = {"everyone": EVERYONE, "gm": GM_ONLY, "thegm": GM_ONLY}


def read(row: RowCompiler, column: Column[str], scope: Scope) -> Effects:
    """A blank cell has none."""
    reader, top = _Reader(cell := row.cell(column)), Block(scope)
    with cell.reporting():
        for line in lines_in(cell.text):
            block = top
            for part in line:
                if opens := OPENS.match(part[0]):  # A new condition ends the last, but no loop.
                    block = top if opens["loop"] else block.loop or top
                block = reader.add(part, block)
    sure = tuple(written for effect, written in reader.written if effect in top.effects)
    return Effects(top, reader.having_lets(scope), reader.may_clash, sure, len(top.effects))


class _Reader:
    def __init__(self, cell: CellCompiler) -> None:
        self.cell, self.dictionary, self.may_clash = cell, cell.dictionary, False
        self._lets: list[Variable] = []
        self.written: list[tuple[Effect, Written]] = []

    def having_lets(self, scope: Scope) -> Scope:
        return scope.having(*self._lets)

    def add(self, part: Piece, block: Block, depth: int = 0) -> Block:
        """Add one part of a line to a block. Gives the block that the rest of the line is in."""
        scope = self.having_lets(block.scope)
        if found := parts_of(OTHERWISE, part):
            last = block.effects[-1] if block.effects else None
            if not (earlier := last.open_if() if isinstance(last, Block) else None):
                raise Fault("this otherwise follows no line that begins with if", part[1])
            inner = earlier.otherwise = Block(earlier.scope, loop=block.loop)
        elif found := parts_of(FOR_EACH, part):
            with self.cell.compiler(found["group"], scope) as compiler:
                members, kind = compiler.group(syntax.parse(found["group"][0]))
                scope = scope.within(kind)
                code = Code[Context](lambda c: values.column(members(c)))
            test = self.cell.formula(found["test"], scope) if "test" in found else None
            block.effects.append(
                inner := Block(scope, test, self.cell.made(compiler, code, found["group"][1]))
            )
            inner.loop = inner
        elif found := parts_of(IF, part):
            block.effects.append(
                inner := Block(scope, self.cell.formula(found["test"], scope), loop=block.loop)
            )
        else:
            block.effects.append(self._effect(part, scope))
            return block
        if not found["rest"][0]:
            raise Fault("an effect must follow this on the same line", part[1])
        if depth >= limits.FORMULA_DEPTH:
            message = f"conditions are nested deeper than the limit of {limits.FORMULA_DEPTH}"
            raise OverLimit(message, part[1])
        return self.add(found["rest"], inner, depth + 1)

    def _effect(self, part: Piece, scope: Scope) -> Effect:
        timing: dict[str, Formula] = {}
        while found := parts_of(TIMING, part):
            word = "for" if found.get("word", part)[0].lower() == "for" else "in"
            if word in timing:
                break
            turns, at = found.get("turns", ("1", part[1]))
            count = str(_COUNTS.get(turns.lower(), turns))
            timing[word], part = self.cell.formula((count, at), scope), found["rest"]
        word = re.split(r"\W", part[0].lower(), maxsplit=1)[0]
        verb, pattern = SYNONYMS.get(word, (word, ""))
        if verb not in FORMS or (found := parts_of(pattern or FORMS[verb][0], part)) is None:
            raise Fault(advice_on(verb, part[0]), part[1])
        if timing.keys() - (allowed := _TIMINGS.get(verb, ("in", "for"))):
            raise Fault(f"{verb} cannot be {'put off or ' * (not allowed)}taken back", part[1])
        found["all"] = part
        maker = getattr(self, f"_{verb}", self._change)
        effect: Effect = maker(verb, found, scope, _Timing(timing.get("in"), timing.get("for")))
        return effect

    def _target(self, piece: Piece, scope: Scope) -> Reference:
        with self.cell.compiler(piece, scope) as compiler:
            match = re.fullmatch(r"\[([^][]*)\]", piece[0])
            if not match:
                raise Fault(f"write the name in brackets: [{piece[0].strip('[]')}]")
            reference = compiler.reach(match[1]).reference
            if reference is None:
                raise Fault(f"{piece[0]} is no stat, so it cannot be changed")
            name = reference.name
            if why := name.why_read_only():
                raise Fault(f"{name.label} cannot be changed. {why}")
            self.cell.made(compiler, Code(reference.subject), piece[1])
        self.dictionary.written.add(name)
        return reference

    def _nation(self, piece: Piece | None, scope: Scope, at: int) -> Callable[[Context], str]:
        """What gives the nation that a piece names, or with no piece the rule's own."""
        with self.cell.compiler(piece or ("", at), scope) as compiler:
            code = compiler.whole_formula() if piece else compiler.own_nation()
            if code.kind is Of.TERRITORY:
                raise Fault("this is a territory, and a nation is needed. Add .Owner to its name")
            subject = compiler.subject_in(code, Of.NATION)
            formula = self.cell.made(compiler, Code(subject), piece[1] if piece else at)
        return lambda context: values.text(context.value(formula))

    def _change(
        self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing"
    ) -> Effect:
        target = self._target(found["name"], scope)
        goal = self._target(found["to"], scope) if "to" in found else None
        formula, name = self.cell.formula(found["value"], scope), target.name
        if verb != "set" and name.put and not name.is_counted:
            raise Fault(f"{name.label} is no number. Use set", found["all"][1])
        if verb != "set" or not formula.percentage:
            slips.check_scale(formula, name, found["name"][0], self.dictionary)
        if name.choices and isinstance(named := syntax.parse(formula.text), syntax.Literal):
            with self.cell.compiler(found["value"], scope):
                _one_of(name, values.scalar(named.value))
        self.may_clash |= verb == "set"
        effect = self._changing(Op(verb), target, goal, formula, timing)
        if not (timing.wait or timing.lasts):
            self.written.append((effect, Written(Op(verb), target, goal, formula)))
        return effect

    def _start(self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing") -> Effect:
        label = found["relation"][0].strip('"[]')
        if key_of(label) in ("war", "alliance", "trade", "peace"):
            raise Fault(
                f"{label} is built in. Write, say, order: declare war on [Target]", found["all"][1]
            )
        name = self.dictionary.relation(" ".join(label.split()))
        ends = (self._nation(found.get(end), scope, found["all"][1]) for end in ("by", "on"))
        self.dictionary.written.add(name)
        value = verb == "start" if name.is_relation else Decimal(verb == "start")
        formula = replace(self.cell.fixed(value), text="", offset=found["all"][1])
        return self._changing(Op.SET, Reference(name, pair_of(*ends)), None, formula, timing)

    _end = _start

    def _changing(
        self, op: Op, target: Reference, goal: Reference | None, formula: Formula, timing: "_Timing"
    ) -> Effect:
        def effect(trial: Trial) -> None:
            context, name = trial.context, target.name
            with context.blaming(formula):
                context.spend(limits.STEPS_OF_AN_EFFECT)
                subject, to = target.subject(context), goal and (goal.name, goal.subject(context))
                if not _is_there(context, name.of, subject) or (
                    to and not _is_there(context, to[0].of, to[1])
                ):
                    return
                wait, lasts = timing.turns(context)
                may_know = context.may_know  # A die that moves a hidden value is as hidden as that.
                context.may_know = both(may_know, context.audience_of(name, subject))
                value, context.may_know = context.value(formula), may_know
                change = Change(
                    name, subject, op, value, context.cause, formula, lasts=lasts, to=to
                )
                change.working, change.seen_by = context.in_words(formula), context.seen_by
                change.trial = trial.key
                put_in_form(change, self.dictionary)
                if timing.lasts and not lasts:
                    return
                if wait:
                    delays.put_off(context.game, change, wait, trial.step.comes_due)
                    return
                trial.made.append(told := replace(change))
                if to:
                    told.moved = trial.step.move(context, change)
                else:
                    trial.step.make(context, change)

        return effect

    def _let(self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing") -> Effect:
        label, formula = (
            found["name"][0].strip("[]").strip(),
            self.cell.formula(found["value"], scope),
        )
        key, is_known = key_of(label), any(key_of(label) == key_of(v.label) for v in self._lets)
        if (
            "." in label
            or (key in scope.variables and not is_known)
            or self.dictionary.find(scope.of, label)
        ):
            raise Fault(
                f"let needs a new name, with no dot. To change [{label}], use set", found["name"][1]
            )
        hidden = formula.hidden or (scope.variables[key].hidden if is_known else "")
        self._lets.append(Variable(label, formula.kind, hidden))

        def effect(trial: Trial) -> None:
            context = trial.context
            value: Scalar = context.value(formula)
            if isinstance(formula.kind, Of | OwnList) and "," not in values.text(value):
                with context.blaming(formula):
                    value = self.dictionary.subject(formula.kind, value)
            context.variables[key], context.told_to[key] = value, context.seen_by

        return effect

    def _order(self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing") -> Effect:
        nation = self._nation(found.get("by"), scope, found["all"][1])
        words = stories.template(self.cell, found["words"], scope, public=False)
        blamed = replace(self.cell.fixed(None), text=found["words"][0], offset=found["words"][1])
        self.dictionary.later_checks.append(
            partial(_check_order, self.cell, words, found["words"][1])
        )

        def effect(trial: Trial) -> None:
            context = trial.context
            if (whose := nation(context)) and (text := words.as_an_order(context)):
                with context.blaming(blamed):
                    context.spend(limits.STEPS_OF_AN_EFFECT * 5)
                    if self.dictionary.cells.read_order(text)[1:] and words.has_a_players_text:
                        raise Fault(f"the player's text makes several orders of {quote(text)}")
                wait = timing.turns(context)[0]
                delays.later(
                    context.game, wait, trial.step.turn.stage, context.cause, Op.ORDER, text, whose
                )

        return effect

    def _tell(self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing") -> Effect:
        """Its words reach their readers however secret the rule is, and do not name the rule."""
        (text, at), whom = found["words"], key_of(found["whom"][0])
        if not (len(text) > 2 and text[0] == text[-1] == '"'):
            raise Fault(advice_on(verb, found["all"][0]), found["all"][1])
        if whom in ("me", "us", "player", "theplayer"):
            raise Fault("write tell [Nation] for the nation, or tell the GM", found["whom"][1])
        nation = None if whom in _READERS else self._nation(found["whom"], scope, at)
        words = stories.told(self.cell, (text[1:-1], at + 1), scope, public=whom == "everyone")
        blamed = self.cell.fixed(None)

        def effect(trial: Trial) -> None:
            context = trial.context
            with context.blaming(blamed):
                context.spend(limits.STEPS_OF_AN_EFFECT * 5)
            audience = (nation(context),) if nation else _READERS[whom]
            trial.has_told_all |= audience is EVERYONE
            if audience != ("",):
                story = words.story(
                    replace(context, cause=Cause("", audience, context.cause.author))
                )
                reader = audience[0] if audience else None
                news = RuleNews(topic=Topic.EVENT, rule=TOLD, story=story, audience=audience)
                tells = telling.stats_told(trial, words, reader, ()) if audience != GM_ONLY else ()
                news = replace(news, is_plain=False, tells=tells)
                trial.step.lines.append((story, partial(telling.announce, trial.step.turn, news)))

        return effect

    def _win(self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing") -> Effect:
        nation = self._nation(found.get("by"), scope, found["all"][1])

        def effect(trial: Trial) -> None:
            context, step = trial.context, trial.step
            if (winner := nation(context)) and (wait := timing.turns(context)[0]):
                delays.later(
                    context.game, wait, step.comes_due, context.cause, Op.WIN, None, winner
                )
            elif winner:
                telling.win(step.turn, winner, context.cause)

        return effect

    def _propose(
        self, verb: str, found: dict[str, Piece], scope: Scope, timing: "_Timing"
    ) -> Effect:
        label, motions = found["motion"][0].strip('"'), self.dictionary.motions
        if (motion := motions.get(key_of(label))) is None:
            advice = suggestion(label, motions.values(), "Give it a row on Votes, with no Turn")
            raise Fault(f"no motion {quote(label)}. {advice}", found["motion"][1])
        target = self._nation(found["on"], scope, 0) if "on" in found else lambda context: ""
        proposer = (lambda context: "") if scope.of is Of.WORLD else self._nation(None, scope, 0)

        def effect(trial: Trial) -> None:
            context = trial.context
            wait = max(1, timing.turns(context)[0])
            context.game.own.rulebook.propose(
                context, motion, proposer(context), target(context), wait
            )

        return effect


@dataclass(frozen=True)
class _Timing:
    wait: Formula | None
    lasts: Formula | None

    def turns(self, context: Context) -> tuple[int, int]:
        return turns_in(context, self.wait), turns_in(context, self.lasts)


def put_in_form(change: Change, dictionary: Dictionary) -> None:
    """Make its value what its name can hold. Raises Fault if it cannot be."""
    name, value = change.name, change.value
    value = values.from_cell(value) if isinstance(value, str) else value
    if name.kind is Of.NATION:
        value = dictionary.subject(Of.NATION, value)
    elif name.choices:
        value = _one_of(name, value)
    elif (
        name.is_counted
        or change.op is Op.MOVE
        or (change.op is not Op.SET and not isinstance(value, str))
    ):
        value = values.number(value)
    elif name.is_relation or name.put:
        value = values.truth(value)
    if change.op is Op.TAKE and isinstance(value, Decimal):
        change.op, value = Op.ADD, -value
    change.value = max(values.number(value), values.ZERO) if change.op is Op.MOVE else value


def _one_of(name: Name, value: Scalar) -> str:
    for choice in name.choices:
        if key_of(choice) == key_of(values.text(value)):
            return choice
    raise Fault(
        f"{name.label} is built in, and is {english.join(name.choices, 'or')}."
        f" For {quote(values.text(value))}, add a stat with another name"
    )


def _check_order(cell: CellCompiler, words: stories.Template, at: int) -> None:
    """Before any turn, with some nation and territory in the place of its names."""
    sample, is_sure = words.sample(cell.dictionary)
    with cell.reporting():
        try:
            cell.dictionary.cells.read_order(sample)
        except Fault as fault:
            if is_sure:
                raise Fault(fault.message, at) from None


def _is_there(context: Context, of: Of, subject: str) -> bool:
    """An effect on a neutral's owner, or on a sea zone, does nothing."""
    if of is Of.TERRITORY:
        return bool(subject) and not context.game.territories[subject].is_sea
    return of is Of.WORLD or bool(subject)
