"""TN-22: puppets, their tribute, and what they may not do."""

from collections.abc import Sequence

from gmtools.core import accounts
from gmtools.core.events import Flow, Headline, News, Topic
from gmtools.core.game import Awaited, Game, Nation
from gmtools.core.grammar import OTHER, THE, form
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation, only
from gmtools.core.orders import Command, Order, Status
from gmtools.core.relations import Bond
from gmtools.core.senses import Sense
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.diplomacy import obligations
from gmtools.mechanics.diplomacy.treaties import (
    Ally,
    Diplomatic,
    LeaveAlliance,
    Proposal,
    check_counterpart,
    conclude,
    hear,
)
from gmtools.mechanics.diplomacy.wars import DeclareWar, WarDeclared, start_war

PUPPET = "(puppet|satellite|vassal|client|protectorate) [state]"


class MakePuppet(Command):
    other: str

    can_be_secret = False
    reads_as = "make {other} a puppet"


class Submit(Diplomatic):
    wording = "submit to"


class Free(Diplomatic):
    wording = "free"


class DeclareIndependence(Command):
    """`other` is the overlord, if the order names it."""

    other: str = ""

    can_be_secret = False

    def __str__(self) -> str:
        return "declare independence" + (f" from {self.other}" if self.other else "")


class PuppetMade(News):
    overlord: str
    more: str = ""

    topic, rule, weight = Topic.NATIONS, "TN-22", 78
    title = "{nation} becomes a puppet of {overlord}"
    wording = title + "{more}"


class PuppetFreed(News):
    overlord: str
    more: str = ""

    topic, rule, weight = Topic.NATIONS, "TN-22", 65
    title = "{nation} is no longer a puppet of {overlord}"
    wording = title + "{more}"


class IndependenceDeclared(WarDeclared):
    topic, rule = Topic.NATIONS, "TN-22"
    title = "{nation} rises against {enemy}"
    wording = "{nation} declares its independence, and is at war with {enemy}"

    def headline(self) -> Headline:
        return Headline(86, self.fill(self.title), (self.nation,))


def check_own_will(order: Order[Command]) -> None:
    """Like a cession, a nation's own being is not its bloc leader's to give away."""
    if order.forced_by:
        forbid(order, "MG-22", "That cannot be forced without the GM's allow")


def check_bond(game: Game, puppet: str, overlord: str) -> None:
    """No puppet has puppets, so there are no chains or rings."""
    if master := game.nations[puppet].overlord:
        raise Refused("TN-22", f"{puppet} is already a puppet of {master}")
    if game.nations[overlord].overlord:
        raise Refused("TN-22", f"{overlord} is a puppet itself, and so can have none")
    if game.puppets_of(puppet):
        raise Refused("TN-22", f"{puppet} has puppets of its own, which it must free first")


def bind(game: Game, puppet: Nation, overlord: str) -> None:
    puppet.overlord = overlord
    if not game.diplomacy.allied(puppet.name, overlord):
        if game.diplomacy.end(puppet.name, overlord, Bond.WAR, game.turn):  # MG-06 counts from it.
            game.diplomacy.begin(overlord, puppet.name, Bond.PEACE, game.turn)
        game.diplomacy.begin(overlord, puppet.name, Bond.ALLIANCE, game.turn)


def subjugate(turn: Turn, puppet: str, overlord: str, reason: str = "") -> str:
    """Make a puppet, and give the story of it."""
    check_counterpart(turn, puppet, overlord)
    check_counterpart(turn, overlord, puppet)
    check_bond(game := turn.game, puppet, overlord)
    ends_war = game.diplomacy.at_war(puppet, overlord)
    bind(game, game.nations[puppet], overlord)
    for order in turn.open_orders(DeclareWar):
        if refusal := objection(turn, order):
            turn.refuse(order, refusal)
    more = ", which ends their war" * ends_war + reason
    return turn.announce(PuppetMade(nation=puppet, overlord=overlord, more=more))


def set_free(turn: Turn, puppet: str, reason: str = "") -> str:
    """The two stay allies, if nothing else parts them."""
    nation = turn.game.nations[puppet]
    if not nation.overlord:
        raise Refused("TN-22", f"{puppet} is no puppet")
    overlord, nation.overlord = nation.overlord, ""
    return turn.announce(PuppetFreed(nation=puppet, overlord=overlord, more=reason))


def review(turn: Turn) -> None:
    """A puppet is its overlord's ally, until they are at war or one is out of the game."""
    game = turn.game
    for name in sorted(name for name, nation in game.nations.items() if nation.overlord):
        puppet, overlord = game.nations[name], game.nations[name].overlord
        if not puppet.in_play:
            puppet.overlord = ""
        elif not game.nations[overlord].in_play or game.diplomacy.at_war(name, overlord):
            set_free(turn, name)
        else:
            bind(game, puppet, overlord)


def objection(turn: Turn, order: Order[Command]) -> Refused | None:
    """Why a war or an alliance cannot be begun or ended, if a puppet is party to it."""
    command, game = order.command, turn.game
    is_waived = order.ruling.allow or order.by_rule
    if is_waived or not isinstance(command, DeclareWar | Ally | LeaveAlliance):
        return None
    nation, other = game.nations[order.nation], game.nations[command.other]
    is_bound = nation.overlord == other.name or other.overlord == nation.name
    puppet = nation if nation.overlord and other.overlord != nation.name else other
    if isinstance(command, DeclareWar):
        enemies = game.diplomacy.partners(nation.overlord, Bond.WAR)
        if not nation.overlord or other.name in enemies:
            return None
        if game.diplomacy.at_war(nation.name, other.name):
            return None
        reason = "To fight it, declare independence" if is_bound else "It starts no war of its own"
    elif isinstance(command, LeaveAlliance):
        reason = "They are allies while that lasts" * is_bound
    else:
        is_new = puppet.overlord and not game.diplomacy.allied(nation.name, other.name)
        reason = "It makes no alliance of its own" if is_new else ""
    lead = f"{puppet.name} is a puppet of {puppet.overlord}"
    return Refused("TN-22", f"{lead}. {reason}") if reason else None


def pay_tribute(turn: Turn) -> None:
    """After income and before upkeep. What comes of secret income stays out of public totals."""
    game = turn.game
    for puppet in (nation for nation in game.nations_in_play() if nation.overlord):
        if account := turn.memo.accounts.get(name := puppet.name):
            earned, funds = account.total(Flow.INCOME), max(0, accounts.funds(turn, name))
            unseen = account.hidden - game.own.savings(name)[1]
            due, seeming = (min(funds, game.tribute(puppet, x)) for x in (earned, earned - unseen))
            story = f"{name} pays {game.money(due)} of tribute to {puppet.overlord}"
            for nation, flow in ((name, Flow.GIVEN), (puppet.overlord, Flow.RECEIVED)):
                if due or seeming:
                    accounts.post(turn, nation, flow, due, "TN-22", story, due - seeming)


def _check_word(turn: Turn, order: Order[MakePuppet | Submit]) -> Proposal:
    nation, other, submits = order.nation, order.command.other, isinstance(order.command, Submit)
    check_counterpart(turn, nation, other)
    check_own_will(order)
    check_bond(turn.game, *((nation, other) if submits else (other, nation)))
    return Proposal(Awaited.SUBMISSION if submits else Awaited.OVERLORDSHIP, nation, other)


def _sign(turn: Turn, word: Proposal) -> str:
    word = word if word.kind is Awaited.SUBMISSION else word.answer
    return subjugate(turn, word.nation, word.other)


def _agree(turn: Turn, orders: Sequence[Order[MakePuppet | Submit]]) -> None:
    """Those who submit speak first, so that their own sequence chooses between two overlords."""
    in_turn = sorted(orders, key=lambda order: isinstance(order.command, MakePuppet))
    conclude(turn, hear(turn, in_turn, _check_word), _sign)


def _check_freeing(turn: Turn, order: Order[Free]) -> None:
    if turn.game.nations[order.command.other].overlord != order.nation:
        raise Refused("TN-22", f"{order.command.other} is no puppet of {order.nation}")
    check_own_will(order)


def _free(turn: Turn, order: Order[Free]) -> None:
    if not turn.fails_by_ruling(order):
        turn.settle(order, Status.DONE, set_free(turn, order.command.other))


def _check_rising(turn: Turn, order: Order[DeclareIndependence]) -> None:
    overlord, named = turn.game.nations[order.nation].overlord, order.command.other
    if not overlord or named not in ("", overlord):
        raise Refused("TN-22", f"{order.nation} is no puppet" + (f" of {named}" if named else ""))


def _rise(turn: Turn, order: Order[DeclareIndependence]) -> None:
    """At any DEFCON, or a puppet could be held for ever in a calm world."""
    if not turn.fails_by_ruling(order):
        nation = turn.game.nations[order.nation]
        overlord, nation.overlord = nation.overlord, ""
        sequels = obligations.of_wars(turn.game, [(nation.name, overlord)])
        start_war(turn.game, nation.name, overlord)
        story = turn.announce(IndependenceDeclared(nation=nation.name, enemy=overlord))
        turn.events += sequels
        turn.settle(order, Status.DONE, story)


_PUPPET_WORDS = "puppet|satellite|vassal|protectorate|client state"
MAKE_PUPPET = OrderKind(
    MakePuppet,
    senses=(Sense("make {nation} a puppet", "puppet|make|take|accept|turn", _PUPPET_WORDS),),
    wordings=(
        form(f"(make|take|accept|turn) {OTHER} [as|into] (a|our|my) {PUPPET}", MakePuppet),
        form(f"(puppet|vassalise|vassalize|accept the submission of) {OTHER}", MakePuppet),
    ),
    examples={"make Chile a puppet": "It must answer, in this turn or the next: submit to Brazil."},
    choices=each_other_nation(MakePuppet),
    check=_check_word,
    step=Step.NATIONS,
    carry_out=_agree,
)
SUBMIT = OrderKind(
    Submit,
    senses=(
        Sense("submit to {nation}", "submit|swear fealty"),
        Sense("submit to {nation}", "become", _PUPPET_WORDS),
    ),
    wordings=(
        form(f"(submit|swear fealty) to {OTHER} [as (a|its|their) {PUPPET}]", Submit),
        form(f"become (a|the) {PUPPET} of {OTHER}", Submit),
        form(f"accept {OTHER} as {THE} overlord", Submit),
    ),
    examples={"submit to Brazil": "A puppet pays tribute, and starts no war or alliance."},
    choices=each_other_nation(Submit),
    check=_check_word,
    step=Step.NATIONS,
    carry_out=_agree,
)
FREE = OrderKind(
    Free,
    senses=(Sense("free {nation}", "free|release|grant", f"{_PUPPET_WORDS}|independence|freedom"),),
    wordings=(
        form(f"(free|set free|release|(grant|give) independence to) [our {PUPPET}] {OTHER}", Free),
        form(f"set {OTHER} free | (grant|give) {OTHER} [its] (independence|freedom)", Free),
    ),
    examples={"free Chile": "For an overlord. The two stay allies."},
    choices=each_other_nation(Free),
    check=_check_freeing,
    step=Step.ENDINGS,
    carry_out_each=_free,
)
DECLARE_INDEPENDENCE = OrderKind(
    DeclareIndependence,
    senses=(Sense("declare independence[ from {seller}]", "declare|proclaim", "independence"),),
    wordings=(
        form(f"(declare|proclaim) {THE} independence [from {OTHER}]", DeclareIndependence),
        form(f"(revolt|rebel|rise [up]) against {OTHER}", DeclareIndependence),
    ),
    examples={"declare independence": "For a puppet. It is a war on the overlord, at any DEFCON."},
    choices=only(DeclareIndependence()),
    check=_check_rising,
    step=Step.ENDINGS,
    carry_out_each=_rise,
)
