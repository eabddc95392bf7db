"""What GMs usually call gmtools' sheets and columns. The likeliest name comes first."""

from typing import Any

from gmtools.workbook.naming import spelling
from gmtools.workbook.schema import Column, Sheet

_NATION = "Country, Nation Name, Country Name, Nations, Countries, State, Faction, Power"
_TERRITORY = (
    "Province, Territory Name, Province Name, Region, Region Name, Territories, Provinces,"
    " Regions, Area, Zone, Land, State"
)
_OWNER = "Owner, Owned By, Controller, Controlled By, Held By"
_TITLES = {
    "Nations": "Countries, Nation, Country, Nation List, Country List, Factions, Powers, States,"
    " Players, Roster, Nation Stats, Country Stats",
    "Territories": "Provinces, Territory, Province, Territory List, Province List, Regions, Lands,"
    " Map, World Map",
    "Fleets": "Fleet, Navy, Navies, Naval, Naval Forces, Ships",
    "Forces": "Armed Forces, Military, Militaries, Units, Order of Battle, OOB, Armies",
    "IP": "Industry, Industrial Points, Production, Economy",
    "Satisfaction": "Morale, Happiness, Approval, Stability",
    "Diplomacy": "Relations, Treaties, Wars, Foreign Relations",
    "Blocs": "Alliances, Pacts, Coalitions",
    "Orders": "Moves, Actions, Turn Orders, Player Orders",
    "Canals": "Straits",
    "Settings": "Setup, Config, Options, Game Settings",
}
_EVERYWHERE = {
    "Nation": f"{_NATION}, {_OWNER}",
    "Aliases": "Alias, Other Names, Also Known As, AKA, Short Name, Abbreviation, Tag",
    "Turn": "Turn No, Turn Number, Round",
}
_COLUMNS = {
    "Nations": {
        "Nation": f"{_NATION}, Name",
        "Player": "Player Name, Played By, User, Username, Forum Name, Discord, Players",
        "Colour": "Map Colour, Map Color, Hex, Hex Colour, Hex Color, Hex Code, Color Code",
        "Capital": "Capital Province, Capital Territory, Capital City, Capitol",
        "Bloc": "Alliance, Alignment, Pact, Coalition, Block, Faction, Side",
        "Treasury": "Money, Funds, Cash, Bank, Balance, Shekels, Budget, Gold",
        "Income": "Revenue, Income per Turn",
        "Quality": "Army Quality, Military Quality, Troop Quality",
        "Missile Tier": "Missile Level, Missile Tech",
        "Nuclear Tier": "Nuclear Level, Nuclear Tech, Nuke Tier",
        "Armies": "Army, Divisions, Troops, Army Size, Land Forces",
        "Air Wings": "Air Wing, Wings, Air Force, Air, Squadrons, Aircraft, Planes",
        "Nukes": "Nuke, Nuclear Weapons, Warheads, Nuclear Warheads, Nuclear Arsenal",
        "Government": "Govt, Government Type",
        "Upgrades": "Techs, Technologies, Doctrines",
    },
    "Territories": {
        "Territory": f"{_TERRITORY}, Name",
        "Kind": "Type, Land or Sea, Land Sea, Terrain",
        "Owner": f"{_OWNER}, {_NATION}, Ruler",
        "Borders": "Neighbours, Neighbors, Adjacent, Adjacent To, Adjacency, Adjacencies, Border,"
        " Bordering, Connections, Connects To, Next To, Touches",
        "Shipyard": "Shipyard Level, Shipyards, Dockyard, Port Level, Port",
        "Garrison": "Garrisons, Defenders, NPC Armies",
        "Latitude": "Lat",
        "Longitude": "Lon, Long, Lng",
    },
    "Fleets": {
        "Fleet": "Fleet Name, Task Force, Squadron, Name",
        "Zone": "Sea Zone, Sea, Location, Position, Where",
        "Ships": "Composition, Vessels, Ship List, Units",
    },
    "Forces": {
        "Unit": "Units, Unit Name",
        "Count": "Amount, Qty, Strength, Size",
        "Location": "Territory, Province, Where, Position, Stationed, Base",
    },
    "IP": {"Bonus": "IP Bonus, Bonus IP, Extra IP, IP Modifier"},
    "Satisfaction": {
        "Satisfaction": "Morale, Happiness, Approval, Stability, Approval Rating, Popularity"
    },
    "Diplomacy": {
        "Nation": f"{_NATION}, Nation A, Country A, Nation 1, Country 1, From",
        "Other": "Other Nation, Other Country, Nation B, Country B, Nation 2, Country 2, With, To,"
        " Partner, Target",
        "Relation": "Relations, Relationship, Status, Treaty, Type",
    },
    "Blocs": {
        "Bloc": "Alliance, Pact, Coalition, Bloc Name, Name",
        "Leader": "Led By, Head, Founder",
    },
    "Orders": {
        "Order": "Action, Move, Command, Order Text",
        "Secret": "Hidden, Covert, Private",
    },
    "Canals": {"Canal": "Strait, Name", "Territory": "Province", "Seas": "Connects, Joins"},
    "Settings": {"Setting": "Option, Parameter, Key, Name, Item"},
}
_IN_ANY_TABLE = {"Income", "Kind", "Latitude", "Longitude"}
VAGUE = "name"
"""A header that could be the first of any table."""
RECOGNISED = tuple(_TITLES)
"""The sheets that a GM may have kept by hand. Another is only taken if they say so."""


def _spelt(*lists: str) -> list[str]:
    return [spelling(name) for names in lists for name in names.split(",") if name]


def titles(sheet: type[Sheet]) -> list[str]:
    return _spelt(sheet.title, *sheet.other_titles, _TITLES.get(sheet.title, ""))


def headers(sheet: type[Sheet], column: Column[Any]) -> list[str]:
    usual = _COLUMNS.get(sheet.title, {}).get(column.name, _EVERYWHERE.get(column.name, ""))
    return _spelt(column.name, *column.aliases, usual)


def is_usual(sheet: type[Sheet], column: Column[Any]) -> bool:
    """Whether GMs keep such a column. If not, one of that name may well mean something else."""
    return column.name in _COLUMNS.get(sheet.title, {}) or column.name in _EVERYWHERE


def is_telling(sheet: type[Sheet], column: Column[Any]) -> bool:
    """Whether a table with this column is likely to be part of a game."""
    return column.name in _COLUMNS.get(sheet.title, {}) and column.name not in _IN_ANY_TABLE
