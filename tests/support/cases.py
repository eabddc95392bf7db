"""Loads and plays the rule cases. tests/cases/README.md describes their format."""

import tomllib
from collections import Counter
from collections.abc import Set
from dataclasses import fields, is_dataclass
from datetime import timedelta
from decimal import Decimal
from difflib import unified_diff
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

import gmtools
from gmtools.actions import past_turns
from gmtools.actions.turn_reports import TurnReports
from gmtools.core.events import EVENT_TYPES, Event, Topic
from gmtools.core.military import Stacks
from gmtools.core.orders import Stage
from gmtools.core.relations import Diplomacy
from gmtools.hosts import files
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.mechanics.players import conduct
from gmtools.reports.view import PastTurn, Reader, TurnView
from gmtools.turn.knowledge import as_known_to
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets import sheet_titled
from gmtools.workbook.sheets.logs import Archive
from tests.support.books import cells, records, small_game, type_in

FOLDER = Path(__file__).parent.parent / "cases"
_OPTIONS = {"hours_later", "allow_empty"}
_TWIN_KEYS = ("given", "orders", "dice")
_STEP_KEYS = {"given", "orders", "dice", "until", "expect", "twin", *_OPTIONS}


def load_cases():
    cases = []
    for path in sorted(FOLDER.glob("*/*.toml")):
        if path.parent.name != "world":
            cases += tomllib.loads(path.read_text(encoding="utf-8"))["case"]
    for case in cases:
        assert set(case) <= _STEP_KEYS | {"rule", "title", "preset", "then"}, case["title"]
        assert all(set(step) <= _STEP_KEYS for step in case.get("then", ())), case["title"]
        assert any(step.get("expect") or "twin" in step for step in steps_of(case)), case["title"]
    return cases


def steps_of(case):
    return [case, *case.get("then", ())]


def rules_of(case):
    return case["rule"].replace(",", " ").split()


class ScriptedDice:
    """Gives each stream the rolls that the case lists, and fails on any other roll."""

    def __init__(self, script):
        self._script, self._rolled = script, {}

    def __call__(self, stream, sides):
        name, index = f"secret {stream.label}" if stream.secret else stream.label, stream.count
        patterns = (p for p in self._script if "*" in p and fnmatchcase(name, p))
        key = name if name in self._script else next(patterns, None)
        assert key, f"the case has no dice for {name!r} (d{sides})"
        assert index < 100_000, f"{name!r} is rolled without end: do both sides always tie?"
        rolls = self._script[key]
        self._rolled[key] = max(index, self._rolled.get(key, 0))
        if isinstance(rolls, int):
            return min(rolls, sides)
        assert index <= len(rolls), f"{name!r} needs roll {index}, a d{sides}"
        assert 1 <= rolls[index - 1] <= sides, f"roll {index} of {name!r} is a d{sides}"
        return rolls[index - 1]

    def check_all_were_rolled(self):
        for key, rolls in self._script.items():
            wanted = len(rolls) if isinstance(rolls, list) else 0
            assert self._rolled.get(key, 0) >= wanted, f"not all the dice of {key!r} were rolled"


def resolve_by_rules(book, dice, until, hours_later=None, allow_empty=True):
    """The rules alone, on a game that never was in a file. Gives the warnings."""
    if not allow_empty:  # TN-11 is asked at the door, before the rules are reached.
        return resolve_by_door(book, dice, until, allow_empty=False)
    loaded = GameBook(book).with_autopilot()
    stages = list(Stage)[loaded.next_stage.number : Stage(until or "expansion").number + 1]
    played = [
        resolve_stage(loaded.game, loaded.orders.orders, s, loaded.memo, dice) for s in stages
    ]
    book.apply(loaded.edits(played))
    del book.sheets["Journal"]  # It has no entry for these stages, so they would seem hand edits.
    haste = hours_later is not None and conduct.too_soon(hours_later, loaded.game.rules.players)
    return [*loaded.findings.warnings, *filter(None, [haste])]


def resolve_by_stages(book, dice, until, **options):
    """TN-01: the workbook is written, and read again, after each stage."""
    last = archive.last_stage(GameTables(book).open(Archive, whole=False))
    first = (last[1].number + 1) % len(Stage) if last else 0
    stages = list(Stage)[first : Stage(until or "expansion").number + 1]
    return [warning for s in stages for warning in resolve_by_rules(book, dice, s, **options)]


def resolve_by_door(book, dice, until, hours_later=None, allow_empty=True):
    if hours_later is not None:
        _age_backups(book, hours_later)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gmtools.actions.dry_run.keyed_source", lambda *_: dice)
        return gmtools.resolve(book, until=until, allow_empty=allow_empty).warnings


def _age_backups(path, hours):
    """CW-06: the time of an update is in the name of its backup."""
    for time, backup in files.backups_of(path):
        now, earlier = (f"{t:%Y-%m-%d %H.%M.%S}" for t in (time, time - timedelta(hours=hours)))
        backup.rename(backup.with_name(backup.name.replace(now, earlier)))


def order_rows(orders):
    return [
        {"Nation": nation, **(order if isinstance(order, dict) else {"Order": order})}
        for nation, its_orders in orders.items()
        for order in its_orders
    ]


def _cells(book):
    """By gmtools' own reader, for speed. tests/hosts holds that against openpyxl."""
    return cells(XlsxBook(book.read_bytes()) if isinstance(book, Path) else book)


def play(case, book, resolve):
    first_order = 0
    for step in steps_of(case):
        if step is not case:
            for title, rows in step.get("given", {}).items():
                type_in(book, title, rows)
        rows = order_rows(step.get("orders", {}))
        type_in(book, "Orders", rows)
        dice, expect = ScriptedDice(step.get("dice", {})), dict(step.get("expect", {}))
        options = {key: step[key] for key in _OPTIONS if key in step}
        if "problems" in expect:
            before = _cells(book)
            with pytest.raises(gmtools.InputError) as caught:
                resolve(book, dice, step.get("until"), **options)
            assert all(text in str(caught.value) for text in expect["problems"]), caught.value
            assert _cells(book) == before
            continue
        warnings = "\n".join(map(str, resolve(book, dice, step.get("until"), **options) or ()))
        assert all(text in warnings for text in expect.pop("warnings", ())), warnings
        assert not any(text in warnings for text in expect.pop("no_warnings", ())), warnings
        sheets = {name: records(rows) for name, rows in _cells(book).items() if name != "Start"}
        _check(expect, sheets, sheets["Orders"][first_order:], book)
        _check_the_books(sheets.get("Economy Log", ()), step.get("until") in (None, "expansion"))
        dice.check_all_were_rolled()
        if step.get("until") in (None, "expansion"):
            first_order = len(sheets["Orders"])


def _check(expect, sheets, orders, book):
    results = [(row["Order"], row["Status"], row["Result"]) for row in orders]
    if "status" in expect:
        assert [row["Status"] for row in orders] == expect.pop("status"), results
    for text, row in zip(expect.get("result", ()), orders, strict="result" in expect):
        assert text in row["Result"], results
    expect.pop("result", None)
    for kind, wanted in (("rows", True), ("no_rows", False)):
        for title, rows in expect.pop(kind, {}).items():
            for row in rows:
                found = sheets.get(title, ()) if sheet_titled(title).on_demand else sheets[title]
                assert any(_like(r, row) for r in found) is wanted, (row, found)
    for reader, texts in expect.pop("told", {}).items():
        update = gmtools.export(book, **_as_reader(reader))
        missing = [text for text in texts if text not in update]
        assert not missing, f"told.{reader}: {missing}\n{update}"
    for facts in expect.pop("no_events", ()):
        assert not _events_like(facts, _last_turn(book).events), facts
    for name, value in expect.pop("Settings", {}).items():
        assert next(r["Value"] for r in sheets["Settings"] if r["Setting"] == name) == value
    for title, by_name in expect.items():
        named = {next(iter(row.values())): row for row in sheets[title]}
        for name, wanted in by_name.items():
            found = {c: named[name][c] or (0 if v == 0 else "") for c, v in wanted.items()}
            assert found == wanted, (title, name, found, results)


def _check_the_books(entries, are_closed):
    """TN-13, in every case."""
    balances = Counter()
    for row in entries:
        balances[key := (row["Turn"], row["Nation"])] += Decimal(str(row["Amount"] or 0))
        assert balances[key] == Decimal(str(row["Balance"] or 0)), row
    assert not (are_closed and any(balances.values())), balances


def _as_reader(reader):
    return {"public": {}, "GM": {"gm": True}}.get(reader, {"nation": reader})


def _last_turn(book):
    host = XlsxBook(book.read_bytes()) if isinstance(book, Path) else book
    return past_turns.finished_turn(GameTables(host), None)


def _events_like(facts, events):
    """A type or a field that does not exist is an error, or a renamed one would match nothing."""
    facts = dict(facts)
    kind = EVENT_TYPES[facts.pop("type")] if "type" in facts else Event
    assert facts.keys() <= {f.name for each in EVENT_TYPES.values() for f in fields(each)}
    assert facts.get("topic", Topic.WAR) in list(Topic)
    return [
        event
        for event in events
        if isinstance(event, kind) and facts.keys() <= vars(event).keys()
        if _like({name: str(value) for name, value in vars(event).items()}, facts)
    ]


def twin_of(case):
    """The steps of a case, as they are without its secret."""
    return [
        step | {k: step.get(k, {}) | step.get("twin", {}).get(k, {}) for k in _TWIN_KEYS}
        for step in steps_of(case)
    ]


def compare_with_twin(case, template):
    """TN-10: each reader in `same_for` gets the same with the secret and without it.

    `template` prints every variable. The events are compared too, field by field.
    """
    games = steps_of(case), twin_of(case)
    preset = case.get("preset", "iotcw")
    books = [small_game(steps[0].get("given"), preset).in_memory() for steps in games]
    differs_for_the_gm = False
    for number, steps in enumerate(zip(*games, strict=True)):
        for book, step in zip(books, steps, strict=True):
            for title, rows in step.get("given", {}).items() if number else ():
                type_in(book, title, rows)
            type_in(book, "Orders", order_rows(step.get("orders", {})))
            resolve_by_door(book, ScriptedDice(step.get("dice", {})), step.get("until"))
        twin = steps[0].get("twin", {})
        assert twin.keys() <= {"same_for", *_TWIN_KEYS}
        if readers := twin.get("same_for"):
            one, other = (_received(book, readers, template) for book in books)
            differs_for_the_gm |= one.pop("GM") != other.pop("GM")
            for reader in readers:
                difference = "\n".join(unified_diff(one[reader], other[reader], n=0))
                assert not difference, f"The secret shows to {reader}:\n{difference}"
            if step.get("until") in (None, "expansion"):
                _compare_what_is_known(books, readers)
    assert differs_for_the_gm, "the twin compares nothing, or is the same game"


def _compare_what_is_known(books, readers):
    """AP-02: nor does it show in the game that a nation's autopilot and options go by."""
    games = [GameBook(book, with_orders=False).game for book in books]
    for reader in (reader for reader in readers if reader in games[0].nations):
        one, other = (list(_facts(as_known_to(game, reader))) for game in games)
        difference = "\n".join(unified_diff(one, other, n=0))
        assert not difference, f"The secret is known to {reader}:\n{difference}"


def _facts(thing, path=""):
    """A line for each value that a game holds, however deep, but for its rules."""
    if isinstance(thing, Diplomacy):
        thing = [*thing, *thing.treaties]
    if is_dataclass(thing):
        names = (each.name for each in fields(thing) if not each.name.startswith("rule"))
        thing = {name: getattr(thing, name) for name in names}
    if isinstance(thing, dict):
        for key in sorted(thing, key=str):
            yield from _facts(thing[key], f"{path}.{key}")
    elif isinstance(thing, list | Stacks):
        for each in thing:
            yield from _facts(each, path)
    elif thing:
        yield f"{path} = {sorted(thing, key=str) if isinstance(thing, Set) else thing}"


def _received(book, readers, template):
    record = _last_turn(book)
    turn = PastTurn(record, None, past_turns.privacy(GameTables(book), record.snapshot))
    received = {"GM": (record.events, record.dossiers)}
    editions = [TurnReports(book, None, each, None) for each in (None, template)]
    for reader in readers:
        who = Reader(**_as_reader(reader))
        texts = (post for each in editions for post in each.posts(who, each.markup("text")))
        events = TurnView(turn, who).events
        received[reader] = [*"\n".join(texts).splitlines(), *map(repr, events)]
    return received


def _like(row, wanted):
    """Text with a * in it is a pattern."""
    return all(
        fnmatchcase(str(row[column]), value) if "*" in str(value) else row[column] == value
        for column, value in wanted.items()
    )
