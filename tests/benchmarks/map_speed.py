"""Times the maps of an invented game of 25 nations: python -m tests.benchmarks.map_speed"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gmtools
from gmtools.actions.new_game import create
from tests.reports.map.games import crowded_world, painted_world, world_rows

RUNS, TURNS = 5, 10


def seconds(work):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def report(title, book, *options, output="map.png"):
    command = [sys.executable, "-m", "gmtools", "map", book, "--output", book.with_name(output)]
    took = seconds(lambda: subprocess.run([*command, *options], check=True, capture_output=True))
    print(f"{title:32}{took:5.1f} s{book.with_name(output).stat().st_size / 1e6:6.1f} MB")


def compare_borders(book):
    drafted = gmtools.draft_borders(book, wrap=True, dry_run=True).borders
    found = {frozenset((name, other)) for name in drafted for other in drafted[name]}
    listed = {
        frozenset((row["Territory"], other.strip()))
        for row in world_rows("Territories.csv")
        for other in row["Borders"].split(",")
        if other.strip()
    }
    print(f"Drafted {len(found & listed)} of {len(listed)} borders, and {len(found - listed)} more")


def main(folder):
    book = create(folder / "world.xlsx", crowded_world())
    for _ in range(TURNS):
        gmtools.resolve(book, allow_empty=True)
    picture, content = painted_world()
    picture.save(folder / "own.png")
    own = create(folder / "own.xlsx", content)
    print(f"The whole command, median of {RUNS}, on {os.cpu_count()} cores")
    report("The world", book)
    report("The world, with names", book, "--names")
    report("Europe, with names", book, "--region", "Europe", "--names")
    report(f"{TURNS} turns, animated", book, output="map.gif")
    report(f"An own map of {picture.width} by {picture.height}", own)
    print(f"The world, in a running program {seconds(lambda: gmtools.map_png(book)):5.1f} s")
    compare_borders(own)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
