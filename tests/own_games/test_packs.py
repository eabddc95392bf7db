"""The rule packs do what docs/reference/packs.md says, by IP and dice and by treasury and ratio.

In the small world each nation has two territories. Here it earns 20 IP, or 500₪, so that with a
treasury every sum is 25 times as large.
"""

import re
from pathlib import Path

import pytest

import gmtools
from gmtools.workbook.new_book.content import from_preset
from gmtools.workbook.rule_packs import packs
from tests.support.books import small_game
from tests.support.played_game import PlayedGame

NAMES = [pack.name for pack in packs()]
NATIONS = ("Andes", "Brazil", "Plata", "Cuba")
PAGE = (Path(__file__).parents[2] / "docs/reference/packs.md").read_text(encoding="utf-8")


class PackGame(PlayedGame):
    def __init__(self, preset, *names):
        self.unit = 25 if preset == "mapgame" else 1
        given = {"Nations": [{"Nation": name, "Player": name.lower()} for name in NATIONS]}
        if preset == "mapgame":
            given["Nations"] = [row | {"Income": 500, "Treasury": 0} for row in given["Nations"]]
        else:
            given["IP"] = [{"Nation": name, "Bonus": 18} for name in NATIONS]
        super().__init__(small_game(given, preset))
        assert not gmtools.add_rules(self.book, *names).clashes

    def set(self, nation, **stats):
        self.type("Nations", [{"Nation": nation} | stats])

    def arm(self, nation, count):
        if self.unit == 1:
            self.set(nation, Armies=count)
        else:
            row = {"Nation": nation, "Unit": "Infantry", "Count": count}
            self.type("Forces", [row | {"Location": self.stat("Capital")[nation]}])

    def armies(self, nation):
        if self.unit == 1:
            return self.stat("Armies").get(nation, 0)
        return sum(row["Count"] or 0 for row in self.rows("Forces") if row["Nation"] == nation)

    def _sum(self, nation, entry):
        """In the last turn, in IP."""
        rows = self.rows("Economy Log")
        wanted = rows[-1]["Turn"], nation, entry
        amounts = (r["Amount"] for r in rows if (r["Turn"], r["Nation"], r["Entry"]) == wanted)
        return sum(amounts) / self.unit

    def spent(self, nation):
        return -self._sum(nation, "Spent")

    def income(self, nation):
        return self._sum(nation, "Income")


@pytest.fixture(params=["combined", "mapgame"])
def preset(request):
    return request.param


def test_stability_moves_with_war_and_reform_and_moves_income(preset):
    game = PackGame(preset, "stability")
    game.set("Plata", Stability=85)
    game.set("Cuba", Stability=35)
    game.turn(Andes="declare war on Brazil", Cuba="pass reforms")
    assert game.stat("Stability") == {"Andes": 55, "Brazil": 65, "Plata": 84, "Cuba": 35 + 1 + 6}
    assert [game.income(nation) for nation in NATIONS] == [20, 20, 22, 16]
    assert game.spent("Cuba") == 1
    game.turn()
    assert game.stat("Stability") == {"Andes": 53, "Brazil": 63, "Plata": 83, "Cuba": 43}


def test_a_revolt_and_its_end(preset):
    game = PackGame(preset, "stability")
    game.set("Andes", Stability=9)
    game.arm("Andes", 11)
    game.turn({"chance Revolt Andes": [80 - 3 * 10], "chance Mutiny Andes": [50 - 10]})
    assert (game.owner("Bolivia"), game.armies("Andes")) == ("", 11 - 2)
    assert game.stat("Stability")["Andes"] == 10 + 15
    statuses = game.turn(
        {"chance Crackdown *": [70], "chance Restore Order *": [25 + 1 - 4 + 12 + 20]},
        Andes="crack down\nrestore order in Bolivia",
        Brazil="restore order in Bolivia",
    )
    assert (statuses, game.owner("Bolivia")) == (["done", "done", "refused"], "Andes")
    game.turn()
    assert game.income("Andes") == 16
    game.turn()
    assert game.stat("Stability")["Andes"] == 34 + 1 + 1 - 8


def test_a_new_regime_costs_two_lean_turns(preset):
    game = PackGame(preset, "governments")
    game.turn({"chance Coup Cuba": [10]}, Andes="become a democracy")
    assert list(game.stat("Regime").values()) == ["Democracy", "Republic", "Republic", "Junta"]
    assert game.turn(Andes="become a monarchy") == ["refused"]
    assert (game.income("Andes"), game.income("Cuba")) == (20 + 3 - 5, 20 - 5)
    game.turn()
    assert game.income("Andes") == 20 + 3 - 5
    game.turn(Andes="declare war on Cuba")
    assert (game.income("Andes"), game.income("Cuba")) == (20 + 3, 20)
    assert game.stat("Upheaval") == {"Andes": 1}


def test_techs_are_bought_in_sequence_and_cheaper_when_known(preset):
    game = PackGame(preset, "tech")
    statuses = game.turn(
        Andes=f"spend {9 * game.unit} on research\ndiscover Plastics\ndiscover fertilizers",
        Brazil=f"spend {game.unit} on research",
    )
    assert statuses == ["partial", "refused", "done", "done"]
    assert game.stat("Science") == {"Andes": 1 + 6 - 4, "Brazil": 2, "Plata": 1, "Cuba": 1}
    game.turn(Andes="share Fertilisers with Cuba", Brazil="discover Fertilisers")
    assert game.stat("Science") == {"Andes": 4 - 2, "Plata": 2, "Cuba": 2}
    assert game.stat("Techs") == dict.fromkeys(("Andes", "Brazil", "Cuba"), "Fertilisers")
    assert game.stat("Next Techs")["Cuba"] == "Transistors, Plastics, Radar, Mechanisation"
    assert (game.income("Andes"), game.income("Brazil")) == (22, 20)


def test_spies_report_and_sabotage_unless_they_are_caught(preset):
    game = PackGame(preset, "espionage")
    game.set("Brazil", Spies=1)
    game.arm("Brazil", 7)
    game.turn(
        {
            "secret chance * Andes Brazil": 60,
            "secret chance * Brazil Cuba": 61,
            "secret roll *": [1],
        },
        Andes="recruit 2 spies\nspy on Brazil\nsabotage Brazil",
        Brazil="sabotage Cuba",
    )
    assert (game.stat("Spies"), game.spent("Andes")) == ({"Andes": 2}, 2 * 2 + 1)
    assert "7 on land" in game.told("Andes")
    assert "Explosions halt factories in Brazil." in game.told()
    assert "An agent of Brazil is caught with explosives in Cuba." in game.told()
    assert "agents of Andes" not in game.told() + game.told("Brazil")
    for income in (15, 20):
        game.turn()
        assert (game.income("Brazil"), game.income("Cuba")) == (income, 20)


def test_insurgents_take_land_which_a_neighbour_can_take_from_them(preset):
    game = PackGame(preset, "espionage")
    game.set("Andes", Spies=1)
    game.arm("Plata", 2)
    luck = {"secret chance Arm *": [70]}
    assert game.turn(luck, Andes="arm rebels in Bahia\narm rebels in Amazon") == ["refused", "done"]
    game.turn(luck | {"chance Uprising Amazon": [40]}, Andes="arm rebels in Amazon")
    assert (game.income("Brazil"), game.owner("Amazon")) == (20 - 5, "")
    game.turn({"chance Fight *": 70}, Plata="fight the rebels in Amazon 2 times")
    assert (game.owner("Amazon"), game.column("Territories", "Insurgents")) == ("Plata", {})


def test_the_first_in_space_wins_double_and_a_failure_teaches(preset):
    game = PackGame(preset, "space")
    for nation in ("Andes", "Brazil") if preset == "mapgame" else ():
        game.set(nation, Treasury=100)
    post = f"spend {600 if preset == 'mapgame' else 6} on space\nlaunch a satellite"
    dice = {"chance Launch Andes *": [70], "chance Launch Brazil *": [71]}
    game.turn(dice, Andes=post, Brazil=post)
    assert game.stat("Rocketry") == {"Andes": 6 - 4, "Brazil": 6 - 4 + 2}
    assert "Andes achieves the world's first Satellite" in game.told()
    statuses = game.turn(
        {"chance Launch *": [70 + 15]}, Andes="attempt a moon landing", Brazil="launch Sputnik"
    )
    assert (statuses, game.stat("Prestige")) == (["refused", "done"], {"Andes": 2, "Brazil": 1})
    assert game.income("Andes") == {"combined": 21, "mapgame": 20.8}[preset]
    assert not game.stat("Failed Launches")


def test_the_united_nations(preset):
    game = PackGame(preset, "un")
    game.type("Territories", [{"Territory": "Peru", "Owner": "Andes"}])
    game.turn(
        Andes="propose sanctions on Brazil",
        Brazil="declare war on Cuba\npropose sanctions against Andes",
        Cuba="propose a ceasefire for Brazil",
        Plata="propose a test ban",
    )
    assert game.stat("Council Seat") == {"Andes": "Veto"}
    motions = ("Sanctions on Andes", "Sanctions on Brazil", "Ceasefire on Brazil")
    ayes = "\n".join(f"vote yes on {motion}" for motion in motions)
    game.turn(
        Andes="veto Sanctions on Andes",
        Brazil="vote no on Sanctions on Brazil\nvote yes on the Test Ban",
        Cuba=ayes,
        Plata=ayes,
    )
    results = dict(zip(motions, ("vetoed", "passed", "passed"), strict=True))
    assert game.column("Votes", "Result") == results | {"Test Ban": "failed"}
    for income in (15, 15, 15, 20):
        game.turn()
        assert game.income("Brazil") == income
        assert "War" not in [row["Relation"] for row in game.rows("Diplomacy")]


def test_a_test_ban_doubles_a_price_that_uranium_cuts():
    game = PackGame("combined", "un", "resources")
    game.type("Territories", [{"Territory": "Chile", "Resource": "Uranium"}])
    game.turn(Cuba="propose a test ban")
    game.turn(Cuba="vote yes on Test Ban", Plata="vote yes on Test Ban")
    nuke = {"build a nuke": "allow"}
    game.turn(None, nuke, Brazil="build a nuke")
    assert game.spent("Brazil") == 5 + 5
    game.turn(None, nuke, Andes="build a nuke")
    assert game.spent("Andes") == 5 + 5 - 1


def test_random_events(preset):
    """With no army and no war, the table is Harvest 3, Drought 2, Quake 1, Storm 1, Ore
    2, Quiet.
    """
    game = PackGame(preset, "events")
    faces = zip(NATIONS, (3, 5, 6, 10), strict=True)
    quiet = {"table World Affairs": 1}
    game.turn(quiet | {f"table Fortune {nation}": [face] for nation, face in faces})
    assert (game.stat("Boom"), game.stat("Disaster")) == ({"Andes": 1}, {"Brazil": 2, "Plata": 3})
    assert "Quiet Times" not in game.told()
    game.turn({"table World Affairs": [11]}, Cuba="send relief to Plata")
    assert [game.income(nation) for nation in NATIONS] == [25, 15, 15, 20]
    game.turn(quiet)
    assert [game.income(nation) for nation in NATIONS] == [22, 17, 22, 22]


def test_resources_are_found_and_exported(preset):
    game = PackGame(preset, "resources")
    dice = {"chance Prospecting *": [30], "roll Prospecting *": [3]}
    game.turn(dice, Andes="prospect in Bolivia\nexport grain to Cuba")
    assert game.stat("Resources")["Cuba"] == "Grain"
    assert game.turn(Cuba="export grain to Plata") == ["refused"]
    game.turn()
    game.turn()
    assert (game.income("Andes"), game.income("Cuba")) == (22, 22)
    game.turn()
    assert (game.income("Andes"), game.income("Cuba")) == (22, 20)


def test_regimes_techs_and_resources_count_in_battle(preset):
    game = PackGame(preset, "governments", "tech", "resources")
    game.set("Andes", Regime="Junta", Techs="Mechanisation")
    game.set("Plata", Imports="Iron")
    game.arm("Andes", 2)
    game.arm("Plata", 2)
    attack = "with 2 armies" if preset == "combined" else "from Chile with 2 infantry"
    game.turn(Andes=f"declare war on Plata\nattack Argentina {attack}")
    bonuses = {"Regime in attack": 2, "Techs in attack": 1, "Resources in defence": 1}
    told = game.told()
    for name, bonus in bonuses.items():
        assert (f"+{bonus}" if preset == "combined" else f"+{bonus * 5}%") + f" for {name}" in told


@pytest.mark.slow
def test_all_together_leave_countries_with_no_player_out_of_the_news():
    content = from_preset("mapgame", blank=False)
    content.settings |= {"Dice Secret": "packs", "Autopilot": "no"}
    content.merge("Nations", [{"Nation": "Egypt", "Player": "nile"}])
    game = PlayedGame(content)
    assert not gmtools.add_rules(game.book, *NAMES).clashes
    game.turn({"*": 1}, Egypt="pass")
    assert {row["Event"] for row in game.rows("Dice Log")} == {
        "table Fortune Egypt",
        "table World Affairs",
        "chance Coup Egypt",
    }
    assert game.stat("Regime")["Poland"] == "Communist State"
    assert game.stat("Resources")["Venezuela"] == "Oil"
    assert len(game.column("Territories", "Resource")) == 70
    assert set(game.stat("Council Seat")) == {
        *("China", "France", "Soviet Union", "United Kingdom", "United States")
    }


@pytest.mark.parametrize("preset", ["iotcw", "ratio", "custom"])
def test_every_order_on_the_page_is_read_in_the_other_presets(preset):
    own_money = {"Settings": {"Money": "Coin"}, "Stats": [{"Stat": "Coin"}]}
    game = PlayedGame(small_game(own_money if preset == "custom" else {}, preset))
    assert not gmtools.add_rules(game.book, *NAMES).clashes
    assert sorted(re.findall(r"(?m)^## (.+)", PAGE)) == sorted(NAMES)
    orders = re.findall(r"(?m)^\| `(.+?)` \|", PAGE)
    statuses = game.turn(Andes="\n".join(orders))
    actions = game.rows("Actions")
    assert len(statuses) == len(actions) and "note" not in statuses
    assert all(action["Appeal"] for action in actions)
