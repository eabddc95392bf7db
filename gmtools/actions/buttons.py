"""What each button does, in whichever program has the workbook open."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from gmtools import english
from gmtools.actions import (
    add_orders,
    add_rules,
    autopilot,
    check_and_resolve,
    collect,
    dice_checks,
    gm_dice,
    post_buttons,
    try_formula,
    undo,
)
from gmtools.actions.answer import offer_answers
from gmtools.actions.odds import fill_odds, open_desk_sheet
from gmtools.actions.press_report import Confirm, PressReport, link_to
from gmtools.cells import Host, OnScreen, ScrollPosition
from gmtools.core.orders import Stage
from gmtools.problems import Findings, InputError, Problem, quote, unexpected
from gmtools.reports.dice_check import check
from gmtools.workbook import help_sheet, panels
from gmtools.workbook.buttons import Verb
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.panels import orders_of_this_turn
from gmtools.workbook.sheet_names import Naming
from gmtools.workbook.sheets.imports import ImportSheet
from gmtools.workbook.sheets.logs import Preview
from gmtools.workbook.sheets.panels import (
    DisputeSheet,
    OddsSheet,
    PacksSheet,
    ReportPanel,
    RollsSheet,
    TrySheet,
    VerifySheet,
)
from gmtools.workbook.sheets.world import Orders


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


def _import(host: Host) -> PressReport:
    from gmtools.actions.import_csv import import_chosen  # XlsxWriter is slow to import.

    headline, notes = import_chosen(host)
    return PressReport(headline, notes, result=ScrollPosition(Naming(host).new_title(ImportSheet)))


def _autopilot(host: Host) -> PressReport:
    done = autopilot.plan_autopilot(host)
    result = orders_of_this_turn(host) if done.orders else None
    return PressReport(done.summary, done.warnings, result=result)


def _simulate(host: Host) -> PressReport:
    from gmtools.actions.simulate import simulate

    def progress(done: int, total: int) -> None:
        if isinstance(host, OnScreen):
            host.tell(f"{100 * done // total}% simulated, {done:,} of {total:,} turns")

    done = simulate(host, progress=progress)
    link = link_to(host.saved_file(), done.page, "playtest")
    findings = (Problem("", finding) for finding in done.findings)
    return PressReport(done.summary, [link, *findings, *done.warnings])


_LAST_STAGES = {
    Verb.RESOLVE_TURN: None,
    Verb.RESOLVE_ECONOMY: Stage.ECONOMY,
    Verb.RESOLVE_BATTLES: Stage.BATTLES,
    Verb.RESOLVE_EXPANSION: Stage.EXPANSION,
}
_MOVE_THE_TURN = {*_LAST_STAGES, Verb.UNDO, Verb.CORRECT, Verb.READ_INBOX, Verb.COLLECT}
_ASKING: dict[Verb, Callable[[Host, Confirm], PressReport]] = {
    Verb.CORRECT: _correct,
    Verb.SEND: post_buttons.press_send,
    Verb.REMIND: post_buttons.press_remind,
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
    Verb.EXPORT: post_buttons.press_export,
    Verb.COPY_POST: post_buttons.press_copy_post,
    Verb.PUBLISH: post_buttons.press_publish,
    Verb.MAP: post_buttons.press_map,
    Verb.IMPORT: _import,
    Verb.AUTOPILOT: _autopilot,
    Verb.SIMULATE: _simulate,
}
