"""Whether a fit is sure: no word puts it in doubt, and it accounts for enough of them."""

import re

from gmtools.posts.prose.frames import TOWARDS, Fit, Frames
from gmtools.posts.prose.sentence import SUMS, Span
from gmtools.posts.prose.stance import Stance
from gmtools.posts.prose.words import SMALL, Role

_IS_LIGHT = re.compile(r"\w+ly|mak(es?|ing)|do(es)?|go(es)?|like|gives?|want|wanna|gotta|honou?r")
_IN_A_JOTTING = SMALL | Role.JOINT | Role.EACH | Role.NOW | Role.SECRECY


def is_plain_order(stance: Stance, fit: Fit, frames: Frames) -> bool:
    """The more of an order is spelt out, the more words around it may go unexplained."""
    span, said, pivot = stance.span, stance.said, stance.pivot
    others = [c for c in span.cues if stance.roles(c.start, c.end) and not said.has(c.start, SMALL)]
    others = [cue for cue in others if not (cue.start < pivot and said.has(cue.start, Role.OFFICE))]
    is_mixed = any(cue.plain & frames.strong for cue in others)
    is_mixed |= bool(span.plain & fit.frame.hints & frames.strong_verbs)
    if is_mixed or stance.doubt or not all(_belongs(p, stance, fit, frames) for p in span.parts):
        return False
    if not stance.has_a_verb:
        return _is_a_jotting(stance, fit)
    last = max((thing.start for thing in fit.used), default=0)
    nouns = (cue for cue in others if pivot < cue.start < last and not fit.is_plain)
    if any(cue.plain & frames.verbs - fit.frame.verbs for cue in nouns):
        return False  # As in "makes a present of a frigate".
    is_counted = any(thing.is_amount for thing in fit.used)
    is_its_object = stance.unknown(pivot + 1, pivot + 2) and said.has(pivot + 2, Role.LINK)
    is_a_remark = said.word(pivot + 1) == "that" and "is" in span.words
    if is_a_remark or (is_its_object and not (is_counted or said.word(pivot + 1) == "itself")):
        return False  # As in "I get that it is a frigate" and "trade insults with Cuba".
    inside, after = (6, 6) if is_counted else (2, 3) if fit.is_plain else (1, 2)
    inside, after = (inside // 3, after // 2) if stance.scene.amid_talk else (inside, after)
    is_close = len(stance.unknown(stance.first, stance.last)) <= inside
    is_close &= len(stance.unknown(stance.last, span.end)) <= after
    return is_close and _has_a_plain_subject(stance) and (stance.is_passive or _acts(stance, fit))


def _belongs(part: Span, stance: Stance, fit: Fit, frames: Frames) -> bool:
    """Whether it is the part with the verb, or a scrap such as "from Chile" or "3 IP"."""
    said, roles = stance.said, stance.roles(part.start, part.end)
    if part.start <= stance.pivot < part.end or not roles:
        return True
    is_a_clause = part.things and any(
        cue.plain & frames.verbs - fit.frame.keeps
        and not said.has(cue.start, SMALL | Role.PAST_FORM)
        and not (cue in fit.verbs and said.has(cue.end, Role.POINTS_BACK))
        for cue in part.cues
    )
    if part.end < stance.first and part.cues and part.words[-1][-1] == "s":
        return False  # As the "agrees" of "if the Pope, or his legate, agrees, attack" is.
    if said.word(part.start - 1) == "(" and any(
        t.kind == "nation" and not t.link for t in part.things
    ):
        return False  # As in "we join NATO (sorry, Finland)".
    has_a_subject = roles & (Role.WE | Role.ANOTHER | Role.PAST)
    return not (is_a_clause or has_a_subject or len(stance.unknown(part.start, part.end)) > 1)


def _has_a_plain_subject(stance: Stance) -> bool:
    """Whether nothing stands before its verb that could turn it, as in "I pretend to attack"."""
    said, start, pivot = stance.said, stance.subject.start, stance.pivot
    unknown = [at for at in stance.unknown(start, pivot) if not _IS_LIGHT.fullmatch(said.words[at])]
    small = [at for at in unknown if not said.is_capital(at)]
    stays = stance.subject.roles & Role.STAYS and not stance.subject.has("unit", "fleet")
    stays = stays or (said.word(pivot - 1) == "for" and said.words[pivot].endswith("ing"))
    if stays or (said.word(start) == "it" and (stance.scene.amid_talk or "costs" in said.words)):
        return False
    if stance.first < pivot or not unknown:
        return len(small) <= 3
    if doers := [at for at in range(start, pivot) if stance.speaks_for_us(at, at + 1)]:
        return all(at < doers[-1] for at in small)
    if said.word(start) in ("our", "my"):
        return unknown[-1] <= start + 2
    is_finite = said.words[pivot].endswith("s") or stance.subject.roles & (Role.BE | Role.FILLER)
    return bool(is_finite and not small)  # As in "Oslo buys".


def _acts(stance: Stance, fit: Fit) -> bool:
    """Forces and sums can be what acts. Not so in "the economy grows" or "3 armies, attack"."""
    said, subject, pivot = stance.said, stance.subject, stance.pivot
    before = [thing for thing in stance.doers(stance.first, pivot) if thing in fit.used]
    if stance.roles(stance.first, pivot) & Role.WE:
        return True
    if not subject.words and said.word(pivot - 1) not in (":", "-"):
        goes_on = said.word(pivot + 1) in TOWARDS or said.word(pivot - 1) == "then"
        goes_on &= "forces" in fit.frame.blanks
        return goes_on or not any(thing.count for thing in before)
    if pivot + 1 == stance.span.end or said.has(pivot + 1, Role.JOINT):
        return not subject.roles & Role.BE  # It is a noun, as in "Peru offer".
    if said.words[pivot].endswith("s") and any(cue in fit.cues for cue in subject.cues):
        return False
    acts = fit.frame.blanks & {"forces", "aircraft", "fleet"} and "units" not in fit.frame.blanks
    doers = (*SUMS, "all", "times", *("unit", "fleet") * bool(acts))
    return all(
        t.kind in doers or t.start < subject.start or said.has(t.start - 1, Role.DETERMINER)
        for t in before
    )


def _is_a_jotting(stance: Stance, fit: Fit) -> bool:
    """Whether words with no verb are an order, as "2 armies" is and "I have 2 armies" is not."""
    span, said, used = stance.span, stance.said, fit.used
    tells = Role.LEDGER | Role.BE * (not span.things[1:] or span.things[-1].link != "for")
    tells |= Role.STAYS * (not fit.is_priced)
    is_hinted = not fit.is_priced and (span.plain - fit.frame.keeps) & fit.frame.hints
    runs_on = span.start > 0 and not said.has(span.start - 1, Role.JOINT)
    is_a_scrap = said.has(span.start, Role.LINK) and (runs_on or not used)
    is_a_scrap |= span.words[0] in ("with", "from")
    is_a_scrap |= "into the pact" in said.key  # "Let Chile into the Pact" is no new pact.
    is_had = any(t.kind == "unit" and said.word(t.start - 1) in ("my", "our") for t in used)
    if stance.roles(span.start, span.end) & tells or is_hinted or is_a_scrap:
        return False
    if is_had and "build" in fit.frame.verbs:  # As in "our air wings (2)".
        return False
    is_thin = len(used) == 1 and not (used[0].count or fit.cues or used[0].kind == "upgrade")
    places = (t for t in used if t.names("land") and not t.link and said.word(t.end) == ":")
    is_thin |= not fit.price and (any(t.listed for t in used) or (fit.is_bare and any(places)))
    aims = (t for t in used if t.link and not t.is_amount)  # "Cuba" may be land, or its nation.
    is_aimed = any(len({m.name for m in t.meanings if m.kind != "capital"}) == 1 for t in aims)
    is_aimed &= not any(thing.name == "all" and thing.end - thing.start < 3 for thing in used)
    is_thin |= not is_aimed and bool(fit.frame.blanks & {"receiver", "target", "goal"})
    if is_thin and not fit.has_lent_verb:
        return False
    left = (stance.roles(at, at + 1) for at in range(span.start, span.end))
    is_spent = any(t.kind in ("sum", "rest") for t in used) and (
        fit.cues or any(t.count or t.link in {*TOWARDS, "for", "on"} for t in used)
    )
    return sum(bool(role) and not role & _IN_A_JOTTING for role in left) <= (3 if is_spent else 0)
