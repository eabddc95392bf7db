"""TN-16: the ways in which players word a condition. Each is the words that follow `if`."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any

from gmtools.core.grammar import Pattern, Slot
from gmtools.core.records import Doing
from gmtools.core.relations import Bond
from gmtools.mechanics.conditions.conditions import (
    ANYONE,
    ORDER_NOUNS,
    US,
    Comparison,
    Condition,
    Happens,
    Holds,
    Level,
    Related,
    Result,
    Several,
)

Parties = tuple[str, ...]
_NO_ONE = "<no one>"


def meaning_of(meanings: dict[object, str]) -> Slot:
    """A slot for any of these patterns, whose value is what that one means."""
    patterns = [(Pattern(source), meaning) for meaning, source in meanings.items()]
    return lambda phrase, at: (
        (end, meaning) for pattern, meaning in patterns for end, _ in pattern.prefixes(phrase, at)
    )


PRONOUN = meaning_of(
    {
        US: "we|us|i|me|ourselves"
        "|[any of|one of] (our|my) (nation|country|land|lands|territory|territories)",
        ANYONE: "(anyone|anybody|someone|somebody) [else]|(any [other]|another|a) (nation|country"
        "|player|power)",
        _NO_ONE: "(no one|noone|nobody) [else]|no [other] (nation|country|player)",
    }
)
_COMPARISON = meaning_of(
    {
        Comparison.AT_LEAST: "at least|(no|not) (less|fewer|lower) than|> =|≥|at or above",
        Comparison.AT_MOST: "at most|(no|not) (more|higher) than|< =|≤|at or below|up to",
        Comparison.MORE: "(more|greater|higher) than|over|above|>",
        Comparison.LESS: "(less|fewer|lower) than|under|below|<",
        Comparison.EXACTLY: "exactly|equal to|= [=]",
        Comparison.OTHER: "other than",
    }
)
_OR_MORE = meaning_of(
    {
        Comparison.AT_LEAST: "or (more|higher|above|greater|over|better)|+",
        Comparison.AT_MOST: "or (less|fewer|lower|below|under|worse)",
    }
)
_MOVING = meaning_of(
    {
        Comparison.AT_MOST: "(drops|drop|falls|fall|sinks|goes down|go down|is down|has dropped"
        "|has fallen) to",
        Comparison.AT_LEAST: "(rises|rise|climbs|goes up|go up|is up|has risen) to",
    }
)
_DOES_NOT = (
    "[does|do|did|will|has|have] not|doesnt|dont|didnt|wont|hasnt|havent|never|no longer"
    "|(fails|fail|refuses|refuse) to"
)
_NOT = meaning_of({False: f"{_DOES_NOT}|(is|are|am) not|isnt|arent"})
_VERDICT = meaning_of(
    {
        True: "succeeds|succeed|succeeded|works|work|wins|win|(goes|go) (through|well|ahead)"
        "|[is|be|was] (successful|a success|accepted|won)",
        False: "fails|fail|failed|loses|(falls|fall) through|goes (badly|wrong)"
        "|[is|be|was|gets] (unsuccessful|a failure|refused|rejected|declined|repulsed|repelled"
        "|defeated|beaten [back]|lost|turned down)",
    }
)
SLOTS = {
    "comparison": _COMPARISON,
    "or_more": _OR_MORE,
    "moving": _MOVING,
    "not": _NOT,
    "does_not": meaning_of({False: _DOES_NOT}),
    "verdict": _VERDICT,
}
"""Those that are the same in every game."""
NOUNS = {noun: [noun] for noun in ORDER_NOUNS} | {
    "attack": ["invasion", "assault", "offensive", "landing", "battle"],
    "airstrike": ["air strike", "air raid", "raid", "strike", "bombing", "sweep"],
    "nuclear strike": ["nuke"],
    "offer": ["bid", "expansion"],
    "build": ["purchase"],
}

_DOES = (
    "[{is_so:does_not}|does|do|has|have|should|(decides|tries|dares) to] [ever|also|actually|still]"
)
_WHO = f"{{who:parties}} {_DOES}"
_WHOM = "{whom:parties}"
_PLACE = "{place:territory}"
_IS = "((is|are|am|be|gets|get|remains|remain|stays|stay|has been) [{is_so:not}]|{is_so:not})"
_SOMEONE_IS = f"({{who:parties}} {_IS}|(were|im) [{{is_so:not}}]) [still|already]"
_SOMEONE_GETS = f"({_WHOM} {_IS}|(were|im) [{{is_so:not}}])"
_PLACE_IS = f"{_PLACE} {_IS} [still|already]"
_BY = "[by {who:parties}]"
_DECLARES = "(declares|declare|declared)"
_ATTACKS = (
    "(attacks|attack|attacked|invades|invade|invaded|strikes|strike|assaults|assault"
    "|(moves|move|marches|march) (against|on)|(launches|launch) an attack (on|against))"
)
_ATTACKED = "(attacked|invaded|under attack)"
_MAKES = "(makes|make|made|signs|sign|signed|forms|form|concludes|enters [into]) [a|an]"
_ACCEPTS = "(accepts|accept|accepted|(agrees|agree|agreed) to) [our|my|the|an|a] [offer of]"
_REFUSES = (
    "(refuses|refuse|rejects|reject|declines|decline|turns down) [our|my|the|an|a] [offer of]"
)
_OFFER = "[offer|proposal|treaty|deal]"
_TAKES = (
    "(takes|take|took|taken|captures|capture|captured|conquers|conquer|conquered|seizes|seize"
    "|annexes|annex|gains|gain|gets|get|wins|win)"
)
_HOLDS = "(holds|hold|owns|own|controls|control|has|have|keeps|keep|occupies|occupy)"
_OUR = "[our|my|the]"
_HAVE = "((we|i) [{is_so:not}] [still|already] (have|own|hold|have got)|(weve|ive) [still] got)"
_STAT = f"({_OUR} {{stat}} [level|count]|{{stat:defcon}} [level])"
_STAT_IS = (
    f"{_STAT} [{_IS}|stands|(goes|go|drops|drop|falls|fall|rises|rise|dips|climbs)] [still] [at]"
)
_AMOUNT = "({comparison} {amount}|{amount} [{comparison:or_more}])"
_ENDS = "[{is_so:not} [be]] {verdict}"


def _each(make: Callable[..., Condition], *parties: Parties, is_so: bool) -> Condition | None:
    """`Brazil or Chile attacks us` is two conditions, of which one will do."""
    denials = sum(party.count(_NO_ONE) for party in parties) + (not is_so)
    names = ([ANYONE if name == _NO_ONE else name for name in party] for party in parties)
    parts = tuple(make(*chosen, is_so=not denials) for chosen in product(*names))
    if denials > 1:
        return None
    return Several(parts, any_will_do=not denials) if parts[1:] else parts[0]


def _deed(
    doing: Doing,
    who: Parties = (ANYONE,),
    whom: Parties = (US,),
    place: str = "",
    is_so: bool = True,
) -> Condition | None:
    return _each(partial(Happens, doing, place=place), who, ("",) if place else whom, is_so=is_so)


def _holds(place: str, who: Parties = (US,), is_so: bool = True) -> Condition | None:
    return _each(partial(Holds, place=place), who, is_so=is_so)


def _related(
    bond: Bond, who: Parties = (US,), whom: Parties = (ANYONE,), is_so: bool = True
) -> Condition | None:
    who, whom = (whom, who) if who[0] in (ANYONE, _NO_ONE) else (who, whom)
    if {ANYONE, _NO_ONE}.intersection(who):
        return None
    return _each(partial(Related, bond), who, whom, is_so=is_so)


def _opposite(make: Callable[..., Condition | None]) -> Callable[..., Condition | None]:
    return lambda is_so=True, **found: make(is_so=not is_so, **found)


def _level(
    usual: Comparison,
    stat: str,
    amount: Decimal = Decimal(0),
    comparison: Comparison | None = None,
    is_so: bool = True,
) -> Condition:
    comparison = comparison or usual
    return Level(stat, comparison if is_so else comparison.opposite, amount)


def result(verdict: bool, is_so: bool = True, **which: Any) -> Condition:
    return Result(verdict is is_so, **which)


_war, _attack, _ally, _peace, _take, _lose = (
    partial(_deed, doing)
    for doing in (Doing.WAR, Doing.ATTACK, Doing.ALLY, Doing.PEACE, Doing.TAKE, Doing.LOSE)
)
_at_least, _exactly = partial(_level, Comparison.AT_LEAST), partial(_level, Comparison.EXACTLY)
_WORDINGS: tuple[tuple[str, Callable[..., Condition | None]], ...] = (
    (f"{_WHO} ({_DECLARES} [war]|dows|dow) (on|against|upon) {_WHOM}", _war),
    (f"{_WHO} (dows|dow|(goes|go|went) to war (with|against)|starts a war with) {_WHOM}", _war),
    (f"war {_IS} declared (on|against|upon) {_WHOM} {_BY}", _war),
    (f"{_SOMEONE_GETS} (declared (on|upon)|dowed) {_BY}", _war),
    (f"{_WHO} {_ATTACKS} [{_WHOM}] [first]", _attack),
    (f"{_WHO} {_ATTACKS} {_PLACE}", _attack),
    (f"[{_SOMEONE_GETS}] {_ATTACKED} {_BY}", _attack),
    (f"{_PLACE_IS} {_ATTACKED} {_BY}", _attack),
    (f"there is [an] (attack|invasion) [on {_WHOM}] [(by|from) {{who:parties}}]", _attack),
    (f"there is [a] war with {_WHOM}", partial(_related, Bond.WAR)),
    (f"{_WHO} ((allies|ally|allied) [itself] [with|to]|{_MAKES} alliance with) {_WHOM}", _ally),
    (f"{{who:parties}} and {_WHOM} (ally|become allies|{_MAKES} alliance)", _ally),
    (f"{_WHO} ({_ACCEPTS} alliance {_OFFER}|agrees to ally) [with {_WHOM}]", _ally),
    (f"{{who:parties}} {_REFUSES} alliance {_OFFER}", _opposite(_ally)),
    (f"{_WHO} {_MAKES} (peace [treaty]|ceasefire) [with {_WHOM}]", _peace),
    (f"{{who:parties}} and {_WHOM} {_MAKES} peace", _peace),
    (f"{_WHO} {_ACCEPTS} (peace|ceasefire) {_OFFER} [with {_WHOM}]", _peace),
    (f"{{who:parties}} {_REFUSES} (peace|ceasefire) {_OFFER}", _opposite(_peace)),
    (f"{_WHO} {_TAKES} {_PLACE}", _take),
    (f"{_PLACE_IS} (taken|captured|conquered) by {{who:parties}}", _take),
    (f"{_PLACE} [{{is_so:not}}] (falls to|fall to|joins|join) {{who:parties}}", _take),
    (f"{_PLACE} [{{is_so:not}}] (falls|fall|is taken|is captured)", _take),
    (f"{_WHO} (loses|lose|lost) {_PLACE}", _lose),
    (f"{_WHO} {_HOLDS} {_PLACE}", _holds),
    (f"{_PLACE_IS} (ours|mine|in (our|my) hands|under (our|my) control)", _holds),
    (f"{_PLACE_IS} (held|owned|controlled|occupied) by {{who:parties}}", _holds),
    (f"{_PLACE} [{{is_so:not}}] [still] (belongs|belong) to {{who:parties}}", _holds),
    (
        f"{_PLACE_IS} (neutral|free|unclaimed|unowned|independent|available)",
        _opposite(partial(_holds, who=(ANYONE,))),
    ),
    (f"[{_SOMEONE_IS}] at war [with {_WHOM}]", partial(_related, Bond.WAR)),
    (f"[{_SOMEONE_IS}] at peace [with {_WHOM}]", _opposite(partial(_related, Bond.WAR))),
    (f"{_SOMEONE_IS} (allied|allies) (with|to) {_WHOM}", partial(_related, Bond.ALLIANCE)),
    (f"{_SOMEONE_IS} (our|my) ally", partial(_related, Bond.ALLIANCE, whom=(US,))),
    (f"{_HAVE} {_AMOUNT} {{stat}}", _at_least),
    (f"{_HAVE} {{amount}} {{stat}} {{comparison:or_more}}", _at_least),
    (f"{_HAVE} {{comparison}} ₪ {{amount}}", partial(_at_least, stat="Money")),
    (f"{_HAVE} no {{stat}}", partial(_level, Comparison.AT_MOST)),
    (f"{_HAVE} (any|some) {{stat}}", partial(_level, Comparison.MORE)),
    (f"{_STAT_IS} {_AMOUNT}", _exactly),
    (f"[(we|i) (are|am|reach|hit)|were|it is|its] [at] {{stat:defcon}} {_AMOUNT}", _exactly),
    (f"{_STAT} {{comparison:moving}} {{amount}} [{{_:or_more}}]", _exactly),
    (f"{_OUR} {{stat}} (reaches|reach|hits|hit) {{amount}}", _at_least),
    ("{stat:defcon} (reaches|reach|hits|hit|goes to) {amount} [{comparison:or_more}]", _exactly),
    (f"{_STAT} (exceeds|exceed) {{amount}}", partial(_level, Comparison.MORE)),
    (f"[that|this|it|{_OUR} (previous|last|above) order|(that|this) order] {_ENDS}", result),
    ("(we|i) win", partial(result, True, noun="attack")),
    ("(we|i) lose", partial(result, False, noun="attack")),
    (f"({_OUR}|that|this) {{noun}} [[on|of|to|for|in|at|against|into] {{name}}] {_ENDS}", result),
    (f"{_OUR} {{name}} {{noun}} {_ENDS}", result),
    (
        "(we|i) [{is_so:not}] {verdict} (in|at|the battle (for|of|in)) {name}",
        partial(result, noun="attack"),
    ),
    (
        "{name:land} [{is_so:not}] (accepts|accept) [(our|my|the) offer]",
        partial(result, True, noun="offer"),
    ),
    (
        "{name:land} (refuses|declines|rejects|says no) [(our|my|the) offer]",
        partial(result, False, noun="offer"),
    ),
)
FORMS = [(Pattern(f"({source}) [this turn]"), make) for source, make in _WORDINGS]
OF_AN_ORDER = Pattern(f"{_OUR} [order [to]|attempt to] {{order}} {_ENDS}")
