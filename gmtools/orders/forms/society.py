"""The wordings for the treasury, satisfaction and blocs."""

from functools import partial

from gmtools.model.commands import society as c
from gmtools.orders.forms.words import OTHER, REST, THE, form, incomplete

ECONOMY = f"(upgrade|improve|grow|invest in) {THE} economy"
UPGRADES = "(economy|economic) (upgrade|upgrades)"
INFLUENCE = f"((influence|destabilize|destabilise|undermine) | foreign influence (in|on)) {OTHER}"
POINTS = "{points:number} [%|points|point]"
PERMIT = f"(permit|allow|let) {OTHER} [to]"
OUR_BLOC = f"{THE} (bloc|{{named:bloc}})"
LEAD = "[the] [bloc] (leadership|lead)"


def _whichever(make: type[c.BlocOrder]) -> partial[c.BlocOrder]:
    """A nation has one bloc, so naming it adds nothing."""
    return partial(lambda named="", **found: make(**found))


FORMS = (
    form(f"{ECONOMY} [{{times:number}} (times|x)|x {{times:number}}]", c.UpgradeEconomy),
    form(f"{ECONOMY} twice", partial(c.UpgradeEconomy, 2)),
    form(f"[buy|build] [{{times:number}} [x]] {UPGRADES}", c.UpgradeEconomy),
    form(f"{UPGRADES} x {{times:number}}", c.UpgradeEconomy),
    form(f"{REST} ({THE} economy|{UPGRADES})", partial(c.UpgradeEconomy, None)),
    form(
        f"[open|start|sign|propose|accept|offer] [a] trade [deal|agreement] (with|to|from) {OTHER}",
        c.Trade,
    ),
    form("[run|buy|use|launch|spread] [a] propaganda [campaign|upgrade]", c.Propaganda),
    form(f"{REST} propaganda", partial(c.Propaganda, True)),
    form(f"{INFLUENCE} [by|with|:] {POINTS}", c.Influence),
    form(f"(lower|reduce) satisfaction (in|of) {OTHER} by {POINTS}", c.Influence),
    form(
        f"(openly {INFLUENCE} by {POINTS} | {INFLUENCE} by {POINTS} openly)",
        partial(c.Influence, openly=True),
    ),
    form(f"{REST} influence [in|on] {OTHER}", c.Influence),
    incomplete(INFLUENCE, "this does not say by how much. Write, say, influence {other} by 10."),
    form("(found|form|create) [a|the] [new] bloc [called|named|:] {bloc:rest}", c.FoundBloc),
    form("(join|apply to) [the] [bloc] {bloc}", c.JoinBloc),
    form(f"(join|apply to) [the] bloc (of|led by) {OTHER}", c.JoinBloc),
    form(f"(leave|quit|withdraw from) {OUR_BLOC}", _whichever(c.LeaveBloc)),
    form(f"(admit|invite) {OTHER} [(to|into) [join] {OUR_BLOC}]", _whichever(c.Admit)),
    form(f"expel {OTHER} [from {OUR_BLOC}]", _whichever(c.Expel)),
    form(f"(pass|hand|hand over|give|transfer|rotate) {LEAD} to {OTHER}", c.PassLeadership),
    form(f"rotate {LEAD} every {{turns:number}} (turns|turn)", c.RotateLeadership),
    form(f"rotate {LEAD} (every|each) turn", partial(c.RotateLeadership, 1)),
    form(f"stop rotating {LEAD}", c.RotateLeadership),
    form(f"{PERMIT} leave [{OUR_BLOC}]", lambda other, named="": c.Permit(other, c.Act.LEAVE)),
    form(f"{PERMIT} trade with {{partner:nation}}", partial(c.Permit, act=c.Act.TRADE)),
    form(
        f"{PERMIT} upgrade [its|their] nuclear [tier|technology]",
        partial(c.Permit, act=c.Act.GO_NUCLEAR),
    ),
)
