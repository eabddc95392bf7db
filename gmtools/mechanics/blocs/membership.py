"""MG-20, MG-21, MG-23: founding, joining, leaving and leading blocs."""

import re
from collections.abc import Sequence
from functools import partial

from gmtools import english
from gmtools.core.events import GM_ONLY, News, Topic
from gmtools.core.game import Awaited, Bloc, Game, Progress
from gmtools.core.grammar import OTHER, form, incomplete
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation, only
from gmtools.core.orders import Command, Order, Status
from gmtools.core.relations import Bond
from gmtools.core.senses import TO_END, TO_GIVE, Sense
from gmtools.core.turn_context import Refused, Turn, forbid, of_kind
from gmtools.mechanics.blocs import permissions
from gmtools.mechanics.blocs.permissions import OUR_BLOC, BlocOrder
from gmtools.mechanics.diplomacy.treaties import Proposal, check_counterpart, conclude, hear
from gmtools.names import fold


class FoundBloc(BlocOrder):
    bloc: str

    reads_as = "found bloc {bloc}"


class JoinBloc(BlocOrder):
    """The bloc of that name, or else that of the `other` nation."""

    bloc: str = ""
    other: str = ""

    def __str__(self) -> str:
        return f"join {self.bloc or f'the bloc of {self.other}'}"


class LeaveBloc(BlocOrder):
    reads_as = "leave bloc"


class Admit(BlocOrder):
    other: str

    reads_as = "admit {other}"


class Expel(BlocOrder):
    other: str

    reads_as = "expel {other}"


class PassLeadership(BlocOrder):
    other: str

    reads_as = "pass leadership to {other}"


class RotateLeadership(BlocOrder):
    turns: int = 0

    @property
    def interval(self) -> str:
        return "every turn" if self.turns == 1 else f"every {self.turns} turns"

    def __str__(self) -> str:
        return f"rotate leadership {self.interval}" if self.turns else "stop rotating leadership"


BLOC_WORDS = re.compile("bloc|league|pact|movement|community|organi[sz]ation|council|union")
LEAD = "[the] [bloc] (leadership|lead)"


def _found_bloc(bloc: str) -> FoundBloc:
    return FoundBloc(re.sub(r"(?i)^the (?=\S)", "", bloc))


def _found_by_name(bloc: str) -> FoundBloc | None:
    """Without the word bloc before it, only a name that sounds like one."""
    *words, last = bloc.casefold().split() or [""]
    return (
        _found_bloc(bloc) if words and words[0] != "bloc" and BLOC_WORDS.fullmatch(last) else None
    )


class BlocFounded(News):
    bloc: str

    topic, rule, weight = Topic.DIPLOMACY, "MG-23", 56
    wording = "{nation} founds {bloc}"


class BlocJoined(News):
    member: str
    bloc: str

    topic, rule, weight = Topic.DIPLOMACY, "TN-07", 44
    wording = "{member} joins {bloc}"


class BlocLeft(News):
    bloc: str

    topic, rule, weight = Topic.DIPLOMACY, "MG-21", 56
    wording = "{nation} leaves {bloc}"


def review(turn: Turn) -> None:
    """A bloc whose leader is out of the game passes to its first member by name."""
    game = turn.game
    for name in sorted(game.blocs):
        bloc = game.blocs[name]
        if bloc.leader and not game.nations[bloc.leader].in_play:
            game.nations[bloc.leader].bloc = ""
            _hand_lead(turn, bloc, next(iter(game.members(bloc)), ""))
    part_enemies(turn)
    if not turn.memo.accounts:  # The turn has yet to begin.
        turn.memo.leaders = {n: ruler for n in game.nations if (ruler := game.ruler_of(n))}
        turn.memo.leaders |= {b.leader: b.leader for b in game.blocs.values() if b.leader}


def part_enemies(turn: Turn) -> None:
    """MG-22: war between a member and its leader ends the membership, and with it all force."""
    game = turn.game
    for pair in game.diplomacy.pairs(Bond.WAR):
        for name, enemy in (pair, pair[::-1]):
            if game.leader_of(name) == enemy:
                nation = game.nations[name]
                story = f"At war with {enemy}, {name} is out of {nation.bloc}."
                turn.announce(
                    BlocLeft(
                        nation=name, bloc=nation.bloc, rule="MG-22", story=story, names=(enemy,)
                    )
                )
                nation.bloc, nation.may_leave_bloc = "", False
    for order in turn.open_orders(Command):
        if (
            order.forced_by
            and not order.ruling.skip
            and game.diplomacy.at_war(order.nation, order.forced_by)
        ):
            with turn.judging(order):
                forbid(order, "MG-22", permissions.no_force_in_war(order))


def _led_by(game: Game, nation: str) -> Bloc:
    if game.leader_of(nation) != nation:
        raise Refused("MG-23", f"{nation} leads no bloc")
    return game.blocs[game.nations[nation].bloc]


def _hand_lead(turn: Turn, bloc: Bloc, leader: str) -> str:
    bloc.leader, bloc.since = leader, turn.game.turn
    story = f"{leader} takes the lead of {bloc.name}" if leader else f"{bloc.name} is no more"
    turn.tell(Topic.DIPLOMACY, "MG-23", story, leader)
    return story


def _check_expulsion(turn: Turn, order: Order[Expel]) -> None:
    permissions.check_leads(turn.game, order.nation, order.command.other, "MG-21")


def _expel(turn: Turn, order: Order[Expel]) -> None:
    member = turn.game.nations[order.command.other]
    if not turn.fails_by_ruling(order):
        story = f"{order.nation} expels {member.name} from {member.bloc}"
        turn.complete(order, Topic.DIPLOMACY, "MG-21", story, names=(member.name,))
        member.bloc, member.may_leave_bloc = "", False
        _note_bases(turn, order.nation, member.name)


def _check_passing(turn: Turn, order: Order[PassLeadership]) -> None:
    bloc = _led_by(turn.game, order.nation)
    if turn.memo.leaders.get(order.nation) != order.nation:
        reason = f"{order.nation} has only just taken the lead of {bloc.name}"
        raise Refused("MG-23", f"{reason}, and can pass it on next turn")
    permissions.check_leads(turn.game, order.nation, order.command.other, "MG-23")
    check_counterpart(turn, order.nation, order.command.other)


def _pass_leadership(turn: Turn, order: Order[PassLeadership]) -> None:
    if not turn.fails_by_ruling(order):
        story = _hand_lead(turn, _led_by(turn.game, order.nation), order.command.other)
        turn.settle(order, Status.DONE, story)


def _check_leaving(turn: Turn, order: Order[LeaveBloc]) -> None:
    game, nation = turn.game, turn.game.nations[order.nation]
    if not nation.bloc:
        raise Refused("MG-21", f"{nation.name} is in no bloc")
    bloc, consent = game.blocs[nation.bloc], permissions.held(game, nation.name, Awaited.MAY_LEAVE)
    leads = nation.name in (bloc.leader, turn.memo.leaders.get(nation.name))
    if game.ruler_of(nation.name) and not (
        leads or consent or order.forced_by or nation.may_leave_bloc
    ):
        reason = f"{nation.name} needs the consent of {bloc.leader} to leave {bloc.name}"
        forbid(order, "MG-21", reason)


def _leave(turn: Turn, order: Order[LeaveBloc]) -> None:
    game, nation = turn.game, turn.game.nations[order.nation]
    bloc, consent = game.blocs[nation.bloc], permissions.held(game, nation.name, Awaited.MAY_LEAVE)
    if turn.fails_by_ruling(order):
        return
    if consent:
        consent.progress = Progress.DONE
    nation.bloc, nation.may_leave_bloc = "", False
    turn.settle(order, Status.DONE, turn.announce(BlocLeft(nation=nation.name, bloc=bloc.name)))
    if bloc.leader == nation.name:
        _hand_lead(turn, bloc, next(iter(game.members(bloc)), ""))
    elif bloc.leader:
        _note_bases(turn, bloc.leader, nation.name)


def _note_bases(turn: Turn, leader: str, host: str) -> None:
    """MG-24: forces that have lost their right to stay are not moved, but pointed out."""
    game = turn.game
    lands = (game.territories[stack.location] for stack in game.military.of(leader))
    hosting = (land for land in lands if land.owner == host)
    if places := {t.name for t in hosting if not permissions.may_station(game, leader, t)}:
        story = (
            f"{leader} still has forces in {english.join(sorted(places))}, and no right to send"
            " more. They stay until it moves them, or you do"
        )
        turn.tell(Topic.ADVICE, "MG-24", story, leader, GM_ONLY)


def _check_founding(turn: Turn, order: Order[FoundBloc]) -> Bloc:
    """Returns a new bloc, or the one of that name that is no more."""
    game, nation = turn.game, turn.game.nations[order.nation]
    name = fold(order.command.bloc)
    same = (bloc for bloc in game.blocs.values() if name in map(fold, (bloc.name, *bloc.aliases)))
    bloc = next(same, Bloc(order.command.bloc, ""))
    if nation.bloc:
        reason = f"{nation.name} is in {nation.bloc}, and only the non-aligned can found a bloc"
        raise Refused("MG-23", reason)
    if bloc.leader:
        raise Refused("MG-23", f"There is already a bloc called {bloc.name}")
    return bloc


def _found(turn: Turn, order: Order[FoundBloc]) -> None:
    game, nation, bloc = turn.game, turn.game.nations[order.nation], _check_founding(turn, order)
    if not turn.fails_by_ruling(order):
        game.blocs[bloc.name] = bloc
        bloc.leader, bloc.since, bloc.rotation, nation.bloc = nation.name, game.turn, 0, bloc.name
        bloc.founded = game.turn
        story = turn.announce(BlocFounded(nation=nation.name, bloc=bloc.name))
        if game.ruler_of(nation.name) != nation.name:
            story += f" A leader's powers come with {game.rules.blocs.quorum} members (MG-23)."
        turn.settle(order, Status.DONE, story)


def _set_rotation(turn: Turn, order: Order[RotateLeadership]) -> None:
    bloc, turns = _led_by(turn.game, order.nation), order.command.turns
    if not turn.fails_by_ruling(order):
        bloc.rotation, bloc.since = turns, turn.game.turn
        how = f"will pass on {order.command.interval}" if turns else "will not rotate"
        turn.complete(order, Topic.DIPLOMACY, "MG-23", f"The lead of {bloc.name} {how}")


def _check_joining(turn: Turn, order: Order[JoinBloc]) -> Proposal:
    game = turn.game
    bloc = game.blocs.get(order.command.bloc or game.nations[order.command.other].bloc)
    if not bloc:
        raise Refused("MG-23", f"{order.command.other or order.command.bloc} is in no bloc")
    if not bloc.leader:
        raise Refused("MG-23", f"{bloc.name} is no more")
    _check_non_aligned(game, order.nation)
    check_counterpart(turn, order.nation, bloc.leader)
    _check_at_peace(game, order.nation, bloc.leader)
    return Proposal(Awaited.APPLICATION, order.nation, bloc.leader, bloc.name)


def _check_admission(turn: Turn, order: Order[Admit]) -> Proposal:
    bloc, other = _led_by(turn.game, order.nation), order.command.other
    if turn.game.nations[other].bloc == bloc.name:
        raise Refused("MG-23", f"{other} is already in {bloc.name}")
    check_counterpart(turn, order.nation, other)
    _check_at_peace(turn.game, order.nation, other)
    return Proposal(Awaited.INVITATION, order.nation, other, bloc.name)


def _take_in_members(turn: Turn, orders: Sequence[Order[permissions.BlocOrder]]) -> None:
    """Like a treaty, it takes the word of both the newcomer and the leader (TN-07)."""
    applications = hear(turn, of_kind(orders, JoinBloc), _check_joining)
    conclude(turn, applications | hear(turn, of_kind(orders, Admit), _check_admission), _join)


def _join(turn: Turn, word: Proposal) -> str:
    newcomer = turn.game.nations[word.nation if word.kind is Awaited.APPLICATION else word.other]
    _check_non_aligned(turn.game, newcomer.name)
    newcomer.bloc, newcomer.may_leave_bloc = word.subject, False
    return turn.announce(BlocJoined(member=newcomer.name, bloc=word.subject))


def _check_at_peace(game: Game, nation: str, other: str) -> None:
    if game.diplomacy.at_war(nation, other):
        raise Refused("MG-22", f"{nation} is at war with {other}. Make peace first")


def _check_non_aligned(game: Game, nation: str) -> None:
    if bloc := game.nations[nation].bloc:
        raise Refused("MG-21", f"{nation} is already in {bloc}")


def rotate(turn: Turn) -> None:
    """As a turn ends, the lead passes to the next member by name, if its time is up."""
    game = turn.game
    for name in sorted(game.blocs):
        bloc = game.blocs[name]
        if bloc.rotation and bloc.since is None:
            bloc.since = game.turn
        circle = game.members(bloc) if bloc.rotation else []
        turns_led = game.turn - (bloc.since or 0) + 1
        if len(circle) > 1 and bloc.leader in circle and turns_led >= bloc.rotation:
            _hand_lead(turn, bloc, circle[(circle.index(bloc.leader) + 1) % len(circle)])
            bloc.since = game.turn + 1


_TO_JOIN = "join|sign up|member|apply|enter|accede|application|membership|accept|invitation"
_TO_ADMIT = "admit|invite|welcome|accept|let|approve|application|bring|add|join"
EXPEL = OrderKind(
    Expel,
    senses=(Sense("expel {nation}[{_bloc}]", "expel|kick|eject|throw out|boot|remove"),),
    wordings=(
        form(
            f"(expel {OTHER} [from {OUR_BLOC}] | kick {OTHER} (out of|from) {OUR_BLOC})",
            Expel,
        ),
    ),
    examples={"expel Chile": "For a leader."},
    choices=each_other_nation(Expel),
    check=_check_expulsion,
    step=Step.BLOCS,
    carry_out_each=_expel,
)
PASS_LEADERSHIP = OrderKind(
    PassLeadership,
    senses=(Sense("pass leadership to {receiver}[{_bloc}]", TO_GIVE, "leadership"),),
    wordings=(
        form(f"(pass|hand|hand over|give|transfer|rotate) {LEAD} to {OTHER}", PassLeadership),
        form(f"make {OTHER} [the] (bloc leader|leader [of {OUR_BLOC}])", PassLeadership),
    ),
    examples={"pass leadership to Chile": "For a leader."},
    choices=each_other_nation(PassLeadership),
    check=_check_passing,
    step=Step.BLOCS,
    carry_out_each=_pass_leadership,
)
LEAVE = OrderKind(
    LeaveBloc,
    senses=(
        Sense("leave {bloc}", f"leave|{TO_END}", hints="done|enough"),
        Sense("leave bloc", TO_END, "bloc"),
    ),
    wordings=(form(f"(leave|quit|withdraw from) {OUR_BLOC}", LeaveBloc),),
    examples={"leave bloc": "Needs the leader's permission, or a fallen regime."},
    choices=only(LeaveBloc()),
    check=_check_leaving,
    step=Step.BLOCS,
    carry_out_each=_leave,
)
FOUND = OrderKind(
    FoundBloc,
    senses=(
        Sense(
            "found bloc {title}",
            "found|form|create|establish|start|proclaim|set up|launch|make|formation|creation",
            "bloc",
            keeps="name|call",
        ),
    ),
    wordings=(
        form("(found|form|create) [a|the] [new] bloc [called|named|:] {bloc:rest}", _found_bloc),
        form("(found|form|create) the {bloc:rest}", _found_by_name),
    ),
    examples={"found bloc Southern League": "For a non-aligned nation, which leads it."},
    choices=only(FoundBloc("New League")),
    check=_check_founding,
    step=Step.BLOCS,
    carry_out_each=_found,
)
ROTATE_LEADERSHIP = OrderKind(
    RotateLeadership,
    wordings=(
        form(f"rotate {LEAD} every {{turns:number}} (turns|turn)", RotateLeadership),
        form(f"rotate {LEAD} (every|each) turn", partial(RotateLeadership, 1)),
        incomplete(
            f"rotate {LEAD}",
            "this does not say to whom or how often. Write pass leadership to, and then a member,"
            " or rotate leadership every 2 turns.",
        ),
        form(f"stop rotating {LEAD}", RotateLeadership),
    ),
    examples={
        "rotate leadership every 3 turns": "For a leader. Undone by: stop rotating leadership."
    },
    choices=only(RotateLeadership(1)),
    check=lambda turn, order: _led_by(turn.game, order.nation),
    step=Step.BLOCS,
    carry_out_each=_set_rotation,
)
JOIN = OrderKind(
    JoinBloc,
    senses=(Sense("join {bloc}", _TO_JOIN), Sense("join the bloc of {nation}", _TO_JOIN, "bloc")),
    wordings=(
        form("(join|apply to [join]|ask to join) [the] [bloc] {bloc}", JoinBloc),
        form(f"(join|apply to) [the] bloc (of|led by) {OTHER}", JoinBloc),
    ),
    examples={"join the bloc of Brazil": "Or name the bloc. Its leader answers with admit."},
    choices=lambda game, nation: map(JoinBloc, sorted(game.blocs)),
    check=_check_joining,
    step=Step.BLOCS,
    carry_out=_take_in_members,
)
ADMIT = OrderKind(
    Admit,
    senses=(
        Sense("admit {nation}[{_bloc}]", "admit"),
        Sense("admit {nation}{_bloc}", _TO_ADMIT),
        Sense("admit {nation}", _TO_ADMIT, "bloc|membership|application"),
    ),
    wordings=(
        form(f"(admit|invite) {OTHER} [(to|into) [join] {OUR_BLOC}]", Admit),
        form(f"accept {OTHER} into {OUR_BLOC}", Admit),
    ),
    examples={"admit Chile": "For a leader. In the same turn as join, or the next."},
    choices=each_other_nation(Admit),
    check=_check_admission,
    step=Step.BLOCS,
    carry_out=_take_in_members,
)
