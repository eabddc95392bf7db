"""AP-05: its answers to proposals, and its votes."""

from gmtools.autopilot import own_actions
from gmtools.autopilot.forces import Forces
from gmtools.autopilot.pilot import Pilot
from gmtools.autopilot.wars import Verdict, Wars
from gmtools.core.game import Awaited, Pending
from gmtools.core.orders import Command
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Refused
from gmtools.mechanics.diplomacy.declining import NOUNS, Decline, proposals_to
from gmtools.mechanics.own_rules.sheets import Motion
from gmtools.mechanics.own_rules.votes import Ballot, Vote, open_motions
from gmtools.mechanics.treasury import trade
from gmtools.turn.answers import agreement_to

_NEVER = {
    Awaited.ACCEPTANCE: "We cede no land",
    Awaited.UNION: "We mean to stay independent",
    Awaited.OVERLORDSHIP: "We mean to stay independent",
    Awaited.SALE: "We do not deal in arms",
    Awaited.PURCHASE: "We do not deal in arms",
}


def _is_rival(pilot: Pilot, other: str) -> bool:
    ours, theirs = pilot.nation.bloc, pilot.game.nations[other].bloc
    return bool(ours and theirs) and ours != theirs


def _quarrel(pilot: Pilot, other: str) -> str:
    """Why it will have no dealings with a nation, if it will not."""
    foes = pilot.game.diplomacy.partners(other, Bond.WAR)
    if friend := next((foe for foe in foes if foe in (pilot.name, *pilot.allies)), ""):
        return f"{other} is at war with {'us' if friend == pilot.name else f'our ally {friend}'}"
    return f"{other} is in a rival bloc" * _is_rival(pilot, other)


def _side_with(forces: Forces, other: str) -> Verdict:
    """Whether it would bind itself to a nation, by an alliance or in a bloc."""
    pilot, might = forces.pilot, forces.might
    foes = set(pilot.game.diplomacy.partners(other, Bond.WAR))
    if why := _quarrel(pilot, other):
        return False, why
    if common := foes.intersection(pilot.enemies):
        return True, f"We both fight {min(common)}"
    if foes:
        return False, f"We will not be drawn into the war with {min(foes)}"
    if pilot.is_friend(other):
        return True, f"{other} is a friend"
    for threat in (n for n in pilot.neighbours if n != other and not pilot.is_friend(n)):
        if might(other) >= might(threat) > might(pilot.name) * pilot.rules.superiority:
            return True, f"{other} can protect us from {threat}"
    return False, "We have nothing to gain by it"


def _trade_with(pilot: Pilot, other: str) -> Verdict:
    try:
        trade.check_signing(pilot.game, pilot.name, other)
    except Refused as refusal:
        return False, _quarrel(pilot, other) or refusal.reason
    return not (why := _quarrel(pilot, other)), why or "Both gain by it"


def _weigh(forces: Forces, wars: Wars, row: Pending) -> tuple[Command | None, Verdict]:
    """The order that agrees to a proposal, and whether to give it."""
    if row.kind is Awaited.PROPOSAL:
        return own_actions.answer(forces.pilot, row)
    return agreement_to(row), _verdict(forces, wars, row)


def _verdict(forces: Forces, wars: Wars, row: Pending) -> Verdict:
    pilot, other = forces.pilot, row.nation
    match row.kind:
        case Awaited.PEACE:
            return wars.peace_with(other)
        case Awaited.ALLIANCE | Awaited.INVITATION:
            return _side_with(forces, other)
        case Awaited.TRADE:
            return _trade_with(pilot, other)
        case Awaited.CESSION:
            return True, "It gains land"
        case Awaited.PACT | Awaited.APPLICATION | Awaited.SUBMISSION:
            why = _quarrel(pilot, other)
            return not why, why or f"We have no quarrel with {other}"
    return False, _NEVER[row.kind]


def answer_proposals(forces: Forces, wars: Wars) -> None:
    pilot = forces.pilot
    for row in proposals_to(pilot.game, pilot.name):
        if row.kind is Awaited.PEACE and row.nation not in pilot.enemies:
            continue
        command, (agrees, why) = _weigh(forces, wars, row)
        if not (agrees and command and pilot.give(command, why)):
            refusal = pilot.refusal(command) if agrees and command else None
            why = (
                refusal.reason
                if refusal and not refusal.private
                else "We cannot"
                if agrees
                else why
            )
            decline = Decline(NOUNS[row.kind], row.nation)
            if all(order.command != decline for order in pilot.orders):
                pilot.give(decline, why)
        elif row.kind is Awaited.TRADE:  # It takes up one of its few places for a partner.
            pilot.game.diplomacy.begin(pilot.name, row.nation, Bond.TRADE, pilot.game.turn)


def _opinion(pilot: Pilot, motion: Motion) -> tuple[Ballot, str] | None:
    """A motion is taken to be against its Target."""
    for nation, role, sides in (
        (motion.target, "It is aimed at", (Ballot.NO, Ballot.YES)),
        (motion.proposer, "It comes from", (Ballot.YES, Ballot.NO)),
    ):
        if nation in pilot.game.nations and pilot.is_friend(nation):
            return sides[0], f"{role} {'us' if nation == pilot.name else 'a friend'}"
        if nation in pilot.game.nations and _quarrel(pilot, nation):
            return sides[1], f"{role} an opponent"
    for friend in (pilot.game.leader_of(pilot.name), *pilot.allies):
        for ballot in (ballot for ballot in Ballot if friend in getattr(motion, ballot)):
            return ballot, f"As {friend} has voted"
    return None


def vote(pilot: Pilot) -> None:
    """In the turn of the count. A first vote on a motion with no Turn would bring that on."""
    for motion in open_motions(pilot.game):
        is_due = motion.turn and motion.turn <= pilot.game.turn
        has_voted = any(pilot.name in getattr(motion, ballot) for ballot in Ballot)
        if is_due and not has_voted and (opinion := _opinion(pilot, motion)):
            pilot.give(Vote(motion.name, opinion[0]), opinion[1])
