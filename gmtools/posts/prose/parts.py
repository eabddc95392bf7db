"""The parts of a sentence, and how each hangs on the one beside it."""

from collections.abc import Iterator

from gmtools.posts.prose.filling import verbs_of
from gmtools.posts.prose.frames import Frames
from gmtools.posts.prose.sentence import Sentence, Span
from gmtools.posts.prose.words import Role

_TELLS = Role.BE | Role.STAYS | Role.LEDGER | Role.PAST | Role.WE | Role.ANOTHER


def parts_of(said: Sentence, frames: Frames) -> Iterator[Span]:
    """Between commas and the like. A reason, a purpose or a second amount starts a part too."""
    amounts = {thing.start for thing in said.things if thing.is_amount and not thing.link}
    for part in said[:].parts:
        start = part.start
        for at in range(start + 1, part.end):
            if at in amounts:
                opens = bool(said[start:at].things[1:]) and said[start:at].things[0].is_amount
            else:
                opens = said.has(at, Role.REASON) or _opens_a_purpose(said, at)
                opens = opens and bool(
                    said[start:at].things or said[start:at].plain & frames.matters
                )
            if opens:
                yield said[start:at]
                start = at
        yield said[start : part.end]


def _opens_a_purpose(said: Sentence, at: int) -> bool:
    if said.words[at] not in ("to", "for", "in", "against") or said.has(at + 1, Role.NAMED):
        return False
    is_a_verb = said.words[at] == "to" and said.has(at + 1, Role.UNKNOWN)
    return is_a_verb or not said.has(at + 2, Role.NAMED)


def is_a_reason(part: Span) -> bool:
    """As "because they are weak" is. "As a puppet" and "as escort" are part of an order."""
    is_a_role = len(part.words) <= 2 or part.said.has(part.start + 1, Role.DETERMINER)
    return part.said.has(part.start, Role.REASON) and not (part.words[0] == "as" and is_a_role)


def only_explains(span: Span) -> bool:
    """Whether what follows an order at once is its purpose, as "to guard the coast" is."""
    says_more = span.things[1:] or span.has("fleet", "sea") or any(t.is_amount for t in span.things)
    return span.said.has(span.start, Role.LINK | Role.REASON) and not says_more


def swallows(talk: Span, jotting: Span) -> bool:
    """Whether what has no verb goes on from talk, as in "we lost a cruiser and 2 frigates"."""
    turns = talk.said[talk.end : jotting.start + 2].roles & Role.NOW
    return not turns and (talk.has("unit", "land") or talk.said.word(talk.end) == ":")


def opens_a_clause(part: Span, before: Span) -> bool:
    """Whether it turns to another matter than the words `before` it, which are no order."""
    said = part.said
    turns = said[before.end : part.start + 1].roles & (Role.NOW | Role.REASON)
    has_a_verb = any(cue.start <= part.start + 2 for cue in part.cues) and before.end < part.start
    is_conditional = said[before.start : part.end].roles & Role.CONDITION
    return bool(turns or (has_a_verb and before.cues and before.things)) and not is_conditional


def stands_alone(span: Span, frames: Frames) -> bool:
    """Whether it has a verb, a matter or an amount of its own, and founds no fleet."""
    has_a_verb = any(cue.start <= span.start + 1 for cue in verbs_of(span, frames))
    has_a_verb &= not span.roles & Role.POINTS_BACK
    is_counted = any(thing.count or thing.kind in ("sum", "rest") for thing in span.things)
    is_known = all(meaning.sure for thing in span.things for meaning in thing.names("fleet"))
    return is_known and bool(has_a_verb or is_counted or span.plain & frames.matters)


def is_a_scrap(span: Span, follows: bool) -> bool:
    """Whether a few words beside an order tell nothing alone, as "from Peru" and "one each" do."""
    if follows:
        is_apart = span.said.has(span.start - 1, Role.JOINT)
    else:
        is_apart = span.words[0] in ("from", "with") or "together" in span.words
    return is_apart and span.unknown < 3 and not span.roles & _TELLS
