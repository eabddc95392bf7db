"""TN-05: the free words in an order of the GM's, which must hide no further order or condition."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gmtools.names import NameIndex
from gmtools.posts.orders import remarks
from gmtools.posts.orders.demands import SIGNED, STAT
from gmtools.problems import Unreadable, quote

_MARK = re.compile(r"[,;]? (?P<plain>because|reason ?:)|: | [-–—] | \(", re.IGNORECASE)
_LOOSE_MARK = re.compile(r",? (?=(?:for|since|as|after|due to) )|, ", re.IGNORECASE)
_MOST_MARKS = 6
_LONGEST_NAME = 6
"""In words, on each side of a sign."""
_PIECES = re.compile(
    r"(?:[,;:.)]+(?: |$)| \(| [-–—] | (?:and|&|then|but) )(?:(?:and|then|also|but) )*", re.I
)
_AN_ORDER = re.compile(
    r"(?:grant|give|award|add|take|remove|deduct|fine|dock|hand|move|transfer|make|rename|replace"
    r"|(?:it |they )?(?:gets?|gains?|receives?|loses?)) (?:it |them |its |an? |[\d₪]|(?-i:[A-Z]))",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"(?:and|&|plus|also|then|as well|along with|with \d|same|ditto|likewise|as (?:does|do|is))\b"
    r"|[^,]{1,40} (?:too|as well)$",
    re.IGNORECASE,
)
_NO_REASON = re.compile(r"\d|^(an?|one|two|three|[A-Z]\w*)\b|\band\b")
"""After a mere comma, such words are more likely the next item of a list."""
_CONDITION = re.compile(
    r"(?:only |but )?(?:if|unless|until|when|once|provided|as (?:long|soon) as|except|excluding"
    r"|apart from|other than|instead|(?:but|not)(?: not)?(?: for| to)? (?-i:[A-Z])\w*$)\b",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"(?:(?:as of|as from|from|starting|for|on|in|at|after|since) )?(?:the )?"
    r"(?:(?:next|each|every|per|a) turn|(?:next )?\w+ (?:more )?turns)\b"
    r"|(?:as of|from|starting|on|after) turn \d+$|for (?:each|every) |per |each$|each \w+$",
    re.IGNORECASE,
)
_LINK = re.compile(r"^(?:for|to|from|in|at|as) (?:the )?", re.IGNORECASE)
_HANDED = re.compile(
    r"^(?:taken|paid(?: for)?|given|moved|sent|transferred|seized|captured|bought|sold|deducted"
    r"|(?:it|they) (?:go(?:es)?|comes?)) (?:by |(?=from |to ))",
    re.IGNORECASE,
)
_PRICE = re.compile(
    r"(?:(?:in (?:exchange|return) )?for|at a (?:cost|price) of|costs?|costing|price) ([\d₪].*)",
    re.IGNORECASE,
)
_A_FLEET = re.compile(r"(?:[A-Z\d]\S* )+(?i:fleet|squadron|flotilla|task force|armada)")
_NO_NAME = re.compile(
    r", [a-z]| (?:after|since|due to|if|unless|next turn|from turn)\b| (?:for|as) [a-z]"
)
_REMEDY = "Give it a row of its own, or put it after the word because if it is only the reason."


class Split(NamedTuple):
    """`plain` is true where the word `because` says that the rest is a reason."""

    order: str
    reason: str = ""
    plain: bool = False


class Reasons:
    """`is_order` tells whether words are an order, and `is_thing` whether they can be granted."""

    def __init__(
        self,
        nations: NameIndex,
        territories: NameIndex,
        is_order: Callable[[str], bool],
        is_thing: Callable[[str], bool],
    ) -> None:
        self._nations, self._places = nations, (nations, territories)
        self._is_order, self._is_thing = is_order, is_thing

    def splits(self, text: str) -> Iterator[Split]:
        """Each way to cut an order from its reason, the likeliest first."""
        for mark in self._marks(_MARK, text):
            yield Split(text[: mark.start()], _bare(text[mark.end() :]), bool(mark["plain"]))
        yield Split(text)
        for mark in reversed(self._marks(_LOOSE_MARK, text, from_the_end=True)):
            reason = _bare(text[mark.end() :])
            is_linked = _LOOSE_MARK.match(f" {reason}")
            if is_linked or not (_NO_REASON.search(reason) or remarks.is_hedged(reason)):
                yield Split(text[: mark.start()], reason)

    def _marks(
        self, pattern: re.Pattern[str], text: str, from_the_end: bool = False
    ) -> list[re.Match[str]]:
        marks = [mark for mark in pattern.finditer(text) if not self._in_a_name(text, mark)]
        return marks[-2 * _MOST_MARKS :] if from_the_end else marks[:_MOST_MARKS]

    def _in_a_name(self, text: str, mark: re.Match[str]) -> bool:
        """As the bracket of `Korea (North)` is, if that is a known name or is in quotes."""
        before, after = text[: mark.start()], text[mark.start() :]
        starts = [word.start() for word in re.finditer(r"\S+", before)][-_LONGEST_NAME:]
        ends = [word.end() for word in re.finditer(r"\w+\)?", after)][:_LONGEST_NAME]
        spans = (before[start:] + after[:end] for start in starts for end in ends)
        is_quoted = len(re.findall('["“”]', before)) % 2 == 1
        return is_quoted or any(index.named(span) for span in spans for index in self._places)

    def check(self, split: Split) -> None:
        """Raise Unreadable if what would be kept as the reason is more of the order."""
        remarks.refuse_to_print(split.reason, "the reason")
        first, *others = _PIECES.split(split.reason)
        if not split.plain and first:
            thing = _LINK.sub("", _HANDED.sub("", first))
            is_name = any(index.named(thing) for index in self._places)
            names_something = is_name or _A_FLEET.fullmatch(thing) or STAT.fullmatch(thing)
            verb = split.order.partition(" ")[0]
            is_price = (price := _PRICE.match(first)) and self._is_thing(price[1])
            is_item = is_price or self._is_thing(first) or self._is_order(f"{verb} {first}")
            if _GOES_ON.match(first) or (names_something and not others) or is_item:
                raise Unreadable(_more_of_the_order(first))
            others.insert(0, first)
        for piece in others:
            self._check_piece(piece)
        for ending in _endings(split.reason):
            if self._is_order(ending):
                raise Unreadable(_more_of_the_order(ending))

    def _check_piece(self, piece: str) -> None:
        if _CONDITION.match(piece) or _TIME.match(piece):
            raise Unreadable(
                f"{quote(piece)} is a condition or a time, and an order of the GM's is done once,"
                " in its own turn. Write the plain order, with its turn in the Turn column."
            )
        if _AN_ORDER.match(piece) or SIGNED.search(piece) or self._is_order(piece):
            raise Unreadable(_more_of_the_order(piece))

    def check_name(self, name: str) -> None:
        """Raise Unreadable if a new name, that is not in quotes, runs on into something else."""
        others = _PIECES.split(name)[1:]
        heads = (re.split(r"(?i) (?:to|with|by|is) ", piece) for piece in others)
        names_another = any(len(head) > 1 and self._nations.named(head[0]) for head in heads)
        goes_on = any(_AN_ORDER.match(piece) or self._is_order(piece) for piece in others)
        goes_on = goes_on or any(map(self._is_order, _endings(name)))
        if names_another or goes_on or _NO_NAME.search(name):
            raise Unreadable(
                f"{quote(name)} looks like more than a name. Give each order a row of its own, and"
                " put the name in quotes."
            )


def _endings(words: str) -> Iterator[str]:
    return (words[joint.end() :] for joint in _PIECES.finditer(words))


def _more_of_the_order(words: str) -> str:
    if _A_FLEET.fullmatch(fleet := _LINK.sub("", words)):
        return (
            f"{quote(fleet)} is not understood here. Write for and the name of a fleet on Fleets,"
            " or in and a sea zone."
        )
    return f"{quote(words)} looks like more of the order, and would not be done. {_REMEDY}"


def _bare(reason: str) -> str:
    words = reason.strip(" .").removeprefix("of ")
    return words[:-1] if words.endswith(")") and "(" not in words else words
