"""The senses of a game's orders, made ready to be fitted, and what comes of fitting one."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from gmtools.core.game import Game
from gmtools.core.senses import Sense
from gmtools.mechanics.own_rules import reading
from gmtools.names import fold
from gmtools.posts.prose.sentence import SUMS, Cue, Span, Thing
from gmtools.posts.prose.words import Phrases, word_set
from gmtools.turn.systems import order_kinds

SOMEONE = "?"
"""In place of a nation, for a letter whose reader is not known."""
TOWARDS = word_set("to into -> > toward towards against onto upon")
_FROM, _AT = word_set("from out off"), word_set("at in on for @ off") | {""}
_PLACES, _LAND = ("land", "sea"), ("land",)
_PART = re.compile(r"(\[)?([^\[\]{}]*)\{(_?)(\w+)\}(?(1)([^\]]*)\]|)|[^\[\]{}]+")


class Blank(NamedTuple):
    """Takes a thing of these kinds, `after` one of some prepositions, or `not_after` any.

    Land must have a fitting `owner`, who is asked about with the writer's nation.
    """

    kinds: tuple[str, ...]
    after: frozenset[str] = frozenset()
    not_after: frozenset[str] = frozenset()
    guesses: tuple[str, ...] = ()
    owner: Callable[[str, str], bool] = lambda owner, writer: True


BLANKS = {
    "nation": Blank(("nation", "capital")),
    "receiver": Blank(("nation",), not_after=_FROM),
    "seller": Blank(("nation", "capital"), after=_FROM | {"of"}),
    "land": Blank(_LAND, not_after=_FROM),
    "neutral": Blank(_LAND, not_after=_FROM, owner=lambda owner, writer: not owner),
    "target": Blank(_PLACES, not_after=_FROM, owner=lambda owner, writer: owner != writer),
    "home": Blank(_PLACES, after=_AT, owner=lambda owner, writer: owner == writer),
    "site": Blank(_PLACES, after=_AT),
    "origin": Blank(_PLACES, after=_FROM | {"of"}),
    "goal": Blank(_PLACES, after=TOWARDS),
    "place": Blank(_PLACES, not_after=_FROM),
    "sea": Blank(("sea",), not_after=_FROM - {"off"}),
    "sum": Blank(("sum", "number"), guesses=("2", "1", "3")),
    "count": Blank(("number",), guesses=("2", "1", "3")),
    "number": Blank(("number", "sum"), guesses=("10",)),
    "rest": Blank(("rest",), guesses=("rest",)),
    "units": Blank(("unit",)),
    "lands": Blank(_LAND),
    **dict.fromkeys(("forces", "aircraft", "title", "text", ""), Blank(())),
}
"""`units` are counted, and a `unit` is not. `forces`, `aircraft` and `lands` take all that are
named. A `title` is a new name, and a `text` follows a colon. Any other blank takes the kind of its
own name, as `fleet` does.
"""


class Part(NamedTuple):
    """A blank of a sense with the words around it. What fills a `silent` one is not written."""

    before: str
    name: str = ""
    blank: Blank = Blank(())
    after: str = ""
    optional: bool = False
    silent: bool = False


def _part(m: re.Match[str]) -> Part:
    blank = BLANKS.get(m[4]) or Blank((m[4],))
    return Part(m[2], m[4], blank, m[5] or "", bool(m[1]), bool(m[3])) if m[4] else Part(m[0])


@cache
def _set(words: str) -> frozenset[str]:
    return frozenset(fold(word) for word in words.split("|") if word)


class Frame:
    """A sense of some `kind` of order. Of two senses of one kind that fit, the first is meant."""

    def __init__(self, sense: Sense, kind: object) -> None:
        self.kind, self.is_own, self.bare = kind, kind is sense, sense.bare
        self.verbs, self.hints, self.keeps = _set(sense.verbs), _set(sense.hints), _set(sense.keeps)
        self.about = [_set(part) for part in sense.about.split("&") if part]
        self.telling = self.verbs.union(self.hints, *self.about)
        self.cues = self.telling | self.keeps
        self.first_verb = _set(sense.verbs.partition("|")[0])
        self.matter = _set(re.split("[|&]", sense.about)[0]) - {"all"}
        self.parts = [*map(_part, _PART.finditer(sense.words))]
        blanks = ((at, part) for at, part in enumerate(self.parts) if part.name)
        self.to_fill = sorted(blanks, key=lambda each: (each[1].name != "text", each[1].optional))
        self.blanks = {part.name for part in self.parts if part.name}
        self.kinds = {kind for part in self.parts for kind in part.blank.kinds}
        self.needs = [p.blank.kinds for p in self.parts if p.blank.kinds and not p.optional]


class Frames:
    """Those of one game. Its `strong` words, such as "attack" and "alliance", point to one sort."""

    def __init__(self, game: Game) -> None:
        kinds = (k for k in order_kinds(game.switches) if game.switches.has(k.system))
        frames = [Frame(sense, sense) for sense in reading.senses(game)]
        frames += (Frame(sense, kind) for kind in kinds for sense in kind.senses)
        self.all = [frame for frame in frames if game.own.motions or "motion" not in frame.blanks]
        self.verbs = {verb for frame in self.all for verb in frame.verbs}
        self.strong_verbs = {verb for frame in self.all for verb in frame.first_verb}
        self.matters = {word for frame in self.all for word in frame.matter}
        self.strong = self.strong_verbs.union(*(group for f in self.all for group in f.about[:1]))
        self.strong -= {"all", "everyone", "world"}
        self.terse = self.strong.union(*(f.keeps for f in self.all if "forces" in f.blanks))
        """The words that say something of an order even alone, as "Blitzkrieg!" does."""
        self._game = game
        self.cues = _cues(frozenset().union(*(frame.cues for frame in self.all)))
        self.about, self.sure = cache(self._about), cache(self._sure)

    def can_take(self, nation: str, thing: Thing) -> bool:
        """Whether it names land of others that borders the nation's."""
        lands = (self._game.territories[meaning.name] for meaning in thing.names("land"))
        return any(land.owner != nation and nation in self._game.neighbours(land) for land in lands)

    def _about(self, cues: frozenset[str]) -> list[Frame]:
        """The frames that need no other matter than these cues name."""
        return [frame for frame in self.all if all(group & cues for group in frame.about)]

    def _sure(self, cues: frozenset[str], kinds: frozenset[str]) -> list[Frame]:
        """The frames that these cues and these kinds of thing could fit with no guess."""
        cued = (frame for frame in self.about(cues) if frame.bare or frame.verbs & cues)
        return [frame for frame in cued if not any(map(kinds.isdisjoint, frame.needs))]


@cache
def _cues(plain: frozenset[str]) -> Phrases[str]:
    cues = Phrases[str]()
    for cue in sorted(plain):
        cues.add_forms(cue, cue)
    return cues


class Scene(NamedTuple):
    """What is known of some words from where they stand. With no `nation`, only names count.

    A heading, or the order before them, may have `lent` its verb. The post has last `named` a
    nation and a `place`, and has just `built` some units.
    """

    nation: str = ""
    addressee: str = ""
    lent: Span | None = None
    named: str = ""
    place: str = ""
    built: str = ""
    settled: int = 0
    """Where the last order of the sentence ended."""
    minds_secrets: bool = False
    """Whether the caller keeps secret what a hint of secrecy touches."""
    story: bool = False
    amid_talk: bool = False
    """Whether talk comes before it in its paragraph."""
    trusting: bool = False
    """Whether to take any words that fit, to see what they would be if the GM said yes."""

    def after(self, span: Span, orders: Iterable[str]) -> "Scene":
        """The scene after some words, which have given these `orders` in standard words."""
        named = [m.name for t in span.things for m in t.names("nation") if m.name != self.nation]
        places = {m.name for thing in span.things for m in thing.names("land")[:1] if m.sure}
        place = places.pop() if len(places) == 1 else "" if places or named else self.place
        built = ", ".join(o.removeprefix("build ") for o in orders if o.startswith("build "))
        return self._replace(named=[self.named, *named][-1], place=place, built=built)


@dataclass(slots=True)
class Fit:
    """Each of the `options` is one way to read the words, as one or more orders in standard words.

    `guesses` counts what the words leave open or do not account for. With none there is one option.
    """

    frame: Frame
    verbs: list[Cue]
    cues: list[Cue]
    has_lent_verb: bool = False
    guesses: int = 0
    used: list[Thing] = field(default_factory=list)
    options: list[tuple[str, ...]] = field(default_factory=list)
    price: str = ""

    @property
    def is_plain(self) -> bool:
        """Whether one of its words points to this sense above others."""
        telling = self.frame.first_verb | self.frame.hints
        return bool(self.frame.about) or any(cue.plain & telling for cue in self.cues)

    @property
    def is_priced(self) -> bool:
        return any(thing.kind in SUMS for thing in self.used)

    @property
    def is_bare(self) -> bool:
        """Whether it is only units, with no verb and no price."""
        has_units = any(thing.names("unit") for thing in self.used)
        return has_units and not (self.verbs or self.has_lent_verb or self.is_priced)

    @property
    def rank(self) -> float:
        """Of the fits with no guess, the one with most words is meant, and a GM's own first."""
        words = sum(cue.end - cue.start for cue in self.cues)
        return words + self.has_lent_verb / 2 + self.frame.is_own / 4

    @property
    def unlikeliness(self) -> float:
        cues = sum(bool(cue.plain & self.frame.telling) for cue in self.cues)
        weight = min(cues, 2) + len(self.frame.about) + self.has_lent_verb + min(len(self.used), 2)
        return self.guesses - 1.5 * weight
