"""Looks a workbook over, and plans its adoption. One that is a game already keeps its mapping."""

from collections.abc import Collection

from gmtools.cells import Host
from gmtools.core.systems import System
from gmtools.names import squeeze
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook.adopting import crowding, starting, usual
from gmtools.workbook.adopting.matching import unmet
from gmtools.workbook.adopting.plan import Plan, declared, unused
from gmtools.workbook.adopting.recognising import CORE, Matches, Recogniser
from gmtools.workbook.adopting.wishes import Wishes
from gmtools.workbook.making.content import from_preset
from gmtools.workbook.naming import NONE, Naming, key, spelling
from gmtools.workbook.schema import Sheet
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.rules import DICE_SECRET, VERSION, Settings
from gmtools.workbook.state.binding import Tables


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
        found = ((sheet, self.naming.find(sheet)) for sheet in declared()) if self.is_game else ()
        self._settled = {sheet: title for sheet, title in found if title}

    def plan(self, wishes: Wishes, refuted: Collection[tuple[str, str]]) -> Plan:
        settled = {s: title for s, title in self._settled.items() if key(s.title) not in wishes}
        sought = [sheet for sheet in self._sheets() if sheet not in settled]
        in_use = {(sheet.title, title) for sheet in sought for title in self._settled.values()}
        matches = self._recogniser.recognise(sought, wishes, {*refuted, *in_use})
        self._check(wishes, matches, settled)
        content = starting.starting_content(self._preset, self._game, matches, {*matches, *settled})
        settings = matches[Settings].title if Settings in matches else settled.get(Settings)
        starting.take_settings(content, self._host, settings)
        plan = Plan(content, matches)
        for sheet in sought:
            if sheet in self._settled or (sheet not in matches and key(sheet.title) in wishes):
                plan.start_afresh(sheet, unused(sheet.title, self._tabs), self.naming)
        plan.name_matches()
        plan.name_wishes(wishes)
        return plan

    def _sheets(self) -> list[type[Sheet]]:
        """Of two with one title, the one that the preset plays with."""
        in_play = from_preset(self._preset, blank=True).sheets()
        return list({s.title: s for s in (*TABLES, *in_play)}.values())

    def _check(self, wishes: Wishes, matches: Matches, settled: dict[type[Sheet], str]) -> None:
        """Each column that the GM named has to be there, and each sheet fit to be read."""
        problems = [p for found in matches.values() for p in crowding.excess(found)]
        for found in (matches[sheet] for sheet in CORE if sheet in matches):
            problems += crowding.tables_below(found)
        for sheet in self._sheets():
            if all(wishes.get(key(sheet.title, c.name), NONE) == NONE for c in sheet.columns):
                continue
            if sheet in matches:
                problems += unmet(matches[sheet], wishes)
            elif sheet in settled:
                labels = self.naming.labels(sheet).items()
                known = {**{key(sheet.title, c.name): label for c, label in labels}, **wishes}
                problems += unmet(self._recogniser.wished(sheet, settled[sheet], known), wishes)
            else:
                advice = f'Name the sheet too: --map "{sheet.title}=TITLE".'
                problems.append(Problem("", f"No sheet was taken for {sheet.title}. {advice}"))
        if problems:
            raise InputError(problems)

    def hints(self, plan: Plan) -> list[Problem]:
        """Of tables that may belong to the game, and were not taken."""
        taken = {found.title for found in plan.matches.values()}
        core = (plan.matches[sheet] for sheet in CORE if sheet in plan.matches)
        beside = [hint for found in core for hint in crowding.tables_beside(found)]
        return (
            beside
            + self._unread(plan, taken)
            + [
                Problem(
                    found.title,
                    f"this sheet has a {found.label(found.keys[0])} column, but was not taken for"
                    f' {sheet.title}. If it should be: --map "{sheet.title}={found.title}".',
                )
                for sheet in CORE
                if sheet not in plan.matches and not self.is_game
                for found in self._recogniser.candidates(sheet, {})
                if found.title not in taken and spelling(found.label(found.keys[0])) != usual.VAGUE
            ]
        )

    def _unread(self, plan: Plan, taken: set[str]) -> list[Problem]:
        """Sheets titled as the game's are and laid out otherwise, such as a grid of relations."""
        sought = (s for s in plan.content.sheets() if s.title in usual.RECOGNISED)
        return [
            Problem(
                title,
                f"this sheet is left alone, since its columns are not those of {sheet.title}."
                f" For the game to use what it holds, copy that to gmtools' {sheet.title} sheet.",
            )
            for sheet in sought
            if sheet not in plan.matches and sheet is not Settings and not self.is_game
            for title in self._host.sheet_names()
            if title not in taken
            and spelling(title) in usual.titles(sheet)
            and all(found.title != title for found in self._recogniser.candidates(sheet, {}))
        ]
