"""What each button does, in whichever program has the workbook open."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gmtools import english
from gmtools.actions import (
    add_orders,
    add_rules,
    autopilot,
    check_and_resolve,
    collect,
    dice_checks,
    gm_dice,
    try_formula,
    undo,
)
from gmtools.actions.answer import offer_answers
from gmtools.actions.odds import fill_odds, open_desk_sheet
from gmtools.actions.open_book import OpenBook, folder_at_home
from gmtools.actions.update_sheet import PostOnSheet, posts_on
from gmtools.cells import Host, OnScreen, ScrollPosition
from gmtools.core.orders import Stage
from gmtools.names import alphabetical
from gmtools.problems import Findings, InputError, Problem, quote, unexpected
from gmtools.reports.dice_check import check
from gmtools.workbook import help_sheet, panels
from gmtools.workbook.buttons import Verb
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.messages import Messages
from gmtools.workbook.panels import Panel, orders_of_this_turn
from gmtools.workbook.sheet_names import Naming
from gmtools.workbook.sheets.logs import Preview
from gmtools.workbook.sheets.panels import (
    DisputeSheet,
    MessagesSheet,
    OddsSheet,
    PacksSheet,
    ReportPanel,
    RollsSheet,
    TrySheet,
    UpdatePanel,
    VerifySheet,
)
from gmtools.workbook.sheets.world import Orders

Confirm = Callable[[str], bool]
"""Asks the GM a question that takes yes or no."""
_NOTES_IN_A_POP_UP, _LINES_IN_A_QUESTION = 6, 40


class PressReport(NamedTuple):
    """`shown` is False if Start could not take it, and the door has to show it some other way.

    `waits` says that the turn waits for the GM's answers. `result` is where the result is, if that
    is not Start.
    """

    headline: str
    notes: Sequence[Problem] = ()
    failed: bool = False
    shown: bool = False
    waits: bool = False
    result: ScrollPosition | None = None

    def pop_up(self) -> str:
        return "\n".join([self.headline, *map(str, self.notes[:_NOTES_IN_A_POP_UP])])


def press(host: Host, verb: str, confirm: Confirm) -> PressReport:
    """Do what a button says, put the result or the problems on Start, and go to the result."""
    try:
        report = _do(host, verb, confirm)
    except InputError as error:
        found = english.count(len(error.problems), "problem")
        report = PressReport(f"{found}, and nothing was changed.", error.problems, failed=True)
        with suppress(Exception):  # Whatever is wrong with the game, the report must be shown.
            offer_answers(host, error.problems)
    except Exception as error:
        if os.environ.get("GMTOOLS_DEBUG"):
            raise
        headline = "That did not work, and nothing was changed."
        report = PressReport(headline, [unexpected(error)], failed=True)
    report = _show(host, report)
    if isinstance(host, OnScreen):
        host.show(_views(host, verb, report))
    return report


def _views(host: Host, verb: str, report: PressReport) -> list[ScrollPosition]:
    """Start stays in view if it has something to say that the sheet with the result does not."""
    views: list[ScrollPosition] = []
    with suppress(Exception):  # Whatever is wrong with the game, the report is made by now.
        naming = Naming(host)
        if verb in _MOVE_THE_TURN and not report.failed:
            views.append(orders_of_this_turn(host))
        places = {note.where.rpartition("!")[0] or note.where for note in report.notes}
        if report.result and places <= {"", report.result.sheet, naming.find(Orders)}:
            views.append(report.result)
        elif report.shown and (start := naming.find(ReportPanel)):
            views.append(ScrollPosition(start))
    return views


def _do(host: Host, verb: str, confirm: Confirm) -> PressReport:
    if verb not in list(Verb):
        raise InputError(f"This gmtools has no button {quote(verb)}. Run gmtools doctor.")
    if Verb(verb) in _LAST_STAGES:
        return _resolve(host, _LAST_STAGES[Verb(verb)], confirm)
    return _ASKING[Verb(verb)](host, confirm) if verb in _ASKING else _WORK[Verb(verb)](host)


def _show(host: Host, report: PressReport) -> PressReport:
    """The host may have more to say since the verb reported, such as where its backup went."""
    late = [note for note in dict.fromkeys(host.warnings) if note not in report.notes]
    if report.shown and not late:
        return report
    report = report._replace(notes=[*report.notes, *late])
    if not report.shown:  # The orders may have changed since Start last said who has sent them.
        with suppress(Exception):  # Whatever is wrong with the game, the report must be shown.
            host.apply(GameBook(host, with_orders=False).desk())
    with suppress(Exception):  # Start is protected, say.
        if (edits := panels.show_report(host, report.headline, report.notes)) is not None:
            host.apply(edits)
            return report._replace(shown=True)
    return report


def _resolve(host: Host, until: Stage | None, confirm: Confirm) -> PressReport:
    resolve = partial(check_and_resolve.resolve, host, until=until)
    try:
        done = resolve()
    except check_and_resolve.EmptyTurn as empty:
        lack = english.sentence(empty.lack)
        if not confirm(f"{lack} Resolve it all the same?"):
            return PressReport(f"{lack.removesuffix('.')}, and nothing was changed.", failed=True)
        done = resolve(allow_empty=True)
    return PressReport(done.summary, done.warnings, shown=panels.has_report(host))


def _correct(host: Host, confirm: Confirm) -> PressReport:
    turn = undo.turn_to_correct(host)
    if not confirm(f"Resolve turn {turn} again as its orders now stand, and every turn after it?"):
        return PressReport("Nothing was changed.", failed=True)
    done = undo.correct(host)
    return PressReport(done.summary, done.warnings, shown=panels.has_report(host))


def _take_in(verb: Callable[[Host], add_orders.Received], host: Host) -> PressReport:
    received = verb(host)
    result = orders_of_this_turn(host) if received.rows else None
    return PressReport(
        received.summary, received.warnings, waits=bool(received.questions), result=result
    )


def _refresh_help(host: Host) -> None:
    """Even if a rule has a fault, since that is when Help is wanted."""
    with suppress(InputError):
        host.apply(help_sheet.refresh(GameBook(host, with_orders=False, lenient=True)))


def _check(host: Host) -> PressReport:
    _refresh_help(host)
    checked = check_and_resolve.check(host)
    return PressReport(checked.summary, checked.warnings)


def _preview(host: Host) -> PressReport:
    shown = check_and_resolve.preview(host)
    link = Problem(Naming(host).title(Preview.title), "Each order, event and change, secrets too.")
    return PressReport(shown.summary, [link, *shown.warnings], result=ScrollPosition(link.where))


def _undo(host: Host) -> PressReport:
    undone = undo.undo(host)
    return PressReport(
        undone.summary, (*undone.warnings, *undone.advice), shown=panels.has_report(host)
    )


def _luck(host: Host) -> PressReport:
    notes = [Problem("", line) for line in dice_checks.commitment(host).splitlines()]
    for row in dice_checks.luck(host):
        (_, nation), *figures = row.items()
        told = ", ".join(f"{heading.lower()} {figure}" for heading, figure in figures if figure)
        notes.append(Problem("", f"{nation}: {told}"))
    return PressReport(
        "This turn's dice commitment, to post, and each nation's luck so far.", notes
    )


def _verify(host: Host) -> PressReport:
    table = open_desk_sheet(host, VerifySheet, Findings())
    found = check(["\n".join(row[VerifySheet.text] for row in table.rows)])
    if not found.turns:
        advice = "no dice appendix is here. Paste an update, and the one before it."
        raise InputError([Problem(table.title, advice)])
    notes = [Problem("", line.strip()) for line in str(found).splitlines()]
    failed = "The posted dice do not hold, and nothing was changed."
    return PressReport("The posted dice hold." if found.ok else failed, notes, failed=not found.ok)


def _odds(host: Host) -> PressReport:
    return PressReport(*fill_odds(host), result=ScrollPosition(Naming(host).title(OddsSheet.title)))


def _try(host: Host) -> PressReport:
    headline, notes = try_formula.fill_try(host)
    _refresh_help(host)
    return PressReport(headline, notes, result=ScrollPosition(Naming(host).new_title(TrySheet)))


def _roll(host: Host) -> PressReport:
    headline, notes = gm_dice.fill_rolls(host)
    return PressReport(headline, notes, result=ScrollPosition(Naming(host).new_title(RollsSheet)))


def _dispute(host: Host) -> PressReport:
    from gmtools.actions.disputes import fill_dispute  # Jinja is slow to import.

    headline, notes = fill_dispute(host)
    return PressReport(headline, notes, result=ScrollPosition(Naming(host).new_title(DisputeSheet)))


def _add_rules(host: Host) -> PressReport:
    done, title = add_rules.add_chosen(host), Naming(host).new_title(PacksSheet)
    if done.sources:
        return PressReport(done.summary, [*done.clashes, *done.warnings])
    advice = Problem(title, "To add a pack, put yes beside it here, and press Add Rules again.")
    return PressReport(done.summary, [advice, *done.warnings], result=ScrollPosition(title))


def _links_to(posts: Sequence[PostOnSheet]) -> list[Problem]:
    advice = "Click in it, and press Copy Post."
    return [Problem(post.where, f"Post {n}. {advice}") for n, post in enumerate(posts, 1)]


def _with_its_files(host: Host) -> Path | None:
    """A button writes to Start anyway, so it takes in the templates and the map that it will use.

    Gives the workbook's own file.
    """
    if edits := OpenBook(host).files_to_store():
        host.apply(edits)
    return host.saved_file()


def _export(host: Host) -> PressReport:
    """The backup keeps whatever the GM had changed in the post that this replaces."""
    from gmtools.actions.publish import export_posts  # Jinja is slow to import.

    _with_its_files(host)
    update, panel = export_posts(host), Panel.find(host, UpdatePanel)
    had_text = panel and host.last_row(panel.title) >= panel.row(1)
    edits = panels.show_update(host, update.text)
    backup = OpenBook(host).commit(edits, "exporting the update") if edits else None
    posts = posts_on(host)
    notes = _links_to(posts)
    if backup and had_text:
        notes.append(Problem("", f"What the sheet held before is in the backup {backup.name}"))
    parts = f", in {len(posts)} posts" if len(posts) > 1 else ""
    result = ScrollPosition(Naming(host).title(UpdatePanel.title)) if not update.warnings else None
    return PressReport(f"The update is ready{parts}.", [*notes, *update.warnings], result=result)


def _copy_post(host: Host) -> PressReport:
    """The post that the cursor is in or just above. On another sheet, the first."""
    assert isinstance(host, OnScreen), "only a program has buttons"
    if not (posts := posts_on(host)):
        raise InputError("There is no post to copy yet. Press Export Update first.")
    sheet, row = host.cursor() or ("", 0)
    row = row if sheet == posts[0].view.sheet else 0
    post = next((post for post in posts if row <= post.view.selected.bottom), posts[-1])
    host.copy_text(post.text)
    which = f"Post {posts.index(post) + 1} of {len(posts)}" if len(posts) > 1 else "The post"
    headline = f"{which} is copied as plain text. Paste it into your forum."
    return PressReport(headline, _links_to(posts), result=post.view)


def _beside(book: Path | None, name: str) -> Path:
    return book.with_name(f"{book.stem}-{name}") if book else folder_at_home() / name


def _link_to(book: Path | None, path: Path, what: str) -> Problem:
    told = path.relative_to(book.parent) if book and path.is_relative_to(book.parent) else path
    return panels.FileNote(f"Open the {what}", str(told), path)


def _map(host: Host) -> PressReport:
    from gmtools.actions.maps import draw_map

    book = _with_its_files(host)
    path = _beside(book, "map.png")
    drawn = draw_map(host, output=path)
    link = _link_to(book, path, "picture")
    return PressReport(f"The map is drawn: {drawn.caption.lower()}.", [link, *drawn.warnings])


def _publish(host: Host) -> PressReport:
    from gmtools.actions.publish import publish

    book = _with_its_files(host)
    done = publish(host, None if book else folder_at_home() / "published")
    links = [_link_to(book, done.folder, "folder"), _link_to(book, done.page, "web page")]
    others = {"page to copy from": done.copy_page, "chronicle": done.chronicle}
    links += [_link_to(book, path, what) for what, path in others.items() if path]
    return PressReport(done.summary, [*links, *done.warnings, *_note_as_sent(host, done.turn)])


def _remind(host: Host, confirm: Confirm) -> PressReport:
    from gmtools.actions import reminders, send

    if send.is_on_discord(host):
        return _send(host, confirm, reminds=True)
    book = host.saved_file()
    path = _beside(book, "reminders.html")
    if (warnings := reminders.write_page_to_copy(host, path)) is None:
        return PressReport("There is nobody to remind.")
    headline = "The reminder and the receipts are ready to copy."
    return PressReport(headline, [_link_to(book, path, "page"), *warnings])


def _send(host: Host, confirm: Confirm, reminds: bool = False) -> PressReport:
    from gmtools.actions.send import send

    def ask(question: str) -> bool:
        *lines, last = question.splitlines()
        return confirm("\n".join([*english.shortened(lines, _LINES_IN_A_QUESTION), last]))

    done = send(host, yes=ask, reminders=reminds, receipts=reminds)
    failed = bool(done.failures) or done.is_declined
    return PressReport(done.summary, [*done.failures, *done.warnings], failed)


def _autopilot(host: Host) -> PressReport:
    done = autopilot.plan_autopilot(host)
    result = orders_of_this_turn(host) if done.orders else None
    return PressReport(done.summary, done.warnings, result=result)


def _simulate(host: Host) -> PressReport:
    from gmtools.actions.simulate import simulate

    def progress(done: int, total: int) -> None:
        if isinstance(host, OnScreen):
            host.tell(f"simulating, {done:,} of {total:,} turns")

    done = simulate(host, progress=progress)
    link = _link_to(host.saved_file(), done.page, "playtest")
    findings = (Problem("", finding) for finding in done.findings)
    return PressReport(done.summary, [link, *findings, *done.warnings])


def _note_as_sent(host: Host, turn: int) -> list[Problem]:
    """A button writes to the workbook anyway, so it spares the next briefings a repeat."""
    tables = GameTables(host)
    if not (rows := Messages(tables).mark_as_sent(turn)):
        return []
    try:
        OpenBook(host).commit(tables.edits(), f"publishing turn {turn}")
    except InputError as error:  # The sheet is protected, say. All is published by now.
        return list(error.problems)
    nations = english.shortened(alphabetical({row[MessagesSheet.nation] for row in rows}), 5)
    message = (
        f"what you wrote since the resolve is now in the briefing of {english.join(nations)}. If"
        " you have sent that already, send it again, or clear Briefing to leave it for the next."
    )
    return [Problem(rows[0].where(MessagesSheet.briefing), message)]


_LAST_STAGES = {
    Verb.RESOLVE_TURN: None,
    Verb.RESOLVE_ECONOMY: Stage.ECONOMY,
    Verb.RESOLVE_BATTLES: Stage.BATTLES,
    Verb.RESOLVE_EXPANSION: Stage.EXPANSION,
}
_MOVE_THE_TURN = {*_LAST_STAGES, Verb.UNDO, Verb.CORRECT, Verb.READ_INBOX, Verb.COLLECT}
_ASKING: dict[Verb, Callable[[Host, Confirm], PressReport]] = {
    Verb.CORRECT: _correct,
    Verb.SEND: _send,
    Verb.REMIND: _remind,
}
_WORK: dict[Verb, Callable[[Host], PressReport]] = {
    Verb.READ_INBOX: partial(_take_in, add_orders.read_inbox),
    Verb.COLLECT: partial(_take_in, collect.collect),
    Verb.CHECK: _check,
    Verb.PREVIEW: _preview,
    Verb.UNDO: _undo,
    Verb.LUCK: _luck,
    Verb.VERIFY: _verify,
    Verb.ODDS: _odds,
    Verb.ROLL: _roll,
    Verb.DISPUTE: _dispute,
    Verb.TRY: _try,
    Verb.ADD_RULES: _add_rules,
    Verb.EXPORT: _export,
    Verb.COPY_POST: _copy_post,
    Verb.PUBLISH: _publish,
    Verb.MAP: _map,
    Verb.AUTOPILOT: _autopilot,
    Verb.SIMULATE: _simulate,
}
