"""Records on the hidden sheets, each compressed against that of the turn before."""

import random

import pytest

from gmtools.problems import Findings, InputError
from gmtools.workbook.memory_book import MemoryBook
from gmtools.workbook.packing import Records
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.table import Tables

NOISE = random.Random(1).randbytes(12_000).hex()
DATA = 4


def records_of(book):
    return Records(Tables(book, Findings()).open(Archive, whole=False))


def book_of(turns):
    book = MemoryBook({})
    for turn in turns:
        table = Tables(book, Findings()).open(Archive, whole=False)
        Records(table).append(turn, "economy", [turn, NOISE])
        book.apply(table.edits())
    return book


def rows_of_turn(book, turn):
    return [row for row in book.sheets["Archive"].values() if row[1] == turn]


def test_every_record_reads_back_even_where_turns_were_played_again():
    turns = [*range(1, 24), 22, 5, 6]
    read = [record.decode(tuple[int, str]) for record in records_of(book_of(turns))]
    assert read == [(turn, NOISE) for turn in reversed(turns)]


def test_what_a_turn_shares_with_the_one_before_is_stored_once_in_ten_turns():
    book = book_of(range(1, 22))
    size = {n: sum(len(row[DATA]) for row in rows_of_turn(book, n)) for n in range(1, 22)}
    assert [turn for turn in size if size[turn] > 200] == [1, 10, 20]


def test_damage_names_its_cell_and_reaches_no_record_that_is_written_later():
    book = book_of(range(1, 4))
    rows_of_turn(book, 1)[0][DATA] = "yAAAA"
    with pytest.raises(InputError, match=rf"Archive!D{book.last_row('Archive')}: .* damaged"):
        records_of(book).last.decode(list)
    table = Tables(book, Findings()).open(Archive, whole=False)
    Records(table).append(4, "economy", "whole")
    book.apply(table.edits())
    assert records_of(book).last.decode(str) == "whole"
