"""Calc's door: what the extension's toolbar runs, on a folder with its request and a copy."""

from pathlib import Path

from gmtools.actions import buttons
from gmtools.hosts.calc_book import CalcBook
from gmtools.hosts.cell_rules import fields
from gmtools.problems import InputError

_MACRO_BOOK = "Do not save this .xlsm in Calc if you need its buttons in Excel: Calc drops them."


def press(folder: Path) -> None:
    """Carry out the request that the toolbar left in this folder, and leave the answer there."""
    verb, consent, document = (folder / "request.txt").read_text(encoding="utf-8").split("\n", 2)
    try:
        copy, path = (folder / "copy.xlsx").read_bytes(), Path(document) if document else None
        # A toolbar that an earlier release installed does not recalculate, nor leave this mark.
        is_fresh = (folder / "recalculated").exists()
        host = CalcBook(copy, path, is_fresh, _cursor(folder), folder / "doing.txt")
        lines = _reply(host, verb, consent == "yes")
    except InputError as error:
        lines = [fields("tell", error)]
    (folder / "reply.txt").write_bytes("\n".join(lines).encode("utf-8", "replace"))


def _cursor(folder: Path) -> tuple[str, int] | None:
    if not (file := folder / "cursor.txt").exists():
        return None
    sheet, _, row = file.read_text(encoding="utf-8").rpartition("\n")
    return sheet, int(row) + 1


def _reply(host: CalcBook, verb: str, consent: bool) -> list[str]:
    """A question goes back to Calc, which runs the verb again if the GM says yes."""
    questions: list[str] = []

    def confirm(question: str) -> bool:
        questions.append(question)
        return consent

    report = buttons.press(host, verb, confirm)
    if questions and not consent:
        return [fields("ask", questions[0])]
    if not report.shown:
        return [*host.lines, fields("tell", report.pop_up())]
    remarks = [report.headline, "Start has the report." if report.notes and report.result else ""]
    if (saved := host.saved_file()) and saved.suffix.casefold() == ".xlsm":
        remarks.append(_MACRO_BOOK)
    outcome = "failed" if report.failed else "done"
    return [*host.lines, fields(outcome, " ".join(filter(None, remarks)), "waits" * report.waits)]
