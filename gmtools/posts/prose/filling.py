"""Fills the blanks of each sense that some words suit with the things that they name."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, product

from gmtools.core.game import Game
from gmtools.core.military import Domain
from gmtools.core.systems import System
from gmtools.posts.prose.frames import BLANKS, SOMEONE, TOWARDS, Fit, Frames, Part, Scene
from gmtools.posts.prose.sentence import Cue, Meaning, Span, Thing
from gmtools.posts.prose.words import Role, word_set

_IN_A_LIST = Role.JOINT | Role.LINK | Role.DETERMINER | Role.FILLER
_BEFORE_A_NOUN = word_set("the our their your his that this my its")
_ARROWS = word_set("-> >")
_LEFT_OUT: list[str | None] = [None]
_MOST_GUESSES, _MOST_OPTIONS, _TERSE = 4, 9, 6
_MAY_BE_LISTS = {"nation", "receiver", "land", "neutral", "target", "units", "upgrade", "fleet"}
_THE_FLEET, _THE_CANAL = word_set("fleet navy squadron sqn"), word_set("canal strait straits")


def verbs_of(span: Span, frames: Frames) -> list[Cue]:
    """The "attack" of "the attack" is none, except in "we order the attack"."""
    said = span.said

    def is_a_verb(cue: Cue) -> bool:
        if said.words[cue.start] == "+":
            return not any(thing.count for thing in said[span.start : cue.start].things)
        if not span.things and said.word(cue.end) in ("is", "was"):  # As in "Reform is hard".
            return False
        if said.words[cue.start] in ("get", "gets") and said.has(cue.end, Role.PAST_FORM):
            return False
        return (
            said.word(cue.start - 1) not in _BEFORE_A_NOUN
            or (said.word(cue.end) == "of" and bool(said[: cue.start].roles & Role.DECISION))
            or said.word(cue.start - 2) in ("arrange", "begin", "launch", "order", "has")
        )

    return [cue for cue in span.cues if cue.plain & frames.verbs and is_a_verb(cue)]


def fits(span: Span, scene: Scene, frames: Frames, game: Game, guessing: bool) -> Iterator[Fit]:
    """Each sense that the span fits with no guess, or if `guessing`, that it may be meant for."""
    verbs, lent = verbs_of(span, frames), scene.lent.plain if scene.lent else frozenset()
    if any(cue.plain & frames.strong_verbs for cue in verbs):
        lent = frozenset()
    is_a_sequel = (
        scene.lent and scene.lent.said is span.said and all(t.is_amount for t in span.things)
    )
    matter = span.plain if is_a_sequel else span.plain | lent
    implied = [meaning for meaning in _implied(span, scene, game) if meaning.sure or guessing]
    kinds = span.kinds.union(meaning.kind for meaning in implied)
    counted = next((thing.start for thing in span.things if thing.count), span.end)
    for frame in frames.about(matter) if guessing else frames.sure(span.plain | lent, kinds):
        own = [cue for cue in verbs if cue.plain & frame.verbs]
        own = [cue for cue in own if cue.start < counted or not cue.plain & frame.keeps]
        fit = Fit(frame, own, [cue for cue in span.cues if cue.plain & frame.cues])
        fit.has_lent_verb = not own and bool(lent & frame.verbs)
        fit.guesses = not (own or fit.has_lent_verb or frame.bare)
        is_likely = fit.cues or (frame.hints and "target" in frame.blanks)
        is_likely = is_likely or span.has(*frame.blanks & {"bloc", "canal"})
        is_likely = is_likely or (frame.is_own and span.has(*frame.kinds & {"land", "nation"}))
        if (not fit.guesses or (guessing and is_likely)) and all(g & matter for g in frame.about):
            yield from _Filling(fit, span, scene, game, implied).filled(guessing)


def _implied(span: Span, scene: Scene, game: Game) -> Iterator[Meaning]:
    """What some words may mean and leave unsaid: by "you", "there", "the fleet" or a heading."""
    words, lent = set(span.words), scene.lent
    if other := scene.addressee.strip(SOMEONE) or scene.named:
        is_meant = other == scene.addressee or span.roles & (Role.THEY | Role.YOU)
        yield Meaning("nation", other, bool(is_meant))
    for thing in lent.things if lent and lent.said is not span.said else ():
        is_a_title = lent and len(lent.things) == 1 and not thing.names("unit")
        yield from (m._replace(sure=bool(m.sure and is_a_title)) for m in thing.meanings)
    is_it = any(span.said.word(cue.end) == "it" and "make" not in cue.plain for cue in span.cues)
    yield from [Meaning("land", scene.place, is_it or "there" in words)] if scene.place else ()
    if words & {"just", "only"}:  # As in "just build armies".
        yield Meaning("rest", "rest")
    if scene.nation and (words & _THE_FLEET or span.has("sea") or "repair" in span.plain):
        is_meant = not words.isdisjoint(_THE_FLEET)
        yield from (Meaning("fleet", fleet.name, is_meant) for fleet in game.afloat(scene.nation))
    for canal in game.canals.values() if words & _THE_CANAL or "toll" in span.plain else ():
        if game.territories[canal.territory].owner == scene.nation:
            yield Meaning("canal", canal.name, not words.isdisjoint(_THE_CANAL))


class _Filling:
    """Of one frame from one span. What it has to guess is counted in the fit."""

    def __init__(self, fit: Fit, span: Span, scene: Scene, game: Game, implied: list[Meaning]):
        self._fit, self._span, self._scene, self._game = fit, span, scene, game
        self._said, self._implied = span.said, implied
        cued = {at for cue in fit.cues for at in range(cue.start, cue.end)}
        self._left = [thing for thing in span.things if thing.start not in cued]

    def filled(self, guessing: bool) -> Iterator[Fit]:
        fit, parts = self._fit, self._fit.frame.parts
        found = [[""] for _ in parts]
        for at, part in fit.frame.to_fill:
            found[at] = self._values(part)
            if not (found[at] or part.optional) or (fit.guesses and not guessing):
                return
        listed, more = self._list()
        self._take_price()
        fit.guesses += not all(found) and self._leaves_a_blank_open(found)
        fit.guesses += sum(not self._is_aside(thing) for thing in self._left)
        for way in islice(product(*([*each] or _LEFT_OUT for each in found)), _MOST_OPTIONS):
            ways = (way, *((*way[:listed], name, *way[listed + 1 :]) for name in more))
            fit.options.append(tuple("".join(map(_written, parts, each)) for each in ways))
        fit.guesses += len(fit.options) > 1
        if (fit.used or fit.cues) and (guessing or not fit.guesses):
            yield fit

    def _leaves_a_blank_open(self, found: list[list[str]]) -> bool:
        """As "from Xanadu" and "to it" do, which must not be left out as if they were colour."""
        said, parts = self._said, zip(self._fit.frame.parts, found, strict=True)
        links = {link for part, value in parts if not value for link in part.blank.after}
        for at in range(self._span.start + 1, self._span.end):
            is_a_name = (
                said.has(at, Role.UNKNOWN) and said.is_capital(at) and not said.text.isupper()
            )
            if is_a_name and said.words[at - 1] in links & {"from", "at"}:
                return True
        return " to it " in f" {' '.join(self._span.words)} "

    def _take(self, *things: Thing) -> None:
        self._fit.used += things
        self._left = [thing for thing in self._left if thing not in things]

    def _values(self, part: Part) -> list[str]:
        if part.name in ("forces", "aircraft"):
            return self._forces(part) or self._uncounted_forces(part)
        if part.name in ("title", "text", "lands"):
            return {"title": self._title, "text": self._text, "lands": self._lands}[part.name]()
        found = [(thing, each) for thing in self._left if (each := self._meanings(part, thing))]
        thing, meanings = min(found, key=lambda each: not each[1][0].sure, default=(None, []))
        if thing and (meanings[0].sure or not part.optional):
            self._take(thing)
        else:
            meanings = self._unsaid(part)
        self._fit.guesses += bool(meanings) and not meanings[0].sure
        money = f" {self._game.currency}" if part.name == "sum" else ""
        return [meaning.name + money for meaning in meanings[:_MOST_GUESSES]]

    def _unsaid(self, part: Part) -> list[Meaning]:
        """What is implied counts only beside a word of the order's own, or as "the fleet"."""
        fit, is_there = self._fit, part.name in ("home", "site") and "there" in self._span.words
        found = [m for m in self._implied if m.kind in part.blank.kinds]
        if part.optional:
            is_headed = part.name == "home" and self._fit.has_lent_verb and not self._scene.settled
            return [m for m in found if m.sure and m.kind == "land" and (is_there or is_headed)][:1]
        if part.name == "rest" and not (fit.verbs and "unit" in fit.frame.blanks):
            found = []
        if part.name not in ("fleet", "canal"):
            found = sorted(found, key=lambda meaning: not meaning.sure)[: bool(fit.cues)]
            found = [m for m in found if m.sure or not part.blank.guesses]
        return found or _guesses(*part.blank.guesses)

    def _meanings(self, part: Part, thing: Thing) -> list[Meaning]:
        blank = part.blank
        if thing.link in blank.not_after or (blank.after and thing.link not in blank.after):
            return []
        if part.name == "units":
            return self._units(thing)
        if part.name == "unit":
            return [] if thing.count else thing.names("unit")
        if "nation" in blank.kinds:
            lands = (self._game.territories[meaning.name] for meaning in thing.names("land"))
            owners = (land.owner for land in lands if land.owner)
            found = thing.names("nation") or thing.names(*blank.kinds) or _guesses(*owners)
            return [meaning for meaning in found if meaning.name != self._scene.nation]
        if part.name == "sum" and thing.kind == "number" and self._may_count_forces(thing):
            return _guesses(thing.name)
        if part.name == "rest" and thing.kind == "all" and "neutral" in self._fit.frame.blanks:
            return [Meaning("rest", "rest", self._fit.is_plain)]  # "Everything on Peru" may be war.
        return self._places(part, thing) if "land" in blank.kinds else thing.names(*blank.kinds)

    def _may_count_forces(self, figure: Thing) -> bool:
        """As the 2 of "3 armies into Peru and 2 into Chile" does."""
        return self._said.word(figure.end) in TOWARDS and any(
            one.count and other.link in TOWARDS and other.names("land")
            for one, other in pairwise(self._said[: figure.start].things)
        )

    def _places(self, part: Part, thing: Thing) -> list[Meaning]:
        """A nation's name is a guess at its land, and first at what borders the writer's."""
        game, writer, before = self._game, self._scene.nation, thing.start - 1
        is_an_object = self._said.word(before).isalpha() and not self._said.has(before, Role.NAMED)
        is_the_writer = thing.is_of(writer) and self._is_the_subject(thing)
        if not thing.link and (is_the_writer or (part.blank.after and is_an_object)):
            return []
        if not (found := thing.names(*part.blank.kinds)) and (named := thing.names("nation")):
            lands = [land for land in game.territories.values() if land.owner == named[0].name]
            lands.sort(key=lambda land: (writer not in game.neighbours(land), land.name))
            return _guesses(*(land.name for land in lands))
        is_a_move = "move" in self._fit.frame.first_verb and thing.link in TOWARDS
        may_attack = is_a_move and all(cue.start > thing.start for cue in self._fit.verbs)
        owns = (BLANKS["home"] if may_attack else part.blank).owner

        def suits(place: Meaning) -> bool:
            if place.kind == "sea":
                return part.name != "target" or game.switches.has(System.RATIO)
            return not writer or owns(game.territories[place.name].owner, writer)

        return [place if suits(place) else place._replace(sure=False) for place in found]

    def _is_the_subject(self, thing: Thing) -> bool:
        later = [cue for cue in self._fit.cues if cue.start >= thing.end]
        is_first = thing in self._span.things[:1] and self._said.word(thing.end) not in _ARROWS
        return bool(later) and later[0] in self._fit.verbs and is_first

    def _units(self, thing: Thing) -> list[Meaning]:
        """With no count, "frigate" is one, and "frigates" or "the army" any number."""
        found = thing.names("unit")
        is_an_escort = thing.link == "with" and self._said.word(thing.start - 2)[:2] != "go"
        if is_an_escort and "build" in self._fit.frame.first_verb:
            return []
        if thing.count or not found:
            return [m._replace(name=f"{thing.count} {m.name}") for m in found]
        if self._is_the_subject(thing) and any(other.count for other in self._span.things):
            return []
        is_known = self._said.has(thing.start - 1, Role.DETERMINER)
        is_known &= not self._fit.frame.blanks & {"seller", "receiver"}
        if thing.singular and not (thing.link or is_known):
            return [m._replace(name=f"1 {m.name}") for m in found]
        return _guesses(*(f"{count} {m.name}" for count in (2, 1, 3) for m in found))

    def _forces(self, part: Part) -> list[str]:
        """In their sequence, with the words that say what each is for, such as "escort"."""
        fit, said, text, last = self._fit, self._said, "", 0
        units = [t for t in self._left if t.count and t.link != "against"]
        self._take(*(units := [t for t in units if not said.has(t.start - 2, Role.LEDGER)]))
        fit.guesses += any(len(unit.meanings) > 1 or not unit.meanings[0].sure for unit in units)
        is_apart = (
            units and units[0].start > self._span.start and said.word(units[0].start - 1) == "and"
        )
        fit.guesses += bool(is_apart)  # As in "take Peru, and 2 armies", which may be a build.
        known = self._game.military.catalogue if part.name == "aircraft" else {}
        fit.guesses += any(known[u.name].domain is not Domain.AIR for u in units if u.name in known)
        pieces = [(u.start, u.end, f"{u.count} {self._called(u)}") for u in units]
        kept = [(a, b, said.original(a, b)) for a, b, plain in fit.cues if plain & fit.frame.keeps]
        for start, end, piece in sorted(pieces + kept):
            joint = ", " if not kept or said[last:start].roles & Role.JOINT else " "
            text, last = text + joint * bool(text) + piece, end
        return [text] if units else []

    def _called(self, unit: Thing) -> str:
        """Its name, unless the writer's word for it says what it is for, as "tanker" does."""
        word = self._said.word(unit.end - 1).removesuffix("s")
        return word if word in self._fit.frame.keeps else unit.names("unit")[0].name

    def _uncounted_forces(self, part: Part) -> list[str]:
        """For "with 3", "everything", and the "both" or "them" of units just built."""
        fit, scene, span = self._fit, self._scene, self._span
        by_ratio = self._game.switches.has(System.RATIO)
        is_lent = scene.lent and scene.lent.plain & {"attack", "invade"}
        is_told = fit.is_plain or is_lent or (scene.built and fit.verbs)
        for thing in self._left:
            is_a_count = thing.kind == "number" and (thing.link in ("with", "w", "/") or is_told)
            if thing.link not in TOWARDS and (thing.kind == "all" or (is_a_count and not by_ratio)):
                self._take(thing)
                return ["everything" if by_ratio else f"{thing.name} armies"]
        if part.optional:
            return []
        is_a_sequel = scene.settled or span.roles & Role.POINTS_BACK
        if scene.built and "attack" in fit.frame.verbs and is_a_sequel:
            fit.guesses += not fit.is_plain and len(span.words) > _TERSE
            return [scene.built]
        fit.guesses += 1
        return ["everything"] if by_ratio else ["all armies", "all air wings"]

    def _lands(self) -> list[str]:
        self._take(*(lands := [thing for thing in self._left if thing.names("land")]))
        return [", ".join(thing.names("land")[0].name for thing in lands)] if lands else []

    def _take_words(self, start: int, end: int) -> None:
        inside = (thing for thing in self._left if start <= thing.start < end)
        self._take(*inside, Thing(start, end, _guesses("")))

    def _text(self) -> list[str]:
        said, end = self._said, len(self._said.words)
        start = said.words.index(":") + 1 if ":" in said.words[self._span.start : -1] else 0
        if start <= self._span.start:
            return []
        self._fit.guesses += self._span.end < end
        self._take_words(start, end)
        return [re.sub('["“”]', "'", said.text[said.tokens[start].start :].strip('"“”'))]

    def _title(self) -> list[str]:
        """The words in capitals after the verb, as "Southern League", if they are no name yet."""
        said, fit, span, inside = self._said, self._fit, self._span, list[int]()
        others = [*fit.used, *(thing for thing in self._left if thing.link == "with")]
        for at in range(fit.cues[0].end if fit.cues else span.end, span.end):
            is_free = not any(thing.start <= at < thing.end for thing in others)
            is_small = said.words[at] in ("the", "i", "a", "new", "bloc") and not inside
            if said.is_capital(at) and is_free and not is_small:
                inside.append(at)
            elif inside and said.words[at] not in ("of", "the"):
                break
        named = {at for t in span.things if t.kind != "bloc" for at in range(t.start, t.end)}
        if not inside or (named.issuperset(inside) and "lands" not in fit.frame.blanks):
            return []
        self._take_words(inside[0], inside[-1] + 1)
        return [said.original(inside[0], inside[-1] + 1)]

    def _list(self) -> tuple[int, list[str]]:
        """The blank that more things fit, as in "trade with Syria and Jordan", and their names."""
        fit, others = self._fit, [thing for thing in self._left if not self._is_aside(thing)]
        for at, part in reversed(list(enumerate(fit.frame.parts))) if others else ():
            is_open = part.name in _MAY_BE_LISTS and not part.optional
            found = ((thing, self._meanings(part, thing)) for thing in others if is_open)
            if more := {t: each[0].name for t, each in found if len(each) == 1 and each[0].sure}:
                self._take(*more)
                alike = [t for t in self._span.things if t in fit.used and self._meanings(part, t)]
                fit.guesses += not all(self._are_listed(*pair) for pair in pairwise(alike))
                is_shared = any(thing.is_amount and thing not in alike for thing in fit.used)
                fit.guesses += is_shared and not self._span.roles & Role.EACH
                return at, list(more.values())
        return 0, []

    def _are_listed(self, one: Thing, other: Thing) -> bool:
        between = self._said[one.end : other.start]
        is_plain = self._said.first_without(_IN_A_LIST, one.end) >= other.start
        is_joined = one.count or between.roles & Role.JOINT
        return bool(is_plain and is_joined and {":", "-", "("}.isdisjoint(between.words))

    def _take_price(self) -> None:
        """A sum that stands apart, and that no blank takes: the last of "3 armies @ 1 = 3"."""
        sums, said = [t for t in self._left if t.kind in ("sum", "number")], self._said
        each = [t.link == "@" or said.word(t.end) in ("each", "apiece") for t in sums]
        if not sums or each[:-1] not in ([], [True]) or said.word(sums[-1].start - 1) == "/":
            return
        starts, last = [thing.start for thing in self._fit.used], sums[-1]
        is_apart = said.has(last.start - 1, Role.JOINT) and said.has(last.end, Role.JOINT)
        is_inside = min(starts, default=0) < last.start < max(starts, default=0)
        if (is_apart and self._scene.nation) or not is_inside:
            self._fit.price = f"{last.name} {self._game.currency}{' each' * each[-1]}"
            self._take(*sums)

    def _is_aside(self, thing: Thing) -> bool:
        """Whether it adds nothing: the writer, a repeated name, "our army" or a land's owner."""
        used, lands, writer = self._fit.used, self._game.territories, self._scene.nation
        if thing.is_amount or thing.kind == "all":
            pays = thing.link == "with" and any(each.is_amount for each in used)
            return pays if thing.kind == "rest" else (thing.kind, thing.name) == ("times", "1")
        if thing.kind == "unit":
            is_listed = self._said.word(thing.start - 2) in ("and", "+", "plus")
            is_known = self._said.has(thing.start - 1, Role.DETERMINER) and not is_listed
            return is_known or self._is_the_subject(thing)
        named = {meaning.name for each in used for meaning in each.meanings}
        if thing.is_of(writer) and (land := thing.names("land")):
            return land[0].name in named or (not thing.link and self._is_the_subject(thing))
        if thing.is_of(writer):
            return thing.link not in {*TOWARDS, "with", "on"}
        named |= {lands[name].owner for name in named if name in lands and writer}
        return any(m.name in named for m in thing.meanings if m.kind != "capital")


def _guesses(*names: str) -> list[Meaning]:
    return [Meaning("guess", name, sure=False) for name in names]


def _written(part: Part, value: str | None) -> str:
    return "" if value is None or part.silent else f"{part.before}{value}{part.after}"
