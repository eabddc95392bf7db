"""TN-05: reads an order if it can mean only one thing, and otherwise says why not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import Any

from gmtools import english
from gmtools.core import remarks
from gmtools.core.canals import CloseCanal, OpenCanal
from gmtools.core.combat import Build
from gmtools.core.game import Game
from gmtools.core.grammar import BUILD, REST, Captures, Form, Pattern, Phrase, Slot
from gmtools.core.military import Domain
from gmtools.core.money import SHEKEL
from gmtools.core.orders import Command, Note, Purchase, in_currency
from gmtools.core.remarks import NOTE, is_hedged, trimmed
from gmtools.core.slots import Doubt
from gmtools.core.systems import System
from gmtools.core.units import Arm
from gmtools.mechanics.dice_combat.orders import Attack
from gmtools.mechanics.diplomacy.treaties import Diplomatic
from gmtools.mechanics.own_rules import reading
from gmtools.mechanics.own_rules.actions import Act
from gmtools.names import one_edit_from, tidy, tokens
from gmtools.posts.orders import prices
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.posts.prose.clauses import Clause, Judge
from gmtools.posts.prose.frames import Frames, Scene
from gmtools.posts.prose.lexicon import Lexicon
from gmtools.posts.prose.talk import SentenceKind
from gmtools.problems import Unreadable, quote
from gmtools.turn.systems import order_kinds

_ITEM = re.compile(r"[\s,]*(?:,|\band\b|&)\s*(?!then\b)(.+)", re.IGNORECASE)
_VERBS = Pattern(f"{BUILD}|lay|{REST}").first_words


def _goes_on(wording: str) -> bool:
    item = _ITEM.match(wording)
    return item is not None and tokens(item[1])[0].word not in _VERBS


def with_shared_places(
    commands: Sequence[Command], wordings: Sequence[str], game: Game
) -> tuple[Command, ...]:
    """`build 6 armor, 10 infantry at Bohemia` builds both there.

    Each wording starts with the comma or the word that joins it to the one before.
    """
    shared, last = list(commands), None
    for at, command in reversed(list(enumerate(commands))):
        if not isinstance(command, Build) or "capital" in wordings[at].casefold():
            last = None
            continue
        if command.place or command.fleet:
            last = command
        elif last and _can_share(command, last, game):
            shared[at] = replace(command, place=last.place, fleet=last.fleet)
        last = last if _goes_on(wordings[at]) else None
    return tuple(shared)


def _can_share(build: Build[Any], other: Build[Any], game: Game) -> bool:
    """With dice combat only ships have a place. Otherwise only they can be built at sea."""
    if not game.switches.has(System.RATIO):
        return build.unit.arm is other.unit.arm is Arm.SHIP
    return build.unit.domain is Domain.SEA or not game.territories[other.place].is_sea


_JOINT = re.compile(r"\s*(?:[;,](?!\d{3})|\.\s|\s(?:and|&|then)\s)(?:\s*(?:and|then)\s)*\s*", re.I)
_A_FLEET = re.compile(r"fleet|squadron|flotilla|force|navy|armada|group|guard|patrol|\d")
_KNOWN_FLEET = Pattern("{fleet}")
_NO_PART_OF_A_NAME = {"with", "using", "from", "for", "ip", "(", "x", "->"}
_BUILD_MISSPELT = {"biuld", "buidl", "bulid", "buld", "bild", "buil", "buiild", "builld", "buid"}
_PLAIN_VERBS = {"attack", "invade", "airstrike", "nuke", "ally", "trade", "upgrade", "cede"}
"""Those that a demand seldom uses in any but the game's sense."""
_LONGEST = 1_000
_MOST_PARTS = 30

Commands = tuple[Command, ...]


class OrderReader:
    def __init__(
        self,
        vocabulary: Vocabulary,
        new_fleets: Collection[str] = (),
        from_the_gm: bool = False,
        built_in_only: bool = False,
    ) -> None:
        self._slots = {n: _modest(slot) for n, slot in vocabulary.slots(new_fleets).items()}
        kinds = (
            k for k in order_kinds(vocabulary.switches) if k.command.from_the_gm is from_the_gm
        )
        self._forms = [form for kind in kinds for form in kind.wordings]
        self._own_forms = [] if from_the_gm or built_in_only else reading.forms(vocabulary.game)
        self._forms = self._own_forms + self._forms
        self._by_first_word: defaultdict[str, list[Form]] = defaultdict(list)
        for form in self._forms:
            for word in form.pattern.first_words:
                self._by_first_word[word].append(form)
        self._verbs = sorted(filter(None, self._by_first_word))
        self._game, self._vocabulary, self._new_fleets = vocabulary.game, vocabulary, new_fleets
        self._is_strict = from_the_gm or built_in_only
        self._exact = cache(self._read_exactly)
        self._one = cache(self._read_one)
        self.exactly = cache(self._exactly)

    @cached_property
    def judge(self) -> Judge:
        """Reads what is not in an order's exact words."""
        frames = Frames(self._game)
        names = Lexicon(self._vocabulary, self._slots, self._new_fleets, frames)
        return Judge(self._game, frames, names, self.exactly, {*self._verbs})

    def read(self, text: str) -> Commands:
        """The commands in an Order cell: usually one, but players do run them together."""
        if NOTE.match(tidy(text)):
            return (Note(),)
        whole = "; ".join(filter(None, map(trimmed, map(tidy, text[:_LONGEST].splitlines()))))
        parts = len(joints(whole)) - 1
        if len(text) > _LONGEST or parts > _MOST_PARTS:
            raise Unreadable("this is too long for one order. Give each order a row of its own.")
        if not whole:
            raise Unreadable("this holds no order. Clear it, or rule skip.")
        try:
            exact = self.exactly(whole)
            is_on = all(self._game.switches.has(command.needs) for command in exact)
            return (is_on and exact) or self._loosely(whole) or exact or self._mending(whole)
        except Unreadable as error:
            if parts == 1 and remarks.denied_verb(whole) in self._verbs and not is_hedged(whole):
                return (Note(),)
            if not self._is_strict:
                error.offered = (c for each in self.clauses(whole) for c in each.choices())
            raise

    def clauses(self, text: str) -> list[Clause]:
        return self.judge.clauses(text, Scene())

    def _exactly(self, text: str) -> Commands:
        """Nothing, unless the text is in the grammar's words, perhaps with prices."""
        text = trimmed(text)
        if not text or len(text) > _LONGEST or len(joints(text)) > _MOST_PARTS + 1:
            return ()
        try:
            return self._finished(self._read_or_nothing(text) or self._read_priced(text))
        except Unreadable:
            return ()

    def _loosely(self, text: str) -> Commands:
        """Nothing, unless it is surely orders, and at most a remark after them."""
        clauses = [] if self._is_strict else self.clauses(text)
        if not clauses or not clauses[0].orders:
            return self._read_with_one_place(text) if self._own_forms else ()
        if any(not clause.orders and clause.kind is not SentenceKind.TALK for clause in clauses):
            return ()
        orders = (order for clause in clauses for order in clause.orders)
        return tuple(command for order in orders for command in self.exactly(order))

    def _mending(self, text: str) -> Commands:
        """With misspellings mended where that is safe. Or else raises the likeliest complaint."""
        try:
            return self._finished(self._read_parts(text, mend=True))
        except Unreadable:
            remarks.object_to(text)
            raise

    def _finished(self, commands: Commands) -> Commands:
        for name in filter(self._is_new_fleet, (command.founds for command in commands)):
            # Any words can name a fleet, even "Red Fleet when attacked" and "the glory of Chile".
            remarks.object_to(name)
            if name[0].islower() and not _A_FLEET.search(name.casefold()):
                raise Unreadable(f"{quote(name)} would be a new fleet. If it is, give it capitals.")
        return tuple(self._unhidden(in_currency(each, self._game.currency)) for each in commands)

    def _unhidden(self, command: Command) -> Command:
        """OR-08: an action hides the built-in order of its wording, however a player puts that."""
        if not self._own_forms or isinstance(command, Act):
            return command
        phrase = Phrase(words := str(command), tokens(words), self._slots)
        return _only(list(self._readings(phrase, False, self._own_forms))) or command

    def resembles_an_order(self, text: str) -> bool:
        """Whether it opens with an order's verb, and that verb, a number or a unit bears it out."""
        phrase = _with_verb_mended(Phrase(text, tokens(text), self._slots), self._verbs)
        units = (self._slots[name] for name in ("unit", "rated"))
        names_a_unit = any(
            any(slot(phrase, at)) for slot in units for at in range(1, len(phrase.tokens))
        )
        verb, has_a_number = phrase.word(0), any(map(str.isdigit, text))
        is_plain = verb in _PLAIN_VERBS or (verb, phrase.word(1)) == ("declare", "war")
        return verb in self._verbs and (is_plain or has_a_number or names_a_unit)

    def _is_new_fleet(self, name: str) -> bool:
        return bool(name) and not any(
            _KNOWN_FLEET.readings(Phrase(name, tokens(name), self._slots))
        )

    def _read_with_one_place(self, text: str) -> Commands:
        """OR-08: "build a farm and 2 factories in Chile", if each is an action of the GM's."""
        if not (match := re.fullmatch(r"(?i)(\w+) (.+) ((?:in|at) .+)", text)):
            return ()
        verb, things, place = match.groups()
        each = "; ".join(f"{verb} {thing} {place}" for thing in _JOINT.split(things))
        found = self._read_or_nothing(each)
        return found if all(isinstance(command, Act) for command in found) else ()

    def _read_priced(self, text: str) -> Commands:
        """Nothing, unless each run of parts is an order, or purchases with their price."""
        commands: list[Command] = []
        text = prices.in_usual_money(text, self._game.own.money)
        start, breaks = 0, joints(text)
        while prices.is_priced(text) and start < len(breaks) - 1:
            # "2 air wings" after an attack may be meant to join it.
            bare = not commands or isinstance(commands[-1], Purchase)
            runs = _runs(text, breaks, start)
            found = (
                (end, self._priced(run) or self._read_or_nothing(run, bare)) for end, run in runs
            )
            start, read = next((each for each in found if each[1]), (0, ()))
            if not read:
                return ()
            commands += read
        return tuple(commands)

    def _priced(self, text: str) -> Commands:
        for order, price, each in prices.split(text):
            found = self._read_or_nothing(order)
            if found and (priced := prices.attach(found, price, each, self._game)):
                return priced
        return ()

    def _read_or_nothing(self, text: str, bare: bool = True) -> Commands:
        try:
            return self._read_parts(text, bare)
        except Unreadable:
            return ()

    def _read_parts(self, text: str, bare: bool = True, mend: bool = False) -> Commands:
        """Take the longest run of parts that is an order as it stands, and so on to the end."""
        commands: list[Command] = []
        start, breaks, wordings = 0, joints(text), []
        while start < len(breaks) - 1:
            # "2 armies" is a build on its own or in a list of builds, never after an attack.
            bare = isinstance(commands[-1], Build) if commands else bare
            runs, opening = _runs(text, breaks, start), breaks[start][0]
            try:
                start, command = self._first_order(runs, bare, mend)
            except Unreadable:
                if not (carried := commands and self._with_verb_of(commands[-1], runs, mend)):
                    raise
                start, command = carried
            commands.append(command)
            wordings.append(text[opening : breaks[start][0]])
        return with_shared_places(commands, wordings, self._game)

    def _with_verb_of(
        self, before: Command, runs: list[tuple[int, str]], mend: bool
    ) -> tuple[int, Command] | None:
        """The second half of "declare war on Brazil and Chile"."""
        is_a_build = isinstance(before, Build) and self._own_forms  # Or of "an army and a dam".
        if not (verb := "build" if is_a_build else _shared_words(before)):
            return None
        found = ((end, self._mended(f"{verb} {run}", False, mend)) for end, run in runs)
        wanted = Act if is_a_build else Command
        return next(((end, each) for end, each in found if isinstance(each, wanted)), None)

    def _first_order(
        self, runs: list[tuple[int, str]], bare: bool, mend: bool
    ) -> tuple[int, Command]:
        for end, run in runs:
            try:
                if command := self._exact(run, bare):
                    return end, command
            except Unreadable:
                if end == runs[-1][0] or self._mended(runs[0][1], bare, mend) is None:
                    raise
        if not mend:
            raise Unreadable("this is not in an order's exact words.")
        for end, run in runs[:-1]:
            if command := self._mended(run, bare, mend):
                return end, command
        return runs[-1][0], self._one(runs[-1][1], bare)

    def _mended(self, text: str, bare: bool, mend: bool) -> Command | None:
        try:
            return (self._one if mend else self._exact)(text, bare)
        except Unreadable:
            return None

    def _readings(
        self, phrase: Phrase, bare: bool, forms: Iterable[Form] = ()
    ) -> Iterator[tuple[Form, Captures]]:
        words = set(phrase.words)
        opening = (self._by_first_word.get(word, ()) for word in (phrase.word(0), ""))
        for form in forms or dict.fromkeys(chain(*opening)):
            if (bare or not form.bare) and form.pattern.may_fit(words):
                yield from ((form, found) for found in form.pattern.readings(phrase))

    def _read_exactly(self, text: str, bare: bool) -> Command | None:
        phrase = Phrase(text, tokens(text), self._slots)
        return _only(list(self._readings(phrase, bare)))

    def _read_one(self, text: str, bare: bool) -> Command:
        """Read with misspellings mended where that is safe, or raise the likeliest complaint."""
        phrase = _with_verb_mended(
            Phrase(text, tokens(text), self._slots, lenient=True), self._verbs
        )
        mended: list[tuple[Form, Captures]] = []
        doubts: list[tuple[int, int, Doubt]] = []
        for form, found in self._readings(phrase, bare):
            unsure = {key: value for key, value in found.items() if isinstance(value, Doubt)}
            fixes = {key: doubt.mend() for key, doubt in unsure.items()}
            stuck = [unsure[key] for key, fix in fixes.items() if fix is None]
            if not stuck:
                mended.append((form, {**found, **fixes}))
            elif phrase.word(0) in self._verbs or len(unsure) < len(found):
                doubts.append((len(stuck), sum(doubt.words for doubt in stuck), stuck[0]))
        if command := _only(mended):
            return command
        if doubts:
            raise Unreadable(min(doubts, key=lambda doubt: doubt[:2])[2].complaint())
        if self._game.currency == SHEKEL and any(token.word == "ip" for token in phrase.tokens):
            raise Unreadable("this game has shekels, not IP. Write the sum as 50, or as 50₪.")
        units = "infantry" if self._game.switches.has(System.RATIO) else "armies"
        like = f'"build 2 {units}" or "attack Peru with 3 {units}"'
        raise Unreadable(
            f"{quote(text)} is not an order that gmtools knows. Reword it like {like},"
            ' start it with "note:", or rule skip.'
        )


def _shared_words(command: Command) -> str:
    """Those that a list of names may follow."""
    match command:
        case Diplomatic():
            return command.wording
        case Act():
            return command.shared_words
        case Attack():
            return "attack"
        case CloseCanal(other=str()):
            return f"close {command.canal} to"
        case OpenCanal(other=str()):
            return f"open {command.canal} to"
    return ""


def _runs(text: str, breaks: list[tuple[int, int]], start: int) -> list[tuple[int, str]]:
    """The parts from one joint on, taken together as far as each later joint: longest first."""
    ends = range(len(breaks) - 1, start, -1)
    return [(end, trimmed(text[breaks[start][1] : breaks[end][0]])) for end in ends]


def joints(text: str) -> list[tuple[int, int]]:
    """Where one order may end and the next begin, with both ends of the text."""
    return [(0, 0), *(m.span() for m in _JOINT.finditer(text)), (len(text), len(text))]


def _modest(slot: Slot) -> Slot:
    """Keeps a slot from taking "Peru with 3 tanks" for a misspelt name."""

    def values(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        for end, value in slot(phrase, at):
            name = value if isinstance(value, Doubt) and value.words else None
            if not name or _NO_PART_OF_A_NAME.isdisjoint(phrase.words[at:end]) or name.mend():
                yield end, value

    return values


def _with_verb_mended(phrase: Phrase, verbs: list[str]) -> Phrase:
    first = phrase.word(0)
    if first in verbs or not first or first.endswith("ed"):
        return phrase
    near = [stem for stem in remarks.stems(first) if stem in verbs][:1] or one_edit_from(
        first, verbs
    )
    near = near or [verb for verb in verbs if verb == "build" and first in _BUILD_MISSPELT]
    if len(near) != 1:
        return phrase
    return replace(phrase, tokens=[phrase.tokens[0]._replace(word=near[0]), *phrase.tokens[1:]])


def _only(readings: list[tuple[Form, Captures]]) -> Command | None:
    """OR-08: where a wording of the GM's fits, no built-in one is heard, even to complain."""

    def made(is_own: bool) -> list[Command]:
        commands = (form.make(**found) for form, found in readings if form.is_own is is_own)
        return list(dict.fromkeys(filter(None, commands)))

    distinct = made(is_own=True) or made(is_own=False)
    if len(distinct) > 1:
        choices = english.join(sorted(quote(str(command)) for command in distinct), "or")
        raise Unreadable(f"this could mean {choices}. Write which.")
    return distinct[0] if distinct else None
