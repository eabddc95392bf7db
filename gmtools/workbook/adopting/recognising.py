"""Decides which of the GM's sheets is which of the game's."""

from collections.abc import Callable, Collection, Iterable
from functools import cache

from gmtools import english, limits
from gmtools.cells import Grid, Host
from gmtools.names import squeeze
from gmtools.problems import InputError, Problem, quote
from gmtools.workbook.adopting import usual
from gmtools.workbook.adopting.matching import Match, match, unmet
from gmtools.workbook.adopting.wishes import Wishes
from gmtools.workbook.headers import SEARCHED_ROWS
from gmtools.workbook.naming import NONE, among, key, spelling
from gmtools.workbook.schema import Role, Sheet
from gmtools.workbook.sheets.rules import SETTINGS, Settings
from gmtools.workbook.sheets.world import IP, Nations, Satisfaction, Territories

CORE = (Nations, Territories)
GUESTS = (Satisfaction, IP)
"""Sheets whose one figure a GM often keeps as a column of their nations."""
_MOST_ROWS = limits.TERRITORIES + 1_000
Matches = dict[type[Sheet], Match]


class Recogniser:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._top: Callable[[str], Grid] = cache(lambda t: host.read(t, 1, SEARCHED_ROWS))
        self.grid: Callable[[str], Grid] = cache(lambda t: host.read(t, 1, _MOST_ROWS))

    def _match(self, sheet: type[Sheet], title: str, wishes: Wishes) -> Match | None:
        found = match(sheet, title, self._top(title), wishes)
        if found and found.has_keys:
            found.grid = self.grid(title)
        return found

    def wished(self, sheet: type[Sheet], wish: str, wishes: Wishes) -> Match:
        """The sheet that the GM named. Raises InputError if it cannot serve."""
        title = among(self._host.sheet_names(), [wish])
        if title is None:
            listed = english.join(self._host.sheet_names()[:30])
            raise InputError(
                f"No sheet {quote(wish)} to take for {sheet.title}. There are {listed}."
            )
        found = self._match(sheet, title, wishes)
        if found and found.has_keys:
            return found
        keys = [c for c in sheet.columns if c.role is Role.KEY]
        lost = next((c for c in keys if not found or c not in found.positions), None)
        if lost is None:
            raise InputError(
                f"gmtools fills in all of {sheet.title}, so it cannot be a sheet of yours."
            )
        message = f'no {lost.name} column. Name it: --map "{sheet.title}.{lost.name}=HEADER".'
        raise InputError((unmet(found, wishes) if found else []) or [Problem(title, message)])

    def candidates(self, sheet: type[Sheet], wishes: Wishes) -> list[Match]:
        """Each table that has the columns which identify this sheet's rows."""
        found = (self._match(sheet, title, wishes) for title in self._host.sheet_names())
        return [table for table in found if table and table.has_keys]

    def recognise(
        self, sheets: Iterable[type[Sheet]], wishes: Wishes, refuted: Collection[tuple[str, str]]
    ) -> Matches:
        """`refuted` pairs our title with one of the GM's that turned out to be something else."""
        matches: Matches = {}
        rivals = []
        for sheet in sheets:
            wish = wishes.get(key(sheet.title))
            if wish is None and sheet.title in usual.RECOGNISED:
                rivals += self.candidates(sheet, wishes)
            elif wish not in (None, NONE):
                matches[sheet] = self.wished(sheet, wish, wishes)
        rivals = [r for r in rivals if (r.sheet.title, r.title) not in refuted]
        for rival in sorted(filter(_is_likely, rivals), key=likelihood, reverse=True):
            if rival.sheet not in matches and all(m.title != rival.title for m in matches.values()):
                matches[rival.sheet] = rival
        for rival in rivals:
            home = matches.get(Nations)
            is_guest = (
                home
                and rival.sheet in GUESTS
                and (rival.title, rival.row) == (home.title, home.row)
            )
            if is_guest and len(rival.positions) > 1:
                matches.setdefault(rival.sheet, rival)
        return dict(sorted(matches.items(), key=lambda item: (*CORE, item[0]).index(item[0])))


def _title_rank(found: Match) -> int:
    """2 for our own title, 1 for a usual one or one that holds ours, such as `Nations 1960`."""
    titles, theirs = usual.titles(found.sheet), spelling(found.title)
    if theirs == titles[0]:
        return 2
    return int(theirs in titles or any(title in theirs for title in titles[:2] if len(title) > 4))


def _evidence(found: Match) -> int:
    """How many columns, besides those that identify a row, speak for it."""
    others = [column for column in found.positions if column not in found.keys[:1]]
    if found.sheet not in CORE:
        return len(others)
    guests = (usual.headers(s, s.columns[1])[s is IP :] for s in GUESTS if found.sheet is Nations)
    figures = sum(spelling(text) in names for names in guests for text in found.texts.values())
    return figures + sum(usual.is_telling(found.sheet, column) for column in others)


def _is_likely(found: Match) -> bool:
    if found.sheet is Settings:
        names = map(squeeze, found.values(Settings.setting).values())
        known = {squeeze(setting.name) for setting in SETTINGS}.intersection(names)
        return Settings.value in found.positions and bool(known)
    if found.sheet in CORE and _title_rank(found):
        return _title_rank(found) == 2 or not found.repeats_itself
    is_vague = spelling(found.label(found.keys[0])) == usual.VAGUE and not _title_rank(found)
    is_empty = not found.values(found.keys[0]) and not _title_rank(found)
    return _evidence(found) > is_vague and not is_empty and not found.repeats_itself


def likelihood(found: Match) -> tuple[int, int, bool, int]:
    is_first = found.positions[found.keys[0]] == min(found.positions.values())
    return _title_rank(found), _evidence(found), is_first, len(found.values(found.keys[0]))
