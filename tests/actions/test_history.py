"""gmtools.history."""

import re
from pathlib import Path

import pytest

import gmtools
from gmtools import history
from tests.support.books import small_game, type_in
from tests.support.games import edited


@pytest.fixture(scope="module")
def book():
    """Turns 5 to 7. Brazil gains Uruguay, and Andes builds in secret and is renamed."""
    book = small_game({"Nations": [{"Nation": "Andes", "Armies": 3}]}).in_memory()
    for rows in (
        [
            {"Nation": "Andes", "Order": "build 2 armies", "Secret": "yes"},
            {"Nation": "Brazil", "Order": "offer 2 IP to Uruguay", "Ruling": "succeed"},
        ],
        [{"Nation": "GM", "Order": "rename Andes to Inca"}],
        [{"Nation": "Cuba", "Order": "pass"}],
    ):
        type_in(book, "Orders", rows)
        gmtools.resolve(book)
    return book


def test_each_turn_has_its_rows_under_a_nations_last_name(book):
    past = history(book)
    land = past.nations.pivot(index="Turn", columns="Nation", values="Territories")
    assert land.to_dict("list") == {
        "Brazil": [3] * 3,
        "Cuba": [2] * 3,
        "Inca": [2] * 3,
        "Plata": [2] * 3,
    }
    assert past.handovers.values.tolist() == [[5, "Uruguay", "", "Brazil", "Offer"]]
    assert past.accounts.groupby(["Turn", "Nation"]).Amount.sum().eq(0).all()
    assert past.orders.query("Secret").Order.tolist() == ["build 2 armies"]
    assert past.world.DEFCON.tolist() == [2, 2, 2]
    assert past.battles.empty
    assert "Winner" in past.battles


def test_the_public_history_has_no_secret(book):
    def armies(past):
        return past.nations.query("Nation == 'Inca'").Armies.tolist()

    public = history(book, public=True)
    assert (armies(history(book)), armies(public)) == ([5, 5, 5], [3, 3, 3])
    assert (public.tables, len(public.orders), len(public.accounts)) == ({}, 0, 0)
    assert not public.events.Secret.any()


def test_the_tables_have_the_gms_own_columns_even_before_a_turn(game_xlsx):
    with edited(game_xlsx) as workbook:
        sheet = workbook["Nations"]
        sheet.cell(1, 40, "Motto")
        sheet.cell(2, 40, "Onward")
    past = history(game_xlsx)
    assert past.tables["Nations"].set_index("Nation").loc[
        "Andes", ["Armies", "Motto"]
    ].tolist() == [4, "Onward"]
    assert not {"Settings", "Archive"} & set(past.tables)
    assert past.nations.empty


def test_the_manuals_example_runs(game_xlsx, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs/developers/history.md").read_text(encoding="utf-8")
    gmtools.resolve(game_xlsx)
    monkeypatch.chdir(game_xlsx.parent)
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], {})
    assert "Andes" in capsys.readouterr().out
