"""TN-16, TN-17: reads a cell whose orders have a condition, or are for every turn."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from gmtools.core.game import Bloc, Nation, Territory
from gmtools.core.orders import Command, Note, Purchase
from gmtools.core.remarks import trimmed
from gmtools.mechanics.conditions import cancelling
from gmtools.mechanics.conditions.conditions import ANYONE, US, Condition, ForTheGm, Result
from gmtools.mechanics.conditions.orders import (
    Cancel,
    Commands,
    Conditional,
    EveryTurn,
    Forced,
    Holder,
    SameAsLastTurn,
    left_to_the_gm,
)
from gmtools.mechanics.conditions.reader import ConditionReader, about
from gmtools.mechanics.ratio_combat.standing_orders import SetStance
from gmtools.names import fold, tidy, tokens
from gmtools.posts.orders import condition_markers as markers
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_LONGEST = 1_000
_MOST_CONDITIONS = 8
_MOST_WORDS = 30


class ConditionalReader:
    """`plain` reads orders with no condition, and `resembles` says whether words may be one."""

    def __init__(
        self, names: Vocabulary, plain: Callable[[str], Commands], resembles: Callable[[str], bool]
    ) -> None:
        self._game, self._plain, self._resembles = names.game, plain, resembles
        self._conditions = ConditionReader(names.game, names.nations, names.territories, plain)

    @cached_property
    def _names_with_stops(self) -> list[str]:
        game = self._game
        things: list[Nation | Territory | Bloc] = [*game.nations.values(), *game.blocs.values()]
        things += game.territories.values()
        names = [name for thing in things for name in (thing.name, *thing.aliases)]
        names += (each.name for each in (*game.fleets, *game.own.projects, *game.own.motions))
        names += *game.upgrades, *game.canals, *game.unit_types, *game.military.catalogue
        return [name for name in names if ". " in name]

    def read(self, text: str) -> Commands | None:
        """None if the cell is to be read as plain orders. Raises Unreadable."""
        if len(text) > _LONGEST or markers.CLUES.isdisjoint(fold(text).split()):
            return None
        if (found := markers.opening(markers.SAME_AGAIN, text)) and not found.after:
            return (SameAsLastTurn(),)
        whole = markers.with_names_unbroken(text, self._names_with_stops)
        if not any(map(markers.is_marked, markers.sentences(whole))):
            return None
        plain = self._attempt(text)
        if plain and all(isinstance(command, SetStance) for command in plain):
            return None
        # An order may have a text of its own with `if` in it. A new fleet's name is no such text.
        has_a_text = any(markers.is_marked(str(each)) and not each.founds for each in plain)
        try:
            commands = self._cell(whole)
        except Unreadable as error:
            if has_a_text or isinstance(error, _NotMarked):
                return None
            raise
        return None if has_a_text and left_to_the_gm(commands) else commands

    def _cell(self, text: str) -> Commands:
        if len(markers.conditions_in(tidy(text))) > _MOST_CONDITIONS:
            raise Unreadable(
                "this has too many conditions for one row. Give each a row of its own."
            )
        commands: Commands = ()
        for passage in markers.passages_in(text):
            earlier, commands = commands, self._passage(trimmed(passage), commands)
            if fold(passage).startswith("then ") or f"; {passage}" in tidy(text):
                _ask_how_far_it_reaches(earlier, commands[len(earlier) :])
        if len(left_to_the_gm(commands)) > 1:
            raise Unreadable("two conditions here are yours to judge. Give each a row of its own.")
        return commands

    def _attempt(self, text: str) -> Commands:
        try:
            return self._plain(text)
        except Unreadable:
            return ()

    def _passage(self, text: str, earlier: Commands) -> Commands:
        """The commands of the cell up to the end of this passage."""
        if cancel := self._cancelling(text):
            return (*earlier, cancel)
        if found := markers.opening(markers.EVERY_TURN, text):
            return earlier + self._every_turn(found.after, earlier)
        if (found := markers.repeats(text)) and not found.after:
            return earlier + self._every_turn(found.before, earlier)
        if found and self._is_an_order(found.before):
            return earlier + self._every_turn(text, earlier)
        if not markers.conditions_in(text):
            return earlier + self._plain(text)
        if not (plain := self._attempt(text)) or not isinstance(plain[-1], SetStance):
            return self._conditional(text, earlier)
        return earlier + plain

    def _every_turn(self, text: str, earlier: Commands) -> Commands:
        """A stance of ratio combat stands as it is."""
        if found := markers.repeats(text):
            if found.after and not any(not f.before for f, _ in markers.conditions_in(found.after)):
                raise Unreadable(
                    f"a standing order lasts until it is cancelled, so {quote(found.after)} cannot"
                    " be kept to. Leave those words out, or write if and a condition.",
                    (f"every turn: {found.before}", found.before),
                )
            text = f"{found.before} {found.after}"
        commands = self._passage(trimmed(text), earlier)[len(earlier) :]
        if all(isinstance(command, SetStance | Note) for command in commands):
            return commands
        return (EveryTurn(_simple(commands, Conditional)),)

    def _cancelling(self, text: str) -> Cancel | None:
        """`stop building armies` is one only while some such order stands."""
        marked = markers.opening(markers.CANCEL, text)
        if not (found := marked or markers.opening(markers.STOPPING, text)) or not found.after:
            return None
        words = found.after.strip('"“”')
        if (repeated := markers.repeats(words)) and not repeated.after:
            words = repeated.before
        elif opening := markers.opening(markers.EVERY_TURN, words):
            words, repeated = opening.after, opening
        with suppress(Unreadable):
            is_plain = markers.opening(markers.STOPPING, words)
            commands = (None if is_plain else self.read(words)) or self._plain(words)
            words = str(commands[0]) if commands[:1] != (Note(),) and not commands[1:] else words
        is_known = cancelling.named(self._game.ongoing, words) and not self._is_an_order(text)
        return Cancel(words) if words and (marked or repeated or is_known) else None

    def _is_an_order(self, text: str) -> bool:
        return self._attempt(text) not in ((), (Note(),))

    def _conditional(self, text: str, earlier: Commands) -> Commands:
        """Of the ways to cut it, the first whose orders all read."""
        complaints: list[Unreadable] = []
        for found, unless in markers.conditions_in(text):
            try:
                return self._cut_at(found, unless, earlier)
            except _NotMarked:
                continue
            except Unreadable as error:
                complaints.append(error)
        raise complaints[0] if complaints else _NotMarked("")

    def _cut_at(self, found: markers.Found, unless: bool, earlier: Commands) -> Commands:
        rest, other = found.after, ""
        if otherwise := next(markers.find(markers.OTHERWISE, rest), None):
            rest, other = otherwise.before, otherwise.after
        lead = trimmed(f"{found.before} x").removesuffix("x").strip()
        if only := markers.opening(markers.NEVER if unless else markers.ONLY, lead):
            lead, unless = only.after, False
        if lead and not self._attempt(lead) and not self._resembles(lead):
            raise _NotMarked("")
        before = self._plain(lead) if lead else ()
        is_trailing = bool(before) and not found.words.startswith("and ")
        condition, words = self._condition_and_order(rest, is_trailing)
        condition = about(condition, _last_order(earlier + before * bool(words)))
        if not words:
            if found.words.endswith("in case") and all(isinstance(c, Purchase) for c in before):
                raise Unreadable(
                    '"in case" may be a reason here, or a condition. Write "if" in its place, or'
                    " leave only the plain order."
                )
            then, before = _simple(before), ()
            if not then:
                raise _NotMarked("")
        else:
            then = self._branch(words, condition)
        earlier += before
        else_ = self._branch(other, condition, then) if other else ()
        if fold(words).endswith("instead") and not isinstance(condition, Result) and not other:
            if not earlier or isinstance(earlier[-1], Note):
                raise Unreadable(
                    "this does not say which order it takes the place of. Write both in one cell:"
                    " if ..., the new order, otherwise the old one."
                )
            earlier, else_ = earlier[:-1], _simple(earlier[-1:], Conditional)
        followers = tuple(each for each in then[1:] if isinstance(each, Conditional))
        then = _simple(then[: len(then) - len(followers)])
        if not then + else_:
            raise _NotMarked("")
        made: Commands = (Conditional(condition, then, else_, unless), *followers)
        if markers.opening(markers.WHENEVER, found.words):
            made = (EveryTurn(made),)
        return earlier + made

    def _condition_and_order(self, text: str, is_trailing: bool) -> tuple[Condition, str]:
        """From what follows `if`. A condition that gmtools can judge is looked for first."""
        if is_trailing and (whole := self._conditions.read(text)):
            return whole, ""
        stops = [
            (found.before, found.after) for found in markers.find(markers.THEN, text) if found.after
        ]
        gaps = [
            (markers.bare(text[: t.start]), text[t.start :]) for t in tokens(text)[1:_MOST_WORDS]
        ]
        for head, rest in stops:
            if condition := self._conditions.read(head):
                return condition, rest
        gaps = [(head, rest) for head, rest in gaps if self._opens_an_order(rest, surely=True)]
        for head, rest in gaps:
            if condition := self._conditions.read(head):
                return condition, rest
        cuts = [cut for cut in stops if self._opens_an_order(cut[1])]
        if not (is_trailing or self._conditions.read(text)):
            cuts += [cut for cut in gaps if " " in cut[0]] + stops[:1]
        if cuts:
            return ForTheGm(cuts[0][0]), cuts[0][1]
        if not is_trailing or not text:
            raise _NotMarked("")
        return ForTheGm(markers.bare(text)), ""

    def _opens_an_order(self, text: str, surely: bool = False) -> bool:
        """Unless it must `surely` be one, it may be mistyped."""
        first = trimmed(trimmed(text.partition(",")[0]).removesuffix(" instead"))
        if not surely:
            return self._is_an_order(text) or self._is_an_order(first) or self._resembles(first)
        return text[:1].isalpha() and self._is_an_order(first)

    def _branch(self, words: str, condition: Condition, earlier: Commands = ()) -> Commands:
        """`them` and `it` are the nation and the land that the condition names."""
        words = trimmed(
            markers.bare(trimmed(words).removesuffix("instead").removeprefix("instead"))
        )
        parties = {getattr(condition, key, "") for key in ("who", "whom")} - {"", US, ANYONE}
        place = getattr(condition, "place", "") or getattr(condition, "name", "")
        place = place or getattr(getattr(condition, "order", None), "territory", "")
        meanings = {"them": parties.pop() if len(parties) == 1 else "", "it": place}
        if not self._attempt(words):
            meant = (t for t in reversed(tokens(words)) if meanings.get(t.word))
            for token in meant if not markers.conditions_in(words) else ():
                words = words[: token.start] + meanings[token.word] + words[token.end :]
        commands = self._passage(words, earlier)[len(earlier) :]
        return _simple(commands, Conditional)


class _NotMarked(Unreadable):
    """What looked like a condition is only a word of some other sentence."""


def _ask_how_far_it_reaches(earlier: Commands, following: Commands) -> None:
    """After a condition's order, `then` or a semicolon may or may not begin an order of its own."""
    last = earlier[-1] if earlier else None
    if isinstance(last, Conditional) and following and not isinstance(following[0], Holder):
        branch = "otherwise" if last.otherwise else "then"
        longer = replace(last, **{branch: getattr(last, branch) + following})
        readings = (*earlier[:-1], longer), (*earlier[:-1], *following, last)
        raise Unreadable(
            f"it is not clear whether {quote(str(following[0]))} hangs on the condition too. If it"
            ' does, join it with "and". If not, give it a row of its own.',
            ("; ".join(map(str, reading)) for reading in readings),
        )


def _last_order(commands: Commands) -> Command | None:
    last = commands[-1] if commands else None
    if isinstance(last, Conditional):
        return None if last.otherwise else _last_order(last.then)
    return None if isinstance(last, Note | EveryTurn | SameAsLastTurn) else last


def _simple(commands: Commands, *allowed: type) -> Commands:
    """The orders that may stand inside another. `do nothing` is none."""
    for command in commands:
        inner = command.command if isinstance(command, Forced) else command
        is_nested = isinstance(inner, Conditional | EveryTurn | SameAsLastTurn | Cancel)
        if is_nested and not isinstance(command, allowed):
            raise Unreadable(
                f"{quote(str(command))} cannot stand inside this order. Give it a row of its own."
            )
    return tuple(command for command in commands if command != Note())
