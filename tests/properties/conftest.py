import os

from tests.support.players import GAMES


def pytest_generate_tests(metafunc):
    """One game of each kind by default. GMTOOLS_SEEDS=100:400 plays those numbers instead."""
    if "seed" in metafunc.fixturenames:
        first, last = map(int, os.environ.get("GMTOOLS_SEEDS", f"0:{len(GAMES)}").split(":"))
        games = [(seed, GAMES[seed % len(GAMES)]) for seed in range(first, last)]
        metafunc.parametrize(("seed", "kind"), games)
