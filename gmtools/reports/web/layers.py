"""The ways in which a page's map can be coloured, other than by nation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gmtools.colours import Colour
from gmtools.core.own_state import Of
from gmtools.core.records import Snapshot
from gmtools.core.rule_values.economy import SatisfactionRules
from gmtools.mechanics.satisfaction.unrest import UnrestBand, band
from gmtools.reports.map.shading import shadings
from gmtools.reports.own_stats import StatView

_WARS = ((214, 84, 70), "At war"), ((244, 196, 110), "Allied to a nation at war")
_UNREST = (176, 208, 170), (250, 218, 120), (238, 140, 70), (178, 30, 55)
REBELS = (90, 10, 65), "Rebels"


class Layer(NamedTuple):
    """`shades` gives, by turn, each subject's place in the `key`.

    The map writes the `fact` of that name on each territory, so that colour is never all that
    tells. With `patterns`, each colour has its own hatching too.
    """

    title: str
    of: Of
    fact: str
    key: Sequence[tuple[Colour, str]]
    blank: str
    shades: Mapping[int, Mapping[str, int]]
    patterns: bool = True


def blocs(worlds: Mapping[int, Snapshot], colours: Mapping[str, Colour]) -> Layer:
    """Each in the colour of its last leader."""
    leaders = {b: n for world in worlds.values() for b, n in sorted(world.bloc_leaders.items())}
    places = {bloc: place for place, bloc in enumerate(leaders)}
    shades = {
        turn: {n.name: places[n.bloc] for n in world.nations if n.bloc in places}
        for turn, world in worlds.items()
    }
    key = [(colours[leader], bloc) for bloc, leader in leaders.items()]
    return Layer("Blocs", Of.NATION, "Bloc", key, "In no bloc", shades)


def wars(worlds: Mapping[int, Snapshot]) -> Layer:
    shades = {}
    for turn, world in worlds.items():
        fighting = sorted({nation for pair in world.wars for nation in pair})
        allies = (n for pair in world.alliances if not set(pair).isdisjoint(fighting) for n in pair)
        shades[turn] = dict.fromkeys(allies, 1) | dict.fromkeys(fighting, 0)
    return Layer("Wars", Of.NATION, "At war with", _WARS, "At peace", shades)


def unrest(moods: Mapping[int, Mapping[str, int]], rules: SatisfactionRules) -> Layer:
    """`moods` is the satisfaction that the public knows of. The last shade is for rebels."""
    bands = list(UnrestBand)
    key = [(colour, each.capitalize()) for colour, each in zip(_UNREST, bands, strict=True)]
    shades = {
        turn: {nation: bands.index(band(points, rules)) for nation, points in known.items()}
        for turn, known in moods.items()
    }
    return Layer("Unrest", Of.NATION, "Satisfaction", [*key, REBELS], "None known", shades)


def of_stats(
    stats: Sequence[StatView],
    turns: Mapping[int, Sequence[StatView]],
    current: Callable[[str], str],
) -> Iterator[Layer]:
    """One for each of the GM's `stats`, with one key for all the turns that have it."""
    for last in stats:
        found = {
            turn: stat
            for turn, known in turns.items()
            for stat in known
            if (stat.name, stat.of) == (last.name, last.of)
        }
        shaded = shadings([(stat, {s: s for s in stat.values}) for stat in found.values()])
        places = {colour: place for place, (colour, _) in enumerate(shaded[-1].key)}
        name = current if last.of is Of.TERRITORY else str
        shades = {
            turn: {name(subject): places[fill] for subject, fill in each.fills.items()}
            for turn, each in zip(found, shaded, strict=True)
        }
        title, blank = last.name + " (hidden)" * last.private, shaded[-1].blank
        yield Layer(title, last.of, last.name, shaded[-1].key, blank, shades, patterns=False)
