"""CW-88: DEFCON follows world tension."""

from dataclasses import fields

from gmtools.core.events import GM_ONLY, Bid, Means, Tension, Topic
from gmtools.core.game import Awaited, Pending, Progress
from gmtools.core.publishing import NUKES
from gmtools.core.rule_values.nations import TensionRules
from gmtools.core.turn_context import Turn, grouped
from gmtools.mechanics.defcon import limits

CALMEST = 5


def take_note(turn: Turn) -> None:
    """Once a stage: add what its public events count for to the turn's tension."""
    public = [event for event in turn.events if event.seen_by(None)]
    offers = (bid for bid in public if isinstance(bid, Bid) and bid.means is Means.OFFER)
    suitors = grouped(offers, lambda bid: bid.territory).values()
    rivalries = Tension(rivalries=sum(len({bid.nation for bid in bids}) > 1 for bids in suitors))
    counts = [turn.memo.tension, rivalries, *(event.tension() for event in public)]
    turn.memo.tension = Tension(*(sum(getattr(c, f.name) for c in counts) for f in fields(Tension)))


def tally(tension: Tension, rules: TensionRules, toward: int) -> int:
    """The turn's tension, as it counts for a step to the DEFCON `toward`."""
    invasions = tension.invasions * rules.invasion if toward >= rules.invasion_floor else 0
    wars = tension.declarations * rules.declaration + tension.battles * rules.battle
    return wars + invasions + tension.nukes * rules.nuke + tension.rivalries * rules.rivalry


def proposal(defcon: int, tension: Tension, nations: int, rules: TensionRules) -> int:
    """The DEFCON that the turn's tension calls for."""
    rising = tally(tension, rules, defcon - 1)
    if rising >= rules.toward_war and rising * 100 >= nations * rules.per_nation:
        return max(1, defcon - 1)
    calm = tally(tension, rules, defcon + 1) <= rules.toward_peace
    return min(CALMEST, defcon + 1) if calm else defcon


def _standstill(turn: Turn) -> Pending | None:
    """The row that counts the turns at this DEFCON in which no nation may invade or declare war."""
    game, turns = turn.game, turn.game.rules.tension.standstill
    lands = (land for land in game.territories.values() if not land.is_sea and not land.owner)
    has_neutrals = any(game.switches.expansion or land.rebels for land in lands)
    is_still = turns and not any(
        limits.may_declare_war(turn, n.name)
        or (has_neutrals and limits.may_invade_neutrals(turn, n.name))
        for n in game.nations_in_play()
    )
    level = f"DEFCON {game.defcon}"
    for row in game.waiting(Awaited.STANDSTILL):
        if is_still and row.subject == level:
            return row
        row.progress = Progress.LAPSED
    if not is_still or not game.nations_in_play():
        return None
    game.pending.append(row := Pending(game.turn + turns - 1, "", Awaited.STANDSTILL, level))
    return row


def review(turn: Turn) -> None:
    """As a turn ends, move DEFCON by a step, or propose that to the GM."""
    take_note(turn)
    game, rules = turn.game, turn.game.rules.tension
    level = proposal(game.defcon, turn.memo.tension, len(game.nations_in_play()), rules)
    mood = f"World tension this turn is {tally(turn.memo.tension, rules, level)}"
    still = _standstill(turn)
    if still and level >= game.defcon:  # Such a calm is forced, and so is no step toward peace.
        level = max(1, game.defcon - (still.due <= game.turn))
        mood = f"No nation may invade or declare war at DEFCON {game.defcon}"
    if level == game.defcon:
        return
    if level < game.defcon and level < rules.automatic_floor:
        story = f"{mood}. The step to DEFCON {level} is yours alone to take"
        turn.tell(Topic.ADVICE, "CW-88", story, audience=GM_ONLY)
    elif game.switches.automatic_defcon:
        step = f"DEFCON goes from {game.defcon} to {level}"
        turn.tell(Topic.DEFCON, "CW-88", f"{mood}, and {step}", reveals=NUKES, discreetly=step)
        game.defcon = level
        if still:
            still.progress = Progress.DONE
    else:
        story = f"{mood}, which calls for DEFCON {level}. If you agree, change it on Settings"
        turn.tell(Topic.ADVICE, "CW-88", story, audience=GM_ONLY)
