"""What Check and Resolve say of the posts that are still set apart."""

from gmtools import english
from gmtools.workbook.sheets.collected import SETTLED, Collected, Fate
from gmtools.workbook.table import Tables


def mind_posts_set_apart(tables: Tables, turn: int) -> None:
    """One that the GM has said to take stops the turn, which would otherwise go on without it."""
    rows = [
        row
        for row in tables.apart(Collected).rows
        if row[Collected.turn] == turn and row[Collected.status] not in SETTLED
    ]
    for row in (row for row in rows if row[Collected.take]):
        message = "this post is not on Orders yet. Press Collect to enter it, or write no here."
        tables.findings.problem(row.where(Collected.take), message)
    undecided = [row for row in rows if row[Collected.nation] and not row.is_filled(Collected.take)]
    if undecided := [row for row in undecided if row[Collected.status] != Fate.SIGN_UP]:
        nations = english.shortened([*dict.fromkeys(row[Collected.nation] for row in undecided)], 5)
        message = (
            f"the turn leaves out {english.count(len(undecided), 'post')} of"
            f" {english.join(nations)}, which you have neither taken nor refused."
        )
        tables.findings.warn(undecided[0].where(Collected.take), message)
