"""Plays whole games on autopilot, to see that the world holds, and how long they take.

    python -m tests.benchmarks.autopilot [--seeds 20] [--turns 20] [PART ...]

Exits with 1 if a check fails. See docs/reference/limits.md.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import gmtools
from gmtools.actions.new_game import create
from gmtools.hosts import workers
from tests.support.books import type_in
from tests.support.unplayed import AGGRESSIONS, aggressor_loses, faults_of_a_peace, signed_up

NEARLY_ALL, TIMED_TURNS = 0.9, 3


def _peace(job, _):
    return faults_of_a_peace(*job)


def _aggression(job, _):
    seed, turns = job
    return aggressor_loses(*AGGRESSIONS[seed % len(AGGRESSIONS)], seed, turns)


def _cpu():
    return sum(os.times()[:4])


def peace(jobs, _):
    faults = [f for found in workers.on_all_cores(_peace, jobs, lambda: None) for f in found]
    print(f"A defensive world: {len(faults)} wars, debts and refusals", *faults[:20], sep="\n  ")
    return not faults


def aggressor(jobs, _):
    results = workers.on_all_cores(_aggression, jobs, lambda: None)
    lost = sum(loses for loses, _ in results)
    print(f"The aggressor loses {lost} of {len(jobs)}", *(told for _, told in results), sep="\n  ")
    return lost >= NEARLY_ALL * len(jobs)


def turn(_, folder):
    """The first turns are the autopilot's busiest, since every border is being manned."""
    seconds = {}
    for setting in ("no", "no", "yes"):  # The first loads the code.
        path = gmtools.new(folder / f"{len(list(folder.iterdir()))}.xlsx", preset="mapgame")
        type_in(path, "Settings", {"Autopilot": setting})
        seconds[setting] = []
        for _ in range(TIMED_TURNS):
            began = time.process_time()
            gmtools.resolve(path, allow_empty=True)
            seconds[setting].append(time.process_time() - began)
    added = [on - off for on, off in zip(seconds["yes"], seconds["no"], strict=True)]
    print("It adds to a resolve of 1954:", ", ".join(f"{each:.2f} s" for each in added))
    return max(added) < 1


def simulate(jobs, folder):
    path = create(folder / "combined.xlsx", signed_up("combined", 25))
    done = gmtools.simulate(path, turns=jobs[0][1], runs=len(jobs))
    print(done.summary, *done.findings, sep="\n  ")
    return True


def main():
    parts = {part.__name__: part for part in (peace, aggressor, turn, simulate)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--turns", type=int, default=20)
    options, passed = parser.parse_args(), True
    jobs = [(seed, options.turns) for seed in range(options.seeds)]
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            began, cpu = time.monotonic(), _cpu()
            passed &= parts[name](jobs, Path(folder))
            print(f"{name}: {time.monotonic() - began:.0f} s, and {_cpu() - cpu:.0f} s of CPU\n")
    return not passed


if __name__ == "__main__":
    from tests.benchmarks import autopilot  # Other processes cannot unpickle what is in __main__.

    sys.exit(autopilot.main())
