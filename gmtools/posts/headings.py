"""What a heading or a lead-in says of the lines under it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from gmtools.posts.prose.frames import SOMEONE
from gmtools.posts.prose.sentence import Sentence
from gmtools.posts.prose.words import DOUBTS, Role, listed, word_set


class HeadingTopic(Enum):
    ANY = auto()
    """Says nothing of what follows, as "Secret" does not."""
    STOCK = auto()
    STORY = auto()
    EDIT = auto()
    OTHER = auto()
    """Orders may follow, but "2 armies" under it need not be a build."""
    FORCES = auto()
    """Heads builds, or else a list of what the nation has."""
    ORDERS = BUSINESS = auto()
    ANOTHER_TURN = auto()
    UNKNOWN = auto()


_TOPICS = {topic: frozenset(words) for topic, words in listed("headings").items()}
_USUAL = frozenset[str]().union(*_TOPICS.values())
_PUBLIC = word_set("public publicly open openly overt unclassified officially")
_SALUTATION = re.compile(
    r"(?:(?P<dear>(?:my )?dear(?:est)?\b|to\b|attn\b"
    r"|(?:an? )?(?:open )?(?:letter|message|note|reply|telegram) to\b)"
    r"|@|/?u/|(?:hey|hi|hello|yo) )",
    re.IGNORECASE,
)
_TURN = re.compile(r"\b(?:turn|t) (?:# )?(\d{1,6})\b")


@dataclass(frozen=True)
class Heading:
    """A `plain` one holds nothing but the usual words of a heading, and so needs no row."""

    topic: HeadingTopic = HeadingTopic.ANY
    text: str = ""
    secret: bool | None = None
    doubt: str = ""
    turn: int | None = None
    ends: bool = False
    plain: bool = True
    addressee: str = ""
    veil: str = ""
    """Why what follows is kept secret, if the heading does not plainly say that it is."""


def addressee_of(said: Sentence, nation: str) -> str:
    """The other nation that some words speak to, as "Dear Cuba" and "@ann" do. Or SOMEONE."""
    opening = _SALUTATION.match(said.text)
    is_formal = said.text.istitle() and said.text.endswith(",")  # As "Your Excellency," is.
    if said.all_roles & (Role.GM | Role.FAREWELL) or not (opening or is_formal):
        return ""
    things = said[: 4 if opening and not opening["dear"] else None].things
    named = [m.name for t in things for m in t.names("nation", "capital") if m.name != nation]
    if named or (opening and opening[0].endswith(" ")):
        return "".join(named[:1])
    if not opening:  # A first name may be the GM's.
        return SOMEONE * bool(len(said.words) > 2 or said.all_roles & Role.OFFICE)
    is_a_purpose = said.words[0] == "to" and not said.has(1, Role.DETERMINER | Role.JOINT)
    return "" if is_a_purpose else SOMEONE


def read_heading(said: Sentence, nation: str = "") -> Heading:
    """If a game has scanned the words, the names and the verbs of that game count too."""
    words, cued = set(said.words), {at for cue in said.cues for at in range(cue.start, cue.end)}
    unknown = any(
        said.has(at, Role.UNKNOWN) and len(word) > 1 and at not in cued and word not in _USUAL
        for at, word in enumerate(said.words)
    )
    public = bool(re.search(r"\b(non|not) (secret|classified)", said.key))
    secret = said.hints_at_secrecy or bool(re.search(r"(?<!\d )\b(pm|dm|covert)\b", said.key))
    secret |= bool(said.all_roles & Role.GM) and not words.isdisjoint({"only", "eyes", "alone"})
    turn, addressee = _TURN.search(said.key), addressee_of(said, nation)
    topic, doubt = (
        (HeadingTopic.OTHER, False)
        if addressee
        else _topic(said, nation, unknown, secret or public)
    )
    return Heading(
        topic,
        said.text,
        False if public or (_PUBLIC & words and not secret and not unknown) else secret or None,
        f'it stands under "{said.text[:60].rstrip(":")}"' if doubt else "",
        int(turn[1]) if turn else None,
        ends=not unknown and said.word(0) in ("end", "/") and "turn" not in words,
        plain=not unknown and (secret or bool(words & _USUAL - {"is", "are", "as"})),
        addressee=addressee,
    )


def _roles_of_the_lead_in(said: Sentence) -> int:
    """Of a long one, the last clause counts. "Turn 4" and "morning after" say nothing."""
    turns = [at for at, word in enumerate(said.words[:-2]) if word in (",", "so", "but", "anyway")]
    start = turns[-1] if turns and _TOPICS["ORDERS"].intersection(said.words[turns[-1] :]) else 0
    roles, verbs = 0, {cue.start for cue in said.cues}
    for at, word in enumerate(said.words[start:], start):
        if not (said.has(at, Role.NAMED) or word in ("turn", "t") or (word == "after" and at)):
            roles |= said.roles[at] & ~(Role.REVERSAL * (at in verbs))
    return roles


def _topic(
    said: Sentence, nation: str, unknown: bool, is_a_mark: bool
) -> tuple[HeadingTopic, bool]:
    """What it heads, and whether that is in doubt."""
    words, roles = set(said.words), _roles_of_the_lead_in(said)
    roles &= Role.CONDITION | Role.OTHER_TIME | Role.HEDGE if is_a_mark else ~0
    is_of_orders = not words.isdisjoint(_TOPICS["ORDERS"]) and not re.search(
        r"\b(standing|current|order of)\b", said.key
    )
    if words & {"sorry", "sry", "apologies", "missed"}:
        roles &= ~(Role.OTHER_TIME | Role.PAST | Role.YOU)
    elif (roles & Role.OTHER_TIME or words >= {"next", "turn"}) and (
        "this" not in words or "not" in words
    ):
        # Only a plain title makes notes of what follows. "Orders for next turn" may be for this.
        may_be_now = said.text[-1] in ".!" or words >= {"next", "orders"} or roles & Role.WE
        return HeadingTopic.OTHER if may_be_now else HeadingTopic.ANOTHER_TURN, True
    is_vague = not (is_of_orders or roles & Role.NOW) and (
        said.word(0) in ("where", "what", "why") or "turns" in words
    )
    if is_vague or roles & (DOUBTS | Role.YOU * (not is_of_orders) | Role.PAST * unknown):
        return HeadingTopic.OTHER, True
    if is_of_orders:
        others = (t for t in said.things if t.names("nation") and not (t.link or t.is_of(nation)))
        return HeadingTopic.ORDERS, bool(nation) and any(others)
    if re.search(r"\b(order of battle|on hand)\b", said.key):
        return HeadingTopic.STOCK, False
    topics = (HeadingTopic[topic] for topic, names in _TOPICS.items() if words & names)
    topic = next(
        (t for t in topics if not (t is HeadingTopic.EDIT and is_a_mark)), HeadingTopic.ANY
    )
    if words >= {"end", "turn"} or (
        roles & Role.STAYS and topic is HeadingTopic.ANY and not unknown
    ):
        return HeadingTopic.OTHER, False
    if roles & Role.STAYS and roles & Role.WE:
        return HeadingTopic.OTHER, False
    if topic is not HeadingTopic.ANY or is_a_mark or not unknown:
        return topic, False
    is_ours = (
        roles & Role.DECISION
        or (roles & Role.OFFICE and "my" not in words)
        or re.search(r"\b(from|for) (me|us)\W*$", said.text)
    )
    if is_ours or any(thing.is_of(nation) for thing in said.things):
        return HeadingTopic.OTHER, False
    return HeadingTopic.UNKNOWN, True
