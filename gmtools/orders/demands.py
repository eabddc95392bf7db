"""The two orders that wrap free text: a bloc leader's demand, and the GM's historical event."""

import re

from gmtools.model.commands.society import HistoricalEvent
from gmtools.names import NameIndex, tidy
from gmtools.problems import Unreadable

_DEMAND = re.compile(r"(?:force|order|compel|demand(?: that)?) (.+)", re.IGNORECASE)
_EVENT = re.compile(r"event ?(?::|- ) ?(.*)", re.IGNORECASE)
_EFFECT = re.compile(
    r"(?P<title>.+?)(?: ?[,;:(] ?| )"
    r"(?:(?:satisfaction:? ?)?(?P<after>[-+] ?\d{1,3})%?"
    r"|(?P<before>[-+] ?\d{1,3})%? satisfaction)\)?\.?",
    re.IGNORECASE,
)


def read_demand(text: str, nations: NameIndex) -> tuple[str, str] | None:
    """MG-22: from `force Poland to build 2 infantry`, the member and what it is to do."""
    match = _DEMAND.fullmatch(tidy(text))
    words = match[1].split() if match else []
    for length in range(min(len(words) - 1, nations.most_words), 0, -1):
        if nations.named(name := " ".join(words[:length]).rstrip(":")):
            return nations.find(name), " ".join(words[length:]).removeprefix("to ")
    if match and " to " in match[1] and text.lstrip().casefold().startswith(("force", "compel")):
        raise Unreadable(nations.complaint(match[1].partition(" to ")[0]))
    return None


def read_event(text: str) -> HistoricalEvent | None:
    """MG-11: `event: Suez Crisis, satisfaction -10`."""
    event = _EVENT.fullmatch(re.sub("[−–]", "-", tidy(text)))
    if not event:
        return None
    effect = _EFFECT.fullmatch(event[1])
    if not effect:
        raise Unreadable(
            "this event has no effect with a sign. Write, say, event: Suez Crisis,"
            " satisfaction -10."
        )
    return HistoricalEvent(
        effect["title"], int((effect["after"] or effect["before"]).replace(" ", ""))
    )
