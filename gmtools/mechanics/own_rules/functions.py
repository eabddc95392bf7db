"""OR-02 to OR-08, OR-17: the functions that Excel does not have."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from typing import ClassVar

from gmtools import english, limits
from gmtools.core.own_state import Of
from gmtools.formulas import values
from gmtools.formulas.compiler import Code
from gmtools.formulas.functions import FUNCTIONS, Function, total
from gmtools.formulas.syntax import Call, Literal, Path, Tree
from gmtools.formulas.values import ZERO, Fault, OverLimit, Scalar, Value
from gmtools.mechanics.own_rules import facts, groups
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.mechanics.own_rules.context import Context, both
from gmtools.mechanics.own_rules.formulas import NameCompiler, each_of, pair_of
from gmtools.names import fold, suggestion
from gmtools.problems import quote

NEVER = Decimal(1_000_000)
"""What SINCE gives for what has never happened, and DISTANCE where there is no way."""
_MEANINGS = {
    "ROLL(dice)": 'The total of dice such as "2d6" or "1d20+2", on the game\'s own dice.',
    "COUNTOF(group, [condition])": 'How many members: COUNTOF("territories", [Each.Coastal]).',
    "SUMOF(group, value, [condition])": 'The total: SUMOF("allies", [Each.Armies]).',
    "MAXOF(group, value, [condition])": "The highest value, or 0 for no members.",
    "MINOF(group, value, [condition])": "The lowest value, or 0 for no members.",
    "AVERAGEOF(group, value, [condition])": "The mean, or 0 for no members.",
    "TOPOF(group, value, [condition])": "Who has the most. Of those that tie, the first by name.",
    "LISTOF(group, [condition])": "The members' names, between commas.",
    "PICK(group, [condition])": "One member, by a die.",
    "BORDERS(one, other)": "Whether two nations or territories touch.",
    "DISTANCE(one, other)": "The fewest steps between them, over land and sea zones.",
    "RELATED(relation, one, other)": 'Whether one has it on the other: "Embargo", "War",'
    ' "Alliance", "Pact", "Guarantee", "Treaty".',
    "PAST(name, turns)": "Its value so many turns ago. With 1, as this turn began.",
    "SINCE(rule, [subject])": "Turns since the subject last had that action or event:"
    ' SINCE("Reform").',
    "ASK(question)": "In an action: your answer, which you give under Ruling on the order's row.",
}


def _shift(entry: Scalar, steps: int, ladder: values.Cells) -> Value:
    cells = ladder if len(ladder) > 1 else values.items(values.scalar(ladder))
    rungs = [cell for cell in cells if cell not in (None, "")]
    keys, word = [fold(values.text(rung)) for rung in rungs], values.text(entry)
    if fold(word) not in keys:
        raise values.NotFound(f"{quote(word)} is not on the ladder that SHIFT is given")
    return rungs[max(0, min(keys.index(fold(word)) + steps, len(rungs) - 1))]


OWN_FUNCTIONS = [
    Function(
        "SHIFT(entry, count, range)",
        _shift,
        'So many words along a range or a comma list: SHIFT([Army], 1, "Tiny, Small, Huge").',
    ),
    *(Function(signature, meaning=meaning) for signature, meaning in _MEANINGS.items()),
    Function("HAS(list, entry)", values.has, "Whether a comma list holds it, or all of several."),
]
_DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,9}|%)([-+][0-9]{1,9})?")
_Pairs = list[tuple[str, Decimal]]


def dice_in(words: str) -> tuple[int, int, int]:
    """How many dice, their sides, and what is added. Raises Fault."""
    match = _DICE.fullmatch(words.casefold().replace(" ", ""))
    if not match or not (sides := int(match[2].replace("%", "100"))):
        raise Fault(f'{quote(words)} is not dice. Write, say, "2d6" or "1d20+2"')
    if int(match[1] or 1) > limits.DICE_IN_A_ROLL or sides > limits.COUNT:
        raise OverLimit(
            f"this is over the limit of {limits.DICE_IN_A_ROLL:,} dice of {limits.COUNT:,} sides"
        )
    return int(match[1] or 1), sides, int(match[3] or 0)


class GameCompiler(NameCompiler):
    functions: ClassVar = FUNCTIONS | {function.name: function for function in OWN_FUNCTIONS}
    instead: ClassVar = dict.fromkeys(
        ("RANK", "RANK.EQ"), 'For a rank, write 1 + COUNTOF("nations", [Each.Gold] > [Gold])'
    )
    rolls = False
    _branches = 0

    def _call(self, tree: Call) -> Code[Context]:
        may_skip = tree.name in self.functions and not self.functions[tree.name].work
        may_skip = may_skip and tree.name not in ("ROLL", "PICK")
        self._branches += may_skip
        run, kind = super()._call(tree)
        self._branches -= may_skip
        if tree.name in FUNCTIONS or self.functions[tree.name].work:
            return Code(run, kind)
        return Code(self.shown_as(" ".join(self.source[tree.at : tree.end].split()), run), kind)

    def _die(self, depends_on_values: bool) -> Callable[[Context, int], int]:
        """That a die is rolled at all can give away what was read before it."""
        if self.scope.no_dice:
            raise Fault(
                f"{self.scope.no_dice} cannot roll dice, since it is worked out more than once."
                " Roll in a stat's Becomes, and name that stat here"
            )
        self.rolls, tells = True, depends_on_values or self._branches > 0
        return lambda c, sides: c.roll(sides, both(c.may_know, c.seen_by if tells else None))

    def _roll(self, dice: Tree) -> Code[Context]:
        if isinstance(dice, Literal):
            dice_in(values.text(dice.value))
        words, die = self.compile(dice).run, self._die(not isinstance(dice, Literal))

        def run(context: Context) -> Value:
            count, sides, bonus = dice_in(values.text(words(context)))
            context.spend(count * 20)
            return Decimal(sum(die(context, sides) for _ in range(count)) + bonus)

        return Code(run)

    def _over(
        self, group: Tree, value: Tree, condition: Tree | None, sum_up: Callable[[_Pairs], Value]
    ) -> Code[Context]:
        """`sum_up` is given each member that meets the condition, with its value."""
        (members, kind), before = self.group(group), self.size
        with self.inside(kind):
            amount, test = self.compile(value).run, self.compile(condition or Literal(True)).run
        steps = self.size - before

        def run(context: Context) -> Value:
            each = each_of(context, members(context), steps)
            try:
                return sum_up(
                    [
                        (m, values.number(amount(context)))
                        for m in each
                        if values.truth(test(context))
                    ]
                )
            finally:
                each.close()

        return Code(run, kind)

    def _number(
        self,
        sum_up: Callable[[list[Decimal]], Value],
        group: Tree,
        value: Tree,
        condition: Tree | None = None,
    ) -> Code[Context]:
        return Code(
            self._over(group, value, condition, lambda pairs: sum_up([n for _, n in pairs])).run
        )

    def _countof(self, group: Tree, condition: Tree | None = None) -> Code[Context]:
        return self._number(lambda each: Decimal(len(each)), group, Literal(ZERO), condition)

    def _sumof(self, *given: Tree) -> Code[Context]:
        return self._number(total, *given)

    def _maxof(self, *given: Tree) -> Code[Context]:
        return self._number(partial(max, default=ZERO), *given)

    def _minof(self, *given: Tree) -> Code[Context]:
        return self._number(partial(min, default=ZERO), *given)

    def _averageof(self, *given: Tree) -> Code[Context]:
        return self._number(
            lambda each: values.divide(total(each), Decimal(len(each) or 1)), *given
        )

    def _topof(self, group: Tree, value: Tree, condition: Tree | None = None) -> Code[Context]:
        def top(pairs: _Pairs) -> str:
            return max(pairs, key=lambda pair: values.rounded(pair[1]), default=("",))[0]

        return self._over(group, value, condition, top)

    def _listof(self, group: Tree, condition: Tree | None = None) -> Code[Context]:
        def listed(pairs: _Pairs) -> Value:
            return values.limited(", ".join(member for member, _ in pairs))

        return self._over(group, Literal(ZERO), condition, listed)

    def _pick(self, group: Tree, condition: Tree | None = None) -> Code[Context]:
        def column(pairs: _Pairs) -> Value:
            return values.column(member for member, _ in pairs)

        (members, kind), die = self._over(group, Literal(ZERO), condition, column), self._die(True)

        def run(context: Context) -> Value:
            found = members(context)
            assert isinstance(found, values.Cells)
            names = list(found) or [""]
            return names[die(context, len(names)) - 1] if len(names) > 1 else names[0]

        return Code(run, kind)

    def _land(self, tree: Tree) -> Callable[[Context], Sequence[str]]:
        """A territory, or all those of a nation. A name that both have is the nation's."""
        (run, kind), dictionary = self.compile(tree), self.dictionary

        def place(value: Scalar) -> tuple[bool, str]:
            named = kind is not Of.TERRITORY and dictionary.indexes[Of.NATION].named(
                values.text(value)
            )
            is_nation = kind is Of.NATION or bool(named)
            return is_nation, dictionary.subject(Of.NATION if is_nation else Of.TERRITORY, value)

        if isinstance(tree, Literal):
            place(values.scalar(tree.value))

        def land(context: Context) -> Sequence[str]:
            is_nation, name = place(values.scalar(run(context)))
            return (context.land(name) if is_nation else (name,)) if name else ()

        return land

    def _borders(self, one: Tree, other: Tree) -> Code[Context]:
        ends = self._land(one), self._land(other)

        def run(context: Context) -> Value:
            few, many = sorted((set(end(context)) for end in ends), key=len)
            context.spend(len(many))
            places = context.game.territories
            return few != many and any(not many.isdisjoint(places[name].borders) for name in few)

        return Code(run)

    def _distance(self, one: Tree, other: Tree) -> Code[Context]:
        ends = self._land(one), self._land(other)

        def run(context: Context) -> Value:
            many, few = sorted((frozenset(end(context)) for end in ends), key=len, reverse=True)
            steps = context.view.distances(many)
            return min((Decimal(steps[name]) for name in few if name in steps), default=NEVER)

        return Code(run)

    def _related(self, relation: Tree, one: Tree, other: Tree) -> Code[Context]:
        label, known = _constant(relation, "the relation"), self.dictionary.names[Of.PAIR]
        first, second = (self.subject_in(self.compile(end), Of.NATION) for end in (one, other))
        if name := known.get(key_of(label)):
            read = self._read(name, pair_of(first, second)).run
            return Code((lambda c: bool(read(c))) if name.is_relation else read)
        if bond := facts.RELATIONS.get(key_of(label)):
            return Code(lambda c: bool(c.game.diplomacy.find(first(c), second(c), bond)))
        if is_bound := groups.bound_by(label):
            return Code(lambda c: is_bound(c, first(c), second(c)))
        choices = [*(each.label for each in known.values()), *facts.RELATIONS.values()]
        choices += ["Pact", "Guarantee", "Treaty"]
        raise Fault(_lacking("relation", label, choices, "Start it in an effect"), relation.at)

    def _past(self, path: Tree, turns: Tree) -> Code[Context]:
        reference = self.reach(path.text).reference if isinstance(path, Path) else None
        if reference is None:
            raise Fault("PAST takes a name in brackets, as in PAST([Gold], 2)", path.at)
        (name, subject), count = reference, self.compile(turns).run
        self.dictionary.remembered.add(name)

        def run(context: Context) -> Value:
            if not 0 <= (back := values.whole(count(context))) <= limits.TURNS_IN_THE_PAST:
                raise OverLimit(f"PAST looks from 0 to {limits.TURNS_IN_THE_PAST} turns back")
            return _past_value(context, name, subject(context), back)

        return Code(run)

    def _since(self, rule: Tree, subject: Tree | None = None) -> Code[Context]:
        label, rules = _constant(rule, "an action's or an event's name"), self.dictionary.rules
        if key_of(label) not in rules:
            choices = [name for name, _ in rules.values()]
            raise Fault(_lacking("action or event", label, choices, "Add it first"), rule.at)
        name, of = rules[key_of(label)]
        if subject:
            whose = self.subject_in(self.compile(subject), of)
        else:
            is_own = of in (self.scope.of, Of.WORLD)
            if not is_own and of is Of.TERRITORY:
                raise Fault(f'{name} is for territories. Name one: SINCE("{name}", [Capital])')
            whose = self.subject_in(self.own_subject() if is_own else self.own_nation(), of)

        def run(context: Context) -> Value:
            key = name, whose(context)
            if key in context.draft.happened:
                return ZERO
            last = context.game.own.last_turns.get(key)
            return NEVER if last is None else Decimal(context.game.turn - last)

        return Code(run)

    def _ask(self, question: Tree) -> Code[Context]:
        words, asked = _constant(question, "the question"), self.scope.questions
        if asked is None:
            raise Fault("ASK stands only in an action, since you answer it on the order's row")
        if words not in asked:
            asked.append(words)
        key = answer_key(asked.index(words))
        self.variables.add(key)
        return Code(lambda context: context.variables.get(key))


def _constant(tree: Tree, what: str) -> str:
    """The text of an argument that has to be written out."""
    if not (isinstance(tree, Literal) and isinstance(tree.value, str) and tree.value.strip()):
        raise Fault(f"write {what} here, in quotation marks", tree.at)
    return " ".join(tree.value.split())


def answer_key(number: int) -> str:
    """The variable that holds the answer to an action's question, counted from 0."""
    return f"Answer {number + 1}"


def _lacking(noun: str, label: str, choices: list[str], otherwise: str) -> str:
    otherwise += f", or use {english.join(map(quote, choices), 'or')}" * bool(choices)
    return f"no {noun} {quote(label)}. " + suggestion(label, choices, otherwise, '"{}"')


def _past_value(context: Context, name: Name, subject: str, back: int) -> Value:
    """Before the first turn on record, it is as it was then."""
    game, turn = context.game, context.view.turn
    context.seen_by = both(context.seen_by, context.audience_of(name, subject) if subject else None)
    holder = game.nations.get(subject) if name.of is Of.NATION else game.territories.get(subject)
    for earlier in range(game.turn - back, game.turn):
        for record in game.own.rulebook.records_after(earlier, turn.memo.own):
            if name.key in record:
                known = (each for each in (subject, *(holder.aliases if holder else ())))
                if found := [record[name.key][each] for each in known if each in record[name.key]]:
                    return values.from_cell(found[0])
    return context.read(name, subject)
