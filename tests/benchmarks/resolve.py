"""Times `gmtools resolve` beside a bare openpyxl load and save, on invented games.

    python -m tests.benchmarks.resolve [--runs N] [--keep DIR] [usual] [wide] [played]

Each figure is the least CPU time, and the peak memory, of a whole process. Linux and macOS only.
"""

import argparse
import compileall
import json
import random
import shutil
import subprocess
import sys
import tempfile
from itertools import count, cycle, islice
from pathlib import Path

import gmtools
from gmtools import resources
from gmtools.actions.new_game import create
from gmtools.hosts import files
from gmtools.workbook.new_book.content import from_preset, read_csv
from gmtools.workbook.sheets import LOG_SHEETS
from gmtools.workbook.sheets.world import Territories
from tests.benchmarks import played_games
from tests.support.books import records

GAMES = {"usual": (1, 10_000), "wide": (10, 10_000)}
"""Copies of the world, each with 25 nations and 150 orders; and log rows."""
TURNS = (2, 40, 100)
"""Those at which the played game is timed."""
BASELINE = "import sys, openpyxl; openpyxl.load_workbook(sys.argv[1]).save(sys.argv[1])"
READ_WITH_OPENPYXL = """
import sys, openpyxl
book = openpyxl.load_workbook(sys.argv[1], read_only=True)
for sheet in book:
    if not sheet.title.endswith(" Log"):
        rows = list(sheet.iter_rows(values_only=True))
"""
READ_WITH_OURS = """
import pathlib, sys
from gmtools.hosts.xlsx.book import XlsxBook
book = XlsxBook(pathlib.Path(sys.argv[1]).read_bytes())
for name in book.sheet_names():
    if not name.endswith(" Log"):
        rows = book.read(name).filled
"""
# A child starts with its parent's peak memory, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print([used.ru_utime + used.ru_stime, used.ru_maxrss / megabyte])
"""
JOBS = {
    "gmtools resolve": ["-m", "gmtools", "resolve"],
    "openpyxl load and save": ["-c", BASELINE],
    "read all but logs, ours": ["-c", READ_WITH_OURS],
    "read all but logs, openpyxl": ["-c", READ_WITH_OPENPYXL],
}


def world(suffix):
    rows = read_csv(resources.TEMPLATES / "world" / "Territories.csv", Territories)
    return {
        row["Territory"] + suffix: {
            "Territory": row["Territory"] + suffix,
            "Kind": row.get("Kind"),
            "Borders": ", ".join(b + suffix for b in row.get("Borders", "").split(", ") if b),
        }
        for row in rows
    }


def add_world(content, suffix, dice):
    places = world(suffix)
    land = [name for name, row in places.items() if row["Kind"] != "Sea"]
    inland = {n: [b for b in places[n]["Borders"].split(", ") if b in land] for n in land}
    capitals = dice.sample([name for name in land if len(inland[name]) >= 3], 25)
    nations = [f"Union of {capital}" for capital in capitals]
    for nation, capital, other in zip(nations, capitals, nations[1:] + nations[:1], strict=True):
        places[capital]["Owner"] = nation
        first, second, third = dice.sample(inland[capital], 3)
        orders = ["build 2 armies", f"offer 2 IP to {first}", f"give 1 IP to {other}"]
        orders += [f"attack {target} with 3 armies" for target in (second, third)]
        orders.append(f"ally with {other}")
        content.merge("Nations", [{"Nation": nation, "Capital": capital, "Armies": 8}])
        content.merge("IP", [{"Nation": nation, "Bonus": 10}])
        content.merge("Orders", [{"Nation": nation, "Order": order} for order in orders])
    content.merge("Territories", list(places.values()))


def make_game(path, worlds, log_rows):
    """The logs repeat one played turn, with each story made unlike the others."""
    content, dice = from_preset("combined", blank=True), random.Random(1)
    content.settings["Dice Secret"] = "benchmark"
    for number in range(worlds):
        add_world(content, f" {'ABCDEFGHIJ'[number]}x" if worlds > 1 else "", dice)
    gmtools.resolve(played := content.in_memory())
    rows = [(log, row) for log in LOG_SHEETS for row in records(played.read(log.title).filled)]
    dice.shuffle(rows)
    for number, (log, row) in zip(count(), islice(cycle(rows), log_rows)):
        story = f"{row[log.story.name]} ({number})"
        filled = {name: value for name, value in row.items() if value != ""}
        content.tables.setdefault(log.title, []).append({**filled, log.story.name: story})
    return create(path, content)


def measure(job, book, runs):
    results = []
    for _ in range(runs):
        copy = shutil.copy(book, book.with_name("copy.xlsx"))
        command = [sys.executable, "-c", MEASURE, sys.executable, *job, copy]
        results.append(json.loads(subprocess.check_output(command)))
    return min(results)


def time_game(name, folder, runs):
    book = folder / f"{name}.xlsx"
    if not book.exists():
        make_game(book, *GAMES[name])
    results = {title: measure(job, book, runs) for title, job in JOBS.items()}
    baseline = results["openpyxl load and save"][0]
    for title, (seconds, megabytes) in results.items():
        figures = f"{seconds:6.2f} s {seconds / baseline:5.2f} x {megabytes:5.0f} MB"
        print(f"{name:6}{title:29}{figures}", flush=True)


def time_played_game(folder, runs):
    """The turns take turns, so that a busy spell on the machine falls on all alike."""
    books = played_games.play(folder, TURNS)
    for verb in ("resolve", "check", "undo"):
        job = ["-m", "gmtools", verb]
        rounds = [[measure(job, book, 1) for book in books.values()] for _ in range(runs)]
        best = [min(results) for results in zip(*rounds, strict=True)]
        for turn, (seconds, megabytes) in zip(books, best, strict=True):
            figures = f"{seconds:6.2f} s {seconds / best[0][0]:5.2f} x {megabytes:5.0f} MB"
            print(f"{verb:8}turn {turn:<4}{figures}", flush=True)
    for turn, book in books.items():
        seconds, _ = measure(JOBS["openpyxl load and save"], book, 1)
        print(f"turn {turn:<4}{book.stat().st_size / 1e6:4.1f} MB, and openpyxl {seconds:.1f} s")
    backups = [backup.stat().st_size for _, backup in files.backups_of(folder / "played.xlsx")]
    print(f"{len(backups)} backups of {sum(backups) / 1e6:.0f} MB in all")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[*GAMES, "played"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="keep the games here, and use them again")
    options = parser.parse_args()
    compileall.compile_dir(Path(gmtools.__file__).parent, quiet=1)  # As pip leaves both packages.
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for name in options.games:
            if name == "played":
                time_played_game(folder, options.runs)
            else:
                time_game(name, folder, options.runs)


if __name__ == "__main__":
    main()
