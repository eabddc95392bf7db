"""Scripted players play long games and many short ones, and every turn is checked.

    python -m tests.benchmarks.soak [--turns 100] [--games 200] [--first 0] [PART ...]

Exits with 1 if a check fails. See docs/developers/soak.md.
"""

import argparse
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import gmtools
from tests.support.invariants import ALWAYS, COSTLY, SLIPS, play, reach, replay
from tests.support.players import GAMES, PRESETS, new_content, new_game

SHORT_TURNS = 3
COSTLY_EVERY = 4
"""In a long game, one turn in so many has a costly check. In a short game, each has."""
IN_A_FILE, ON_THE_WHOLE_MAP = "combined", "mapgame"
REPLAYED = (10, 2)
"""So many games of so many turns are played under each of two hash seeds."""


class Soak:
    def __init__(self):
        self.checks, self.reached, self.faults = Counter(), Counter(), 0
        self._costly = cycle(COSTLY)

    def attempt(self, where, action, *arguments):
        """A check that gives False had nothing to compare."""
        try:
            self.checks[action.__name__] += action(*arguments) is not False
        except Exception:
            self.faults += 1
            print(f"FAILED: {where}: {action.__name__}\n{traceback.format_exc(-3)}", flush=True)

    def examine(self, game, played, costly):
        where = f"{game}, turn {played.resolution.turn}"
        for check in (*ALWAYS, next(self._costly)) if costly else ALWAYS:
            self.attempt(where, check, played)
        self.reached += reach.reached(played)

    def short_game(self, seed):
        kind = GAMES[seed % len(GAMES)]
        self._costly = islice(cycle(COSTLY), seed * SHORT_TURNS % len(COSTLY), None)
        for played in play(new_game(seed, kind), seed, kind, SHORT_TURNS):
            self.examine(f"{kind}, seed {seed}", played, costly=True)

    def game_with_slips(self, seed):
        kind = GAMES[seed % len(GAMES)]
        *_, played = play(new_game(seed, kind), seed, kind, 2 + seed // len(GAMES) % 2)
        for check in SLIPS:
            self.attempt(f"{kind}, seed {seed}", check, played)

    def long_game(self, seed, preset, turns, folder):
        content = new_content(seed, preset, whole_world=preset == ON_THE_WHOLE_MAP)
        book, playing, fought = content.in_memory(), [], []
        twin = preset == IN_A_FILE and replay.FileTwin(Path(folder, "game.xlsx"), content, book)
        for number, played in enumerate(play(book, seed, preset, turns), 1):
            self.examine(f"long {preset}", played, costly=number % COSTLY_EVERY == 0)
            playing.append(sum(bool(nation.player) for nation in played.new.nations_in_play()))
            fought.append(len(played.rows("Battle Log")))
            if twin:
                twin.follow(played)
        if twin:
            twin.compare_cells()
        self.attempt(f"long {preset}", the_campaign_is_published, book, Path(folder, preset))
        print(
            f"{preset}: {turns} turns, never fewer than {min(playing)} players in play,"
            f" {sum(fought):,} battles, {sum(fought[-10:])} of them in the last ten turns",
            flush=True,
        )

    def report(self):
        for name, count in self.checks.items():
            print(f"{count:8,} passed: {name.replace('_', ' ')}")
        for heading, names in reach.possible().items():
            counts = {str(name): self.reached[heading, name] for name in sorted(names)}
            print(f"\n{heading}: {sum(map(bool, counts.values()))} of {len(counts)}")
            print(f"  {sum(counts.values()):,} in all: {counts}")
        print(f"\n{self.faults} failed, in {time.process_time():.0f} s of CPU")


def the_campaign_is_published(book, folder):
    """With the page, the map and the charts of all its turns."""
    gmtools.publish(book, folder, formats=["bbcode", "html"])
    assert gmtools.verify(*folder.glob("public/*.txt")).ok
    assert gmtools.luck(book) and len(gmtools.history(book).nations)


def replays_match():
    first, second = (replay.digest_in_a_process(hash_seed, *REPLAYED) for hash_seed in (1, 2))
    assert first == second


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["long", "short", "slips", "replay"])
    parser.add_argument("--turns", type=int, default=100, help="of each long game")
    parser.add_argument("--games", type=int, default=200, help="how many short games")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options, soak = parser.parse_args(), Soak()
    with tempfile.TemporaryDirectory() as folder:
        for preset in PRESETS if "long" in options.parts else ():
            arguments = options.first, preset, options.turns, folder
            soak.attempt(f"long {preset}", soak.long_game, *arguments)
    for part, game in (("short", soak.short_game), ("slips", soak.game_with_slips)):
        for seed in range(options.first, options.first + options.games * (part in options.parts)):
            soak.attempt(f"seed {seed}", game, seed)
    if "replay" in options.parts:
        soak.attempt("two processes", replays_match)
    soak.report()
    return bool(soak.faults)


if __name__ == "__main__":
    sys.exit(main())
