"""What each button does, in whichever program has the workbook open."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gmtools import english
from gmtools.actions import exporting, fairness, ordering, previewing, resolving, undoing
from gmtools.actions.weighing import fill_odds, open_desk_sheet
from gmtools.cells import Host
from gmtools.core.orders import Stage
from gmtools.problems import Findings, InputError, Problem, quote, unexpected
from gmtools.reports.dice.check import check
from gmtools.workbook import panels
from gmtools.workbook.buttons import Verb
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.naming import Naming
from gmtools.workbook.sheets.logs import Preview
from gmtools.workbook.sheets.panels import UpdatePanel, VerifySheet

Confirm = Callable[[str], bool]
"""Asks the GM a question that takes yes or no."""
_NOTES_IN_A_POP_UP = 6
_FOLDER_AT_HOME = "gmtools-output"


class Report(NamedTuple):
    """`shown` is False if Start could not take it, and the door has to show it some other way."""

    headline: str
    notes: Sequence[Problem] = ()
    failed: bool = False
    shown: bool = False

    def pop_up(self) -> str:
        return "\n".join([self.headline, *map(str, self.notes[:_NOTES_IN_A_POP_UP])])


def press(host: Host, verb: str, confirm: Confirm) -> Report:
    """Do what a button says, and put the result or the problems on Start."""
    try:
        report = _do(host, verb, confirm)
    except InputError as error:
        found = english.count(len(error.problems), "problem")
        report = Report(f"{found}, and nothing was changed.", error.problems, failed=True)
    except Exception as error:
        if os.environ.get("GMTOOLS_DEBUG"):
            raise
        report = Report("That did not work, and nothing was changed.", [unexpected(error)], True)
    return report if report.shown else _show(host, report)


def _do(host: Host, verb: str, confirm: Confirm) -> Report:
    if verb not in list(Verb):
        raise InputError(f"This gmtools has no button {quote(verb)}. Run gmtools doctor.")
    if Verb(verb) in _LAST_STAGES:
        return _resolve(host, _LAST_STAGES[Verb(verb)], confirm)
    return _correct(host, confirm) if verb == Verb.CORRECT else _WORK[Verb(verb)](host)


def _show(host: Host, report: Report) -> Report:
    """The orders may have changed since Start last said who has sent them."""
    with suppress(Exception):  # Whatever is wrong with the game, the report must still be shown.
        host.apply(GameBook(host, with_orders=False).desk())
    with suppress(Exception):  # Start is protected, say.
        if (edits := panels.show_report(host, report.headline, report.notes)) is not None:
            host.apply(edits)
            return report._replace(shown=True)
    return report


def _resolve(host: Host, until: Stage | None, confirm: Confirm) -> Report:
    resolve = partial(resolving.resolve, host, until=until)
    try:
        done = resolve()
    except resolving.EmptyTurn as empty:
        lack = english.sentence(empty.lack)
        if not confirm(f"{lack} Resolve it all the same?"):
            return Report(f"{lack.removesuffix('.')}, and nothing was changed.", failed=True)
        done = resolve(allow_empty=True)
    return Report(done.summary, done.warnings, shown=panels.has_report(host))


def _correct(host: Host, confirm: Confirm) -> Report:
    from gmtools.actions import correcting  # Only it needs the reports.

    turn = correcting.turn_to_correct(host)
    if not confirm(f"Resolve turn {turn} again as its orders now stand, and every turn after it?"):
        return Report("Nothing was changed.", failed=True)
    done = correcting.correct(host)
    return Report(done.summary, done.warnings, shown=panels.has_report(host))


def _read_inbox(host: Host) -> Report:
    received = ordering.read_inbox(host)
    return Report(received.summary, received.warnings)


def _check(host: Host) -> Report:
    checked = resolving.check(host)
    return Report(checked.summary, checked.warnings)


def _preview(host: Host) -> Report:
    shown = previewing.preview(host)
    link = Problem(Naming(host).title(Preview.title), "Each order, event and change, secrets too.")
    return Report(shown.summary, [link, *shown.warnings])


def _undo(host: Host) -> Report:
    undone = undoing.undo(host)
    return Report(undone.summary, (*undone.warnings, *undone.advice), shown=panels.has_report(host))


def _luck(host: Host) -> Report:
    notes = [Problem("", line) for line in fairness.commitment(host).splitlines()]
    for row in fairness.luck(host):
        (_, nation), *figures = row.items()
        told = ", ".join(f"{heading.lower()} {figure}" for heading, figure in figures if figure)
        notes.append(Problem("", f"{nation}: {told}"))
    return Report("This turn's dice commitment, to post, and each nation's luck so far.", notes)


def _verify(host: Host) -> Report:
    table = open_desk_sheet(host, VerifySheet, Findings())
    found = check(["\n".join(row[VerifySheet.text] for row in table.rows)])
    if not found.turns:
        advice = "no dice appendix is here. Paste an update, and the one before it."
        raise InputError([Problem(table.title, advice)])
    notes = [Problem("", line.strip()) for line in str(found).splitlines()]
    failed = "The posted dice do not hold, and nothing was changed."
    return Report("The posted dice hold." if found.ok else failed, notes, failed=not found.ok)


def _odds(host: Host) -> Report:
    return Report(*fill_odds(host))


def _export(host: Host) -> Report:
    update = exporting.export_posts(host)
    host.apply(panels.show_update(host, update.text))
    parts = f", in {len(update.posts)} posts" if len(update.posts) > 1 else ""
    advice = Problem(
        Naming(host).title(UpdatePanel.title), "Copy the lines of its Text column to your forum."
    )
    return Report(f"The update is ready{parts}.", [advice, *update.warnings])


def _link_to(book: Path | None, path: Path, words: str) -> Problem:
    if book and path.is_relative_to(book.parent):
        return Problem(panels.BESIDE + path.relative_to(book.parent).as_posix(), words)
    return Problem("", f"{words} The workbook has no folder on this computer, so it is {path}")


def _map(host: Host) -> Report:
    from gmtools.actions.mapping import draw_map

    book = host.saved_file()
    path = (
        book.with_name(f"{book.stem}-map.png")
        if book
        else Path.home() / _FOLDER_AT_HOME / "map.png"
    )
    drawn = draw_map(host, output=path)
    link = _link_to(book, path, "The picture.")
    return Report(f"The map is drawn: {drawn.caption.lower()}.", [link, *drawn.warnings])


def _publish(host: Host) -> Report:
    from gmtools.actions.publishing import publish

    book = host.saved_file()
    done = publish(host, None if book else Path.home() / _FOLDER_AT_HOME / "published")
    links = [_link_to(book, done.folder, "The folder."), _link_to(book, done.page, "The web page.")]
    return Report(done.summary, [*links, *done.warnings])


_LAST_STAGES = {
    Verb.RESOLVE_TURN: None,
    Verb.RESOLVE_ECONOMY: Stage.ECONOMY,
    Verb.RESOLVE_BATTLES: Stage.BATTLES,
    Verb.RESOLVE_EXPANSION: Stage.EXPANSION,
}
_WORK: dict[Verb, Callable[[Host], Report]] = {
    Verb.READ_INBOX: _read_inbox,
    Verb.CHECK: _check,
    Verb.PREVIEW: _preview,
    Verb.UNDO: _undo,
    Verb.LUCK: _luck,
    Verb.VERIFY: _verify,
    Verb.ODDS: _odds,
    Verb.EXPORT: _export,
    Verb.PUBLISH: _publish,
    Verb.MAP: _map,
}
