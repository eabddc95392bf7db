"""RC-25: a sequence of phases at sea, as players write it."""

from collections.abc import Iterator

from gmtools.model.military import Phase
from gmtools.orders.grammar import Pattern, Phrase

_NAMES = {
    Phase.AIR: Pattern("(air|aircraft|planes|air battle)"),
    Phase.STRIKE: Pattern("(strike|strikes|air strike|air strikes)"),
    Phase.SUBMARINES: Pattern("(submarines|submarine|subs|sub)"),
    Phase.TORPEDOES: Pattern("(torpedoes|torpedo|(submarines|subs) against ships)"),
    Phase.SURFACE: Pattern("(surface|ships|surface ships|surface battle)"),
}
_FOLLOWERS = {Phase.AIR: Phase.STRIKE, Phase.SUBMARINES: Phase.TORPEDOES}
_HEADING = Pattern("(phases|sequence|phase order|order of (battle|phases)) [:]")
_THEN = Pattern("([,] then|,|>|->|before)")
_FIRST, _LAST = Pattern("[fight|go|attack] first"), Pattern("[fight|go|attack] last")


def _lists(phrase: Phrase, at: int) -> Iterator[tuple[int, tuple[Phase, ...]]]:
    for phase, name in _NAMES.items():
        for end, _ in name.prefixes(phrase, at):
            yield end, (phase,)
            for after in (end, *(stop for stop, _ in _FIRST.prefixes(phrase, end))):
                for start, _ in _THEN.prefixes(phrase, after):
                    yield from ((stop, (phase, *more)) for stop, more in _lists(phrase, start))


def _with_followers(named: tuple[Phase, ...]) -> list[Phase]:
    """`submarines` is both of their phases, unless the second is named too."""
    pairs = ((phase, _FOLLOWERS.get(phase, phase)) for phase in named)
    return [p for first, second in pairs for p in (first, first if second in named else second)]


def _leading(named: tuple[Phase, ...]) -> tuple[Phase, ...]:
    return tuple(dict.fromkeys((*_with_followers(named), *Phase)))


def phase_list(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """After a heading, even one phase is a sequence."""
    yield from ((end, _leading(named)) for end, named in _lists(phrase, at))
    yield from phases(phrase, at)


def phases(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """`ships first`, `submarines last` or `phases: surface then air`, as all five in sequence."""
    for start, _ in _HEADING.prefixes(phrase, at):
        yield from ((end, _leading(named)) for end, named in _lists(phrase, start))
    for end, named in _lists(phrase, at):
        if len(named) > 1:
            yield end, _leading(named)
        yield from ((stop, _leading(named)) for stop, _ in _FIRST.prefixes(phrase, end))
        if len(named) == 1:
            early = tuple(phase for phase in Phase if phase not in _with_followers(named))
            last = tuple(dict.fromkeys((*early, *Phase)))
            yield from ((stop, last) for stop, _ in _LAST.prefixes(phrase, end))
