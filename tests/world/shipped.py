"""The shipped world, read with nothing but the csv module."""

import csv

from gmtools import resources

FOLDER = resources.TEMPLATES / "world"


def read(name, folder=FOLDER):
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def listed(text):
    return text.split(", ") if text else []


ROWS = {row["Territory"]: row for row in read("Territories")}
LANDS = {name for name, row in ROWS.items() if row["Kind"] == "Land"}
SEAS = {name for name, row in ROWS.items() if row["Kind"] == "Sea"}
BORDERS = {name: set(listed(row["Borders"])) for name, row in ROWS.items()}
CANALS = {row["Canal"]: (row["Territory"], set(listed(row["Seas"]))) for row in read("Canals")}
OWNERS = {row["Territory"]: row["Country"] for row in read("owners-1954")}


def reachable(start, through, canals=()):
    links = [CANALS[canal][1] for canal in canals]
    found, waiting = {start}, [start]
    while waiting:
        here = waiting.pop()
        onward = BORDERS[here].union(*(link for link in links if here in link)) & through
        waiting += onward - found
        found |= onward
    return found
