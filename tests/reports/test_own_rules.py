"""A GM's own rules in the update, the briefings and the other things that are published."""

import io
import re
from functools import cache

import openpyxl
import pytest
from PIL import Image

import gmtools
from gmtools.cells import SetCell
from gmtools.core.own_state import Of
from gmtools.reports.charts import chart
from gmtools.reports.map.shading import shadings
from gmtools.reports.own_stats import StatView
from gmtools.reports.standings import Series
from tests.reports.own_games import action, game, play, restat, section, text
from tests.reports.turns import published, words_in
from tests.support.books import cells, records, small_game, type_in

SECRET = {"Secret": "yes"}
ALL = ("Andes", "Brazil", "Cuba", "Plata")


@cache
def busy():
    """Each nation starts turn 5 with two territories, and so earns 2 Gold."""
    return play(
        game({"Territories": [{"Territory": "Havana", "Oil": 9}]}),
        *((nation, "hold a parade") for nation in ALL[:3]),
        *((nation, "research science") for nation in ("Andes", "Brazil", "Plata")),
        ("Andes", "claim Peru"),
        ("Andes", "claim Ecuador"),
        ("Brazil", "embargo Andes"),
        ("Brazil", "stir up Havana"),
        ("Cuba", "research science", SECRET),
        ("Cuba", "court Plata"),
        ("Cuba", "gamble", {"Ruling": "succeed"}),
    )


def test_stories_are_merged_and_a_claim_is_told_once():
    update = text(busy())
    assert update.startswith("Turn 5 · Spring 1960\n")
    assert section(update, "Expansion") == ["Andes claims Ecuador and Peru."]
    assert set(section(update, "What the nations did")) == {
        "Andes troops march past. Crowds cheer. Brazil and Cuba do the same.",
        "Each of Andes, Brazil and Plata researches science: Tech +1.",
        "Brazil embargoes Andes: Embargo on Andes.",
        'Brazil carries out "stir up Havana": Unrest +3 in Havana.',
        "Cuba courts Plata: Opinion of Cuba towards Plata +5.",
        'Cuba carries out "gamble": Gold +7.',
    }


def test_a_nation_hears_of_the_stories_that_name_it():
    assert "Cuba courts Plata: Opinion of Cuba towards Plata +5." in section(
        text(busy(), nation="Plata"), "In the news"
    )
    assert "Brazil embargoes Andes: Embargo on Andes." not in text(busy(), nation="Plata")


def test_land_is_still_told_of_where_the_story_does_not_say_who_lost_it():
    update = text(play(game(), ("Andes", "claim Havana")))
    assert "Havana passes from Cuba to Andes." in section(update, "Expansion")


def test_the_standings_have_the_public_stats_and_rank_by_land_and_then_money():
    assert section(text(busy()), "Standings")[:9] == [
        "Nation Territories Change Gold Tech",
        "Andes 4 +2 77 1",
        "Cuba 2 – 108 0",
        "Brazil 2 – 77 1",
        "Plata 2 – 77 1",
        "Opinion: 55 for Cuba towards Plata; otherwise 50.",
        "Embargo: Brazil on Andes.",
        "Oil Price: 7.",
        "Unrest: Havana has 3.",
    ]


def test_a_score_ranks_and_many_stats_are_split_into_tables_and_lists():
    many = [{"Stat": f"Stat Number {n}", "Start": "1234567"} for n in range(12)]
    techs = "Radar, Jets, Rockets, Submarines"
    nations = [{"Nation": "Plata", "Score": 3, "Motto": techs}, {"Nation": "Cuba", "Motto": techs}]
    update = text(play(game({"Stats": [*many, {"Stat": "Score"}], "Nations": nations})))
    table = update.partition("== Standings")[2].partition("Oil Price")[0]
    assert max(map(len, table.splitlines())) <= 88
    assert table.count("1,234,567") == 12 * 4 and table.count("Nation ") == 3
    assert section(update, "Standings")[1].startswith("Plata")
    assert f"Plata and Cuba: {techs}." in section(update, "Standings")


def test_the_stories_of_countries_with_no_player_are_folded_away():
    names = [f"Isle {letter}" for letter in "ABCDEFGHIJKL"]
    given = {
        "Nations": [{"Nation": "Andes", "Player": "a"}]
        + [{"Nation": name, "Status": "Active", "Tech": n} for n, name in enumerate(names, 2)],
        "Territories": [{"Territory": f"{name} Town", "Owner": name} for name in names],
        "Events": [{"Event": "Boom", "Effects": "add [Tech] + 1 to [Gold]"}],
    }
    lines = section(text(play(game(given))), "Events")
    fold = lines.index("In the countries that have no player:")
    assert lines[:fold] == ["Boom in each of Andes, Brazil, Cuba and Plata: Gold +1."]
    assert lines[fold + 1 :] == [f"Boom in {x}: Gold +{n}." for n, x in enumerate(names, 3)]


def test_a_briefing_has_the_truth_the_causes_the_actions_and_one_closing():
    briefing = text(busy(), nation="Cuba")
    own = section(briefing, "Your nation")
    for line in (
        *("Cuba In truth As published", "Gold 83 108", "Tech 1 0", "Stability (hidden) 51 private"),
        *("Stability: +1 (each turn).", "Tech: +1 (Research)."),
        *("Territory Unrest Oil (hidden)", "Havana 3 9", "Grudge (hidden) Cuba Plata 2"),
    ):
        assert line in own
    assert "Doom" not in briefing and "Clock" not in briefing
    accounts = section(briefing, "Accounts")
    assert [line for line in accounts if "keeps" in line or "again" in line] == ["keeps 83 Gold 83"]
    coming = section(briefing, "Turn 6")
    assert "research science 50 Gold" in coming
    assert "Not open to you as things stand: launch a rocket." in coming


def test_a_briefing_prices_the_rows_of_a_list_that_are_open():
    research = {"Action": "Study", "Wording": "study {Art}", "Cost": "[Chosen.Price]"}
    research |= {"Needs": "HAS([Known], [Chosen.After])", "Success": "add [Chosen] to [Known]"}
    arts = [("Radar", 5, None), ("Jets", 12, "Radar"), ("Rockets", 20, "Jets")]
    given = {
        "Settings": {"Money": "Gold"},
        "Stats": [{"Stat": "Gold", "Start": "50"}, {"Stat": "Known"}],
        "Actions": [research],
        "Arts": [dict(zip(("Art", "Price", "After"), art, strict=True)) for art in arts],
    }
    book = play(small_game(given, "custom").in_memory(), ("Cuba", "study radar"))
    for nation, offered in (("Cuba", "study Jets 12 Gold"), ("Andes", "study Radar 5 Gold")):
        coming = section(text(book, nation=nation), "Turn 6")
        assert [line for line in coming if line.startswith("study")] == [offered]


def test_a_percentage_is_told_as_one_and_an_action_may_share_its_name():
    taxes = {"Action": "Tax", "Wording": "set taxes to {number}"}
    given = {
        "Stats": [{"Stat": "Tax", "Start": "10%", "Each Turn": "1%"}],
        "Actions": [taxes | {"Success": "set [Tax] to [Number] / 100"}, {"Action": "Pray"}],
    }
    book = small_game(given, "custom").in_memory()
    book = play(book, ("Cuba", "set taxes to 7%"), ("Cuba", "pray"))
    briefing = text(book, nation="Cuba")
    assert section(briefing, "Your orders") == [
        "Set taxes to 7: done. Tax is 7%. You wrote: “set taxes to 7%”",
        "Pray: done.",
    ]
    assert {"Tax 7%", "Tax: +1% (each turn), is 7% (Tax)."} <= {*section(briefing, "Your nation")}
    assert {"Andes 2 11%", "Cuba 2 7%"} <= {*section(text(book), "Standings")}


def test_unspent_ip_is_lost_once_when_a_late_action_reopens_the_books():
    book = play(game(preset="iotcw"), ("Cuba", "gamble", {"Ruling": "fail"}))
    lost = [
        x for x in section(text(book, nation="Cuba"), "Accounts") if "unspent" in x or "again" in x
    ]
    assert lost == ["loses 1 unspent IP -1 0"]
    assert gmtools.history(book).accounts.query("Nation == 'Cuba'").Amount.sum() == 0


def test_a_game_with_no_money_still_lists_what_is_to_come():
    given = {"Stats": [{"Stat": "Tech"}], "Actions": [action("Dam", "build a dam", Takes="2")]}
    book = play(small_game(given, "custom").in_memory(), ("Cuba", "build a dam"))
    briefing = text(book, nation="Cuba")
    assert 'The order to "build a dam" is due on turn 7.' in section(briefing, "Turn 6")
    assert not re.search(r"\bIP\b|₪|shekel|to spend", briefing + text(book, gm=True))


def test_the_update_follows_the_workbook_and_a_past_turn_does_not():
    book = play(game({"Stats": [{"Stat": "Gain", "Equals": "[Gold] - PAST([Gold], 1)"}]}))
    assert text(book) == text(book, turn=5)
    type_in(book, "Nations", [{"Nation": "Plata", "Gold": 300}])
    assert "Plata 2 300 200" in section(text(book), "Standings")
    assert "Plata 2 102 2" in section(text(book, turn=5), "Standings")


def test_a_template_from_before_own_rules_tells_their_stories_and_stats(tmp_path):
    (path := tmp_path / "old.j2").write_text(
        "{{ bullets(summary.economy + summary.expansion) }}\n"
        "{{ table(standings.headers, standings.rows) }}\n{{ relations | join }}"
    )
    update = text(busy(), template=path)
    assert all(x in update for x in ("Crowds cheer", "claims Ecuador", "Gold", "Oil Price"))


def test_publish_gives_charts_maps_and_sheets_and_keeps_the_hidden_ones_for_the_gm(tmp_path):
    files = published(busy(), tmp_path)
    assert {name for name in files if "-of-" in name} == {
        *(f"public/{kind}-of-{stat}.png" for kind in ("chart", "map") for stat in ("gold", "tech")),
        *("public/map-of-unrest.png", "gm/map-of-oil.png"),
    }
    sheets = {t: records(rows) for t, rows in cells(io.BytesIO(files["public/stats.xlsx"])).items()}
    assert [(r["Nation"], r["Gold"]) for r in sheets["Standings"]][:2] == [
        ("Andes", 77),
        ("Cuba", 108),
    ]
    assert {"Territory": "Havana", "Owner": "Cuba", "Unrest": 3} in sheets["Territories"]
    assert {"Nation": "Cuba", "Other": "Plata", "Stat": "Opinion", "Value": 55} in sheets["Pairs"]
    assert sheets["World"] == [{"Turn": 5, "Date": "Spring 1960", "Oil Price": 7}]
    assert all(
        x in files["gm/gm-edition.html"].decode() for x in ("Doom", "Grudge", "Oil (hidden)")
    )
    for name, data in files.items():
        assert not re.search(r"\bIP\b|₪|shekel", words_in(name, data)), name


def test_the_history_has_every_kind_of_stat():
    true, public = gmtools.history(busy()), gmtools.history(busy(), public=True)
    cuba = [each.nations.set_index("Nation").loc["Cuba"] for each in (true, public)]
    assert [(row.Gold, row.Tech) for row in cuba] == [(83, 1), (108, 0)]
    assert cuba[0].Doom == 1 and not {"Doom", "Stability"} & set(public.nations.columns)
    assert true.territories.set_index("Territory").Oil["Havana"] == 9
    assert set(true.pairs.Stat) - set(public.pairs.Stat) == {"Grudge"}
    assert list(public.world.iloc[0][["Date", "Oil Price"]]) == ["Spring 1960", 7]
    assert [5, "Cuba", "Tech", "+1", "Research"] in true.changes.values.tolist()
    assert public.changes.empty


def test_a_renamed_nation_keeps_its_stats():
    book = play(game(), ("Cuba", "court Plata"))
    type_in(book, "Nations", [{"Nation": "Cuba", "Aliases": "Cuba"}])
    row = next(n for n, line in book.read("Nations").filled.items() if line[1] == "Cuba")
    book.apply([SetCell("Nations", row, 1, "Antilles")])
    assert "Cuba 2 102" in section(text(book), "Standings")
    assert "Opinion: 55 for Cuba towards Plata; otherwise 50." in text(book)


def test_errata_give_the_public_stats_that_differ():
    book = play(game(), ("Brazil", "stir up Havana"), ("Cuba", "court Plata"))
    gmtools.undo(book, turn=5)
    grid = book.read("Orders").filled
    column = next(place for place, header in grid[1].items() if header == "Order")
    swaps = {"stir up Havana": "stir up Panama", "court Plata": "research science"}
    book.apply([SetCell("Orders", n, column, swaps[x[column]]) for n, x in grid.items() if n > 1])
    gmtools.resolve(book)
    errata = "\n".join(str(row["Text"]) for row in records(cells(book)["Errata"]))
    for words in ("Gold 77, Tech 1", "Unrest is 0 in Havana.", "Unrest is 3 in Panama."):
        assert words in errata
    assert "Opinion is 50 for Cuba towards Plata." in errata and "Grudge" not in errata


HOSTILE = "<b>x</b> @everyone **y** ../z =1+1"


def test_a_stats_name_and_value_stay_text(tmp_path):
    cuba = {"Nation": "Cuba", HOSTILE: 4, "Motto": "+2+2 <script>[b]me[/b]"}
    book = play(game({"Stats": [{"Stat": HOSTILE}], "Nations": [cuba]}), ("Plata", "proclaim =2+2"))
    files = published(book, tmp_path, formats=["discord", "wiki"])
    assert "public/chart-of-b-x-b-everyone-y-z-1-1.png" in files
    for name in (name for name in files if name.endswith((".html", ".wiki.txt"))):
        assert not re.search(r"<b>x|<script>\[", words_in(name, files[name])), name
    assert not any(b"@everyone" in data for name, data in files.items() if ".discord" in name)
    sheet = openpyxl.load_workbook(io.BytesIO(files["public/stats.xlsx"]))["Standings"]
    texts = {cell.value for row in sheet for cell in row if cell.data_type == "s"}
    assert {HOSTILE, cuba["Motto"], "=2+2"} <= texts


def colours_of(png):
    return {
        colour for count, colour in Image.open(io.BytesIO(png)).getcolors(1 << 24) if count > 600
    }


def test_a_map_of_a_hidden_stat_needs_a_reader():
    with pytest.raises(gmtools.InputError, match="--stat: Oil is hidden"):
        gmtools.draw_map(busy(), stat="oil")
    with pytest.raises(gmtools.InputError, match="Did you mean Unrest"):
        gmtools.draw_map(busy(), stat="Unrset")
    with pytest.raises(gmtools.InputError, match="Doom is hidden"):
        gmtools.draw_map(busy(), stat="Doom", nation="Cuba")
    stat = StatView("Oil", Of.TERRITORY, "number", {"Havana": 9, "Panama": 0}, True)
    nine = shadings([(stat, {})])[0].fills["Havana"]
    cuba, andes = (gmtools.draw_map(busy(), stat="Oil", nation=n).data for n in ("Cuba", "Andes"))
    assert nine in colours_of(cuba) - colours_of(andes)


def test_an_animation_has_a_frame_for_each_turn(tmp_path):
    book = play(play(game(), ("Brazil", "stir up Havana")), ("Brazil", "stir up Bahia"))
    gmtools.draw_map(book, stat="Unrest", output=tmp_path / "a.gif", width=500)
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames == 2


@pytest.mark.parametrize(
    ("values", "key"),
    [
        ([0, 3, 3], ["3", "0"]),
        (range(1, 13), ["11 to 12", "9 to 10", "7 to 8", "5 to 6", "3 to 4", "1 to 2"]),
        (range(-3, 9), ["7 to 8", "5 to 6", "3 to 4", "1 to 2", "0", "-1", "-3 to -2"]),
        (["Hill", "Sand", "Sand"], ["Sand", "Hill"]),
        ("abcdefghijklm", [*"abcdefghijk", "Something else"]),
    ],
)
def test_the_key_of_a_map(values, key):
    held = {f"Land {n}": value for n, value in enumerate(values)}
    kind = "text" if isinstance(held["Land 0"], str) else "number"
    (shading,) = shadings([(StatView("X", Of.TERRITORY, kind, held, False), {})])
    assert [words for _, words in shading.key] == key
    assert set(shading.fills.values()) == {colour for colour, _ in shading.key}
    assert len({colour for colour, _ in shading.key}) == len(key)


@pytest.mark.parametrize(
    ("first", "last", "shown"), [(0.021, 0.038, "0.038"), (3, 4, "4"), (1e300, 1e300, "1e+300")]
)
def test_a_chart_keeps_the_decimals_that_matter(first, last, shown):
    drawn = chart(Series("x", "X", {"Andes": {1: first, 2: last}}, True), {}, ())
    assert drawn.labels[-1].text == shown


def test_a_hidden_stat_stays_hidden_in_past_turns():
    given = {
        "Stats": [{"Stat": "Stability", "Seen By": ""}],
        "Events": [{"Event": "Poll", "If": "[Turn] = 5", "Story": "[Nation] polls [Stability]."}],
    }
    orders = ("Cuba", "reform the state", {"Ruling": "+40"}), ("GM", "give Andes 5 Stability")
    book = play(game(given), *orders)
    told = ("Stability", "polls 51", "needing 91")
    assert all(words in text(book, turn=5) for words in told)
    book.apply([SetCell("Events", 2, c, None) for c in book.read("Events").filled[2]])
    restat(book, "Stability", Seen_By="GM")
    for reader in ({}, {"nation": "Andes"}):
        after = text(book, turn=5, **reader)
        assert not any(words in after for words in told)
    assert "Cuba reforms the state." in text(book, turn=5)


def test_a_seen_by_that_cannot_be_read_stops_the_update():
    book = play(game())
    restat(book, "Stability", Seen_By="nobody at all")
    with pytest.raises(gmtools.InputError, match=r"Stats!I4"):
        text(book, turn=5)


def test_private_stats_can_name_a_stat_of_the_gms():
    given = {
        "Stats": [{"Stat": "Law and Order", "Start": "7"}],
        "Settings": {"Private Stats": "Law and Order, tech"},
    }
    book = game(given)
    gmtools.check(book)
    play(book, ("Cuba", "research science"))
    assert not re.search("Law and Order|Tech", text(book))
    assert "Law and Order (hidden) 7" in section(text(book, nation="Cuba"), "Your nation")
