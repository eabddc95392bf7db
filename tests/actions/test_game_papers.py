"""The rules page, the sign-up form, and all that is published before the first turn."""

import io
import re
import tomllib
from importlib.resources import files

import pytest
from PIL import Image

import gmtools
from gmtools.actions.game_papers import GamePapers
from gmtools.core.publishing import Format
from gmtools.core.rule_values import RULE_VALUES
from gmtools.core.systems import Switches, System
from gmtools.reports.formats import FORMATS
from gmtools.reports.long_posts import CUT
from gmtools.turn.systems import order_kinds, order_name
from gmtools.workbook.gamebook import GameBook
from tests.reports import own_games
from tests.reports.map.games import empty_world
from tests.reports.turns import published
from tests.support.books import small_game, table, type_in


def paper(book, name="rules", format=Format.TEXT, limit=10_000):
    """As one text, however many posts it takes."""
    found = dict(GamePapers(GameBook(book, with_orders=False)).files(FORMATS[format], limit))
    return found.get(f"public/{name}{FORMATS[format].suffix}")


def game(given=None, preset="iotcw"):
    return small_game(given, preset).in_memory()


def headings(text):
    return re.findall(r"(?m)^== (.*) ==$", text)


def test_the_summary_names_only_rows_systems_and_orders_that_exist():
    source = (files("gmtools.reports.rules_page") / "summary.toml").read_text("utf-8")
    parts = tomllib.loads(source)["part"]
    text = " ".join(sentence for part in parts for sentence in part["sentences"])
    assert set(re.findall(r"\{([^:}]*)", text)) <= {"Money", *(v.name for v in RULE_VALUES)}
    assert {part.get("needs", "IP") for part in parts} <= set(System)
    switches = (Switches(frozenset({combat})) for combat in (System.DICE, System.RATIO))
    names = {f"{order_name(kind)} " for each in switches for kind in order_kinds(each)}
    for order in re.findall(r"\[(.*?)\]", text):
        assert any(name.startswith(f"{order} ") for name in names), order


@pytest.mark.parametrize(
    ("preset", "has", "lacks"),
    [
        ("iotcw", {"DEFCON", "Neutral land", "Upgrades"}, {"Blocs", "Covert action"}),
        ("combined", {"DEFCON", "Blocs", "Satisfaction"}, {"Covert action"}),
        ("mapgame", {"Income", "Blocs", "Units"}, {"DEFCON", "Upgrades", "Covert action"}),
        ("ratio", {"Covert action", "War"}, {"Neutral land", "Winning"}),
        ("custom", {"Diplomacy", "Writing orders"}, {"Income", "DEFCON", "Units"}),
    ],
)
def test_the_rules_tell_of_the_systems_that_are_on(preset, has, lacks):
    found = set(headings(paper(game(preset=preset))))
    assert has <= found
    assert not lacks & found


def test_the_rules_have_this_games_numbers_and_lack_the_orders_that_are_off():
    given = {
        "Rules": {"Offer chance per IP": 15, "Fleet speed": 1},
        "Settings": {"Orders Off": "nuke"},
        "Unit Types": [{"Unit": "Frigate", "Cost": 7}],
    }
    text = paper(game(given))
    assert "Each 1 IP is a 15% chance that it joins you, up to 80%." in text
    assert "sails 1 sea zone a turn" in text
    assert "- Fleet speed: 1. Zones a turn. Usually 3." in text
    assert "- Frigate. Kind: Ship. Cost: 7." in text
    assert "nuke Peru" not in text
    assert "nuke Peru" in paper(game())


def test_what_the_gm_hides_is_in_neither_the_rules_nor_a_briefing():
    given = {
        "Rules": {"Offer chance per IP": 37},
        "Settings": {"Hidden Changes": "Offer chance per IP, Death Ray, Bombers"},
        "Unit Types": [{"Unit": "Death Ray", "Kind": "Ship", "Cost": 1, "HP": 9}],
    }
    gmtools.resolve(book := game(given), allow_empty=True)
    for text in (paper(book, limit=0), gmtools.export(book, nation="Andes")):
        assert not re.search(r"(?i)\b37\b|death ray|bombers", text)
        assert "Fighters" in text


def own_game(**settings):
    actions = [own_games.action("Plot", "plot a coup", "add 1 to [Tech]", Cost="77", Secret="yes")]
    events = [
        {"Event": "Harvest", "Chance": "20", "Effects": "add 3 to [Gold]"},
        {"Event": "Plague", "If": "[Doom] > 66", "Effects": "add 1 to [Tech]", "Seen By": "GM"},
    ]
    return own_games.game({"Actions": actions, "Events": events, "Settings": settings})


def test_the_gms_own_rules_are_told_but_for_formulas_and_secrets():
    text = paper(own_game())
    assert "The money of this game is Gold." in text
    assert "- Gold. Start: 100. Min: 0. Each Turn: by a formula." in text
    assert "- Research. Wording: research science. Cost: by a formula." in text
    assert "- Plot. Wording: plot a coup. Secret: yes.\n" in text
    assert not re.search(r"Doom|Clock|Plague|Harvest|77|\[Tech\]", text)


def test_with_show_formulas_they_are_quoted_and_the_secrets_still_are_not():
    text = paper(own_game(**{"Show Formulas": "yes"}))
    assert "Cost: 25 * ([Tech] + 1). Success: add 1 to [Tech]." in text
    assert "- Harvest. Chance: 20. Effects: add 3 to [Gold]." in text
    assert not re.search(r"Doom|Clock|Plague|77|66", text)


ANSWERS = {
    "Nation": "Inca League",
    "Colour": "teal",
    "Claims": "Peru, Ecuador",
    "Home area": "Colombia, Paraguay",
    "Upgrades": "Fighters, Aegis",
    "Regime": "Democracy",
    "Country": "Cuba",
}


def filled(post, first_label):
    """The form that starts with this label, with each answer after its colon."""
    form = re.search(rf"(?m)^{first_label}:\n(.+:\n)*", post)[0]
    return "\n".join(
        f"{line} {ANSWERS.get(re.split(r' [(]|:', line)[0], '')}" for line in form.splitlines()
    )


@pytest.mark.parametrize("preset", ["combined", "iotcw", "mapgame", "ratio", "custom"])
def test_the_sign_up_form_is_read_with_no_question(preset):
    book = game({"Settings": {"Turn": 1}}, preset)
    done = gmtools.add_sign_ups(book, text=filled(paper(book, "sign-up"), "Nation"), player="ana")
    row = table(book, "Nations")[-1]
    assert not done.questions
    assert [row[c] for c in ("Nation", "Player", "Colour", "Claims")] == [
        *("Inca League", "ana", "teal", "Peru, Ecuador")
    ]
    if preset in ("combined", "iotcw"):
        assert (row["Home Area"], row["Upgrades"]) == ("Colombia, Paraguay", "Fighters, Aegis")
    assert "Colombia, Falklands, Paraguay and Uruguay." in paper(book, "sign-up")


def test_the_form_asks_for_a_pick_from_the_gms_list():
    gmtools.add_rules(book := game(preset="combined"), "governments")
    post = paper(book, "sign-up")
    assert re.search(r"Regime is one of: .*Democracy", post)
    gmtools.add_sign_ups(book, text=filled(post, "Nation"), player="ana")
    assert table(book, "Nations")[-1]["Regime"] == "Democracy"


def test_a_country_with_no_player_can_be_taken_over_by_the_form():
    book = game({"Nations": [{"Nation": "Andes", "Player": "bo"}]}, "mapgame")
    post = paper(book, "sign-up")
    assert "Brazil, Cuba and Plata." in post
    assert not gmtools.add_sign_ups(book, text=filled(post, "Country"), player="ana").questions
    assert {r["Nation"]: r["Player"] for r in table(book, "Nations")}["Cuba"] == "ana"


@pytest.mark.parametrize("format", [Format.BBCODE, Format.DISCORD, Format.TEXT])
def test_the_gms_own_posts_in_the_thread_sign_no_one_up(format):
    book = game({"Settings": {"Turn": 1}})
    rules, form = (paper(book, name, format, limit=4000) for name in ("rules", "sign-up"))
    posts = [*rules.split(CUT), form]
    thread = "".join(f"referee — Today at 3:1{n} PM\n{post}\n" for n, post in enumerate(posts))
    copied = form.replace("Nation:", "Nation: Inca League").replace("first):", "first): Peru")
    done = gmtools.add_sign_ups(book, text=f"{thread}ana — Today at 4:00 PM\n{copied}")
    assert not done.questions
    assert [(r["Nation"], r["Claims"]) for r in table(book, "Nations")[4:]] == [
        ("Inca League", "Peru")
    ]


@pytest.mark.slow
def test_before_the_first_turn_publish_writes_the_opening(tmp_path):
    content = empty_world()
    content.merge("Nations", [{"Nation": "Inca League", "Player": "ana", "Claims": "Peru, Chile"}])
    found = published(content.in_memory(), tmp_path, formats="text")
    assert set(found) == {
        "gm/copy-and-post.html",
        *(f"public/{n}" for n in ("index.html", "rules.txt", "sign-up.txt")),
        *("public/map-free-land.png", "public/map-named.png"),
        *("private/Inca League.txt", "private/Inca League.png"),
    }
    briefing, post = (found[n].decode() for n in ("private/Inca League.txt", "public/sign-up.txt"))
    assert briefing.startswith("First briefing for Inca League")
    assert "you will have 2 IP to spend" in briefing
    assert "Inca League: orders for turn 1" in briefing
    assert "Bolivia" in post
    assert "Peru" not in post
    assert Image.open(io.BytesIO(found["public/map-free-land.png"])).width == 3600


def test_later_turns_have_todays_rules_and_an_earlier_turn_has_none(tmp_path):
    book = game({"Settings": {"Map Image": "lost.png"}})
    for _ in range(2):
        gmtools.resolve(book, allow_empty=True)
    type_in(book, "Rules", {"Fleet speed": 5})
    last = published(book, tmp_path / "6", formats="text")
    assert b"sails 5 sea zones" in last["public/rules.txt"]
    assert "public/sign-up.txt" in last
    earlier = published(book, tmp_path / "5", formats="text", turn=5)
    assert not {"public/rules.txt", "public/sign-up.txt"} & set(earlier)
