"""OR-02 to OR-05: compiles the names, groups and functions of a formula for one game."""

import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

from gmtools import english, limits
from gmtools.core.own_state import PAIRED, WORLD, Of, SeenBy
from gmtools.formulas import values
from gmtools.formulas.compiler import Code, Compiler
from gmtools.formulas.syntax import Chain, Literal, Path, Range, Tree
from gmtools.formulas.values import Cells, Fault, OverLimit, Value
from gmtools.mechanics.own_rules import groups
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.mechanics.own_rules.context import NATION, TARGET, Context, both
from gmtools.mechanics.own_rules.dictionary import Dictionary, OwnList
from gmtools.mechanics.own_rules.groups import Group
from gmtools.names import closest, fold, suggestion
from gmtools.problems import quote

Run = Callable[[Context], Value]
Members = Callable[[Context], Sequence[str]]
EACH, OUTER = "each", "outer"
_SUBJECT = attrgetter("subject")
_THEIR = re.compile(r"their (.+)", re.IGNORECASE)


class Variable(NamedTuple):
    """`hidden` is a hidden name that its value comes from."""

    label: str
    kind: Any = None
    hidden: str = ""


@dataclass(frozen=True)
class Scope:
    """What a cell's formulas may use. `no_dice` is the cell's header, if they may roll none."""

    of: Of
    variables: Mapping[str, Variable] = field(default_factory=dict)
    no_dice: str = ""
    questions: list[str] | None = None
    """Those that ASK has put so far, where it may."""
    depth: int = 0
    own_groups: Mapping[str, Group] = field(default_factory=dict)

    def having(self, *variables: Variable) -> "Scope":
        return replace(
            self, variables={**self.variables, **{key_of(v.label): v for v in variables}}
        )

    def within(self, kind: Any) -> "Scope":
        """Inside a loop over members of this kind."""
        if self.depth >= limits.GROUP_DEPTH:
            raise OverLimit(f"groups are nested deeper than the limit of {limits.GROUP_DEPTH}")
        outer = [self.variables[EACH]._replace(label="Outer")] if EACH in self.variables else []
        return replace(self.having(Variable("Each", kind), *outer), depth=self.depth + 1)


class Reference(NamedTuple):
    """A value that an effect could change: its name, and what finds its subject."""

    name: Name
    subject: Callable[[Context], str]


class Reached(NamedTuple):
    run: Run
    kind: Any
    reference: Reference | None = None


def each_of(context: Context, members: Sequence[str], steps: int) -> Generator[str, None, None]:
    """Makes each member `[Each]` in turn. What is read meanwhile stays out of the working."""
    context.spend(len(members) * steps)
    variables, working = context.variables, context.working
    kept = variables.get(EACH), variables.get(OUTER)
    variables[OUTER], context.working = kept[0], None
    try:
        for member in context.view.paced(members):
            variables[EACH] = member
            yield member
    finally:
        variables[EACH], variables[OUTER] = kept
        context.working = working


class NameCompiler(Compiler[Context]):
    """Notes what the formula uses, in `names`, `variables` and `hidden`."""

    def __init__(self, source: str, scope: Scope, dictionary: Dictionary) -> None:
        super().__init__(source)
        self.scope, self.dictionary = scope, dictionary
        self.names: set[Name] = set()
        self.variables: set[str] = set()
        self.hidden = ""
        self.doubts: list[Fault] = []

    def path(self, tree: Path) -> Code[Context]:
        run, kind, _ = self.reach(tree.text)
        return Code(self.shown_as(f"[{tree.text.strip()}]", run), kind)

    def shown_as(self, words: str, run: Run) -> Run:
        """The same, but its value is given in the working."""

        def noted(context: Context) -> Value:
            value = run(context)
            if context.working is not None:
                context.working[words] = value
            return value

        return noted

    def reach(self, text: str) -> Reached:
        """Follows a name from dot to dot. A name may itself hold a dot."""
        pieces = text.strip().removeprefix("@").split(".")
        if len(pieces) > limits.FORMULA_DEPTH:
            raise OverLimit(f"a name has more dots than the limit of {limits.FORMULA_DEPTH}")
        holder: Reached | None = None
        while pieces:
            for taken in range(1, len(pieces) + 1):
                label = ".".join(pieces[:taken])
                found = (
                    self._member(holder, label)
                    if holder
                    else self._first(label, taken < len(pieces))
                )
                if found:
                    break
            else:
                raise Fault(self._unknown(text, holder, pieces))
            holder, pieces = found, pieces[taken:]
        assert holder
        return holder

    def own_subject(self) -> Reached:
        return Reached(_SUBJECT, self.scope.of)

    def own_nation(self) -> Reached:
        """The nation on whose behalf the rule works."""
        if NATION in self.scope.variables or self.scope.of is Of.NATION:
            return self.reach("Nation")
        if self.scope.of is Of.WORLD:
            raise Fault("this rule is for the World, so it has no nation of its own. Name one")
        return self.reach("Owner")

    def _first(self, label: str, goes_on: bool) -> Reached | None:
        key, scope = key_of(label), self.scope
        if variable := scope.variables.get(key):
            self.variables.add(key)
            self.hidden = self.hidden or variable.hidden

            def run(context: Context) -> Value:
                context.seen_by = both(context.seen_by, context.told_to.get(key))
                return context.variables.get(key)

            return Reached(run, variable.kind)
        world = Reached(lambda context: WORLD, Of.WORLD)
        if key == "world" and goes_on:
            return world
        if key == NATION and scope.of is Of.TERRITORY:
            label = "Owner"
        found = self._member(self.own_subject(), label, with_pairs=False) or self._member(
            world, label
        )
        if not found and (target := scope.variables.get(TARGET)) and target.kind is Of.NATION:
            found = self._of_the_pair(self.reach("Target"), label)
        return found or (self._by_its_name(label) if goes_on else None)

    def _by_its_name(self, label: str) -> Reached | None:
        """`[Japan.Stability]`."""
        for of, index in self.dictionary.indexes.items():
            if len(names := index.named(label)) == 1:
                return Reached(lambda context: names[0], of)
        return None

    def kind_of(self, kind: Any) -> Of | OwnList | None:
        """The values of a column that is named like a list are its rows."""
        return self.dictionary.own_list(kind.label) if isinstance(kind, Name) else kind

    def _member(self, holder: Reached, label: str, with_pairs: bool = True) -> Reached | None:
        kind, dictionary = self.kind_of(holder.kind), self.dictionary
        if isinstance(kind, OwnList):
            return self._in_list(holder, kind, label)
        for of in (kind,) if kind else (Of.NATION, Of.TERRITORY):
            if name := dictionary.find(of, label):
                return self._read(name, self.subject_in(holder, of))
        is_a_nation = with_pairs and kind in (Of.NATION, None)
        return self._of_the_pair(holder, label) if is_a_nation else None

    def subject_in(
        self, holder: Reached | Code[Context], of: Of | OwnList
    ) -> Callable[[Context], str]:
        """What gives the proper name of the nation, territory or row that a value names."""
        run, find = holder.run, self.dictionary.subject
        return lambda context: find(of, values.scalar(run(context)))

    def _of_the_pair(self, holder: Reached, label: str) -> Reached | None:
        """From the subject's side, or with `Their` from the other's."""
        theirs = _THEIR.fullmatch(label.strip())
        name = self.dictionary.names[Of.PAIR].get(key_of(theirs[1] if theirs else label))
        if name is None:
            return None
        ends = [self.subject_in(each, Of.NATION) for each in (self.own_nation(), holder)]
        return self._read(name, pair_of(*(ends[::-1] if theirs else ends)))

    def _read(self, name: Name, subject: Callable[[Context], str]) -> Reached:
        self.names.add(name)
        self.dictionary.read.add(name)
        if name.seen_by is not SeenBy.EVERYONE and (name.is_stat or name.get):
            self.hidden = self.hidden or name.label
        kind = name.kind or name
        return Reached(lambda c: c.read(name, subject(c)), kind, Reference(name, subject))

    def _in_list(self, holder: Reached, table: OwnList, label: str) -> Reached | None:
        if (header := table.header(label)) is None:
            return None
        cells, row = table.column(header), self.subject_in(holder, table)

        def run(context: Context) -> Value:
            return cells[table.rows[name]] if (name := row(context)) else None

        return Reached(run, Name(header, Of.WORLD))

    def _unknown(self, text: str, holder: Reached | None, pieces: list[str]) -> str:
        label, dictionary = pieces[0].strip(), self.dictionary
        kind = self.kind_of(holder.kind) if holder else self.scope.of
        if isinstance(kind, OwnList):
            choices = list(kind.headers)
        else:
            choices = dictionary.labels(kind or Of.NATION) + dictionary.labels(Of.PAIR)
        if not holder:
            choices += [v.label for v in self.scope.variables.values()] + dictionary.labels(
                Of.WORLD
            )
        start = f"no name [{text.strip()}]."
        if holder and not kind and isinstance(holder.kind, Name):
            return (
                f"{start} To reach into a list, give its first column the header"
                f" {holder.kind.label}"
            )
        chosen = None if holder else self.scope.variables.get("chosen")
        if chosen and key_of(chosen.kind.name) == key_of(label):
            named = ".".join(("Chosen", *pieces[1:]))
            return f"{start} The row that the player names is [{named}]"
        others = [of for of in Of if of is not kind]
        if others := [of for of in others if key_of(label) in map(key_of, dictionary.labels(of))]:
            each = None if holder else self.scope.variables.get(EACH)
            example = _way_to(label, others[0], kind, each and each.kind)
            return f"{start} {label} is of a {others[0].lower()}. Write, say, {example}"
        if system := dictionary.system_of(label):
            return f"{start} This game is played without {system.noun}"
        if not holder and (giver := _GIVEN_BY.get(key_of(label))):
            return f"{start} It stands only in {giver}"
        if near := closest(label, choices, whole=True):
            return f"{start} Did you mean [{text.strip().replace(label, near, 1)}]?"
        return f"{start} Add it on Stats, or see Help for the names that there are"

    def range(self, tree: Range) -> Code[Context]:
        dictionary = self.dictionary
        if tree.area:
            cells = dictionary.cells.area(tree.sheet, tree.area)
            dictionary.sheets_read.add(tree.sheet)
        elif table := dictionary.own_list(tree.sheet):
            headers = [table.header(tree.column)] if tree.column else table.headers
            if None in headers:
                raise Fault(
                    f"{table.sheet} has no column {tree.column}, but {english.join(table.headers)}"
                )
            cells = Cells(tuple(zip(*(table.column(str(h)) for h in headers), strict=True)))
        else:
            return self._bare(tree)
        return Code(lambda context: cells)

    def _bare(self, tree: Range) -> Code[Context]:
        """A word that names no list."""
        word, key = tree.sheet, key_of(tree.sheet)
        if tree.column and key in ("nations", "territories"):
            example = f'SUMOF("{key}", [Each.{tree.column}])'
            raise Fault(f"{word} is a group, and no list. Write, say, {example}")
        if tree.column:
            raise Fault(f"no list {word}. Give it a sheet of its own, with headers in row 1")
        labels = (*self.dictionary.labels(self.scope.of), *self.dictionary.labels(Of.WORLD))
        if key in self.scope.variables or key in map(key_of, labels):
            raise Fault(f"write the name in brackets: [{word}]")
        raise Fault(f'{word} needs its marks. Write [{word}] for a name, or "{word}" for a text')

    def chain(self, tree: Chain) -> Code[Context]:
        """A nation or a territory is equal to its aliases, and so to a name that it once had."""
        (sign, second, at), *rest = tree.steps
        sides = [tree.first, second]
        if rest and sign in values.COMPARISONS:
            advice = "Write AND(0 < [Gold], [Gold] < 10) for a value between two others"
            self.doubts.append(Fault(f"this compares TRUE or FALSE. {advice}", rest[0][2]))
        for one, other in ((0, 1), (1, 0)) if sign in ("=", "<>") and not rest else ():
            named, path = sides[one], sides[other]
            if (
                isinstance(named, Literal)
                and isinstance(named.value, str)
                and isinstance(path, Path)
            ):
                sides[one] = self._spelt_properly(named, self.compile(path).kind)
        return super().chain(Chain(sides[0], ((sign, sides[1], at), *rest), tree.at))

    def _spelt_properly(self, named: Literal, kind: Any) -> Literal:
        try:
            if kind in (Of.NATION, Of.TERRITORY):
                return Literal(self.dictionary.subject(kind, values.text(named.value)), named.at)
        except Fault as fault:
            self.doubts.append(Fault(fault.message, named.at))
        return named

    def group(self, tree: Tree) -> tuple[Members, Any]:
        """A group in quotation marks, or else the entries of a comma list."""
        if not isinstance(tree, Literal):
            if isinstance(tree, Range) and not (tree.area or tree.column):
                raise Fault(f'write the group in quotation marks: "{tree.sheet}"', tree.at)
            listed = self.compile(tree)
            return lambda c: values.items(values.scalar(listed.run(c))), self.kind_of(listed.kind)
        whose, _, words = values.text(tree.value).rpartition(".")
        holder = self.reach(whose) if whose else self.own_subject()
        of = holder.kind if isinstance(holder.kind, Of) else Of.NATION
        known = {**groups.OF_THE_WORLD, **groups.BY_SUBJECT[of], **self.scope.own_groups}
        for name in self.dictionary.names[Of.PAIR].values() if of is Of.NATION else ():
            known |= {f"{name.label} {w}": groups.related(name, w == "on") for w in ("on", "by")}
        wanted = fold(words).replace("neighbor", "neighbour")
        if found := next((group for label, group in known.items() if fold(label) == wanted), None):
            self._note_relation(wanted)
            subject, is_world = self.subject_in(holder, of), of is Of.WORLD
            return (
                lambda c: found.members(c, s) if (s := subject(c)) or is_world else (),
                found.kind,
            )
        if table := self.dictionary.own_list(words):
            return lambda context: list(table.rows), table
        advice = suggestion(words, known, f"Use {english.join(map(quote, known), 'or')}", '"{}"')
        raise Fault(f"no group {quote(words)} for a {of.lower()}. {advice}", tree.at)

    def _note_relation(self, group: str) -> None:
        if name := self.dictionary.names[Of.PAIR].get(key_of(group.rpartition(" ")[0])):
            self._read(name, lambda context: "")

    @contextmanager
    def inside(self, kind: Any) -> Iterator[None]:
        """Compile what stands in a loop over members of this kind."""
        outer = self.scope
        self.scope = outer.within(kind)
        try:
            yield
        finally:
            self.scope = outer


_GIVEN_BY = {
    "target": "a rule with another party: an action with {nation} or {territory} in its Wording,"
    " an event with a When, a modifier, or a stat of pairs",
    "amount": "an action with {amount} in its Wording",
    "number": "an action with {number} in its Wording",
    "text": "an action with {text} in its Wording",
    "chosen": "an action whose Wording names a list, as in adopt {Government}",
    "each": "SUMOF and the like, or after for each of",
    "base": "a modifier",
}


def _way_to(label: str, of: Of, subject: Any, member: Any) -> str:
    """How to name another's value, from a subject of one kind and in a group of another."""
    if of is member or of is Of.PAIR:
        return f"[{'Each' if member else 'Target'}.{label}]"
    way = {Of.TERRITORY: "Owner", Of.NATION: "Capital"}.get(subject, "Each")
    return f'[{way}.{label}] or SUMOF("{english.plural(of.lower())}", [Each.{label}])'


def pair_of(
    one: Callable[[Context], str], other: Callable[[Context], str]
) -> Callable[[Context], str]:
    """The subject of a pair's stat. A nation makes no pair with itself, or with no one."""

    def subject(context: Context) -> str:
        ends = one(context), other(context)
        return PAIRED.join(ends) if all(ends) and ends[0] != ends[1] else ""

    return subject
