"""Undo, errata, and the GM's own edits between turns."""

import pytest

import gmtools
from gmtools.workbook.new_book.samples import Sample, sample_names
from tests.support.books import cells, table, type_in
from tests.support.games import ARMIES, TURN, busy_game, cell, edited, order_rows, where
from tests.support.players.sheets import header_of


def game_cells(book):
    """Start holds the last report, and the Journal what is needed for errata."""
    return {name: rows for name, rows in cells(book).items() if name not in ("Start", "Journal")}


@pytest.fixture
def book():
    return busy_game().in_memory()


def stories(book, title="Event Log"):
    return [row["Story"] for row in table(book, title)]


def named(book, title, name):
    return next(row for row in table(book, title) if name == next(iter(row.values())))


@pytest.mark.parametrize("name", sample_names())
@pytest.mark.slow
@pytest.mark.sweep(3)
def test_every_turn_of_every_sample_is_undone_and_comes_out_the_same(name):
    sample = Sample.named(name)
    book = sample.content().in_memory()
    for turn in sample.turns:
        sample.type_turn(book, turn)
        before = game_cells(book)
        gmtools.resolve(book)
        after = cells(book)
        assert not gmtools.undo(book).warnings
        undone = game_cells(book)  # A sheet or a column that the resolve added stays, empty.
        assert undone == before | {
            title: before.get(title, {}) | {1: rows[1] | before.get(title, {}).get(1, {})}
            for title, rows in undone.items()
        }
        assert gmtools.resolve(book).errata == ""
        unlike = {} if undone == before else {"Journal": None}  # It notes what a resolve adds.
        assert cells(book) | unlike == after | unlike


def test_a_file_is_undone_and_resolved_to_the_same_cells(game_xlsm):
    before = game_cells(game_xlsm)
    gmtools.resolve(game_xlsm)
    after = cells(game_xlsm)
    undone = gmtools.undo(game_xlsm)
    assert (undone.turn, undone.backup.is_file()) == (TURN, True)
    assert game_cells(game_xlsm) == before
    gmtools.resolve(game_xlsm)
    assert cells(game_xlsm) == after


def test_stages_and_turns_are_undone_one_after_another(book):
    states = []
    for until in (None, "economy", "battles", None):
        states.append(game_cells(book))
        gmtools.resolve(book, until=until, allow_empty=True)
    summaries = []
    for state in reversed(states):
        summaries.append(gmtools.undo(book).summary)
        assert game_cells(book) == state
    assert summaries[0] == "In turn 6, the expansion stage is undone."
    assert summaries[3].startswith("Turn 5 is undone")
    with pytest.raises(gmtools.InputError, match="nothing to undo"):
        gmtools.undo(book)


def test_what_was_typed_since_stays_unless_it_is_over_what_the_resolve_wrote(game_xlsx):
    gmtools.resolve(game_xlsx)
    with edited(game_xlsx) as workbook:
        nations = workbook["Nations"]
        armies, player = cell(nations, "Armies", "Andes"), cell(nations, "Player", "Cuba")
        armies.value, player.value, nations["AZ2"] = 40, "Fidelio", "my note"
        turn = cell(workbook["Settings"], "Value", "Turn")
    told = {warning.where: warning.message for warning in gmtools.undo(game_xlsx).warnings}
    assert list(told) == [where(armies), where(player)]
    assert "to 40 is set aside, and comes back when turn 5" in told[where(armies)]
    assert "stays, and now counts in turn 5" in told[where(player)]
    assert named(game_xlsx, "Nations", "Andes")["Armies"] == ARMIES["Andes"]
    assert named(game_xlsx, "Nations", "Cuba")["Player"] == "Fidelio"
    assert cells(game_xlsx)["Nations"][2][52] == "my note"
    assert cells(game_xlsx)["Settings"][turn.row][turn.column] == TURN
    gmtools.resolve(game_xlsx)
    assert named(game_xlsx, "Nations", "Andes")["Armies"] == 40


def test_a_formula_typed_over_what_the_resolve_wrote_stops_the_undo(game_xlsx):
    gmtools.resolve(game_xlsx)
    with edited(game_xlsx) as workbook:
        armies = cell(workbook["Nations"], "Armies", "Andes")
        armies.value = f"={armies.value}+0"
    before = game_xlsx.read_bytes()
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.undo(game_xlsx)
    assert [problem.where for problem in caught.value.problems] == [where(armies)]
    assert game_xlsx.read_bytes() == before


def test_rows_and_columns_may_have_been_sorted_and_moved(book):
    def in_any_order():
        return {t: sorted(map(str, map(sorted, map(dict.items, table(book, t))))) for t in titles}

    titles = set(game_cells(book)) - {"Archive"}
    for number, row in list(book.sheets["Orders"].items())[1:]:
        row[header_of(book, "Orders")["Priority"]] = number  # Or Undo would leave those it gave.
    before = in_any_order()
    gmtools.resolve(book)
    for title in titles:
        header, *rows = (row for _, row in sorted(book.sheets[title].items()))
        mirrored = [{60 - c: value for c, value in row.items()} for row in (header, *rows[::-1])]
        book.sheets[title] = {1: mirrored[0], **dict(enumerate(mirrored[1:], 4))}
    assert not gmtools.undo(book).warnings
    assert in_any_order() == before


def test_units_go_back_to_their_own_places_after_a_sort():
    def in_any_order():
        return sorted(tuple(map(str, row.values())) for row in table(book, "Forces"))

    sample = Sample.named("autumn-war")
    book = sample.content().in_memory()
    sample.type_turn(book, 1)
    gmtools.resolve(book)
    sample.type_turn(book, 2)
    before = in_any_order()
    gmtools.resolve(book)
    header, *rows = (row for _, row in sorted(book.sheets["Forces"].items()))
    book.sheets["Forces"] = dict(enumerate([header, *rows[::-1]], 1))
    assert not gmtools.undo(book).warnings
    assert in_any_order() == before


def test_orders_typed_for_the_next_turn_wait_for_it(book):
    gmtools.resolve(book)
    type_in(book, "Orders", order_rows([("Cuba", "build 1 army")]))
    assert "wait for turn 6" in gmtools.undo(book).warnings[0].message
    assert gmtools.resolve(book).errata == ""
    assert [table(book, "Orders")[-1][c] for c in ("Turn", "Status")] == [6, ""]


def test_a_changed_row_that_the_resolve_added_comes_back_as_it_was_typed(book):
    type_in(book, "Orders", order_rows([("Cuba", "build 1 frigate for Red Fleet")]))
    gmtools.resolve(book)
    book.sheets["Fleets"][2][4] = "3 Frigate"
    book.sheets["Event Log"][2][4] += " And so on."
    assert [w.where for w in gmtools.undo(book).warnings] == ["Fleets!D2", "Event Log!A2"]
    assert not table(book, "Fleets") and len(stories(book)) == 1
    gmtools.resolve(book)
    assert [(row["Fleet"], row["Ships"]) for row in table(book, "Fleets")] == [
        ("Red Fleet", "3 Frigate")
    ]


@pytest.mark.parametrize("mended_first", [False, True])
def test_mending_one_order_changes_no_other_battle_and_gives_errata(book, mended_first):
    def mend():
        book.sheets["Orders"][3][3] = "attack Peru with 4 armies"

    gmtools.resolve(book)
    battles = table(book, "Battle Log")
    mended_first and mend()
    assert not gmtools.undo(book).warnings
    mend()
    errata = gmtools.resolve(book).errata
    elsewhere = [row for row in battles if row["Place"] != "Peru"]
    assert elsewhere and elsewhere == [r for r in table(book, "Battle Log") if r["Place"] != "Peru"]
    struck, added = errata.split("Now so:")
    assert "3 armies" in struck and "4 armies" in added and "Paraguay" not in errata
    assert [row["Text"] for row in table(book, "Errata")] == list(filter(None, errata.split("\n")))


def test_errata_tell_no_secret(book):
    gmtools.resolve(book)
    gmtools.undo(book)
    type_in(book, "Orders", [{"Nation": "Cuba", "Order": "build 2 armies", "Secret": "yes"}])
    type_in(book, "Nations", [{"Nation": "Cuba", "Player": "Fidelio"}])
    assert gmtools.resolve(book).errata == ""


def test_a_rename_is_undone(book):
    type_in(book, "Orders", [{"Nation": "GM", "Order": "rename Andes to Inca"}])
    before = game_cells(book)
    gmtools.resolve(book)
    assert not gmtools.undo(book).warnings
    assert game_cells(book) == before


def test_hand_edits_are_logged_once_for_the_gm_alone_and_stand(book):
    gmtools.resolve(book)
    armies = named(book, "Nations", "Cuba")["Armies"]
    type_in(book, "Nations", [{"Nation": "Cuba", "Armies": 31}])
    type_in(book, "Territories", [{"Territory": "Ecuador", "Owner": "Cuba"}])
    type_in(book, "Diplomacy", [{"Nation": "Cuba", "Other": "Andes", "Relation": "Alliance"}])
    type_in(book, "Settings", {"Dice Secret": "a new secret"})
    for _ in range(2):
        gmtools.resolve(book, allow_empty=True)
    assert [story for story in stories(book) if story.startswith("By hand")] == [
        f"By hand, on Nations, the GM changes Armies of Cuba from {armies} to 31.",
        'By hand, on Territories, the GM changes Owner of Ecuador from blank to "Cuba".',
        "By hand, on Diplomacy, the GM adds Cuba, Andes, Alliance.",
    ]
    assert named(book, "Nations", "Cuba")["Armies"] == 31
    assert "By hand" not in gmtools.export(book, turn=TURN + 1, nation="Cuba")
    assert "By hand" in gmtools.export(book, turn=TURN + 1, gm=True)


def test_saving_with_another_program_is_no_edit_and_does_not_stop_an_undo(game_xlsx):
    before = game_cells(game_xlsx)
    gmtools.resolve(game_xlsx)
    with edited(game_xlsx):
        pass
    gmtools.resolve(game_xlsx, allow_empty=True)
    assert not [story for story in stories(game_xlsx) if story.startswith("By hand")]
    assert not gmtools.undo(game_xlsx).warnings + gmtools.undo(game_xlsx).warnings
    assert game_cells(game_xlsx) == before


def test_a_percent_cell_is_written_and_put_back_as_one(game_xlsx):
    type_in(game_xlsx, "Orders", order_rows([("Cuba", "event: Floods, satisfaction -10")]))
    with edited(game_xlsx) as workbook:
        mood = cell(workbook["Satisfaction"], "Satisfaction", "Cuba")
        mood.value, mood.number_format = 0.95, "0%"
    gmtools.resolve(game_xlsx)
    assert named(game_xlsx, "Satisfaction", "Cuba")["Satisfaction"] == 0.85
    gmtools.undo(game_xlsx)
    assert named(game_xlsx, "Satisfaction", "Cuba")["Satisfaction"] == 0.95
