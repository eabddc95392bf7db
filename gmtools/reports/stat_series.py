"""OR-07: which of the GM's own stats get a chart or a map, and their values over the turns."""

from collections.abc import Mapping, Sequence

from gmtools.core.own_state import Of
from gmtools.reports.own_stats import NUMBER, StatView
from gmtools.reports.standings import Series

MOST_CHARTS, MOST_MAPS = 12, 6


def series(turns: Mapping[int, Sequence[StatView]]) -> list[Series]:
    """For each number of nations or of the world in the last turn, unless it never differs."""
    found = []
    for last in turns[max(turns)]:
        if last.kind != NUMBER or last.of not in (Of.NATION, Of.WORLD):
            continue
        lines: dict[str, dict[int, float]] = {}
        for turn, stats in turns.items():
            for stat in (
                s for s in stats if (s.name, s.of, s.kind) == (last.name, last.of, NUMBER)
            ):
                for subject, value in stat.values.items():
                    number = value if isinstance(value, int | float) else 0
                    lines.setdefault(subject or "The world", {})[turn] = float(number)
        if len({value for line in lines.values() for value in line.values()}) > 1:
            title = last.name + " (hidden)" * last.private
            name = f"World {last.name}" if last.of is Of.WORLD else last.name
            found.append(Series(name, title, lines, has_decimals=True))
    return found[:MOST_CHARTS]


def layers(stats: Sequence[StatView], most: int | None = MOST_MAPS) -> list[StatView]:
    """Those that would make a map of more than one colour: of territories first."""
    varied = [stat for stat in stats if len(set(stat.values.values())) > 1]
    return [s for of in (Of.TERRITORY, Of.NATION) for s in varied if s.of is of][:most]
