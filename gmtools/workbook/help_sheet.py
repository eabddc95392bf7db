"""What Help says of one game, and the edits that keep the sheet up to date.

Each line has a mark that follows from its words, so a row that the GM has changed is known.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gmtools.cells import Edit, GrowTable, Host, SetCell
from gmtools.core.columns import Sheet
from gmtools.core.game import Game
from gmtools.core.systems import System
from gmtools.mechanics.dice_combat.ships_and_effects import NUMBERS, TRAITS
from gmtools.mechanics.own_rules import glossary
from gmtools.mechanics.own_rules.glossary import Entries
from gmtools.turn.systems import kinds_in_play, order_kinds, order_name
from gmtools.workbook import headers
from gmtools.workbook.added_sheet import new_sheet
from gmtools.workbook.buttons import BUTTONS
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import after_edits
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.panels import DESK_SHEETS, HelpSheet, TurnPanel, UpdatePanel

_COLUMNS = [
    ("Dark blue header", "Yours to edit. What you type between turns is the truth from then on."),
    ("Grey header", "Filled in by gmtools."),
    ("Any header", "Point at it to read what the column is for."),
    ("Columns and sheets of your own", "Add any. gmtools never deletes, moves or sorts a row."),
]
_TROUBLE = [
    ("A button does nothing", "Enable macros. On Windows, tick Unblock in the file's Properties."),
    ("On a new computer", "Install gmtools, and run this once in a terminal: gmtools setup"),
    ("Anything else", "In a terminal: gmtools doctor, followed by the name of this file."),
]
_GONE = "This game no longer has this."


class HelpLine(NamedTuple):
    topic: str
    term: str
    meaning: str

    @property
    def cells(self) -> tuple[str, ...]:
        mark = zlib.crc32("\n".join(self).encode("utf-8", "replace"))
        return (*self, f"g{mark % 16**5:05x}")


def _lines(topics: dict[str, Entries]) -> list[HelpLine]:
    """No line has a break or a space at its end, since a program might not give those back."""
    found = ((topic, *entry) for topic, entries in topics.items() for entry in entries)
    return list(dict.fromkeys(HelpLine(*(" ".join(t.split()) for t in line)) for line in found))


def _examples(game: Game, decrees: bool) -> Entries:
    """Of the orders that a game takes, and what each does."""
    kinds = (kind for kind in kinds_in_play(game) if kind.command.any_stage is decrees)
    return [example for kind in kinds for example in kind.examples.items()]


def _for_orders_off(game: Game) -> Entries:
    found: dict[str, str] = {}
    for kind in order_kinds(game.switches):
        if game.switches.has(kind.system) and order_name(kind) and not kind.command.from_the_gm:
            state = "It is off." if kind.command in game.own.orders_off else "It is on."
            found.setdefault(order_name(kind), state)
    return sorted(found.items())


def unit_effects() -> Entries:
    """What can be written under Effects, on Unit Types and Upgrades."""
    sign = "With a sign the number is added; with none it replaces what the unit had."
    return [
        ("N, +N or -N", sign),
        *((f"{words} N", meaning) for words, (_, meaning) in NUMBERS.items()),
        ("damage to UNIT N", "The HP that a hit takes from that one type."),
        *((words, meaning) for words, (_, meaning) in TRAITS.items()),
    ]


def _orders(game: Game) -> dict[str, Entries]:
    return {
        "Writing orders": glossary.actions(game.own.rulebook) + _examples(game, decrees=False),
        "Your own orders, as the GM": _examples(game, decrees=True),
    }


def _rules(book: GameBook, with_lists: bool) -> dict[str, Entries]:
    topics = glossary.topics(book.game.own.rulebook, with_lists)
    return topics | {"Names for Orders Off": _for_orders_off(book.game)}


def for_rules(book: GameBook) -> list[HelpLine]:
    """The lines that someone who writes rules needs."""
    return _lines(_orders(book.game) | _rules(book, with_lists=True))


def lines(book: GameBook) -> list[HelpLine]:
    """All of Help."""
    game, layout = book.game, book.tables.layout
    tables = [s for s in TABLES if layout.columns(s) and not (s.is_hidden or s.on_demand)]
    sheets: list[type[Sheet]] = [TurnPanel, *tables, UpdatePanel, *DESK_SHEETS]
    buttons = [(b.caption, f"{b.does} In a terminal: gmtools {b.command}") for b in BUTTONS]
    return _lines(
        {
            **_orders(game),
            "Buttons": buttons,
            "If the buttons do not work": _TROUBLE,
            "Sheets": [(sheet.title, sheet.purpose) for sheet in sheets],
            "Columns": _COLUMNS,
            "Effects of units": unit_effects() if game.switches.has(System.DICE) else [],
            **_rules(book, with_lists=book.own_rules.has_any),
        }
    )


def refresh(book: GameBook, add: bool = False) -> list[Edit]:
    """A workbook without our Help gets it if `add` is set, or once it has rules of its own.

    Help is never worth stopping for, so there are no edits if something is in their way.
    """
    host, naming, edits = book.host, book.tables.naming, list[Edit]()
    if (title := naming.find(HelpSheet)) is None:
        title = naming.new_title(HelpSheet)
        if not add and not (book.own_rules.has_any and title != HelpSheet.title):
            return []
        edits.append(new_sheet(title, HelpSheet.columns))
    edits += _rewritten(after_edits(host, edits) if edits else host, title, lines(book))
    return [] if edits and host.obstacles(edits) else edits


def _rewritten(host: Host, title: str, wanted: Sequence[HelpLine]) -> Iterator[Edit]:
    """Our lines flow around the GM's rows. One with a note beside it stays beside that note."""
    grid = host.read(title)
    header = headers.locate(grid, HelpSheet.columns)
    if not header or len(header.positions) < len(HelpSheet.columns):
        return
    places = [header.positions[column] for column in HelpSheet.columns]
    waiting, new, free = list(wanted), dict[int, Sequence[str | None]](), []
    for number, cells in sorted(grid.filled.items()):
        held = tuple(str(cells.get(place, "")) for place in places)
        line = HelpLine(*held[:3])
        if number <= header.row or held != line.cells:
            continue
        if cells.keys() <= set(places):
            free.append(number)
        elif now := next((each for each in waiting if each[:2] == line[:2]), None):
            waiting.remove(now)
            new[number] = now.cells
        else:
            new[number] = line._replace(meaning=_GONE).cells
    taken = grid.filled.keys() - set(free)
    rows = (number for number in count(header.row + 1) if number not in taken)
    new |= dict.fromkeys(free, [None] * len(places))
    new |= {number: line.cells for line, number in zip(waiting, rows, strict=False)}
    if max(new) > max(grid.filled):
        yield GrowTable(title, header.row, places[0], max(new), {})
    for number, texts in new.items():
        for place, text in zip(places, texts, strict=True):
            if (text or None) != grid.filled.get(number, {}).get(place):
                yield SetCell(title, number, place, text or None)
