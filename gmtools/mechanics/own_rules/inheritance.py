"""TN-21: what becomes of the GM's own stats, projects and effects when nations join or part."""

from decimal import Decimal
from fractions import Fraction

from gmtools.core.money import portion
from gmtools.core.own_state import Of, SeenBy
from gmtools.core.turn_context import Turn
from gmtools.formulas import values
from gmtools.formulas.values import ZERO
from gmtools.mechanics.own_rules import delays, stats
from gmtools.mechanics.own_rules.changes import Op
from gmtools.mechanics.own_rules.compiled import Name
from gmtools.mechanics.own_rules.context import published
from gmtools.mechanics.own_rules.sheets import Funding
from gmtools.mechanics.own_rules.step import RuleStep

_SUMMED = ("Income", "Bonus", "Armies", "Air Wings", "Nukes", "Ships")


def _columns(turn: Turn, *nations: str) -> list[Name]:
    """The GM's columns on Nations that rules use, and that can be written for these nations."""
    book = turn.game.own.rulebook
    names = book.dictionary.names[Of.NATION].values() if book else ()
    stored = (name for name in names if not (name.get or name.why_read_only()))
    return [name for name in stored if name.formula_cells.isdisjoint(nations)]


def _is_shared(turn: Turn, name: Name, *nations: str) -> bool:
    held = turn.game.own.values[name.key]
    return name.is_pooled and all(isinstance(held.get(n), Decimal | None) for n in nations)


def share_stats(turn: Turn, giver: str, heir: str, share: Fraction) -> None:
    """Each pooled stat. A whole number stays whole, and what is secret of it stays secret."""
    own = turn.game.own

    def part(number: Decimal) -> Decimal:
        return number if share == 1 else Decimal(portion(number, share, 2 * bool(number % 1)))

    for name in _columns(turn, giver, heir):
        held, secrets = own.values[name.key], own.secrets.get(name.key, {})
        if _is_shared(turn, name, giver, heir) and held.get(giver) is not None:
            true = {n: values.number(held.get(n)) for n in (giver, heir)}
            known = {n: published(true[n], secrets.get(n)) for n in true}
            seen = {n: x if isinstance(x, Decimal) else ZERO for n, x in known.items()}
            for nation, sign in ((giver, -1), (heir, 1)):
                held[nation] = now = true[nation] + sign * part(true[giver])
                secret = now - seen[nation] - sign * part(seen[giver])
                own.keep_secret(name.key, nation, secret or None)


def start_stats(turn: Turn, parent: str, child: str) -> None:
    """Before any is shared: a new nation has its parent's public values, and else the Start."""
    own = turn.game.own
    for name in _columns(turn, parent, child):
        held, secret = own.values[name.key], own.secrets.get(name.key, {}).get(parent)
        own.rulebook.dictionary.written.add(name)
        own.keep_secret(name.key, child, None)
        if _is_shared(turn, name, parent):
            held[child] = None if held.get(parent) is None else ZERO
        else:
            is_public = name.seen_by is SeenBy.EVERYONE
            held[child] = published(held.get(parent), secret) if is_public else None
    if own.money:
        own.save(child, 0, 0)


def fill_blanks(turn: Turn) -> None:
    """Once a new nation has its land, on which a Start may hang."""
    if book := turn.game.own.rulebook:
        stats.start(RuleStep(turn), book.stats)


def pass_on_work(turn: Turn, gone: str, heir: str) -> None:
    """Projects and coming effects go on. An effect is taken back only from what was summed."""
    own = turn.game.own
    for project in own.projects:
        if project.nation == gone and project.state in (Funding.UNDER_WAY, Funding.PAID):
            project.nation = heir
    for row in delays.waiting(turn.game):
        row.author = heir if row.author == gone else row.author
        if row.to_subject == gone and row.to_name.startswith(Of.NATION):
            row.to_subject = heir
        is_its_own = row.subject == gone and not row.name.startswith(Of.TERRITORY)
        if is_its_own and row.op not in (Op.SET, Op.WIN):
            name = row.takes_back and own.rulebook.dictionary.by_key(row.name)
            if not name or name.is_pooled or name.is_money or name.label in _SUMMED:
                row.subject = heir
