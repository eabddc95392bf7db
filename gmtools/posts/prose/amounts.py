"""Joins the figures of a sentence to what they count: "2 new armies", "Army x2", "3 IP"."""

import re
from collections.abc import Iterable

from gmtools.core.grammar import Phrase
from gmtools.core.slots import NUMBER_WORDS, number
from gmtools.posts.prose.sentence import SUMS, Meaning, Sentence, Thing
from gmtools.posts.prose.words import DOUBTS, Role, listed, word_set

AMOUNT_WORDS = listed("amounts")
TALLY = "tally"
"""The kind of a figure that says nothing of an order, as in "turn 3" and "4 IP left"."""
_AFTER_A_UNIT = word_set("division divisions unit units planes squadrons brigades nos")
_NUMBERED = word_set("turn t no # article decree day phase step week page edit q fy rule year")
_LEFT = word_set("left remaining unspent available banked saved pm")
_BEFORE_A_COUNT = ("", "(", "x", "+", ":", ": +", ": x", "=", "-", ",", "|", "( x", ", x")
_MASS_NOUN = re.compile(r"(s|ry|mou?r|ed)$")
_FIGURE, _YEAR = re.compile(r"[-−]?\d"), re.compile(r"(19|20)\d\d")
_A_PRICE = 20
"""Before a noun in the singular, as in "100 airport", a figure this high is no count."""


def _thing(start: int, end: int, kind: str, name: str = "") -> Thing:
    return Thing(start, end, [Meaning(kind, name.lstrip("-−"))])


class Amounts:
    """`things` are the `names` of a sentence, with its amounts among them."""

    def __init__(self, said: Sentence, names: Iterable[Thing]) -> None:
        self._said, self._starts, end = said, {thing.start: thing for thing in names}, 0
        self.things: list[Thing] = []
        for at, word in enumerate(said.words):
            may_start = at in self._starts or word in NUMBER_WORDS or word[-1].isdigit()
            if at >= end and (may_start or word in ("both", "couple")) and (thing := self._at(at)):
                end = thing.end
                if not (self.things and self._joins(self.things[-1], thing)):
                    self.things.append(thing)

    def _at(self, at: int) -> Thing | None:
        said, thing, word = self._said, self._starts.get(at), self._said.words[at]
        if thing and thing.kind in AMOUNT_WORDS:
            return self._quantity(thing)
        if thing:
            is_a_code = said.original(at, thing.end).isupper() and not said.text.isupper()
            thing.singular = said.words[thing.end - 1][-1] != "s" and not is_a_code
            thing.end += bool(thing.names("unit")) and said.word(thing.end) in _AFTER_A_UNIT
            return thing
        if word == "both":
            return _thing(at, at + 2, "sum", "2") if said.word(at + 1) in ("points", "ip") else None
        if word == "couple" or _FIGURE.match(word):
            return self._figure(at, at + 1, "2" if word == "couple" else word.replace(",", ""))
        spelt = number(Phrase(said.text, said.tokens[at : at + 6], {}), 0)
        length, value = max(spelt, key=lambda found: found[0], default=(0, None))
        return self._figure(at, at + length, str(value)) if length else None

    def _head(self, start: int) -> Thing | None:
        """The unit or the money after a figure, past such words as "brand new" and "of our"."""
        for at in range(start, start + 4):
            thing, word = self._starts.get(at), self._said.word(at)
            if thing and thing.names("unit", "money"):
                return thing
            ends = self._said.has(at, Role.JOINT | Role.LINK | Role.BE | DOUBTS) and word != "of"
            is_another = word in NUMBER_WORDS or (thing and not thing.names("nation", "rest"))
            if ends or is_another or not word.isalpha():
                break
        return None

    def _quantity(self, thing: Thing) -> Thing | None:
        """For "all our armies", "the remaining IP", "₪30" and "twice"."""
        said, word, start, end = self._said, thing.name, thing.start, thing.end
        if thing.kind == "times":
            is_last = word != "once" or not said.word(end) or said.has(end, Role.JOINT)
            times = str(AMOUNT_WORDS["times"].index(word) + 1)
            return _thing(start, end, "times", times) if is_last else None
        if thing.kind == "money":
            is_a_sign = not word.isalpha() and said.word(end)[:1].isdigit()
            return _thing(start, end + 1, "sum", said.word(end)) if is_a_sign else None
        if thing.kind == "figure":
            return thing
        if (head := self._head(end)) and head.names("unit"):
            is_a_sum = thing.kind == "rest" and word != "remaining" and said.word(end) != "of"
            return thing if is_a_sum else Thing(start, head.end, head.names("unit"), "all")
        if head or thing.kind == "rest":
            return _thing(start, (head or thing).end, "rest", "rest")
        is_aimed = said.has(end, Role.LINK) and said.word(end) != "of"
        stands_alone = word not in ("all", "every", "entire", "whole") or is_aimed
        stands_alone &= not (word == "all in" and end in self._starts)
        both = [Meaning("all", "all"), Meaning("rest", "rest")]
        return Thing(start, end, both) if stands_alone or said.word(start - 1) == "with" else None

    def _figure(self, start: int, end: int, figure: str) -> Thing | None:
        said, head = self._said, self._head(end)
        before, after, units = said.word(start - 1), said.word(end), head and head.names("unit")
        if before in ("level", "lvl", "lv", "tier"):
            return _thing(start - 1, end, "level", figure)
        if tally := self._tally_end(start, head.end if head and not units else end):
            return _thing(start, tally, TALLY)
        if figure[0] in "-−" and start and (units or not said.has(start - 1, Role.JOINT)):
            return _thing(start, end, "figure", figure)  # But a ledger has "Peru: -4 IP".
        is_an_article = said.words[start] in ("a", "an", "another") and end == start + 1
        if head and units and is_an_article and "of" in said.words[end : head.start]:
            return _thing(start, end, "figure")  # As "a handful of armies" is.
        if after == "worth":
            return _thing(start, end, "sum", figure)
        if head and units and not self._is_a_price(figure, head):
            return Thing(start, head.end + (said.word(head.end) in _AFTER_A_UNIT), units, figure)
        if head and not units and (head.start == end or not is_an_article):
            return _thing(start, head.end, "sum", figure)
        if is_an_article or _YEAR.fullmatch(figure):
            return None
        is_by = after == "x" and not said.word(end + 1).isdigit()
        if is_by or after in ("times", "time", "levels"):
            return _thing(start, end + 1, "times", figure)
        of_upgrades = after.startswith(("upgrade", "eco")) or said.word(start - 2) == "upgrades"
        if before in ("x", "+") or (of_upgrades and len(figure) == 1):
            return Thing(start, end, [Meaning("times", figure), Meaning("number", figure)])
        return self._loose_figure(start, end, figure)

    def _loose_figure(self, start: int, end: int, figure: str) -> Thing | None:
        """One in words counts only beside a preposition. In "2 forts" it counts what is unknown."""
        said, word = self._said, self._said.words[start]
        is_linked = said.has(end, Role.LINK) or said.word(start - 1) == "with"
        if word.isalpha() and (word == "one" or not is_linked):
            return None
        if said.word(end) in _AFTER_A_UNIT:
            return _thing(start, end + 1, "number", figure)
        is_known = end in self._starts or said.word(end) in NUMBER_WORDS
        is_known |= any(cue.start == end for cue in said.cues)
        counts_the_unknown = said.has(end, Role.UNKNOWN | Role.OFFICE) and not is_known
        return _thing(start, end, "figure" if counts_the_unknown else "number", figure)

    def _tally_end(self, start: int, end: int) -> int:
        """Where a tally ends, such as "3/5", "turn 3", "2nd" or the 15 of "2 x 15 = 30". Or 0."""
        said = self._said
        before, after = said.word(start - 1), said.word(end)
        touches = bool(after) and said.tokens[end].start == said.tokens[end - 1].end
        if after in ("/", ":") and said.text[said.tokens[end].end :][:1].isdigit():
            return end + 2
        if after in _LEFT or (touches and after in ("st", "nd", "rd", "th", "am")):
            return end + 1
        # A list may number its items "(1)", and a footnote is "[1]" right after a word.
        opens = start < 2 or said.has(start - 2, Role.DECISION) or said.word(start - 2) in ";:"
        is_a_label = (before, after) == ("(", ")") and opens and said.word(end + 1).isalpha()
        is_a_label |= before == "[" and said.text[: said.tokens[start - 1].start][-1:].strip() != ""
        is_a_rate = before == "x" and after == "=" and said.word(start - 2).isdigit()
        is_numbered = before in _NUMBERED and said.word(start - 2) != "this"
        return end * (is_a_label or is_a_rate or is_numbered or before == "leaving")

    def _is_a_price(self, figure: str, unit: Thing) -> bool:
        written = self._said.original(unit.end - 1, unit.end)
        is_many = _MASS_NOUN.search(written) or written.isupper()
        is_many = is_many or self._said.word(unit.start - 1) == "x"
        return figure.isdecimal() and len(figure) < 9 and int(figure) >= _A_PRICE and not is_many

    def _joins(self, last: Thing, thing: Thing) -> bool:
        """Takes a figure into the thing before it, as in "Army +2" and "the rest (3 IP)"."""
        words = self._said.words
        between = " ".join(words[last.end : thing.start])
        if last.kind == "rest" and thing.kind in SUMS and between in ("", "(", "that", "what"):
            last.meanings = last.meanings if between else thing.meanings
        elif last.names("unit") and not last.count and thing.kind in ("times", "number"):
            is_signed = (
                thing.kind == "times" or between.endswith("+") or thing.end > thing.start + 1
            )
            is_priced = any(map(_FIGURE.match, words[thing.end :][:3]))
            is_many = _MASS_NOUN.search(words[last.end - 1]) and (between != "(" or is_priced)
            is_many = is_many and self._said.word(thing.end) not in ("on", "for")
            if between not in _BEFORE_A_COUNT or not (is_signed or is_many or not between):
                return False
            last.count, last.listed = thing.name, not is_signed and between != ","
        else:
            return False
        last.end = thing.end
        return True
