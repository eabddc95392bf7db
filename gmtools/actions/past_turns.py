"""The finished turns in the Archive, and what the GM has typed since the last of them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import msgspec

from gmtools import english
from gmtools.core.dice import Dice, keyed_source
from gmtools.core.events import News, Topic
from gmtools.core.game import Game, Standing
from gmtools.core.orders import Stage
from gmtools.core.own_state import PAIRED, Of, StatFigures, Stored
from gmtools.core.publishing import SHORTEST_POST
from gmtools.core.records import Dossier, Snapshot, StageRecord, TurnScratch
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.mechanics.own_rules import briefings
from gmtools.mechanics.own_rules.sequence import with_stats
from gmtools.mechanics.own_rules.sheets import Stats
from gmtools.names import alphabetical
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.reports.privacy import Privacy
from gmtools.turn import briefing_facts, standings
from gmtools.workbook import archive, losses, migrations
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.order_sheet import past_orders
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import (
    DEFCON,
    HIDDEN_CHANGES,
    POST_LIMIT,
    PRIVATE_STATS,
    SHOW_TREASURY,
    TURN,
)
from gmtools.workbook.table import Tables


def finished_turns(tables: Tables) -> dict[int, archive.FinishedTurn]:
    """The one that was resolved last comes first."""
    return dict(archive.finished_turns(tables.open(Archive, whole=False)))


def finished_turn(tables: GameTables, turn: int | None) -> StageRecord:
    """Raises InputError if it might give a secret away: a setting is lost, or a mark came late."""
    losses.check_settings(tables)
    tables.findings.stop_on_problems()
    if late := past_orders.late_secrets(tables, tables.settings[TURN], up_to=turn):
        raise InputError(late)
    numbers = []
    for number, rows in archive.finished_turns(tables.open(Archive, whole=False)):
        if turn in (None, number):
            return rows.unpack()
        numbers.append(number)
    if not numbers:
        raise InputError("No turn has been resolved to its end yet. Resolve one first.")
    known = english.span("turn", numbers)
    raise InputError(f"Turn {turn} has not been resolved in this workbook, which holds {known}.")


def privacy(tables: GameTables, *worlds: Snapshot) -> Privacy:
    """Today's choice holds for every turn, so that no chart of the past tells what is private."""
    headings = (kind for world in worlds for nation in world.nations for kind in nation.forces)
    settings, sheet = tables.settings, tables.apart(Stats)
    known = len(sheet.findings.problems)
    rows = [(r[Stats.stat].strip("[] "), r[Stats.of], r[Stats.seen_by]) for r in sheet.rows]
    if (unread := sheet.findings.problems[known:]) or (sheet.exists and not sheet.readable):
        raise InputError(unread or sheet.findings.problems)
    typed, show_treasury = settings[PRIVATE_STATS], settings[SHOW_TREASURY]
    try:
        return Privacy.of(
            typed, dict.fromkeys(headings), show_treasury, rows, settings[HIDDEN_CHANGES]
        )
    except Unreadable as error:
        raise InputError([Problem(settings.where(PRIVATE_STATS), str(error))]) from None


def short_limits(settings: SettingValues, option: int | None = None) -> list[Problem]:
    """A problem for Post Limit, or for the command's `option`, if no post could fit it."""
    advice = f"Write {SHORTEST_POST} or more, or 0 for no limit."
    return [
        Problem(where, f"{limit} is too short for a post. {advice}")
        for limit, where in (
            (option, "--limit"),
            (settings[POST_LIMIT], settings.where(POST_LIMIT)),
        )
        if limit and limit < SHORTEST_POST
    ]


class Openings:
    """The DEFCON at which each turn began, or will begin."""

    def __init__(self, tables: Tables, settings: SettingValues) -> None:
        self._table = tables.open(Archive, whole=False)
        self.turns = dict(archive.finished_turns(self._table))
        self._turn = settings[TURN]
        self._defcon = settings[DEFCON] if tables.layout.switches.has(System.DEFCON) else None

    def is_next(self, turn: int) -> bool:
        """Whether the workbook stands just before that turn."""
        return turn == self._turn and not archive.unfinished(self._table, turn)

    def settle(self, record: StageRecord) -> StageRecord:
        """A finished turn with the DEFCON that followed it, in place of the one that it left."""
        assert record.snapshot
        level = self._opening(record.turn + 1, record.snapshot.defcon)
        if level == record.snapshot.defcon:
            return record
        events = record.events
        if level and any(isinstance(e, News) and e.topic is Topic.DEFCON for e in events):
            story = f"The GM then sets DEFCON to {level}."
            events += (News(topic=Topic.DEFCON, rule="TN-06", story=story),)
        return replace(record, events=events, snapshot=replace(record.snapshot, defcon=level))

    def _opening(self, turn: int, otherwise: int | None) -> int | None:
        try:
            if turn == self._turn:
                begun = archive.begun(self._table, turn)
                if not begun:
                    return self._defcon
                return defcon_at_start(archive.joined(begun), otherwise, self._defcon)
            if turn not in self.turns:
                return otherwise
            return defcon_at_start(self.turns[turn].unpack(), otherwise)
        except InputError:  # A turn whose record is damaged must not take the one before with it.
            return otherwise


def defcon_at_start(record: StageRecord, before: int | None, now: int | None = None) -> int | None:
    """Of a whole turn, or of as much of one as is resolved, where DEFCON stands at `now`.

    `before` is the level that the turn before left, which serves where the record does not tell.
    """
    last = record.snapshot.defcon if record.snapshot else now
    if not last or record.first_defcon:
        return last and record.first_defcon
    return before if migrations.defcon_may_have_moved(record.events) else last


def _no_turn(game: Game) -> Turn:
    return Turn(game, (), Dice(keyed_source("", game.turn)), TurnScratch())


def world_now(game: Game, turn: int) -> Snapshot:
    """The world as the workbook stands, with the GM's stats, as if `turn` had left it so."""
    game = replace(game, turn=turn)
    return with_stats(_no_turn(game), standings.closing_snapshot(game))


def before_the_first(game: Game) -> StageRecord:
    """A record with no events, as if the turn before the game's first had left it so."""
    no_turn = _no_turn(replace(game, turn=game.turn - 1))
    dossiers = briefings.add_to(no_turn, briefing_facts.compile_all(no_turn))
    world = world_now(game, game.turn - 1)
    return StageRecord(game.turn - 1, Stage.EXPANSION, (), TurnScratch(), world, dossiers)


def as_it_opens(record: StageRecord, book: GameBook, whole: bool) -> StageRecord:
    """The last turn's record, with what each nation can now spend and has to answer.

    If `whole`, its world and each nation's forces are today's too. Nations keep the names that
    they have in its stories.
    """
    assert record.snapshot
    game = replace(book.game, turn=record.turn)
    today = world_now(game, game.turn) if whole else standings.snapshot(game)
    as_stored = msgspec.json.encode(today, order="sorted")
    world = msgspec.json.decode(as_stored, type=Snapshot)  # Or its columns would change places.
    names = former_names(record.snapshot, world)
    no_turn = _no_turn(game)
    dossiers = briefings.add_to(no_turn, briefing_facts.compile_all(no_turn))
    fresh = {names.get(name, name): dossier for name, dossier in dossiers.items()}
    told = {}
    for name in (fresh | record.dossiers) if whole else record.dossiers:
        old, new = record.dossiers.get(name, Dossier()), fresh.get(name, Dossier())
        coming = replace(old, budget=new.budget, awaited=new.awaited, actions=new.actions)
        coming = replace(coming, proposed=new.proposed)
        told[name] = replace(new, orders=old.orders, changes=old.changes) if whole else coming
    as_it_was = replace(record.snapshot, currency=world.currency)
    # A nation whose row is gone stays, as disbanded, since the turn's news tells of it.
    world = renamed(world, names)
    present = {nation.name for nation in world.nations}
    gone = (n for n in record.snapshot.nations if n.name not in present)
    nations = *world.nations, *(replace(n, standing=Standing.DISBANDED) for n in gone)
    world = replace(world, nations=nations) if whole else as_it_was
    return replace(record, snapshot=world, dossiers=told)


def former_names(old: Snapshot, new: Snapshot) -> dict[str, str]:
    """A renamed nation has its old name as an alias, or else the same capital and player."""
    before, now = {n.name for n in old.nations}, {n.name for n in new.nations}
    fresh = [nation for nation in new.nations if nation.name not in before]
    names: dict[str, str] = {}
    for gone in (nation for nation in old.nations if nation.name not in now):
        seat = gone.capital, gone.player
        heirs = [n for n in fresh if gone.name in n.aliases]
        heirs += [n for n in fresh if n.capital and (n.capital, n.player) == seat]
        if heirs:
            names.setdefault(heirs[0].name, gone.name)
    return names


def renamed(world: Snapshot, names: Mapping[str, str]) -> Snapshot:
    """The world with each of these nations under its other name."""

    def was(name: str) -> str:
        return names.get(name, name)

    def pairs(bonds: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        return tuple((was(one), was(other)) for one, other in bonds)

    def subjects(stat: StatFigures, held: Mapping[str, Stored]) -> dict[str, Stored]:
        if stat.of is Of.TERRITORY:
            return dict(held)
        return {PAIRED.join(map(was, key.split(PAIRED))): value for key, value in held.items()}

    return replace(
        world,
        stats=tuple(
            replace(
                stat,
                values=subjects(stat, stat.values),
                published=subjects(stat, stat.published),
                for_owners=subjects(stat, stat.for_owners),
            )
            for stat in world.stats
        ),
        nations=tuple(
            replace(n, name=was(n.name), overlord=was(n.overlord)) for n in world.nations
        ),
        owners={land: was(owner) for land, owner in world.owners.items()},
        accords=tuple(replace(a, parties=tuple(map(was, a.parties))) for a in world.accords),
        wars=pairs(world.wars),
        alliances=pairs(world.alliances),
        trade=pairs(world.trade),
        fleets=tuple(replace(fleet, nation=was(fleet.nation)) for fleet in world.fleets),
        bloc_leaders={bloc: was(leader) for bloc, leader in world.bloc_leaders.items()},
        races=tuple(
            replace(race, nations=tuple(alphabetical(map(was, race.nations))))
            for race in world.races
        ),
    )
