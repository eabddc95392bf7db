"""OR-03, OR-15: rolling for a rule's Chance."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

from gmtools.core.dice import Stream
from gmtools.core.orders import Ruling
from gmtools.formulas import values
from gmtools.mechanics.own_rules import news
from gmtools.mechanics.own_rules.compiled import Formula
from gmtools.mechanics.own_rules.context import both
from gmtools.mechanics.own_rules.plain_words import includes
from gmtools.mechanics.own_rules.trials import Trial


class Luck(NamedTuple):
    """`told` is the roll as everyone may check it, and `private` as the rule's nation
    may know it.
    """

    succeeds: bool
    told: str = ""
    private: str = ""


def try_chance(
    trial: Trial, formula: Formula | None, ruling: Ruling, hide_die: bool = False
) -> Luck:
    """A chance of 12.5 succeeds on 12 or less, and on 13 if a second die is 50 or less.

    With `hide_die`, a chance that is hidden rolls in secret, as its dice would give it away in
    time. TN-10: one that a secret order has changed is rolled and told as the published figures
    would have it, unless the outcome belies them.
    """
    context, step = trial.context, trial.step
    if ruling.forced is not None:
        return Luck(ruling.forced, private="By the GM's ruling")
    if formula is None:
        return Luck(True)
    chance = values.rounded(found := context.number(formula)) + ruling.modifier
    working, seen_by = context.in_words(formula), context.seen_by
    seeming = context.seeming(formula, found)
    known = values.rounded(seeming) + ruling.modifier if isinstance(seeming, Decimal) else chance
    seems_sure = seen_by is None and not 0 < known < 100
    if seems_sure and not 0 < chance < 100:
        return Luck(chance > 0)
    secret = both(context.cause.audience, seen_by if hide_die else context.may_know) is not None
    secret, is_plain = secret or seems_sure, seen_by is None and known == chance
    stream, needed = step.stream(context, "chance", secret), max(0, min(math.floor(chance), 100))
    roll = stream.rolls[0][1] if stream.rolls else stream.roll(100)
    succeeds, is_close = roll <= needed, roll - 1 < chance < roll
    if is_close:
        second = step.stream(context, "fraction", secret or not is_plain)
        succeeds = (second.rolls[0][1] if second.rolls else second.roll(100)) <= chance % 1 * 100
    is_borne_out = seen_by is None and succeeds is (roll <= known) and not roll - 1 < known < roll
    if (is_plain or is_borne_out) and not secret and context.cause.author:
        stream.credit(context.cause.author, 100, roll, needs=math.floor(known))
    outcome, label = news.SUCCEEDS if succeeds else news.FAILS, ", ".join(context.identity)
    story = f"{label}: the Chance is {values.shown(chance)} and the die {roll}, so {outcome}"
    if (
        succeeds or context.cause.author
    ):  # Of an event that does not happen, only the die is logged.
        story += f". Working: {working}" if working else ""
        step.log(context.cause.rule, context.cause.author, story)
    wording = news.CHANCE if is_borne_out else news.UNTOLD_CHANCE
    told = wording(
        nation=_named(stream, context.identity),
        roll=roll,
        needed=math.floor(known),
        outcome=outcome,
    )
    may_tell = includes(seen_by, context.cause.author) and not is_close
    private = f"Rolled {roll} on d100" + f", needing {needed} or less" * may_tell
    return Luck(succeeds, "" if secret else f"{told}.", private)


def _named(stream: Stream, identity: tuple[str, ...]) -> str:
    """As verify will know it again in any markup: `Dam, Andes, Chile (2)`, for a second try."""
    again = stream.label.removeprefix(" ".join(("chance", *identity))).partition(" reroll")[0]
    parts = (" ".join(re.sub(r"(?![-'.,])[!-/:-@[-`{-~]", " ", x).split()) for x in identity)
    return ", ".join(filter(None, parts)) + f" ({again.strip()})" * bool(again)
