"""The Inbox sheet, filled as a spreadsheet pastes."""

import pytest

import gmtools
from gmtools.cells import error_value
from tests.support.books import cells, table

NATION, ADD, READ, POST = 1, 2, 3, 4


def paste(book, row, text, nation=None):
    """A line to a row, and a cell for each tab."""
    for number, line in enumerate(text.split("\n"), row):
        spread = {POST + n: cell for n, cell in enumerate(line.split("\t")) if cell}
        book.sheets["Inbox"].setdefault(number, {}).update(spread)
    if nation:
        book.sheets["Inbox"][row][NATION] = nation


def standing(book):
    rows = table(book, "Orders")
    return [f"{r['Nation'][:3]}: {r['Read As']}" for r in rows if not r["Status"]]


def test_posts_in_one_cell_and_down_many_are_read_once(book):
    book.sheets["Inbox"][2] = {NATION: "condor", POST: "=== ORDERS ===\n+2 armies\nnuke Peru"}
    paste(book, 3, "Item\tQty\nFrigate\t2\nTotal\t2\n\nSECRET:\nbuild a nuke", "Brazil")
    gmtools.read_inbox(book)
    assert standing(book) == [
        "And: build 2 armies",
        "And: nuke Peru",
        "Bra: build 2 frigates",
        "Bra: note",
        "Bra: build 1 nuke",
    ]
    before = cells(book)
    assert gmtools.read_inbox(book).summary.startswith("Nothing new")
    assert cells(book) == before


def test_a_thread_needs_no_nation_even_below_a_post_that_was_read(book):
    paste(book, 2, "pass", "Plata")
    gmtools.read_inbox(book)
    paste(book, 3, "== Andes ==\nbuild 1 army\n\n== Brazil ==\nnuke Peru")
    gmtools.read_inbox(book)
    assert standing(book) == ["Pla: note", "And: build 1 army", "Bra: nuke Peru"]


def test_a_thread_right_below_an_unread_post_is_no_part_of_it(book):
    book.sheets["Inbox"][2] = {NATION: "Plata", POST: "Orders\nnuke Iraq"}
    book.sheets["Inbox"][3] = {POST: "== Andes ==\nbuild 1 army\n== Brazil ==\nnuke Peru"}
    gmtools.read_inbox(book)
    assert standing(book) == ["Pla: nuke Iraq", "And: build 1 army", "Bra: nuke Peru"]


def test_a_nation_filled_down_is_one_post_and_add_keeps_it(book):
    paste(book, 2, "build 1 army", "Andes")
    paste(book, 3, "nuke Peru", "Andes")
    paste(book, 4, "nuke Iraq", "Andes")
    book.sheets["Inbox"][4][ADD] = "yes"
    gmtools.read_inbox(book)
    assert standing(book) == ["And: build 1 army", "And: nuke Peru", "And: nuke Iraq"]


@pytest.mark.parametrize("word", ["replace", "no"])
def test_the_add_column_can_say_replace(book, word):
    paste(book, 2, "build 1 army", "Andes")
    gmtools.read_inbox(book)
    paste(book, 3, "nuke Peru", "Andes")
    book.sheets["Inbox"][3][ADD] = word
    gmtools.read_inbox(book)
    assert standing(book) == ["And: nuke Peru"]


def test_a_post_that_is_changed_after_reading_is_read_again_whole(book):
    paste(book, 2, "build 1 army\nnuke Peru", "Andes")
    gmtools.read_inbox(book)
    paste(book, 3, "nuke Iraq")
    gmtools.read_inbox(book)
    assert standing(book) == ["And: build 1 army", "And: nuke Iraq"]


def test_what_is_left_of_last_turns_post_is_never_taken_for_orders(book):
    paste(book, 2, "build 1 army\nnuke Peru", "Andes")
    gmtools.read_inbox(book)
    gmtools.resolve(book)
    paste(book, 2, "build 1 frigate")
    with pytest.raises(gmtools.InputError, match="Inbox!D2: this was pasted over"):
        gmtools.read_inbox(book)
    paste(book, 3, "nuke Iraq")
    gmtools.read_inbox(book)
    assert standing(book) == ["And: build 1 frigate", "And: nuke Iraq"]


def test_every_problem_is_listed_and_nothing_is_written(book):
    paste(book, 2, "build 1 army")
    paste(book, 3, "pass", "Atlantis")
    before = cells(book)
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.read_inbox(book)
    assert [problem.where for problem in caught.value.problems] == ["Inbox!D2", "Inbox!A3"]
    assert cells(book) == before


def test_a_line_that_became_a_formula_is_not_passed_over(book):
    book.sheets["Inbox"][2] = {NATION: "Andes", POST: error_value("#NAME?")}
    with pytest.raises(gmtools.InputError, match=r"Inbox!D2: .* formula"):
        gmtools.read_inbox(book)


def test_a_workbook_with_no_inbox_is_given_one(book):
    del book.sheets["Inbox"]
    gmtools.read_inbox(book)
    assert list(book.sheets["Inbox"][1].values()) == ["Nation", "Add", "Read", "Post"]
