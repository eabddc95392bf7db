"""The rule systems as switches: every mix of them, and changing them in mid-game."""

from itertools import product

import pytest

import gmtools
from gmtools.actions.new_game import create
from tests.support.books import cells, records, small_game, table, type_in
from tests.support.games import edited

OPTIONAL = ("Use DEFCON", "Use Expansion", "Use Satisfaction", "Use Blocs", "Use Covert")
MIXES = [
    {"Economy": economy, "Combat": combat, **dict(zip(OPTIONAL, flags, strict=True))}
    for economy, combat, *flags in product(
        ("IP", "Treasury"), ("Dice", "Ratio"), *[("yes", "no")] * 5
    )
]
NATIVE_COMBAT = {"iotcw": "Dice", "mapgame": "Ratio"}


def order(book, nation, *texts):
    type_in(book, "Orders", [{"Nation": nation, "Order": text} for text in texts])


def by_name(book, title):
    return {next(iter(row.values())): row for row in table(book, title)}


def refusal(book):
    before = cells(book)
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.resolve(book, allow_empty=True)
    assert cells(book) == before
    return str(caught.value)


@pytest.mark.parametrize("preset", NATIVE_COMBAT)
@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: " ".join(mix.values()))
@pytest.mark.sweep(5)
def test_every_mix_plays_a_turn_or_is_refused_with_its_reason(preset, mix):
    book = small_game(preset=preset).in_memory()
    type_in(book, "Settings", mix)
    dice = mix["Combat"] == "Dice"
    if dice and mix["Use Covert"] == "yes":
        assert "only Ratio combat has" in refusal(book)
        return
    if mix["Combat"] != NATIVE_COMBAT[preset]:
        assert ("no HP, Damage" if dice else "no Ground, AAW") in refusal(book)
        return
    order(book, "Andes", "give 1 to Plata", "event: Floods, satisfaction -20", "found bloc South")
    order(book, "Brazil", "offer 1 to Peru", "upgrade economy")
    order(book, "Cuba", "rest on armies" if dice else "rest on infantry")
    gmtools.resolve(book)
    gift, event, bloc, offer, upgrade, _ = (row["Status"] for row in table(book, "Orders"))
    assert gift == "done"
    assert (event != "refused") == (mix["Use Satisfaction"] == "yes")
    assert (bloc != "refused") == (mix["Use Blocs"] == "yes")
    assert (offer != "refused") == (mix["Use Expansion"] == "yes")
    assert (upgrade != "refused") == (mix["Economy"] == "Treasury")
    assert by_name(book, "Settings")["Turn"]["Value"] == 6
    wrong_money = " IP" if mix["Economy"] == "Treasury" else "₪"
    assert wrong_money not in gmtools.export(book, gm=True, format="text")


def game(tmp_path, preset, given=None):
    return create(tmp_path / "game.xlsx", small_game(given, preset))


def play(book, settings=None):
    if settings:
        type_in(book, "Settings", settings)
    return gmtools.resolve(book, allow_empty=True)


def layout(book):
    """Each table's columns, and the names on Rules."""
    sheets = cells(book)
    tables = {t: set(rows[1].values()) for t, rows in sheets.items() if t not in ("Start", "Help")}
    return tables, {row["Name"] for row in records(sheets["Rules"])}


def set_aside(book, title, new_title):
    with edited(book) as workbook:
        workbook[title].title = new_title


@pytest.mark.parametrize(
    ("preset", "change"),
    [
        ("iotcw", {"Use Satisfaction": "yes"}),
        ("iotcw", {"Use Blocs": "yes"}),
        ("iotcw", {"Economy": "Treasury"}),
        ("mapgame", {"Economy": "IP"}),
        ("mapgame", {"Use DEFCON": "yes"}),
        ("mapgame", {"Use Expansion": "yes"}),
        ("mapgame", {"Use Covert": "yes"}),
        ("iotcw", {"Combat": "Ratio"}),
        ("mapgame", {"Combat": "Dice"}),
    ],
    ids=str,
)
@pytest.mark.sweep(3)
def test_a_system_turned_on_gets_all_that_a_new_game_would_have(tmp_path, preset, change):
    book = game(tmp_path, preset)
    play(book)
    if "Combat" in change:
        set_aside(book, "Unit Types", "Old Units")
    old_tables, old_rules = layout(book)
    play(book, change)
    tables, rules = layout(book)
    new_tables, new_rules = layout(small_game({"Settings": change}, preset).in_memory())
    assert (tables, rules) != (old_tables, old_rules)
    assert rules == old_rules | new_rules
    for title in old_tables | new_tables:
        assert tables[title] == old_tables.get(title, set()) | new_tables.get(title, set())
    play(book)
    assert layout(book) == (tables, rules)


def test_satisfaction_and_blocs_work_in_the_turn_that_they_are_turned_on(tmp_path):
    book = game(tmp_path, "iotcw")
    order(book, "Andes", "event: Floods, satisfaction -20", "found bloc South")
    play(book, {"Use Satisfaction": "yes", "Use Blocs": "yes"})
    assert by_name(book, "Satisfaction")["Andes"]["Satisfaction"] == 80
    assert by_name(book, "Blocs")["South"]["Leader"] == "Andes"
    assert by_name(book, "Nations")["Andes"]["Bloc"] == "South"


def test_covert_war_brings_its_teams_to_a_catalogue_that_has_none(tmp_path):
    book = game(tmp_path, "mapgame")
    order(book, "Andes", "build 1 covert team")
    play(book, {"Use Covert": "yes"})
    play(book)
    assert [row["Kind"] for row in table(book, "Unit Types")].count("Covert") == 1
    assert [row["Count"] for row in table(book, "Forces")] == [1]


def test_what_is_turned_off_stands_still_and_comes_back(tmp_path):
    nations = [
        {"Nation": "Andes", "Treasury": 12.5, "Income": 100, "Government": "Democracy"},
        {"Nation": "Plata", "Bloc": "South"},
    ]
    given = {
        "Nations": nations,
        "Blocs": [{"Bloc": "South", "Leader": "Andes"}],
        "Satisfaction": [{"Nation": "Andes", "Satisfaction": 70}],
        "Territories": [{"Territory": "Bolivia", "Wealth": 7, "Rebels": 2}],
    }
    book = game(tmp_path, "ratio", given)
    before = cells(book)
    systems = ("Use Satisfaction", "Use Blocs", "Use Covert")
    play(book, {"Economy": "IP", **dict.fromkeys(systems, "no")})
    after = cells(book)
    for title in ("Nations", "Territories", "Satisfaction", "Blocs", "Rules", "Unit Types"):
        assert all(row.items() <= after[title][n].items() for n, row in before[title].items())
    order(book, "Plata", "leave bloc")
    play(book, {"Economy": "Treasury", **dict.fromkeys(systems, "yes")})
    assert by_name(book, "Nations")["Andes"]["Treasury"] == 12.5 + 90
    assert "needs the consent of Andes" in table(book, "Orders")[0]["Result"]


@pytest.mark.slow
def test_combat_goes_to_ratio_and_back_with_both_sets_of_forces(tmp_path):
    fleets = [{"Fleet": "Red", "Nation": "Andes", "Zone": "South Pacific", "Ships": "2 Frigate"}]
    given = {"Nations": [{"Nation": "Andes", "Armies": 4}], "Fleets": fleets}
    book = game(tmp_path, "iotcw", given)
    set_aside(book, "Unit Types", "Dice Units")
    order(book, "Andes", "build 2 infantry")
    warnings = play(book, {"Combat": "Ratio", "Economy": "Treasury"}).warnings
    assert any("set aside" in warning.message for warning in warnings)
    assert any("give each nation an Income" in warning.message for warning in warnings)
    set_aside(book, "Unit Types", "Ratio Units")
    set_aside(book, "Dice Units", "Unit Types")
    order(book, "Andes", "build 1 army")
    play(book, {"Combat": "Dice"})
    assert by_name(book, "Nations")["Andes"]["Armies"] == 5
    assert by_name(book, "Fleets")["Red"]["Ships"] == "2 Frigate"
    assert [(row["Unit"], row["Count"]) for row in table(book, "Forces")] == [("Infantry", 2)]


def test_a_gm_can_rate_the_units_that_the_game_already_has(tmp_path):
    book = game(tmp_path, "iotcw")
    with edited(book) as workbook:
        sheet = workbook["Unit Types"]
        for column, name in enumerate(("Ground", "AAW", "ASuW", "ASW", "Bombardment"), 20):
            sheet.cell(1, column, name)
        sheet.cell(2, 20, 3)
    order(book, "Andes", "build 2 armies")
    play(book, {"Combat": "Ratio"})
    assert [(row["Unit"], row["Count"]) for row in table(book, "Forces")] == [("Army", 2)]
