"""Send delivers a turn's texts to Discord. It lists them and asks first, and repeats none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gmtools import english
from gmtools.actions import errata
from gmtools.actions.open_book import Book, OpenBook, as_it_stands
from gmtools.actions.opening import Opening, is_unplayed
from gmtools.actions.outgoing import Outgoing, after_the_turn, attachments
from gmtools.actions.publish import note_changes_as_told
from gmtools.actions.reminders import OpenTurn
from gmtools.actions.sending.deliver import Courier
from gmtools.actions.sending.delivery_log import Delivery, DeliveryLog, Status
from gmtools.actions.sending.plan import Plan
from gmtools.actions.sending.routes import Route, Routes, refusals_at
from gmtools.actions.turn_reports import TurnReports
from gmtools.channels.discord.api import Outage
from gmtools.core.publishing import Format, Paper
from gmtools.hosts.files import exclusive
from gmtools.problems import InputError, Problem
from gmtools.reports.formats import FORMATS
from gmtools.reports.long_posts import split
from gmtools.reports.view import PUBLIC
from gmtools.workbook import panels
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history.journal import Errata, Notes
from gmtools.workbook.messages import Messages
from gmtools.workbook.sheets.discord import UPDATES_CHANNEL, Deliveries

_DISCORD = FORMATS[Format.DISCORD]
_ONE_OF_A_KIND = (Paper.RULES, Paper.SIGN_UP, Paper.UPDATE, Paper.ERRATA)
_NOT_SET_UP = (
    f"this game is not on Discord. Give {UPDATES_CHANNEL.name} here, as docs/discord.md explains."
    " For a forum, use Publish."
)


@dataclass(frozen=True)
class Sent:
    """`listed` says what was to go to whom. `failures` say what has not gone, and why."""

    summary: str
    listed: tuple[str, ...]
    delivered: tuple[Outgoing, ...]
    failures: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    is_declined: bool = False
    backup: Path | None = None


def send(
    book: Book,
    *,
    yes: bool | Callable[[str], bool] = False,
    dry_run: bool = False,
    reminders: bool = False,
    receipts: bool = False,
    progress: Callable[[str], None] | None = None,
) -> Sent:
    """Post the last update, and give each player their briefing, unless those have gone already.

    With `reminders` or `receipts`, it sends those for the open turn instead. Nothing goes unless
    `yes` is True, or is a function that is shown the list and returns True.
    Raises InputError, with nothing sent, if Discord is not set up or cannot be reached.
    """
    opened = OpenBook(as_it_stands(book) if dry_run else book, to_change=not dry_run)
    with exclusive(f"sending from {opened.file.resolve() if opened.file else id(book)}") as free:
        if not free:
            raise InputError("Another gmtools is sending for this game. Wait for it to end.")
        tables = GameTables(opened.host)
        if not (routes := Routes(tables, opened.file)).are_in_use:
            raise InputError([Problem(tables.settings.where(UPDATES_CHANNEL), _NOT_SET_UP)])
        if not dry_run:
            opened.target(None)
        source, reports = opened.host if opened.is_live else book, None
        try:
            if reminders or receipts:
                plan = _before_the_turn(OpenTurn(source, _DISCORD), routes, reminders, receipts)
            elif is_unplayed(opened):
                plan = _before_the_game(Opening(opened, _DISCORD.limit), routes)
            else:
                reports = TurnReports(source, None, None, _DISCORD.limit)
                plan = _after_the_turn(source, reports, routes, tables.journal.notes)
        except Outage as outage:
            raise InputError(f"Nothing was sent: {outage} Try again later.") from None
        listed = Sent("", tuple(plan.lines), (), tuple(plan.held), tuple(plan.remarks))
        if dry_run or (plan.jobs and not (yes(plan.question) if callable(yes) else yes)):
            summary = f"{english.some(len(plan.jobs), 'text').capitalize()} to send."
            why = "This was a dry run" if dry_run else "You did not say yes"
            summary += f" {why}, and nothing was changed."
            return replace(listed, summary=summary, is_declined=not dry_run)
        return _carry_out(source, plan, listed, reports, progress or opened.tell)


def is_on_discord(book: Book) -> bool:
    return Routes(GameTables(OpenBook(book).host), None).are_in_use


def _check_the_token(routes: Routes) -> None:
    """Once, and not for each player in turn."""
    if routes.contacts.are_in_use and routes.bot:
        with refusals_at(""):
            _ = routes.bot.me


def _before_the_game(opening: Opening, routes: Routes) -> Plan:
    texts = opening.texts(_DISCORD)
    plan = Plan(routes, {text.nation for text in texts}, opening.attachments)
    _check_the_token(routes)
    if route := plan.route(routes.public):
        for text in (text for text in texts if not text.nation):
            plan.add(text, route)
    plan.add_private([text for text in texts if text.nation])
    plan.notes += opening.warnings
    return plan


def _before_the_turn(turn: OpenTurn, routes: Routes, reminders: bool, receipts: bool) -> Plan:
    """Where no player can be written to, one public post reminds them all."""
    plan = Plan(routes, turn.nations)
    _check_the_token(routes)
    texts = turn.receipts() if receipts else []
    if reminders and routes.contacts.are_in_use:
        texts += turn.reminders()
    elif reminders and (public := turn.public_reminder()) and (route := plan.route(routes.public)):
        plan.add(public, route)
    plan.add_private(sorted(texts, key=lambda text: text.nation))
    if any(job.text.paper is Paper.REMINDER for job in plan.jobs):
        plan.notes.append(Problem("", "Reminders go by the Orders sheet, so always collect first."))
    plan.notes += turn.warnings
    return plan


def _after_the_turn(book: Book, reports: TurnReports, routes: Routes, notes: Notes) -> Plan:
    update, *private = after_the_turn(reports, _DISCORD)
    plan = Plan(routes, set(reports.past.figures), partial(attachments, reports))
    playing = errata.playing_of(reports.ended)
    _check_the_token(routes)
    if route := plan.route(routes.public):
        told = ""
        for turn, found in sorted((int(turn), found) for turn, found in notes.errata.items()):
            if turn < reports.turn and _add_errata(plan, route, turn, found) not in ("", found.now):
                posts = TurnReports(book, turn, None, _DISCORD.limit).posts(PUBLIC, _DISCORD)
                plan.add(Outgoing(turn, Paper.UPDATE, tuple(posts)), route, found.now, "another")
            elif turn == reports.turn:
                told = _add_errata(plan, route, turn, found)
        plan.add(update, route, playing, told)
    plan.add_private(private, playing)
    if (sent := plan.log.latest_turn) > reports.turn:
        message = f"Turn {sent} was sent, and is undone. Resolve it again, and send its errata."
        plan.notes.append(Problem("", message))
    plan.notes += reports.warnings
    return plan


def _add_errata(plan: Plan, route: Route, turn: int, found: Errata) -> str:
    """Errata go only where the playing that they correct was sent, since they quote it.

    Gives the playing that the public then knows, if any.
    """
    if not (told := plan.log.last_told(turn, route.recipient)):
        return ""
    are_out = (told.paper, told.playing) == (Paper.ERRATA, found.now)
    if not (are_out or told.playing in found.was):
        return told.playing
    if found.sections and (are_out or told.playing != found.now):
        text = errata.as_post(turn, found.sections, errata.heading(turn, turn), _DISCORD)
        posts = tuple(split(text, _DISCORD, _DISCORD.limit))
        plan.add(Outgoing(turn, Paper.ERRATA, posts), route, found.now)
    return found.now


def _carry_out(
    book: Book,
    plan: Plan,
    listed: Sent,
    reports: TurnReports | None,
    progress: Callable[[str], None],
) -> Sent:
    """Whatever stops it, the log's file has all that was sent, and the next Send reads that."""
    courier = Courier(plan.log)
    for delivery in plan.settled:
        plan.log.note(replace(delivery, number=plan.log.next_number))
    failures = list(listed.failures)
    try:
        courier.deliver(plan.jobs, progress)
    except InputError as error:
        failures += error.problems
    delivered = tuple(job.text for job, end in courier.results if end.status is Status.SENT)
    failures += (_failure(job.text, end) for job, end in courier.results if end.note)
    left = len(plan.jobs) - len(delivered)
    summary = _summary(delivered, len(plan.done) + len(plan.changed), left, bool(plan.held))
    done = replace(listed, summary=summary, delivered=delivered, failures=tuple(failures))
    try:
        return replace(done, backup=_record(book, done, [*plan.done, *delivered], reports))
    except InputError as error:
        message = f"the next Send will list these here, and repeat none: {error.problems[0]}"
        return replace(done, warnings=(*done.warnings, Problem(Deliveries.title, message)))


def _failure(text: Outgoing, end: Delivery) -> Problem:
    outcome = (
        "may not have arrived whole" if end.doubt else "did not arrive" + " whole" * bool(end.sent)
    )
    return Problem(Deliveries.title, f"{text.title} {outcome}: {end.note}")


def _summary(delivered: Sequence[Outgoing], earlier: int, left: int, is_any_held: bool) -> str:
    counts = {paper: sum(text.paper is paper for text in delivered) for paper in Paper}
    kinds = (
        f"the {paper}" if paper in _ONE_OF_A_KIND else english.count(count, paper)
        for paper, count in counts.items()
        if count
    )
    sentences = [f"Sent {english.join(kinds) or 'nothing'}."]
    sentences += [f"{english.count(earlier, 'text')} had gone before."] * bool(earlier)
    sentences += [f"{english.count(left, 'text')} could not be sent."] * bool(left)
    sentences += ["Mend what is listed, and send again: nothing goes twice."] * bool(
        left or is_any_held
    )
    return " ".join(sentences)


def _record(
    book: Book, done: Sent, arrived: Sequence[Outgoing], reports: TurnReports | None
) -> Path | None:
    """The workbook is read anew, since sending may have taken minutes."""
    opened = OpenBook(book, to_change=True)
    tables = GameTables(opened.host)
    DeliveryLog(tables, opened.file).catch_up()
    has_notes = False
    if reports:
        briefed = {text.nation for text in arrived if text.paper is Paper.BRIEFING}
        Messages(tables).mark_as_sent(reports.turn, briefed)
        is_told = any(text.paper is Paper.UPDATE for text in done.delivered)
        has_notes = is_told and note_changes_as_told(tables, reports)
    if not (edits := tables.edits(for_the_notes=has_notes)):
        return None
    notes = [*done.failures, *done.warnings]
    edits += [] if opened.is_live else panels.show_report(opened.host, done.summary, notes) or []
    return opened.commit(edits, "sending", with_files=False)
