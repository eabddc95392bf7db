"""CW-88: DEFCON follows world tension."""

from dataclasses import fields

from gmtools.core.events import GM_ONLY, Tension, Topic
from gmtools.core.publishing import NUKES
from gmtools.core.rule_values.nations import TensionRules
from gmtools.core.turn_context import Turn

CALMEST = 5


def take_note(turn: Turn) -> None:
    """Once a stage: add what its public events count for to the turn's tension."""
    counts = [turn.memo.tension, *(e.tension() for e in turn.events if e.seen_by(None))]
    turn.memo.tension = Tension(*(sum(getattr(c, f.name) for c in counts) for f in fields(Tension)))


def tally(tension: Tension, rules: TensionRules, toward: int) -> int:
    """The turn's tension, as it counts for a step to the DEFCON `toward`."""
    invasions = tension.invasions * rules.invasion if toward >= rules.invasion_floor else 0
    wars = tension.declarations * rules.declaration + tension.battles * rules.battle
    return wars + invasions + tension.nukes * rules.nuke


def proposal(defcon: int, tension: Tension, nations: int, rules: TensionRules) -> int:
    """The DEFCON that the turn's tension calls for."""
    rising = tally(tension, rules, defcon - 1)
    if rising >= rules.toward_war and rising * 100 >= nations * rules.per_nation:
        return max(1, defcon - 1)
    calm = tally(tension, rules, defcon + 1) <= rules.toward_peace
    return min(CALMEST, defcon + 1) if calm else defcon


def review(turn: Turn) -> None:
    """As a turn ends, move DEFCON by a step, or propose that to the GM."""
    take_note(turn)
    game, rules = turn.game, turn.game.rules.tension
    level = proposal(game.defcon, turn.memo.tension, len(game.nations_in_play()), rules)
    if not game.switches.defcon or level == game.defcon:
        return
    mood = f"World tension this turn is {tally(turn.memo.tension, rules, level)}"
    if level < game.defcon and level < rules.automatic_floor:
        story = f"{mood}, which is high. The step to DEFCON {level} is yours alone to take"
        turn.tell(Topic.ADVICE, "CW-88", story, audience=GM_ONLY)
    elif game.switches.automatic_defcon:
        step = f"DEFCON goes from {game.defcon} to {level}"
        turn.tell(Topic.DEFCON, "CW-88", f"{mood}, and {step}", reveals=NUKES, discreetly=step)
        game.defcon = level
    else:
        story = f"{mood}, which calls for DEFCON {level}. If you agree, change it on Settings"
        turn.tell(Topic.ADVICE, "CW-88", story, audience=GM_ONLY)
