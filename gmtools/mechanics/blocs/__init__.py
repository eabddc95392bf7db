"""MG-20 to MG-24: blocs, and what their leaders can allow and demand."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Nation
from gmtools.core.systems import System
from gmtools.mechanics.blocs import membership, permissions

ORDERS = (
    permissions.PERMIT,
    membership.EXPEL,
    membership.PASS_LEADERSHIP,
    membership.LEAVE,
    membership.FOUND,
    membership.ROTATE_LEADERSHIP,
    membership.JOIN,
    membership.ADMIT,
    permissions.DEMAND,
)
"""Leaving comes before founding and joining, so that a nation can change sides in one turn."""
COLUMNS = (
    FieldColumn(
        Nation,
        "may_leave_bloc",
        "May Leave Bloc",
        "Set when its regime falls.",
        16,
        after="Home Area",
        needs=System.BLOCS,
    ),
)
