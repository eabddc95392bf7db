"""Scans a sentence for the things of one game, and for the words of its orders."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from gmtools.core.grammar import Phrase, Slot
from gmtools.names import SHORTEST_CORRECTED, one_edit_from
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.posts.prose.amounts import AMOUNT_WORDS, TALLY, Amounts
from gmtools.posts.prose.frames import Frames
from gmtools.posts.prose.sentence import Cue, Meaning, Sentence, Thing
from gmtools.posts.prose.spellings import Spellings
from gmtools.posts.prose.words import ROLES, Role, word_set

_LIKE_WORDS = word_set("hi ad m ca oa ma air")
"""Codes of units that count only in capitals, or after a figure."""
_KEPT = Role.OFFICE | Role.QUOTED | Role.SECRECY
"""The "defence" of "air defence" plays no part of its own. These parts stay."""
_FLEET_WORDS = word_set("fleet squadron flotilla armada")
_FLEET_CALLED = re.compile(
    r"(?:[Nn]ew fleet[:,]?(?:(?: will be| to be)? (?:called|named)| call it)?|call the \w* ?fleet)"
    r" (?:the )?[\"“]?([A-Z]\w*(?:(?: del?| of(?: the)?)? [A-Z]\w*){0,3})"
)
_SOMEONE = Role.NAMED | Role.THEY | Role.ANOTHER | Role.WE | Role.POINTS_BACK
_SITES = word_set("yard yards shipyard shipyards port docks harbour harbor")


class Lexicon:
    """`fleets` are those that this turn's orders will found."""

    def __init__(
        self, names: Vocabulary, slots: Mapping[str, Slot], fleets: Iterable[str], frames: Frames
    ) -> None:
        game, self._cues, self._slots = names.game, frames.cues, slots
        self._table, self._turn = Spellings(names, fleets), str(game.turn)
        own = game.own.projects or game.own.motions or game.own.rulebook
        self._own_slots = [s for s in slots if own and s.startswith(("project", "motion", "list"))]
        self._strong = [word for word in frames.strong if len(word) >= SHORTEST_CORRECTED]
        self._respelt, self._may_name = cache(self._spelt_right), cache(self._may_start_a_name)

    def _spelt_right(self, word: str) -> str:
        """The verb or the like that a slip of the finger has spoilt, as in "propoganda"."""
        is_known = word in ROLES.known or word in self._cues.known or word in self._table.known
        if is_known or len(word) < SHORTEST_CORRECTED - 1 or word[-2:] in ("er", "ed", "al"):
            return word
        near = one_edit_from(word, self._strong)
        return near[0] if len(near) == 1 and near[0][0] == word[0] else word

    def _may_start_a_name(self, word: str) -> bool:
        return word in self._table.lengths or bool(word not in ROLES.known and self._guess(word))

    def _guess(self, word: str) -> list[Meaning]:
        is_a_word = word in self._cues.known and word[-1] != "n"
        return (
            [] if is_a_word or len(word) <= 3 or not word[0].isalpha() else self._table.guess(word)
        )

    def scan(self, text: str) -> Sentence:
        said = Sentence(text)
        found = self._cues.found_in([*map(self._respelt, said.words)])
        said.cues = [Cue(start, end, frozenset(plain)) for start, end, plain in found]
        things, inside = Amounts(said, self._names(said)).things, set[int]()
        for thing in things:
            thing.link, places = _link(said, thing.start), range(thing.start, thing.end)
            inside.update(places if thing.count or len(places) > 1 else ())
            kept = _KEPT | Role.LEDGER * (thing.kind in ("rest", TALLY))
            for at in places:
                said.roles[at] = said.roles[at] & kept | Role.NAMED
            before = said.word(thing.start - 1)
            if thing.kind in (TALLY, "times") and before in ("turn", "t", "no", "+"):
                is_another_turn = before[0] == "t" and said.word(thing.start) != self._turn
                said.roles[thing.start - 1] = Role.HEDGE if is_another_turn else Role.FILLER
        if (
            said.word(0) in ("after", "either") and "," in said.words
        ):  # As in "After a long night,".
            end = said.words.index(",")
            is_idle = not any(said.has(at, _SOMEONE) for at in range(end))
            if is_idle and all(cue.start > end for cue in said.cues):
                said.roles[0] = Role.LINK
        said.things = [thing for thing in things if thing.kind != TALLY]
        said.cues = [cue for cue in said.cues if cue.start not in inside]
        return said

    def _names(self, said: Sentence) -> Iterator[Thing]:
        end, has_a_fleet = 0, not _FLEET_WORDS.isdisjoint(said.words)
        phrase, tries_all = (
            Phrase(said.text, said.tokens, self._slots),
            has_a_fleet or self._own_slots,
        )
        for at, word in enumerate(said.words):
            if (
                not (self._may_name(word) or tries_all or said.roles[at - 1] & Role.LINK)
                or at < end
            ):
                continue
            stop, meanings = (has_a_fleet and self._new_fleet(said, at)) or self._name_at(said, at)
            for slot in self._own_slots:
                for last, name in self._slots[slot](phrase, at):
                    stop, meanings = last, [Meaning(slot, str(name)), *meanings * (last == stop)]
            if meanings:
                yield Thing(at, end := stop, meanings)

    def _name_at(self, said: Sentence, at: int) -> tuple[int, list[Meaning]]:
        word, (end, meanings) = said.words[at], self._table.at(said.words, at)
        if end > at + 1 or (word in ROLES.known and not meanings):
            return end, meanings
        if word in ROLES.known or word in _LIKE_WORDS:  # "US" may be a nation, and "us" is none.
            is_upper, is_counted = said.original(at, end).isupper(), said.word(at - 1).isdigit()
            is_a_code = (is_upper and not said.text.isupper()) or len(word) > 3
            is_a_code |= is_counted and (is_upper or word in _LIKE_WORDS)
            return end, [m for m in meanings if is_a_code or m.kind in AMOUNT_WORDS]
        may_go_on = len(self._table.lengths.get(word, ())) > bool(meanings)
        if said.has(end, Role.UNKNOWN) and (may_go_on or said.words[end] in self._table.known):
            pair = [each for each in self._guess(f"{word} {said.words[end]}") if each.sure]
            end, meanings = (end + 1, pair) if pair else (end, meanings)  # As "West German" is.
        return end, meanings or [m for m in self._guess(word) if m.sure or said.is_capital(at)]

    def _new_fleet(self, said: Sentence, start: int) -> tuple[int, list[Meaning]] | None:
        """A name that is said to be a fleet's, or ends as "Red Sea Flotilla" does."""
        if called := _FLEET_CALLED.match(said.text, said.tokens[start].start):
            return sum(t.end <= called.end() for t in said.tokens), [Meaning("fleet", called[1])]
        for at, word in enumerate(said.words[start:-1][:3], start):
            if not said.is_capital(at) or word in ROLES.known or word in self._cues.known:
                break
            if said.words[at + 1] in _FLEET_WORDS:
                ends = (self._table.at(said.words, n)[0] for n in range(start, at + 1))
                name = Meaning("fleet", said.original(start, at + 2))
                return None if at + 2 in ends else (at + 2, [name])
        return None


def _link(said: Sentence, start: int) -> str:
    """The preposition before a thing. "In the yards of Cuba" is at Cuba."""
    at = start - 1
    while said.has(at, Role.DETERMINER) or said.word(at) in ("all", ":"):
        at -= 1
    word = said.word(at)
    if (word == "of" and said.word(at - 1) in _SITES) or word in ("defend", "garrison"):
        return "at"
    return word if said.has(at, Role.LINK) else ""
