"""Standing orders, which last until they are changed, and the missions that are left to the GM."""

from functools import partial
from typing import Any

from gmtools.core.events import GM_ONLY, Topic, texts_in
from gmtools.core.game import Game
from gmtools.core.grammar import AT, THE, Form, form
from gmtools.core.military import NUKES, Phase, RatedUnit, Stance, StandingOrder, Trait
from gmtools.core.order_kinds import OrderKind, Step, only
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.senses import TO_END, Sense
from gmtools.core.turn_context import Turn
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.ratio_combat.moves import ForcesOrdered
from gmtools.mechanics.ratio_combat.orders import LAUNCH


class SetStance(Command):
    """With no `stance` it cancels every standing order. With no `place` it is for everywhere."""

    stance: Stance | None
    place: str = ""
    in_force: bool = True
    limit: int = 0
    warhead: RatedUnit | None = None
    phases: tuple[Phase, ...] = ()

    stage = Stage.BATTLES
    is_once_only = True

    @property
    def ends_standing_orders(self) -> bool:
        return self.stance is None and not self.place

    def __str__(self) -> str:
        link = "at" if self.stance is Stance.DIG_IN else "in"
        where = f" {link} {self.place}" if self.place else ""
        if not self.in_force or self.stance is None:
            return f"cancel {self.stance or 'standing orders'}{where}"
        if self.stance is Stance.SEQUENCE:
            return f"sea phases{where}: {' then '.join(self.phases)}"
        if self.stance in (Stance.NUKES, Stance.AIR_NUKES):
            nukes = self.warhead.noun_plural if self.warhead else self.stance
            limit = f"up to {self.limit:,} " if self.limit else ""
            threat = "invaded" if self.stance is Stance.NUKES else "attacked"
            return f"use {limit}{nukes}{where} if {threat}"
        if self.stance is Stance.WITHDRAW:
            return f"withdraw from a superior force{where}"
        return f"{self.stance}{where}"


class SpecialMission(Command):
    """RC-47: a patrol, a harassment or an interdiction, in the player's own words."""

    words: str

    stage = Stage.BATTLES

    def __str__(self) -> str:
        return self.words


SPECIAL_MISSIONS = (
    form(
        f"{LAUNCH} ([asw] barrier [patrol]|patrol|harass|harassment|interdict"
        "|interdiction|blockade) {words:anything}",
        SpecialMission,
    ),
)


_HEAD = "[standing (order|orders) [:]]"
_WHERE = (
    f"[({AT}|along) {{place:territory}}|everywhere|on (all|every) (borders|border|fronts|front)]"
)
_TROOPS = f"[[all|{{_many:number}}] {THE} ({{_who:rated}}|troops|forces|units|aircraft|planes)]"
_STOP = "(cancel|stop|end|no more|no longer|do not|dont|never|no)"
_SUPERIOR = (
    "((from|before|if (attacked by|facing|faced with)) [a|any] (superior|stronger)"
    " (force|forces|enemy)"
    "|(if|when) (outnumbered|outmatched|losing|attacked))"
)
_RETREAT = "(withdraw|retreat|fall back)"
_AIR_NUKES = "((anti aircraft|aa) nukes|nuclear (sams|anti aircraft missiles))"
_NUKES = "[tactical] (nukes|nuke|nuclear weapons|warheads)"
_IF = "((if|when) [we are] (invaded|attacked)|against (invaders|any invasion|bombers|air raids))"
_IF_THERE = "(if|when) {place:territory} is (invaded|attacked)"
_SAMS = f"[all] {THE} (sams|sam sites)"
_LIMIT = "[[up to|at most] {limit:number}]"

_WORDS = {
    Stance.DIG_IN: f"{_TROOPS} (dig in|digs in|digging in|entrench) {_TROOPS}",
    Stance.DISPERSE: f"(disperse|dispersing|dispersal|spread out) {_TROOPS}",
    Stance.SPARE_PLANES: "[keep|send] asw (planes|aircraft) (against|on|for) ships",
    Stance.HOLD_FIRE: f"[{_SAMS} [to|:|,]] (hold|holding) [sam|their|our] fire",
}
_ENDINGS: dict[Stance | None, str] = {
    **dict(_WORDS.items()),
    Stance.WITHDRAW: f"({_RETREAT}|withdrawing|withdrawal|retreating) [{_SUPERIOR}]",
    Stance.NUKES: f"[use|using] {_NUKES} [{_IF}]",
    Stance.AIR_NUKES: f"[use|using] {_AIR_NUKES} [{_IF}]",
    Stance.SEQUENCE: "sea phases",
    None: f"[all] {THE} standing orders",
}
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
_WEAPON = f"{_LIMIT} {THE} ({{written:ahead}} [tactical] {{warhead:rated}}|{_NUKES})"


def _nukes(
    warhead: RatedUnit | None = None, limit: int = 0, place: str = "", written: str = ""
) -> SetStance | None:
    if warhead and NUKES.isdisjoint(warhead.traits):
        return None
    if warhead and Trait.AIR_NUKE in warhead.traits:
        return SetStance(Stance.AIR_NUKES, place, limit=limit)
    plain = written.removeprefix("tactical ").startswith(("nuke", "warhead"))
    return SetStance(Stance.NUKES, place, limit=limit, warhead=None if plain else warhead)


def _standing(source: str, stance: Stance | None, **meaning: Any) -> Form:
    return form(f"{_HEAD} {source}", partial(SetStance, stance, **meaning))


_WORDINGS = (
    *(_standing(f"{words} {_WHERE}", stance) for stance, words in _WORDS.items()),
    _standing("fortify {place:territory}", Stance.DIG_IN),
    _standing(f"{{_who:rated}} {AT} {{place:territory}} (dig|digs) in", Stance.DIG_IN),
    _standing(
        f"{_RETREAT} ({_SUPERIOR} {_WHERE}|({AT}|from) {{place:territory}} {_SUPERIOR})",
        Stance.WITHDRAW,
    ),
    form(f"{_HEAD} use {_WEAPON} ({_WHERE} [,] {_IF}|{_IF} {_WHERE}|{_IF_THERE})", _nukes),
    form(f"{_HEAD} ({_IF}|{_IF_THERE}) [,] use {_WEAPON}", _nukes),
    form(f"{_HEAD} defend [{{place:territory}}] with {_WEAPON}", _nukes),
    _standing(f"use {_LIMIT} {_AIR_NUKES} {_WHERE} [{_IF}]", Stance.AIR_NUKES),
    _standing(f"(sea phases {_WHERE} [:] {{phases:phase_list}})", Stance.SEQUENCE),
    _standing(f"([at sea|{AT} {{place:territory}}] [,|:] {{phases}})", Stance.SEQUENCE),
    _standing(
        f"{{phases}} (at sea|in (sea|naval) battles|{AT} {{place:territory}})", Stance.SEQUENCE
    ),
    *(_standing(f"{_STOP} {words} {_WHERE}", s, in_force=False) for s, words in _ENDINGS.items()),
    _standing(
        f"(stand and fight|stand fast|hold at all costs) {_WHERE}", Stance.WITHDRAW, in_force=False
    ),
    _standing(f"(do not|dont) (fire|use) {_SAMS} {_WHERE}", Stance.HOLD_FIRE),
    _standing(
        f"[{_SAMS} [to|:|,]] (fire at will|resume firing) {_WHERE}",
        Stance.HOLD_FIRE,
        in_force=False,
    ),
    _standing("hold {place:territory} at all costs", Stance.WITHDRAW, in_force=False),
    _standing(f"concentrate {_TROOPS} {_WHERE}", Stance.DISPERSE, in_force=False),
)


def _give(turn: Turn, order: Order[SetStance]) -> None:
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
    names = tuple(name for name in texts_in(command) if name in turn.game.nations)
    turn.announce(ForcesOrdered.of(order, _RULES[command.stance], *_announcement(command), names))
    result = "It stands until it is changed" if command.in_force else "It is cancelled"
    turn.settle(order, Status.DONE, result + _caveat(turn.game, command))


def _announcement(command: SetStance) -> tuple[str, str]:
    where = f" in {command.place}" if command.place else ""
    if command.stance is None:
        return "cancels", f"its standing orders{where}"
    if not command.in_force:
        return "cancels", f'its standing order "{command.stance}"{where}'
    if command.stance in (Stance.SEQUENCE, Stance.SPARE_PLANES):
        return "gives its fleets", f'the standing order "{command}"'
    whom = "SAMs" if command.stance is Stance.HOLD_FIRE else "forces"
    return f"orders its {whom}", f"to {command}"


def _caveat(game: Game, command: SetStance) -> str:
    if command.in_force and command.stance is Stance.DIG_IN:
        units = game.military.with_trait(Trait.DIGS_IN)
        return "" if units else ", though no unit in this game gains by digging in (RC-11)"
    if command.in_force and command.stance is Stance.HOLD_FIRE:
        if game.military.with_trait(Trait.SAM):
            return ", and binds only SAMs"
        return ", though it binds only SAMs, and this game has none"
    nuclear = command.in_force and command.stance in (Stance.NUKES, Stance.AIR_NUKES)
    if nuclear and not limits.may_fire_nukes(game):
        return f", though no nuke may be fired at DEFCON {game.defcon} (CW-85)"
    return ""


def _refer(turn: Turn, order: Order[SpecialMission]) -> None:
    turn.settle(order, Status.NOTE, "This is the GM's to settle, by a modifier (RC-47)")
    story = (
        f'Proposal (RC-47): "{order.command}", from {order.nation}, has no effect by itself.'
        " To give it one, put a modifier such as +1 or -25% on the attack that it bears on"
    )
    turn.tell(Topic.ADVICE, "RC-47", story, order.nation, GM_ONLY)


STANDING_ORDER = OrderKind(
    SetStance,
    senses=(
        Sense(
            "use tactical nukes if invaded",
            "use|authorise|authorize",
            "tactical|tac & if invaded|if attacked|if we are invaded|if were invaded",
            bare=True,
        ),
        Sense(
            "dig in[ at {site}]",
            "dig in|dig|entrench|fortify",
            hints="hold the line|trench|stand firm",
        ),
        Sense(
            "withdraw from a superior force",
            "withdraw|retreat|fall back|pull back",
            "superior|stronger|outnumbered|bigger",
        ),
        Sense("cancel all standing orders", TO_END, "standing order"),
    ),
    wordings=_WORDINGS,
    examples={
        "dig in at Bavaria": (
            "A standing order, which lasts until it is changed. With no place it is for everywhere."
        ),
        "withdraw from a superior force": (
            "A standing order: halves the losses of a beaten defence."
        ),
        "use up to 2 tactical nukes if invaded": (
            "A standing order. Also: use anti-aircraft nukes."
        ),
        "disperse": "A standing order: lowers losses to nukes.",
        "at sea, ships first": (
            "A standing order. Also: submarines last, or sea phases: surface, air, submarines."
        ),
        "cancel standing orders": (
            "Or one of them: stop digging in, stand and fight, do not use tactical nukes."
        ),
    },
    choices=only(*map(SetStance, (Stance.DIG_IN, Stance.WITHDRAW, Stance.DISPERSE, None))),
    step=Step.POSITIONS,
    carry_out_each=_give,
)
SPECIAL_MISSION = OrderKind(
    SpecialMission,
    wordings=SPECIAL_MISSIONS,
    examples={
        "barrier patrol in North Sea with 2 M": (
            "Goes to the GM as a note, as do harassment and interdiction."
        )
    },
    step=Step.POSITIONS,
    carry_out_each=_refer,
)
