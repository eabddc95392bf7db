"""The everyday ways to put an order of the GM's, as `Brazil gets 3 IP`, turned into plain ones."""

import re
from collections.abc import Iterator
from contextlib import suppress

from gmtools.model.commands.decrees import Decree, ReplacePlayer
from gmtools.names import fold, tidy
from gmtools.orders import hedges
from gmtools.orders.decrees import DecreeReader
from gmtools.orders.rewording import listed
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable

_ITS = r"(.+?)['’]s?"
_IS_NOW = r"(?:is|will be|shall be)(?: now| henceforth)?"
_PLAIN = tuple(
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"(.+?) (?:gets|gains|receives|is (?:given|granted|awarded)) (.+)", r"grant \1 \2"),
        (r"(.+?) (?:loses|is (?:fined|docked)) (.+)", r"fine \1 \2"),
        (r"(?:dock|penali[sz]e) (.+)", r"fine \1"),
        (r"(?:grant |give )?(.+?):? \+(\d.*)", r"grant \1 \2"),
        (r"(?:grant |give )?(.+?):? [-−](\d.*)", r"fine \1 \2"),
        (r"\+(\d.*?) (?:to|for) (.+)", r"grant \1 to \2"),
        (r"[-−](\d.*?) (?:to|for|from) (.+)", r"take \1 from \2"),
        (r"(.+) (satisfaction|income) \+(\d+)", r"grant \1 \3 \2"),
        (r"(.+) (satisfaction|income) [-−](\d+)", r"fine \1 \3 \2"),
        (rf"(?:raise|increase) {_ITS} (.+) by (\d+)", r"grant \1 \3 \2"),
        (rf"(?:lower|reduce|decrease|cut) {_ITS} (.+) by (\d+)", r"fine \1 \3 \2"),
        (rf"(?:take|remove|destroy|sink) (\w+) of {_ITS} (.+)", r"take \1 \3 from \2"),
        (r"(?:grant|give) (.+) the (.+) upgrade", r"grant \1 \2"),
        (r"(?:transfer|move) (\d.*) from (.+) to (.+)", "take \\1 from \\2\ngrant \\1 to \\3"),
        (r"(?:transfer|hand(?: over)?) (\D+) from .+ to (.+)", r"hand \1 to \2"),
        (r"(.+) (?:joins|goes to|passes to|now belongs to) (.+)", r"hand \1 to \2"),
        (r"(.+) (?:becomes|turns|goes|is now) neutral", r"make \1 neutral"),
        (rf"(.+?) {_IS_NOW} (?:called|known as|renamed(?: to| as)?) (.+)", r"rename \1 to \2"),
        (rf"change (?:{_ITS} name|the name of (.+?)) to (.+)", r"rename \1\2 to \3"),
        (rf"(?:replace|change) {_ITS} player (?:with|to) (.+)", r"replace player of \1 with \2"),
        (rf"(.+?) {_IS_NOW} played by (.+)", r"replace player of \1 with \2"),
        (r"(.+?) takes over (?:as )?(.+)", r"replace player of \2 with \1"),
        (r"new player (?:for|of) (.+?)(?::| is) (.+)", r"replace player of \1 with \2"),
    )
)
_REASON = re.compile(r"[,;]? (?:because|reason ?:)|: | [-–—] | \(|, ", re.IGNORECASE)
_EVERYONE = re.compile(
    r"\b(every(one|body)|(every|each) (nation|player)|all (nations|players))\b", re.IGNORECASE
)
_MANY_THINGS = re.compile(r"((?:grant|give|award|fine) \D+? )(\d.*)", re.IGNORECASE)
_MANY_NATIONS = re.compile(r"((?:grant|give|award|fine) )(\D+?)( \d.*) each", re.IGNORECASE)
_MANY_FIRST = re.compile(r"((?:grant|give|hand|take) )(.+)( (?:to|from) .+)", re.IGNORECASE)
_FROM_A_FLEET = re.compile(r"(?:take|remove|sink) (.+) (?:from|in) (?:the )?(.+)", re.IGNORECASE)
_NEW_PLAYER = re.compile(r"replace (.+?) (?:with|by) (.+)", re.IGNORECASE)
_MORE_ORDER = re.compile(r"\d|^(an?|one|two|three|[A-Z]\w*)\b|\band\b")
_MOST_MARKS = 5


class EverydayDecrees:
    def __init__(self, names: Vocabulary) -> None:
        self._names, self._plain = names, DecreeReader(names)

    def read(self, text: str) -> tuple[Decree, ...]:
        """If no rewording can be read either, the complaint is of the GM's own words."""
        try:
            return self._plain.read(text)
        except Unreadable:
            for order, reason in _with_and_without_reason(re.sub(r"\$(?=\d)", "", tidy(text))):
                for wording in self._wordings(order):
                    with suppress(Unreadable):
                        return self._read_each(wording, reason)
            raise

    def _read_each(self, orders: list[str], reason: str) -> tuple[Decree, ...]:
        ending = f" because {reason}" if reason else ""
        decrees = [decree for order in orders for decree in self._plain.read(order + ending)]
        for decree in decrees:
            if not isinstance(decree, Decree):
                raise Unreadable("this is no order.")
            if isinstance(decree, ReplacePlayer) and self._names.nations.named(decree.player):
                raise Unreadable("a nation is no player.")
        return tuple(decrees)

    def _wordings(self, order: str) -> Iterator[list[str]]:
        matches = ((pattern.fullmatch(order), plain) for pattern, plain in _PLAIN)
        for wording in (order, *(match.expand(plain) for match, plain in matches if match)):
            yield wording.splitlines()
            yield from self._one_by_one(wording)

    def _one_by_one(self, order: str) -> Iterator[list[str]]:
        nations = [nation for nation in self._names.game.nations.values() if nation.in_play]
        if (all_ := _EVERYONE.search(order)) and nations:
            yield [order[: all_.start()] + n.name + order[all_.end() :] for n in nations]
        if match := _MANY_THINGS.fullmatch(order):
            yield [match[1] + thing for thing in listed(match[2])]
        for match in filter(None, (_MANY_NATIONS.fullmatch(order), _MANY_FIRST.fullmatch(order))):
            yield [match[1] + name + match[3] for name in listed(match[2])]
        if match := _FROM_A_FLEET.fullmatch(order):
            fleets = [f for f in self._names.game.fleets if fold(f.name) == fold(match[2])]
            if len(fleets) == 1:
                yield [f"take {match[1]} from {fleets[0].nation} in {fleets[0].name}"]
        if match := _NEW_PLAYER.fullmatch(order):
            played = [nation for nation in nations if fold(nation.player) == fold(match[1])]
            if len(played) == 1:
                yield [f"replace player of {played[0].name} with {match[2]}"]


def _with_and_without_reason(text: str) -> Iterator[tuple[str, str]]:
    """The shortest order first. After a mere comma, a list or a condition is no reason."""
    for mark in list(_REASON.finditer(text))[:_MOST_MARKS]:
        reason = text[mark.end() :]
        if mark[0] != ", " or not (_MORE_ORDER.search(reason) or hedges.is_hedged(reason)):
            yield text[: mark.start()], reason
    yield text.rstrip("."), ""
