"""This turn's rows on Orders as orders, and their outcomes as cells."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, product

from gmtools import english, limits
from gmtools.core.columns import Column
from gmtools.core.game import Game
from gmtools.core.orders import (
    BY_RULE,
    Command,
    Note,
    Order,
    Outcome,
    Ruling,
    Status,
    status_of_all,
)
from gmtools.core.remarks import PASS
from gmtools.core.systems import System
from gmtools.mechanics.decrees.orders import Decree
from gmtools.mechanics.own_rules import reading
from gmtools.mechanics.own_rules.sheets import Project
from gmtools.names import alphabetical, fold, tidy
from gmtools.posts.orders.answers import Answer
from gmtools.posts.orders.order_cell import OrderCell, without_secrecy
from gmtools.posts.orders.remembering import RememberingReader, unusable
from gmtools.posts.orders.rulings import START, read_ruling
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Problem, Unreadable, quote
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.order_sheet import checks, own_words, quotes
from gmtools.workbook.order_sheet.autopilot_rows import AutopilotRows
from gmtools.workbook.order_sheet.held_orders import LastTurn, check_ruling
from gmtools.workbook.order_sheet.past_orders import UNTOLD
from gmtools.workbook.order_sheet.picks import Picks
from gmtools.workbook.order_sheet.sources import Answers
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row

_EVERYONE = {"all", "all nations", "everyone", "world", "the world"}


class OrderRows:
    """`orders` are this turn's, by Priority. `waiting` counts the rows for later turns."""

    def __init__(
        self,
        tables: GameTables,
        game: Game,
        names: Vocabulary,
        wanted: bool,
        founded: Sequence[str] = (),
    ) -> None:
        """An order for all passes over the nations that were `founded` earlier in this turn."""
        self._tables, self._turn, self._names = tables, game.turn, names
        self._everyone = alphabetical(game.nations.keys() - set(founded))
        self._repeats: Counter[str] = Counter()
        self._last_turn = LastTurn(names)
        table = tables[Orders]
        now, later = checks.open_rows(tables, game.turn) if wanted else ([], [])
        self.rows, self._picks = now, Picks(tables, now, names)
        self._answers = Answers(now, game.turn)
        rows = self._answers.standing
        if len(rows) > limits.ORDERS_IN_A_TURN:
            message = (
                f"{len(rows):,} orders in a turn are over the limit of {limits.ORDERS_IN_A_TURN:,}."
            )
            tables.findings.problem(table.title, message)
            tables.findings.stop_on_problems()
        for row in rows:
            self._start_project(row)
        self.reader = RememberingReader(names, (row[Orders.order] for row in rows))
        self._priorities = checks.numbered(tables, now, later)
        read = {row: self._read(row) for row in checks.in_sequence(rows, self._priorities)}
        self._rows = [(row, read[row]) for row in rows]
        self.orders = [order for orders in read.values() for order in orders]
        self.waiting = sum(not checks.is_no_order(row) for row in later)
        self.autopilot: AutopilotRows | None = None
        if wanted:
            self._answers.ask()
            checks.report_ties(rows, self._author)
            checks.report_slips(tables, game.turn)
            quotes.read_quotes(now, names.nations)

    def add_autopilot(self, secret: str, is_a_new_turn: bool) -> None:
        """AP-01. Its orders are read from their words, as a player's are."""
        game = self._names.game
        rows = self.autopilot = AutopilotRows(self._tables[Orders], self._turn)
        if is_a_new_turn:
            rows.follow(self._plan(secret) if game.switches.has(System.AUTOPILOT) else [])
        last = max((self._priorities.get(row, 0) for row in self.rows), default=0)
        for number, row in enumerate(rows.live, last + 1):
            self._priorities[row] = row[Orders.priority] or number
        for row in checks.in_sequence(rows.live, self._priorities):
            reason = row[Orders.reason] or "No reason is on record"
            orders = [replace(order, words="", reason=reason) for order in self._read(row)]
            self._rows.append((row, orders))
            self.orders += orders

    def _plan(self, secret: str) -> list[Order[Command]]:
        """Without any order whose words mean something else in this game, as OR-08 allows."""
        from gmtools.autopilot import plans  # Most games have no use for it.

        def reads_back(order: Order[Command]) -> bool:
            with suppress(Unreadable):
                (read, *more) = self.reader.read(order.wording).commands
                return not more and (type(read), str(read)) == (type(order.command), order.wording)
            return False

        game, authors = self._names.game, {o.author for each in self.given.values() for o in each}
        return list(
            filter(reads_back, plans.orders_for(game, secret, plans.stances(game, authors)))
        )

    def _author(self, row: Row) -> str:
        return self._names.nations.sole(row[Orders.nation]) or fold(row[Orders.nation])

    def _new_project(self, row: Row) -> Project | None:
        try:
            order, is_secret = without_secrecy(row[Orders.order], [])
        except Unreadable:
            return None
        if project := reading.new_project(self._names.game, order):
            project.nation, project.secret = (
                self._names.nations.sole(row[Orders.nation]),
                is_secret or row[Orders.secret],
            )
        return project

    def _start_project(self, row: Row) -> None:
        """OR-13: on the GM's word, before any order is read, since other nations may pay too."""
        with suppress(Unreadable):
            ruling = (
                read_ruling(row[Orders.ruling])
                if "start" in row[Orders.ruling].casefold()
                else Ruling()
            )
            if ruling.starts_project and not ruling.skip and (project := self._new_project(row)):
                self._names.game.own.projects.append(project)

    def _project_question(self, row: Row, complaint: str) -> str:
        if not (project := self._new_project(row)):
            return complaint
        hint = re.search(r" Did you mean .*\?", complaint)
        return (
            f"{quote(project.name)} is no project yet.{hint[0] if hint else ''} To make it"
            " one, write"
            f' "{START}" under Ruling. Or reword the order, or rule skip.'
        )

    def _read(self, row: Row) -> list[Order[Command]]:
        entry, complaint = OrderCell((Note(),)), ""
        try:
            entry = self.reader.read(row[Orders.order], self._is_the_gm(row))
        except Unreadable as error:
            complaint = self._project_question(row, str(error)) + _likely(error.choices)
            complaint += unusable(self._names, row[Orders.order])
            if checks.is_left_out(row) and self._acted_on and row.is_filled(Orders.status):
                with suppress(Unreadable):  # TN-01: loose words may have read before that stage.
                    entry = self.reader.read(row.text(Orders.read_as), self._is_the_gm(row))
        entry = self._last_turn.fill(entry, row[Orders.nation])
        ruling = _ruling(row, [question for each in entry.commands for question in each.questions])
        check_ruling(row, Orders.ruling, entry.commands, ruling)
        if complaint and not ruling.skip:
            row.problem(self._worded_in(row), complaint)
        unsaid, orders = not row.is_filled(Orders.secret), []
        nations, answers = self._nations(row, entry, ruling), iter(ruling.answers)
        for nation, command in product(nations, entry.commands):
            nation = command.nation if isinstance(command, Decree) else nation
            secret = entry.secret or row[Orders.secret] or (unsaid and command.secret_by_default)
            secret, asked = secret or command.is_always_secret, len(command.questions)
            own = replace(ruling, answers=tuple(islice(answers, asked)))
            order = Order(
                entry.member or nation, command, secret, own, 0, nation if entry.member else ""
            )
            orders.append(replace(order, repeat=self._repeats[order.key], for_all=len(nations) > 1))
            self._repeats[order.key] += 1
        if not ruling.skip:
            self._question_secrecy(row, entry, orders)
        words = own_words.of_row(row, self._names.nations)
        return [replace(order, words=words) for order in orders]

    def _worded_in(self, row: Row) -> Column[str]:
        answer = self._picks.answers.get(row)
        return Orders.ruling if answer and answer.reading else Orders.order

    def _question_secrecy(self, row: Row, entry: OrderCell, orders: list[Order[Command]]) -> None:
        """TN-10. It is too late to ask about what an earlier stage has acted on."""
        if all(o.secret == o.marked_secret or o.key in self._acted_on for o in orders):
            return
        if entry.secret:
            also = ", and clear Secret" if row[Orders.secret] else ""
            how = f"take the mark of secrecy out of this cell{also}"
            row.problem(self._worded_in(row), entry.objection_to_secrecy(how))
        else:
            row.problem(Orders.secret, entry.objection_to_secrecy())

    @cached_property
    def _acted_on(self) -> Mapping[str, Outcome]:
        begun = archive.unfinished(self._tables.open(Archive, whole=False), self._turn)
        return begun.memo.outcomes if begun else {}

    def _is_the_gm(self, row: Row) -> bool:
        return self._names.is_the_gm(row[Orders.nation])

    def _nations(self, row: Row, entry: OrderCell, ruling: Ruling) -> list[str]:
        """Whose order it is. One of the GM's can be for all."""
        written = row[Orders.nation]
        known, command = self._names.nations.sole(written), entry.commands[0]
        if isinstance(command, Decree) or (isinstance(command, Note) and self._is_the_gm(row)):
            return [""]
        if not known and command.from_the_gm and fold(written) in _EVERYONE and self._everyone:
            return self._everyone
        if not known and ruling.skip:
            return [written or "no nation"]
        if self._is_the_gm(row):
            row.problem(Orders.nation, "name the nation that this event befalls, or type All.")
            return [""]
        if not written:
            row.problem(Orders.nation, "this order has no Nation. Fill it in.")
        return [row.name(Orders.nation, self._names.nations)]

    @property
    def readings(self) -> Sequence[tuple[Row, list[Order[Command]]]]:
        """This turn's rows that stand, with what each was read as. One that cannot be is a note."""
        return self._rows

    @property
    def given(self) -> dict[Row, list[Order[Command]]]:
        """This turn's rows, but for notes and the autopilot's. To pass is to give an order."""
        return {
            row: orders
            for row, orders in self._rows
            if PASS.match(tidy(row[Orders.order]))
            or any(not (isinstance(order.command, Note) or order.reason) for order in orders)
        }

    def question_secret_moves(self, outcomes: Mapping[str, Outcome]) -> None:
        shown = checks.given_away(self._tables, self.orders, outcomes)
        keys = {order.key for order in shown if order.key not in self._acted_on}
        for row, orders in self._rows if keys else ():
            if order := next((order for order in orders if order.key in keys), None):
                in_its_words = self.reader.read(row[Orders.order]).secret
                row.problem(*checks.question(order, in_its_words))

    def changed_after_acting(
        self, outcomes: Mapping[str, Outcome], mended: Sequence[Row]
    ) -> list[Problem]:
        """The players' orders that an earlier stage acted on, and that are gone or have changed.

        One that is still under way can be given a ruling. The GM's own are followed by the rules.
        """
        acted = {key for key, outcome in outcomes.items() if outcome.status not in UNTOLD}
        orders = dict(self._rows)
        ruled = (
            row
            for row in mended
            for order in orders.get(row, ())
            if order.author and order.key in acted and outcomes[order.key].status
        )
        found = [
            Problem(row.where(Orders.ruling), "this order was carried out before you changed it.")
            for row in dict.fromkeys(ruled)
        ]
        for key in sorted(acted - {order.key for order in self.orders}):
            nation, _, wording = key.rpartition("|")[0].partition("|")
            if not wording.startswith(("GM:", "event:", BY_RULE)):
                its_rows = (row for row in mended if self._author(row) == nation)
                where = next((row.where(Orders.order) for row in its_rows), Orders.title)
                said = f"the order of {nation} to {quote(wording)} is changed or gone"
                found.append(Problem(where, f"{said}, but an earlier stage has acted on it."))
        return found

    def refusals(self, outcomes: Mapping[str, Outcome]) -> list[Problem]:
        return [
            Problem(row.where(Orders.order), f"refused: {outcome.result}")
            for row, orders in self._rows
            for order in orders
            if (outcome := outcomes.get(order.key)) and outcome.status is Status.REFUSED
            if not order.reason
        ]

    def write(self, outcomes: Mapping[str, Outcome]) -> None:
        self.question_secret_moves(outcomes)
        self._picks.write()
        if self.autopilot:
            self.autopilot.write()
        self._answers.write_replaced()
        self._answers.close_questions()
        quotes.offer_column(self._tables[Orders])
        for row, priority in self._priorities.items():
            row.put(Orders.priority, priority)
        for row, orders in self._rows:
            told = [order for order in orders if order.key in outcomes or not order.for_all]
            parts = [outcomes.get(order.key, Outcome(None, "")) for order in told or orders]
            unread = orders[0].ruling.skip and isinstance(orders[0].command, Note)
            row.put(Orders.turn, self._turn)
            row.put(Orders.read_as, "" if unread else _read_as(orders))
            row.put(Orders.status, str(status_of_all({part.status for part in parts}) or ""))
            row.put(Orders.result, " ".join(dict.fromkeys(p.result for p in parts if p.result)))


def _likely(readings: Sequence[str]) -> str:
    answers = [quote(str(Answer(reading=reading)), 200) for reading in readings[:3]]
    return f" Pick or type under Ruling: {english.join(answers, 'or')}." if answers else ""


def _ruling(row: Row, questions: list[str]) -> Ruling:
    """OR-17: the cell must answer what the row's orders ask."""
    try:
        ruling = read_ruling(row[Orders.ruling], asks=bool(questions))
    except Unreadable as error:
        row.problem(Orders.ruling, str(error))
        return Ruling()
    if len(ruling.answers) != len(questions) and not ruling.skip:
        asked = " ".join(quote(question, 200) for question in questions) or "nothing."
        how = "answers here in that order, between commas" if questions[1:] else "answer here"
        advice = (
            f"Write your {how}, as in answer 3, or rule skip."
            if questions
            else "Take the answer out."
        )
        row.problem(Orders.ruling, f"this order asks you {asked} {advice}")
    return ruling


def _read_as(orders: list[Order[Command]]) -> str:
    """An event for all nations is told once."""
    wordings = [order.wording for order in orders]
    return "; ".join(dict.fromkeys(wordings) if orders[0].command.from_the_gm else wordings)
