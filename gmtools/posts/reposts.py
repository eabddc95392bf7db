"""Compares a nation's message with its earlier ones: does it add to them, or replace them?"""

import re
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from gmtools.core.orders import Command, Note, Purchase
from gmtools.posts.orders.order_cell import OrderCell

_EARLIER = r"(?:earlier|previous|prior|last|old|first|original|other)"
_WHAT = rf"(?P<all>all (?:of )?)?(?:(?:my|our|the) )?{_EARLIER} (?:orders|posts?|messages?|ones)"
_REPLACES = re.compile(
    r"(?:^|(?<=[.!(,:;–—-]))\s*(?:please |pls )?"
    r"(?:(?P<voids>ignore|disregard|scrap|scratch|cancel|forget)"
    r"|(?:(?:this|these)(?: \w+)? )?(?:replac|supersed|overrid)(?:es?|ing))"
    rf" {_WHAT}(?: please)?\s*(?:[.!),:;–—-]+\s*|$)",
    re.IGNORECASE,
)
_ADDS = re.compile(
    r"\b(also|too|as well|addition(al|ally)?|on top of|forgot|more|another|extra)\b"
    r"|^\W*(oh\W+)?(and|plus|add)\b",
    re.IGNORECASE,
)
_CHANGES = re.compile(
    r"\b(instead|actually|rather|second thoughts?|meant|edit(ed)?|correct(ion|ed)|chang(e|ed|ing)"
    r"|revis\w+|amend\w+|updated|replac\w+|supersed\w+|overrid\w+|repost\w*|resubmi\w+"
    r"|(new|final) orders)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"\W*((my|our|turn \d+)\W+)?orders\b", re.IGNORECASE)
_MOST_WORDS = 15
"""A longer line is roleplay, where "also" and "instead" say nothing of the orders."""


@dataclass
class Intent:
    """Is shown the lines of a message. `titled` is for one that is headed as a turn's orders."""

    replaces: bool = False
    replaces_all: bool = False
    adds: bool = False
    changes: bool = False
    titled: bool = False
    struck: list[OrderCell] = field(default_factory=list)
    """The orders that it strikes out, and so may take back from an earlier message."""

    def hear(self, text: str, after_orders: bool) -> None:
        if len(text.split(maxsplit=_MOST_WORDS)) <= _MOST_WORDS:
            self.adds |= not after_orders and bool(_ADDS.search(text))
            self.changes |= bool(_CHANGES.search(text))
            self.titled |= bool(_TITLE.match(text))

    def take_replacement(self, text: str, after_orders: bool) -> tuple[str, str]:
        """Parts a line into words such as "this replaces my earlier post", if any, and the rest.

        After orders, "ignore my previous orders" may mean those of the same message.
        """
        found = _REPLACES.search(text)
        if not found or (found["voids"] and after_orders):
            return "", text
        self.replaces, self.replaces_all = True, self.replaces_all or bool(found["all"])
        before, after = text[: found.start()], text[found.end() :]
        return found[0].strip(" ),:;"), f"{before.rstrip(' (,;–—-')} {after}".strip(" :")


TYPED = 0
"""In place of a post's number, for the rows that the GM typed."""
_PASS = "pass"
_FIGURES = re.compile(r"[\d,.]+|\ball\b| with .*|(?<=\w)(ies|y|s)\b")


def fingerprint(text: str) -> str:
    """A short checksum of a text that ignores its spaces and its case."""
    return f"{zlib.crc32(squashed(text).casefold().encode('utf-8', 'replace')):08x}"


def squashed(text: str) -> str:
    return "".join(text.split())


class Wording:
    """An order or a note, as far as is needed to find it in another message.

    Orders with the same `subjects` differ only in their figures. `keys` are the fingerprints by
    which it is known: that of its meaning, and any of words that the GM has since mended.
    """

    def __init__(self, text: str, entry: OrderCell | None, secret: bool) -> None:
        commands = entry.commands if entry else ()
        wordless = not commands or isinstance(commands[0], Note)
        meaning = text if wordless or not entry else f"{entry.member} {list(map(str, commands))}"
        self.text, self.secret, self.is_note = text, secret, text.startswith("note:")
        self.key = fingerprint(meaning.removeprefix("note:"))
        self.keys = {self.key}
        self.kinds = {type(command).__name__ for command in commands if not wordless}
        self.subjects = {_subject(command) for command in commands if not wordless}
        if commands and wordless and not self.is_note:
            self.kinds = {_PASS}
        self.settled = False
        """Whether an earlier stage of the turn has acted on it, so that it cannot be replaced."""


def _subject(command: Command) -> str:
    if isinstance(command, Purchase) and command.rest:
        return "the rest"
    words = _FIGURES.sub("", str(command))
    return squashed(words.partition(" to ")[0] if words.startswith("move ") else words)


W = TypeVar("W", bound=Wording)


@dataclass
class Comparison(Generic[W]):
    """`kept` gives the earlier row for each order of the message that repeats one.

    `reposted` are the posts whose place the message takes, and `dropped` their rows that it
    leaves out. The `doubtful` rows may be replaced by it too. `echoes` are orders of the message
    that may be an earlier row over again, or may be meant as well as it.
    """

    kept: dict[Wording, W] = field(default_factory=dict)
    reposted: list[int] = field(default_factory=list)
    dropped: list[W] = field(default_factory=list)
    doubtful: list[W] = field(default_factory=list)
    echoes: dict[Wording, W] = field(default_factory=dict)


def compare(
    message: Sequence[Wording], posts: Mapping[int, list[W]], said: Intent
) -> Comparison[W]:
    """`posts` holds the nation's rows that stand, by the number of their post."""
    earlier = {post: rows for post, rows in posts.items() if post != TYPED and _orders(rows)}
    found = _replacing(message, posts, _reposted(message, earlier, said))
    others = [rows for post, rows in earlier.items() if post not in found.reposted]
    for rows in others:
        repeats = _pairs(_new(message, found), _orders(rows))
        same_secrecy = all(new.secret == old.secret for new, old in repeats.items())
        if found.reposted or said.adds or not same_secrecy:
            found.echoes |= repeats
        elif repeats:
            found.kept |= repeats
            found.doubtful += _left_out(_orders(rows), found)
    new = _new(message, found)
    if said.changes or not said.adds:
        found.echoes |= rivals(new, posts.get(TYPED, []))
        subjects = {subject for order in new for subject in order.subjects}
        found.doubtful += (row for rows in others for row in rows if row.subjects & subjects)
    if others and not found.reposted:
        found.doubtful += _outdated(_orders(message), others, said, bool(found.doubtful))
    struck = {Wording("", entry, secret=False).key for entry in said.struck}
    found.doubtful += (row for rows in others for row in rows if row.keys & struck)
    found.doubtful = list(dict.fromkeys(_left_out(found.doubtful, found)))
    return found


def adding(message: Sequence[Wording], posts: Mapping[int, list[W]]) -> Comparison[W]:
    """When the GM has said to add. A post that it repeats in full is still not entered twice."""
    whole = [
        post
        for post, rows in posts.items()
        if post != TYPED and 0 < len(_pairs(message, _orders(rows))) == len(_orders(rows))
    ]
    return Comparison(_pairs(message, [row for post in whole for row in posts[post]]), whole)


def replacing(message: Sequence[Wording], posts: Mapping[int, list[W]]) -> Comparison[W]:
    """When the GM has said that it replaces these posts."""
    return _replacing(message, posts, [post for post in posts if post != TYPED])


def editing(message: Sequence[Wording], rows: Sequence[W]) -> Comparison[W]:
    """When the message is a new version of the one that gave these rows."""
    found = Comparison(_pairs(message, rows))
    found.dropped = _left_out(rows, found)
    return found


def rivals(orders: Iterable[Wording], rows: Iterable[W]) -> dict[Wording, W]:
    """For each order, a row that differs from it only in its figures, if there is one."""
    by_subject = {subject: row for row in rows for subject in row.subjects}
    return {o: by_subject[s] for o in orders for s in sorted(o.subjects) if s in by_subject}


def _replacing(
    message: Sequence[Wording], posts: Mapping[int, list[W]], reposted: list[int]
) -> Comparison[W]:
    """Orders that were sent in secret are not dropped, unasked, by a message with no secrets."""
    rows = [row for post in reposted for row in posts[post]]
    found = Comparison(_pairs(message, [*rows, *posts.get(TYPED, [])]), reposted)
    has_secrets = any(order.secret for order in message)
    has_open_orders = not all(order.secret for order in _orders(message))
    changed = {subject for order in _new(message, found) for subject in order.subjects}
    for row in _left_out(rows, found):
        is_like_it = row.is_note or (has_secrets if row.secret else has_open_orders)
        (found.dropped if is_like_it or row.subjects & changed else found.doubtful).append(row)
    return found


def _reposted(message: Sequence[Wording], posts: Mapping[int, list[W]], said: Intent) -> list[int]:
    orders = _orders(message)
    if said.replaces_all and orders:
        return list(posts)
    repeated = [post for post, rows in posts.items() if _repeats(orders, _orders(rows), said)]
    if repeated or not (said.replaces and orders):
        return repeated
    secret = all(order.secret for order in orders)
    alike = [p for p, rows in posts.items() if all(r.secret for r in _orders(rows)) == secret]
    return alike if len(alike) == 1 else []


def _repeats(orders: Sequence[Wording], rows: Sequence[Wording], said: Intent) -> bool:
    """Whether the orders are all of these rows again, or most of them with some changed."""
    pairs = _pairs(orders, rows)
    if not pairs or (said.adds and len(pairs) == 1):
        return False
    if len(pairs) == len(rows):
        return True
    kinds = {kind for order in orders if order not in pairs for kind in order.kinds}
    repeated = set(pairs.values())
    changed = sum(bool(row.kinds & kinds) for row in rows if row not in repeated)
    alike = len(pairs) + min(changed, len(orders) - len(pairs))
    return not said.adds and alike >= 2 and 2 * alike + (len(orders) >= len(rows)) > len(rows)


def _outdated(
    orders: Sequence[Wording], posts: Sequence[list[W]], said: Intent, has_rivals: bool
) -> list[W]:
    """The rows that a message may be meant to replace, though it repeats none of their posts."""
    rows = [row for post in posts for row in _orders(post) if _PASS not in row.kinds]
    kinds = {kind for order in orders for kind in order.kinds}
    if said.replaces or _PASS in kinds:
        return rows
    secret = all(order.secret for order in orders)
    alike = [row for row in rows if row.secret == secret]
    is_a_full_set = len(orders) >= (2 if said.titled or has_rivals else 3)
    is_a_full_set &= said.titled or len(orders) >= len(alike)
    if is_a_full_set and (said.changes or not said.adds):
        return alike
    if said.changes and not has_rivals:
        return [row for row in rows if row.kinds & kinds] or rows
    return []


def _pairs(message: Iterable[Wording], rows: Iterable[W]) -> dict[Wording, W]:
    """Each order of the message with the first row not yet taken that says the same."""
    waiting: defaultdict[str, deque[W]] = defaultdict(deque)
    for row in rows:
        for key in row.keys:
            waiting[key].append(row)
    pairs, taken = dict[Wording, W](), set[W]()
    for order in message:
        for queue in (waiting[key] for key in sorted(order.keys) if key in waiting):
            while queue and order not in pairs:
                if (row := queue.popleft()) not in taken:
                    pairs[order] = row
                    taken.add(row)
    return pairs


def _orders(rows: Iterable[W]) -> list[W]:
    return [row for row in rows if not row.is_note]


def _new(message: Sequence[Wording], found: Comparison[W]) -> list[Wording]:
    return [o for o in _orders(message) if o not in found.kept and o not in found.echoes]


def _left_out(rows: Iterable[W], found: Comparison[W]) -> list[W]:
    kept = set(found.kept.values())
    return [row for row in rows if row not in kept and not row.settled]
