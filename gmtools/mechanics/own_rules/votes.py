"""OR-12: motions, the votes that are cast on them, and their count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import partial

from gmtools import english
from gmtools.core.events import Topic
from gmtools.core.game import Game
from gmtools.core.grammar import form
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.own_state import WORLD, Of
from gmtools.core.record_sheets import Cells
from gmtools.core.senses import Sense
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.formulas import values
from gmtools.formulas.values import ONE, ZERO, Fault, Value
from gmtools.mechanics.own_rules import effects, plain_words, stories, telling
from gmtools.mechanics.own_rules.cells import RowCompiler
from gmtools.mechanics.own_rules.compiled import Cause, Compiled, Formula
from gmtools.mechanics.own_rules.context import TARGET, Context
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope, Variable
from gmtools.mechanics.own_rules.groups import Group
from gmtools.mechanics.own_rules.news import RuleNews
from gmtools.mechanics.own_rules.sheets import Motion, Votes
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.mechanics.own_rules.stories import Template
from gmtools.mechanics.own_rules.trials import Effects, Trial
from gmtools.names import alphabetical


class Ballot(StrEnum):
    YES = "yes"
    NO = "no"
    ABSTAIN = "abstain"


@dataclass(frozen=True, eq=False)
class MotionRule(Compiled):
    """`passes_at` is a share, or with `in_votes` a number of votes for it."""

    voters: Formula | None
    weight: Formula | None
    veto: Formula | None
    passes_at: Formula | None
    in_votes: bool
    effects: Effects
    story: Template | None


class Vote(Command):
    motion: str
    ballot: Ballot

    stage = Stage.EXPANSION
    can_be_secret = False
    reads_as = "vote {ballot} on {motion}"


def _side(ballot: Ballot, context: Context, subject: str) -> list[str]:
    side = context.variables[ballot]
    assert isinstance(side, values.Cells)
    return list(map(values.text, side))


GROUPS = {
    name: Group(
        Of.NATION, f"In a motion's Effects: those whose vote was {ballot}.", partial(_side, ballot)
    )
    for name, ballot in zip(("supporters", "opponents", "abstainers"), Ballot, strict=True)
}
_PARTIES = Variable("Target", Of.NATION), Variable("Proposer", Of.NATION)
_IN_VOTES = re.compile(r"(?i)\s*(?:yes )?votes?$")


def read(row: Cells, dictionary: Dictionary) -> MotionRule:
    cells, voter = RowCompiler(row, dictionary), Scope(Of.NATION).having(*_PARTIES)
    world = Scope(Of.WORLD, own_groups=GROUPS).having(*_PARTIES)
    cell, passes_at = cells.cell(Votes.passes_at), None
    share = _IN_VOTES.sub("", cell.text)
    with cell.reporting():
        if share == cell.text and re.fullmatch("[1-9][0-9]*", share):
            raise Fault(f"this could mean {share}% or {share} votes. Write one of the two")
        passes_at = (
            cell.formula((share, 0), replace(world, no_dice=Votes.passes_at.name))
            if share
            else None
        )
    done = effects.read(cells, Votes.effects, world)
    voters, weight, veto = (
        cells.formula(c, voter) for c in (Votes.voters, Votes.weight, Votes.veto)
    )
    story = stories.story(cells, Votes.story, done.scope, public=True)
    return MotionRule(voters, weight, veto, passes_at, share != cell.text, done, story)


def open_motions(game: Game) -> list[Motion]:
    """Not those that are counted, nor those that are only there for an effect to propose."""
    patterns = game.own.rulebook.proposable if game.own.rulebook else ()
    found = (m for m in game.own.motions if not m.result and (m.turn or m.name not in patterns))
    return sorted(found, key=lambda motion: (motion.name, motion.turn or 0))


def propose(context: Context, name: str, proposer: str, target: str, wait: int) -> None:
    """Add a copy of a row of Votes, to be counted in so many turns, unless one like it is open."""
    game, title = context.game, f"{name} on {target}" if target else name
    if all(motion.name != title for motion in open_motions(game)):
        pattern = next(
            motion for motion in game.own.motions if motion.name == name and not motion.turn
        )
        due, is_open = game.turn + wait, context.cause.audience is None
        game.own.motions.append(
            replace(pattern, name=title, turn=due, target=target, proposer=proposer)
        )
        story = f"{proposer} proposes {title}" if proposer and is_open else f"{title} is proposed"
        story += f', to be voted on by turn {due}: write "vote yes on {title}", or no.'
        news = RuleNews(topic=Topic.VOTE, rule="OR-12", story=story, nation=proposer * is_open)
        telling.announce(context.view.turn, news)


def _context(step: RuleStep, motion: Motion, subject: str) -> Context:
    variables: dict[str, Value] = {TARGET: motion.target, "proposer": motion.proposer}
    return Context(step, subject, Cause(motion.name), variables, identity=(motion.name,))


def _check(turn: Turn, order: Order[Vote]) -> Motion:
    name = order.command.motion
    motion = next((each for each in open_motions(turn.game) if each.name == name), None)
    if motion is None:
        raise Refused("OR-12", f"{name} is not open to a vote")
    if not _context(RuleStep.of(turn.game), motion, order.nation).holds(motion.rule.voters):
        forbid(order, "OR-12", f"{order.nation} has no vote on {name}")
    return motion


def _cast(turn: Turn, order: Order[Vote]) -> None:
    """A later vote takes the place of an earlier one."""
    motion, cast = _check(turn, order), order.command.ballot
    if not turn.fails_by_ruling(order):
        for ballot in Ballot:
            others = {*getattr(motion, ballot), order.nation} - (
                {order.nation} if ballot is not cast else set()
            )
            setattr(motion, ballot, tuple(alphabetical(others)))
        when = f"on turn {motion.turn}" if (motion.turn or 0) > turn.game.turn else "in this turn"
        turn.settle(order, Status.DONE, f"The vote is cast, and counted {when}")


def count_all(step: RuleStep) -> None:
    turn = step.turn.game.turn
    for motion in open_motions(step.turn.game):
        if motion.turn <= turn if motion.turn else motion.yes or motion.no or motion.abstain:
            _count(step, motion)


def _is_carried(context: Context, rule: MotionRule, yes: Decimal, no: Decimal) -> bool:
    if rule.passes_at is None:
        return yes > no
    needed = context.number(rule.passes_at)
    if needed > 1 and not rule.in_votes:
        with context.blaming(rule.passes_at):
            raise Fault(
                f"this gives {values.shown(needed)}, which is no share. Write votes after it"
            )
    return yes > 0 and values.rounded(yes) >= values.rounded(
        needed * (ONE if rule.in_votes else yes + no)
    )


def _count(step: RuleStep, motion: Motion) -> None:
    rule: MotionRule = motion.rule
    playing, is_hidden = set(step.subjects(Of.NATION)), False
    sides = {
        ballot: alphabetical(playing.intersection(getattr(motion, ballot))) for ballot in Ballot
    }
    sums = dict.fromkeys(Ballot, ZERO)
    for ballot, nation in ((side, voter) for side in Ballot for voter in sides[side]):
        context = _context(step, motion, nation)
        sums[ballot] += max(context.number(rule.weight), ZERO) if rule.weight else ONE
        is_hidden |= context.seen_by is not None or context.met_a_secret
    vetoes = [
        n for n in sides[Ballot.NO] if rule.veto and _context(step, motion, n).holds(rule.veto)
    ]
    trial = Trial(step, _context(step, motion, WORLD), motion.name)
    trial.context.variables |= {b: values.column(sides[b]) for b in Ballot}
    passes = _is_carried(trial.context, rule, sums[Ballot.YES], sums[Ballot.NO]) and not vetoes
    verdict = "passes" if passes else f"is vetoed by {english.join(vetoes)}" if vetoes else "fails"
    motion.turn, motion.result = (
        step.turn.game.turn,
        "passed" if passes else "vetoed" if vetoes else "failed",
    )

    def tally(with_weights: bool) -> str:
        words = zip(Ballot, ("for", "against", "abstaining"), strict=True)
        told = [
            (values.shown(sums[b]) if with_weights else english.count(len(sides[b]), "nation"))
            + f" {word}"
            + f" ({english.join(sides[b])})" * bool(sides[b])
            for b, word in words
            if sides[b] or b is not Ballot.ABSTAIN
        ]
        return f"{motion.name} {verdict}, with {english.join_clauses(told)}."

    story = tally(not is_hidden)
    if is_hidden:
        step.log(motion.name, "", tally(True))
    if passes:
        rule.effects.run(trial)
        changed = (
            rule.story.story(trial.context)
            if rule.story
            else plain_words.changes_in_words(trial, None)
        )
        story += f" {english.sentence(changed[:1].upper() + changed[1:])}" if changed else ""
    telling.announce(
        step.turn,
        RuleNews(
            topic=Topic.VOTE,
            rule=motion.name,
            story=story,
            headline_text=f"{motion.name} {verdict}",
            discreetly=tally(False),
            tells=telling.stats_told(trial, rule.story if passes else None, None, [rule.weight]),
        ),
    )


def reminders(step: RuleStep, nation: str) -> Iterator[str]:
    """For a briefing: the motions that a nation can vote on."""
    for motion in open_motions(step.turn.game):
        if _context(step, motion, nation).holds(motion.rule.voters):
            cast = next((f"You have voted {b}" for b in Ballot if nation in getattr(motion, b)), "")
            when = f"on turn {motion.turn}" if motion.turn else "next turn"
            how = cast or f'Write "vote yes on {motion.name}", or no, or abstain'
            yield f"{motion.name} is put to the vote {when}. {how}."


_ON = "[on|for|to|in|:] [the] [motion [on|for|to]] {motion} [motion|resolution]"
_BALLOTS = {
    Ballot.YES: ("yes|aye|yea|in favour|in favor", "for|in favour of|in favor of"),
    Ballot.NO: ("no|nay", "against"),
    Ballot.ABSTAIN: ("abstain|to abstain", "to abstain on"),
}
VOTE = OrderKind(
    Vote,
    senses=(
        Sense(
            "vote yes on {motion}", "vote|cast|say", "yes|aye|yea|favour|favor|support", bare=True
        ),
        Sense("vote no on {motion}", "vote|cast|say", "no|nay|against|oppose", bare=True),
        Sense("abstain on {motion}", "abstain|abstention"),
        Sense("veto {motion}", "veto"),
    ),
    wordings=(
        *(
            form(
                f"vote ([:] ({word}) {_ON} | ({link}) {{motion}} | [on] {{motion}} [:|,] ({word}))",
                partial(Vote, ballot=ballot),
            )
            for ballot, (word, link) in _BALLOTS.items()
        ),
        form("abstain (on|from) {motion}", partial(Vote, ballot=Ballot.ABSTAIN)),
        form("veto {motion}", partial(Vote, ballot=Ballot.NO)),
    ),
    examples={"vote yes on Test Ban": "Or no, or abstain, on any motion on Votes."},
    choices=lambda game, nation: (
        Vote(m.name, ballot) for m in open_motions(game) for ballot in Ballot
    ),
    check=_check,
    step=Step.VOTES,
    carry_out_each=_cast,
)
