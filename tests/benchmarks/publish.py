"""Times `gmtools publish` on the invented sample cold-war-1960, beside other versions of gmtools.

    python -m tests.benchmarks.publish [--runs N] [--keep DIR] [CHECKOUT...]

Each version plays the sample's five turns itself, and the runs of all are interleaved. Each figure
is the median CPU time of a whole process, and each ratio is between runs of one round. numpy is
kept to one thread, since its others spin for a while without doing any work.
Linux and macOS only.
"""

import argparse
import compileall
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

HERE = Path(__file__).parents[2]
PLAY = """
import pathlib, sys, gmtools
from gmtools.actions.new_game import create_sample
gmtools.resolve(create_sample(pathlib.Path(sys.argv[1]), "cold-war-1960"))
"""


def seconds(checkout, *arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(checkouts, folder, runs):
    books = {checkout: folder / f"{checkout.name}-{n}.xlsx" for n, checkout in enumerate(checkouts)}
    times = {checkout: [] for checkout in checkouts}
    for checkout, book in books.items():
        compileall.compile_dir(checkout / "gmtools", quiet=1)  # As pip leaves it.
        if not book.exists():
            seconds(checkout, "-c", PLAY, book)
    for _ in range(runs):
        for checkout, book in books.items():
            shutil.rmtree(output := folder / "published", ignore_errors=True)
            took = seconds(checkout, "-m", "gmtools", "publish", book, "--output", output)
            times[checkout].append(took)
    for checkout, took in times.items():
        ratios = [ours / first for ours, first in zip(took, times[checkouts[0]], strict=True)]
        spread = f"{median(ratios):.2f} x ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{median(took):5.2f} s  {spread}  {checkout}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path, help="the first is the baseline")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="keep the games here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        versions = [*(path.resolve() for path in options.checkouts), HERE]
        compare(versions, (options.keep or Path(scratch)).resolve(), options.runs)
