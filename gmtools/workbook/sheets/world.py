"""The sheets that every game has. Each mechanic declares its own, and its columns on these."""

import re
from dataclasses import replace
from enum import StrEnum
from typing import Any

from gmtools import colours, limits
from gmtools.core.cell_kinds import (
    COUNT,
    FLAG,
    LEVEL,
    NAMES,
    OPTIONAL_COUNT,
    PROSE,
    TEXT,
    Choice,
    Degrees,
    Text,
    Whole,
    is_nothing,
)
from gmtools.core.columns import (
    Column,
    Lookup,
    Role,
    Sheet,
    Values,
    aliases_column,
    nation_column,
    nations_column,
    shown,
    territory_column,
)
from gmtools.core.game import Awaited, Game, Nation, Pending, Progress, Standing, Territory
from gmtools.core.record_sheets import Cells, Indexes, RecordSheet, Rows, Snapshot
from gmtools.core.systems import System
from gmtools.core.units import Canal
from gmtools.mechanics.industry import deals
from gmtools.names import fold
from gmtools.problems import Unreadable, quote
from gmtools.turn import systems
from gmtools.workbook.sheets import discord


class Orders(Sheet):
    title = "Orders"
    purpose = "One order a row, in plain words. A nation pays for its orders by Priority."

    turn = Column("Turn", OPTIONAL_COUNT, "Leave it blank for this turn.", 8, Role.NEEDED)
    nation = nation_column("Who gives the order. Type GM for one of your own.")
    order = Column("Order", PROSE, "Such as: attack Peru with 3 armies.", 42, Role.KEY, ("Orders",))
    secret = Column("Secret", FLAG, "Yes keeps the order out of the public update.", 10)
    ruling = Column(
        "Ruling",
        TEXT,
        "Your word is final: skip, allow, succeed, fail, reroll or a modifier such as +2."
        " Join several with commas. If the row is a question, pick or type the answer.",
        30,
        suggestions=(
            *("skip", "allow", "succeed", "fail", "reroll", "met", "not met"),
            "start this project",
            *(f"answer {word}" for word in ("yes", "no", *range(6))),
        ),
    )
    priority = Column(
        "Priority",
        Whole[int | None](None, high=10**9),
        "A nation pays for its lowest number first, however the sheet is sorted. A blank comes"
        " last, and is filled in for you.",
        9,
    )
    quote = Column(
        "Quote", FLAG, "Yes quotes this note in the turn's update, also after the resolve.", 9
    )
    read_as = shown("Read As", PROSE, "How gmtools understood the order.", 36)
    status = shown("Status", TEXT, "done, partial, failed, refused, skipped or note.", 10)
    result = shown("Result", PROSE, "What came of it, and why.", 70)
    reason = replace(
        shown("Autopilot", PROSE, "Why the autopilot gave this order. Blank for any other.", 30),
        needs=System.AUTOPILOT,
    )
    own_words = shown("Own Words", PROSE, "The player's sentence, for their briefing alone.", 40)
    posted = shown("As Posted", PROSE, "The words of the post that the row was made from.", 50)
    source = shown("Source", TEXT, "Which post gave the row, so that none is entered twice.", 20)


class _Player(Text):
    def says_nothing(self, value: object) -> bool:
        nobody = ("npc", "none", "nobody", "open", "vacant", "unclaimed", "tbd", "")
        return is_nothing(value) or str(value).strip("()[]? ").casefold() in nobody


class Nations(RecordSheet[Nation]):
    title = "Nations"
    purpose = "One row a nation. Add a row to sign a player up."
    one_row_a_name = True
    record, kept_in = Nation, "nations"
    most_rows = limits.NATIONS

    nation = Column("Nation", TEXT, "Its name.", 24, Role.KEY, ("Country",))
    player = Column(
        "Player", _Player(), "The player's forum name. Blank, NPC or open is nobody.", 16
    )
    colour = Column("Colour", TEXT, "A name, or hex such as #C0392B.", aliases=("Color",))
    capital = territory_column(
        "Capital", "If blank or lost, it moves to the best shipyard.", Role.NEEDED
    )
    aliases = aliases_column()
    standing = Column(
        "Status",
        Choice(Standing.NEW),
        "Blank for a new nation. Disbanded or Banned turns its land neutral.",
    )
    territories = shown("Territories", COUNT, "How many it holds.", 13)
    claims = Column(
        "Claims",
        NAMES,
        "For a new nation: two bordering territories, the capital first.",
        26,
        bound=False,
    )
    home_area = Column(
        "Home Area",
        NAMES,
        "For a new nation: up to 8 territories, for the power draw.",
        40,
        needs=System.EXPANSION,
        bound=False,
    )
    discord_id, discord_channel = discord.USER_COLUMN, discord.CHANNEL_COLUMN

    @classmethod
    def complete(cls, rows: Rows[Nation], game: Game, names: Indexes) -> None:
        for row, nation in rows:
            if nation.capital and game.territories[nation.capital].is_sea:
                row.problem(cls.capital, f"{nation.capital} is a sea zone. Name a land territory.")
        _settle_colours({nation.name: row for row, nation in rows}, game)

    @classmethod
    def cells(cls, nation: Nation, row: Cells | None, now: Snapshot) -> Values:
        return super().cells(nation, row, now) | {cls.territories: len(now.holdings[nation.name])}


def _settle_colours(rows: dict[str, Cells], game: Game) -> None:
    """Blanks are filled in for good, so that a newcomer never changes another's colour."""
    readable = {}
    for nation in game.nations_in_play():
        try:
            if nation.colour:
                colours.read_colour(nation.colour)
            readable[nation.name] = nation.colour
        except Unreadable as error:
            rows[nation.name].warn(Nations.colour, str(error))
    for one, other in colours.near_pairs({n: c for n, c in readable.items() if c})[:20]:
        message = f"{one} and {other} are hard to tell apart on the map. Change a colour."
        rows[other].warn(Nations.colour, message)
    for name, colour in colours.assign_blanks(readable).items():
        game.nations[name].colour = colour


class Terrain(StrEnum):
    LAND = "Land"
    SEA = "Sea"


_TERRAINS = {
    **dict.fromkeys(("Sea Zone", "Ocean", "Water"), Terrain.SEA),
    **dict.fromkeys(("Coast", "Coastal", "Inland", "Island"), Terrain.LAND),
}


def _is_no_one(owner: str) -> bool:
    return fold(owner) in {"neutral", "none", "nobody", "unclaimed", "npc", "-", "—", "–"}


class Territories(RecordSheet[Territory]):
    title = "Territories"
    purpose = "The map: land and sea zones, who holds them, and what borders what."
    one_row_a_name = True
    record, kept_in = Territory, "territories"
    most_rows = limits.TERRITORIES

    territory = Column("Territory", TEXT, "Its name.", 26, Role.KEY, ("Province",))
    kind = Column("Kind", Choice(Terrain.LAND, _TERRAINS), "Land if blank.", 9)
    owner = replace(nation_column("Blank is neutral.", "Owner", Role.NEEDED), means_none=_is_no_one)
    borders = Column(
        "Borders",
        NAMES,
        "Land and sea, between commas. Naming a border on one side is enough.",
        70,
        Role.NEEDED,
        bound=False,
    )
    shipyard = Column(
        "Shipyard",
        LEVEL,
        "Its level. Blank is the starting level for a coast, on Rules.",
        needs=System.DICE,
        bound=False,
    )
    aliases = aliases_column()
    latitude = Column("Latitude", Degrees(90), "Of its centre, north positive. For ranges.")
    longitude = Column("Longitude", Degrees(180), "Of its centre, east positive. For ranges.")
    points = Column(
        "Map Points",
        TEXT,
        "Only with a map of your own: a pixel inside each part of it, such as 120,45; 300,88.",
        18,
    )

    @classmethod
    def read(cls, row: Cells, **others: Any) -> Territory | None:
        centre, is_sea = (row[cls.latitude], row[cls.longitude]), row[cls.kind] is Terrain.SEA
        return super().read(row, is_sea=is_sea, centre=None if None in centre else centre, **others)

    @classmethod
    def complete(cls, rows: Rows[Territory], game: Game, names: Indexes) -> None:
        borders: dict[str, set[str]] = {name: set() for name in game.territories}
        for row, land in rows:
            if land.is_sea and land.owner:
                row.problem(cls.owner, "a sea zone has no owner. Clear this cell.")
            for other in row.names(cls.borders, names[Lookup.TERRITORIES]):
                borders[land.name].add(other)
                borders[other].add(land.name)
        for row, land in rows:
            land.borders, level = frozenset(borders[land.name] - {land.name}), row[cls.shipyard]
            land.shipyard = game.starting_shipyard(land) if level is None else level

    @classmethod
    def cells(cls, land: Territory, row: Cells | None, now: Snapshot) -> Values:
        """A blank Shipyard stays so while the land keeps its owner and the level it stands for."""
        cells = super().cells(land, row, now)
        taken = row and land.shipyard and land.owner != row[cls.owner]
        typed = row and row[cls.shipyard] is not None
        if typed or taken or land.shipyard != now.game.starting_shipyard(land):
            cells[cls.shipyard] = land.shipyard
        return cells


Nations.add_groups(systems.column_groups())
Territories.add_groups(systems.column_groups())


class Canals(RecordSheet[Canal]):
    title = "Canals"
    purpose = (
        "The narrows between two seas, who may pass and at what toll. A new owner starts afresh."
    )
    one_row_a_name = True
    essential = False
    record, kept_in = Canal, "canals"

    canal = Column("Canal", TEXT, "Its name.", 16, Role.KEY)
    territory = territory_column("Territory", "Whoever holds this land holds the canal.", Role.KEY)
    seas = Column(
        "Seas",
        NAMES,
        "The two sea zones that it joins.",
        44,
        Role.NEEDED,
        refers_to=Lookup.TERRITORIES,
    )
    closed_to = nations_column(
        "Closed To", "Nations that may not pass, besides its owner's enemies.", 30
    )
    open_to = nations_column("Open To", "Enemies that may pass all the same.", 24)
    toll = Column("Toll", COUNT, "IP for each fleet of another nation.", 8)
    special_tolls = Column(
        "Special Tolls",
        NAMES,
        "In place of the Toll, such as: Brazil 2, Chile 0.",
        30,
        refers_to=Lookup.NATIONS,
        bound=False,
    )

    @classmethod
    def complete(cls, rows: Rows[Canal], game: Game, names: Indexes) -> None:
        for row, canal in rows:
            is_a_pair = len(row.read_as(cls.seas, NAMES)) == 2
            if not is_a_pair or not all(game.territories[sea].is_sea for sea in canal.seas):
                message = "a canal joins two sea zones. Name them, with a comma between."
                row.problem(cls.seas, message)
            canal.special_tolls = _read_tolls(row, names)
            row.understand(cls.special_tolls, _written_tolls(canal))

    @classmethod
    def cells(cls, canal: Canal, row: Cells | None, now: Snapshot) -> Values:
        return super().cells(canal, row, now) | {cls.special_tolls: _written_tolls(canal)}


def _read_tolls(row: Cells, names: Indexes) -> dict[str, int]:
    tolls, carried = {}, ""
    for entry in row[Canals.special_tolls]:
        match = re.fullmatch(r"(.+?):? (\d{1,6})(?: ?IP)?", carried + entry, re.IGNORECASE)
        carried = "" if match else f"{carried}{entry}, "  # A name may hold a comma.
        if not match:
            continue
        try:
            tolls[names[Lookup.NATIONS].find(match[1])] = int(match[2])
        except Unreadable as error:
            row.problem(Canals.special_tolls, str(error))
    if carried:
        message = f"{quote(carried[:-2])} has no amount. Write, say, Brazil 2."
        row.problem(Canals.special_tolls, message)
    return tolls


def _written_tolls(canal: Canal) -> tuple[str, ...]:
    return tuple(f"{nation} {toll}" for nation, toll in sorted(canal.special_tolls.items()))


_OF_NATIONS = (Awaited.UNION, Awaited.OVERLORDSHIP, Awaited.SUBMISSION)
_SUBJECTS = {
    **dict.fromkeys((Awaited.SHIPYARD, Awaited.CESSION, Awaited.ACCEPTANCE), Lookup.TERRITORIES),
    Awaited.LOST_LAND: Lookup.TERRITORIES,
    Awaited.UPGRADE: Lookup.UPGRADES,
    Awaited.MAY_TRADE: Lookup.NATIONS,
}


class PendingSheet(RecordSheet[Pending]):
    title = "Pending"
    purpose = (
        "What has been paid for and is yet to arrive, proposals that await an answer, and the"
        " upgrades and tiers that are kept secret."
    )
    essential = False
    record, kept_in = Pending, "pending"

    due = Column("Due", COUNT, "The turn it arrives, or the last on which to agree.", 8, Role.KEY)
    nation = replace(nation_column("Who ordered it."), may_be_blank=True)
    kind = Column(
        "Kind",
        Choice(
            Awaited.SHIPYARD,
            unlisted=(
                Awaited.KEPT_SECRET,
                Awaited.SECRET_MOVE,
                Awaited.LOST_LAND,
                Awaited.FALLEN_ALLY,
                Awaited.ACTION,
                Awaited.PROPOSAL,
                Awaited.PACT,
                Awaited.STANDSTILL,
                *deals.OFFERS,
                *_OF_NATIONS,
            ),
        ),
        "What it is.",
        22,
        Role.KEY,
    )
    subject = Column("Subject", TEXT, "What or where.", 24)
    other = nation_column("Who has to answer, or who paid.", "Other", Role.OPTIONAL)
    amount = Column(
        "Amount",
        COUNT,
        "Of a toll, secret tiers or units on offer, or the percentage that sabotage takes.",
        10,
    )
    secret = Column("Secret", FLAG, "Whether it was ordered in secret.", 10)
    progress = Column("State", Choice(Progress.WAITING), "Set it to lapsed to cancel.")
    details = Column(
        "Details",
        PROSE,
        "The price of an offer, or what the order for an action said and paid.",
        30,
    )

    @classmethod
    def read(cls, row: Cells, **others: Any) -> Pending | None:
        return super().read(row) if row[cls.progress] is Progress.WAITING else None

    @classmethod
    def complete(cls, rows: Rows[Pending], game: Game, names: Indexes) -> None:
        for row, pending in rows:
            if not row.is_filled(cls.nation) and pending.kind is not Awaited.STANDSTILL:
                row.problem(cls.nation, "this row has no Nation. Fill it in, or clear the row.")
            if pending.kind in deals.OFFERS:
                try:
                    deals.price_and_place(pending.details)
                except Unreadable as error:
                    row.problem(cls.details, f"this must be the price. {error}")
            named = _SUBJECTS.get(pending.kind)
            if named and (named is not Lookup.UPGRADES or game.switches.has(System.DICE)):
                if not pending.subject:
                    row.problem(cls.subject, f"this row names no {names[named].noun}. Fill it in.")
                pending.subject = row.name(cls.subject, names[named])
