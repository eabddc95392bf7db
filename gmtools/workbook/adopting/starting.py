"""The rows that the added sheets start with, given what the GM has already."""

import secrets
from collections.abc import Iterable, Iterator, Set
from typing import Any

from gmtools import resources
from gmtools.cells import Grid, Host
from gmtools.names import NameIndex, fold, squeeze
from gmtools.problems import Unreadable
from gmtools.workbook.adopting import usual
from gmtools.workbook.adopting.matching import Match
from gmtools.workbook.adopting.recognising import Matches
from gmtools.workbook.kinds import NAMES, Typed
from gmtools.workbook.making.content import Content, from_preset
from gmtools.workbook.naming import spelling
from gmtools.workbook.schema import Setting, Sheet
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Orders, Territories

_NOTED = (declared.GAME, declared.TURN, declared.DEFCON)
_MOST_SETTINGS = 500


def _content_for(preset: str, *, own_nations: bool, own_map: bool) -> Content:
    """A preset's nations come only with its map, and only to a GM who has neither."""
    content = from_preset(preset, blank=own_nations or own_map)
    if own_nations and not own_map:
        content.add_folder(resources.TEMPLATES / "world")
    return content


def starting_content(preset: str, game: str, matches: Matches, kept: Set[type[Sheet]]) -> Content:
    """`kept` are the sheets that the workbook has already."""
    content = _content_for(preset, own_nations=Nations in kept, own_map=Territories in kept)
    settings = content.settings
    settings |= {declared.GAME.name: game, declared.DICE_SECRET.name: secrets.token_urlsafe(24)}
    if Nations in matches and Territories not in kept:
        _give_listed_land(content, matches[Nations])
    land = content.tables.get(Territories.title, [])
    is_held = any(row.get(Territories.owner.name) for row in land)
    if is_held or (Territories in matches and matches[Territories].values(Territories.owner)):
        settings[declared.POWER_DRAW.name] = declared.POWER_DRAW.kind.write(False)
    if Orders in matches:
        turns = [int(t) for t in matches[Orders].values(Orders.turn).values() if t.isdecimal()]
        settings |= dict(_readable((declared.TURN, turn) for turn in sorted(turns)))
    return content


def take_settings(content: Content, host: Host, title: str | None) -> None:
    """From the game's Settings, or else the turn and such from a sheet of the GM's like it."""
    alike = [name for name in host.sheet_names() if spelling(name) in usual.titles(Settings)]
    for name in [title] if title else alike:
        grid = host.read(name, 1, _MOST_SETTINGS)
        content.settings |= dict(_readable(_labelled(grid, declared.SETTINGS if title else _NOTED)))


def _labelled(grid: Grid, settings: Iterable[Setting[Any]]) -> Iterator[tuple[Setting[Any], Typed]]:
    """Each value that stands to the right of a setting's name."""
    known = {squeeze(setting.name): setting for setting in settings}
    for row, cells in grid.filled.items():
        for column, label in cells.items():
            if isinstance(label, str) and (setting := known.get(squeeze(label))):
                value = grid.value(row, column + 1)
                if isinstance(value, str | int | float):
                    yield setting, value


def _readable(typed: Iterable[tuple[Setting[Any], Typed]]) -> Iterator[tuple[str, Any]]:
    for setting, value in typed:
        try:
            yield setting.name, setting.kind.write(setting.kind.read(value))
        except Unreadable:
            continue


def _give_listed_land(content: Content, nations: Match) -> None:
    """A GM with no sheet of territories may list each nation's in a column."""
    rows = {str(row[Territories.territory.name]): row for row in content.tables[Territories.title]}
    aliases = ((n, NAMES.read(row.get(Territories.aliases.name) or "")) for n, row in rows.items())
    world, owners = NameIndex("territory", aliases, ""), nations.values(Nations.nation)
    for position, header in nations.texts.items():
        if spelling(header) in (*usual.titles(Territories), "land", "holdings"):
            for number, listed in nations.cells(position).items():
                for name in NAMES.read(listed):
                    if len(found := world.matches(fold(name))) == 1:
                        rows[found[0]].setdefault(Territories.owner.name, owners.get(number))
