"""Messages: the players' questions, and the GM's answers and private words for their briefings.

A fault on this sheet stops no turn. An answer with no Briefing is in the last turn's briefing, and
the next resolve takes it into its own too, since nothing tells whether the last has been sent.
"""

from collections.abc import Container, Iterable
from functools import cached_property

from gmtools import english
from gmtools.core.cell_kinds import text_of
from gmtools.core.publishing import PrivateMessage
from gmtools.names import NameIndex, fold
from gmtools.problems import Problem
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history.states import digest
from gmtools.workbook.sheets.panels import MessagesSheet as Sheet
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table import Row, Tables

_NOT_TO_SEND = ("-", "–", "—", "skip")


def unanswered(tables: Tables) -> list[int]:
    """The rows of the questions that wait, with those that are about to be written."""
    return [
        number
        for number, cells in tables.apart(Sheet).as_written().items()
        if text_of(cells.get(Sheet.question)) and not text_of(cells.get(Sheet.answer))
    ]


def reminder(tables: Tables) -> list[Problem]:
    """How many questions wait, at the first of their cells."""
    table, rows = tables.apart(Sheet), unanswered(tables)
    if not rows:
        return []
    wait = "1 question of a player waits" if len(rows) == 1 else f"{len(rows):,} questions wait"
    message = (
        f"{wait} for your answer, which goes into that nation's briefing. The turn can go on"
        " without it. Write skip to send none."
    )
    return [Problem(table.address(rows[0], table.positions.get(Sheet.answer, 1)), message)]


class Messages:
    """The sheet's faults become the workbook's only where an answer or a question would be lost."""

    def __init__(self, tables: GameTables) -> None:
        self._tables, self._table = tables, tables.apart(Sheet)

    def _is_sound(self) -> bool:
        return self._table.readable and not self._table.lost

    def _report_faults(self) -> None:
        if self._table.findings is not self._tables.findings:
            self._tables.findings.problems += self._table.findings.problems

    @cached_property
    def _nations(self) -> NameIndex:
        rows = self._tables.apart(Nations).rows
        named = ((row[Nations.nation], row[Nations.aliases]) for row in rows if row[Nations.nation])
        return NameIndex("nation", named, "Use its full name.")

    @cached_property
    def _answered(self) -> list[Row]:
        rows = self._table.rows
        return [row for row in rows if row[Sheet.answer].casefold() not in ("", *_NOT_TO_SEND)]

    def _key(self, nation: str, question: str) -> tuple[str, str]:
        return self._nations.sole(nation) or fold(nation), fold(question)

    def list_questions(self, turn: int, questions: Iterable[tuple[str, str]]) -> None:
        """Each is a nation and its words. One that is asked again while it waits has one row."""
        rows = (r for r in self._table.rows if r[Sheet.turn] == turn or not r[Sheet.answer])
        listed = {self._key(row[Sheet.nation], row[Sheet.question]) for row in rows}
        for nation, question in questions:
            if not self._is_sound():
                self._report_faults()
                return
            if (key := self._key(nation, question)) not in listed:
                listed.add(key)
                self._table.append(
                    {Sheet.turn: turn, Sheet.nation: nation, Sheet.question: question}
                )

    def _unsent(self, turn: int) -> list[Row]:
        rows = (row for row in self._answered if not row.is_filled(Sheet.briefing))
        return [row for row in rows if (row[Sheet.turn] or 0) <= turn]

    def _nation(self, row: Row) -> str:
        if not row[Sheet.nation] and not row.is_filled(Sheet.nation):
            row.problem(Sheet.nation, "this row has no Nation. Name the one that is to read it.")
        return row.name(Sheet.nation, self._nations)

    def read(self, turn: int, is_latest: bool, nations: NameIndex) -> list[PrivateMessage]:
        """Those of a turn's briefings, row by row. `nations` are those that the turn had."""
        unsent, found = set(self._unsent(turn) if is_latest else ()), []
        for row in self._answered:
            if (row[Sheet.briefing] == turn or row in unsent) and (today := self._nation(row)):
                words = row[Sheet.question], row[Sheet.answer]
                found.append(PrivateMessage(nations.sole(today), *words, row[Sheet.turn] or turn))
        self._report_faults()
        return [message for message in found if message.nation]

    def mark_as_sent(self, turn: int, only: Container[str] | None = None) -> list[Row]:
        """Give this turn as Briefing to each answer that has none, and return their rows.

        While a later turn is yet to be played again, this one takes only those that it had before.
        With `only`, those of other nations stay as they are.
        """
        notes = self._tables.journal.notes
        rows = [row for row in self._unsent(turn) if self._nations.sole(row[Sheet.nation])]
        rows = [r for r in rows if only is None or self._nations.sole(r[Sheet.nation]) in only]
        had = set(notes.messages_sent.get(str(turn), ()))
        if any(undone.turn > turn for undone in notes.undone):
            rows = [row for row in rows if _digest(row) in had]
        if not rows or not self._is_sound():
            return []
        notes.messages_sent[str(turn)] = sorted(had.union(map(_digest, rows)))
        for row in rows:
            row.put(Sheet.briefing, turn)
        return rows

    def close_turn(self, turn: int) -> None:
        """The GM is told of those that the briefings of the turn before may have had already."""
        late = [row for row in self.mark_as_sent(turn) if row[Sheet.turn] != turn]
        if late and self._tables.journal.has_resolves and turn > 1:
            message = (
                f"the briefings of turn {turn} take {english.count(len(late), 'message')} that you"
                f" wrote after turn {turn - 1} was resolved, starting here. For one that you have"
                f" sent already, write {turn - 1} under Briefing."
            )
            self._tables.findings.warn(late[0].where(Sheet.briefing), message)


def _digest(row: Row) -> int:
    return digest([row.text(Sheet.turn), row[Sheet.question], row[Sheet.answer]])
