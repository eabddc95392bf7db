"""TN-10: all that others receive is compared, with and without a secret."""

import re

import pytest

import gmtools
from gmtools.actions.history import history
from gmtools.actions.publish import export_posts
from gmtools.core.events import News, Topic
from gmtools.core.orders import Stage
from gmtools.core.records import StageRecord, TurnScratch
from gmtools.reports.privacy import Privacy
from gmtools.reports.template_engine import NAMES
from gmtools.workbook import archive
from gmtools.workbook.new_book.samples import Sample
from tests.reports.turns import published, resolved, words_in
from tests.support.books import small_game, table, type_in
from tests.support.games import busy_game

NATIONS = ("Andes", "Brazil", "Plata", "Cuba")


@pytest.fixture
def everything(tmp_path):
    """A template that prints every variable."""
    (path := tmp_path / "all.j2").write_text("\n".join(f"{{{{ {n} }}}}" for n in NAMES), "utf-8")
    return path


def received(book, folder, template, but):
    """Every file but the GM's and the briefings of `but`, and all that a template could print."""
    own = tuple(f"private/{nation}." for nation in but)
    files = published(book, folder, formats="markdown")
    files = {n: data for n, data in files.items() if not n.startswith(("gm/", *own))}
    for reader in (None, *(row["Nation"] for row in table(book, "Nations")[:5])):
        if reader not in but:
            files[reader] = gmtools.export(book, nation=reader, template=template, format="text")
    return files | {"history": history(book, public=True).nations.to_csv()}


def differing(one, other):
    return [name for name in one | other if one.get(name) != other.get(name)]


def demo_turn(secrets=(), settings=None):
    sample = Sample.named("demo")
    book = sample.content().in_memory()
    sample.type_turn(book, 7)
    type_in(book, "Settings", settings or {})
    rows = ({"Order": order, "Secret": "yes", "Ruling": "allow"} for order in secrets)
    type_in(book, "Orders", [{"Nation": "Australasia"} | row for row in rows])
    gmtools.resolve(book)
    return book


def test_secret_builds_change_nothing_that_others_receive(tmp_path, everything):
    secrets = ("build 40 armies", "build 6 nukes", "build 1 frigate at New South Wales for Ghosts")
    plain, secretive = (
        received(demo_turn(orders), tmp_path / str(len(orders)), everything, ["Australasia"])
        for orders in ((), secrets)
    )
    assert {"public/map.png", "public/chart-forces.png", "public/stats.xlsx"} <= set(plain)
    assert differing(plain, secretive) == []
    assert "Ghosts" in (tmp_path / "3/private/Australasia.md").read_text("utf-8")
    assert "Ghosts" in (tmp_path / "3/gm/gm-edition.html").read_text("utf-8")


def covert_turn(orders):
    given = {
        "Settings": {"Use Covert": "yes"},
        "Rules": {"Most detection": 0},
        "Nations": [{"Nation": nation, "Treasury": 500, "Income": 100} for nation in NATIONS],
        "Forces": [
            {"Nation": nation, "Unit": "Covert Team", "Count": 3, "Location": land}
            for nation, land in (("Andes", "Chile"), ("Cuba", "Havana"))
        ],
        "Orders": [
            {"Nation": n, "Order": o, "Secret": "yes", "Ruling": "succeed"} for n, o in orders
        ],
    }
    book = small_game(given, "ratio").in_memory()
    gmtools.resolve(book)
    assert {row["Status"] for row in table(book, "Orders")} == {"done"}
    return book


def test_swapping_undetected_culprits_changes_nothing_that_others_receive(tmp_path, everything):
    deeds = ("sabotage industry in Bahia", "assassinate the leader of Brazil")
    one, other = (
        received(covert_turn(zip(who, deeds, strict=True)), tmp_path / who[0], everything, who)
        for who in (("Andes", "Cuba"), ("Cuba", "Andes"))
    )
    assert b"The leader of Brazil is assassinated" in one["public/update.md"]
    assert b"The damage in Bahia" in one["private/Brazil.md"]
    assert differing(one, other) == []


def test_a_secret_economy_upgrade_moves_no_ranking(tmp_path, everything):
    books = covert_turn([("Cuba", "upgrade economy")]), covert_turn([("Andes", "upgrade economy")])
    one, other = (
        received(book, tmp_path / str(n), everything, ["Andes", "Cuba"])
        for n, book in enumerate(books)
    )
    assert differing(one, other) == []


def test_the_dice_secret_and_the_gms_notes_go_to_nobody(tmp_path):
    news = [
        {"Text": "Marmalade", "Seen By": "GM"},
        {"Text": "Nightjar", "Seen By": "andes, Cuba"},
        {"Turn": 6, "Text": "Tomorrow"},
    ]
    book = resolved({"Settings": {"Dice Secret": "Swordfish"}, "News": news})
    files = {n: words_in(n, d) for n, d in published(book, tmp_path, formats="text").items()}

    def holding(word):
        return sorted(name for name, text in files.items() if word in text)

    assert holding("Swordfish") == holding("Tomorrow") == []
    assert holding("Marmalade") == ["gm/gm-edition.html"]
    told = [f"private/{nation}.{kind}" for nation in ("Andes", "Cuba") for kind in ("html", "txt")]
    assert holding("Nightjar") == ["gm/copy-and-post.html", "gm/gm-edition.html", *told]


@pytest.mark.parametrize(
    ("stat", "change"),
    [
        ("Income", {"IP": [{"Nation": "Cuba", "Bonus": 9}]}),
        ("satisfaction", {"Satisfaction": [{"Nation": "Cuba", "Satisfaction": 88}]}),
        ("Forces", {"Orders": [{"Nation": "Cuba", "Order": "build 3 armies"}]}),
        ("nuke, Treasury", {"Nations": [{"Nation": "Cuba", "Nukes": 3}]}),
        (
            "Ships",
            {"Fleets": [{"Fleet": "A", "Nation": "Cuba", "Zone": "Cape Horn", "Ships": "Frigate"}]},
        ),
    ],
)
@pytest.mark.sweep(2)
def test_a_private_stat_changes_nothing_that_others_receive(stat, change, tmp_path, everything):
    private = {"Settings": {"Private Stats": stat}}
    one, other = (
        received(resolved(private | more), tmp_path / str(len(more)), everything, ["Cuba"])
        for more in ({}, change)
    )
    assert differing(one, other) == []
    assert gmtools.export(resolved()) != gmtools.export(resolved(change))
    assert len({(tmp_path / n / "private/Cuba.md").read_bytes() for n in "01"}) == 2


def test_private_fleets_are_off_the_map():
    shown, hidden = (demo_turn(settings={"Private Stats": stat}) for stat in ("", "Fleets"))
    assert gmtools.draw_map(shown, width=600).data != gmtools.draw_map(hidden, width=600).data
    assert not re.search("Tasman Squadron|sails", gmtools.export(hidden))


def test_a_misspelt_stat_or_reader_stops_everything():
    with pytest.raises(gmtools.InputError, match=r"Settings!B\d+: .*Did you mean Income\?"):
        gmtools.export(resolved({"Settings": {"Private Stats": "Incme"}}))
    with pytest.raises(gmtools.InputError, match=r"News!E2: .*Did you mean Brazil\?"):
        gmtools.export(resolved({"News": [{"Text": "Psst", "Seen By": "Brasil"}]}))


def test_a_private_stat_is_kept_however_its_story_is_worded():
    def news(story, **fields):
        return News(rule="", topic=Topic.INDUSTRY, nation="Cuba", story=story, **fields)

    private = Privacy.of(["Nukes", "Income"], ["Armies", "Nukes"], show_treasury=False)
    assert private.restrict(news("A new toy.", reveals="Nukes")).audience == ("Cuba",)
    assert private.restrict(news("Cuba builds 1 army.", reveals="Armies")).audience is None
    won = private.restrict(news("It wins by 12.", reveals="Income", discreetly="It wins."))
    assert (won.story, won.audience) == ("It wins.", None)


def ratio_turn(settings, orders=(), **more):
    given = {
        "Settings": settings,
        "Nations": [{"Nation": nation, "Treasury": 500, "Income": 100} for nation in NATIONS],
        "Orders": [{"Nation": "Cuba", "Order": "pass"}, *orders],
    }
    book = small_game(given | more, "ratio").in_memory()
    gmtools.resolve(book)
    return book


@pytest.mark.parametrize(
    ("stat", "order"),
    [
        ("Ground", "build 2 infantry at Chile"),
        ("Ground", "dig in"),
        ("Aircraft", "move 2 infantry from Chile to Bolivia"),
        ("Income", "upgrade economy"),
    ],
)
def test_an_open_order_does_not_tell_a_private_stat(stat, order):
    troops = [{"Nation": "Andes", "Unit": "Infantry", "Count": 3, "Location": "Chile"}]
    idle, busy = (
        ratio_turn({"Private Stats": stat}, orders, Forces=troops)
        for orders in ((), [{"Nation": "Andes", "Order": order}])
    )
    assert {row["Status"] for row in table(busy, "Orders")} <= {"done", "note"}
    assert gmtools.export(idle) == gmtools.export(busy)


def test_private_satisfaction_hides_a_regime_that_totters():
    mood = [{"Nation": "Cuba", "Satisfaction": 1}]
    assert "rolled" in gmtools.export(ratio_turn({}, Satisfaction=mood))
    text = gmtools.export(ratio_turn({"Private Stats": "Satisfaction"}, Satisfaction=mood))
    assert not re.search("(?i)rolled|holds on|satisfaction", text)


def test_the_gm_may_show_the_treasuries_and_is_warned_of_what_they_betray():
    secret = [{"Nation": "Andes", "Order": "upgrade economy", "Secret": "yes"}]
    shown = export_posts(ratio_turn({"Show Treasury": "yes"}), format="markdown")
    assert re.search(r"\| Cuba \|.* 100 \| 600 \|", shown.text)
    assert not shown.warnings
    (warning,) = export_posts(ratio_turn({"Show Treasury": "yes"}, secret)).warnings
    assert "secret spending" in warning.message
    for settings in ({}, {"Show Treasury": "yes", "Private Stats": "Income"}):
        assert "Treasury" not in gmtools.export(ratio_turn(settings))


def test_check_lists_all_that_would_stop_the_update(tmp_path):
    (template := tmp_path / "mine.j2").write_text("Hello\n{% if %}", "utf-8")
    given = {
        "Settings": {"Private Stats": "Incme", "Post Limit": 9, "Update Template": str(template)},
        "News": [
            {"Text": "Psst", "Seen By": "Brasil"},
            {"Text": "Long ago", "Seen By": "Gone", "Turn": 1},
            {"Text": "Soon", "Section": "Sport", "Turn": 9},
        ],
    }
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.check(busy_game(given).in_memory())
    places = sorted(re.sub(r"(?<=Settings)!B\d+$", "", p.where) for p in caught.value.problems)
    assert places == ["News!B4", "News!E2", "Settings", "Settings", "mine.j2, line 2"]


def turn_with(orders, given=None):
    rows = [{"Nation": "Cuba", "Order": "pass"}, {"Nation": "Andes", "Order": "pass"}, *orders]
    book = small_game((given or {}) | {"Orders": rows}, "combined").in_memory()
    gmtools.resolve(book)
    return book


def test_skipped_and_refused_orders_change_nothing_that_others_receive(tmp_path, everything):
    plans = [
        {"Nation": "Andes", "Order": "declare war on Cuba", "Ruling": "skip"},
        {"Nation": "Andes", "Order": "attack Havana with 3 armies", "Ruling": "succeed"},
        {"Nation": "Andes", "Order": "force Brazil to attack Panama with 1 army"},
        {"Nation": "Andes", "Order": "what is this", "Ruling": "skip"},
        {"Nation": "GM", "Order": "hand Peru to Cuba", "Ruling": "skip"},
        {"Nation": "GM", "Order": "Cuba gets Peru, 1 nuke and 3 IP; Brazil loses 9 IP"},
    ]
    one, other = (
        received(turn_with(rows), tmp_path / str(len(rows)), everything, ["Andes"])
        for rows in ([], plans)
    )
    assert differing(one, other) == []


@pytest.mark.parametrize("verb", ["move {} from Andes to Cuba", "take {} from Andes"])
def test_what_the_gm_does_with_secret_forces_shows_to_no_one(verb, tmp_path, everything):
    fleet = {"Fleet": "Ghosts", "Nation": "Andes", "Zone": "Cape Horn", "Ships": "Frigate (secret)"}
    given = {
        "Nations": [{"Nation": "Andes", "Armies": 5, "Nukes": 2, "Hidden": "3 armies, 2 nukes"}],
        "Fleets": [fleet],
    }
    books = [
        turn_with([{"Nation": "GM", "Order": verb.format(what), "Ruling": "allow"}], given)
        for what in ("2 armies", "4 armies, 2 nukes and 1 frigate")
    ]
    assert {table(book, "Orders")[-1]["Status"] for book in books} == {"done"}
    one, other = (
        received(book, tmp_path / str(n), everything, ["Andes", "Cuba"])
        for n, book in enumerate(books)
    )
    assert differing(one, other) == []


def test_private_stats_hide_only_the_orders_and_rulings_that_tell_them():
    orders = [
        {"Nation": "GM", "Order": "take 7 satisfaction from Brazil"},
        {"Nation": "GM", "Order": "grant Brazil 3 nukes"},
        {"Nation": "GM", "Order": "hand Peru to Plata"},
        {"Nation": "Andes", "Order": "ally with Plata", "Ruling": "succeed"},
    ]
    book = turn_with(orders, {"Settings": {"Private Stats": "Satisfaction, Nukes"}})
    update, briefing = (gmtools.export(book, nation=n, format="text") for n in (None, "Brazil"))
    assert "hands Peru to Plata" in update and 'rules "succeed"' in update
    for secret in ("7 satisfaction", "3 nukes"):
        assert secret in briefing and secret not in update


@pytest.mark.parametrize(
    ("seen_by", "readers"),
    [
        ("Everyone, except Brazil", ["Andes", "Plata", "Cuba"]),
        ("all but Brazil", ["Andes", "Plata", "Cuba"]),
        ("not Brazil", ["Andes", "Plata", "Cuba"]),
        ("Everyone (except Brazil, Cuba and Plata)", ["Andes"]),
        ("Andes and Cuba", ["Andes", "Cuba"]),
        ("GM, Cuba", ["Cuba"]),
    ],
)
def test_news_for_some_is_in_their_briefings_alone(seen_by, readers):
    book = resolved({"News": [{"Text": "Nightjar", "Seen By": seen_by}]})
    assert [n for n in (None, *NATIONS) if "Nightjar" in gmtools.export(book, nation=n)] == readers


@pytest.mark.parametrize(
    "seen_by",
    ["Everyone, Brazil", "not Brazil, Cuba", "all but Brasil", "Everyone?", "the West", ",", 0],
)
def test_news_whose_readers_are_in_doubt_stops_the_update(seen_by):
    with pytest.raises(gmtools.InputError, match=r"News!E2: "):
        gmtools.export(resolved({"News": [{"Text": "Nightjar", "Seen By": seen_by}]}))


@pytest.mark.parametrize(("column", "header"), [(5, "Seen Bye"), (6, "Seen By")])
def test_a_fault_in_the_headers_of_news_stops_the_update(column, header):
    book = resolved({"News": [{"Text": "Nightjar", "Seen By": "Cuba"}]})
    book.sheets["News"][1][column] = header
    with pytest.raises(gmtools.InputError, match=r"News![EF]1: "):
        gmtools.export(book)


@pytest.mark.parametrize(
    ("topic", "story"),
    [
        (Topic.REFUSAL, 'The order of Cuba to "nuke Chile" is refused.'),
        (Topic.RULING, 'The GM rules "skip" on the order to "nuke Chile" from Cuba.'),
    ],
)
def test_a_plan_that_the_first_release_stored_as_public_is_not_published(topic, story):
    stored = News(rule="TN-06", topic=topic, nation="Cuba", story=story)
    record = StageRecord(1, Stage.ECONOMY, (stored,), TurnScratch())
    assert not archive.decode(archive.encode(record)).events[0].seen_by(None)


@pytest.mark.parametrize(
    ("words", "beside"),
    [
        ({"Text": "SECRET: Nightjar"}, None),
        ({"Text": "Nightjar (GM only)"}, None),
        ({"Text": "Rain.\nNote to self: Nightjar"}, None),
        ({"Text": "[whisper=Cuba]Nightjar[/whisper]"}, None),
        ({"Headline": "For Cuba only", "Text": "Nightjar"}, None),
        ({"Text": "Nightjar"}, ("Secret", "yes")),
        ({"Text": "Nightjar"}, (None, "Cuba")),
    ],
)
def test_news_that_is_marked_private_in_the_wrong_place_waits_for_its_readers(words, beside):
    book = resolved({"News": [words]})
    sheet = book.sheets["News"]
    for number, value in enumerate(beside or (), 1):
        sheet[number].update({6: value} if value else {})
    for command in (gmtools.check, gmtools.export):
        with pytest.raises(gmtools.InputError, match=r"News!E2: "):
            command(book)
    sheet[2][5] = "Everyone"
    assert "Nightjar" in gmtools.export(book)


@pytest.mark.parametrize(
    "words",
    [
        {"Text": "Note: Nightjar has landed."},
        {"Headline": "Total", "Text": "Nightjar"},
        {"Headline": "The secret speech", "Text": "Private citizens hear of Nightjar."},
    ],
)
def test_news_is_published_whatever_word_it_starts_with(words):
    assert "Nightjar" in gmtools.export(resolved({"News": [words]}))


def test_the_gm_is_told_of_news_that_waits_for_a_later_turn():
    book = resolved({"News": [{"Turn": turn, "Text": "Dragged"} for turn in (5, 6, 7)]})
    (warning,) = export_posts(book).warnings
    assert str(warning) == "News!A3: later turns have 2 rows of news, starting here."


def test_a_renamed_news_sheet_stops_the_update():
    book = resolved({"News": [{"Text": "Nightjar"}]})
    book.sheets["Gazette"] = book.sheets.pop("News")
    with pytest.raises(gmtools.InputError, match="Gazette"):
        gmtools.export(book)
