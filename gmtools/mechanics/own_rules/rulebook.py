"""All of a game's own rules, compiled from their rows, and what other code asks of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from operator import call
from typing import Any, SupportsIndex

from gmtools.core.columns import Column, Sheet
from gmtools.core.game import Game
from gmtools.core.grammar import Form, Slot
from gmtools.core.own_state import Adjustable, Adjustment, Of, OwnScratch, Stored
from gmtools.core.record_sheets import Cells
from gmtools.core.records import StageRecord
from gmtools.core.slots import name_slot
from gmtools.formulas import values
from gmtools.mechanics.own_rules import (
    actions,
    effect_forms,
    events,
    happenings,
    modifiers,
    projects,
    stats,
    votes,
)
from gmtools.mechanics.own_rules.compiled import Compiled, Formula, Name, key_of
from gmtools.mechanics.own_rules.context import Context, as_value
from gmtools.mechanics.own_rules.dictionary import Dictionary, OwnList
from gmtools.mechanics.own_rules.sheets import (
    Actions,
    Events,
    Funding,
    Modifiers,
    Motion,
    Pairs,
    Project,
    Projects,
    Stats,
    Votes,
)
from gmtools.names import NameIndex, fold

RuleRows = Mapping[type[Sheet], Sequence[Cells]]
_EFFECTS: dict[type[Sheet], tuple[Column[str], ...]] = {
    Actions: (Actions.success, Actions.failure),
    Events: (Events.effects,),
    Votes: (Votes.effects,),
    Projects: (Projects.effects,),
}


def _unique(rows: Iterable[tuple[Cells, Column[str], Any]]) -> Iterator[Cells]:
    """Each row whose name, within its group, no earlier row has."""
    firsts: dict[tuple[str, Any], str] = {}
    for row, column, group in rows:
        where = row.where(column)
        if (first := firsts.setdefault((key_of(row[column]), group), where)) == where:
            yield row
        else:
            row.problem(
                column, f"{row[column]} is also in {first}. Rename or clear one of the two."
            )


class Rulebook(Compiled):
    """Each fault in a rule is reported at its cell.

    The records on Votes and Projects gain a `rule`.
    """

    reread: Callable[[], Callable[[], "Rulebook"]]
    """Set by the workbook. It gives what can be pickled, and compiles these rules again."""

    def __init__(
        self,
        game: Game,
        dictionary: Dictionary,
        rows: RuleRows,
        records: Sequence[tuple[Cells, Motion | Project]],
        units: NameIndex,
    ) -> None:
        self.dictionary, self._turn = dictionary, game.turn
        self.date: Formula | None = None
        self._played: dict[int, StageRecord] = {}
        self.in_effect: set[str] = set()
        """The modifiers that have ever added anything."""
        names = {
            row: stats.declare(row, dictionary)
            for row in _unique((r, Stats.stat, r[Stats.of]) for r in rows[Stats])
        }
        self._declare_the_rest(rows, records)
        read = {stats.read(row, name, dictionary): row for row, name in names.items() if name}
        self.stats = stats.in_sequence(read)
        relations = sorted(
            (n for n in dictionary.names[Of.PAIR].values() if n.is_relation), key=lambda n: n.key
        )
        self.published = [*(stat.name for stat in read if stat.name.is_stat), *relations]
        """The GM's stats in the order of their rows, and then the relations."""
        made = [(row, action) for row in rows[Actions] for action in actions.read(row, dictionary)]
        self.actions = {key_of(action.name): action for _, action in made}
        self._check_wordings(made)
        self.events = events.read(rows[Events], dictionary)
        self.event_names = {event.name for table in self.events for event in table}
        self.modifiers: dict[modifiers.Number, list[modifiers.Modifier]] = {}
        for row in sorted(
            rows[Modifiers], key=lambda row: (key_of(row[Modifiers.modifier]), row[Modifiers.add])
        ):
            for number, modifier in modifiers.read(row, dictionary, game, units):
                self.modifiers.setdefault(number, []).append(modifier)
        for row, record in records:
            if isinstance(record, Motion):
                record.rule = None if record.result else votes.read(row, dictionary)
            elif record.state in (Funding.UNDER_WAY, Funding.PAID):
                record.rule = projects.read(row, record, dictionary)
        self._parts: dict[object, Compiled | None] = {
            **{(actions.Action, key): action for key, action in self.actions.items()},
            **{(type(record), row.number): record.rule for row, record in records},
            **{(Name, name.key): name for name in (*self.published, dictionary.money) if name},
        }
        for key, part in self._parts.items():
            vars(part or Compiled())["_place"] = self, key

    def __getitem__(self, key: object) -> Compiled | None:
        """One of the parts that the game or an order may hold."""
        return self._parts[key]

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """It is pickled as the cells that it was read from, and compiled again on loading."""
        return call, (self.reread(),), self.dictionary.game

    def __setstate__(self, game: Game) -> None:
        self.dictionary.game = game

    def _declare_the_rest(
        self, rows: RuleRows, records: Sequence[tuple[Cells, Motion | Project]]
    ) -> None:
        """So that any formula may name a relation, an action or an event, whichever row has it."""
        dictionary = self.dictionary
        texts = [
            row[column]
            for sheet, columns in _EFFECTS.items()
            for row in rows[sheet]
            for column in columns
        ]
        for label in (label for text in texts for label in effect_forms.relations_in(text)):
            dictionary.relation(label)
        needs = [row[Actions.requirement] for row in rows[Actions]]
        needs += [row[Events.condition] for row in rows[Events]]
        for label in effect_forms.comma_lists_in(texts, (*needs, *texts)):
            dictionary.comma_list(label)
        for row in (
            row for row in rows[Pairs] if key_of(row[Pairs.stat]) not in dictionary.names[Of.PAIR]
        ):
            if isinstance(row[Pairs.value], int | float) and row[Pairs.value] not in (0, 1):
                row.problem(
                    Pairs.stat,
                    f"no stat of pairs {row[Pairs.stat]}. Add it on Stats, with Of set to Pair.",
                )
            dictionary.relation(row[Pairs.stat])
        named = [
            *((r, Actions.action, "") for r in rows[Actions]),
            *((r, Events.event, "") for r in rows[Events]),
        ]
        list(_unique(named))
        for row, column, _ in named:
            of = row[Events.subjects].of if column is Events.event else Of.NATION
            dictionary.rules[key_of(row[column])] = row[column], of
        list(_unique((row, Projects.name, "") for row in rows[Projects]))
        motions = [
            (row, each) for row, each in records if isinstance(each, Motion) and not each.result
        ]
        list(_unique((row, Votes.name, motion.turn is None) for row, motion in motions))
        dictionary.motions = {key_of(m.name): m.name for _, m in motions if not m.turn}
        proposed = "\n".join(fold(text) for text in texts if "propose" in text.casefold())
        self.proposable = {
            name
            for name in dictionary.motions.values()
            if re.search(rf"\bpropose {re.escape(fold(name))}(?!\w)", proposed)
        }

    def _check_wordings(self, made: Sequence[tuple[Cells, actions.Action]]) -> None:
        firsts: dict[str, str] = {}
        for row, action in made:
            column = Actions.answer if action.is_an_answer else Actions.wording
            if action.is_an_answer and key_of(action.name) in self.dictionary.rules:
                row.problem(column, f"this goes by the name {action.name}. Rename your other rule.")
            for wording in action.wordings:
                words = wording.say({blank.key: f"{{{blank.slot}}}" for blank in wording.blanks})
                if (first := firsts.setdefault(fold(words), action.name)) != action.name:
                    row.problem(column, f"{first} has the same wording. Change one of the two.")

    @cached_property
    def counted_names(self) -> list[Name]:
        """The nations' built-in numbers that the rules read, and that an order may change."""
        return sorted(
            (n for n in self.dictionary.read if n.is_counted and n.of is Of.NATION),
            key=lambda n: n.key,
        )

    def units(self) -> dict[str, Name]:
        """What a project may be paid in, by the word that an order has for it."""
        find, game = self.dictionary.find, self.dictionary.game
        found = [
            *(find(Of.NATION, p.paid_in.strip("[]")) for p in game.own.projects if p.paid_in),
            *(p.rule.paid_in for p in game.own.projects if p.rule),
            self.dictionary.money,
        ]
        return {game.currency if name.is_money else name.label: name for name in found if name}

    def forms(self) -> list[Form]:
        """OR-08: the wordings of the GM's actions."""
        money = self.dictionary.game.own.money
        return [form for action in self.actions.values() for form in actions.forms(action, money)]

    def slots(self) -> dict[str, Slot]:
        """For the reader: the rows of the lists that wordings name."""
        blanks = (
            blank
            for action in self.actions.values()
            for way in action.wordings
            for blank in way.blanks
        )
        return {
            b.slot: name_slot(kind.index)
            for b in blanks
            if isinstance(kind := b.variable.kind, OwnList)
        }

    def modifies(self, number: Adjustable) -> bool:
        return any(each is number for each, _ in self.modifiers)

    def adjustments(
        self, game: Game, number: modifiers.Number, nation: str, base: Any, target: str, place: str
    ) -> tuple[Adjustment, ...]:
        found = self.modifiers.get(number, ()) if nation else ()
        if not found:
            return ()
        exact = values.number(as_value(base))
        parts = tuple(modifiers.work_out(game, found, nation, exact, target, place))
        self.in_effect.update(part.name for part in parts if part.amount)
        return parts

    def propose(self, context: Context, motion: str, proposer: str, target: str, wait: int) -> None:
        votes.propose(context, motion, proposer, target, wait)

    def go_on_from(self, record: StageRecord) -> None:
        """Take in a whole turn that was played in memory, and so is in no Archive."""
        self._played[record.turn], self._turn = replace(record, dossiers={}), record.turn + 1
        if older := self._played.get(record.turn - 1):
            self._played[older.turn] = replace(older, events=())
        vars(self).pop("last_turn", None)

    def _past(self, turn: int) -> StageRecord | None:
        return self._played.get(turn) or self.dictionary.cells.past(turn)

    @cached_property
    def last_turn(self) -> OwnScratch:
        """With the happenings of the turn before this one."""
        record = self._past(self._turn - 1)
        return happenings.tally(OwnScratch(), happenings.among(record.events if record else ()))

    def records_after(
        self, turn: int, now: OwnScratch
    ) -> Iterator[Mapping[str, Mapping[str, Stored]]]:
        """The values by key as a turn left them: as the next began, or else as it was published."""
        past = self._past
        if turn + 1 == self._turn:
            yield now.opening
        elif following := past(turn + 1):
            yield following.memo.own.opening
        if (record := past(turn)) and record.snapshot:
            yield {f"{stat.of}.{stat.name}": stat.values for stat in record.snapshot.stats}
