"""Standing orders, which last until they are changed, and the missions left to the GM."""

from gmtools.model.catalogue import Trait
from gmtools.model.commands.ratio import SetStance, SpecialMission
from gmtools.model.events import GM_ONLY, Topic
from gmtools.model.game import Game
from gmtools.model.military import Stance, StandingOrder
from gmtools.model.orders import Order, Status
from gmtools.model.stats import POSITIONS
from gmtools.rules import defcon
from gmtools.rules.state import Turn

_RULES = {
    Stance.DIG_IN: "RC-11",
    Stance.WITHDRAW: "RC-04",
    Stance.DISPERSE: "RC-45",
    Stance.NUKES: "RC-10",
    Stance.AIR_NUKES: "RC-45",
    Stance.SPARE_PLANES: "RC-24",
    Stance.SEQUENCE: "RC-25",
    Stance.HOLD_FIRE: "MG-44",
    None: "RC-04",
}


def give(turn: Turn, order: Order[SetStance]) -> None:
    """An order for everywhere replaces those for single places."""
    command, standing = order.command, turn.game.military.standing
    if turn.fails_by_ruling(order):
        return
    ours = [given for given in standing if given.nation == order.nation]
    everywhere = {given.stance for given in ours if given.in_force and not given.place}
    for stance in [command.stance] if command.stance else Stance:
        rows = [g for g in ours if g.stance is stance and command.place in ("", g.place)]
        needed = command.in_force or (command.place and stance in everywhere)
        if needed and all(given.place != command.place for given in rows):
            standing.append(new := StandingOrder(order.nation, stance, command.place))
            rows.append(new)
        for given in rows:
            given.in_force, given.limit = command.in_force, command.limit
            given.phases = command.phases
            given.warhead = command.warhead.name if command.warhead else ""
    story = f"{order.nation} {_announcement(command)}"
    turn.tell(
        Topic.WAR, _RULES[command.stance], story, order.nation, order.audience, reveals=POSITIONS
    )
    result = "It stands until it is changed" if command.in_force else "It is cancelled"
    turn.settle(order, Status.DONE, result + _caveat(turn.game, command))


def _announcement(command: SetStance) -> str:
    where = f" in {command.place}" if command.place else ""
    if command.stance is None:
        return f"cancels its standing orders{where}"
    if not command.in_force:
        return f'cancels its standing order "{command.stance}"{where}'
    if command.stance in (Stance.SEQUENCE, Stance.SPARE_PLANES):
        return f'gives its fleets the standing order "{command}"'
    return f"orders its {'SAMs' if command.stance is Stance.HOLD_FIRE else 'forces'} to {command}"


def _caveat(game: Game, command: SetStance) -> str:
    if command.in_force and command.stance is Stance.DIG_IN:
        units = game.military.with_trait(Trait.DIGS_IN)
        return "" if units else ", though no unit in this game gains by digging in (RC-11)"
    if command.in_force and command.stance is Stance.HOLD_FIRE:
        if game.military.with_trait(Trait.SAM):
            return ", and binds only SAMs"
        return ", though it binds only SAMs, and this game has none"
    nuclear = command.in_force and command.stance in (Stance.NUKES, Stance.AIR_NUKES)
    if nuclear and not defcon.may_fire_nukes(game):
        return f", though no nuke may be fired at DEFCON {game.defcon} (CW-85)"
    return ""


def refer(turn: Turn, order: Order[SpecialMission]) -> None:
    turn.settle(order, Status.NOTE, "This is the GM's to settle, by a modifier (RC-47)")
    story = (
        f'Proposal (RC-47): "{order.command}", from {order.nation}, has no effect by itself.'
        " To give it one, put a modifier such as +1 or -25% on the attack that it bears on"
    )
    turn.tell(Topic.ADVICE, "RC-47", story, order.nation, GM_ONLY)
