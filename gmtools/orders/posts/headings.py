"""What a heading or a label in a post says about the lines under it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from gmtools.names import fold
from gmtools.orders import hedges
from gmtools.orders.posts.cues import FOR_THE_GM, is_condition
from gmtools.orders.posts.lexicon import word_set


class Topic(Enum):
    ANY = auto()
    """Says nothing of what follows, as "Secret" does not."""
    ORDERS = auto()
    FORCES = auto()
    """Heads builds, or else a list of what the nation has."""
    OTHER = auto()
    """Orders may follow, but "2 armies" under it need not be a build."""
    STOCK = auto()
    STORY = auto()
    EDIT = auto()


@dataclass(frozen=True)
class Heading:
    """A `known` heading holds nothing but the usual words, and so needs no row."""

    topic: Topic = Topic.ANY
    secret: bool | None = None
    verb: str = ""
    doubt: str = ""
    turn: int | None = None
    ends: bool = False
    known: bool = True
    veil: str = ""
    """Why what follows is kept secret, if the heading does not plainly say that it is."""


_SECRET = word_set(
    "secret secrets secretly classified confidential private hidden covert clandestine"
    " undisclosed unannounced hush shh shhh shhhh psst pm dm"
)
_PUBLIC = word_set("public open overt unclassified")
_VERBS = {
    "build": "build builds building buy buying purchases purchase production recruitment recruit"
    " construction procurement",
    "attack": "attack attacks invasion invasions invade offensives",
    "offer": "offer offers bids bribes",
    "give": "gift gifts aid donations",
    "adopt": "research adopt",
    "upgrade": "upgrade upgrades",
    "trade with": "trade trades",
    "ally with": "alliance alliances",
    "repair": "repair repairs",
    "move": "move moves movement movements",
}
_TOPICS = {
    Topic.STORY: word_set(
        "rp roleplay roleplaying role ic story news speech flavour flavor fluff lore narrative"
        " statement announcement announcements communique headlines press signature sig"
        " message letter"
    ),
    Topic.STOCK: word_set("current currently stats statistics status inventory holdings have"),
    Topic.EDIT: word_set("edit edited eta update correction"),
    Topic.OTHER: word_set(
        "defence defense defences defenses defensive garrison garrisons forces reserve reserves war"
        " wars combat operation operations ops deployment deployments losses disband scrap summary"
        " diplomacy diplomatic foreign treaties expansion espionage intelligence notes"
    ),
    Topic.FORCES: word_set("military army navy naval fleet fleets air land sea"),
    Topic.ORDERS: word_set(
        "orders order actions spending spendings spend expenses expenditure expenditures budget"
        " economy economic economics industry industrial"
        " domestic internal misc miscellaneous other bloc politics tech technology ooc ps"
        " pps turn ip treasury finance finances"
    ),
}
_NOT_NOW = word_set(
    "next last previous old earlier future later plan plans planned draft drafts cancelled canceled"
    " ideas contingency contingencies conditional conditionals backup fallback alternative"
    " alternatively option options example examples template suggested suggestions would could"
    " might"
    " considering rejected void ignore ignored scrapped not never dont wont told said says wants"
    " asked demands terms wishlist advice proposal proposed hypothetical"
)
_FILLER = word_set(
    "standing the my our for of and are is here heres as follows following these this to in all"
    " top gm gms"
    " only eyes official final revised updated new affairs policy relations phase section part"
    " stuff"
    " available total income spent left shekels t year spring summer autumn fall winter character"
    " out"
    " play force end begin start non from by below we i will cont continued"
)
_KNOWN = _SECRET.union(
    _PUBLIC, _FILLER, *_TOPICS.values(), *map(word_set, _VERBS.values())
) | word_set("next last previous old future plan plans draft contingency conditional not")
_CLOSING_STOCK = re.compile(r"\W*(at )?(the )?end of (the )?turn\b.*:", re.IGNORECASE)
_NOT_PUBLIC = r"\bno[nt] (for )?(the )?(public|open|overt)\b"
_CLOCK = re.compile(r"(?<=\d) pm\b")
"""No private message."""
_TURN = re.compile(r"\b(?:turn|t) (?:# )?(\d{1,6})\b")


def has_no_known_word(text: str) -> bool:
    return (_KNOWN - _FILLER).isdisjoint(fold(text).split())


def read_heading(text: str) -> Heading:
    if _CLOSING_STOCK.fullmatch(text):
        return Heading(Topic.OTHER)
    key = fold(text)
    words = [word for word in _CLOCK.sub("", key).split() if word.isalpha() and len(word) > 1]
    found = set(words)
    public = re.search(r"\b(non|not) (secret|classified)", key)
    secret = bool(found & _SECRET or re.search(f"{FOR_THE_GM}|{_NOT_PUBLIC}", key))
    known = bool(words) and found <= _KNOWN
    topic = next((t for t, names in _TOPICS.items() if found & names), Topic.ANY)
    verbs = [verb for verb, names in _VERBS.items() if found & word_set(names)]
    if verbs and topic in (Topic.ANY, Topic.ORDERS, Topic.FORCES, Topic.OTHER):
        topic = Topic.ORDERS if "build" in verbs else Topic.OTHER
    if "out of character" in key or (
        found & {"orders", "order", "spending"} and topic is not Topic.OTHER
    ):
        topic = Topic.ORDERS
    doubtful = not public and (found & _NOT_NOW or hedges.is_hedged(text) or is_condition(text))
    turn = _TURN.search(key)
    return Heading(
        topic if known or topic is not Topic.ANY else Topic.OTHER,
        False if public or (known and found & _PUBLIC and not secret) else secret or None,
        verbs[0] if known and len(verbs) == 1 else "",
        f'it stands under "{text[:60].rstrip(":")}"' if doubtful else "",
        int(turn[1]) if turn else None,
        ends=known and ("end" in found or text.startswith("/")),
        known=known and bool(found - _FILLER or secret or found & {"end", "official", "final"}),
    )
