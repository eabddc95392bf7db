"""The wordings for the treasury, satisfaction and blocs."""

import re
from functools import partial

from gmtools.model.commands import Note
from gmtools.model.commands import society as c
from gmtools.orders.forms.words import OTHER, REST, THE, form, incomplete

ECONOMY = f"(upgrade|improve|grow|invest in) {THE} economy"
UPGRADES = "(economy|economic) (upgrade|upgrades)"
INFLUENCE = (
    "((influence|destabilize|destabilise|undermine) | [use|exert] [foreign] influence"
    f" (in|on|against|:)) {OTHER}"
)
POINTS = "{points:number} [%|points|point]"
MOOD = "(satisfaction|satisfactory|morale)"
LOWER = "(lower|reduce|decrease|cut)"
SPEND = "(spend|put|invest) {budget:money} (on|in|into)"
PERMIT = (
    f"((permit|allow|let|authorize|authorise) {OTHER} [to] | (give|grant) {OTHER} permission to"
    f" | (give|grant) permission (to|for) {OTHER} to)"
)
NUCLEAR = "((upgrade|raise|develop) [its|their|the] nuclear [tier|technology|tech] | go nuclear)"
BLOC_WORDS = re.compile("bloc|league|pact|movement|community|organi[sz]ation|council|union")
OUR_BLOC = f"{THE} (bloc|{{named:bloc}})"
LEAD = "[the] [bloc] (leadership|lead)"


def _whichever(make: type[c.BlocOrder]) -> partial[c.BlocOrder]:
    """A nation has one bloc, so naming it adds nothing."""
    return partial(lambda named="", **found: make(**found))


def _found(bloc: str) -> c.FoundBloc:
    return c.FoundBloc(re.sub(r"(?i)^the (?=\S)", "", bloc))


def _found_by_name(bloc: str) -> c.FoundBloc | None:
    """Without the word bloc before it, only a name that sounds like one."""
    *words, last = bloc.casefold().split() or [""]
    return _found(bloc) if words and words[0] != "bloc" and BLOC_WORDS.fullmatch(last) else None


FORMS = (
    form(f"{ECONOMY} [{{times:number}} (times|x)|x {{times:number}}]", c.UpgradeEconomy),
    form(f"(rebuild|repair) {THE} (economy|industry)", c.UpgradeEconomy),
    form(f"{ECONOMY} twice", partial(c.UpgradeEconomy, 2)),
    form(f"[buy|build] [{{times:number}} [x]] {UPGRADES}", c.UpgradeEconomy),
    form(f"{UPGRADES} x {{times:number}}", c.UpgradeEconomy),
    form(f"{SPEND} ({THE} economy|{UPGRADES})", c.UpgradeEconomy),
    form(f"{REST} ({THE} economy|{UPGRADES})", partial(c.UpgradeEconomy, None)),
    form(
        "[open|start|begin|establish|sign|propose|accept|offer] [a] trade [deal|agreement|route]"
        f" (with|to|from) {OTHER}",
        c.Trade,
    ),
    form("[run|buy|use|launch|spread] [a] propaganda [campaign|upgrade]", c.Propaganda),
    form(f"{SPEND} propaganda", c.Propaganda),
    form(f"{REST} propaganda", partial(c.Propaganda, True)),
    form(f"{INFLUENCE} [by|with|:] {POINTS}", c.Influence),
    form(f"{LOWER} [the] {MOOD} (in|of) {OTHER} by {POINTS}", c.Influence),
    form(f"{LOWER} {OTHER} ['s] {MOOD} by {POINTS}", c.Influence),
    form(f"{SPEND} [foreign] (influence (in|on|against)|influencing) {OTHER}", c.Influence),
    form(
        f"(openly {INFLUENCE} by {POINTS} | {INFLUENCE} by {POINTS} openly)",
        partial(c.Influence, openly=True),
    ),
    form(f"{REST} influence [in|on] {OTHER}", c.Influence),
    incomplete(INFLUENCE, "this does not say by how much. Write, say, influence {other} by 10."),
    form("(found|form|create) [a|the] [new] bloc [called|named|:] {bloc:rest}", _found),
    form("(found|form|create) the {bloc:rest}", _found_by_name),
    form("(join|apply to [join]|ask to join) [the] [bloc] {bloc}", c.JoinBloc),
    form(f"(join|apply to) [the] bloc (of|led by) {OTHER}", c.JoinBloc),
    form(f"(leave|quit|withdraw from) {OUR_BLOC}", _whichever(c.LeaveBloc)),
    form(f"(admit|invite) {OTHER} [(to|into) [join] {OUR_BLOC}]", _whichever(c.Admit)),
    form(f"accept {OTHER} into {OUR_BLOC}", _whichever(c.Admit)),
    form(
        f"(expel {OTHER} [from {OUR_BLOC}] | kick {OTHER} (out of|from) {OUR_BLOC})",
        _whichever(c.Expel),
    ),
    form(f"(pass|hand|hand over|give|transfer|rotate) {LEAD} to {OTHER}", c.PassLeadership),
    form(f"make {OTHER} [the] (bloc leader|leader [of {OUR_BLOC}])", _whichever(c.PassLeadership)),
    form(f"rotate {LEAD} every {{turns:number}} (turns|turn)", c.RotateLeadership),
    form(f"rotate {LEAD} (every|each) turn", partial(c.RotateLeadership, 1)),
    incomplete(
        f"rotate {LEAD}",
        "this does not say to whom or how often. Write pass leadership to, and then a member, or"
        " rotate leadership every 2 turns.",
    ),
    form(f"stop rotating {LEAD}", c.RotateLeadership),
    form(f"{PERMIT} leave [{OUR_BLOC}]", lambda other, named="": c.Permit(other, c.Act.LEAVE)),
    form(f"{PERMIT} trade with {{partner:nation}}", partial(c.Permit, act=c.Act.TRADE)),
    form(
        f"(permit|allow) trade between {OTHER} and {{partner:nation}}",
        partial(c.Permit, act=c.Act.TRADE),
    ),
    form(f"{PERMIT} {NUCLEAR}", partial(c.Permit, act=c.Act.GO_NUCLEAR)),
    form(
        f"(approve|permit|allow) {OTHER} ['s] nuclear (upgrade|tier [upgrade]|program|programme)",
        partial(c.Permit, act=c.Act.GO_NUCLEAR),
    ),
    incomplete(
        f"{PERMIT} trade",
        "this names no partner. Write permit {other} to trade with, and then one.",
    ),
    form("(request|ask for) permission {asked:rest}", lambda asked: Note()),
)
