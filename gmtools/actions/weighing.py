"""Odds for the buttons: the battles on the Odds sheet, and single figures for a formula."""

from dataclasses import dataclass

from gmtools import english
from gmtools.actions.books import OpenBook
from gmtools.actions.calculating import DEFAULT_RUNS, game_for, weigh_ratio
from gmtools.calculators.forces import read_forces
from gmtools.calculators.land import land_odds
from gmtools.calculators.ratio import RatioOdds
from gmtools.calculators.result import Odds
from gmtools.calculators.sea import sea_odds
from gmtools.cells import AddSheet, Host
from gmtools.core.game import Game
from gmtools.core.systems import System
from gmtools.core.units import Arm
from gmtools.problems import Findings, InputError, Problem, Unreadable, quote
from gmtools.workbook.naming import Naming
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Sheet
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.panels import OddsSheet
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Table


@dataclass(frozen=True)
class _Answer:
    figures: dict[str, float | str]
    outcome: str
    details: str


def _by_dice(odds: Odds) -> _Answer:
    figures = {"attacker": odds.attacker, "defender": odds.defender, "draw": odds.draw}
    outcome = f"Attacker wins {odds.attacker:.1%}, defender {odds.defender:.1%}"
    outcome += f", draw {odds.draw:.1%}" if odds.draw else ""
    return _Answer(dict(figures), outcome, " ".join(odds.details))


def _by_ratio(odds: RatioOdds) -> _Answer:
    losses = f"Attacker's losses: {odds.attacker_losses}. Defender's: {odds.defender_losses}."
    ratio = "unopposed" if odds.ratio is None else odds.ratio
    return _Answer(
        {"ratio": ratio, "outcome": odds.outcome}, odds.summary, f"{losses} {odds.advice}"
    )


def _answer(game: Game, attack: str, defend: str, battle: str = "") -> _Answer:
    """`battle` is land, sea or ratio. Left out, it follows from the game and the forces."""
    by_ratio = game.switches.has(System.RATIO)
    if battle == "ratio" or (by_ratio and not battle):
        return _by_ratio(weigh_ratio(attack, defend, game))
    if by_ratio:
        raise InputError("This game's combat is by ratio. Use ODDS_RATIO.")
    sides = read_forces(attack, game), read_forces(defend, game)
    afloat = bool(sides[0].ships) and not any(side.count(Arm.ARMY) for side in sides)
    if battle == "sea" or (afloat and not battle):
        return _by_dice(sea_odds(*sides, game.rules.sea, DEFAULT_RUNS, lambda: None))
    return _by_dice(land_odds(*sides, game))


def figure(game: Game, battle: str, attack: str, defend: str, wanted: str) -> float | str:
    """One figure of a battle, or else what is wrong, in words that fit a cell."""
    try:
        figures = _answer(game, attack, defend, battle).figures
    except (InputError, Unreadable) as error:
        return _complaint(error)
    unknown = f"No figure {quote(wanted)}. Use {english.join(figures, 'or')}."
    return figures.get(wanted.strip().casefold(), unknown)


def sheets_without_rules(host: Host) -> set[str]:
    """Those that grow with a campaign, and that no battle's odds depend on."""
    naming = Naming(host)
    return {naming.find(sheet) or "" for sheet in TABLES if sheet.is_hidden or sheet is Orders}


def _complaint(error: InputError | Unreadable) -> str:
    said = [p.message for p in error.problems] if isinstance(error, InputError) else [str(error)]
    return " ".join(message[0].upper() + message[1:] for message in said)


def open_desk_sheet(host: Host, sheet: type[Sheet], findings: Findings) -> Table:
    """A workbook that lacks the sheet is given it."""
    table = Tables(host, findings)[sheet]
    findings.stop_on_problems()
    if not table.exists:
        new = AddSheet(table.title, {c.name: c.width for c in sheet.columns}, hidden=False)
        OpenBook(host).commit([new], f"adding {sheet.title}")
    return table


def _work_out(row: Row, game: Game) -> bool:
    try:
        answer = _answer(game, row[OddsSheet.attacker], row[OddsSheet.defender])
    except (InputError, Unreadable) as error:
        row.problem(OddsSheet.attacker, _complaint(error))
        return False
    row.put(OddsSheet.outcome, answer.outcome)
    row.put(OddsSheet.details, answer.details)
    return True


def fill_odds(host: Host) -> tuple[str, list[Problem]]:
    """Work out each row of the Odds sheet. One bad row does not stop the others."""
    game, findings = game_for("", host), Findings()
    table = open_desk_sheet(host, OddsSheet, findings)
    if not table.rows:
        advice = "type an Attacker and a Defender there, such as 5 armies and 3 armies."
        return "There is no battle to work out yet.", [Problem(table.title, advice)]
    answered = {row.number for row in table.complete_rows() if _work_out(row, game)}
    for row in table.rows:
        if row.number not in answered:
            places = {row.where(column) for column in OddsSheet.columns}
            faults = (problem.message for problem in findings.problems if problem.where in places)
            row.put(OddsSheet.outcome, "")
            row.put(OddsSheet.details, " ".join(faults))
    if edits := table.edits():
        OpenBook(host).commit(edits, "working out odds")
    where = Problem(table.title, "Each battle has its odds beside it.")
    return f"Worked out {english.some(len(answered), 'battle')}.", findings.problems or [where]
