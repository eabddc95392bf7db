"""Parts a sentence into clauses, and finds each an order, a question for the GM, or talk."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from gmtools.core.game import Game
from gmtools.core.orders import Command
from gmtools.posts.prose import parts, talk
from gmtools.posts.prose.filling import fits, verbs_of
from gmtools.posts.prose.frames import Fit, Frames, Scene
from gmtools.posts.prose.lexicon import Lexicon
from gmtools.posts.prose.plain_orders import is_plain_order
from gmtools.posts.prose.sentence import SUMS, Span
from gmtools.posts.prose.stance import Doubt, Stance
from gmtools.posts.prose.talk import SentenceKind
from gmtools.posts.prose.words import Role
from gmtools.turn.options import Options
from gmtools.turn.systems import kind_of

_MOST_CHOICES, _MOST_TRIED, _MOST_PARTS, _LONGEST = 6, 16, 7, 1_000
_LESS_LIKELY = 3
"""How much less likely than the likeliest a reading may be, and still be offered."""
_WORDY = 3
"""With more unknown words than this, words that name no order are prose."""
_LEADS_IN = Role.FILLER | Role.WE | Role.NOW | Role.JOINT
_TAKE_UNITS = {"attack", "give", "sell", "disband", "move", "airstrike", "transfer", "send"}

Exact = Callable[[str], Sequence[Command]]
"""Gives the commands of a text that is in an order's exact words, and else none."""


class Clause(NamedTuple):
    """It has `orders`, each in words that the grammar reads, only if it is surely those."""

    span: Span
    kind: SentenceKind
    orders: tuple[str, ...] = ()
    choices: Callable[[], tuple[str, ...]] = tuple
    doubt: Doubt = Doubt.NONE
    is_bare: bool = False


class Judge:
    """An order's exact words start with a thing, or with one of the `verbs`."""

    def __init__(self, game: Game, frames: Frames, names: Lexicon, exact: Exact, verbs: set[str]):
        self._game, self._exact, self.frames = game, exact, frames
        self._verbs = verbs - {"the", "a", "our", "my"}
        self.scan = cache(lambda text: names.scan(text[:_LONGEST]))
        self.clauses = cache(self._clauses)

    @cached_property
    def _options(self) -> Options:
        return Options(self._game)

    def standard(self, orders: Iterable[str]) -> list[str]:
        """The standard words of each command in these orders."""
        return [str(command) for order in orders for command in self._exact(order)]

    def _clauses(self, text: str, scene: Scene) -> list[Clause]:
        """The longest run of parts that is surely an order, and so on to the end."""
        said = self.scan(text)
        if len(text) > _LONGEST:
            return [Clause(said[:], SentenceKind.DOUBT, doubt=Doubt.WORDS)]
        if ";" not in said.words and (whole := self._exactly(said[:], scene)):
            return [whole]
        if said[:].unknown > _WORDY and not (said.things or said[:].plain & self.frames.terse):
            return [self._unsure(said[:], scene)]  # Most roleplay is like this, and holds no order.
        left, found, first = list(parts.parts_of(said, self.frames)), list[Clause](), scene
        rest: Span | None = None
        while left:
            clause = self._first_order(left[:_MOST_PARTS], scene)
            run = clause.span if clause else left[0]
            if clause and clause.is_bare and rest and parts.swallows(rest, run):
                clause = None
            if rest and (clause or parts.opens_a_clause(left[0], rest)):
                found, rest = [*found, self._unsure(rest, scene)], None
            if clause:
                found, scene = [*found, clause], self._after(clause, scene)
            else:
                rest = said[(rest or run).start : run.end]
            left = [part for part in left if part.start >= run.end]
        found += [self._unsure(rest, scene)] if rest else []
        found = (
            found
            if scene.trusting
            else self._ask_about_loose_forces(self._joined(found, first), first)
        )
        return found or [Clause(said[:], SentenceKind.TALK)]

    def _first_order(self, run: list[Span], scene: Scene) -> Clause | None:
        """No order runs on into a reason, or past a semicolon."""
        said, start = run[0].said, run[0].start
        if start and not said.has(start - 1, Role.JOINT):
            scene = scene._replace(lent=None)
            if parts.is_a_reason(run[0]):
                return None
        stops = (p for p in run[1:] if parts.is_a_reason(p) or said.word(p.start - 1) == ";")
        stop = next((part.start for part in stops), len(said.words))
        spans = (said[start : part.end] for part in reversed(run) if part.end <= stop)
        found = (self._exactly(span, scene) or self._surely(span, scene) for span in spans)
        return next(filter(None, found), None)

    def _fits(self, span: Span, scene: Scene, guessing: bool = False) -> list[Fit]:
        """The best first. Prose with no word of any order fits none without a guess."""
        is_prose = span.unknown > _WORDY and not (guessing or scene.trusting or scene.lent)
        if not span.cues and (is_prose or not span.things):
            return []
        found = fits(span, scene, self.frames, self._game, guessing)
        return sorted(found, key=lambda fit: fit.unlikeliness if guessing else -fit.rank)

    def _exactly(self, span: Span, scene: Scene) -> Clause | None:
        """The grammar has the first say on words with a verb. Others depend on where they stand."""
        said, switches = span.said, self._game.switches
        lead = said.first_without(_LEADS_IN, span.start)
        opening = said[span.start : said.first_without(Role.DETERMINER | Role.LINK, lead) + 1]
        if lead >= span.end or (not opening.things and self._verbs.isdisjoint(opening.words)):
            return None
        is_all = span.start == 0 and set(said.words[span.end :]) <= {"!", ")", "]"}
        verbs, text = verbs_of(span, self.frames), said.text if is_all else span.text
        is_a_jotting = not verbs and said.has(lead, Role.NAMED)
        is_priced = said.words[lead].isdigit() and said.word(lead + 1) == "-"  # That is no count.
        is_loose = is_priced or (is_a_jotting and not (is_all and span.has("sum")))
        commands = () if is_loose else self._exact(text)
        if not commands or (is_a_jotting and not commands[-1].stated_price):
            return None
        stance = Stance(said[lead : span.end], scene, verbs, [*span.cues, *span.things])
        is_hidden = said.has(lead, Role.QUOTED) or said.hints_at_secrecy > scene.minds_secrets
        is_qualified = not is_all and (is_hidden or stance.said_before() or stance.said_after())
        if (is_qualified or stance.of_its_place()) and not scene.trusting:
            return None
        is_off = not all(switches.has(kind_of(switches, command).system) for command in commands)
        return (is_off and self._surely(span, scene)) or Clause(span, SentenceKind.ATTEMPT, (text,))

    def _surely(self, span: Span, scene: Scene) -> Clause | None:
        """The one fit that is an order. Of several, the one that is open to the nation."""
        sure: dict[object, Fit] = {}
        fitting = self._fits(span, scene)
        for fit in [fit for fit in fitting if fit.frame.is_own and fit.frame.about] or fitting:
            if any(fit.rank < other.rank for other in sure.values()):
                break
            is_plain = scene.trusting or is_plain_order(
                Stance.of(fit, span, scene), fit, self.frames
            )
            if is_plain and not (fit.is_bare and _is_lent_to_another(scene)) and self._orders(fit):
                sure.setdefault(fit.frame.kind, fit)
        found = {self._orders(fit): fit for fit in sure.values()}
        if scene.nation in self._game.nations and (len(found) > 1 or self._game.own.rulebook):
            found = {
                orders: fit
                for orders, fit in found.items()
                if not self._is_barred(orders[0], scene.nation, has_rivals=len(found) > 1)
            }
        if len(found) != 1:
            return None
        orders, fit = found.popitem()
        return Clause(span, SentenceKind.ATTEMPT, orders, is_bare=fit.is_bare)

    def _orders(self, fit: Fit) -> tuple[str, ...]:
        """In standard words, with the price that the player gave. None unless all can be read."""
        words = self.standard(fit.options[0]) if all(map(self._exact, fit.options[0])) else []
        priced = f"{' and '.join(words)} ({fit.price})"
        return tuple(words) if not (words and fit.price) else (priced,) * bool(self._exact(priced))

    def _is_barred(self, order: str, nation: str, has_rivals: bool) -> bool:
        """OR-18 refuses an order that the game is played without. Other rules only break a tie."""
        refusals = (self._options.judge(nation, each).refusal for each in self._exact(order))
        return any(refusal and (has_rivals or refusal.rule == "OR-18") for refusal in refusals)

    def _after(self, clause: Clause, scene: Scene) -> Scene:
        orders = [] if clause.is_bare else self.standard(clause.orders)
        lent = clause.span if clause.span.cues else scene.lent
        return scene.after(clause.span, orders)._replace(lent=lent, settled=clause.span.end)

    def _unsure(self, span: Span, scene: Scene) -> Clause:
        is_idle = scene.amid_talk and not (span.things or span.plain & self.frames.terse)
        if scene.trusting or (is_idle and span.unknown > _WORDY):
            return Clause(span, SentenceKind.TALK)
        if forced := self._forced(span, scene):
            return Clause(span, SentenceKind.DOUBT, (), lambda: forced, Doubt.THEIRS)
        fit = next((fit for fit in self._fits(span, scene) if self._exact(fit.options[0][0])), None)
        verbs = verbs_of(span, self.frames)
        verbs = [cue for cue in verbs if cue.plain & self.frames.strong_verbs] or verbs
        is_prose = span.unknown > 1 and (span.roles & Role.BE or not span.cues)
        fit = None if fit and is_prose and not fit.verbs else fit
        stance = Stance.of(fit, span, scene) if fit else Stance(span, scene, verbs)
        kind = talk.kind_of(stance, fit, self.frames)
        if (
            scene.settled == span.start > 0
            and parts.only_explains(span)
            and not (fit and fit.is_plain)
        ):
            kind = SentenceKind.TALK
        is_a_note = kind in (SentenceKind.TALK, SentenceKind.DENIAL)
        choices = partial(self.choices, span, scene) if fit or not is_a_note else tuple
        return Clause(span, kind, (), choices, stance.doubt or Doubt.WORDS)

    def choices(self, span: Span, scene: Scene) -> tuple[str, ...]:
        """The orders that some words may mean, the likeliest first."""
        trusting = scene._replace(trusting=True, settled=0, story=False)
        clauses = self.clauses(span.text, trusting) if span.things[1:] else []
        whole = self.standard([span.text]) or self.standard(o for c in clauses for o in c.orders)
        found = self._fits(span, scene, guessing=True)
        found = [fit for fit in found if fit.unlikeliness <= found[0].unlikeliness + _LESS_LIKELY]
        ways = ((n + 2 * at, way) for n, f in enumerate(found) for at, way in enumerate(f.options))
        texts = dict.fromkeys(["; ".join(whole)] if whole else [])
        for _, way in sorted(ways, key=lambda each: each[0])[:_MOST_TRIED]:
            if len(texts) < _MOST_CHOICES and all(map(self._exact, way)):
                texts["; ".join(self.standard(way))] = None
        return tuple(texts)

    def _forced(self, span: Span, scene: Scene) -> tuple[str, ...]:
        """MG-22: from its leader, "Poland will declare war on Sweden" may be an order."""
        member = next((thing for thing in span.things[:1] if thing.kind == "nation"), None)
        if not member or not member.name != scene.nation == self._game.leader_of(member.name) != "":
            return ()
        rest = span.said[member.end : span.end]
        is_told = " ".join(rest.words).startswith(("will ", "shall ", "must ", "is to "))
        is_told &= bool(rest.plain & self.frames.strong)
        orders = self.choices(rest, Scene(member.name)) if is_told else ()
        return tuple(f"force {member.name} to {order}" for order in orders[:2])

    def _joined(self, clauses: list[Clause], scene: Scene) -> list[Clause]:
        """A thing that has no use beside an order may be part of it, so both are one question."""

        def choices(one: Clause, other: Clause, both: Span) -> tuple[str, ...]:
            apart = (*self.standard(one.orders + other.orders), *one.choices(), *other.choices())
            return tuple(dict.fromkeys((*self.choices(both, scene), *apart)))

        at = 1
        while at < len(clauses):
            before, after = clauses[at - 1 : at + 1]
            both = after.span.said[before.span.start : after.span.end]
            if self._may_be_one(before, after, both, scene):
                offered = partial(choices, before, after, both)
                clauses[at - 1 : at + 1] = [
                    Clause(both, SentenceKind.DOUBT, (), offered, Doubt.WORDS)
                ]
                at = max(at - 2, 0)
            at += 1
        return clauses

    def _ask_about_loose_forces(self, clauses: list[Clause], scene: Scene) -> list[Clause]:
        """Beside an unread deed in some place, forces with no verb may be those that do it."""
        unread = (c.span for c in clauses if not c.orders and c.kind is not SentenceKind.TALK)
        if not any(span.has("land", "nation") and not span.has(*SUMS) for span in unread):
            return clauses

        def offered(clause: Clause) -> tuple[str, ...]:
            built, whole = "; ".join(self.standard(clause.orders)), clause.span.said[:]
            return tuple(dict.fromkeys((built, *self.choices(whole, scene))))

        def asked(clause: Clause) -> Clause:
            return Clause(
                clause.span, SentenceKind.DOUBT, (), partial(offered, clause), Doubt.WORDS
            )

        return [asked(c) if c.is_bare and c.orders[0].startswith("build") else c for c in clauses]

    def _may_be_one(self, before: Clause, after: Clause, both: Span, scene: Scene) -> bool:
        order, other = (before, after) if before.orders else (after, before)
        span, joint = other.span, both.said[before.span.end : after.span.start + 1]
        is_apart = joint.roles & Role.NOW or ";" in joint.words or parts.is_a_reason(after.span)
        if is_apart or not (order.orders and span.things):
            return False
        if other.orders:  # As in "4 armor and 6 infantry, fall on Peru", where neither is a build.
            wider = self._fits(both, scene) if before.is_bare or after.is_bare else []
            return any("forces" in fit.frame.blanks and self._orders(fit) for fit in wider)
        wider = [fit for fit in self._fits(both, scene) if not (fit.price and span.unknown)]
        if any(self._orders(fit) not in ((), tuple(self.standard(order.orders))) for fit in wider):
            return True
        is_open = other.kind in (SentenceKind.ATTEMPT, SentenceKind.DOUBT)
        is_open |= parts.is_a_scrap(span, follows=other is after)
        is_a_list = order.is_bare and other is before and not span.has("sum", "rest")
        return is_open and (is_a_list or not parts.stands_alone(span, self.frames))


def _is_lent_to_another(scene: Scene) -> bool:
    """Whether "2 armies" is no build here: under Attacks, or after "give Cuba 3 IP +"."""
    lent = scene.lent
    if not lent or (scene.settled and lent.said.word(scene.settled) != "+"):
        return False
    return bool(lent.plain & _TAKE_UNITS)
