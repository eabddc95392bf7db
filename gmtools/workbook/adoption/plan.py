"""Plans an adoption: the names of the sheets and columns, and the rows of those to be added."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gmtools.cells import LAST_COLUMN, LAST_ROW, Edit, Host, column_letters
from gmtools.core.columns import Column, Role, Sheet
from gmtools.core.systems import System
from gmtools.names import squeeze
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook import table_layout
from gmtools.workbook.adoption import game_so_far, usual_names
from gmtools.workbook.adoption.matches import (
    CORE,
    Match,
    Matches,
    excess,
    is_likely,
    turn_in,
    unmet,
)
from gmtools.workbook.adoption.recogniser import Recogniser, Refuted
from gmtools.workbook.adoption.usual_names import Wishes
from gmtools.workbook.new_book.content import Content, from_preset
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheet_names import NONE, Key, Naming, among, apart, key, spelling
from gmtools.workbook.sheets import ALL_SHEETS, LOOKUPS, TABLES
from gmtools.workbook.sheets.panels import MappingSheet
from gmtools.workbook.sheets.rules import DICE_SECRET, VERSION, Settings
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Tables

_OF_EVERY_TURN = (Orders.ruling, Orders.priority, Orders.read_as, Orders.status, Orders.result)
OwnNames = dict[tuple[str, str], str]
"""What the workbook calls a sheet or a column, by our names. A sheet's column is empty."""


@dataclass
class AdoptionPlan:
    """`matches` are the sheets of the GM's that are newly taken."""

    content: Content
    matches: Matches
    names: OwnNames = field(default_factory=dict)
    notes: list[Problem] = field(default_factory=list)

    def name_matches(self, tabs: list[str], naming: Naming) -> None:
        """A table of named things gets an annex, and any other only the columns that it needs."""
        layout = self.content.layout()
        for sheet, found in self.matches.items():
            lacking = [c for c in layout.columns(sheet) if c not in found.positions]
            lies = found.view.layout
            if lacking and sheet.one_row_a_name:
                had = naming.table_layout(sheet)
                title = f"{sheet.title} (more)"
                title = unused(title, tabs) if among(tabs, [title]) else title
                lies = replace(lies, annex=had.annex if had and had.annex else title)
            else:
                added = (found.label(column) for column in lacking if is_needed(column))
                lies = replace(lies, headers=(*lies.headers, *added))
            self.names[sheet.title, ""] = found.title
            self.names |= {(sheet.title, name): text for name, text in lies.entries().items()}
            for column in sheet.columns:
                label = found.label(column)
                if column in layout.columns(sheet) or label != column.name:
                    self.names[sheet.title, column.name] = label

    def start_afresh(self, sheet: type[Sheet], title: str, naming: Naming) -> None:
        """Have a sheet added under this title, and forget what its columns were called."""
        self.names[sheet.title, ""] = title
        self.names |= {(sheet.title, column.name): column.name for column in naming.labels(sheet)}
        if naming.table_layout(sheet):
            self.names |= {(sheet.title, name): "" for name in table_layout.MEANINGS}

    def name_the_rest(self, tabs: list[str], ours: list[str]) -> None:
        """Keep clear of the GM's titles, also with sheets that only a later turn would add."""
        others = {sheet.title: sheet.other_titles for sheet in ALL_SHEETS}
        for title in dict.fromkeys((*ours, *others)):
            if among(tabs, (title, *others.get(title, ()))):
                self.names.setdefault((title, ""), unused(title, tabs))
        for sheet, columns in self.content.sheets().items():
            if any(column.role is Role.KEY for column in columns):
                self.names.setdefault((sheet.title, ""), sheet.title)
        for sheet in LOOKUPS.values():
            for column in self.content.layout().columns(sheet):
                if column.role is not Role.SHOWN:
                    self.names.setdefault((sheet.title, column.name), column.name)

    def name_wishes(self, wishes: Mapping[Key, str]) -> None:
        """Of columns on sheets that were settled before."""
        taken = {sheet.title for sheet in self.matches}
        for sheet in (sheet for sheet in TABLES if sheet.title not in taken):
            for column in sheet.columns:
                if wish := wishes.get(key(sheet.title, column.name)):
                    label = apart(column.name) if wish == NONE else wish
                    self.names[sheet.title, column.name] = label

    def lookups(self) -> dict[str, str]:
        """Where the dropdowns find names that are on a sheet of the GM's."""
        return {
            lookup.value: _names_on(self.matches[sheet])
            for lookup, sheet in LOOKUPS.items()
            if sheet in self.matches
        }

    def mapping_edits(self, host: Host) -> list[Edit]:
        table = Tables(host, Findings())[MappingSheet]
        rows = {key(r[MappingSheet.sheet], r[MappingSheet.column]): r for r in table.rows}
        meanings = {(s.title, ""): getattr(s, "purpose", "") for s in reversed(ALL_SHEETS)}
        meanings |= {(s.title, c.name): c.help for s in reversed(TABLES) for c in s.columns}
        meanings |= {
            at: table_layout.MEANINGS[at[1]] for at in self.names if at[1] in table_layout.MEANINGS
        }
        first = list(dict.fromkeys(title for title, _ in self.names))
        for name, yours in sorted(self.names.items(), key=lambda item: first.index(item[0][0])):
            cells = (*name, yours, meanings.get(name, ""))
            table.store(rows.get(key(*name)), dict(zip(MappingSheet.columns, cells, strict=True)))
        return table.edits()


def is_needed(column: Column[Any]) -> bool:
    """Whether a table of the GM's gets this column at once, and not when it is first used."""
    return column.role is Role.NEEDED or column in _OF_EVERY_TURN


def unused(title: str, tabs: list[str]) -> str:
    """A title for our sheet, where the plain one is taken."""
    titles = (apart(title), *(apart(f"{title} {number}") for number in range(2, len(tabs) + 2)))
    return next(title for title in titles if not among(tabs, [title]))


def _names_on(found: Match) -> str:
    """A range that runs to the last name, however many the GM adds."""
    view, names = found.view, found.values(found.keys[0])
    last = min(view.end - 1, LAST_COLUMN if view.layout.across else LAST_ROW)
    ends = (view.cell(row, view.key) for row in (found.row + 1, max(last, found.row + 1)))
    first, end = (f"${column_letters(column)}${row}" for _, row, column in ends)
    first = "'{}'!{}".format(found.title.replace("'", "''"), first)
    bottom = max(names, default=found.row)
    gaps = sum(view.key not in view.filled.get(row, ()) for row in range(found.row + 1, bottom))
    return f"{first}:INDEX({first}:{end},MAX(1,COUNTA({first}:{end})+{gaps}))"


def _unless_part_of(found: Match, other: Match) -> Iterator[Problem]:
    """Two tables with nothing between them look like one, but for the lengths of their lists."""
    key, names = found.view.key, found.values(found.keys[0])
    is_apart = key not in other.positions.values() and is_likely(found)
    if is_apart and len(names) != len(other.values(other.keys[0])) and len(found.positions) > 2:
        message = (
            f"a table of {found.sheet.title} seems to touch that of {other.sheet.title}, and is not"
            " read. Put an empty column between them, and adopt the workbook afresh."
        )
        yield Problem(found.address(found.row, key), message)


class Planner:
    """`tabs` has the titles of charts too."""

    def __init__(self, host: Host, tabs: list[str], game: str, preset: str | None) -> None:
        self._host, self._tabs, self._game = host, tabs, game
        self._recogniser, self.naming = Recogniser(host), Naming(host)
        settings = Tables(host, Findings())[Settings]
        named = {squeeze(row[Settings.setting]) for row in settings.rows}
        self.is_game = bool(
            self.naming.entries or named & {squeeze(DICE_SECRET.name), squeeze(VERSION.name)}
        )
        by_ratio = self.is_game and SettingValues(settings).layout().switches.has(System.RATIO)
        self._preset = preset or ("ratio" if by_ratio else "combined")
        found = ((sheet, self.naming.find(sheet)) for sheet in ALL_SHEETS) if self.is_game else ()
        self._settled = {sheet: title for sheet, title in found if title}

    def plan(self, wishes: Wishes, refuted: Refuted) -> AdoptionPlan:
        settled = {s: title for s, title in self._settled.items() if key(s.title) not in wishes}
        sought = [s for s in self._sheets() if s not in settled and not s.gives_way]
        in_use = {(sheet.title, title) for sheet in sought for title in self._settled.values()}
        matches = self._recogniser.recognise(sought, wishes, {*refuted, *in_use})
        self._check(wishes, matches, settled)
        content = game_so_far.starting_content(
            self._preset, self._game, matches, {*matches, *settled}
        )
        settings = matches[Settings].title if Settings in matches else settled.get(Settings)
        plan = AdoptionPlan(content, matches)
        grid, titles = self._recogniser.grid, self._host.sheet_names()
        if not self.is_game:
            plan.notes += game_so_far.take_turn(content, matches, {t: grid(t) for t in titles})
        if settings:
            game_so_far.take_settings(content, grid(settings))
        for sheet in sought:
            if sheet in self._settled or (sheet not in matches and key(sheet.title) in wishes):
                is_free = not among(self._tabs, (sheet.title, *sheet.other_titles))
                title = sheet.title if is_free else unused(sheet.title, self._tabs)
                plan.start_afresh(sheet, title, self.naming)
        plan.name_matches(self._tabs, self.naming)
        plan.name_wishes(wishes)
        return plan

    def _sheets(self) -> list[type[Sheet]]:
        """Of two with one title, the one that the preset plays with."""
        in_play = from_preset(self._preset, blank=True).sheets()
        return list({s.title: s for s in (*TABLES, *in_play)}.values())

    def _check(self, wishes: Wishes, matches: Matches, settled: dict[type[Sheet], str]) -> None:
        """Each column that the GM named has to be there, and each sheet fit to be read."""
        problems = [p for found in matches.values() for p in excess(found)]
        for sheet in self._sheets():
            if all(wishes.get(key(sheet.title, c.name), NONE) == NONE for c in sheet.columns):
                continue
            if sheet in matches:
                problems += unmet(matches[sheet], wishes)
            elif sheet in settled:
                labels = self.naming.labels(sheet).items()
                known = {**{key(sheet.title, c.name): label for c, label in labels}, **wishes}
                known = {at: text for at, text in known.items() if text != table_layout.NO_HEADER}
                problems += unmet(self._recogniser.wished(sheet, settled[sheet], known), wishes)
            else:
                advice = f'Name the sheet too: --map "{sheet.title}=TITLE".'
                problems.append(Problem("", f"No sheet was taken for {sheet.title}. {advice}"))
        if problems:
            raise InputError(problems)

    def hints(self, plan: AdoptionPlan) -> list[Problem]:
        """Of tables that may belong to the game, and were not taken."""
        if self.is_game:
            return []
        taken = {found.title for found in plan.matches.values()}
        return [*self._unread(plan, taken), *self._left_over(plan)]

    def _left_over(self, plan: AdoptionPlan) -> Iterator[Problem]:
        seen = list(plan.matches.values())
        for sheet in CORE:
            for found in self._recogniser.candidates(sheet, {}):
                label = found.label(found.keys[0])
                is_vague = spelling(label) == usual_names.VAGUE and not is_likely(found)
                joined = [other for other in seen if found.overlaps(other)]
                is_past = turn_in(found.title) and sheet in plan.matches
                if is_vague or is_past or not found.rows:
                    continue
                if joined:
                    yield from (
                        _unless_part_of(found, joined[0]) if sheet not in plan.matches else ()
                    )
                    continue
                seen.append(found)
                advice = f'If it should be: --map "{sheet.title}={found.title}".'
                if sheet in plan.matches and plan.matches[sheet].title == found.title:
                    advice = "gmtools reads one such table. Move what the game needs into that."
                yield Problem(
                    found.address(found.row, found.view.key),
                    f"this table has a {label} column, but was not taken for {sheet.title}."
                    f" {advice}",
                )

    def _unread(self, plan: AdoptionPlan, taken: set[str]) -> list[Problem]:
        """Sheets titled as the game's are and laid out otherwise, such as a grid of relations."""
        sought = (s for s in plan.content.sheets() if s.title in usual_names.RECOGNISED)
        return [
            Problem(
                title,
                f"this sheet is left alone, since its columns are not those of {sheet.title}."
                f" For the game to use what it holds, copy that to gmtools' {sheet.title} sheet.",
            )
            for sheet in sought
            if sheet not in plan.matches and sheet is not Settings
            for title in self._host.sheet_names()
            if title not in taken
            and spelling(title) in usual_names.titles(sheet)
            and all(found.title != title for found in self._recogniser.candidates(sheet, {}))
        ]
