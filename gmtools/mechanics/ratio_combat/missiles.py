"""MG-40 to MG-43: missile and nuclear tiers, and which missiles can be fired from where."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from gmtools.core import accounts, secret_advances
from gmtools.core.events import Topic
from gmtools.core.game import Awaited, Game, Nation, Pending, Progress, Territory
from gmtools.core.grammar import REST, THE, WITH, Form, form, incomplete
from gmtools.core.military import Domain, RatedUnit, Stack, Trait
from gmtools.core.order_kinds import OrderKind, Step, only
from gmtools.core.orders import Command, Order, Purchase, Stage
from gmtools.core.senses import TO_RAISE, Sense
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.blocs import permissions
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.ratio_combat import distances
from gmtools.mechanics.ratio_combat.distances import KM, MILE
from gmtools.problems import Unreadable


class Track(StrEnum):
    MISSILE = "missile"
    NUCLEAR = "nuclear"


class UpgradeTier(Purchase):
    """`to` is the tier that the player expects to reach, if the order says."""

    track: Track
    to: int | None = None

    @property
    def is_once_only(self) -> bool:
        return self.to is not None

    def __str__(self) -> str:
        goal = f" to {self.to}" if self.to else ""
        return f"{'rest on' if self.last else 'upgrade'} {self.track} tier{goal}"


class Fire(Command):
    """A `count` of None is all that there are. With no number of `warheads`, each has one."""

    target: str
    missile: RatedUnit
    count: int | None = None
    warhead: RatedUnit | None = None
    warheads: int | None = None
    source: str = ""

    stage = Stage.BATTLES
    can_be_secret = False
    rolls_dice = True

    def __str__(self) -> str:
        missile, warhead = self.missile, self.warhead
        fired = missile.counted(self.count) if self.count else f"all {missile.noun_plural}"
        words = ["fire", fired, "at", self.target]
        if self.source:
            words += ["from", self.source]
        if warhead:
            words += ["with", warhead.counted(self.warheads) if self.warheads else warhead.noun]
        return " ".join(words)


_WAITS = {Track.MISSILE: Awaited.MISSILE_WAIT, Track.NUCLEAR: Awaited.NUCLEAR_WAIT}
_TRACKS = {Track.MISSILE: "(missile|missiles|rocket)", Track.NUCLEAR: "(nuclear|nuke|atomic)"}
_TIER = "(tier|technology|tech|technology tier|tech tier|level)"
_RAISE = "(upgrade|raise|improve|advance|increase|research|develop|buy)"
_MISSILES = "({count:number} [x] | all [of] [the|our|my]) {missile:rated} [missile|missiles]"
_ARMED = (
    f"(([armed|tipped|each] {WITH}|carrying|and) [{{warheads:number}}] {{warhead:rated}}"
    " [warhead|warheads])"
)
_SOME_WARHEAD = f"{WITH} [a] [nuclear] (warhead|warheads|nukes)"
_FROM = f"(from {THE} {{source:territory}})"
_EXTRAS = f"[{_FROM} [{_ARMED}] | {_ARMED} [{_FROM}]]"
_TARGET = "[the] {target:territory}"
_FIRE = "(fire|launch|shoot)"
_AT = "(at|on|against|into|->)"


def _tier_forms(track: Track, word: str) -> tuple[Form, ...]:
    upgrade = partial(UpgradeTier, track)
    return (
        form(f"{_RAISE} {THE} {word} {_TIER} [[to] [tier|level] {{to:number}}]", upgrade),
        form(f"{_RAISE} ({THE} {word} to tier|to {word} tier) {{to:number}}", upgrade),
        form(f"upgrade {THE} {word}", upgrade),
        form(f"[buy] [a] {word} {_TIER} upgrade", upgrade),
        form(f"{REST} [a|the] {word} {_TIER} [upgrade]", partial(upgrade, last=True)),
    )


def _fire(
    target: str,
    missile: RatedUnit,
    count: int | None = None,
    warhead: RatedUnit | None = None,
    warheads: int | None = None,
    source: str = "",
) -> Fire | None:
    if missile.traits.isdisjoint({Trait.MISSILE, Trait.SAM, Trait.WARHEAD}):
        return None
    if warhead and Trait.WARHEAD not in warhead.traits:
        return None
    if count and warheads and warheads > count:
        raise Unreadable("this has more warheads than missiles, and a missile carries one.")
    return Fire(target, missile, count, warhead, warheads, source)


def _uncounted(target: str, missile: RatedUnit, **_: object) -> Fire | None:
    if Trait.MISSILE not in missile.traits:
        return _fire(target, missile)
    raise Unreadable(
        f"this does not say how many. Write, say, fire {missile.counted(100)} at {target}."
    )


FIRING = (
    form(f"{_FIRE} {_MISSILES} {_EXTRAS} {_AT} {_TARGET} {_EXTRAS}", _fire),
    form(
        f"(strike|hit|bombard|attack|nuke) {_TARGET} [{_FROM}] {WITH} {_MISSILES} {_EXTRAS}", _fire
    ),
    form(f"{_FIRE} {THE} {{missile:rated}} [missiles] {_AT} {_TARGET} {_EXTRAS}", _uncounted),
    incomplete(
        f"{_FIRE} [{{count:number}}|all] {THE} (missile|missiles) {_AT} {_TARGET}",
        "this does not say which missile. Write, say, fire 100 SSM at {target}.",
    ),
    incomplete(
        f"{_FIRE} {_MISSILES} ({_SOME_WARHEAD} {_AT} {_TARGET} | {_AT} {_TARGET} {_SOME_WARHEAD})",
        "this does not say which warhead. Name one from Unit Types, such as: with Warhead X.",
    ),
)


def _tier_price(game: Game, nation: Nation, command: UpgradeTier) -> int:
    rules = game.rules.missiles
    return rules.missile_tier_cost if command.track is Track.MISSILE else rules.nuclear_tier_cost


def _check_upgrade(turn: Turn, order: Order[UpgradeTier]) -> tuple[int, Pending | None]:
    """Returns the tier that it would reach, and any permission that it would use up."""
    game, track = turn.game, order.command.track
    earlier = _paid_for(turn, turn.orders_of(order.nation, UpgradeTier))
    tier = _tier(game.nations[order.nation], track) + 1 + earlier.count((order.nation, track))
    _check_tier(game, order, tier)
    return tier, _permission(game, order) if track is Track.NUCLEAR else None


def _upgrade(turn: Turn, order: Order[UpgradeTier]) -> None:
    game, rules, track = turn.game, turn.game.rules.missiles, order.command.track
    nation, (tier, permission) = game.nations[order.nation], _check_upgrade(turn, order)
    cost = _tier_price(game, nation, order.command)
    accounts.pay(turn, order, cost, "MG-40", f"{track} tier {tier}")
    if turn.fails_by_ruling(order):
        return
    if permission:
        permission.progress = Progress.DONE
    turn.memo.bought[order.key] = 1
    again = game.turn + rules.tier_wait + 1
    game.pending.append(Pending(again, nation.name, _WAITS[track], secret=order.secret))
    hidden = secret_advances.hidden(game, nation.name, f"{track} tier")
    secret_advances.record(game, nation.name, f"{track} tier", hidden + order.secret)
    told = tier if order.secret else max(1, tier - hidden)
    story = f"{nation.name} reaches {track} tier {told}"
    result = f"Paid {game.money(cost)}: {track} tier {tier} works from turn {game.turn + 1}"
    more = f", and the next can be bought on turn {again}" if tier < rules.top_tier else ""
    turn.complete(order, Topic.INDUSTRY, "MG-40", story, result + more)


def _take_effect(turn: Turn, unsettled: list[Order[UpgradeTier]]) -> None:
    """Once all spending is over, so that a new tier buys nothing before the next turn."""
    for name, track in _paid_for(turn, turn.all_orders(UpgradeTier)):
        if track is Track.MISSILE:
            turn.game.nations[name].missile_tier += 1
        else:
            turn.game.nations[name].nuclear_tier += 1
    for wait in turn.game.waiting(*_WAITS.values()):
        if wait.due <= turn.game.turn + 1:
            wait.progress = Progress.DONE


def _tier(nation: Nation, track: Track) -> int:
    return nation.missile_tier if track is Track.MISSILE else nation.nuclear_tier


def _paid_for(turn: Turn, orders: list[Order[UpgradeTier]]) -> list[tuple[str, Track]]:
    return [(o.nation, o.command.track) for o in orders if o.key in turn.memo.bought]


def _check_tier(game: Game, order: Order[UpgradeTier], tier: int) -> None:
    nation, track, top = order.nation, order.command.track, game.rules.missiles.top_tier
    if tier > top:
        forbid(order, "MG-40", f"There is no {track} tier above {top}", private=True)
    waits = (wait.due for wait in game.waiting(_WAITS[track]) if wait.nation == nation)
    if (due := max(waits, default=0)) > game.turn:
        reason = f"{nation} cannot raise its {track} tier again before turn {due}"
        forbid(order, "MG-40", reason, private=True)
    if order.command.to not in (None, tier):
        raise Refused("MG-40", f"The next {track} tier of {nation} is {tier}", private=True)


def _permission(game: Game, order: Order[UpgradeTier]) -> Pending | None:
    """MG-41: the permission that this uses up, if any. A leader that forces it also permits it."""
    nation, leader = order.nation, game.ruler_of(order.nation)
    if leader == nation or order.forced_by or not game.rules.missiles.needs_permission:
        return None
    permission = permissions.held(game, nation, Awaited.MAY_GO_NUCLEAR)
    if not leader and game.leader_of(nation):
        reason = f"{nation} needs the GM's allow for a nuclear tier"
        forbid(order, "MG-41", f"{permissions.too_small(game, nation)}. So {reason}")
    elif not permission:
        whose = f"the permission of {leader}" if leader else "the GM's allow, being non-aligned,"
        forbid(order, "MG-41", f"{nation} needs {whose} for a nuclear tier")
    return permission


UPGRADE_TIER = OrderKind(
    UpgradeTier,
    senses=(
        Sense(
            "upgrade missile tier[ to {level}]",
            TO_RAISE,
            "missile|rocket|rocketry & tier|tech|technology|level|programme|program|research"
            "|upgrade",
            bare=True,
        ),
        Sense(
            "upgrade nuclear tier[ to {level}]",
            TO_RAISE,
            "nuclear|nuke|atomic & tier|tech|technology|level|programme|program|research|upgrade",
            bare=True,
        ),
        Sense("upgrade nuclear tier", about="the bomb"),
    ),
    wordings=[each for track, word in _TRACKS.items() for each in _tier_forms(track, word)],
    examples={"upgrade missile tier": "Or: upgrade nuclear tier. Works from next turn."},
    choices=only(*map(UpgradeTier, Track)),
    check=_check_upgrade,
    price=_tier_price,
    buy=_upgrade,
    step=Step.AFTER_SPENDING,
    carry_out=_take_effect,
)


@dataclass
class Wave:
    """Missiles of one order that are all alike. `flying` falls as they are shot down."""

    order: Order[Fire]
    warhead: RatedUnit | None
    fired: int
    flying: int

    @property
    def points_each(self) -> int:
        return self.order.command.missile.attack * (self.warhead.multiplier if self.warhead else 1)

    def __str__(self) -> str:
        armed = f" with {self.warhead.noun}" if self.warhead else ""
        return self.order.command.missile.counted(self.fired) + armed


def check_launch(turn: Turn, order: Order[Fire], in_battle: bool = False) -> tuple[int, int]:
    """Returns how many missiles would go, and how many of them with a warhead.

    Where the enemy's fleets are is known only `in_battle`, once they have moved.
    """
    game, command = turn.game, order.command
    _check_weapon(game, order)
    if in_battle or not game.territories[command.target].is_sea:
        _check_target(game, order)
    missiles = _available(game, order, command.missile, command.count)
    armed = 0
    if command.warhead:
        armed = _available(game, order, command.warhead, command.warheads or missiles)
    _check_range(game, order)
    return missiles, min(missiles, armed)


def launch(turn: Turn, order: Order[Fire]) -> list[Wave]:
    """Takes the missiles and their warheads out of the nation's stock."""
    game, command = turn.game, order.command
    missiles, armed = check_launch(turn, order, in_battle=True)
    spend(game, order.nation, command.missile, missiles)
    if command.warhead:
        spend(game, order.nation, command.warhead, armed)
    sizes = ((command.warhead, armed), (None, missiles - armed))
    return [Wave(order, warhead, size, size) for warhead, size in sizes if size]


def spend(game: Game, nation: str, munition: RatedUnit, number: int) -> None:
    """Munitions are one stock, wherever they are kept. Those that all know of go first (TN-10)."""
    stacks = game.military.of_unit(nation, munition.name)
    for secret_too in (False, True):
        for stack in stacks:
            taken = min(number, stack.count if secret_too else stack.count - stack.hidden)
            stack.shrink(taken)
            number -= taken


def launchers(game: Game, nation: str, missile: RatedUnit) -> list[Stack]:
    """What a missile needs is what fires it. One that needs nothing is fired where it is kept."""
    kinds, military = missile.needs or (missile.name,), game.military
    return [s for s in military.of(nation) if s.unit in kinds and military.working(s)]


def reach(game: Game, missile: RatedUnit, launcher: Stack) -> int:
    """In km. An aircraft flies to the edge of its radius before it fires."""
    unit = game.military.catalogue[launcher.unit]
    flight = unit.radius * MILE if unit.domain is Domain.AIR else 0
    return missile.range_km + round(flight)


def reaches(game: Game, missile: RatedUnit, launcher: Stack, target: Territory) -> bool:
    site = game.territories[launcher.location]
    return distances.within(site, target, reach(game, missile, launcher), KM)


def _check_weapon(game: Game, order: Order[Fire]) -> None:
    traits = order.command.missile.traits
    if Trait.WARHEAD in traits:
        raise Refused("MG-43", "A warhead is used only on a missile: name the missile too")
    if Trait.MISSILE not in traits:
        raise Refused("MG-44", "SAMs need no order: they fire at missiles and aircraft in range")
    if order.command.warhead:
        limits.check_nuke_firing(game, order)


def _check_target(game: Game, order: Order[Fire]) -> None:
    nation, target = order.nation, game.territories[order.command.target]
    if target.is_sea:
        seen = (s for s in game.military.at(target.name) if s.count > s.hidden)
        if not any(game.diplomacy.at_war(nation, stack.nation) for stack in seen):
            forbid(order, "MG-44", f"No enemy of {nation} is known to be in {target.name}")
    elif target.owner == nation:
        forbid(order, "MG-44", f"{nation} holds {target.name} itself")
    elif not target.owner:
        forbid(order, "MG-44", f"{target.name} is neutral, and missiles need a war")
    elif not game.diplomacy.at_war(nation, target.owner):
        holding = "" if target.owner == target.name else f", which holds {target.name}"
        forbid(order, "MG-44", f"{nation} is not at war with {target.owner}{holding}")


def _available(game: Game, order: Order[Fire], munition: RatedUnit, wanted: int | None) -> int:
    """Not even `allow` fires what does not exist: it fires what does."""
    held = game.military.count(order.nation, munition.name)
    rule = "MG-43" if munition.is_nuclear else "MG-42"
    if not held:
        raise Refused(rule, f"{order.nation} has no {munition.noun_plural}", private=True)
    if wanted and wanted > held:
        reason = f"{order.nation} has {munition.counted(held)}, not {wanted:,}"
        forbid(order, rule, reason, private=True)
    return min(wanted or held, held)


def _check_range(game: Game, order: Order[Fire]) -> None:
    """The reasons are private, since a launcher may have been built in secret."""
    command, target = order.command, game.territories[order.command.target]
    nation, missile = order.nation, command.missile
    ready = [s for s in launchers(game, nation, missile) if command.source in ("", s.location)]
    if not ready:
        needs = " or ".join(game.military.catalogue[name].noun for name in missile.needs)
        where = f" in {command.source}" if command.source else ""
        reason = f"{order.nation} has no {needs or missile.noun}{where} that is ready to fire"
        forbid(order, "MG-42", reason, private=True)
    elif not any(reaches(game, missile, launcher, target) for launcher in ready):
        forbid(order, "MG-44", _too_far(game, missile, ready, target), private=True)


def _too_far(game: Game, missile: RatedUnit, ready: list[Stack], target: Territory) -> str:
    measured = [
        (km, launcher.location, reach(game, missile, launcher))
        for launcher in ready
        if (km := distances.between(game.territories[launcher.location], target)) is not None
    ]
    if not measured:
        return (
            f"No launcher borders {target.name}, and a longer range needs Latitude and Longitude"
            " on Territories"
        )
    km, site, most = min(measured)
    return f"{target.name} is {km:,} km from {site}, and {missile.noun_plural} reach {most:,} km"


def choices(game: Game, nation: Nation) -> Iterator[Fire]:
    """All of each kind of missile that a nation has, at each territory of its enemies."""
    for missile in game.military.with_trait(Trait.MISSILE):
        if game.military.count(nation.name, missile.name):
            for name, land in sorted(game.territories.items()):
                if game.diplomacy.at_war(nation.name, land.owner):
                    yield Fire(name, missile)
