"""The part of a briefing that says what its nation can do next turn, and its form."""

import re

import pytest

import gmtools
from gmtools.actions.turn_reports import TurnReports
from gmtools.core.publishing import Format
from gmtools.workbook.gamebook import GameBook
from tests.reports import own_games
from tests.reports.turns import HOSTILE, hostile_turn
from tests.support.books import small_game, table, type_in
from tests.support.players.sheets import copy_of

WAR = {"Nation": "Andes", "Other": "Brazil", "Relation": "War"}
PRESETS = ("combined", "iotcw", "mapgame", "ratio", "custom")


def played(given=None, preset="iotcw", orders=()):
    """Turn 5 of the rule cases' world, in which Andes holds Chile and Bolivia."""
    book = small_game(given, preset).in_memory()
    type_in(book, "Orders", [{"Nation": nation, "Order": order} for nation, order in orders])
    gmtools.resolve(book, allow_empty=True)
    return book


def briefing(book, nation="Andes", **options):
    """From the heading of the next turn on."""
    text = gmtools.export(book, nation=nation, format="text", **options)
    return text[text.index("== Turn") :]


def outlook(book, nation="Andes"):
    return TurnReports(book, None, None, None).next_turn.outlook_of(nation)


def test_it_names_the_wars_the_allies_and_each_neighbour_with_its_known_strength():
    given = {
        "Diplomacy": [WAR, {"Nation": "Andes", "Other": "Plata", "Relation": "Alliance"}],
        "Nations": [{"Nation": "Brazil", "Armies": 7, "Hidden": "3 armies", "Air Wings": 1}],
        "Territories": [{"Territory": "Peru", "Garrison": 4}],
    }
    text = briefing(played(given))
    assert "- You are at war with Brazil.\n- You are allied with Plata.\n" in text
    assert (
        "- Brazil (at war with you; known to have 4 armies and 1 air wing in all): Amazon.\n"
        "- Neutral: Paraguay (garrison 1) and Peru (garrison 4).\n"
        "- Plata (your ally): Argentina.\n"
    ) in text


def test_with_ratio_combat_it_gives_the_troops_in_each_place():
    forces = [
        {"Nation": nation, "Unit": "Infantry", "Count": n, "Hidden": hidden, "Location": "Amazon"}
        for nation, n, hidden in (("Brazil", 5, 2), ("Cuba", 1, 0))
    ]
    allies = [{"Nation": "Brazil", "Other": "Cuba", "Relation": "Alliance"}]
    text = briefing(played({"Forces": forces, "Diplomacy": allies}, "ratio"))
    assert "- Brazil: Amazon (3 infantry; Cuba: 1 infantry)." in text


@pytest.mark.parametrize(
    ("defcon", "words"),
    [
        (5, "may invade neutrals. You may not declare war, go to war for an ally that is"),
        (3, "may declare war, invade neutrals and build nukes. You may not fire nukes."),
    ],
)
def test_it_says_what_defcon_allows_a_regional_power(defcon, words):
    book = played()
    type_in(book, "Settings", {"DEFCON": defcon})
    assert f"As a Regional Power at DEFCON {defcon}, you {words}" in briefing(book)


def test_a_fleet_reaches_as_far_as_its_speed_and_not_through_an_enemys_canal():
    fleets = [
        {"Fleet": "Red", "Nation": "Andes", "Zone": "South Pacific", "Ships": "Frigate"},
        {"Fleet": "Blue", "Nation": "Cuba", "Zone": "South Atlantic", "Ships": "Frigate"},
    ]
    given = {"Fleets": fleets, "Rules": {"Fleet speed": 2}}
    near = "Red in South Pacific can reach Cape Horn, North Pacific"
    assert f"{near}, Caribbean Sea and South Atlantic." in briefing(played(given))
    text = briefing(played(given | {"Diplomacy": [WAR | {"Other": "Cuba"}]}))
    assert f"{near} and South Atlantic (enemy ships).\n- Panama is closed to you." in text


def test_prices_follow_the_gms_cells_and_a_closed_order_has_the_rules_own_reason():
    book = played()
    type_in(book, "Unit Types", [{"Unit": "Army", "Cost": 3}])
    type_in(book, "Settings", {"DEFCON": 5})
    text = briefing(book)
    assert "- build 1 army (3 IP). Likewise air wing (1 IP), frigate (1 IP)" in text
    assert "build 1 nuke: No nuke may be built at DEFCON 5." in text
    assert "- upgrade shipyard at Chile (3 IP), which is more than you have." in text


def test_it_tells_of_absences_proposals_and_standing_orders():
    orders = [("Plata", "ally with Andes"), ("Plata", "every turn: rest on armies")]
    book = played(orders=orders)
    andes, plata = briefing(book), briefing(book, "Plata")
    assert "You have given no orders for 1 turn. After more than 3 turns in a row" in andes
    assert "- ally with Plata agrees to its proposal. Or write: decline the alliance" in andes
    assert "Your alliance proposal awaits the answer of Andes until turn 6." in plata
    assert '"rest on armies" is given every turn' in plata
    assert "no orders for" not in plata


def test_a_member_of_a_bloc_is_told_whether_it_may_leave():
    given = {
        "Blocs": [{"Bloc": "South", "Leader": "Plata"}],
        "Nations": [{"Nation": name, "Bloc": "South"} for name in ("Andes", "Plata")],
    }
    bound = briefing(played(given, "mapgame"))
    free = briefing(played(given, "mapgame", [("Plata", "permit Andes to leave")]))
    assert "You are in South, of 2 members, which Plata leads. Andes needs the consent" in bound
    assert "which Plata leads. You are free to leave it." in free


def test_a_suspended_nation_gets_no_form():
    text = briefing(played({"Nations": [{"Nation": "Andes", "Strikes": 2}]}))
    assert "You are suspended until the end of turn 7" in text
    assert "Your form" not in text


def test_the_gms_actions_name_the_places_that_meet_their_needs_unless_those_are_hidden():
    actions = [
        own_games.action("Settle", "settle {territory}", Needs='[Target.Owner] = ""'),
        own_games.action("Drill", "drill in {territory}", Needs="[Target.Oil] > 0"),
        own_games.action("Split", "split with {nation}", Cost="10 / [Target.Doom]"),
    ]
    book = own_games.game({"Actions": actions})
    gmtools.resolve(book, allow_empty=True)
    assert outlook(book).targets == {"settle {territory}": "Paraguay and Peru"}
    assert re.search(r"settle \{territory\} +free +Paraguay and Peru\n", briefing(book))


def test_a_formula_that_divides_by_a_hidden_stat_costs_no_briefing_its_form():
    stats = [{"Stat": "Doom", "Start": "2"}, {"Stat": "Tech", "Each Turn": "10 / [Doom]"}]
    book = own_games.game({"Stats": stats})
    gmtools.resolve(book, allow_empty=True)
    done = gmtools.export_posts(book, nation="Andes", format="text")
    assert ("Your form" in done.text, done.warnings) == (True, ())


@pytest.mark.parametrize(
    ("preset", "unit"), [("combined", "2 armies"), ("ratio", "2 infantry at Argentina")]
)
def test_a_neighbours_secrets_change_no_byte_of_a_briefing(preset, unit):
    given = {
        "Fleets": [{"Fleet": "Red", "Nation": "Andes", "Zone": "Cape Horn", "Ships": "Frigate"}]
    }
    given = given | {"IP": [{"Nation": "Plata", "Bonus": 9}]} if preset == "combined" else {}
    given["Diplomacy"] = [WAR | {"Other": "Plata"}]
    deeds = f"build {unit}", "build 1 frigate at Argentina", "guarantee Peru"

    def seen_by_andes(*orders):
        book = played(given, preset, [("Plata", order) for order in ("pass", *orders)])
        assert {row["Status"] for row in table(book, "Orders")} <= {"done", "note"}
        return gmtools.export(book, nation="Andes")

    plain = seen_by_andes()
    assert seen_by_andes(*(f"SECRET: {deed}" for deed in deeds)) == plain
    assert seen_by_andes(*deeds).partition("On your borders")[2] not in plain


def test_an_earlier_turns_briefing_has_no_options_and_no_form():
    book = played()
    assert "Your form" in briefing(book, turn=5)
    gmtools.resolve(book, allow_empty=True)
    assert "On your borders" not in briefing(book, turn=5)
    assert "Your form" not in briefing(book, turn=5)


def rich_game(preset):
    given = {"Diplomacy": [WAR], "Nations": [{"Nation": "Andes", "Armies": 2}]}
    if preset == "custom":
        book = own_games.game(given)
        gmtools.resolve(book, allow_empty=True)
        return book
    if preset in ("mapgame", "ratio"):
        given["Nations"] = [{"Nation": "Andes", "Treasury": 5000, "Income": 100}]
        given["Forces"] = [
            {"Nation": "Andes", "Unit": "Infantry", "Count": 3, "Location": "Bolivia"}
        ]
    else:
        given["IP"] = [{"Nation": "Andes", "Bonus": 30}]
    return played(given, preset, [("Plata", "ally with Andes"), ("Cuba", "cede Panama to Andes")])


def filled(form, parts, joint="\n"):
    return "\n".join(
        line + joint + "\n".join(parts[line]) if line in parts else line for line in form
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_the_form_is_read_with_no_question_and_no_order_offered_is_refused(preset):
    book = rich_game(preset)
    ahead = outlook(book)
    blank = gmtools.add_orders(copy_of(book), text="\n".join(ahead.form))
    assert (blank.rows, blank.questions) == ((), ())
    offered = [line.lead for line in ahead.orders]
    assert "make peace with Brazil" in offered
    assert any(order.startswith("attack Amazon") for order in offered)
    read = gmtools.add_orders(book, text=filled(ahead.form, {"Other orders:": offered}))
    assert not read.questions
    assert [(row.nation, row.read_as) for row in read.rows] == [("Andes", o) for o in offered]
    gmtools.resolve(book)
    assert [row for row in table(book, "Orders") if row["Status"] == "refused"] == []


@pytest.mark.parametrize("joint", ["\n", " ", "\n\n- "])
@pytest.mark.parametrize("secrets", [[], ["build 1 army", "give 1 IP to Plata"]])
def test_only_what_stands_under_secret_orders_is_secret(joint, secrets):
    book = played()
    parts = {
        "Spending:": ["build 2 armies", "build 1 air wing"],
        "Military:": ["attack Peru with 1 army"],
        "Diplomacy:": ["ally with Plata"],
    }
    text = filled(outlook(book).form, parts | {"Secret orders:": secrets}, joint).rstrip("- ")
    read = gmtools.add_orders(book, text=text)
    assert not read.questions
    public = [(order, False) for orders in parts.values() for order in orders]
    assert [(r.order, r.secret) for r in read.rows] == public + [(o, True) for o in secrets]


@pytest.mark.parametrize("format", sorted(set(Format) - {Format.HTML, Format.WIKI, Format.TEXT}))
def test_the_form_is_read_even_if_it_is_copied_with_the_forums_marks(format):
    book = played()
    text = gmtools.export(book, nation="Andes", format=format, limit=0)
    form = text[text.index("kind of order.") + 14 :].replace("Spending:", "Spending:\nbuild 1 army")
    read = gmtools.add_orders(book, text=form)
    assert ([(r.nation, r.order) for r in read.rows], read.questions) == (
        [("Andes", "build 1 army")],
        (),
    )


def test_the_form_of_a_nation_with_an_odd_name_is_its_own():
    book = hostile_turn()
    ahead = TurnReports(book, None, None, None).next_turn
    for name in filter(GameBook(book).game.holdings().get, HOSTILE):
        text = filled(ahead.outlook_of(name).form, {"Spending:": ["build 1 army"]})
        read = gmtools.add_orders(book, text=text, nation=name, dry_run=True)
        assert ([r.order for r in read.rows if not r.order.startswith("note")], read.questions) == (
            ["build 1 army"],
            (),
        ), name
