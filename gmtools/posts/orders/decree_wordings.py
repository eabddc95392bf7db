"""TN-06: reads an order of the GM's, in its plain wording or as in `Brazil gets 3 IP`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from gmtools.core.orders import Command
from gmtools.mechanics.decrees import orders as c
from gmtools.mechanics.decrees.orders import Decree
from gmtools.mechanics.decrees.wordings import ALL_NATIONS, Deeds, as_one, with_shared_place
from gmtools.names import fold, tidy
from gmtools.posts.orders.decree_reasons import Reasons
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.remarks import NOTE, trimmed
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_MARK = re.compile(r"\s*(?:gm|mod|game master)\s*:", re.IGNORECASE)
_RENAME = re.compile(r"rename (.+)", re.IGNORECASE)
_NEW_PLAYER = re.compile(r"(?:replace|change) (?:the )?player (?:of|for|in) (.+)", re.IGNORECASE)
_ADVICE = (
    "Write, say, grant 3 IP to Andes, take 2 armies from Andes, move 2 armies from Andes to Plata,"
    " hand Peru to Andes, rename Andes to Inca, or replace the player of Andes with Ana. A reason"
    " goes after the word because."
)
_ITS = r"(.+?)['’]s?"
_IS_NOW = r"(?:is|will be|shall be)(?: now| henceforth)?"
_MOVE = r"(?:transfer|move|shift|reassign|send|give|hand(?: over)?|take|pass)"
_GETS = r"(?:gets?|gains?|receives?|(?:is|are) (?:given|granted|awarded))"
_LOSES = r"(?:loses?|(?:is|are) (?:fined|docked))"
_STAT = r"(satisfaction|income|covert skill|(?:missile|nuclear) tier)"
_PLAIN = tuple(
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (
            r"take (.+) from (.+?)[,;]?(?: and)?(?: then)? (?:give|grant|hand|add) (?:it|them)"
            r"(?: over)? to (.+)",
            r"move \1 from \2 to \3",
        ),
        (rf"{_MOVE} (\w+) of {_ITS} (.+) to (.+)", r"move \1 \3 from \2 to \4"),
        (rf"{_MOVE} (.+) to (.+) from (.+)", r"move \1 from \3 to \2"),
        (rf"(.+?) (?:{_GETS}|takes|captures|seizes) (.+) from (.+)", r"move \2 from \3 to \1"),
        (r"(.+?) (?:loses|gives|pays|sends|hands|cedes) (.+) to (.+)", r"move \2 from \1 to \3"),
        (r"(.+?) (?:gives|pays|sends) (\D+) (₪?\d.*)", r"move \3 from \1 to \2"),
        (r"(?:grant|give) (\D+) (₪?\d.*) from (.+)", r"move \2 from \3 to \1"),
        (rf"(.+?) each {_GETS} (.+)", r"grant \1 \2 each"),
        (rf"(.+?) each {_LOSES} (.+)", r"fine \1 \2 each"),
        (rf"(.+?) {_GETS} (.+)", r"grant \1 \2"),
        (rf"(.+?) {_LOSES} (.+)", r"fine \1 \2"),
        (r"(?:dock|penali[sz]e) (.+)", r"fine \1"),
        (r"\+(\d.*?) (?:to|for) (.+)", r"grant \1 to \2"),
        (r"[-−](\d.*?) (?:to|for|from) (.+)", r"take \1 from \2"),
        (rf"(.+?):? {_STAT} \+(\d+)", r"grant \1 \3 \2"),
        (rf"(.+?):? {_STAT} [-−](\d+)", r"fine \1 \3 \2"),
        (rf"(?:raise|increase) {_ITS} (.+) by (\d+)", r"grant \1 \3 \2"),
        (rf"(?:lower|reduce|decrease|cut) {_ITS} (.+) by (\d+)", r"fine \1 \3 \2"),
        (rf"(?:take|remove|destroy|sink) (\w+) of {_ITS} (.+)", r"take \1 \3 from \2"),
        (r"(?:grant|give) (.+) the (.+) upgrade", r"grant \1 \2"),
        (r"(.+) (?:joins?|goes to|go to|pass(?:es)? to|now belongs? to) (.+)", r"hand \1 to \2"),
        (r"(.+) (?:becomes?|turns?|goes|go|(?:is|are) now) neutral", r"make \1 neutral"),
        (rf"(.+?) {_IS_NOW} (?:called|known as|renamed(?: to| as)?) (.+)", r"rename \1 to \2"),
        (rf"change (?:{_ITS} name|the name of (.+?)) to (.+)", r"rename \1\2 to \3"),
        (rf"(?:replace|change) {_ITS} player (?:with|to) (.+)", r"replace player of \1 with \2"),
        (rf"(.+?) {_IS_NOW} played by (.+)", r"replace player of \1 with \2"),
        (r"((?:(?! and |[,;:.] ).)+) takes over (?:as )?(.+)", r"replace player of \2 with \1"),
        (r"new player (?:for|of) (.+?)(?::| is) (.+)", r"replace player of \1 with \2"),
    )
)
_SIGNED = re.compile(r"(?:grant |give )?(.+?):? ([-+−]\d.*)", re.IGNORECASE)
_A_MOVE = re.compile(rf"{_MOVE} (.+?) from (.+) to (.+)", re.IGNORECASE)
_VERB = r"(?:grant|give|award|hand(?: over)?|add|take|remove|deduct|fine|cede|transfer)"
_A_VERB = re.compile(rf"(?:{_VERB}|{_MOVE}) ", re.IGNORECASE)
_LISTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<before>{_MOVE} )(?P<items>.+?)(?P<after> from .+ to .+)",
        rf"(?P<before>{_VERB} )(?P<items>.+)(?P<after> (?:to|from) .+)",
        r"(?P<before>make )(?P<items>.+)(?P<after> neutral)",
    )
)
"""One list of things, with what stands around it."""
_EACH = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<before>{_VERB} )(?P<items>\D+?)(?P<after> (?:₪?\d|an? |one |two |three ).*) each",
        rf"(?P<before>{_VERB} .+? (?:to|from) )(?P<items>.+?),? each(?P<after>)",
        rf"(?P<before>{_VERB} .+? (?:to|from) )(?:each of|both) (?P<items>.+)(?P<after>)",
        rf"(?P<before>{_VERB} .+?) each(?P<link> (?:to|from) )(?P<items>.+)(?P<after>)",
    )
)
"""One list of nations. Without `each`, they might be meant to share."""
_A_CLAUSE = re.compile(r" (?:to|from) ", re.IGNORECASE)
_JOINT = re.compile(r"(?:[,;.]? (?:and|&|plus|then|as well as)|[,;.])(?: (?:then|also))? ", re.I)
_WITH_A_FLEET = re.compile(
    r"(?:(?:take|remove|sink) (?P<taken>.+) (?:from|in)|(?:grant|give|add) (?P<given>.+) to)"
    r" (?:the )?(?P<fleet>.+)",
    re.IGNORECASE,
)
_REPLACE = re.compile(r"replace (.+?) (?:with|by) (.+)", re.IGNORECASE)
_LONGEST, _MOST_TRIES = 1_000, 600


class NoDecree(Unreadable):
    """The words are like no order at all, so there is nothing more exact to say."""

    def __init__(self, text: str) -> None:
        super().__init__(f"{quote(text)} is not an order of the GM's. {_ADVICE}")


def without_mark(text: str) -> str | None:
    """An order that starts `GM:`, without that."""
    mark = _MARK.match(text)
    return text[mark.end() :] if mark else None


class DecreeReader:
    """`check_name` raises Unreadable for words that are more than a new name."""

    def __init__(self, names: Vocabulary, check_name: Callable[[str], None]) -> None:
        self._nations, self._reader = names.nations, OrderReader(names, from_the_gm=True)
        self._check_name = check_name

    def read(self, text: str) -> tuple[Command, ...]:
        if match := _RENAME.fullmatch(text):
            return (c.Rename(*self._nation_and_name(match[1], "to|as|->|→")),)
        if match := _NEW_PLAYER.fullmatch(text):
            nation, player = self._nation_and_name(match[1], "with|by|to")
            if self._nations.named(player):
                raise Unreadable(f"{quote(player)} is a nation, and no player. {_ADVICE}")
            return (c.ReplacePlayer(nation, player),)
        try:
            return self._reader.read(text)
        except Unreadable as error:
            if "is not an order" in str(error):
                raise NoDecree(text) from None
            raise

    def names_a_nation(self, words: str) -> bool:
        nations = self._nations
        return fold(words) in ALL_NATIONS or bool(nations.named(words) or nations.corrected(words))

    def _nation_and_name(self, text: str, joints: str) -> tuple[str, str]:
        marks = re.finditer(f"(?i) ({joints}) ", text)
        splits = [(text[: mark.start()], text[mark.end() :]) for mark in marks] or [(text, "")]
        nation, name = next((s for s in reversed(splits) if self._nations.named(s[0])), splits[0])
        if not name.strip('"“” '):
            raise Unreadable(f"this gives no new name. {_ADVICE}")
        nation, name = (
            self._nations.find(nation),
            name.rstrip(".") if name.count(".") == 1 else name,
        )
        if not re.fullmatch('["“][^"“”]*["”]', name):
            self._check_name(name)
        return nation, name.strip('"“” ')


class EverydayDecrees:
    def __init__(self, names: Vocabulary) -> None:
        self._names = names
        self._reasons = Reasons(names.nations, names.territories, self._is_order, self._is_thing)
        self._plain = DecreeReader(names, self._reasons.check_name)
        self._tried: dict[tuple[str, bool], Deeds] = {}

    def read(self, text: str) -> tuple[Command, ...]:
        """Always one command, however many parts the order has."""
        text = "; ".join(filter(None, map(tidy, re.sub(r"\$(?=\d)", "", text).splitlines())))
        self._tried.clear()
        if NOTE.match(text) or len(text) > _LONGEST:
            return self._plain.read(text)
        splits = list(self._reasons.splits(text))
        for split in splits:
            if deeds := self._deeds(split.order):
                self._tried.clear()
                self._reasons.check(split)
                return (as_one(deeds, split.reason),)
        return self._note_or_complaint(splits[0].order)

    def _note_or_complaint(self, order: str) -> tuple[Command, ...]:
        """The complaint is of the GM's own words, unless a rewording has a more exact one."""
        try:
            commands = self._plain.read(order)
        except NoDecree:
            for wording in (each for lines in self._rewordings(order, True) for each in lines):
                with suppress(NoDecree):
                    self._plain.read(wording)
            raise
        if any(isinstance(command, Decree) for command in commands):
            raise NoDecree(order)
        return commands

    def _is_order(self, words: str) -> bool:
        return bool(self._deeds(words))

    def _is_thing(self, words: str) -> bool:
        """A bare number is not, though it could be a sum."""
        nation = next(iter(self._names.game.nations), "")
        is_bare = words.isdecimal() or (" " not in words and not self._names.upgrades.named(words))
        return not is_bare and self._is_order(f"grant {words} to {nation}")

    def _deeds(self, order: str, typed: bool = True) -> Deeds:
        """What the words come to, or nothing. They are `typed` unless they are a rewording."""
        key = order, typed
        if key not in self._tried and len(self._tried) < _MOST_TRIES:
            self._tried[key] = ()
            self._tried[key] = self._first_reading(order, typed)
        return self._tried.get(key, ())

    def _first_reading(self, order: str, typed: bool) -> Deeds:
        with suppress(Unreadable):
            commands = self._plain.read(order)
            deeds = tuple(command for command in commands if isinstance(command, Decree))
            # A rewording of several orders would repeat those that follow a list.
            if deeds == commands and (typed or len(deeds) == 1):
                return deeds
        for lines in self._rewordings(order, typed):
            if all(self._deeds(line, False) for line in lines):
                return tuple(deed for line in lines for deed in self._deeds(line, False))
        for first, others in self._lists(order):
            if (head := self._deeds(first, False)) and (tail := self._deeds(others, False)):
                return with_shared_place(head, tail, self._names.game)
        for first, others in _cuts(order) if typed else ():
            if (head := self._deeds(first)) and (tail := self._next_order(first, others)):
                return head + tail
        return ()

    def _next_order(self, first: str, others: str) -> Deeds:
        """It may share the verb, as in `hand Peru to Brazil and Iraq to Plata`."""
        verb = _A_VERB.match(first)
        is_alike = verb and (" from " in first) == (" from " in others)
        return self._deeds(others) or (self._deeds(verb[0] + others) if verb and is_alike else ())

    def _rewordings(self, order: str, typed: bool) -> Iterator[list[str]]:
        """Only typed words are taken as everyday ones, or one rewording could undo another."""
        order, game = trimmed(order) if order[:1].isalpha() else order, self._names.game
        move = _A_MOVE.fullmatch(order)
        if move and (not _JOINT.search(move[1]) or self._names.territories.named(move[1])):
            yield [f"take {move[1]} from {move[2]}", f"grant {move[1]} to {move[3]}"]
        for pattern, plain in _PLAIN if typed else ():
            if match := pattern.fullmatch(order):
                yield [match.expand(plain)]
        if (match := _SIGNED.fullmatch(order)) and self._plain.names_a_nation(match[1]):
            yield list(_signed_items(match[1], match[2]))
        if match := _WITH_A_FLEET.fullmatch(order):
            fleets = [fleet for fleet in game.fleets if fold(fleet.name) == fold(match["fleet"])]
            if len(fleets) == 1:
                deed = (
                    f"take {match['taken']} from"
                    if match["taken"]
                    else f"grant {match['given']} to"
                )
                yield [f"{deed} {fleets[0].nation} in {fleets[0].name}"]
        if match := _REPLACE.fullmatch(order):
            played = [n for n in game.nations_in_play() if fold(n.player) == fold(match[1])]
            if len(played) == 1:
                yield [f"replace player of {played[0].name} with {match[2]}"]

    def _lists(self, order: str) -> Iterator[tuple[str, str]]:
        """The order for a list's first item, and for the others. A name may hold a joint too."""
        order = order.rstrip(".")
        for match in filter(None, (pattern.fullmatch(order) for pattern in _EACH)):
            before = match["before"] + match.groupdict().get("link", "")
            for first, others in _cuts(match["items"]):
                yield before + first + match["after"], f"{before}{others}{match['after']} each"
        matches = filter(None, (pattern.fullmatch(order) for pattern in _LISTS))
        for before, items, after in (*(m.groups() for m in matches), *self._after_a_nation(order)):
            for first, others in () if _A_CLAUSE.search(items) else _cuts(items):
                yield before + first + after, before + others + after

    def _after_a_nation(self, order: str) -> Iterator[tuple[str, str, str]]:
        """`grant Brazil` and the things that follow."""
        words = order.split()
        if words and re.fullmatch(_VERB, words[0], re.IGNORECASE):
            for end in range(2, min(len(words), self._names.nations.most_words + 3)):
                if self._plain.names_a_nation(" ".join(words[1:end])):
                    yield " ".join(words[:end]) + " ", " ".join(words[end:]), ""


def _signed_items(nation: str, items: str) -> Iterator[str]:
    """`+3 IP, -2 armies`. An item with no sign has that of the one before."""
    verb = ""
    for item in _JOINT.split(items):
        verb = {"+": "grant", "-": "fine", "−": "fine"}.get(item[:1], verb)
        yield f"{verb} {nation} {item.lstrip('+-−')}"


def _cuts(items: str) -> Iterator[tuple[str, str]]:
    return ((items[: joint.start()], items[joint.end() :]) for joint in _JOINT.finditer(items))
