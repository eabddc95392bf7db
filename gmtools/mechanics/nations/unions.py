"""TN-21: one nation becomes part of another, by a union or a surrender."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gmtools import english
from gmtools.core import secret_advances, territory
from gmtools.core.events import Means, News, Topic
from gmtools.core.game import Awaited, Game, Nation, Pending, Progress, Standing
from gmtools.core.grammar import OTHER, form
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Command, Note, Order, Stage, Status
from gmtools.core.relations import Bond
from gmtools.core.senses import Sense
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.blocs import membership
from gmtools.mechanics.diplomacy import obligations
from gmtools.mechanics.diplomacy.treaties import Diplomatic, check_counterpart
from gmtools.mechanics.diplomacy.wars import start_war
from gmtools.mechanics.nations import estate, names, puppets
from gmtools.mechanics.own_rules import inheritance
from gmtools.names import fold


class Unite(Command):
    """`name` is that of the one that is to remain, or a new one."""

    other: str
    name: str = ""

    stage = Stage.EXPANSION
    can_be_secret = False

    def __str__(self) -> str:
        return f"unite with {self.other}" + (f" as {self.name}" if self.name else "")


class Surrender(Diplomatic):
    wording = "surrender to"


class NationsUnited(News):
    """`nation` is the one that remains."""

    gone: str
    new_name: str = ""

    topic, rule, weight = Topic.NATIONS, "TN-21", 90
    title = wording = "{event}"

    @property
    def event(self) -> str:
        if self.new_name:
            return f"{self.nation} and {self.gone} unite as {self.new_name}"
        return f"{self.gone} unites with {self.nation}"


class NationSurrendered(NationsUnited):
    weight = 91

    @property
    def event(self) -> str:
        return f"{self.gone} surrenders to {self.nation}"


def absorb(turn: Turn, news: NationsUnited, reason: str = "") -> str:
    """Do what the news says, and give the whole story. `reason` is the GM's, in brackets."""
    game, freely = turn.game, not isinstance(news, NationSurrendered)
    heir, gone = game.nations[news.nation], game.nations[news.gone]
    check_counterpart(turn, heir.name, gone.name)
    check_counterpart(turn, gone.name, heir.name)
    holdings = game.holdings()
    if not holdings[heir.name]:
        raise Refused("TN-21", f"{heir.name} holds no land")
    if news.new_name:
        names.check_free(turn, news.new_name, "TN-21")
        turn.memo.new_names[heir.name] = news.new_name
    lands, subjects = holdings[gone.name], game.puppets_of(gone.name)
    promised = [accord for accord in game.diplomacy.accords(gone.name) if not accord.secret]
    partners = [p for bond in Bond for p in game.diplomacy.partners(gone.name, bond)]
    partners += (name for accord in promised for name in (accord.name, *accord.parties))
    sequels = obligations.of_wars(game, _inherited(game, gone, heir, freely).values(), calls=False)
    estate.move(turn, gone, heir, lands, Means.UNION)
    inheritance.pass_on_work(turn, gone.name, heir.name)
    listed = english.join(english.shortened([land.name for land in lands], 6))
    listed = f": {listed}" if listed not in ("", gone.name) else ""
    told = [
        news.event + reason,
        f"{heir.name} takes over the forces and the land of {gone.name}{listed}",
        *_settle_ties(game, gone, heir, freely),
        *[f"{gone.name} drops out of {english.join(map(str, promised))}"] * bool(promised),
        *_settle_lead(game, gone, heir, subjects if freely else [], freely),
        *_lost_upgrades(game, gone, heir),
    ]
    story = " ".join(map(english.sentence, told))
    named = {*partners, *subjects, *(land.name for land in lands), gone.bloc}
    named = {name for name in named if name and name in story}
    turn.announce(replace(news, story=story, names=tuple(sorted(named))))
    turn.events += sequels
    _close(turn, gone, heir)
    return story


def _inherited(game: Game, gone: Nation, heir: Nation, freely: bool) -> dict[str, obligations.War]:
    """The wars that are new to the heir, by enemy. By uniting, it is the heir that makes them."""
    return {
        enemy: (heir.name, enemy)
        for enemy in game.diplomacy.partners(gone.name, Bond.WAR)
        if freely and enemy != heir.name and not game.diplomacy.at_war(heir.name, enemy)
        if enemy != heir.overlord and game.nations[enemy].overlord != heir.name
    }


def _settle_ties(game: Game, gone: Nation, heir: Nation, freely: bool) -> Iterator[str]:
    """Its wars go to the heir in a union. Says what ends, which `wind_up` then ends."""
    diplomacy, inherited, over = game.diplomacy, [], []
    new = _inherited(game, gone, heir, freely)
    for enemy in diplomacy.partners(gone.name, Bond.WAR):
        war = diplomacy.find(gone.name, enemy, Bond.WAR)
        if not war or enemy == heir.name or diplomacy.at_war(heir.name, enemy):
            continue
        if enemy not in new:
            over.append(enemy)
            continue
        pact = diplomacy.find(heir.name, enemy, Bond.PACT)
        pacts = ["non-aggression pact"] if pact and not pact.secret else []
        declarers = (heir.name if n == gone.name else n for n in war.declared_by or (war.nation,))
        broken = [*start_war(game, heir.name, enemy, tuple(declarers)), *pacts]
        inherited.append(enemy + f" (which ends their {english.join(broken)})" * bool(broken))
    if inherited:
        yield f"{heir.name} inherits the war with {english.join(inherited)}"
    ties = {"war": over}
    for bond in (Bond.ALLIANCE, Bond.TRADE):
        others = (n for n in diplomacy.partners(gone.name, bond) if n != heir.name)
        ties[bond.lower()] = [n for n in others if game.nations[n].overlord != gone.name]
    if ended := [f"its {tie} with {english.join(ns)}" for tie, ns in ties.items() if ns]:
        yield f"The end of {gone.name} is also the end of {english.join_clauses(ended)}"


def _settle_lead(
    game: Game, gone: Nation, heir: Nation, subjects: list[str], freely: bool
) -> Iterator[str]:
    """A puppet or a bloc that does not pass to the heir is left to its own `review`."""
    heir.overlord = "" if heir.overlord == gone.name else heir.overlord
    passing = [n for n in subjects if n != heir.name and not game.diplomacy.at_war(n, heir.name)]
    for name in () if heir.overlord else passing:
        puppets.bind(game, game.nations[name], heir.name)
        yield f"{name} is now a puppet of {heir.name}"
    if freely and game.leader_of(gone.name) == gone.name and heir.bloc in ("", gone.bloc):
        heir.bloc, game.blocs[gone.bloc].leader = gone.bloc, heir.name
        yield f"{heir.name} takes the lead of {gone.bloc}"


def _lost_upgrades(game: Game, gone: Nation, heir: Nation) -> Iterator[str]:
    """TN-10: by what everyone knows of both."""

    def known(nation: Nation) -> set[str]:
        return {u for u in nation.upgrades if not secret_advances.hidden(game, nation.name, u)}

    if lost := sorted(known(gone) - known(heir)):
        yield f"{heir.name} keeps its own upgrades, and does not gain {english.join(lost, 'or')}"


def _close(turn: Turn, gone: Nation, heir: Nation) -> None:
    game = turn.game
    gone.standing = Standing.MERGED
    territory.wind_up(turn, gone)
    membership.review(turn)
    puppets.review(turn)
    gone.bloc = ""
    turn.upkeep.pop(gone.name, None)
    for stance in (stance for stance in game.military.standing if stance.nation == gone.name):
        stance.in_force = False
    for land in (land for land in game.territories.values() if gone.name in land.sympathy):
        favoured = (heir.name if name == gone.name else name for name in land.sympathy)
        land.sympathy = tuple(dict.fromkeys(favoured))
    for order in turn.open_orders(Command):
        is_live = not (order.ruling.skip or isinstance(order.command, Note))
        if order.nation == gone.name and order.author and is_live:
            turn.refuse(order, Refused("TN-21", f"{gone.name} is now part of {heir.name}"))


def _check_surrender(turn: Turn, order: Order[Surrender]) -> None:
    nation, other = order.nation, order.command.other
    check_counterpart(turn, nation, other)
    puppets.check_own_will(order)
    if not turn.game.diplomacy.at_war(nation, other):
        forbid(order, "TN-21", f"{nation} is not at war with {other}")


def _surrender(turn: Turn, orders: Sequence[Order[Surrender]]) -> None:
    """TN-02: a nation first takes the surrenders made to it, and then makes its own."""
    waiting = [o for o in turn.lawful(orders, _check_surrender) if not turn.fails_by_ruling(o)]
    while waiting:
        victors = {order.command.other for order in waiting}
        order = next((order for order in waiting if order.nation not in victors), None)
        if order is None:
            break
        news = NationSurrendered(nation=order.command.other, gone=order.nation)
        with turn.judging(order):
            _do(turn, [order], news)
        waiting = [each for each in waiting if each.key not in turn.memo.outcomes]
    for order in waiting:
        turn.refuse(order, Refused("TN-21", f"{order.command.other} is surrendering too"))


def _do(turn: Turn, orders: Sequence[Order[Command]], news: NationsUnited) -> None:
    for order in orders:  # So that they are not among the orders that die with their nation.
        turn.settle(order, None, "")
    story = absorb(turn, news)
    for order in orders:
        turn.settle(order, Status.DONE, story)


def _check_union(turn: Turn, order: Order[Unite]) -> None:
    game, nation, other, name = turn.game, order.nation, order.command.other, order.command.name
    check_counterpart(turn, nation, other)
    puppets.check_own_will(order)
    if game.diplomacy.at_war(nation, other):
        forbid(order, "TN-21", f"{nation} is at war with {other}")
    for party in (game.nations[nation], game.nations[other]):
        if party.overlord not in ("", nation, other):
            forbid(order, "TN-22", f"{party.name} is a puppet of {party.overlord}")
    if name and _plan(turn, nation, other, name).new_name:
        names.check_free(turn, name, "TN-21")


def _plan(turn: Turn, one: str, other: str, name: str) -> NationsUnited:
    """Unless `name` is one of the two, that with more land remains, or else the first by name."""
    holdings, named = turn.game.holdings(), names.bearer(turn, name) if name else None
    chosen = named.name if named and named.name in (one, other) else ""
    heir, gone = sorted((one, other), key=lambda n: (n != chosen, -len(holdings[n]), fold(n)))
    return NationsUnited(nation=heir, gone=gone, new_name="" if chosen else name)


def _agreed(turn: Turn, order: Order[Unite], theirs: str, is_known: bool) -> NationsUnited | None:
    """An order with no name takes the other's, unless that is unseen and would cost it
    its place.
    """
    pair, ours = (order.nation, order.command.other), order.command.name
    mine, other = (_plan(turn, *pair, name) for name in (ours, theirs))
    if ours and theirs:
        return (
            mine
            if (mine.nation, fold(mine.new_name)) == (other.nation, fold(other.new_name))
            else None
        )
    terms, silent = (mine, pair[1]) if ours else (other, pair[0])
    is_ousted = mine.nation != other.nation and terms.gone == silent
    return None if is_ousted and (ours or not is_known) else terms


def _unite(turn: Turn, orders: Sequence[Order[Unite]]) -> None:
    """As the turn ends, so that both nations' other orders have been carried out."""
    game = turn.game
    heard = [o for o in turn.lawful(orders, _check_union) if not turn.fails_by_ruling(o)]
    for order in heard:
        if order.key in turn.memo.outcomes:
            continue
        with turn.judging(order):
            _check_union(turn, order)
            _answer(turn, order, [o for o in heard if o.key not in turn.memo.outcomes])
    for order in (order for order in heard if order.key not in turn.memo.outcomes):
        with turn.judging(order):
            _check_union(turn, order)
            _propose(turn, order)
    for proposal in game.due(Awaited.UNION):
        proposal.progress = Progress.LAPSED


def _standing(game: Game, nation: str, other: str) -> list[Pending]:
    return [p for p in game.waiting(Awaited.UNION) if (p.nation, p.other) == (nation, other)]


def _answer(turn: Turn, order: Order[Unite], others: Sequence[Order[Unite]]) -> None:
    """A word of this turn takes the place of the same nation's earlier one."""
    nation, other = order.nation, order.command.other
    replies = [o for o in others if (o.nation, o.command.other) == (other, nation)]
    earlier = _standing(turn.game, other, nation)
    words = [(o.command.name, False) for o in replies] or [(p.subject, True) for p in earlier]
    news = next(filter(None, (_agreed(turn, order, *word) for word in words)), None)
    if news is None and order.ruling.forced:
        news = _plan(turn, nation, other, order.command.name)
    if news:
        for proposal in (*earlier, *_standing(turn.game, nation, other)):
            proposal.progress = Progress.DONE
        try:
            _do(turn, [order, *replies], news)
        except Refused as refusal:
            for each in (order, *replies):
                turn.refuse(each, refusal)


def _propose(turn: Turn, order: Order[Unite]) -> None:
    game, nation, other, name = turn.game, order.nation, order.command.other, order.command.name
    for proposal in _standing(game, nation, other):
        proposal.progress = Progress.LAPSED
    due = game.turn + game.rules.treaties.patience
    game.pending.append(Pending(due, nation, Awaited.UNION, name, other))
    plan = _plan(turn, nation, other, name)
    terms = f"as {name}" if plan.new_name else f"in which {plan.nation} would remain"
    story = f"{nation} proposes a union to {other}, {terms}"
    turn.tell(Topic.DIPLOMACY, "TN-21", story, nation, names=(other, name))
    wait = f"{other} has until turn {due} to agree to the same terms (TN-21)."
    turn.settle(order, Status.PARTIAL, f"Proposed. {wait}", briefly=("proposed", wait))


UNITE = OrderKind(
    Unite,
    senses=(
        Sense(
            "unite with {nation}[ as {title}]",
            "unite|unify|federate|merge|unification",
            hints="union",
        ),
    ),
    wordings=(
        form(
            "((unite|unify|federate|merge) with | [form|propose|accept|agree to] [a|the]"
            f" (union|unification|federation) (with|to)) {OTHER}"
            " [[,] (as|to form|under [the name [of]]|called) {name:new_name}]",
            Unite,
        ),
    ),
    examples={
        "unite with Chile": (
            "Both nations must order it. The larger remains, or add: as Chile, or as a new name."
        )
    },
    choices=each_other_nation(Unite),
    check=_check_union,
    step=Step.UNIONS,
    carry_out=_unite,
)
SURRENDER = OrderKind(
    Surrender,
    senses=(Sense("surrender to {nation}", "surrender|capitulate|lay down arms"),),
    wordings=(
        form(
            f"[unconditionally] (surrender|capitulate) [unconditionally] to {OTHER}"
            " [unconditionally]",
            Surrender,
        ),
    ),
    examples={"surrender to Chile": "In a war. It gets all that you have, and you leave the game."},
    choices=each_other_nation(Surrender),
    check=_check_surrender,
    step=Step.NATIONS,
    carry_out=_surrender,
)
