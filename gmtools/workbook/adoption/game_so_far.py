"""What the GM's workbook says of the game so far: its turn, who holds what, and the capitals."""

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from gmtools import english, resources
from gmtools.cells import Grid, address
from gmtools.core.cell_kinds import FLAG, NAMES, Typed, is_nothing
from gmtools.core.columns import Setting, Sheet
from gmtools.mechanics.own_rules import sheets as own_sheets
from gmtools.names import NameIndex, fold, squeeze
from gmtools.problems import Problem, Unreadable
from gmtools.workbook.adoption import usual_names
from gmtools.workbook.adoption.matches import CORE, Match, Matches, turn_in
from gmtools.workbook.new_book.content import Content, from_preset
from gmtools.workbook.sheet_names import bare, spelling
from gmtools.workbook.sheets import rules
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Orders, Terrain, Territories
from gmtools.workbook.table import Row, Tables
from gmtools.workbook.table_search import texts_of

_NOTED = (rules.GAME, rules.TURN, rules.DEFCON)
_OTHER_LABELS = {"currentturn": rules.TURN, "turnno": rules.TURN, "round": rules.TURN}
_DEFCON = re.compile(r"(?i)\bdefcon\W{0,3}([1-5])\b")
_AS_CAPITAL = re.compile(r"(?i)\s*(?:[*★]|[(\[](?:c|cap|capital)\.?[)\]])\s*")
_TITLE_ROWS, _MOST_TITLES, _LONGEST_TITLE = 3, 3, 80
Noted = tuple[Setting[Any], Typed, str]
"""A setting, its value, and where that stands."""


def starting_content(preset: str, game: str, matches: Matches, kept: Set[type[Sheet]]) -> Content:
    """`kept` are the GM's own sheets. A preset's nations come only with its map."""
    content = from_preset(preset, blank=not kept.isdisjoint(CORE))
    content.left_out = own_sheets.RULE_SHEETS
    if Nations in kept and Territories not in kept:
        content.add_folder(resources.TEMPLATES / "world")
    settings = content.settings
    settings |= {rules.GAME.name: game, rules.DICE_SECRET.name: secrets.token_urlsafe(24)}
    is_listed = Nations in matches and any(_listed_land(matches[Nations]))
    is_held = any(row.get(Territories.owner.name) for row in content.rows(Territories))
    is_owned = Territories in matches and matches[Territories].values(Territories.owner)
    if is_listed or is_held or is_owned or any(_sections_by_owner(matches)):
        settings[rules.POWER_DRAW.name] = rules.POWER_DRAW.kind.write(False)
    return content


def take_settings(content: Content, grid: Grid) -> None:
    """From the sheet that is the game's Settings."""
    content.settings |= {s.name: v for s, v, _ in _readable(_labelled("", grid, rules.SETTINGS))}


def take_turn(content: Content, matches: Matches, grids: Mapping[str, Grid]) -> list[Problem]:
    """The turn and DEFCON, from the best place that has them. The GM is told which that was."""
    found = {setting: (value, where) for setting, value, where in _readable(_noted(matches, grids))}
    content.settings |= {setting.name: value for setting, (value, _) in found.items()}
    if Settings in matches:
        return []
    advice = "From now on gmtools counts the turns on its Settings sheet, where you can correct it."
    if rules.TURN not in found:
        is_under_way = content.settings.get(rules.POWER_DRAW.name) == "no" and bool(matches)
        message = "No turn was found, so the next is turn 1. Type another on gmtools' Settings."
        return [Problem("", message)] * is_under_way
    turn, where = found[rules.TURN]
    return [Problem(where, f"by this, turn {turn} is the next to be resolved. {advice}")]


def _noted(matches: Matches, grids: Mapping[str, Grid]) -> Iterator[Noted]:
    """The surer a place is, the later it comes."""
    core = [matches[sheet] for sheet in reversed(CORE) if sheet in matches]
    taken = [found.title for found in matches.values()]
    for cover in (title for title in list(grids)[:1] if taken and title not in taken):
        yield from _in_titles(cover, grids[cover], matches)
    if orders := matches.get(Orders):
        turns = ((int(t), row) for row, t in orders.values(Orders.turn).items() if t.isdecimal())
        for turn, row in sorted(turns)[-1:]:
            yield rules.TURN, turn, orders.address(row, orders.positions[Orders.turn])
    for title in (found.title for found in core):
        if in_tab := turn_in(title):
            yield rules.TURN, in_tab, title
        yield from _in_titles(title, grids[title], matches)
    for title, grid in grids.items():
        if spelling(title) in usual_names.titles(Settings):
            yield from _labelled(title, grid, _NOTED)


def _in_titles(title: str, grid: Grid, matches: Matches) -> Iterator[Noted]:
    """Outside the tables' rows: such as `Cold War - Turn 6`, or Turn with a number beside it."""
    tables = [found for found in matches.values() if found.title == title]
    data = {
        found.view.cell(row, place)[1:]
        for found in tables
        for row in found.rows
        for place in found.view.filled[row]
    }
    for row in sorted(grid.filled, reverse=True) if tables else range(_TITLE_ROWS, 0, -1):
        for column, text in texts_of(grid.filled.get(row, {})).items():
            if (row, column) in data or len(text) > _LONGEST_TITLE:
                continue
            where, beside = address(title, row, column), grid.filled[row].get(column + 1)
            setting = _setting_labelled(text, (rules.TURN, rules.DEFCON))
            if setting and isinstance(beside, str | int | float):
                yield setting, beside, address(title, row, column + 1)
            is_a_title = len(grid.filled[row]) <= _MOST_TITLES or column == min(grid.filled[row])
            if is_a_title and (turn := turn_in(text)):
                yield rules.TURN, turn, where
            if defcon := _DEFCON.search(text):
                yield rules.DEFCON, defcon[1], where


def _setting_labelled(label: str, settings: Iterable[Setting[Any]]) -> Setting[Any] | None:
    key = squeeze(label)
    return next((s for s in settings if squeeze(s.name) == key), _OTHER_LABELS.get(key))


def _labelled(title: str, grid: Grid, settings: Iterable[Setting[Any]]) -> Iterator[Noted]:
    """Each value that stands to the right of a setting's name."""
    for row, cells in grid.filled.items():
        for column, label in texts_of(cells).items():
            if setting := _setting_labelled(label, settings):
                value = grid.value(row, column + 1)
                if isinstance(value, str | int | float):
                    yield setting, value, address(title, row, column + 1)


def _readable(noted: Iterable[Noted]) -> Iterator[Noted]:
    for setting, value, where in noted:
        try:
            cell = setting.kind.write(setting.kind.read(value))
        except Unreadable:
            continue
        if cell is not None:
            yield setting, cell, where


def index_of(tables: Tables, sheet: type[Nations | Territories]) -> NameIndex:
    """The names and aliases on a sheet of nations or territories."""
    named = ((row[sheet.columns[0]], row[sheet.aliases]) for row in tables[sheet].rows)
    return NameIndex(sheet.columns[0].name.lower(), named, "")


def _listed_land(nations: Match) -> Iterator[tuple[int, int, list[str]]]:
    """The row, the column and the names of each cell that lists a nation's land."""
    for place, header in nations.texts.items():
        if bare(header) in (*usual_names.titles(Territories), "land", "holdings"):
            for row, cell in nations.cells(place).items():
                if isinstance(cell, str) and not cell.strip().isdecimal():
                    yield row, place, [name for name in NAMES.read(cell) if not is_nothing(name)]


def _sections_by_owner(matches: Matches) -> Iterator[tuple[str, str]]:
    """Each territory that stands under a nation's name, with that name."""
    if Nations not in matches or Territories not in matches:
        return
    lands, nations = (
        matches[Territories],
        set(map(fold, matches[Nations].values(Nations.nation).values())),
    )
    names, owner = lands.values(Territories.territory), ""
    for row, cells in lands.view.filled.items():
        if row in lands.view.totals_rows:
            owner = next(iter(texts_of(cells).values()), "")
        elif row in names and fold(owner) in nations:
            yield names[row], owner


class Land:
    """Gives each nation the land that is listed for it, and the first of that as its capital.

    `tables` are those of the game that `matches` have just become part of.
    """

    def __init__(self, tables: Tables, matches: Matches) -> None:
        self._tables, self.notes = tables, list[Problem]()
        self._nations, self._lands = index_of(tables, Nations), index_of(tables, Territories)
        self._rows = {row[Territories.territory]: row for row in tables[Territories].rows}
        self._owners = {
            name: owner
            for name, row in self._rows.items()
            if (owner := self._nations.sole(row[Territories.owner]))
        }
        lands = matches.get(Territories)
        has_owners = bool(lands and lands.values(Territories.owner))
        for name, section in () if has_owners else _sections_by_owner(matches):
            if (row := self._rows.get(name)) and row[Territories.kind] is not Terrain.SEA:
                self._owners[name] = self._nations.sole(section) or section
                row.put(Territories.owner, self._owners[name])
        listed = self._give_listed(matches[Nations], has_owners) if Nations in matches else []
        marked = list(self._marked_as_capitals(lands)) if lands else []
        self._seat([*marked, *listed, *self._owners])

    def _give_listed(self, nations: Match, has_owners: bool) -> list[str]:
        """Gives the territories as listed, but first those that are marked as capitals."""
        names, found, unknown = nations.values(Nations.nation), [], []
        for row, place, listed in _listed_land(nations):
            nation = self._nations.sole(names.get(row, ""))
            for text in sorted(listed, key=lambda text: not _AS_CAPITAL.search(text)):
                where, land = (
                    nations.address(row, place),
                    self._lands.sole(_AS_CAPITAL.sub("", text)),
                )
                if not (land and nation):
                    unknown.append((where, text))
                    continue
                found.append(land)
                owner = (
                    self._owners.get(land) if has_owners else self._owners.setdefault(land, nation)
                )
                if owner != nation:
                    state = f"held by {owner}" if owner else "neutral"
                    message = f"{land} is listed here, but the game has it as {state}."
                    self.notes.append(Problem(where, f"{message} Set its Owner if that is wrong."))
                elif not has_owners:
                    self._rows[land].put(Territories.owner, nation)
        if unknown and (found or not has_owners):
            listed_names = english.join(english.shortened([text for _, text in unknown], 10), "or")
            title = self._tables[Territories].title
            advice = f"Give that land its Owner on {title}, under the name that it has there."
            self.notes.append(Problem(unknown[0][0], f"the map has no {listed_names}. {advice}"))
        return found

    def _marked_as_capitals(self, lands: Match) -> Iterator[str]:
        """By a column of the territories that says yes, or x."""
        names = lands.values(Territories.territory)
        for place, header in lands.texts.items():
            for row, cell in lands.cells(place).items() if "capital" in spelling(header) else ():
                try:
                    is_capital = squeeze(str(cell)) == "capital" or FLAG.read(cell)
                except Unreadable:
                    continue
                if is_capital and (name := self._lands.sole(names.get(row, ""))):
                    yield name

    def _seat(self, lands: Iterable[str]) -> None:
        firsts: dict[str, str] = {}
        for land in (land for land in lands if land in self._owners):
            firsts.setdefault(self._owners[land], land)
        seated: list[tuple[Row, str]] = []
        for row in self._tables[Nations].rows:
            is_a_formula = row.is_formula(Nations.capital)
            if (land := firsts.get(row[Nations.nation], "")) and not (
                row[Nations.capital] or is_a_formula
            ):
                row.put(Nations.capital, land)
                seated.append((row, land))
        if seated:
            told = english.shortened(
                [f"{land} for {row[Nations.nation]}" for row, land in seated], 4
            )
            message = f"the capitals are {english.join(told)}. Change any that is wrong."
            self.notes.append(Problem(seated[0][0].where(Nations.capital), message))
