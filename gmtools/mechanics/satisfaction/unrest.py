"""MG-10, MG-11, MG-13: what moves satisfaction, and the unrest that comes of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from gmtools import english
from gmtools.core import accounts
from gmtools.core.adjusted import adjust
from gmtools.core.combat import CombatSystem
from gmtools.core.dice import RollWording
from gmtools.core.events import (
    EVERYONE,
    Battle,
    Event,
    Flow,
    Handover,
    Headline,
    News,
    Topic,
    Victor,
    texts_in,
)
from gmtools.core.game import Game, Nation
from gmtools.core.money import Money, percent_of
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.own_state import Adjustable
from gmtools.core.publishing import POSITIONS, SATISFACTION
from gmtools.core.records import Mood
from gmtools.core.relations import Bond
from gmtools.core.rule_values.economy import SatisfactionRules
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn, grouped


class UnrestBand(StrEnum):
    CALM = "calm"
    PROTESTS = "protests"
    TURMOIL = "mass protests"
    CHAOS = "chaos"


def band(satisfaction: int, rules: SatisfactionRules) -> UnrestBand:
    """MG-10: a boundary value belongs to the band above it."""
    floors = {
        UnrestBand.CALM: rules.calm,
        UnrestBand.PROTESTS: rules.protests,
        UnrestBand.TURMOIL: rules.turmoil,
    }
    return next((band for band, floor in floors.items() if satisfaction >= floor), UnrestBand.CHAOS)


def income_lost(game: Game, nation: Nation, income: Money) -> Money:
    """IP is rounded down, which is in the nation's favour."""
    rules = game.rules.satisfaction
    if not game.switches.has(System.SATISFACTION):
        return 0
    costs = {
        UnrestBand.PROTESTS: rules.protest_cost,
        UnrestBand.TURMOIL: rules.turmoil_cost,
        UnrestBand.CHAOS: rules.chaos_cost,
    }
    lost = percent_of(income, costs.get(band(nation.satisfaction, rules), 0))
    return lost if game.switches.has(System.TREASURY) else int(lost)


def cut_income(turn: Turn, nation: Nation, income: Money) -> None:
    """MG-13: take from a nation's accounts the part of its income that unrest costs."""
    game = turn.game
    if lost := income_lost(game, nation, income):
        cause = band(nation.satisfaction, game.rules.satisfaction)
        story = f"{nation.name} loses {game.money(lost)} of its income to {cause}"
        accounts.post(turn, nation.name, Flow.INCOME, -lost, "MG-13", story)


def desertion(satisfaction: int, rules: SatisfactionRules) -> int:
    """The percentage of ground units that go."""
    rates = {UnrestBand.TURMOIL: rules.turmoil_desertion, UnrestBand.CHAOS: rules.chaos_desertion}
    return rates.get(band(satisfaction, rules), 0)


class HistoricalEvent(Command):
    """MG-11: the GM's, so it is no sign of the player and no suspension stops it."""

    title: str
    points: int

    stage = Stage.EXPANSION
    needs = System.SATISFACTION
    from_the_gm = True
    reads_as = "event: {title}, satisfaction {points:+}"


HIGHEST = 100
_FALL_DIE = 1000
"""Fine enough for chances such as 2.5%."""
_REGIME = RollWording(
    "The regime in {nation} {outcome}"
    " (rolled {roll} on d{sides}, and it falls on {needed} or less)",
    streams=("regime",),
    successes=("falls",),
    failures=("holds on",),
)


class SatisfactionChanged(News):
    """`causes` are the public ones. `new_band` is None if the nation stays in the same."""

    before: int
    after: int
    causes: str
    new_band: UnrestBand | None

    topic, rule, reveals = Topic.UNREST, "MG-11", SATISFACTION
    wording = "Satisfaction in {nation} {movement}{why}{effect}"

    @property
    def movement(self) -> str:
        if self.after == self.before:
            return f"stays at {self.after}"
        verb = "rises" if self.after > self.before else "falls"
        return f"{verb} from {self.before} to {self.after}"

    @property
    def why(self) -> str:
        return f" ({self.causes})" if self.causes else ""

    @property
    def effect(self) -> str:
        if self.new_band is UnrestBand.CALM:
            return ", which restores calm"
        words = "which brings" if self.after < self.before else "and the unrest eases to"
        return f", {words} {self.new_band}" if self.new_band else ""

    def headline(self) -> Headline | None:
        if not self.new_band or self.after > self.before:
            return None
        weight = {UnrestBand.CHAOS: 62, UnrestBand.TURMOIL: 48}.get(self.new_band, 28)
        return Headline(weight, f"{self.new_band.capitalize()} in {self.nation}", (self.nation,))


class Desertion(News):
    losses: str
    cause: str = "desertion"

    topic, rule, reveals, weight = Topic.UNREST, "MG-13", POSITIONS, 36
    wording = "{nation} loses {losses} to {cause}"


class RegimeFalls(News):
    roll: int
    needed: int
    effects: tuple[str, ...]

    topic, rule, reveals, weight = Topic.NATIONS, "MG-13", SATISFACTION, 80
    sides, outcome = _FALL_DIE, _REGIME.successes[0]
    title = "The regime in {nation} falls"
    wording = _REGIME.template + ": {effects}"


def _moods(event: Event, rules: SatisfactionRules) -> Iterator[Mood]:
    if isinstance(event, Handover) and event.old_owner and event.means.is_a_loss:
        yield Mood(event.old_owner, rules.territory_lost, f"the loss of {event.territory}")
    if not isinstance(event, Battle) or event.victor is Victor.DRAW or event.theatre == "Missile":
        return
    if event.one_off or event.theatre == "Nuclear":
        return
    if event.defender.forces != "none":  # Walking into empty land is no battle.
        sides = event.attacker, event.defender
        winners, losers = sides if event.victor is Victor.ATTACKER else sides[::-1]
        yield from (Mood(n, rules.battle_won, f"victory in {event.place}") for n in winners.nations)
        yield from (Mood(n, rules.battle_lost, f"defeat in {event.place}") for n in losers.nations)


def _nuked(events: Iterable[Event], rules: SatisfactionRules) -> Iterator[Mood]:
    """TN-14: what counts is the places that were struck, and not the orders or the warheads."""
    blasts = (e for e in events if isinstance(e, Battle) and e.theatre == "Nuclear")
    hits = {(n, b.place) for b in blasts if b.victor is Victor.ATTACKER for n in b.defender.nations}
    for nation, struck in grouped(sorted(hits), lambda hit: hit[0]).items():
        places = english.join(english.shortened([place for _, place in struck], 5))
        points = rules.nuked + rules.nuked_further * (len(struck) - 1)
        yield Mood(
            nation, points, f"the nuclear {'strikes' if struck[1:] else 'strike'} on {places}"
        )


def note_battles_and_losses(turn: Turn) -> None:
    """Once a stage: whichever combat system fought, its battles and lost land tell."""
    rules = turn.game.rules.satisfaction
    turn.memo.moods += [mood for event in turn.events for mood in _moods(event, rules)]
    turn.memo.moods += _nuked(turn.events, rules)


def explain(moods: Iterable[Mood]) -> str:
    """Changes of satisfaction with their causes, as in `+5 for propaganda`."""
    return ", ".join(f"{mood.points:+} for {mood.cause}" for mood in moods if mood.points)


def settle(turn: Turn, combat: CombatSystem) -> None:
    """As a turn ends: change satisfaction, and then see who deserts."""
    eventful = {order.nation for order in turn.all_orders(HistoricalEvent) if _is_news(turn, order)}
    _note_demands(turn)
    _note_modifiers(turn)
    _note_quiet_turns(turn)
    by_nation = grouped((m for m in turn.memo.moods if not m.is_applied), lambda mood: mood.nation)
    for nation in turn.game.nations_in_play():
        _change(turn, nation, by_nation.get(nation.name, []), nation.name in eventful)
        _desert(turn, nation, combat, desertion(nation.satisfaction, turn.game.rules.satisfaction))


def _is_news(turn: Turn, event: Order[HistoricalEvent]) -> bool:
    return not event.secret and turn.memo.outcomes[event.key].status is Status.DONE


def _desert(
    turn: Turn, nation: Nation, combat: CombatSystem, percent: int, cause: str = "desertion"
) -> None:
    """MG-13. The public is told only of those that it knew about (TN-10)."""
    name = nation.name
    known, hidden = combat.desert(turn.game, nation, percent) if percent else ("", "")
    if known:
        turn.announce(Desertion(nation=name, losses=known, cause=cause))
    if hidden:
        story = f"{name} loses {hidden} of its secret forces to {cause}"
        turn.tell(Topic.UNREST, "MG-13", story, name, (name,))


def _note_event(turn: Turn, order: Order[HistoricalEvent]) -> None:
    if not turn.fails_by_ruling(order):
        event = order.command
        turn.memo.moods.append(Mood(order.nation, event.points, event.title, order.audience))
        turn.settle(order, Status.DONE, f"Satisfaction {event.points:+}")


def _note_demands(turn: Turn) -> None:
    """MG-22: only a demand that was carried out is resented.

    TN-14: orders that differ only in their numbers are one demand. An open one stands for all.
    """
    demands: dict[object, Order[Command]] = {}
    for order in (order for order in turn.orders if order.forced_by):
        outcome = turn.memo.outcomes.get(order.key)
        if outcome and outcome.status in (Status.DONE, Status.PARTIAL, Status.FAILED):
            what = order.nation, order.forced_by, type(order.command), *texts_in(order.command)
            if demands.setdefault(what, order).secret:
                demands[what] = order
    for order in demands.values():
        cause, points = (
            f"a demand forced on it by {order.forced_by}",
            turn.game.rules.satisfaction.forced,
        )
        turn.memo.moods.append(Mood(order.nation, points, cause, order.audience, order.forced_by))


def _note_quiet_turns(turn: Turn) -> None:
    """MG-11: a nation at peace whose satisfaction nothing else has moved regains a little."""
    game, rules = turn.game, turn.game.rules.satisfaction
    moved = {mood.nation for mood in turn.memo.moods if mood.points}
    for nation in game.nations_in_play():
        points = min(rules.regained, rules.regained_up_to - nation.satisfaction)
        if (
            points > 0
            and nation.name not in moved
            and not game.diplomacy.partners(nation.name, Bond.WAR)
        ):
            turn.memo.moods.append(Mood(nation.name, points, "a turn of peace"))


def _note_modifiers(turn: Turn) -> None:
    """OR-11. One that is hidden moves satisfaction as any secret cause does."""
    for nation in turn.game.nations_in_play():
        for line in adjust(
            turn.game, Adjustable.SATISFACTION, nation.name, nation.satisfaction
        ).itemised():
            turn.memo.moods.append(Mood(nation.name, int(line.amount), line.name, line.seen_by))


def _change(turn: Turn, nation: Nation, moods: Sequence[Mood], eventful: bool) -> None:
    """Summed, then clamped. What is secret shows without its cause (TN-10)."""
    rules, before = turn.game.rules.satisfaction, nation.satisfaction
    known = [mood for mood in moods if mood.audience is EVERYONE and mood.points]
    after = nation.satisfaction = _moved(before, moods)
    if after != before or any(eventful or mood.points < 0 for mood in known):
        rest = ", and causes unknown" if after != _moved(before, known) else ""
        now, causes = band(after, rules), explain(known) + rest if known else ""
        new = None if now is band(before, rules) else now
        change = SatisfactionChanged(
            nation=nation.name, before=before, after=after, causes=causes, new_band=new
        )
        turn.announce(replace(change, names=tuple(sorted({mood.about for mood in known} - {""}))))
    for mood in moods:
        if mood.audience is not EVERYONE and mood.points:
            story = f"In secret, satisfaction in {nation.name} moves by {explain([mood])}"
            turn.tell(Topic.UNREST, "MG-11", story, nation.name, mood.audience)


def _moved(satisfaction: int, moods: Iterable[Mood]) -> int:
    return max(0, min(HIGHEST, satisfaction + sum(mood.points for mood in moods)))


def rebels_added(satisfaction: int, rules: SatisfactionRules) -> int:
    """MG-13: the strength that armed turmoil adds in a turn."""
    rates = {UnrestBand.TURMOIL: rules.turmoil_rebels, UnrestBand.CHAOS: rules.chaos_rebels}
    return rates.get(band(satisfaction, rules), 0)


def topple_regimes(turn: Turn, combat: CombatSystem) -> None:
    """MG-13. It comes after the rest of a turn's unrest, so that a fall spares a nation none."""
    for nation in turn.game.nations_in_play():
        if band(nation.satisfaction, turn.game.rules.satisfaction) is UnrestBand.CHAOS:
            _topple(turn, nation, combat)


def _topple(turn: Turn, nation: Nation, combat: CombatSystem) -> None:
    rules = turn.game.rules.satisfaction
    percent = (rules.turmoil - nation.satisfaction) * rules.fall_per_point
    needed = min(_FALL_DIE, int(percent * _FALL_DIE / 100))
    roll = turn.dice.stream("regime", nation.name).roll(_FALL_DIE)
    if roll > needed:
        holds = _REGIME.failures[0]
        story = _REGIME(
            nation=nation.name, outcome=holds, roll=roll, sides=_FALL_DIE, needed=needed
        )
        turn.tell(Topic.UNREST, "MG-13", story, nation.name, reveals=SATISFACTION)
        return
    recovery = rules.after_fall - nation.satisfaction
    turn.memo.moods.append(Mood(nation.name, recovery, "a new regime"))
    nation.satisfaction, nation.may_leave_bloc = rules.after_fall, bool(nation.bloc)
    effects = [f"satisfaction starts again at {rules.after_fall}"]
    effects += [f"{rules.treasury_lost}% of the treasury is lost"] * _lose_treasury(turn, nation)
    effects += [f"the country is free to leave {nation.bloc}"] if nation.bloc else []
    fall = RegimeFalls(nation=nation.name, roll=roll, needed=needed, effects=tuple(effects))
    turn.announce(replace(fall, discreetly=english.sentence(fall.fill(fall.title))))
    _desert(turn, nation, combat, rules.troops_lost, "the fall of its regime")


def _lose_treasury(turn: Turn, nation: Nation) -> bool:
    """Says whether the game has money that is kept, of which a part is lost."""
    game, percent = turn.game, turn.game.rules.satisfaction.treasury_lost
    if not percent or not game.currency or game.switches.has(System.IP):
        return False
    accounts.reopen(turn, nation.name)
    funds, hidden = accounts.funds(turn, nation.name), turn.memo.accounts[nation.name].hidden
    lost, seeming = (max(0, percent_of(sum_, percent)) for sum_ in (funds, funds - hidden))
    if game.switches.has(System.OWN_MONEY):
        lost, seeming = int(lost), int(seeming)
    story = f"{nation.name} loses {game.money(lost)} in the fall of its regime"
    accounts.post(turn, nation.name, Flow.LOST, lost, "MG-13", story, lost - seeming)
    return True


HISTORICAL_EVENT = OrderKind(
    HistoricalEvent,
    examples={
        "event: Suez Crisis, satisfaction -10": (
            "The GM's. Put the nation that it hits under Nation, or all."
        )
    },
    step=Step.EVENTS,
    carry_out_each=_note_event,
)
