"""The games that scripted players start from."""

import random
from collections import Counter
from itertools import combinations

from gmtools.core.systems import System
from gmtools.workbook.new_book.content import from_preset
from tests.support.players import own_rules

PRESETS = ("iotcw", "ratio", "combined", "mapgame")
GAMES = (*PRESETS, "mixed", "own")
"""A mixed game has any preset's units, and its other switches by lot. An own game has a GM's own
rules, in `custom` or in any other preset.
"""
SWITCHES = {
    "Economy": ("IP", "Treasury"),
    "Use DEFCON": ("yes", "no"),
    "Use Expansion": ("yes", "no"),
    "Use Satisfaction": ("yes", "no"),
    "Use Blocs": ("yes", "no"),
}
NAMES = (
    *("Avalon", "Borduria", "Carpania", "Drusselstein", "Elbonia", "Freedonia"),
    *("Côte d'Azur", "Upper and Lower Slobbovia", "Ruritania (North)", "St. Kilda", "Союз"),
    *("日本国", "The 3rd Republic", "Austro-Illyria", "R&D <Land>", "Star_Union [1]"),
    *("Trade Federation", "Free State of Iraq", "Avalon Minor", "lowercasia", "Lydia, South"),
)
FLEETS = ("Red Fleet", "Blue Fleet", "Gold Fleet")
BLOCS = ("Northern Pact", "League of the South", "Entente '54")
SEAS = (
    "Gulf of Cádiz",
    "Western Mediterranean",
    "Central Mediterranean",
    "Eastern Mediterranean",
    "Red Sea",
)
INLAND = ("Castile", "Niger", "Chad", "Macedonia", "Iraq")
PLAYERS = 6


def new_game(seed, kind="iotcw"):
    return new_content(seed, kind).in_memory()


def new_content(seed, kind, whole_world=False):
    """A crowded game around the Mediterranean, where fleets and armies cannot help meeting.

    With `whole_world`, the preset's own map and countries are there too.
    """
    dice = random.Random(f"game {seed}")
    presets = {"mixed": PRESETS, "own": (*PRESETS, "custom", "custom")}.get(kind)
    content = from_preset(preset := dice.choice(presets) if presets else kind, blank=False)
    if kind == "mixed":
        content.settings |= {name: dice.choice(values) for name, values in SWITCHES.items()}
    content.settings |= {"Dice Secret": f"secret {seed}", "Turn": dice.choice([1, 5, 5])}
    content.settings["Automatic DEFCON"] = dice.choice(["yes", "no"])
    content.settings["Autopilot"] = "yes"
    arena = _arena(content)
    if not whole_world:
        _crop(content, arena)
    if content.tables.get("Nations"):
        _take_over(dice, content, arena)
    else:
        _populate(dice, content, arena)
    if kind == "own":
        played = [row["Nation"] for row in content.tables["Nations"] if row.get("Player")]
        own_rules.add_to(content, played)
        content.settings |= {"Money": "Gold", "Orders Off": "adopt"} if preset == "custom" else {}
    return content


def _arena(content):
    rows = {row["Territory"]: row for row in content.tables["Territories"]}
    shores = {name for sea in SEAS for name in rows[sea]["Borders"].split(", ")}
    return {*SEAS, *INLAND, *(name for name in shores if rows[name].get("Kind") != "Sea")}


def _crop(content, kept):
    tables = content.tables
    tables["Territories"] = [
        row | {"Owner": None, "Borders": ", ".join(filter(kept.__contains__, _borders(row)))}
        for row in tables["Territories"]
        if row["Territory"] in kept
    ]
    tables["Canals"] = [row for row in tables["Canals"] if set(row["Seas"].split(", ")) <= kept]
    emptied = ("Nations", "Blocs", "Diplomacy", "Forces", "Estimates", "Terrain")
    tables |= {title: [] for title in emptied}


def _borders(row):
    return row["Borders"].split(", ")


def _take_over(dice, content, arena):
    """Players for the bloc leaders, and for some of the countries that are in the arena."""
    near = {row.get("Owner") for row in content.tables["Territories"] if row["Territory"] in arena}
    leaders = [row["Leader"] for row in content.tables["Blocs"]]
    played = [*leaders, *dice.sample(sorted(near - {None, *leaders}), PLAYERS)]
    content.merge("Nations", [{"Nation": name, "Player": "Ana"} for name in played])
    units = [(row["Unit"], row["Kind"]) for row in content.tables["Unit Types"]]
    for name in played:
        homes = [r["Territory"] for r in content.tables["Territories"] if r.get("Owner") == name]
        content.merge("Forces", forces(dice, name, homes, units))
    _quarrel(dice, content, played)


def _populate(dice, content, arena):
    switches, names = content.layout().switches, dice.sample(NAMES, PLAYERS)
    places = [row for row in content.tables["Territories"] if row["Territory"] in arena]
    land = [row for row in places if row.get("Kind") != "Sea"]
    dice.shuffle(land)
    most = len(land) // PLAYERS
    for name in names:
        held = [land.pop() for _ in range(dice.choice([1, 2, most - 1, most, most]))]
        for row in held:
            row.update(Owner=name, Shipyard=dice.choice([None, None, 3]))
            row.update(Rebels=dice.choice([0, 0, 0, 2, 6]), Sympathy=dice.choice(names))
        content.merge("Nations", [nation_row(dice, name)])
        content.merge("IP", [{"Nation": name, "Bonus": dice.choice([-3, 0, 4, 12, 25, 200])}])
        content.merge("Satisfaction", [{"Nation": name, "Satisfaction": dice.randint(35, 100)}])
        if switches.has(System.RATIO):
            homes = [row["Territory"] for row in held]
            units = [(row["Unit"], row["Kind"]) for row in content.tables["Unit Types"]]
            content.merge("Forces", forces(dice, name, homes, units))
    if switches.has(System.RATIO):
        content.merge("Terrain", _terrain(dice, places))
    else:
        _arm_for_dice(dice, content, names)
    _align(dice, content, names)


def nation_row(dice, name):
    """Of its cells, a game uses those that its switches give it."""
    return {
        "Nation": name,
        "Player": "Ana",
        "Status": "Active",
        "Stance": "defensive",
        "Armies": dice.randint(0, 12),
        "Air Wings": dice.randint(0, 5),
        "Nukes": dice.randint(0, 3),
        "Treasury": dice.choice([None, 0, 99.99, 800, 5000]),
        "Income": dice.choice([0, 33.33, 150, 417.5, 900]),
        "Quality": dice.choice([None, 0.7, 1.25, 2]),
        "Missile Tier": dice.randint(1, 5),
        "Nuclear Tier": dice.randint(0, 5),
        "Government": dice.choice(["Democracy", "Dictatorship"]),
        "Covert Skill": dice.randint(-1, 3),
    }


def forces(dice, nation, homes, units):
    """Rows for Forces: most kinds of unit, and troops in most territories."""
    seas, rows = dice.sample(SEAS, 2), []
    ground = [unit for unit, kind in units if kind == "Ground"]
    for unit, kind in dice.sample(units, len(units) * 2 // 3):
        count = dice.choice([1, 1, 2] if kind == "Building" else [1, 2, 3, 6, 12])
        count *= dice.choice([1, 1, 20]) if kind == "Munition" else 1
        rows.append((unit, count, dice.choice(seas if kind == "Sea" else homes)))
    rows += [(dice.choice(ground), dice.randint(0, 9), home) for home in homes]
    return [{"Nation": nation, "Unit": u, "Count": n, "Location": at} for u, n, at in rows]


def _terrain(dice, places):
    def feature(row):
        is_sea = row.get("Kind") == "Sea"
        return "narrow waters" if is_sea else dice.choice(["pass", "peninsula", "city"])

    return [{"Territory": r["Territory"], "Terrain": feature(r)} for r in dice.sample(places, 8)]


def _arm_for_dice(dice, content, names):
    ships = [row["Unit"] for row in content.tables["Unit Types"] if row["Kind"] == "Ship"]
    berths = dice.sample(SEAS * 6, len(names) * len(FLEETS))
    for name in names:
        by_unit = {r["Unit"]: r["Upgrade"] for r in dice.sample(content.tables["Upgrades"], 5)}
        content.merge("Nations", [{"Nation": name, "Upgrades": ", ".join(by_unit.values())}])
        for fleet in FLEETS[: dice.randint(0, 3)]:
            crew = listed(dice.choices(ships, k=dice.choice([1, 2, 4, 9, 10])))
            row = {"Fleet": fleet, "Nation": name, "Zone": berths.pop(), "Ships": crew}
            content.merge("Fleets", [row])


def listed(ships):
    """As gmtools writes the cell."""
    counts = sorted(Counter(ships).items())
    return ", ".join(f"{count} {ship}" if count > 1 else ship for ship, count in counts)


def _quarrel(dice, content, names):
    for one, other in dice.sample(list(combinations(names, 2)), 8):
        relation = dice.choice(["War", "War", "War", "Alliance"])
        rows = content.tables.setdefault("Diplomacy", [])
        rows[:] = [row for row in rows if {row["Nation"], row["Other"]} != {one, other}]
        content.merge("Diplomacy", [{"Nation": one, "Other": other, "Relation": relation}])


def _align(dice, content, names):
    _quarrel(dice, content, names)
    for bloc, members in zip(BLOCS, (names[:3], names[3:5]), strict=False):
        content.merge("Blocs", [{"Bloc": bloc, "Leader": members[0]}])
        content.merge("Nations", [{"Nation": name, "Bloc": bloc} for name in members])
