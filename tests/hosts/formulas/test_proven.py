"""Every call that ironcalc is trusted with, tried against LibreOffice on awkward arguments."""

import os
import random

import pytest

from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.hosts.xlsx.formulas.proven import OVER_ARRAYS, RULES
from gmtools.hosts.xlsx.read_cells import NOT_KNOWN
from tests.hosts.formulas.books import agrees, saved_column, through_calc, value_in, written
from tests.support.calc import hide_from_gmtools

TRIES = int(os.environ.get("GMTOOLS_FORMULA_TRIES", "25"))
"""For each pattern."""
COLUMNS = {
    "A": [3, 1, 4, 1, 5, 9],
    "B": [0, 2, 5, 10, 20, 50],
    "C": [0.1, 0.2, -0.3, 2.675, 1.005, 16.5],
    "D": ["Peru", "chile", "Chile", "New Spain", "Côte", "Cuba"],
    "E": [None, 2, None, 0, -7, 5],
    "F": ["Peru", 3, None, "Cuba", 0, "x"],
    "G": ["3", 3, " 5", "1e1", "TRUE", "5%"],
    "H": [True, False, 1, 0, None, 2],
    "I": ['=""', "=Y9", "=1+1", '="Peru"', "=Y9", "=2*2"],
    "J": ["=1/0", 1, 2, "=NA()", 5, "Peru"],
    "K": ["COTE", "CÔTE", "Straße", "STRASSE", "P*", "Peru "],
    "L": [None] * 6,
    "M": ["Peru", "Cuba", None, "Peru", "St. Kitts", "x"],
    "N": [0.5, 1.25, 0.1, 0.2, 0.3, 7.7],
}
CELLS = [f"V!{column}{row}" for column in COLUMNS for row in range(1, 7)]
POOLS = {
    "n": "0 1 2 3 5 7 10 -1 -4 0.5 2.5 -2.5 1.005 2.675 0.285 1234.5 1E+15 (0.1+0.2) 0.3 (0.29*100)"
    " (1.1*25) (1.1*3) 3.3 (100.1-100) 0.1 (1/3) (4.35*100) (1.15*10) (-0.57*100) V!L1 V!I2 TRUE",
    "i": "0 1 1 2 2 3 4 6 7 -1 1.5 V!L1",
    "t": '"Peru" "peru" "CHILE" "Cuba" "x" "" "P*" "?eru" "Côte" "cote" "3" "TRUE" "e" "r" "Spain"'
    " V!D4 V!K3 V!K6 V!L1 V!I1 V!I2 V!M5 12 1.5"
    """ "'x" "#N/A" "=x" "+3" "1-2" "a,b" """,
    "c": '"Peru" "=chile" "<>Peru" ">2" ">=5" "<0.3" "<=0" "=3" "<>3" "<>" "" "=" "P*" ">C" "3"'
    ' "Côte" "x" "St. Kitts" 0 1 3 5 0.1 (0.1+0.2) TRUE V!L1 V!D4 V!I2 ">"&V!A1',
    "k": '1 2 3 5 0 4.5 100 -1 0.3 (0.1+0.2) "Peru" "CHILE" "Cuba" "Mars" "3" "P*" "côte" V!L1',
    "b": "TRUE FALSE 0 1 2 (1>2) (2>1) V!H1 V!L1 V!I2 V!D1",
}
POOLS = {kind: pool.replace("St. K", "St.~K").split() for kind, pool in POOLS.items()}
POOLS["c"] = [criterion.replace("~", " ") for criterion in POOLS["c"]]
POOLS["v"] = [*POOLS["n"], *POOLS["t"], *CELLS]
POOLS["r"] = [f"V!{column}1:{column}6" for column in [*COLUMNS, *"AABBDDEMN"]]
POOLS["w"] = [f"V!{column}:{column}" for column in [*COLUMNS, *"AABBDDEMN"]]
POOLS["g"] = [
    f"V!{span}"
    for span in ["A1:I6", "B1:F6", "B:F", "D1:F6", "D:I", "M1:N6", "A1:B6", "E1:I6", "A2:E2"]
]
POOLS["s"] = [*POOLS["r"], *POOLS["w"], *POOLS["g"], *POOLS["n"], *CELLS[::3], "{1,2;3,4}"]


def shapes(names, *patterns):
    """In a pattern, `@` is the name, and `~` with a letter is drawn from that pool."""
    return {name: [pattern.replace("@", name) for pattern in patterns] for name in names.split()}


CALLS = {
    **shapes("+ - * / ^ = <> < > <= >= &", "~n@~n", "~v@~v", "~t@~t", "~n@~n@~n"),
    **shapes("negative", "-~v", "-~n^2", "--~b"),
    **shapes("%", "~v%", "~n*~n%"),
    **shapes("ABS SIGN SQRT LN LOG10 EXP INT TRUNC", "@(~n)", "@(~v)", "@(~n*~n)"),
    **shapes("POWER MOD QUOTIENT CEILING FLOOR", "@(~n,~n)", "@(~n,~i)", "@(~v,~i)"),
    **shapes("ROUND ROUNDUP ROUNDDOWN", "@(~n,~i)", "@(~n*~n,0)", "@(~n/~n,~i)", "@(~v,~i)"),
    **shapes("AND OR", "@(~b,~b)", "@(~v,~b)"),
    **shapes("NOT", "@(~b)", "@(~v)"),
    **shapes("SUM AVERAGE MIN MAX MEDIAN COUNT COUNTA", "@(~s)", "@(~s,~s)"),
    **shapes("SUMPRODUCT", "@(~r,~r)", "@(~r)", "@((~r=~k)*~r)", "@(--(~r>~n),~r)", "@(~w,~w)"),
    **shapes("LARGE SMALL", "@(~r,~i)", "@(~w,~i)"),
    **shapes("RANK RANK.EQ", "@(~i,~r)", "@(~i,~w,~i)"),
    **shapes("COUNTIF", "@(~r,~c)", "@(~w,~c)", "@(~g,~c)", 'SUM(@(~r,{"Peru","Cuba",1}))'),
    **shapes("COUNTIFS", "@(~r,~c,~r,~c)", "@(~w,~c,~w,~c)", "@(~r,~c)"),
    **shapes("SUMIF AVERAGEIF", "@(~r,~c)", "@(~r,~c,~r)", "@(~w,~c,~w)", "@(~r,~c,V!A1)"),
    **shapes("SUMIFS AVERAGEIFS MAXIFS MINIFS", "@(~r,~r,~c)", "@(~w,~w,~c,~w,~c)"),
    **shapes(
        "VLOOKUP HLOOKUP", "@(~k,~g,~i,~b)", "@(~k,~g,~i)", '@(~k,~g,2,0)&"!"', "@(~k,~g,2,0)"
    ),
    **shapes("MATCH", "@(~k,~r,0)", "@(~k,~w,0)", "@(~k,~r,~i)", "@(~k,V!B1:B6)", "@(~k,{1,3,5})"),
    **shapes("CONCATENATE CONCAT", "@(~t,~v)"),
    **shapes("LEN UPPER LOWER", "@(~t)", "@(~v)"),
    **shapes("LEFT RIGHT", "@(~t)", "@(~v,~i)"),
    **shapes("MID", "@(~t,~i,~i)"),
    **shapes("SUBSTITUTE", "@(~t,~t,~t)"),
    **shapes("SEARCH FIND", "@(~t,~t)", "@(~t,~v)", "SUMPRODUCT(--ISNUMBER(@(~t,~r)))"),
    **shapes("ISNUMBER ISTEXT ISERROR ISNA", "@(~v)", "@(MATCH(~k,~r,0))", "@(~n/~n)"),
    **shapes("IF", "@(~b,~v,~v)", "@(~v,1)", '@(~b,V!L1,1)&"!"', '@(~b,~v,~v)=""'),
    **shapes("IFS", "@(~b,~v,~b,~v)"),
    **shapes("IFERROR IFNA", "@(~v,~n)", "@(~n/~n,~t)", "@(VLOOKUP(~k,~g,2,0),~n)"),
    **shapes("CHOOSE", "@(~i,~v,~v,~v)"),
    **shapes("INDEX", "@(~r,~i)", "@(~g,~i,~i)", "@(~w,MATCH(~k,~w,0))", '@(~r,~i)=""'),
    **shapes("ROWS COLUMNS", "@(~g)", "@(~w)"),
    **shapes("ROW COLUMN", "@()", "@(~v)"),
}
ARRAYS = {
    **shapes("+ - * / = <> < > <= >=", "SUMPRODUCT(1*(~r@~n))", "{=SUM(1*(~r@~r))}"),
    **shapes("negative", "SUMPRODUCT(-~r)", "{=MAX(-~r)}"),
    **shapes("COUNTIF COUNTIFS SUMIF", "SUMPRODUCT(@(~r,~r))", "SUM(@(~r,{1,5}))"),
    **shapes("SUMIFS", "SUMPRODUCT(@(~r,~r,~r))", 'SUM(@(~r,~r,{"Peru","Cuba"}))'),
    **shapes("LEN ISNUMBER ISTEXT", "SUMPRODUCT(1*@(~r))"),
    **shapes("SEARCH FIND", "SUMPRODUCT(--ISNUMBER(@(~t,~r)))"),
}


def drawn(pattern, dice):
    first, *others = pattern.split("~")
    text = first + "".join(dice.choice(POOLS[piece[0]]) + piece[1:] for piece in others)
    return text if text.startswith("{=") else f"={text}"


def test_every_rule_has_its_trials():
    assert RULES.keys() <= CALLS.keys()
    assert ARRAYS.keys() == OVER_ARRAYS


@pytest.mark.slow
def test_what_ironcalc_is_trusted_with_agrees_with_libreoffice(libreoffice, tmp_path, monkeypatch):
    dice = random.Random(TRIES)
    trials = {
        drawn(pattern, dice): (name, table is ARRAYS)
        for table in (CALLS, ARRAYS)
        for name, patterns in table.items()
        for pattern in patterns * TRIES
    }

    def fill(book):
        calls, values = book.add_worksheet("Calls"), book.add_worksheet("V")
        for row, formula in enumerate(trials):
            calls.write_formula(row, 0, formula, None, "")
        for column, cells in COLUMNS.items():
            for row, value in enumerate(cells, 1):
                if str(value).startswith("="):
                    values.write_formula(f"{column}{row}", value, None, "")
                else:
                    values.write(f"{column}{row}", value)

    data = written(fill)
    theirs = saved_column(*through_calc(libreoffice, tmp_path, data), "Calls")
    hide_from_gmtools(monkeypatch)
    grid = XlsxBook(data).read("Calls")
    ours = {
        formula: (value_in(grid, "Calls", row), theirs[row])
        for row, formula in enumerate(trials, 1)
        if grid.filled[row][1] is not NOT_KNOWN
    }
    print(f"{len(ours)} of {len(trials)} calls were trusted to ironcalc.")
    assert {formula: pair for formula, pair in ours.items() if not agrees(*pair)} == {}
    assert {trials[formula] for formula in ours} == set(trials.values())
