"""TN-07, CW-33, CW-87: declaring war, and whom a nation may attack in either combat system."""

from collections.abc import Iterable, Sequence

from gmtools.core.events import Headline, News, Tension, Topic
from gmtools.core.game import Game, Territory
from gmtools.core.grammar import OTHER, form
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.relations import Bond
from gmtools.core.senses import Sense
from gmtools.core.turn_context import Turn, forbid
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.diplomacy import obligations
from gmtools.mechanics.diplomacy.treaties import Diplomatic, check_other


class DeclareWar(Diplomatic):
    wording = "declare war on"


Declaration = tuple[str, str]
"""Who declared, and on whom."""


class WarDeclared(News):
    enemy: str
    defended: tuple[str, ...] = ()
    ended: tuple[str, ...] = ()

    topic, rule = Topic.DIPLOMACY, "TN-07"
    title = "{nation} declares war on {enemy}{ground}"
    wording = title + "{ending}"

    @property
    def ground(self) -> str:
        return self.fill(" in defence of {defended}") if self.defended else ""

    @property
    def ending(self) -> str:
        return self.fill(", which ends their {ended}") if self.ended else ""

    def headline(self) -> Headline:
        return Headline(67 if self.defended else 72, self.fill(self.title), (self.nation,))

    def tension(self) -> Tension:
        return Tension(declarations=1)


def acknowledge_standing_wars(turn: Turn) -> None:
    """Declaring a war that is already on changes nothing, even if peace is made this turn."""
    for order in turn.open_orders(DeclareWar):
        if turn.game.diplomacy.at_war(order.nation, order.command.other):
            turn.settle(order, Status.DONE, f"The war with {order.command.other} was already on")


def _check_declaration(turn: Turn, order: Order[DeclareWar]) -> None:
    if not turn.game.diplomacy.at_war(order.nation, order.command.other):
        check_other(turn, order)
        if not _grounds(turn, [order]):
            _forbid_at_this_defcon(turn, order)


def _forbid_at_this_defcon(turn: Turn, order: Order[DeclareWar]) -> None:
    only = limits.may_defend_allies(turn, order.nation)
    act = "declare war, except in defence of an ally," if only else "declare war"
    limits.forbid_by_defcon(turn, order, act)


def _declare(turn: Turn, orders: list[Order[DeclareWar]]) -> None:
    orders = list(turn.lawful(orders, check_other))
    grounds = _grounds(turn, orders)
    declared = []
    for order in orders:
        ground = grounds.get((order.nation, order.command.other))
        with turn.judging(order):
            if ground is None:
                _forbid_at_this_defcon(turn, order)
            if not turn.fails_by_ruling(order):
                declared.append((order, ground or ()))
    sequels = obligations.of_wars(turn.game, {(o.nation, o.command.other) for o, _ in declared})
    for order, defended in declared:
        _begin(turn, order, defended)
    turn.events += sequels


def _grounds(turn: Turn, orders: list[Order[DeclareWar]]) -> dict[Declaration, tuple[str, ...]]:
    """The lawful declarations, with the allies that each defends. One can make another lawful."""
    diplomacy = turn.game.diplomacy
    made: set[Declaration] = {
        (declarer, war.other if declarer == war.nation else war.nation)
        for war in diplomacy.relations
        if war.bond is Bond.WAR
        for declarer in war.declared_by or (war.nation,)
    }

    def ground(order: Order[DeclareWar]) -> tuple[str, ...] | None:
        nation, other = order.nation, order.command.other
        if limits.may_declare_war(turn, nation) or order.ruling.allow or (other, nation) in made:
            return ()
        victims = [a for a in diplomacy.partners(nation, Bond.ALLIANCE) if (other, a) in made]
        return tuple(victims) if victims and limits.may_defend_allies(turn, nation) else None

    grounds, waiting = dict[Declaration, tuple[str, ...]](), orders
    while found := [(order, why) for order in waiting if (why := ground(order)) is not None]:
        for order, why in found:
            grounds[order.nation, order.command.other] = why
            if order.ruling.forced is not False:
                made.add((order.nation, order.command.other))
        waiting = [order for order in waiting if (order.nation, order.command.other) not in grounds]
    return grounds


def _begin(turn: Turn, order: Order[DeclareWar], defended: tuple[str, ...]) -> None:
    diplomacy, nation, other = turn.game.diplomacy, order.nation, order.command.other
    turn.settle(order, Status.DONE, f"At war with {other}")
    ended: tuple[str, ...] = ()
    if war := diplomacy.find(nation, other, Bond.WAR):
        if nation in war.declared_by:
            return
        war.declared_by += (nation,)
    else:
        ended = start_war(turn.game, nation, other)
    turn.announce(WarDeclared(nation=nation, enemy=other, defended=defended, ended=ended))


def start_war(
    game: Game, nation: str, other: str, declared_by: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Put two nations at war, and name what that ends between them."""
    diplomacy, bonds = game.diplomacy, (Bond.ALLIANCE, Bond.TRADE)
    ended = tuple(bond.lower() for bond in bonds if diplomacy.end(nation, other, bond, game.turn))
    diplomacy.end(nation, other, Bond.PEACE, game.turn)
    diplomacy.begin(nation, other, Bond.WAR, game.turn, declared_by or (nation,))
    return ended


class DrawnIntoWar(WarDeclared):
    territory: str

    rule, title = "TN-15", "{nation} attacks the troops of {enemy} in {territory}"
    wording = title + ", and so is at war with {enemy}{ending}"


def stands_aside(game: Game, guest: str, attackers: Iterable[str], land: Territory) -> bool:
    """TN-15: a guest does not fight its own ally, unless its host is its ally too.

    Otherwise a leader's garrisons would guard no member of its bloc from another.
    """
    allied = game.diplomacy.allied
    return not allied(guest, land.owner) and any(allied(guest, other) for other in attackers)


def draw_in(turn: Turn, attackers: Sequence[str], guests: Iterable[str], land: Territory) -> None:
    """TN-15: an attack on land is an act of war on each nation whose troops stand there."""
    game = turn.game
    wars = {(a, g) for g in guests for a in attackers if not game.diplomacy.at_war(a, g)}
    sequels = obligations.of_wars(game, wars)
    for nation, guest in sorted(wars):
        ended = start_war(game, nation, guest)
        turn.announce(DrawnIntoWar(nation=nation, enemy=guest, territory=land.name, ended=ended))
    turn.events += sequels


DECLARE_WAR = OrderKind(
    DeclareWar,
    senses=(
        Sense(
            "declare war on {nation}",
            "declare|declaration|go|wage|exist|now at|ourselves at|itself at|state|proclaim|make"
            "|declare on",
            "war|dow|hostilities",
            bare=True,
            hints="mean|it is|at",
        ),
        Sense("declare war on {nation}", "declare on"),
    ),
    wordings=(
        form(
            f"(declare war|war (on|against)|declaration of war|dow|go to war) [on|against|with|upon"
            f"|vs|:|->] {OTHER}",
            DeclareWar,
        ),
    ),
    examples={
        "declare war on Brazil": "Needed before attacking a nation. It can be in the same turn."
    },
    choices=each_other_nation(DeclareWar),
    check=_check_declaration,
    step=Step.WARS,
    carry_out=_declare,
)


class Hostility(Command):
    territory: str

    stage = Stage.BATTLES
    can_be_secret = False
    rolls_dice = True


def check_at_war(game: Game, order: Order[Command], land: Territory) -> None:
    """Refuse an attack on a nation that there is no war with, unless the GM allows it."""
    if not game.diplomacy.at_war(order.nation, land.owner):
        reason = f"{land.owner} holds {land.name}, and {order.nation} is not at war with it"
        forbid(order, "CW-33", reason)


def check_land_target(turn: Turn, order: Order[Hostility], land: Territory) -> None:
    """CW-20, CW-33, CW-87: a nation needs a war, and a neutral the right DEFCON.

    RC-52: land that rebels have taken can be fought for even in a game with no expansion.
    """
    game, nation = turn.game, order.nation
    if land.owner:
        check_at_war(game, order, land)
    elif not (game.switches.expansion or land.rebels):
        forbid(order, "CW-20", "This game has no expansion into neutral land")
    elif not limits.may_invade_neutrals(turn, nation):
        limits.forbid_by_defcon(turn, order, "invade a neutral")
