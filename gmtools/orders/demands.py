"""The two orders that wrap free text: a bloc leader's demand, and the GM's historical event."""

import re

from gmtools.model.commands.society import HistoricalEvent
from gmtools.names import NameIndex, tidy
from gmtools.problems import Unreadable

_DEMAND = re.compile(r"(?:force|order|compel|pressure|demand(?: that)?) (.+)", re.IGNORECASE)
_LINK = re.compile(r"^(?:to|into) ", re.IGNORECASE)
_EVENT = re.compile(r"event ?(?::|- ) ?(.*)", re.IGNORECASE)
_EFFECT = re.compile(
    r"(?P<title>.+?)(?: ?[,;:(] ?| )"
    r"(?:(?:satisfaction:? ?)?(?P<after>[-+] ?\d{1,3})%?"
    r"|(?P<before>[-+] ?\d{1,3})%? satisfaction)\)?\.?",
    re.IGNORECASE,
)
_FIGURE = "(?:satisfaction|income|treasury|money|shekels?|₪|ip|quality|defcon)"
_OTHER_EFFECT = re.compile(
    rf"(?<![a-z])(?:{_FIGURE}:? ?[-+] ?\d|(?<!\w)[-+] ?(?:₪|[\d,.]+%? ?{_FIGURE}(?![a-z])))", re.I
)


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
    """MG-11: `event: Suez Crisis, satisfaction -10`."""
    event = _EVENT.fullmatch(re.sub("[−–]", "-", tidy(text)))
    if not event:
        return None
    effect = _EFFECT.fullmatch(event[1])
    effects = [found[0].casefold() for found in _OTHER_EFFECT.finditer(event[1])]
    if any("satisfaction" not in found for found in effects):
        raise Unreadable(
            "an event changes only satisfaction. Put any other effect in a row of its own, such as"
            " GM: take 50 from Egypt, or GM: take 10 income from Egypt."
        )
    if effect and _OTHER_EFFECT.search(effect["title"]):
        raise Unreadable("this event has two effects. Give each country's a row of its own.")
    if not effect:
        raise Unreadable(
            "this event has no effect with a sign. Write, say, event: Suez Crisis,"
            " satisfaction -10."
        )
    return HistoricalEvent(
        effect["title"], int((effect["after"] or effect["before"]).replace(" ", ""))
    )
