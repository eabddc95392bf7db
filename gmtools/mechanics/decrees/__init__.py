"""TN-06: the GM's own orders."""

from gmtools.mechanics.decrees import wordings

ORDERS = (
    wordings.DECREE,
    wordings.GRANT_FORCES,
    wordings.GRANT_UNITS,
)
"""They have no step: `execution.enact` carries them out as each stage begins."""
