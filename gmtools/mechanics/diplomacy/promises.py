"""TN-18: non-aggression pacts and guarantees, in the open or in secret."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import partial

from gmtools.core.events import Headline, News, Topic
from gmtools.core.game import Awaited, Game, Nation
from gmtools.core.grammar import OTHER, THE, WITH, form
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Command, Order, Status
from gmtools.core.relations import Accord, Bond, Relation
from gmtools.core.senses import TO_AGREE, TO_END, TREATY_WORDS, WISHES, Sense
from gmtools.core.turn_context import Refused, Turn
from gmtools.mechanics.diplomacy import treaties
from gmtools.mechanics.diplomacy.treaties import END, PROPOSE, Diplomatic, Proposal

SECRET = "[{covert:secret}]"
REVEAL = f"(reveal|disclose|publish|make public) {THE} [secret]"
_PACT = "((non aggression|nonaggression) [pact|treaty|agreement]|nap|pact [of non aggression])"
_SUBJECT = "{other:nation_or_land}"
_GUARANTEE = f"guarantee (of|to|for|on) [the independence of] {_SUBJECT}"


class MayBeSecret(Command):
    """One that is `covert` has the word in it, as `secret pact with Chile` has."""

    covert: bool = field(default=False, compare=False, kw_only=True)

    @property
    def is_always_secret(self) -> bool:
        return self.covert


class Promise(MayBeSecret, Diplomatic):
    """The `other` of a guarantee may be a territory."""

    can_be_secret = True


class SignPact(Promise):
    wording = "non-aggression pact with"


class EndPact(Promise):
    wording = "end pact with"


class RevealPact(Diplomatic):
    wording = "reveal pact with"


class Guarantee(Promise):
    wording = "guarantee"


class WithdrawGuarantee(Promise):
    wording = "withdraw guarantee of"


class RevealGuarantee(Diplomatic):
    wording = "reveal guarantee of"


class AccordNews(News):
    """Only the parties hear of a secret one."""

    accord: Accord

    topic, rule = Topic.DIPLOMACY, "TN-18"

    @classmethod
    def tell(cls, turn: Turn, order: Order[Command], accord: Accord, story: str = "") -> None:
        """Announce what an order has done, and settle it."""
        told = cls(nation=order.nation, accord=accord, audience=accord.audience, story=story)
        settle(turn, order, accord, turn.announce(told))


class PactSigned(AccordNews):
    wording = "{event}"

    @property
    def event(self) -> str:
        parties, secret = " and ".join(self.accord.parties), "secret " * self.accord.secret
        return f"{parties} sign a {secret}non-aggression pact"

    def headline(self) -> Headline:
        return Headline(36, self.event, self.accord.parties)


class GuaranteeGiven(AccordNews):
    weight, wording = 34, "{nation} {deed} against attack"

    @property
    def deed(self) -> str:
        return f"{'secretly ' * self.accord.secret}guarantees {self.accord.subject}"


class AccordEnded(AccordNews):
    weight, wording = 37, "{nation} ends {accord}"


class AccordRevealed(AccordNews):
    """Its `accord` is as it was while secret."""

    weight, title = 60, "{nation} reveals {accord}"
    wording = title + "{particulars}"

    @property
    def particulars(self) -> str:
        since = f", made on turn {self.accord.since}" if self.accord.since else ""
        return since + self.accord.terms


def settle(turn: Turn, order: Order[Command], accord: Accord, result: str) -> None:
    """TN-10: an order about a secret accord is not quoted, even if it is not marked as secret."""
    if accord.secret:
        turn.unseen.add(order.key)
    turn.settle(order, Status.DONE, result)


def check_secrecy(order: Order[Command], accord: Accord) -> None:
    """Refuse to do in secret what the update's list of treaties would show."""
    if order.secret and not accord.secret:
        raise Refused("TN-18", f"Everyone knows of {accord}, so this cannot be done in secret")


def reveal(turn: Turn, order: Order[Command], accord: Accord) -> None:
    """Tell everyone, and settle the order."""
    story = turn.announce(AccordRevealed(nation=order.nation, accord=accord))
    turn.settle(order, Status.DONE, story)


def _check_pact(turn: Turn, order: Order[SignPact]) -> Proposal | str:
    diplomacy, nation, other = turn.game.diplomacy, order.nation, order.command.other
    treaties.check_other(turn, order)
    if diplomacy.at_war(nation, other):
        raise Refused("TN-18", f"{nation} is at war with {other}. Make peace first")
    if diplomacy.find(nation, other, Bond.PACT):
        return f"{nation} and {other} already have a pact"
    return Proposal(Awaited.PACT, nation, other)


def _sign_pacts(turn: Turn, orders: Sequence[Order[SignPact]]) -> None:
    """If either word is secret, so is the pact: the answer must not give the proposal away."""
    game, talks = turn.game, treaties.hear(turn, orders, _check_pact)
    hushed = {frozenset((p.nation, p.other)) for p in game.waiting(Awaited.PACT) if p.secret}
    hushed |= {frozenset(w[1:3]) for w, given in talks.items() if any(o.secret for o in given)}

    def sign(turn: Turn, word: Proposal) -> str:
        pact = game.diplomacy.begin(word.nation, word.other, Bond.PACT, game.turn)
        pact.secret = frozenset(word[1:3]) in hushed
        return turn.announce(PactSigned(accord=pact.accord, audience=pact.accord.audience))

    treaties.conclude(turn, talks, sign)
    for order in orders:
        pact = game.diplomacy.find(order.nation, order.command.other, Bond.PACT)
        if (pact and pact.secret) or frozenset((order.nation, order.command.other)) in hushed:
            turn.unseen.add(order.key)


def _subject(game: Game, name: str) -> tuple[str, str]:
    """The nation that a guarantee names, or else the territory."""
    is_land = name in game.territories and not (name in game.nations and game.nations[name].in_play)
    return ("", name) if is_land else (name, "")


def _guarantee_of(game: Game, nation: str, name: str) -> Relation | None:
    given = (r for r in game.diplomacy.promises(nation) if r.bond is Bond.GUARANTEE)
    return next((r for r in given if r.nation == nation and r.accord.subject == name), None)


def _check_guarantee(turn: Turn, order: Order[Guarantee]) -> None:
    other, territory = _subject(turn.game, order.command.other)
    if territory and turn.game.territories[territory].is_sea:
        raise Refused("TN-18", f"{territory} is a sea, and only land or a nation is guaranteed")
    holder = other or turn.game.territories[territory].owner
    if territory and holder == order.nation:
        raise Refused("TN-18", f"{order.nation} holds {territory} itself")
    if other:
        treaties.check_other(turn, order)
    if turn.game.diplomacy.at_war(order.nation, holder):
        raise Refused("TN-18", f"{order.nation} is at war with {holder}. Make peace first")


def _guarantee(turn: Turn, order: Order[Guarantee]) -> None:
    game, nation, name = turn.game, order.nation, order.command.other
    if given := _guarantee_of(game, nation, name):
        settle(turn, order, given.accord, f"It already stands: {given.accord}")
    elif not turn.fails_by_ruling(order):
        other, territory = _subject(game, name)
        row = game.diplomacy.begin(nation, other, Bond.GUARANTEE, game.turn)
        row.secret, row.territory = order.secret, territory
        GuaranteeGiven.tell(turn, order, row.accord)


def _named(turn: Turn, order: Order[Diplomatic]) -> Relation:
    """The pact or guarantee that an order ends or reveals.

    A guaranteed nation can reveal it too.
    """
    game, nation, command = turn.game, order.nation, order.command
    if isinstance(command, EndPact | RevealPact):
        found, noun = [game.diplomacy.find(nation, command.other, Bond.PACT)], "pact with"
    else:
        found, noun = [_guarantee_of(game, nation, command.other)], "guarantee of"
        if isinstance(command, RevealGuarantee) and command.other in game.nations:
            found.append(game.diplomacy.find(command.other, nation, Bond.GUARANTEE))
    if not (row := max(filter(None, found), key=lambda r: r.secret, default=None)):
        raise Refused("TN-18", f"{nation} has no {noun} {command.other}", private=True)
    check_secrecy(order, row.accord)
    return row


def _end(turn: Turn, orders: Sequence[Order[Diplomatic]]) -> None:
    """All are checked first, so that both sides can end the same pact."""
    found = [(o, row := _named(turn, o), row.accord) for o in turn.lawful(orders, _named)]
    for order, row, accord in (each for each in found if not turn.fails_by_ruling(each[0])):
        if row.bond is Bond.ENDED:
            settle(turn, order, accord, "It is over")
        else:
            row.end(turn.game.turn)
            AccordEnded.tell(turn, order, accord)


def _reveal(turn: Turn, order: Order[Diplomatic]) -> None:
    if not (row := _named(turn, order)).secret:
        turn.settle(order, Status.DONE, f"Everyone knows of {row.accord}")
    elif not turn.fails_by_ruling(order):
        reveal(turn, order, row.accord)
        row.secret = False


def _standing(
    make: type[Diplomatic], bond: Bond, game: Game, nation: Nation
) -> Iterator[Diplomatic]:
    for accord in (a for a in game.diplomacy.accords(nation.name) if a.kind == bond):
        yield make(accord.name or next(name for name in accord.parties if name != nation.name))


_PACT_WORDS = "non aggression|nonaggression|nap|pact"
_TO_GUARANTEE = f"guarantee|{TO_AGREE}|give|issue|place"
_GUARANTEED = "independence|neutrality|border"


def _revealing(
    make: type[Diplomatic], bond: Bond, words: str, example: str, senses: Sequence[Sense] = ()
) -> OrderKind[Diplomatic]:
    return OrderKind(
        make,
        senses=senses,
        wordings=(form(f"{REVEAL} {words}", make),),
        examples={example: "Makes a secret one public. Either party can."},
        choices=partial(_standing, make, bond),
        check=_named,
        step=Step.TREATIES,
        carry_out_each=_reveal,
    )


def _ending(
    make: type[Diplomatic], bond: Bond, words: str, example: str, senses: Sequence[Sense]
) -> OrderKind[Diplomatic]:
    return OrderKind(
        make,
        senses=senses,
        wordings=(form(f"({END}|(withdraw [from]|revoke|renounce) {THE}) {SECRET} {words}", make),),
        examples={example: "One nation's word is enough."},
        choices=partial(_standing, make, bond),
        check=_named,
        step=Step.ENDINGS,
        carry_out=_end,
    )


ORDERS = (
    OrderKind(
        SignPact,
        senses=(
            Sense(
                "non-aggression pact with {nation}",
                TO_AGREE,
                _PACT_WORDS,
                bare=True,
                hints=WISHES,
                keeps=TREATY_WORDS,
            ),
        ),
        wordings=(
            form(f"{PROPOSE} {SECRET} {_PACT} [{WITH}|to|from|:] {OTHER} [signed]", SignPact),
            form(f"accept {OTHER} [(offer|proposal) of [a]] {_PACT} [offer|proposal]", SignPact),
        ),
        examples={
            "pact with Chile": "Of non-aggression. Both nations must order it. It can be secret."
        },
        choices=each_other_nation(SignPact),
        check=_check_pact,
        step=Step.TREATIES,
        carry_out=_sign_pacts,
    ),
    OrderKind(
        Guarantee,
        senses=(
            Sense(
                "guarantee {nation}",
                _TO_GUARANTEE,
                "guarantee|guarantor",
                bare=True,
                hints=_GUARANTEED,
            ),
            Sense(
                "guarantee {land}",
                _TO_GUARANTEE,
                "guarantee|guarantor",
                bare=True,
                hints=_GUARANTEED,
            ),
        ),
        wordings=(
            form(
                f"guarantee [the (independence|security|neutrality|borders) of] {_SUBJECT}"
                " [independence]",
                Guarantee,
            ),
            form(f"[give|issue|offer|extend] [a] {SECRET} {_GUARANTEE}", Guarantee),
        ),
        examples={"guarantee Peru": "A nation or a territory. An attack on it then calls on you."},
        choices=each_other_nation(Guarantee),
        check=_check_guarantee,
        step=Step.TREATIES,
        carry_out_each=_guarantee,
    ),
    _ending(
        EndPact,
        Bond.PACT,
        f"{_PACT} with {OTHER}",
        "end pact with Chile",
        (Sense("end pact with {nation}", TO_END, _PACT_WORDS, keeps=TREATY_WORDS),),
    ),
    _ending(
        WithdrawGuarantee,
        Bond.GUARANTEE,
        _GUARANTEE,
        "withdraw guarantee of Peru",
        (
            Sense("withdraw guarantee of {nation}", TO_END, "guarantee", hints="independence"),
            Sense("withdraw guarantee of {land}", TO_END, "guarantee", hints="independence"),
        ),
    ),
    _revealing(
        RevealPact,
        Bond.PACT,
        f"{_PACT} with {OTHER}",
        "reveal pact with Chile",
        (
            Sense(
                "reveal pact with {nation}",
                "reveal|disclose|publish|make public|go public",
                _PACT_WORDS,
            ),
        ),
    ),
    _revealing(
        RevealGuarantee,
        Bond.GUARANTEE,
        f"({_GUARANTEE}|guarantee (from|by) {OTHER})",
        "reveal guarantee of Peru",
    ),
)
