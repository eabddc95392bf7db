"""Whether words that fit an order do order it: whose deed they tell of, when, and how surely."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import reduce
from operator import or_

from gmtools.posts.prose.frames import SOMEONE, Fit, Scene
from gmtools.posts.prose.sentence import SUMS, Cue, Span, Thing
from gmtools.posts.prose.words import DOUBTS, SMALL, Role, word_set

_SHORT = 4
_LOOSE_CONDITIONS = word_set("or after once else when")
"""These have other uses, and count only right after an order."""
_LIKE_A_PASSIVE = word_set("gets receives may permission free cleared is are")
_BEFORE_A_PASSIVE = word_set("is are be being gets get hereby stands")


class Doubt(StrEnum):
    """Why some words are not carried out as they stand, as the GM is told it."""

    NONE = ""
    CONDITION = "it may hang on a condition"
    NEGATION = "it may say what is not to be done"
    OTHER_TIME = "it may be about another turn"
    REPORT = "it may be someone else's words"
    HEDGE = "it may be only a thought"
    THEIRS = "it may be another nation's deed"
    DEMAND = "it may be a demand or a threat"
    PAST = "it may tell of the past"
    STORY = "it may be only roleplay"
    SECRECY = "it hints at secrecy"
    WORDS = "not all of its words are understood"


_BY_ROLE = {
    Role.CONDITION: Doubt.CONDITION,
    Role.NEGATION | Role.REVERSAL: Doubt.NEGATION,
    Role.OTHER_TIME: Doubt.OTHER_TIME,
    Role.REPORT | Role.QUOTED: Doubt.REPORT,
    Role.HEDGE: Doubt.HEDGE,
}


def _doubt_in(roles: int) -> Doubt:
    return next((doubt for role, doubt in _BY_ROLE.items() if roles & role), Doubt.NONE)


class Stance:
    """Of one run of words in its sentence. An order has `used` some, and is read by its `verbs`.

    The `pivot` is its verb, or else the `first` word that it uses. Its `subject` runs to the pivot
    from the comma or the like before that.
    """

    def __init__(
        self, span: Span, scene: Scene, verbs: list[Cue], used: Sequence[Cue | Thing] = ()
    ) -> None:
        self.span, self.scene, self.said, self.has_a_verb = span, scene, span.said, bool(verbs)
        used = used or (verbs or span.cues)[:1]
        self._left = [0 if role & Role.NAMED else role for role in self.said.roles]
        for each in used:
            self._left[each.start : each.end] = [0] * (each.end - each.start)
        self.first = min((each.start for each in used), default=span.start)
        self.last = max((each.end for each in used), default=span.end)
        self.pivot = opening = verbs[0].start if verbs else self.first
        while opening and not self.said.has(opening - 1, Role.JOINT):
            opening -= 1
        self.subject = self.said[opening : self.pivot]
        self._doubt: Doubt | None = None
        self.is_passive = self.has_a_verb and self._is_passive()

    @staticmethod
    def of(fit: Fit, span: Span, scene: Scene) -> "Stance":
        return Stance(span, scene, fit.verbs, [*fit.cues, *fit.used])

    def roles(self, start: int, end: int) -> int:
        """Of the words that are no part of the order."""
        return reduce(or_, self._left[start:end], 0)

    def unknown(self, start: int, end: int) -> list[int]:
        """The places of the words that mean nothing here."""
        return [at for at, role in enumerate(self._left[start:end], start) if role & Role.UNKNOWN]

    def doers(self, start: int, end: int) -> list[Thing]:
        """The things with no preposition."""
        return [thing for thing in self.said[start:end].things if not thing.link]

    def speaks_for_us(self, start: int, end: int) -> bool:
        is_named = any(thing.is_of(self.scene.nation) for thing in self.doers(start, end))
        return is_named or bool(self.said[start:end].roles & (Role.WE | Role.OFFICE))

    def is_anothers(self, subject: Span) -> bool:
        """Whether another nation stands in it with no preposition, or a word such as "they"."""
        is_finite = self.has_a_verb and self.said.word(self.pivot).endswith("s")
        kinds, doers = ("nation", *["capital"] * is_finite), self.doers(subject.start, subject.end)
        is_named = any(t.names(*kinds) and not t.is_of(self.scene.nation) for t in doers)
        return is_named or bool(subject.roles & Role.ANOTHER)

    @property
    def is_ours(self) -> bool:
        """Whether the sentence says outright that the writer's nation does it."""
        is_ours = self.subject.words[:1] in (["our"], ["my"]) or self.subject.has("unit", "fleet")
        return is_ours or self.is_passive or self.speaks_for_us(0, self.pivot)

    def _is_passive(self) -> bool:
        """As "are raised" is, and "2 armies raised". Not so "Cuba offered 2 IP"."""
        word, subject, end = self.said.word(self.pivot), self.subject, self.span.end
        is_done = self.said.has(self.pivot, Role.PAST_FORM) or word in ("shut", "cut", "put", "set")
        if not (is_done and (self.first < self.pivot or subject.things)):
            return word in _LIKE_A_PASSIVE or (word in ("pay", "pays") and self.span.has("canal"))
        is_active = any(thing.kind not in (*SUMS, "times") for thing in self.doers(self.pivot, end))
        is_active |= subject.has("nation") and self.pivot + 1 < end
        is_active |= subject.has("fleet")
        return not (is_active and _BEFORE_A_PASSIVE.isdisjoint(subject.words[-3:]))

    @property
    def is_past(self) -> bool:
        """What "is signed" is not. Nor, unless it is amid talk, is what "has been ordered"."""
        said, start, is_formal = self.said, self.subject.start, not self.scene.amid_talk
        end = self.pivot if self.has_a_verb else self.span.end
        told = [at for at in range(start, end) if self._left[at] & Role.PAST_FORM]
        told += [end] * (self.has_a_verb and not self.is_passive and said.has(end, Role.PAST_FORM))
        is_a_treaty = is_formal and self.span.has("nation") and not self.span.has("unit", *SUMS)
        now = ("is", "are", "be", *("has", "have", "weve") * is_a_treaty)
        excused = Role.FILLER | Role.DECISION * is_formal
        is_told = any(not said.has(at, excused) and said.word(at - 1) not in now for at in told)
        return is_told or bool(self.roles(start, end) & Role.PAST)

    @property
    def doubt(self) -> Doubt:
        if self._doubt is None:
            before = self.said_before() or self._of_words()
            self._doubt = before or self.said_after() or self.of_its_place()
        return self._doubt

    def said_before(self) -> Doubt:
        """What the words before this run say of it, as in "Next turn, attack Peru"."""
        said, doubt = self.said, Doubt.NONE
        for part in said[self.scene.settled : min(self.subject.start, self.span.start)].parts:
            doubt = self._carried(part) or doubt
            if doubt is Doubt.CONDITION:
                break
            doubt = Doubt.NONE if said[part.end : part.end + 3].roles & Role.NOW else doubt
        return doubt

    def _carried(self, part: Span) -> Doubt:
        """The "not" of "not much time, build 2 armies" is not carried on."""
        said, roles = self.said, self.roles(part.start, part.end) & ~Role.REVERSAL
        dangles = said.has(part.end - 1, SMALL | DOUBTS) and part.words[-1] not in ("no", "nope")
        roles &= ~(Role.NEGATION * (not dangles and not part.cues))
        is_theirs = self.is_anothers(said[part.start : min(part.end, part.start + 3)])
        if is_theirs and not self.speaks_for_us(part.end, self.pivot):
            return _doubt_in(roles) or Doubt.THEIRS
        leads_in = said.word(part.end) == ":" and len(self.unknown(part.start, part.end)) > 1
        return _doubt_in(roles) or (Doubt.WORDS if leads_in else Doubt.NONE)

    def said_after(self) -> Doubt:
        """What the words after it say: any condition, or a few words such as "not yet"."""
        said, after = self.said, self.said[self.span.end :]
        ifs = [at for at in range(after.start, after.end) if said.has(at, Role.CONDITION)]
        if any(at <= after.start + 1 or said.words[at] not in _LOOSE_CONDITIONS for at in ifs):
            return Doubt.CONDITION
        if after.words[:1] == ["?"] and not (said.request or "please" in said.words):
            return Doubt.HEDGE
        part = next(iter(after.parts), None)
        if not part or said.word(part.start - 1) == "so" or said.has(part.start, Role.REASON):
            return Doubt.NONE
        if part.words[0] in ("was", "were"):  # "A motion, to attack Peru, was lost."
            return Doubt.PAST
        if said.has(part.start, Role.ANOTHER):  # "Build a carrier, he says."
            return _doubt_in(part.roles & Role.REPORT * (len(part.words) < _SHORT))
        is_its_own = part.things and not said.has(part.start, Role.NEGATION | Role.AMENDS)
        if is_its_own or (part.words[0] == "no" and part.roles & Role.UNKNOWN):  # As in "no joke".
            return Doubt.NONE
        roles = part.roles | Role.NEGATION * bool(part.roles & Role.AMENDS)
        return _doubt_in(roles if len(part.words) <= _SHORT else roles & Role.OTHER_TIME)

    def _of_words(self) -> Doubt:
        said, span = self.said, self.span
        if not self.scene.minds_secrets and said.hints_at_secrecy:
            return Doubt.SECRECY
        roles = self.roles(min(self.subject.start, span.start), span.end)
        roles |= said.roles[self.first] & Role.QUOTED
        is_a_boast = "gonna" in said.words and not any(thing.is_amount for thing in span.things)
        if doubt := _doubt_in(roles | Role.HEDGE * is_a_boast):
            return doubt
        if self.is_anothers(self.subject) and not self.is_passive and "i" not in self.subject.words:
            return Doubt.THEIRS
        # As in "Give us 3 IP", "Disband your armies" and "Cuba, ally with Chile".
        is_called = any(t.kind == "nation" for t in self.doers(span.start, self.subject.start))
        is_to_them = re.search(r" us\b| your", " ".join(said.words[self.pivot : span.end]))
        if self.has_a_verb and (is_called or is_to_them) and not self._answers_for_us():
            return Doubt.DEMAND
        return Doubt.PAST if self.is_past else Doubt.NONE

    def _answers_for_us(self) -> bool:
        return self.is_ours or self.said.word(self.pivot) in ("agreed", "accepted", "yes", "deal")

    def of_its_place(self) -> Doubt:
        """In a letter or a story, only what the writer's nation is said to do counts."""
        scene = self.scene
        if scene.addressee:
            is_a_threat = "will" in self.said.words and not self.span.has("unit", *SUMS)
            is_a_list = scene.addressee == SOMEONE and not self.has_a_verb
            if is_a_threat or not (is_a_list or self._answers_for_us()):
                return Doubt.DEMAND
        return Doubt.STORY if scene.story and not (self.is_ours and self.has_a_verb) else Doubt.NONE
