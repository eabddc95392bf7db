"""A scripted GM's own rules. They use every kind of rule, and fit every preset."""

_OWN_LAND = "[Target.Owner] = [Nation]"
STATS = [
    {"Stat": "Gold", "Start": "30", "Min": "0"}
    | {"Each Turn": '([Territories] + [Science]) * (1 - 1% * COUNTOF("Embargo by")) + 5'},
    {"Stat": "Science", "Max": "6"},
    {"Stat": "Calm", "Start": "50", "Min": "0", "Max": "100", "Seen By": "Owner"}
    | {"Each Turn": 'IF([At War], -3, 1) - SUMOF("territories", [Each.Grievance])'},
    {"Stat": "Grievance", "Of": "Territory", "Min": "0", "Becomes": "INT([Grievance] / 2)"},
    {"Stat": "Regard", "Of": "Pair", "Min": "-10", "Max": "10"},
    {"Stat": "Oil Price", "Of": "World", "Start": "5", "Each Turn": 'ROLL("1d6") - 3'},
    {"Stat": "Renown", "Equals": "10 * [Science] + [Territories] - PAST([Science], 1)"},
]
ACTIONS = [
    {"Action": "Study", "Cost": "5 * ([Science] + 1)", "Paid In": "Gold", "Limit": "2"}
    | {"Success": "add 1 to [Science]", "Appeal": "6 - [Science]"},
    {"Action": "Embargo", "Wording": "embargo {nation}"}
    | {"Success": "start Embargo on [Target] for 2 turns\ntake 3 from [Target.Their Regard]"},
    {"Action": "Dig", "Wording": "dig a mine in {territory}", "Needs": _OWN_LAND, "Cost": "2"}
    | {"Takes": "1", "Chance": "40 + [Calm] / 2", "Success": "add 3 to [Money]"}
    | {"Failure": "add 2 to [Target.Grievance]", "Appeal": "5"},
    {"Action": "Feast", "Wording": "feast for {amount}", "Cost": "[Amount]", "Limit": "12"}
    | {"Success": "add [Amount] to [Calm] for 1 turn", "Appeal": "(60 - [Calm]) / 2"},
    {"Action": "Settle", "Wording": "settle {territory}", "Stage": "close", "Limit": "2"}
    | {"Needs": 'AND([Target.Owner] = "", NOT([Target.Is Sea]))', "Cost": "1\n2"}
    | {"Paid In": "Money\nGold", "Success": "set [Target.Owner] to [Nation]"},
    {"Action": "Provoke", "Wording": "provoke {nation}"}
    | {"Success": "take 5 from [Calm] then order: declare war on [Target]"},
    {"Action": "Exchange", "Wording": "exchange scholars with {nation}", "Agreed": "yes"}
    | {"Cost": "1", "Paid In": "Gold", "Chance": "80", "Success": "add 1 to [Science] in 1 turn"},
    {"Action": "Plunder", "Wording": "plunder {nation}", "Stage": "battles", "Chance": "70"}
    | {"Success": "move 4 from [Target.Money] to [Money]\nmove 9 from [Target.Gold] to [Gold]"},
    {"Action": "Stir", "Wording": "stir up {territory}", "Secret": "yes", "Cost": "3"}
    | {"Paid In": "Gold", "Chance": "60", "Success": 'add ROLL("1d4") to [Target.Grievance]'},
    {"Action": "Learn", "Wording": "learn {Craft}", "Cost": "[Chosen.Price]", "Paid In": "Gold"}
    | {"Needs": "NOT(HAS([Crafts], [Chosen]))", "Success": "add [Chosen] to [Crafts]"}
    | {"Appeal": "2"},
]
EVENTS = [
    {"Event": "Rally", "When": "war suffered", "Effects": 'add ROLL("1d6") to [Calm]'},
    {"Event": "Spoils", "When": "territory gained", "Effects": "add 2 to [Money]"},
    {"Event": "Shame", "When": "battle lost", "Effects": "take 1 from [Target.Regard]"},
    {"Event": "Strike", "If": "[Calm] < 48", "Chance": "70 - [Calm]"}
    | {"Effects": "take 1 from [Money]"},
    {"Event": "Secession", "For": "Territories", "If": 'AND([Grievance] > 2, [Owner] <> "")'}
    | {"Effects": 'set [Owner] to ""'},
    {"Event": "Boom", "Table": "Luck", "Effects": "add [World.Oil Price] to [Gold]"},
    {"Event": "Genius", "Table": "Luck", "Once": "yes", "Effects": "add 1 to [Science]"},
    {"Event": "Nothing", "Table": "Luck", "Weight": "4", "Story": "-"},
]
RULES = {
    "Crafts": [{"Craft": "Weaving", "Price": 4}, {"Craft": "Smelting", "Price": 12}],
    "Stats": [*STATS, {"Stat": "Crafts"}],
    "Actions": ACTIONS,
    "Events": EVENTS,
    "Modifiers": [
        {"Modifier": "Tithe", "Applies To": "Income", "Add": "[Science] * 5% * [Base]"},
        {"Modifier": "Pensions", "Applies To": "Upkeep", "Add": "[Science] > 1"},
        {"Modifier": "Pride", "Applies To": "Sea", "Add": "[Science] > 0"},
        {"Modifier": "Zeal", "Applies To": "Attack", "Add": "IF([Calm] > 50, 1, 0)"},
        {
            "Modifier": "Forts",
            "Applies To": "Defence",
            "Add": 'IF(HAS([Crafts], "Smelting"), 2, 0)',
        },
    ],
    "Votes": [
        {"Motion": f"Motion {letter}", "Turn": turn, "Weight": "1 + [Science]"}
        | {"Effects": 'for each of "opponents": take 2 from [Each.Gold]'}
        for letter, turn in zip("ABC", (2, 6, 7), strict=True)
    ],
}
WORDINGS = (
    *("study 2 times", "embargo {other}", "rest on feast", "settle {neutral}"),
    *("provoke {neighbour}", "plunder {other}", "stir up {any_land}"),
    *(
        "vote yes on Motion A",
        "vote no on Motion B",
        "vote yes on Motion B",
        "vote yes on Motion C",
    ),
    *("invest {number} Gold in the Great Wall", "invest {number} in the Long Canal"),
)
TREATY = "{other}|exchange scholars with {same_other}|exchange scholars with {me}"
DECREES = ("give {other} 5 Calm", "take 3 Gold from {other}")


def add_to(content, nations):
    for title, rows in RULES.items():
        content.merge(title, rows)
    wall = {"Project": "Great Wall", "Cost": "15", "Paid In": "Gold"}
    canal = {"Project": "Long Canal", "Cost": "6", "Secret": "yes"}
    for project, nation in zip((wall, canal), nations, strict=False):
        content.merge("Projects", [project | {"Nation": nation, "Effects": "add 2 to [Science]"}])


def are_in(game):
    return bool(game.own.motions)
