"""A CSV file of nations or territories, however it was saved."""

import csv
import io

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.actions.buttons import press
from gmtools.actions.import_csv import import_csv
from gmtools.cli import app
from gmtools.hosts.calc_book import CalcBook
from tests.support import strict
from tests.support.books import cells, small_game, table
from tests.support.games import edited
from tests.support.kept import PROVINCES

ROWS = [
    ["Country", "Color", "Army", "Morale", "Alliance", "Aliases", "Population"],
    ["Côte d'Azur", "blue", "1,200", "85%", "Entente", "Nice; Riviera", "40"],
    ["São Tomé", "", "3", "", "", "", "=1+1"],
    ["andes", "", "9", "70", "", "", ""],
]


def written(rows=ROWS, separator=",", end="\r\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def imported(tmp_path, data, **options):
    (file := tmp_path / "list.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    book = small_game(preset="combined").in_memory()
    return book, import_csv(book, file, **options)


def test_new_names_are_added_and_known_ones_updated(tmp_path):
    book, done = imported(tmp_path, written())
    assert done.summary == "Nations: 2 rows added and 1 changed." and not done.to_mend
    rows = {row["Nation"]: row for row in table(book, "Nations")}
    azur = rows["Côte d'Azur"]
    assert (azur["Armies"], azur["Aliases"], azur["Population"]) == (1200, "Nice, Riviera", 40)
    assert (rows["Andes"]["Armies"], rows["Andes"]["Capital"]) == (9, "Chile")
    assert rows["São Tomé"]["Population"] == "=1+1"
    moods = {row["Nation"]: row["Satisfaction"] for row in table(book, "Satisfaction")}
    assert (moods["Côte d'Azur"], moods["Andes"]) == (85, 70)
    assert [(b["Bloc"], b["Leader"]) for b in table(book, "Blocs")] == [("Entente", "Côte d'Azur")]
    before = cells(book)
    assert "no rows added and 0 changed" in import_csv(book, tmp_path / "list.csv").summary
    assert cells(book) == before


ENCODINGS = ("utf-8-sig", "utf-16", "utf-32", "cp1252")
FORMS = {
    **{encoding: written().encode(encoding) for encoding in ENCODINGS},
    **{repr(separator): written(separator=separator) for separator in ";\t|"},
    **{repr(end): written(end=end) for end in ("\n", "\r", "\r\r\n")},
    "declared": "sep=;\n" + written(separator=";"),
    "titled": "The nations, as of May\n\n" + written([ROWS[0], [], *ROWS[1:], ["Total", "", "9"]]),
    "padded": written([[f" {value}\u00a0" for value in row] + ["", ""] for row in ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_like_the_clean_file(tmp_path, form):
    assert cells(imported(tmp_path, FORMS[form])[0]) == cells(imported(tmp_path, written())[0])


@pytest.mark.parametrize("encoding", ["mac_roman", "cp850", "utf-16-be"])
def test_any_other_encoding_can_be_named(tmp_path, encoding):
    book, _ = imported(tmp_path, written().encode(encoding), encoding=encoding)
    assert cells(book) == cells(imported(tmp_path, written())[0])


def test_another_script_in_an_old_encoding_is_not_guessed_at(tmp_path):
    data = "Nation\nПольша\n".encode("cp1251")
    with pytest.raises(gmtools.InputError, match="--encoding"):
        imported(tmp_path, data)
    book, _ = imported(tmp_path, data, encoding="cp1251")
    assert table(book, "Nations")[-1]["Nation"] == "Польша"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "no header row"),
        ("Realm,Army\nA,1\n", "--map"),
        (
            "Nation,Army\nA,1\nB,2\nC,x\na,1\n,4\n",
            "(?s)line 5: a is also on line 2.*line 6.*line 4",
        ),
        ("Nation,Aliases\nA,B,C\n", "line 2: more values than headers"),
        ('Nation,Aliases\nA,"B\nC,D\n', "line 2: a quotation mark"),
        ("Nation,Army,army\nA,1,2\n", "two columns"),
        ("Nation\n" + "".join(f"N{n}\n" for n in range(2001)), "limit of 2,000"),
        ("PK\x03\x04", "This is a workbook"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_gets_advice(tmp_path, text, advice):
    with pytest.raises(gmtools.InputError, match=advice):
        imported(tmp_path, text)


@pytest.mark.parametrize("figures", [("2", "lots"), ("1.23E+03", "3.00E+02"), ("about 2", "3")])
def test_figures_that_cannot_be_read_stop_the_import_and_are_not_set_aside(tmp_path, figures):
    text = "Territory,Garrison\nPeru,{}\nEcuador,{}\n".format(*figures)
    with pytest.raises(gmtools.InputError, match=r"line [23]: Garrison: "):
        imported(tmp_path, text)
    book, _ = imported(tmp_path, text, mapping={"Garrison": "none"})
    assert {row["Garrison"] for row in table(book, "Territories")} == {""}


def test_a_column_that_only_shares_our_name_is_kept_as_their_own(tmp_path):
    book, _ = imported(tmp_path, "Realm,Capital,Class\nAndes,Lima,A\n", mapping={"Nation": "Realm"})
    andes = table(book, "Nations")[0]
    assert (andes["Capital"], andes["Capital (imported)"]) == ("Chile", "Lima")
    assert andes["Class (imported)"] == "A"


def test_a_game_is_started_from_two_files(tmp_path):
    land, nations, book = (tmp_path / name for name in ("land.csv", "who.csv", "land.xlsx"))
    land.write_text(written(PROVINCES, ";"), encoding="utf-16")
    nations.write_text("Country,Army\nAndes,4\n", encoding="utf-8")
    for command in (["adopt", land], ["import", book, nations], ["resolve", book, "--allow-empty"]):
        result = CliRunner().invoke(app, list(map(str, command)))
        assert result.exit_code == 0 and "Mend" not in result.output, result.output
    assert table(book, "Nations")[0].items() >= {"Nation": "Andes", "Territories": 2}.items()
    assert len(table(book, "Territories")) == 6 and not strict.faults(book.read_bytes())


def test_the_button_lists_the_files_beside_the_workbook_and_enters_the_chosen(game_xlsx):
    def pressed():
        host = CalcBook(game_xlsx.read_bytes(), game_xlsx)
        report = press(host, "import_csv", lambda _: True)
        game_xlsx.write_bytes(host.data)
        return report

    assert "no CSV file" in pressed().notes[0].message
    game_xlsx.with_name("bad.csv").write_text("Nation,Army\nAndes,1\nBrazil,lots\n")
    game_xlsx.with_name("new.csv").write_text("Turn 3,Andes,Ica\nPlayer,al,bo\nArmy,8,-\n")
    assert pressed().headline == "No file is chosen yet."
    assert [row["CSV File"] for row in table(game_xlsx, "Import")] == ["bad.csv", "new.csv"]
    with edited(game_xlsx) as book:
        book["Import"]["B2"] = book["Import"]["B3"] = "yes"
    before = table(game_xlsx, "Nations")
    assert str(pressed().notes[0]).startswith("Import!A2: bad.csv: line 3: Armies:")
    assert table(game_xlsx, "Nations") == before
    with edited(game_xlsx) as book:
        book["Import"]["B2"] = None
    assert pressed().headline == "Nations: 1 row added and 1 changed."
    rows = {row["Nation"]: (row["Player"], row["Armies"]) for row in table(game_xlsx, "Nations")}
    assert (rows["Andes"], rows["Ica"]) == (("al", 8), ("bo", ""))
    assert [row["Import"] for row in table(game_xlsx, "Import")] == ["", ""]
