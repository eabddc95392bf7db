import os

from tests.support.players import PATTERNS


def pytest_generate_tests(metafunc):
    """A few games by default. GMTOOLS_SEEDS=100:400 plays those numbers instead."""
    if "seed" in metafunc.fixturenames:
        first, last = map(int, os.environ.get("GMTOOLS_SEEDS", "0:10").split(":"))
        presets = sorted(PATTERNS)
        games = [(seed, presets[seed % len(presets)]) for seed in range(first, last)]
        metafunc.parametrize(("seed", "preset"), games)
