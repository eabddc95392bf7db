"""The buttons that write, copy and send what the players get."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from gmtools import english
from gmtools.actions.open_book import OpenBook, folder_at_home
from gmtools.actions.press_report import Confirm, PressReport, beside, link_to
from gmtools.cells import Host, OnScreen, ScrollPosition, address
from gmtools.names import alphabetical
from gmtools.problems import InputError, Problem
from gmtools.reports.long_posts import CUT
from gmtools.workbook import panels
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.messages import Messages
from gmtools.workbook.panels import Panel
from gmtools.workbook.sheet_names import Naming
from gmtools.workbook.sheets.panels import (
    MessagesSheet,
    UpdatePanel,
)

_LINES_IN_A_QUESTION = 40


class PostOnSheet(NamedTuple):
    """`view` selects its lines."""

    text: str
    view: ScrollPosition

    @property
    def where(self) -> str:
        return address(self.view.sheet, self.view.row, self.view.column)


def posts_on(host: Host) -> list[PostOnSheet]:
    """The posts on the Update sheet, as the GM may since have edited them."""
    if (panel := Panel.find(host, UpdatePanel)) is None:
        return []
    lines, posts = panel.texts(UpdatePanel.text), []
    for is_cut, rows in groupby(lines, lambda row: lines[row].strip() == CUT):
        if not is_cut and (written := [row for row in rows if lines[row].strip()]):
            span = range(written[0], written[-1] + 1)
            view = ScrollPosition(
                panel.title, span[0], span[0], panel.position(UpdatePanel.text), len(span)
            )
            posts.append(PostOnSheet("\n".join(lines[row] for row in span), view))
    return posts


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


def press_export(host: Host) -> PressReport:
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


def press_copy_post(host: Host) -> PressReport:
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


def press_map(host: Host) -> PressReport:
    from gmtools.actions.maps import draw_map

    book = _with_its_files(host)
    path = beside(book, "map.png")
    drawn = draw_map(host, output=path)
    link = link_to(book, path, "picture")
    return PressReport(f"The map is drawn: {drawn.caption.lower()}.", [link, *drawn.warnings])


def press_publish(host: Host) -> PressReport:
    from gmtools.actions.publish import publish

    book = _with_its_files(host)
    done = publish(host, None if book else folder_at_home() / "published")
    links = [link_to(book, done.folder, "folder"), link_to(book, done.page, "web page")]
    others = {"page to copy from": done.copy_page, "chronicle": done.chronicle}
    links += [link_to(book, path, what) for what, path in others.items() if path]
    return PressReport(done.summary, [*links, *done.warnings, *_note_as_sent(host, done.turn)])


def press_remind(host: Host, confirm: Confirm) -> PressReport:
    from gmtools.actions import reminders, send

    if send.is_on_discord(host):
        return press_send(host, confirm, reminds=True)
    book = host.saved_file()
    path = beside(book, "reminders.html")
    if (warnings := reminders.write_page_to_copy(host, path)) is None:
        return PressReport("There is nobody to remind.")
    headline = "The reminder and the receipts are ready to copy."
    return PressReport(headline, [link_to(book, path, "page"), *warnings])


def press_send(host: Host, confirm: Confirm, reminds: bool = False) -> PressReport:
    from gmtools.actions.send import send

    def ask(question: str) -> bool:
        *lines, last = question.splitlines()
        return confirm("\n".join([*english.shortened(lines, _LINES_IN_A_QUESTION), last]))

    done = send(host, yes=ask, reminders=reminds, receipts=reminds)
    failed = bool(done.failures) or done.is_declined
    return PressReport(done.summary, [*done.failures, *done.warnings], failed)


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
