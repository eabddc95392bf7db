"""OR-14: one step of a turn, in which the GM's rules work at once and see none of each other."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import permutations
from typing import Any

from gmtools import english
from gmtools.core import accounts, territory
from gmtools.core.dice import Dice, Stream
from gmtools.core.events import EVERYONE, Flow
from gmtools.core.game import Game
from gmtools.core.money import exact
from gmtools.core.orders import Stage
from gmtools.core.own_state import PAIRED, WORLD, Of, SeenBy, StatChange
from gmtools.core.records import TurnScratch
from gmtools.core.turn_context import Turn
from gmtools.formulas import values
from gmtools.formulas.functions import total
from gmtools.formulas.values import ZERO, Fault, Scalar
from gmtools.mechanics.own_rules import changes, delays
from gmtools.mechanics.own_rules.changes import Bounds, Change, Op, applied, whose
from gmtools.mechanics.own_rules.compiled import Cause, Name
from gmtools.mechanics.own_rules.context import Cell, Context, Draft
from gmtools.mechanics.own_rules.effort import Effort
from gmtools.mechanics.own_rules.news import RuleWorking
from gmtools.names import alphabetical


class RuleStep(Effort):
    """Changes gather until `settle`. What is delayed or timed comes due in the stage `comes_due`.

    IP cannot be saved, so in a step that is `after_spending` a change to it waits for the next
    turn.
    """

    def __init__(
        self, turn: Turn, after_spending: bool = False, comes_due: Stage | None = None
    ) -> None:
        self.turn, self.comes_due = turn, comes_due or turn.stage
        self.after_spending = after_spending or turn.stage is not Stage.ECONOMY
        self.before: dict[Cell, Scalar] = {}
        """The built-in numbers as the step began, where built-in orders may change them in it."""
        self.drafts: dict[str, Draft] = defaultdict(Draft)
        """By nation, for its actions."""
        self.claims: dict[Cell, dict[str, Cause]] = defaultdict(dict)
        """The actions that set each value, by trial."""
        self.lines: list[tuple[str, Callable[[], object]]] = []
        """What `tell` says, and what tells it.

        Told in the orders' sequence, it would hint at whose.
        """
        self._changes: dict[Cell, list[Change]] = defaultdict(list)
        self._moves: dict[Cell, list[Change]] = defaultdict(list)
        self._happened: set[tuple[str, str]] = set()
        self._labels = Counter[tuple[Any, ...]]()
        self._distances: dict[frozenset[str], dict[str, int]] = {}
        self.is_settled = False

    def __deepcopy__(self, memo: object) -> None:
        """A copy of the game is in no step."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()

    @classmethod
    def of(cls, game: Game) -> "RuleStep":
        """The step that the game is in, or else one to look at it from, in which dice
        are average.
        """
        step: RuleStep | None = game.own.step
        if step and not step.is_settled:
            return step
        return cls(step.turn if step else Turn(game, (), Dice(average), TurnScratch()))

    @cached_property
    def _subjects(self) -> dict[Of, list[str]]:
        return {Of.NATION: [n.name for n in self.turn.game.nations_in_play()], Of.WORLD: [WORLD]}

    def subjects(self, of: Of) -> Sequence[str]:
        """The nations in play, the land, the pairs of those nations, or the world, by name."""
        if of is Of.TERRITORY and of not in self._subjects:
            places = self.turn.game.territories.values()
            self._subjects[of] = alphabetical(land.name for land in places if not land.is_sea)
        elif of not in self._subjects:
            self.spend(len(self._subjects[Of.NATION]) ** 2 * 20)
            self._subjects[of] = list(map(PAIRED.join, permutations(self._subjects[Of.NATION], 2)))
        return self._subjects[of]

    def land_of(self, nation: str) -> Sequence[str]:
        own = self.turn.game.own
        if own.land is None:
            own.land = {n: [t.name for t in land] for n, land in self.turn.game.holdings().items()}
        return own.land[nation]

    def distances(self, land: frozenset[str]) -> dict[str, int]:
        """The steps from some land to each place that can be reached."""
        if land not in self._distances:
            self.spend(len(self.turn.game.territories))
            rings = enumerate((land, *self.turn.game.rings(set(land))))
            self._distances[land] = {name: steps for steps, ring in rings for name in ring}
        return self._distances[land]

    def stream(self, context: Context, word: str, secret: bool) -> Stream:
        """A rule that works again for the same subject and target has a number after its name."""
        if (word, secret) not in context.streams:
            self._labels[key := (word, secret, *context.identity)] += 1
            again = [str(self._labels[key])] * (self._labels[key] > 1)
            context.streams[word, secret] = self.turn.dice.stream(
                word,
                *context.identity,
                *again,
                secret=secret,
                rerolls=context.rerolls,
                orders=context.orders,
            )
        return context.streams[word, secret]

    def remember(self, names: Iterable[Name]) -> None:
        """Keep these numbers of every nation as they now are, for the others to see."""
        context = Context(self, WORLD)
        cells = [(name, nation) for name in names for nation in self.subjects(Of.NATION)]
        self.before = {cell: context.read(*cell) for cell in cells}

    def note(self, context: Context) -> None:
        """The context's rule has happened to its subject."""
        context.draft.happened.add(key := (context.cause.rule, context.subject))
        self._happened.add(key)

    def log(self, rule: str, nation: str, story: str) -> None:
        self.turn.events.append(
            RuleWorking(rule=rule, story=english.sentence(story), nation=nation)
        )

    def touch(self, name: Name, subject: str) -> None:
        """Have a value held between its Min and Max as the step ends."""
        self._changes.setdefault((name, subject), [])

    def make(self, context: Context, change: Change, at_the_end: bool = False) -> None:
        """The context sees the change from now on, and all others once the step has ended.

        Only a nation's own money changes at once, since it pays for its built-in orders too.
        """
        name, author = change.name, change.cause.author
        if change.subject in name.formula_cells:
            raise Fault(
                f"{whose(*change.cell)} is an Excel formula, which gmtools never overwrites"
            )
        is_own = bool(author) and author == _owner(context, change)
        change.is_secret = is_own and change.cause.audience is not None
        if change.op is Op.SET and author:
            self.claims[change.cell][change.trial] = change.cause
        if change.op is Op.SET and name.is_counted:
            difference = values.add(change.value, -values.number(context.read(*change.cell)))
            change.op, change.value, change.goal = Op.ADD, difference, values.number(change.value)
        at_once = name.is_money and change.subject == author and not at_the_end
        if self._is_too_late(change, at_once):
            delays.put_off(self.turn.game, change, 1, Stage.ECONOMY)
        elif at_once:
            applied(change.op, ZERO, change.value, name)
            self._settle_number(Context(self, author, change.cause), change.cell, [change])
        else:
            self._changes[change.cell].append(change)
            if not at_the_end:
                _draft(context, change)

    def _is_too_late(self, change: Change, at_once: bool) -> bool:
        if not change.name.is_money or change.name.places or change.flow is Flow.SPENT:
            return False
        return self.after_spending and not (at_once and self.turn.stage is Stage.ECONOMY)

    def move(self, context: Context, change: Change) -> Decimal | None:
        """What is taken from others is shared out, and arrives, only as the step ends.

        Gives how much has moved, if that is known already.
        """
        if change.cause.author and change.cause.author == _owner(context, change):
            if self._is_too_late(change, at_once=True):
                delays.put_off(self.turn.game, change, 1, Stage.ECONOMY)
                return None
            ((_, amount),) = changes.shares([change], self._spare(context, change.cell))
            for half in change.halves(amount):
                self.make(context, half)
            return amount
        if self._is_too_late(change, at_once=False):
            delays.put_off(self.turn.game, change, 1, Stage.ECONOMY)
        else:
            self._moves[change.cell].append(change)
        return None

    def _spare(self, context: Context, cell: Cell) -> Decimal:
        return values.number(context.read(*cell)) - max(context.limits(*cell)[0] or ZERO, ZERO)

    def settle(self) -> None:
        """End the step: sum its changes, hold each value within its limits, and log them."""
        self.before, turn = {}, self.turn
        summed = Context(self, WORLD)  # For moves, and limits that are formulas, to read.
        is_needed = self._moves or any(
            (name.low or name.high) and not name.steady_limits for name, _ in self._changes
        )
        for cell, made in self._changes.items():
            made[:] = self._in_sequence(cell, made)
            for change in made if is_needed or not _is_a_plain_sum(made) else ():
                with summed.blaming(change.formula):
                    _draft(summed, change)
        halves: list[Change] = []
        for cell, moves in self._moves.items():
            with summed.blaming(moves[0].formula):
                shared = changes.shares(moves, self._spare(summed, cell))
                halves += (half for move, amount in shared for half in move.halves(amount))
        for half in halves:
            with summed.blaming(half.formula):
                self.make(summed, half, at_the_end=True)
                _draft(summed, half)
        cells = sorted(self._changes, key=lambda cell: (cell[0].key, cell[1]))
        bounds = {cell: summed.limits(*cell) for cell in cells}
        stored = Context(self, WORLD)
        for cell in cells:
            settle = self._settle_number if cell[0].is_counted else self._settle_value
            settle(stored, cell, self._changes[cell], bounds[cell])
        turn.game.own.last_turns |= dict.fromkeys(sorted(self._happened), turn.game.turn)
        for _, tell in sorted(self.lines, key=lambda line: line[0]):
            tell()
        self.is_settled = True
        if any(name.kind is Of.NATION for name, _ in cells):
            territory.review_nations(turn)

    def _in_sequence(self, cell: Cell, made: list[Change]) -> list[Change]:
        """The changes of the one that sets the value, and then the others' additions."""

        def maker(change: Change) -> str:
            return change.cause.author or change.trial

        if len(made) < 2:
            return made
        sets = {maker(change): change for change in made if change.sets}
        if len({c.value if c.goal is None else c.goal for c in sets.values()}) > 1:
            secret = any(change.cause.audience is not EVERYONE for change in sets.values())
            first = self.turn.dice.drawn_order(
                sets, whose(*cell), secret=secret or cell[0].seen_by is not SeenBy.EVERYONE
            )[0]
        else:
            first = next(iter(sets), "")
        others = [change for change in made if maker(change) != first and not change.sets]
        return [change for change in made if maker(change) == first] + others

    def _settle_number(
        self, context: Context, cell: Cell, made: list[Change], bounds: Bounds | None = None
    ) -> None:
        """A built-in number, or money.

        Gains come first, so that it never has too little to take.
        """
        name, subject = cell
        old: Decimal
        exactly = old = values.number(context.read(*cell))
        changes.hold(
            cell, made, old + total([c.amount for c in made]), bounds or context.limits(*cell)
        )
        for change in sorted(made, key=lambda change: change.amount < 0):
            exactly += change.amount
            new = changes.to_places(exactly, name)
            if new != old:
                change.seeming = change.seeming if change.flow is Flow.INCOME else None
                change.value = new - old
                if name.is_money:
                    self._post(change)
                elif name.put:
                    name.put(self.turn, subject, change.value, change.cause)
                self._record(context, change, old, new)
            old = new

    def _post(self, change: Change) -> None:
        nation, amount = change.subject, exact(change.amount)
        size = self.turn.game.money(max(amount, -amount))
        flow = change.flow or (Flow.RECEIVED if amount > 0 else Flow.LOST)
        deed = "gains {} from" if amount > 0 else "loses {} to"
        if flow is Flow.SPENT:
            deed = "gets back {} from" if amount > 0 else "spends {} on"
        cause = "its income" if change.is_the_stats_own else change.cause.as_told_to(nation)
        story = f"{nation} {deed.format(size)} {cause}"
        if flow is Flow.INCOME and cause == "its income":
            story = f"{nation} {'earns' if amount > 0 else 'loses'} {size}"
        public = 0 if change.is_secret else exact(values.number(change.public_value))
        accounts.reopen(self.turn, nation)
        hidden = (amount - public) * flow.sign
        accounts.post(self.turn, nation, flow, amount * flow.sign, "OR-06", story, hidden)

    def _settle_value(
        self, context: Context, cell: Cell, made: list[Change], bounds: Bounds
    ) -> None:
        (name, subject), own = cell, self.turn.game.own
        first = final = context.read(*cell)
        if not made and isinstance(first, Decimal) and changes.within(first, bounds) == first:
            return
        public = replace(context, as_published=True).read(*cell) if context.met_a_secret else first
        for change in made:
            final = applied(change.op, final, change.value, name)
        if not isinstance(final, str | bool):
            changes.hold(cell, made, values.number(final), bounds)
        old = first
        for change in made:
            new = applied(change.op, old, change.value, name)
            if not change.is_secret:
                public = applied(change.op, public, change.public_value, name)
            self._record(context, change, old, new)
            old = new
        if name.put:
            if old != first:
                name.put(self.turn, subject, old, made[0].cause)
            return
        has_no_row = name.of is Of.PAIR and subject not in own.values[name.key]
        if made and not (has_no_row and (first or None) == (old or None) == (public or None)):
            old = values.rounded(old) if isinstance(old, Decimal) else old
            is_emptied = old in ("", None) and name.start
            own.values[name.key][subject] = values.EMPTY_LIST if is_emptied else old
            if name.of is Of.PAIR and (old or not name.is_relation):
                own.stored[name.key, subject] = None
            own.keep_secret(
                name.key, subject, changes.secret_between(old, changes.within(public, bounds))
            )

    def _record(self, context: Context, change: Change, old: Scalar, new: Scalar) -> None:
        """Log a change, tell its nation of it, and see to its being taken back."""
        name, subject, cause = change.name, change.subject, change.cause
        delays.see_to_return(self.turn.game, change, old, new, self.comes_due)
        if (old or None) == (new or None):
            return
        ends = f"from {values.shown(old) or 'blank'} to {values.shown(new) or 'blank'}"
        working = f" Working: {change.working.removeprefix('; ')}" if change.working else ""
        nation = _owner(context, change)
        self.log(
            cause.rule,
            nation,
            f"{cause.rule}: {whose(name, subject)} {change.in_words()}, {ends}.{working}",
        )
        is_told = name.seen_by is not SeenBy.GM and (name.is_stat or name.get) and not name.is_money
        if is_told and name.of is Of.NATION:
            why = "each turn" if change.is_the_stats_own else cause.as_told_to(nation)
            self.turn.memo.own.changes.append(
                StatChange(nation, name.label, change.in_words(), why)
            )


def average(stream: Stream, sides: int, /) -> int:
    """A die for a look at the game, which must tell nothing of the real ones."""
    return (sides + 1 + stream.count % 2) // 2


def _is_a_plain_sum(made: list[Change]) -> bool:
    """Whether nothing in it can go wrong."""
    return all(c.name.is_a_number and isinstance(c.value, Decimal) for c in made)


def _owner(context: Context, change: Change) -> str:
    """The nation whose value it is."""
    if change.name.of is Of.TERRITORY:
        return context.game.territories[change.subject].owner
    return change.subject.partition(PAIRED)[0]


def _draft(context: Context, change: Change) -> None:
    """Let the context see a change that has not been made yet."""
    cell, name, draft = change.cell, change.name, context.draft
    if name.is_counted:
        public, true = draft.public.get(cell), draft.true.get(cell)
    else:
        context.as_published = True
        public, context.as_published = context.read(*cell), False
        true = context.read(*cell)
    if not change.is_secret:
        public = applied(change.op, public, change.public_value, name)
    draft.public[cell], draft.true[cell] = public, applied(change.op, true, change.value, name)
    if name.kind is Of.NATION:
        draft.owners[change.subject] = values.text(change.value)
