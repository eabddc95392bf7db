"""Times the odds calculators. The target is 2,500 battles of 10 ships a side in about a second.

    python -m tests.benchmarks.odds_speed

Each figure is the least CPU time of three tries, after Python has started.
"""

import time

import gmtools
from gmtools.calculators.dice_odds import _races

MIXED = "Carrier, 2 Cruiser, 3 Destroyer, 3 Frigate, Submarine"
QUESTIONS = (
    (gmtools.odds_sea, MIXED, MIXED),
    (gmtools.odds_sea, "10 Cruiser", "10 Cruiser"),
    (gmtools.odds_land, "50 armies", "40 armies"),
    (gmtools.odds_land, "1000000 armies", "1000000 armies"),
    (gmtools.odds_land, "100 armies, 100 air wings", "100 armies, 100 air wings with Helicopters"),
)


def seconds(work, attack, defend):
    _races.cache_clear()
    start = time.process_time()
    work(attack, defend)
    return time.process_time() - start


def main():
    for work, attack, defend in QUESTIONS:
        least = min(seconds(work, attack, defend) for _ in range(3))
        print(f"{least:6.2f} s  {attack} v {defend}")


if __name__ == "__main__":
    main()
