"""The wordings for tiers and for firing missiles."""

from functools import partial

from gmtools.model.catalogue import RatedUnit, Trait
from gmtools.model.commands.missiles import Fire, Track, UpgradeTier
from gmtools.orders.forms.words import REST, THE, WITH, Form, form, incomplete
from gmtools.problems import Unreadable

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


FORMS = (
    *(each for track, word in _TRACKS.items() for each in _tier_forms(track, word)),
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
