"""Tells talk from a question, for words that are not surely an order.

An order that is kept as a note is lost without a word, while a needless question costs the GM one
click. So words that tie a thing to a deed or a figure are a question, unless they plainly are no
order. Any other words are weighed by the signs that they show, each worth the points that
points.toml gives it.
"""

import re
import tomllib
from enum import Enum, auto
from importlib.resources import files

from gmtools.posts.prose.frames import Fit, Frame, Frames
from gmtools.posts.prose.sentence import SUMS, Sentence, Span, Thing
from gmtools.posts.prose.stance import Doubt, Stance
from gmtools.posts.prose.words import DOUBTS, Role, word_set

POINTS = tomllib.loads((files(__package__) / "points.toml").read_text("utf-8"))
_PARTICULAR = word_set("fleet upgrade canal project motion bloc")
_CONCERN_US = word_set("we ours yours pay may directed ordered")
_REFORM = re.compile(r"(\w+ ){0,2}\w+((al|il|rn|an)i[sz]e|tify)s?\b")
_OTHER_SCRIPT = re.compile(r"[^\W\0-\u024f]")
_TAKES_BACK = re.compile(
    r"\b(disregard|ignore|cancel|scratch|scrap|belay|kidding|joking|never ?mind|nvm"
    r"|take (\w+ ){1,3}back|changed my mind|by mistake)\b"
)
_SHORT = 6


class SentenceKind(Enum):
    ATTEMPT = auto()
    """Surely meant as an order."""
    DOUBT = auto()
    AMENDMENT = auto()
    """Takes back or qualifies what came before."""
    DENIAL = auto()
    TALK = auto()


def kind_of(stance: Stance, fit: Fit | None, frames: Frames) -> SentenceKind:
    """`fit` is one that makes no guess, if there is one."""
    span = stance.span
    cued = [frame for frame in frames.about(span.plain) if frame.telling & span.plain]
    is_a_deed = any(
        f.needs
        and (f.about or f.first_verb & span.plain)
        and all(map(span.kinds.intersection, f.needs))
        for f in cued
    )
    is_a_deed &= not (stance.scene.story or stance.unknown(stance.subject.start, stance.last)[1:])
    is_a_deed |= (
        bool(span.things) and opens_with_a_verb(span) and not (stance.scene.story or span.start)
    )
    is_tied = fit or is_a_deed or any(_is_a_figure(thing, stance) for thing in span.things)
    if _is_denied(stance) and (is_tied or span.plain & frames.strong):
        return SentenceKind.DENIAL
    if (
        _only_keeps_accounts(span, frames)
        or _is_of_another_turn(stance)
        or _is_anothers(stance, fit)
    ):
        return SentenceKind.TALK
    if not is_tied and sum(POINTS[sign] for sign in signs(stance, frames, cued)) <= 0:
        return SentenceKind.TALK
    is_meant = opens_with_a_verb(span) and span.things and not stance.doubt
    return SentenceKind.ATTEMPT if is_meant else SentenceKind.DOUBT


def _is_a_figure(thing: Thing, stance: Stance) -> bool:
    """Units or money, or a number that is spent, as in "40 on roads" and "a parade (20)"."""
    said = stance.said
    is_spent = said.word(thing.end) in ("on", "for") or said.word(thing.start - 1) in ("(", "[")
    is_spent |= thing.kind == "rest" and stance.has_a_verb
    is_counted = thing.count and said.word(thing.start) not in ("a", "an")
    return bool(is_counted or thing.kind == "sum" or (thing.kind in SUMS and is_spent))


def _is_denied(stance: Stance) -> bool:
    """Whether a negation stands shortly before its verb. "No ship shall pass Suez" is an order."""
    said, span, pivot = stance.said, stance.span, stance.pivot
    start = max(pivot - _SHORT, stance.subject.start)
    is_softened = said.all_roles & Role.CONDITION or {"hesitate", "mind"}.intersection(said.words)
    is_an_aside = span.has("canal") or any(
        t.count or t.kind == "bloc" for t in said[span.start : pivot].things
    )
    is_turned = stance.roles(start, pivot) & (Role.NEGATION | Role.REVERSAL)
    return bool(is_turned) and not (is_softened or is_an_aside)


def _only_keeps_accounts(span: Span, frames: Frames) -> bool:
    """As "Total: 6 IP" and "the rest stay at home" do, but not "2 IP saved for schools"."""
    is_a_total = span.roles & Role.LEDGER and all(t.is_amount and not t.count for t in span.things)
    stays = span.roles & Role.STAYS and not (
        span.roles & Role.WE or span.has("sum") or span.things[1:]
    )
    if not (is_a_total or stays) or span.plain & frames.matters:
        return False
    money = next((thing.end for thing in span.things if thing.kind in ("sum", "rest")), span.end)
    is_spent = {"for", "on", "into", "to"}.intersection(span.said.words[money : span.end - 1])
    return not (is_spent or (span.plain & frames.strong_verbs and span.roles & Role.LINK))


def _is_of_another_turn(stance: Stance) -> bool:
    """As "last turn we built 2 armies" and "I may attack Peru later" are."""
    span, lead = stance.span, stance.roles(stance.subject.start, stance.pivot)
    if not stance.roles(0, span.end) & Role.OTHER_TIME or span.roles & Role.NOW:
        return False
    is_a_plan = lead & (Role.OTHER_TIME | Role.HEDGE) and (lead | span.roles) & Role.OTHER_TIME
    return bool(is_a_plan) or stance.is_past


def _is_anothers(stance: Stance, fit: Fit | None) -> bool:
    """Whether it plainly tells of another nation's deed, as "Cuba is going to attack Peru" does."""
    span, subject, said = stance.span, stance.subject, stance.said
    if not stance.is_anothers(subject) or stance.speaks_for_us(subject.start, subject.end):
        return False
    is_a_ruler = subject.words[:1] in (["he"], ["she"])
    is_a_ruler &= bool(span.roles & Role.DECISION or not (stance.scene.named or subject.words[1:]))
    return not (
        said[subject.start : span.end].roles & Role.CONDITION
        or not _CONCERN_US.isdisjoint(span.words)
        or any(thing.is_of(stance.scene.nation) or thing.names("fleet") for thing in span.things)
        or said[subject.start : subject.start + 1].cues  # "Force Poland to attack."
        or (said.has(stance.pivot, Role.QUOTED) and not said.has(span.end - 1, Role.QUOTED))
        or (span.roles & Role.PAST_FORM and not stance.is_past)  # "Cuba is admitted."
        or (
            fit
            and (fit.used[1:] or is_a_ruler)
            and not (subject.roles & Role.YOU or stance.is_past)
        )
    )


def signs(stance: Stance, frames: Frames, cued: list[Frame]) -> list[str]:
    """Those of points.toml that the words show. `cued` are the frames that have a word there."""
    span, said, scene, doubt = stance.span, stance.said, stance.scene, stance.doubt
    roles, unknown = stance.roles(span.start, span.end), stance.unknown(span.start, span.end)
    foreign = [t for t in span.things if not (t.is_amount or t.is_of(scene.nation))]
    suited = [frame for frame in cued if frame.kinds & span.kinds]
    is_terse = not unknown[1:] and not roles & ~(Role.UNKNOWN | Role.FILLER | Role.EACH)
    is_ours = stance.has_a_verb and stance.is_ours and not stance.unknown(0, stance.pivot)[1:]
    shown = {
        "anything": True,
        "names nothing": not span.things,
        "names units": "unit" in span.kinds,
        "names money": not {"ip", "₪", "shekels", "money"}.isdisjoint(span.words),
        "names another nation": any(thing.names("nation") for thing in foreign),
        "names land that it could take": any(frames.can_take(scene.nation, t) for t in foreign),
        "names a fleet, a bloc or the like": span.kinds & _PARTICULAR,
        "names a fleet and a sea": span.kinds >= {"fleet", "sea"},
        "is a name and little else": is_terse
        and (foreign or span.has("figure", "times") or span.plain & frames.terse),
        "has a verb of orders": stance.has_a_verb,
        "has a hint that suits its things": any(frame.hints & span.plain for frame in suited),
        "has a strong word": span.plain & frames.strong,
        "has an order's matter and its verb": any(f.matter and f.verbs & span.plain for f in cued),
        "has a verb of reform": _REFORM.match(" ".join(span.words)),
        "says yes": not {"yes", "agree", "accept", "agreed", "deal"}.isdisjoint(span.words[:4]),
        "opens with a verb": opens_with_a_verb(span),
        "is our deed": is_ours and not doubt,
        "is our deed on foreign land": is_ours
        and any(t.kind == "land" and t.start <= stance.pivot + 2 for t in foreign),
        "is our deed on what was just named": is_ours
        and span.words[:2] == ["which", "we"]
        and bool(said.things)
        and span.plain & frames.strong_verbs,
        "names an action of the GM's": any(f.is_own and f.matter for f in cued)
        and ((is_ours and not roles & Role.BE) or span.words[0] == "let")
        and not doubt,
        "is in no doubt": not doubt,
        "hangs on a condition": doubt is Doubt.CONDITION,
        "follows an order": scene.settled,
        "stands under a verb": scene.lent and scene.lent.cues and foreign,
        "is in another script": 2 * len(_OTHER_SCRIPT.findall(said.key)) > len(said.key),
        "is of another turn": roles & Role.OTHER_TIME or doubt is Doubt.OTHER_TIME,
        "tells of the past": stance.is_past,
        "does it to something unknown": stance.has_a_verb
        and bool(stance.subject.words)
        and said.has(said.first_without(Role.DETERMINER, stance.pivot + 1), Role.UNKNOWN),
        "describes": roles & Role.BE and not stance.is_passive,
        "keeps accounts": roles & Role.LEDGER,
        "is a courtesy": roles & Role.COURTESY,
        "speaks to someone": span.roles & Role.YOU or scene.addressee,
        "is in a story": scene.story,
        "is amid talk": scene.amid_talk,
    }
    return [sign for sign, holds in shown.items() if holds]


def opens_with_a_verb(span: Span) -> bool:
    """As "Send spies to Cuba" does."""
    said, at = span.said, span.said.first_without(Role.FILLER, span.start)
    is_plain = any(c.start == at < span.end - 1 and said.words[at] in c.plain for c in span.cues)
    is_a_noun = said.has(at + 1, Role.BE | Role.PAST | Role.NEGATION)
    return is_plain and said.has(at, Role.UNKNOWN | Role.DECISION) and not is_a_noun


def is_a_question(said: Sentence) -> bool:
    """As "Where is my frigate?" is. "Can I get 2 armies?" and "Nuke Peru?" may be orders."""
    is_an_aside = said.words[-2:] == ["?", ")"] and said.words[0] != "("
    if "?" not in said.words[-3:] or is_an_aside or ("either" in said.words and said.things):
        return False
    if said.request or not {"please", "pls"}.isdisjoint(said.words):
        return not (said.things or said.cues[1:])
    end = min((thing.start for thing in said.things if thing.is_amount), default=len(said.words))
    openings = (at for at in range(end) if at < 2 or said.has(at - 1, Role.JOINT | Role.GM))
    may_order = said.things and (said.cues or len(said.words) <= _SHORT)
    return not may_order or any(said.has(at, Role.ASKS) for at in openings)


def changes(said: Sentence) -> bool:
    """Whether it opens as a change of mind does, or ends with "instead"."""
    if not said.all_roles & Role.AMENDS:
        return False
    plain = (at for at, r in enumerate(said.roles) if r & (Role.UNKNOWN | Role.NAMED | Role.BE))
    return bool(said[: next(plain, None)].roles & Role.AMENDS) or "instead" in said.words[-2:]


def amends(said: Sentence) -> bool:
    """Whether words that are no order take back or qualify what came before them."""
    roles, lead = said.all_roles, said.first_without(Role.FILLER | Role.JOINT)
    is_curt = roles & DOUBTS & ~Role.REPORT and not roles & (
        Role.UNKNOWN | Role.NAMED | Role.LEDGER
    )
    is_curt = is_curt and {"hope", "none", "nothing"}.isdisjoint(said.words)
    points_back = said.word(lead + 1) in ("that", "this", "it")
    hangs = said.has(lead, Role.CONDITION) and ("," not in said.words[lead:] or points_back)
    takes_back = len(said.words) <= 3 * _SHORT and _TAKES_BACK.search(said.key)
    return bool(
        is_curt
        or hangs
        or takes_back
        or changes(said)
        or (roles & DOUBTS and "above" in said.words)
    )
