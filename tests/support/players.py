"""Scripted players and their GM: seeded games of sound, illegal and silly orders, all readable.

To play another preset, give it its orders in `PATTERNS`, and `Player` any picks they need.
"""

import random
from collections import Counter

from gmtools.model.diplomacy import Bond
from gmtools.model.units import Arm
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.making.content import from_preset
from gmtools.workbook.making.memory import MemoryBook
from tests.support.books import type_in

NATIONS = ("Avalon", "Borduria", "Carpania", "Drusselstein", "Elbonia", "Freedonia")
LATECOMER = "Genovia"
FLEETS = ("Red Fleet", "Blue Fleet", "Gold Fleet")
SEAS = (
    "Gulf of Cádiz",
    "Western Mediterranean",
    "Central Mediterranean",
    "Eastern Mediterranean",
    "Red Sea",
)
INLAND = ("Castile", "Niger", "Chad", "Macedonia", "Iraq")
RULINGS = ("skip", "succeed", "fail", "+3", "-2", "reroll", "reroll, +1")
WAIVERS = ("allow", "allow, succeed")


def new_game(seed, preset="iotcw"):
    """A crowded game around the Mediterranean, where fleets and armies cannot help meeting."""
    dice, content = random.Random(f"game {seed}"), from_preset(preset, blank=False)
    _crop(content)
    turn = dice.choice([1, 5, 5])
    content.settings |= {"Dice Secret": f"secret {seed}", "Turn": turn}
    content.settings["Automatic DEFCON"] = dice.choice(["yes", "no"])
    land = [row for row in content.tables["Territories"] if row.get("Kind") != "Sea"]
    dice.shuffle(land)
    for name in NATIONS:
        for _ in range(dice.choice([1, 2, 4, 8])):
            land.pop().update(Owner=name, Shipyard=dice.choice([None, None, 3]))
        content.merge("Nations", [_nation(dice, name, content.tables["Upgrades"])])
        content.merge("IP", [{"Nation": name, "Bonus": dice.choice([-3, 0, 4, 12, 25])}])
    content.merge("Fleets", _fleets(dice, content.tables["Unit Types"]))
    content.merge("Diplomacy", _relations(dice))
    return MemoryBook(content)


def _crop(content):
    rows = {row["Territory"]: row for row in content.tables["Territories"]}
    shores = {name for sea in SEAS for name in rows[sea]["Borders"].split(", ")}
    kept = {*SEAS, *INLAND, *(name for name in shores if rows[name].get("Kind") != "Sea")}
    content.tables["Territories"] = [
        row | {"Borders": ", ".join(n for n in row["Borders"].split(", ") if n in kept)}
        for name, row in rows.items()
        if name in kept
    ]
    content.tables["Canals"] = [
        row for row in content.tables["Canals"] if set(row["Seas"].split(", ")) <= kept
    ]


def _nation(dice, name, upgrades):
    by_unit = {row["Unit"]: row["Upgrade"] for row in dice.sample(upgrades, 5)}
    return {
        "Nation": name,
        "Status": "Active",
        "Armies": dice.randint(0, 12),
        "Air Wings": dice.randint(0, 5),
        "Nukes": dice.randint(0, 3),
        "Upgrades": ", ".join(by_unit.values()),
    }


def _fleets(dice, units):
    ships = [row["Unit"] for row in units if row["Kind"] == "Ship"]
    berths = dice.sample(SEAS * 6, len(NATIONS) * len(FLEETS))
    return [
        {
            "Fleet": fleet,
            "Nation": nation,
            "Zone": berths.pop(),
            "Ships": listed(dice.choices(ships, k=dice.choice([1, 2, 4, 9, 10]))),
        }
        for nation in NATIONS
        for fleet in FLEETS[: dice.randint(0, 3)]
    ]


def listed(ships):
    """As gmtools writes the cell."""
    counts = sorted(Counter(ships).items())
    return ", ".join(f"{count} {ship}" if count > 1 else ship for ship, count in counts)


def _relations(dice):
    pairs = [(one, other) for one in NATIONS for other in NATIONS if one < other]
    return [
        {"Nation": one, "Other": other, "Relation": dice.choice(["War", "War", "Alliance"])}
        for one, other in dice.sample(pairs, 7)
    ]


class Player:
    """Picks things for one nation's orders: mostly what makes sense, now and then anything."""

    def __init__(self, game, nation, dice):
        self.game, self.nation, self.dice = game, nation, dice
        self._held = game.holdings()[nation]
        self._afloat = game.afloat(nation)

    def pick(self, sensible, anything):
        careful = sensible and self.dice.random() < 0.85
        return self.dice.choice(sorted(sensible if careful else anything))

    def number(self):
        return self.dice.choice([1, 1, 1, 2, 2, 3, 3, 5, 9, 40])

    def other(self):
        return self.pick(set(self.game.nations) - {self.nation}, self.game.nations)

    def own_land(self):
        return self.pick([land.name for land in self._held], self.game.territories)

    def neutral(self):
        free = [t.name for t in self.game.territories.values() if not t.owner and not t.is_sea]
        return self.pick(free, self.game.territories)

    def target(self):
        places = self.game.territories
        bases = [*self._held, *(places[fleet.zone] for fleet in self._afloat)]
        foes = {"", *self.game.diplomacy.partners(self.nation, Bond.WAR)}
        near = {name for base in bases for name in base.borders if not places[name].is_sea}
        hostile = {name for name in near if places[name].owner in foes}
        held = {name for name in hostile if places[name].owner}
        return self.pick(held if held and self.dice.random() < 0.5 else hostile, places)

    def sea(self):
        return self.pick(SEAS, self.game.territories)

    def fleet(self):
        """An order that names a fleet which never was cannot be read, so it raises IndexError."""
        known = [fleet.name for fleet in self.game.fleets if fleet.nation == self.nation]
        return self.pick([fleet.name for fleet in self._afloat], known)

    def any_fleet(self):
        return self.dice.choice(FLEETS)

    def ship(self):
        units = self.game.unit_types.values()
        return self.dice.choice([unit.noun for unit in units if unit.arm is Arm.SHIP])

    def unit(self):
        return self.dice.choice(["army", "army", "air wing", "nuke", self.ship()])

    def upgrade(self):
        return self.dice.choice(sorted(self.game.upgrades))

    def canal(self):
        own = [c.name for c in self.game.canals.values() if c.territory in self._names_held()]
        return self.pick(own, self.game.canals)

    def _names_held(self):
        return {land.name for land in self._held}

    def write(self, pattern):
        """Fills each `{name}` from the method of that name."""
        return pattern.format_map(self)

    def __getitem__(self, name):
        return getattr(self, name)()


ORDERS_OF_1960 = (
    *["build {number} {unit}"] * 3,
    "build {number} {ship} at {own_land}",
    "build {number} {ship} for {any_fleet}",
    "build {ship} at {own_land} for {any_fleet}",
    "spend {number} IP on {unit}",
    "rest on {unit}",
    "rest on {neutral}",
    "upgrade shipyard at {own_land}",
    "adopt {upgrade}",
    *["offer {number} IP to {neutral}"] * 2,
    "give {number} IP to {other}",
    *["declare war on {other}"] * 2,
    "leave alliance with {other}",
    *["attack {target} with {number} armies"] * 4,
    "attack {target} with all armies",
    "attack {target} with {number} armies and {number} air wings",
    "airstrike {target} with {number} air wings",
    "airstrike {sea} with {number} air wings",
    "sweep {target} with all air wings",
    "nuke {target}",
    "fire {number} nukes at {target}",
    *["move {fleet} to {sea}"] * 4,
    "hold {fleet}",
    "repair {fleet}",
    "transfer {number} {ship} from {fleet} to {any_fleet}",
    "transfer damaged ships from {fleet} to {any_fleet}",
    "merge {fleet} into {fleet}",
    "close {canal} to {other}",
    "open {canal} to all",
    "set {canal} toll to {number} IP",
    "charge {other} {number} IP to pass {canal}",
    "pass",
)
PATTERNS = {"iotcw": ORDERS_OF_1960, "combined": ORDERS_OF_1960}
TREATIES = (
    ("ally with {other}", "ally with {nation}"),
    ("make peace with {other}", "make peace with {nation}"),
    ("cede {land} to {other}", "accept {land} from {nation}"),
)


def _orders(player, patterns):
    for pattern in player.dice.choices(patterns, k=player.dice.choice([0, 4, 8, 14])):
        try:
            yield player.nation, player.write(pattern)
        except IndexError:
            continue
    other = player.other()
    proposal, answer = (
        text.format(nation=player.nation, other=other, land=land)
        for land in [player.own_land()]
        for text in player.dice.choice(TREATIES)
    )
    yield player.nation, proposal
    if player.dice.random() < 0.5:
        yield other, answer


def _meddle(book, game, dice):
    """What a GM might type between turns."""
    type_in(book, "Settings", {"DEFCON": dice.choice([1, 1, 2, 3, 4, 5])})
    nation = game.nations[dice.choice(NATIONS)]
    free = sorted(t.name for t in game.territories.values() if not t.owner and not t.is_sea)
    changes = [
        {"Nation": nation.name, "Strikes": nation.conduct.strikes + dice.randint(1, 2)},
        {"Nation": nation.name, "Status": "Disbanded"},
    ]
    if free and LATECOMER not in game.nations:
        changes.append({"Nation": LATECOMER, "Claims": dice.choice(free)})
    if dice.random() < 0.4:
        type_in(book, "Nations", [dice.choice(changes)])


def game_in(book):
    return GameBook(book, with_orders=False).game


def post_turn(book, seed, preset="iotcw", waivers=True, ruling=""):
    """Type in one turn. With `waivers` off, the GM never rules `allow`, which lifts limits.

    A `ruling` is given on every order.
    """
    game = game_in(book)
    dice = random.Random(f"orders {seed} {game.turn}")
    _meddle(book, game, dice)
    rulings = RULINGS + (WAIVERS * 2 if waivers else ())
    rows = [
        {
            "Turn": game.turn,
            "Nation": nation,
            "Order": order,
            "Secret": "yes" if dice.random() < 0.12 else "",
            "Ruling": ruling or (dice.choice(rulings) if dice.random() < 0.12 else ""),
        }
        for name in sorted(game.nations)
        for nation, order in _orders(Player(game, name, dice), PATTERNS[preset])
    ]
    type_in(book, "Orders", [{k: v for k, v in row.items() if v} for row in rows])
