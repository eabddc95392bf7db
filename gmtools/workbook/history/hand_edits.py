"""TN-06: what the GM has typed since the last resolve is logged, and stands."""

from collections.abc import Iterator, Mapping, Sequence

from gmtools import english
from gmtools.core.cell_kinds import text_of
from gmtools.core.events import GM_ONLY, News, Topic
from gmtools.problems import Problem, quote
from gmtools.workbook.history import states
from gmtools.workbook.history.states import UNKNOWN, HandEdit
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table import Table

_UNTOLD = {*declared.DICE_NAMES, declared.VERSION.name}
_MOST_TOLD = 100


def noticed(typed: Mapping[Table, Sequence[HandEdit]]) -> list[News]:
    """The edits as news. Only the GM is told, since a cell may hold a secret."""
    found = []
    for table, edits in typed.items():
        stories = sorted(
            (story, (edit.now or edit.was or {}).get(Nations.nation.name, ""))
            for edit in edits
            if setting_in(edit) not in _UNTOLD
            for story in in_sentences(table, edit)
        )
        if more := stories[_MOST_TOLD:]:
            stories[_MOST_TOLD:] = [(f"makes {english.count(len(more), 'more change')}", "")]
        found += [
            News(
                topic=Topic.RULING,
                rule="TN-06",
                story=f"By hand, on {table.title}, the GM {story}.",
                nation=text_of(nation),
                audience=GM_ONLY,
            )
            for story, nation in stories
        ]
    return found


def setting_in(edit: HandEdit) -> str:
    """The name of the setting, if the row is one."""
    line = edit.was or edit.now or {}
    return text_of(line[Settings.setting.name]) if edit.sheet == Settings.title else ""


def listed(edits: Sequence[tuple[Table, HandEdit]], outcome: str) -> list[Problem]:
    """What has become of each of these edits, for the GM."""
    told = [
        Problem(where_of(table, edit), f"your edit that {_in_brief(table, edit)} {outcome}.")
        for table, edit in edits[:_MOST_TOLD]
    ]
    more = english.count(len(edits) - len(told), "more edit")
    return told + [Problem("", f"And {more}.")] * (len(edits) > len(told))


def _in_brief(table: Table, edit: HandEdit) -> str:
    name = setting_in(edit)
    return f"changes {name}" if name in _UNTOLD else english.join(in_sentences(table, edit))


def where_of(table: Table, edit: HandEdit) -> str:
    """The address of the first cell that the edit changed, or else of its sheet."""
    column = next((c for c in table.columns if c.name in edit.columns()), table.columns[0])
    place = table.positions.get(column, 1)
    return table.address(edit.number, place) if edit.number else table.title


def in_sentences(table: Table, edit: HandEdit) -> Iterator[str]:
    """Each completes "the GM …"."""
    if edit.was is None or edit.now is None:
        name = states.name_of(table, edit.now or edit.was or {})
        yield f"adds {name}" if edit.now else f"removes {name}"
        return
    for column in edit.columns():
        ends = (("from", edit.was[column]), ("to", edit.now[column]))
        told = (f" {word} {in_words(text)}" for word, text in ends if text[:1] != UNKNOWN)
        yield f"changes {column} of {states.name_of(table, edit.was)}{''.join(told)}"


def in_words(text: str) -> str:
    """A cell as a message gives it: a number, words in quotation marks, or "blank"."""
    text = text_of(text)
    is_number = text.removeprefix("-").replace(".", "", 1).isdecimal()
    return text if is_number else quote(text) if text else "blank"
