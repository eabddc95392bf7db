"""OR-08, OR-09: the rows of Pending for an action that takes turns, or awaits another's word."""

from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from gmtools.core.game import Awaited, Game, Pending
from gmtools.core.orders import Order, Ruling
from gmtools.core.own_state import Of
from gmtools.formulas import values
from gmtools.formulas.values import Fault
from gmtools.mechanics.own_rules.actions import Act, Action
from gmtools.mechanics.own_rules.compiled import key_of
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.wordings import AMOUNT
from gmtools.problems import InputError, Problem

_PAID, _ANSWER, _FORCED = "Paid ", "Answer", {"succeed": True, "fail": False}


class UnderWay(NamedTuple):
    """`paid` is by the name of the stat."""

    row: Pending
    order: Order[Act]
    paid: Mapping[str, Decimal]


def record(
    game: Game, kind: Awaited, order: Order[Act], due: int, paid: Mapping[str, Decimal]
) -> None:
    """Its Details are a line for each thing that the order said, was ruled or paid."""
    act, ruling, slots = order.command, order.ruling, order.command.action.slots
    lines: list[tuple[str, object]] = [
        *((slots[key].label, value) for key, value in act.given),
        ("Amount", act.amount and values.text(act.amount)),
        *((_ANSWER, answer) for answer in ruling.answers),
        ("Ruling", next((word for word, forced in _FORCED.items() if forced is ruling.forced), "")),
        ("Modifier", ruling.modifier),
        ("Rerolls", ruling.rerolls),
        *((_PAID + label, values.text(amount)) for label, amount in paid.items()),
    ]
    details = "\n".join(f"{label}: {value}" for label, value in lines if value)
    other = act.target if act.target and slots["target"].kind is Of.NATION else ""
    game.pending.append(
        Pending(due, order.nation, kind, act.action.name, other, order.secret, details=details)
    )


def _read(row: Pending, action: Action, dictionary: Dictionary, repeat: int) -> UnderWay:
    parts = (line.partition(":") for line in row.details.splitlines())
    lines = [(label.strip(), value.strip()) for label, _, value in parts]
    said = {key_of(label): value for label, value in lines}
    given = {
        key: dictionary.subject(slot.kind, said[key]) if slot.kind else said[key]
        for key, slot in action.slots.items()
        if said.get(key) and key != AMOUNT
    }
    ruling = Ruling(
        forced=_FORCED.get(said.get("ruling", "").casefold()),
        modifier=values.whole(said.get("modifier")),
        rerolls=values.whole(said.get("rerolls")),
        answers=tuple(value for label, value in lines if label == _ANSWER),
    )
    act = Act(action, tuple(sorted(given.items())), values.number(said.get(AMOUNT)) or None)
    paid = {x.removeprefix(_PAID): values.number(n) for x, n in lines if x.startswith(_PAID)}
    return UnderWay(row, Order(row.nation, act, row.secret, ruling, repeat, by_rule=row.kind), paid)


def waiting(game: Game, kind: Awaited) -> Iterator[UnderWay]:
    """Raises InputError for a row that can no longer be read."""
    book, repeats = game.own.rulebook, Counter[tuple[str, str]]()
    for row in game.waiting(kind):
        repeats[row.nation, row.subject] += 1
        try:
            if (action := book.actions.get(key_of(row.subject))) is None:
                raise Fault("Actions has no such row")
            yield _read(row, action, book.dictionary, repeats[row.nation, row.subject])
        except Fault as fault:
            what = f"{row.subject} of {row.nation}, due on turn {row.due}, cannot be done"
            advice = "Mend its Subject or Details, or set its State to lapsed."
            raise InputError(
                [Problem("Pending", f"{what}: {fault.message.rstrip('.')}. {advice}")]
            ) from None
