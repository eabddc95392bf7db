"""One invented game, kept by hand in each of the ways that GMs lay a workbook out."""

import xlsxwriter

NATIONS = [
    ["Country", "Player", "Army", "Morale", "Income", "GDP"],
    ["Andes", "ana", 4, 90, 7, 120],
    ["Brazil", "bo", 2, 85, 1, 300],
    ["Plata", "cy", 3, 100, 3, 210],
]
LAND = [
    ["Province", "Type", "Country", "Neighbors"],
    ["Chile", "Land", "Andes", "Bolivia; Peru; Argentina"],
    ["Bolivia", "Land", "Andes", "Peru; Bahia"],
    ["Bahia", "Land", "Brazil", "South Atlantic"],
    ["Argentina", "Land", "Plata", "South Atlantic"],
    ["Peru", "Land", None, None],
    ["South Atlantic", "Sea", None, None],
]
TITLE = [["The Andean Game - Turn 6"]]


def turned(rows):
    return [list(line) for line in zip(*rows, strict=True)]


def dashed(rows):
    return [[cell or ("-", "n/a", "—")[n % 3] for n, cell in enumerate(row)] for row in rows]


def total(label, first, last):
    return [
        label,
        None,
        *(
            (f"=SUM({c}{first}:{c}{last})", sum(row[n] for row in NATIONS[1:]))
            for n, c in enumerate("CDEF", 2)
        ),
    ]


_TWO_ROWS = [
    ["Country", "Played", "Forces", "Home front", "Economy", None],
    [None, "by", "Army", "Morale", "Income", "GDP"],
]
_SECTIONS = [NATIONS[0], ["GREAT POWERS"], *NATIONS[1:3], [], ["The rest"], NATIONS[0], NATIONS[3]]
_BY_OWNER = [LAND[0], ["West"], *LAND[1:3], ["East"], *LAND[3:]]

LAYOUTS = {
    "plain": {"Game": {"A1": TITLE, "A3": NATIONS}, "Map": {"A1": LAND}},
    "across": {"Game": {"A1": TITLE, "A3": turned(NATIONS)}, "Map": {"A1": turned(LAND)}},
    "across with a bare corner": {
        "Turn 6": {"B2": turned([[None, *NATIONS[0][1:]], *NATIONS[1:]])},
        "Sheet2": {"A1": LAND},
    },
    "stacked": {"Game": {"A1": TITLE, "A3": NATIONS, "A9": [["PROVINCES"]], "A10": LAND}},
    "stacked far down": {
        "Game": {
            "A1": [["Turn:", 6]],
            "A3": LAND,
            "A70": NATIONS,
            "A77": [["Tech", "Price"], ["Jets", 40]],
        }
    },
    "across above a list": {"Game": {"A1": TITLE, "A2": turned(NATIONS), "A10": LAND}},
    "side by side": {"Game": {"A1": TITLE, "A3": NATIONS, "H2": LAND}},
    "side by side, nations last": {"Game": {"A1": TITLE, "A3": LAND, "F3": NATIONS}},
    "two-row header": {
        "Game": {
            "A1": TITLE,
            "A2": [*_TWO_ROWS, *NATIONS[1:]],
            "merged": ["A1:F1", "A2:A3", "E2:F2"],
        },
        "Map": {"A1": LAND},
    },
    "sections": {
        "Game": {"A1": TITLE, "A3": _SECTIONS, "merged": ["A4:F4"]},
        "Map": {"A1": _BY_OWNER},
    },
    "totals": {
        "Game": {
            "A1": TITLE,
            "A3": [
                *NATIONS,
                [],
                total("South America", 4, 6),
                ["Put together", None, 9, None, 11, 630],
            ],
        },
        "Map": {"A1": LAND},
    },
    "dashes": {
        "Game": {
            "A1": TITLE,
            "A3": dashed(
                [
                    [*row, *more]
                    for row, more in zip(
                        NATIONS, [["Nukes", "Alliance", "Capital"], *[[0] * 3] * 3], strict=True
                    )
                ]
            ),
        },
        "Map": {"A1": dashed(LAND)},
    },
}


def laid_out(path, sheets):
    """`sheets` has blocks of rows by their first cells. A pair is a formula and its value."""
    with xlsxwriter.Workbook(path) as book:
        for title, blocks in sheets.items():
            sheet = book.add_worksheet(title)
            for area in blocks.get("merged", ()):
                sheet.merge_range(area, None, book.add_format({"bold": True}))
            for corner, rows in ((at, rows) for at, rows in blocks.items() if at != "merged"):
                top, left = xlsxwriter.utility.xl_cell_to_rowcol(corner)
                for row, cells in enumerate(rows, top):
                    for column, cell in enumerate(cells, left):
                        if isinstance(cell, tuple):
                            sheet.write_formula(row, column, cell[0], None, cell[1])
                        elif cell is not None:
                            sheet.write(row, column, cell)
    return path
