"""A GM's templates and map travel inside the workbook."""

import os
import shutil

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools import excel, limits
from gmtools.actions.new_game import create
from gmtools.actions.stored_files import files_of
from gmtools.cells import SetCell
from gmtools.cli import app
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.memory_book import MemoryBook
from gmtools.workbook.packing import Records
from gmtools.workbook.sheets.logs import FilesSheet
from tests.reports.map.games import own_game, own_picture
from tests.reports.turns import published
from tests.support.books import type_in
from tests.support.campaigns import begun
from tests.support.games import game_file
from tests.support.live import LiveBook


def write(path, text, at=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    if at:
        os.utime(path, (at, at))


def mail(book, folder):
    folder.mkdir(exist_ok=True)
    return folder / shutil.copy(book, folder).rpartition(os.sep)[2]


def sheet(book, title):
    return XlsxBook(book.read_bytes()).read(title).filled


@pytest.fixture
def ann(tmp_path):
    write(tmp_path / "ann" / "own" / "my_news.j2", "Turn {{ turn }}, by Ann", at=1_700_000_000)
    settings = {"Update Template": "own\\my_news.j2"}
    gmtools.resolve(book := game_file(tmp_path / "ann" / "game.xlsx", {"Settings": settings}))
    return book


def test_a_template_goes_to_a_second_gm_and_comes_back_edited(ann, tmp_path):
    ben, before = mail(ann, tmp_path / "ben"), ann.read_bytes()
    made = gmtools.export_posts(ben)
    assert (made.text, made.warnings, ben.read_bytes()) == ("Turn 5, by Ann\n", (), before)
    assert "Wrote" in CliRunner().invoke(app, ["files", str(ben)]).output
    write(tmp_path / "ben" / "my_news.j2", "Turn {{ turn }}, by Ben")
    made = gmtools.export_posts(ben)
    assert (made.text, ben.read_bytes()) == ("Turn 5, by Ben\n", before)
    assert "run gmtools files" in made.warnings[0].message
    gmtools.undo(ben)  # Any change to the workbook takes it in.
    shutil.copy(ben, ann)
    gmtools.resolve(ann)  # Her file is the older one, and must not replace his.
    made = gmtools.export_posts(ann)
    assert made.text == "Turn 5, by Ben\n"
    assert "has a newer my_news.j2" in made.warnings[0].message
    (mine,) = gmtools.copy_files(ann).written
    assert (mine.parent.name, mine.read_text("utf-8")) == ("own", "Turn {{ turn }}, by Ben")
    assert [kept.read_text("utf-8")[-3:] for kept in mine.parent.glob("*/kept/*")] == ["Ann"]


@pytest.mark.slow
def test_a_mailed_workbook_publishes_the_same_files(tmp_path):
    write(tmp_path / "ann" / "b.j2", "Dear {{ reader }}")
    own_picture().save(tmp_path / "ann" / "own.png")
    (content := own_game()).settings["Briefing Template"] = "b.j2"
    gmtools.resolve(ann := create(tmp_path / "ann" / "game.xlsm", content), allow_empty=True)
    ben = mail(ann, tmp_path / "ben")
    assert "public/map.png" in (hers := published(ann, tmp_path / "hers"))
    assert published(ben, tmp_path / "his") == hers
    assert gmtools.map_png(ben) == gmtools.map_png(ann)
    with pytest.raises(gmtools.InputError, match="is your own map"):
        gmtools.draw_map(ben, output=tmp_path / "ben" / "own.png")


@pytest.mark.slow
def test_the_export_button_takes_a_changed_template_in(tmp_path, monkeypatch):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")
    write(tmp_path / "u.j2", "First")
    book = game_file(tmp_path / "game.xlsm", {"Settings": {"Update Template": "u.j2"}})
    live = LiveBook(book)
    excel.press("resolve_turn")
    write(tmp_path / "u.j2", "Second")
    excel.press("export_update")
    assert gmtools.export(MemoryBook(live.cells())) == "Second\n"


def test_a_file_that_has_not_changed_costs_no_edit_and_none_is_in_the_journal(ann):
    assert not [e for e in gmtools.preview(ann).lines if FilesSheet.title in e.story]
    done = gmtools.resolve(ann, allow_empty=True)
    assert FilesSheet.title not in {edit.sheet for edit in done.edits}
    gmtools.undo(ann, turn=5)
    assert len(sheet(ann, FilesSheet.title)) == 3


def stored(folder, **settings):
    """A game in memory that has taken in the files of that folder."""
    book = begun({"Settings": {name.replace("_", " "): x for name, x in settings.items()}})
    book.apply((own := files_of(book, folder)).edits())
    return book, [warning.message for warning in own.warnings]


def test_a_file_over_the_limit_is_refused_unread_and_its_old_copy_goes(tmp_path):
    write(tmp_path / "map.png", "small")
    book, _ = stored(tmp_path, Map_Image="map.png")
    os.truncate(tmp_path / "map.png", limits.STORED_PICTURE + 1)
    book.apply((own := files_of(book, tmp_path)).edits())
    assert "over the limit of 8 MB" in own.warnings[0].message
    assert files_of(book, None).index == {}


def test_a_workbook_does_not_collect_whatever_file_it_names(tmp_path):
    write(tmp_path / "diary.txt", "private")
    write(tmp_path / "game" / ".keys" / "id", "private")
    names = {"Update_Template": "../diary.txt", "Briefing_Template": ".keys/id"}
    book, warnings = stored(tmp_path / "game", **names)
    assert FilesSheet.title not in book.sheet_names()
    assert len(warnings) == 2


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("../../up.j2", "up.j2"),
        ("C:\\Users\\ann\\..\\my news.j2", "my news.j2"),
        ("/etc/.profile", "profile.j2"),
        ("run.bat", "run.j2"),
        ("con.j2", "con (nation).j2"),
        ("..", "Nation.j2"),
    ],
)
def test_a_stored_name_stays_in_the_folder_asked_for(typed, name, tmp_path):
    write(tmp_path / "a.j2", "{{ turn }}")
    book, _ = stored(tmp_path, Update_Template="a.j2")
    own = files_of(book, None)
    entry = vars(own.index["Update Template"]) | {"typed": typed}
    Records(table := own._table).append(0, "index", {"Update Template": entry})
    book.apply(table.edits())
    assert gmtools.copy_files(book, tmp_path / "out").written == (tmp_path / "out" / name,)


def test_a_stored_template_is_sandboxed_and_a_damaged_one_is_named(tmp_path):
    write(tmp_path / "a.j2", "\n{{ game.__class__.__mro__ }}")
    book, _ = stored(tmp_path, Update_Template="a.j2")
    gmtools.resolve(book, allow_empty=True)
    with pytest.raises(gmtools.InputError, match=r"a\.j2, line 2: .*unsafe"):
        gmtools.export(book)
    book.apply([SetCell(FilesSheet.title, 2, 4, "zoops")])
    with pytest.raises(gmtools.InputError, match=r"Settings!B\d+: the workbook's copy .* damaged"):
        gmtools.export(book)
    type_in(book, "Settings", {"Update Template": "b.j2"})
    with pytest.raises(gmtools.InputError, match="no folder"):
        gmtools.export(book)
