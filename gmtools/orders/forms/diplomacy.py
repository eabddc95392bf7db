"""The wordings for gifts, wars and treaties."""

from gmtools.model.commands import diplomacy as c
from gmtools.orders.forms.words import OTHER, THE, TO, WITH, form

PROPOSE = "[form|sign|propose|accept|offer|make|join|agree to|conclude] [a|an|the]"
END = f"(leave|end|break|cancel|quit|dissolve|stop) {THE}"

FORMS = (
    form(
        f"(give|gift|send|donate|pay|transfer) {{gift:money}} {TO} {OTHER} [as (a gift|aid)]",
        c.Give,
    ),
    form(f"(give|gift|send|pay) {OTHER} {{gift:money}}", c.Give),
    form(
        f"(declare war|war (on|against)|declaration of war|dow|go to war) [on|against|with|upon"
        f"|vs|:|->] {OTHER}",
        c.DeclareWar,
    ),
    form(f"(ally [ourselves] | {PROPOSE} alliance) [{WITH}|to|from] {OTHER}", c.Ally),
    form(f"({PROPOSE}|sue for) (peace [treaty]|ceasefire) ({WITH}|to|from) {OTHER}", c.MakePeace),
    form(f"accept {OTHER} [(offer|proposal) of] alliance [offer|proposal]", c.Ally),
    form(f"accept {OTHER} [(offer|proposal) of] peace [offer|proposal]", c.MakePeace),
    form(f"(end|stop) {THE} war (with|against) {OTHER}", c.MakePeace),
    form(f"{END} alliance with {OTHER}", c.LeaveAlliance),
    form(f"{END} (trade|trading) [deal|agreement] with {OTHER}", c.EndTrade),
    form(f"(cede|give|hand over|hand|surrender|transfer) {{territory}} {TO} {OTHER}", c.Cede),
    form(f"accept [[the] cession of] {{territory}} [from {OTHER}]", c.AcceptCession),
)
