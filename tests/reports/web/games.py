"""A small game in each preset, one turn in, in which Andes has much to choose from."""

from tests.reports import own_games
from tests.reports.own_games import action
from tests.support.books import small_game

PRESETS = ("iotcw", "combined", "mapgame", "ratio", "custom")
_ARMIES = {"Andes": 5, "Brazil": 3, "Plata": 2}
_BY_DICE = {
    "Nations": [{"Nation": name, "Armies": count} for name, count in _ARMIES.items()],
    "Fleets": [
        {"Fleet": "Red Fleet", "Nation": "Andes", "Zone": "South Pacific", "Ships": "2 Frigate"},
        {"Fleet": "Blue Fleet", "Nation": "Andes", "Zone": "South Pacific", "Ships": "Destroyer"},
        {"Fleet": "Gold Fleet", "Nation": "Brazil", "Zone": "South Atlantic", "Ships": "Frigate"},
    ],
    "IP": [{"Nation": "Andes", "Bonus": 14}],
}
_ACTIONS = [
    action("Aid", "send {amount} wagons to {nation}", "add [Amount] to [Target.Gold]", Limit="4"),
    action("Swap", "promise {territory} to {nation}", "add 1 to [Tech]"),
    action("Purge", "purge the party", "add 1 to [Tech]", Cost="30", Paid_In="Stability"),
]


def _by_ratio(armor):
    stacks = (
        *(("Andes", "Infantry", 6, "Bolivia"), ("Andes", armor, 3, "Bolivia")),
        *(("Andes", "Infantry", 2, "Chile"), ("Andes", "Destroyer", 2, "South Pacific")),
        *(("Brazil", "Infantry", 3, "Amazon"), ("Brazil", "Infantry", 4, "Bahia")),
    )
    headers = "Nation", "Unit", "Count", "Location"
    return {
        "Forces": [dict(zip(headers, stack, strict=True)) for stack in stacks],
        "Nations": [{"Nation": name, "Treasury": 400, "Income": 100} for name in _ARMIES],
    }


def game(preset, *orders, **more):
    """Andes is at war with Brazil, and Plata has proposed an alliance to it."""
    given = {"Diplomacy": [{"Nation": "Andes", "Other": "Brazil", "Relation": "War"}]}
    if preset == "custom":
        given |= {"Nations": _BY_DICE["Nations"], "Actions": _ACTIONS}
        given |= {"Votes": [{"Motion": "Test Ban", "Turn": 6}]}
        book = own_games.game(given | more)
    else:
        armor = {"mapgame": "Armored", "ratio": "Armor"}.get(preset)
        book = small_game(
            given | (_by_ratio(armor) if armor else _BY_DICE) | more, preset
        ).in_memory()
    return own_games.play(book, ("Plata", "ally with Andes"), *orders)
