"""gmtools demo, on real files."""

import re

import openpyxl
import pytest
from PIL import Image
from typer.testing import CliRunner

import gmtools
from gmtools.cli import app
from gmtools.core.events import Battle, Bid
from gmtools.workbook.new_book.samples import Sample
from tests.samples.replay import replay, same, stored_files
from tests.support.books import cells, sample_file, table, type_in


def run(*arguments):
    return CliRunner().invoke(app, ["demo", *map(str, arguments)])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return gmtools.demo(tmp_path_factory.mktemp("demo"))


@pytest.mark.slow
def test_the_demo_has_a_little_of_everything(made):
    events = made.resolution.events
    battles = [event for event in events if isinstance(event, Battle)]
    assert 10 <= len(table(made.book, "Nations")) <= 14
    assert {"Land", "Sea"} <= {b.theatre for b in battles if b.defender.nations}
    assert any(not battle.defender.nations for battle in battles)
    assert any(isinstance(event, Bid) for event in events)
    refused = [row["Order"] for row in table(made.book, "Orders") if row["Status"] == "refused"]
    assert refused == ["declare war on the Arab Federation"]


def as_any_copy_has_it(text):
    """Each copy of a sample rolls its next turn on a secret of its own."""
    return re.sub(r"(commitment for turn \d+: |checksum )\w+", r"\1", text)


def test_the_demo_is_published(made):
    assert "[TABLE]" in "".join(path.read_text(encoding="utf-8") for path in made.updates)
    pages = (
        made.page.read_text(encoding="utf-8"),
        stored_files("demo")["public/index.html"].decode(),
    )
    assert same("index.html", *(as_any_copy_has_it(page).encode() for page in pages))
    with Image.open(made.map) as picture:
        assert (0xC0, 0x39, 0x2B) in {
            colour for _, colour in picture.convert("RGB").getcolors(2**24)
        }


@pytest.mark.slow
def test_the_command_names_each_file_and_spares_an_earlier_demo(tmp_path):
    (tmp_path / "demo.xlsm").write_bytes(b"played on")
    result = run(tmp_path)
    assert result.exit_code == 0
    for name in ("demo-2.xlsm", "demo-2-published/turn-7/public/map.png"):
        assert (tmp_path / name).is_file()
        assert str(tmp_path / name) in result.stdout
    assert (tmp_path / "demo.xlsm").read_bytes() == b"played on"


def test_calc_gets_a_demo_with_no_macros_to_lose(tmp_path):
    assert run(tmp_path, "--xlsx", "--unresolved").exit_code == 0
    (book,) = tmp_path.iterdir()
    assert book.name == "demo.xlsx" and b"vbaProject" not in book.read_bytes()
    assert "14 of 14" in cells(book)["Start"][2].values()
    assert gmtools.resolve(book).turn == 7


@pytest.mark.slow
def test_a_sample_is_rebuilt_at_any_turn(tmp_path):
    assert run(tmp_path, "--sample", "cold-war-1960", "--turn", 3, "--unresolved").exit_code == 0
    (book,) = tmp_path.iterdir()
    assert gmtools.resolve(book).turn == 3
    later, _ = replay("cold-war-1960")
    type_in(book, "Settings", {"DEFCON": 2})  # As the sample's GM does next.
    updates = gmtools.export(book), gmtools.export(later, turn=3)
    assert as_any_copy_has_it(updates[0]) == as_any_copy_has_it(updates[1])


def test_an_unknown_sample_or_turn_writes_nothing(tmp_path):
    assert run(tmp_path, "--sample", "../demo").exit_code == 2
    result = run(tmp_path, "--turn", 2)
    assert (result.exit_code, "has no turn 2. Use 7." in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


def test_a_ruling_on_an_order_that_was_not_posted_is_reported(tmp_path):
    files = {
        "game.toml": 'preset = "iotcw"\n[settings]\n"Dice Secret" = "test"',
        "Nations.csv": "Nation\nPeru",
        "orders/turn-1.txt": "== Peru ==\nbuild 1 army",
        "gm/turn-1.toml": '[Rulings.Peru]\n"build 2 armies" = "skip"',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    sample = Sample(tmp_path)
    with pytest.raises(gmtools.InputError, match="Peru has no order"):
        sample.type_turn(sample.content().in_memory(), 1)


def test_a_copy_edited_with_openpyxl_resolves_its_next_turn(made, tmp_path):
    workbook = openpyxl.load_workbook(made.book, keep_vba=True)
    workbook["Orders"].append([None, "Brazil", "build 2 armies"])
    workbook.save(copy := tmp_path / "copy.xlsm")
    assert gmtools.resolve(copy).summary == "Turn 8 is resolved. Orders: 1 done."


@pytest.mark.slow
def test_a_copy_saved_by_libreoffice_resolves_its_next_turn(libreoffice, tmp_path):
    book = sample_file(tmp_path / "demo.xlsx")
    gmtools.resolve(book)
    (copy,) = libreoffice.convert([book], tmp_path / "saved")
    expected = gmtools.resolve(book, allow_empty=True)
    assert gmtools.resolve(copy, allow_empty=True).events == expected.events
    assert expected.turn == 8
