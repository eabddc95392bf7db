"""A change to the rules is announced, unless it is hidden or would give a secret away."""

import pytest

import gmtools
from gmtools.core.publishing import RuleChanged
from tests.support.books import type_in
from tests.support.campaigns import begun, delete_row, game_cells, play, retype
from tests.support.games import edited, game_file

OWN = {
    "Stats": [
        {"Stat": "Stability", "Start": 50, "Max": 100, "Each Turn": "IF([At War], -3, 1)"},
        {"Stat": "Plot Heat", "Start": 7, "Seen By": "GM"},
    ],
    "Actions": [
        {"Action": "Parade", "Cost": 1, "Chance": 50, "Success": "add 5 to [Stability]"},
        {"Action": "Poison", "Cost": 2, "Chance": 33, "Secret": "yes"},
    ],
    "Events": [
        {"Event": "Harvest", "Chance": 100, "Effects": "add 1 to [Stability]"},
        {"Event": "Meteor", "If": "[Turn] = 40", "Chance": 90},
        {"Event": "Whispers", "Chance": 100, "Seen By": "GM"},
    ],
    "Modifiers": [{"Modifier": "Boom", "Applies To": "Income", "Add": 1}],
}


def under_way(given=None):
    play(book := begun(given))
    return book


def announced(book):
    events = play(book).events
    told = [e.story for e in events if isinstance(e, RuleChanged) and e.audience is None]
    assert all(story.startswith("From turn 6, ") for story in told)
    return [story.removeprefix("From turn 6, ") for story in told]


def update(book, **options):
    return " ".join(gmtools.export(book, format="text", **options).split())


def test_numbers_and_switches_are_told_with_both_values_and_notes_and_secrets_are_not():
    book = under_way()
    retype(book, "Unit Types", "Frigate", Cost=9, Aliases="tub")
    type_in(book, "Settings", {"Use DEFCON": "no", "Orders Off": "nuke", "Post Limit": 9000})
    type_in(book, "Settings", {"Next Dice Secret": "a long and private phrase", "Memo": "coup"})
    type_in(book, "Rules", {"My reminder": 12})
    type_in(book, "Settings", {"Use Expansion": "TRUE"})
    cost = begun().sheets["Unit Types"]
    old = next(row[3] for row in cost.values() if row[1] == "Frigate")
    assert announced(book) == [
        "Orders Off goes from none to nuke.",
        "Use DEFCON goes from yes to no.",
        f'the unit "Frigate" changes: Cost goes from {old} to 9.',
    ]
    assert "Changes to the rules" in (text := update(book))
    assert "Use DEFCON goes from yes to no." in text
    assert announced_again(book) == []


def announced_again(book):
    return [event for event in play(book).events if isinstance(event, RuleChanged)]


def test_a_percentage_reads_as_its_cell_shows_it(tmp_path):
    gmtools.resolve(path := game_file(tmp_path / "game.xlsx"))
    with edited(path) as workbook:
        row = next(r for r in workbook["Rules"].iter_rows() if "in percent" in str(r[4].value))
        name, old, row[2].value, row[2].number_format = row[1].value, row[2].value, 0.37, "0%"
    assert f"From turn 6, {name} goes from {old} to 37." in update(path)


def test_edits_before_the_first_turn_are_no_change():
    type_in(book := begun(), "Settings", {"Use DEFCON": "no"})
    assert announced_again(book) == []


@pytest.mark.parametrize("word", ["use defcon", "Army and Use DEFCON", "Settings", "all"])
def test_one_cell_hides_a_change_before_the_resolve_or_after_it(word):
    book = under_way()
    type_in(book, "Settings", {"Use DEFCON": "no"})
    (line,) = (x for x in gmtools.preview(book).lines if x.story.startswith("From turn"))
    assert line.seen_by == "everyone"
    (note,) = (w.message for w in gmtools.check(book).warnings if "announces" in w.message)
    assert 'write "Use DEFCON" beside Hidden Changes in Settings!B' in note
    assert "From turn 6, Use DEFCON" in update(book)
    assert "From turn" not in update(book, turn=5)
    play(book)
    type_in(book, "Settings", {"Hidden Changes": word})
    assert "Use DEFCON" not in update(book)
    assert "The rules change" not in update(book)
    gmtools.undo(book)
    assert announced(book) == []
    type_in(book, "Settings", {"Hidden Changes": ""})
    assert gmtools.correct(book, turn=6).errata == ""
    assert "Use DEFCON" not in update(book)


def test_a_change_that_is_published_ahead_is_in_that_update_alone(tmp_path):
    book = under_way()
    retype(book, "Unit Types", "Frigate", Cost=9)
    gmtools.publish(book, tmp_path)
    assert "to 9." in (tmp_path / "public" / "index.html").read_text(encoding="utf-8")
    retype(book, "Unit Types", "Cruiser", Cost=7)
    play(book)
    told = [("to 9." in text, "to 7." in text) for text in (update(book, turn=5), update(book))]
    assert told == [(True, False), (False, True)]
    assert gmtools.correct(book, turn=6).errata == ""


def test_undo_and_correct_tell_a_change_once_and_in_its_own_turn():
    book = under_way()
    retype(book, "Unit Types", "Frigate", Cost=9)
    play(book)
    play(book)
    before = game_cells(book)
    assert gmtools.correct(book, turn=5).errata == ""
    assert game_cells(book) == before
    assert ["From turn" in update(book, turn=turn) for turn in (5, 6, 7)] == [False, True, False]
    gmtools.undo(book, turn=6)
    retype(book, "Unit Types", "Frigate", Cost=8)
    struck, added = gmtools.resolve(book).errata.split("Now so")
    assert "to 9." in struck
    assert "to 8." in added


def test_of_the_gms_own_rules_numbers_are_quoted_and_formulas_are_not():
    book = under_way(OWN)
    retype(book, "Stats", "Stability", Max=80, Each_Turn="IF([At War], -7, 1)")
    retype(book, "Actions", "Parade", Cost=3, Success="add 9 to [Stability]", Story="Bands play")
    retype(book, "Events", "Harvest", Chance=60)
    retype(book, "Modifiers", "Boom", Add=2)
    mole = {"Modifier": "Mole", "Applies To": "Attack", "Add": 'IF([Nation] = "Cuba", 1, 0)'}
    type_in(book, "Modifiers", [mole])
    assert announced(book) == [
        'the stat "Stability" changes: Max goes from 100 to 80; Each Turn is rewritten.',
        'the action "Parade" changes: Cost goes from 1 to 3; Success is rewritten.',
        'the event "Harvest" changes: Chance goes from 100 to 60.',
        "the game has a new modifier to Attack.",
        'the modifier "Boom" changes: Add goes from 1 to 2.',
    ]
    retype(book, "Stats", "Stability", Seen_By="GM")
    assert "Max goes" not in update(book, turn=6)


@pytest.mark.parametrize("shown", ["no", "yes"])
def test_what_is_secret_is_never_announced(shown):
    book = under_way(OWN | {"Settings": {"Show Formulas": shown}})
    retype(book, "Stats", "Plot Heat", Start=8, Max=9)
    type_in(book, "Stats", [{"Stat": "Doom", "Seen By": "GM"}])
    retype(book, "Actions", "Poison", Cost=4, Chance=44, Success="add 1 to [Stability]")
    retype(book, "Actions", "Parade", Failure="add 1 to [Nation.plot heat]")
    delete_row(book, "Events", "Whispers")
    retype(book, "Events", "Harvest", Seen_By="Owner", Chance=5)
    type_in(book, "Events", [{"Event": "Rot", "Story": "-"}])
    type_in(book, "Modifiers", [{"Modifier": "Fear", "Applies To": "Attack", "Add": "[Doom]"}])
    assert announced(book) == []


def test_an_event_is_a_surprise_until_it_has_happened_unless_formulas_are_shown():
    book = under_way(OWN)
    retype(book, "Events", "Meteor", If="[Turn] = 30")
    assert "Meteor" not in update(book)
    type_in(book, "Settings", {"Show Formulas": "yes"})
    assert announced(book) == [
        'the event "Meteor" changes: If goes from "[Turn] = 40" to "[Turn] = 30".'
    ]


def test_a_pack_is_one_line_and_so_are_many_new_rows():
    book = under_way()
    gmtools.add_rules(book, "stability", "tech")
    type_in(book, "Actions", [{"Action": f"Fair {letter}"} for letter in "ABCDE"])
    type_in(book, "Settings", {"Hidden Changes": "Fair C"})
    assert announced(book) == [
        'the game has the rules of the pack "Stability and revolt".',
        'the game has the rules of the pack "A tech tree".',
        'the game has 4 new actions: "Fair A", "Fair B", "Fair D" and "Fair E".',
    ]


def test_an_older_template_finds_the_changes_among_the_rulings(tmp_path):
    type_in(book := under_way(), "Settings", {"Use DEFCON": "no"})
    (old := tmp_path / "old.j2").write_text("{{ summary.rulings | join }}", encoding="utf-8")
    assert update(book, template=old) == "From turn 6, Use DEFCON goes from yes to no."
