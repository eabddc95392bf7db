"""Where a nation stands: its wars and friends, its absences, and what DEFCON and its bloc allow."""

from collections.abc import Iterator, Sequence

from gmtools import english
from gmtools.core.relations import Bond
from gmtools.mechanics.blocs.membership import LeaveBloc
from gmtools.mechanics.defcon import limits
from gmtools.turn.options import NationOptions

_BONDS = {
    Bond.WAR: "You are at war with {}.",
    Bond.ALLIANCE: "You are allied with {}.",
    Bond.TRADE: "You trade with {}.",
}


def few(names: Sequence[str], most: int = 12, word: str = "and") -> str:
    return english.join(english.shortened(names, most), word)


def sentences(known: NationOptions) -> Iterator[str]:
    game, nation = known.game, known.nation
    for bond, words in _BONDS.items():
        if others := game.diplomacy.partners(nation.name, bond):
            yield words.format(few(others))
        elif bond is Bond.WAR:
            yield "You are at war with no one."
    if nation.overlord:
        yield f"You are a puppet of {nation.overlord}, and start no war or alliance of your own."
    if puppets := game.puppets_of(nation.name):
        yield f"You are the overlord of {few(puppets)}."
    yield from _bloc(known)
    yield from _defcon(known)
    if known.absences:
        allowed = english.count(game.rules.players.absence, "turn")
        yield (
            f"You have given no orders for {english.count(known.absences, 'turn')}. After more than"
            f" {allowed} in a row, the GM may disband your nation."
        )


def _bloc(known: NationOptions) -> Iterator[str]:
    game, name = known.game, known.nation.name
    if not (leader := game.leader_of(name)):
        return
    bloc = game.blocs[known.nation.bloc]
    size = english.count(len(game.members(bloc)), "member")
    if leader == name:
        powers = " You can permit, force, admit and expel." * bool(game.ruler_of(name))
        yield f"You lead {bloc.name}, of {size}.{powers}"
    else:
        no = known.judge(LeaveBloc()).refusal
        leaving = english.sentence(no.reason) if no else "You are free to leave it."
        yield f"You are in {bloc.name}, of {size}, which {leader} leads. {leaving}"


def _defcon(known: NationOptions) -> Iterator[str]:
    turn, game, name = known.turn, known.game, known.nation.name
    if not game.switches.defcon:
        return
    may_declare = limits.may_declare_war(turn, name)
    acts = {"declare war": may_declare}
    if not may_declare:
        acts["go to war for an ally that is attacked"] = limits.may_defend_allies(turn, name)
    if game.switches.expansion:
        acts["invade neutrals"] = limits.may_invade_neutrals(turn, name)
    acts |= {"build nukes": limits.may_build_nukes(game), "fire nukes": limits.may_fire_nukes(game)}
    may = english.join(act for act, is_allowed in acts.items() if is_allowed)
    may_not = english.join((act for act, is_allowed in acts.items() if not is_allowed), "or")
    verdicts = filter(None, (may and f"may {may}", may_not and f"may not {may_not}"))
    power = limits.class_this_turn(turn, name)
    yield f"As a {power} at DEFCON {game.defcon}, you {'. You '.join(verdicts)}."
