"""TN-07: the order that agrees to each kind of proposal."""

from collections.abc import Callable

from gmtools.core.game import Awaited, Pending
from gmtools.core.orders import Command
from gmtools.mechanics.blocs.membership import Admit, JoinBloc
from gmtools.mechanics.diplomacy.promises import SignPact
from gmtools.mechanics.diplomacy.treaties import AcceptCession, Ally, Cede, MakePeace
from gmtools.mechanics.industry.deals import AcceptDeal
from gmtools.mechanics.nations.puppets import MakePuppet, Submit
from gmtools.mechanics.nations.unions import Unite
from gmtools.mechanics.treasury.trade import Trade

_AGREEMENTS: dict[Awaited, Callable[[Pending], Command]] = {
    Awaited.ALLIANCE: lambda row: Ally(row.nation),
    Awaited.PEACE: lambda row: MakePeace(row.nation),
    Awaited.PACT: lambda row: SignPact(row.nation),
    Awaited.TRADE: lambda row: Trade(row.nation),
    Awaited.UNION: lambda row: Unite(row.nation),
    Awaited.CESSION: lambda row: AcceptCession(row.subject, row.nation),
    Awaited.ACCEPTANCE: lambda row: Cede(row.subject, row.nation),
    Awaited.OVERLORDSHIP: lambda row: Submit(row.nation),
    Awaited.SUBMISSION: lambda row: MakePuppet(row.nation),
    Awaited.APPLICATION: lambda row: Admit(row.nation),
    Awaited.INVITATION: lambda row: JoinBloc(row.subject),
    Awaited.SALE: lambda row: AcceptDeal(row.nation),
    Awaited.PURCHASE: lambda row: AcceptDeal(row.nation),
}


def agreement_to(proposal: Pending) -> Command | None:
    """None for one of the GM's own actions, whose answer is in the GM's words."""
    agree = _AGREEMENTS.get(proposal.kind)
    return agree(proposal) if agree else None
