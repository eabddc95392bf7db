"""The two orders that wrap free text: a bloc leader's demand, and the GM's historical event."""

import re

from gmtools.mechanics.satisfaction.changes import HistoricalEvent
from gmtools.names import NameIndex, tidy
from gmtools.posts.orders import remarks
from gmtools.problems import Unreadable, quote

_DEMAND = re.compile(r"(?:force|order|compel|pressure|demand(?: that)?) (.+)", re.IGNORECASE)
_LINK = re.compile(r"^(?:to|into) ", re.IGNORECASE)
_EVENT = re.compile(r"event ?(?::|- ) ?(.*)", re.IGNORECASE)
_POINTS = r"[-+] ?\d{1,3}"
_EFFECTS = tuple(
    re.compile(rf"(?P<title>.+?){effect}\)?\.?", re.IGNORECASE)
    for effect in (
        rf"(?P<mark> ?[,;:(] ?| - | )satisfaction:? ?(?P<points>{_POINTS})%?",
        rf"(?P<mark> ?[,;:(] ?| - | )(?P<points>{_POINTS})%? satisfaction",
        rf"(?P<mark> ?[,;:(] ?)(?P<bare>)(?P<points>{_POINTS})%?",
    )
)
_PHRASES = re.compile(r" ?[;:()] ?|,(?!\d{3}) ?| - |\. ")
STAT = re.compile(
    r"\b(?:satisfaction|stability|morale|happiness|unrest|approval|popularity|prestige|legitimacy"
    r"|loyalty|support|manpower|population|economy|gdp|production|industry|income|treasury|money"
    r"|gold|cash|shekels?|ip|quality|defcon|tension|tiers?|skill|shipyards?|arm(?:y|ies)|units?"
    r"|troops|infantry|(?:air )?wings?|nukes?|ships?|fleets?|territor(?:y|ies))\b",
    re.IGNORECASE,
)
"""What a GM may want changed, whether or not this game has it."""
SIGNED = re.compile(r"(?<![\w%])[-+−][₪$]?\d")
_A_CHANGE = re.compile(
    rf"{SIGNED.pattern}|[₪$]|\d%|\b(?:halved|doubled)\b|\d {STAT.pattern}"
    rf"|{STAT.pattern}:? ?(?:[-+] ?|(?:\w+ ){{0,2}})\d(?!\d{{3}}\b)"
    r"|\b(?:los[et]|gain|get|destroy|sink|cost|take|remove|add)s? (?:\d|an? |one |two |three )",
    re.IGNORECASE,
)
_A_COUNT = re.compile(r"\b(?!(?:1\d|20)\d\d\b)\d+\b")
"""Any number but a year."""
_EXAMPLE = "Write, say, event: Suez Crisis, satisfaction -10."


def read_demand(text: str, nations: NameIndex) -> tuple[str, str] | None:
    """MG-22: from `force Poland to build 2 infantry`, the member and what it is to do."""
    match = _DEMAND.fullmatch(tidy(text))
    words = match[1].split() if match else []
    for length in range(min(len(words) - 1, nations.most_words), 0, -1):
        if nations.named(name := " ".join(words[:length]).rstrip(":")):
            return nations.find(name), _LINK.sub("", " ".join(words[length:]))
    if match and " to " in match[1] and text.lstrip().casefold().startswith(("force", "compel")):
        raise Unreadable(nations.complaint(match[1].partition(" to ")[0]))
    return None


def read_event(text: str) -> HistoricalEvent | None:
    """MG-11: `event: Suez Crisis, satisfaction -10`. Any other effect is asked about (TN-05)."""
    event = _EVENT.fullmatch(re.sub("[−–—]", "-", tidy(text)))
    if not event:
        return None
    effect = next(filter(None, (pattern.fullmatch(event[1]) for pattern in _EFFECTS)), None)
    if not effect:
        _object_to_effects(event[1], has_its_effect=False)
        raise Unreadable(f"this event has no effect with a sign. {_EXAMPLE}")
    title = effect["title"]
    if not re.fullmatch('["“][^"“”]*["”]', title):
        remarks.refuse_to_print(title, "part of the event's name")
        _object_to_effects(title, has_its_effect=True)
        _object_to_ending(title, effect)
    return HistoricalEvent(title, int(effect["points"].replace(" ", "")))


def _object_to_effects(words: str, has_its_effect: bool) -> None:
    """An event's first phrase is its name. A later one that counts or names a stat is an effect."""
    first, *later = filter(None, _PHRASES.split(words)) if words.strip(" ,;:()") else [""]
    effects = [first] if _A_CHANGE.search(first) else []
    effects += [p for p in later if any(s.search(p) for s in (_A_CHANGE, _A_COUNT, STAT))]
    others = [effect for effect in effects if "satisfaction" not in effect.casefold()]
    if others:
        raise _no_effect(others[0])
    if effects and has_its_effect:
        raise Unreadable(
            f"this event has two effects, of which one is {quote(effects[0])}. Give each a row of"
            " its own, with its nation in the Nation cell."
        )
    if effects and SIGNED.search(effects[0]):
        raise Unreadable(f"{quote(effects[0])} is not an event's name and its effect. {_EXAMPLE}")


def _object_to_ending(title: str, effect: re.Match[str]) -> None:
    """The last words before a number may be what it counts, as in `Quake, piety (-10)`."""
    *earlier, last = list(filter(None, _PHRASES.split(title))) or [""]
    word = last.rpartition(" ")[2]
    if "bare" in effect.groupdict():
        is_effect = STAT.fullmatch(word) or (earlier and not word.isdecimal())
        words = f"{last} {effect['points']}"
    else:
        runs_on = effect["mark"] == " "
        is_effect = runs_on and (earlier or STAT.fullmatch(word) or word in ("and", "&"))
        words = effect.string[effect.end("title") - len(last) :]
    if is_effect:
        raise _no_effect(words)


def _no_effect(words: str) -> Unreadable:
    return Unreadable(
        f"{quote(words)} is not an effect that an event can have. An event changes only"
        " satisfaction, that of the nation in its Nation cell, as in event: Suez Crisis,"
        " satisfaction -10. Give money or forces a row of their own, such as GM: take 50 from"
        " Egypt. If these words are part of the event's name, put the name in quotes."
    )
