"""What a message says about the nation's earlier ones."""

import re
from dataclasses import dataclass, field

from gmtools.orders.entries import Entry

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
    struck: list[Entry] = field(default_factory=list)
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
