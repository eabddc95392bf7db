"""Finds room on a picture for a mark: near its territory, on it if possible, and over no other."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gmtools.reports.map.atlas import Box, Labels, Mask, Point

_CELL = 2
"""Room is reckoned in squares of this many pixels."""
_STRAYING = 0.45
"""The cost of going as far as allowed, where lying wholly off the territory costs 1."""


class Room(NamedTuple):
    """A place for a mark. `share` is how much of the box lies on the territory."""

    cost: float
    box: Box
    share: float


def _sums(mask: Mask, width: int, height: int) -> NDArray[np.int32]:
    """How many cells are set in each window of this size."""
    total = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), np.int32)
    np.cumsum(mask.cumsum(0, np.int32), 1, out=total[1:, 1:])
    rows = total[height:] - total[:-height]
    sums: NDArray[np.int32] = rows[:, width:] - rows[:, :-width]
    return sums


@cache
def _straying(reach: int) -> NDArray[np.float64]:
    """The cost of each step from the middle. Sideways is dearer than down, and up is between."""
    down, right = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    cost: NDArray[np.float64] = np.hypot(1.2 * right, np.where(down < 0, 1.1, 1) * down)
    return cost * _STRAYING / reach


class Space:
    """Keeps track of which parts of a picture are still free for a mark."""

    def __init__(self, labels: Labels, size: tuple[int, int]) -> None:
        """`labels` covers the picture, at any scale."""
        self._size = size
        columns, rows = (
            ((np.arange(max(side // _CELL, 1)) + 0.5) * have / max(side // _CELL, 1)).astype(int)
            for side, have in zip(size, labels.shape[::-1], strict=True)
        )
        self._labels = labels[rows][:, columns]
        self._taken = np.zeros(self._labels.shape, bool)

    def centred(self, at: Point, size: tuple[int, int]) -> Box:
        """Moved inside the picture if need be."""
        left = max(min(at[0] - size[0] // 2, self._size[0] - size[0]), 0)
        top = max(min(at[1] - size[1] // 2, self._size[1] - size[1]), 0)
        return Box(left, top, left + size[0], top + size[1])

    def take(self, box: Box) -> None:
        """Count a box as no longer free."""
        rows = slice(box.top // _CELL, -(-box.bottom // _CELL))
        self._taken[rows, box.left // _CELL : -(-box.right // _CELL)] = True

    def find(self, at: Point, own: Sequence[int], size: tuple[int, int], reach: int) -> Room | None:
        """The best empty box whose middle is within `reach` of a point. `own` is labels."""
        width, height, reach = -(-size[0] // _CELL), -(-size[1] // _CELL), max(reach // _CELL, 1)
        start = self.centred(at, size)
        x, y = start.left // _CELL - reach, start.top // _CELL - reach
        left, top = max(x, 0), max(y, 0)
        part = slice(top, y + 2 * reach + height), slice(left, x + 2 * reach + width)
        taken = self._taken[part]
        if taken.shape[0] < height or taken.shape[1] < width:
            return None
        inside = self._labels[part] == own[0] if len(own) == 1 else np.isin(self._labels[part], own)
        shares = _sums(inside, width, height) / (width * height)
        costs = _straying(reach)[top - y :, left - x :][: shares.shape[0], : shares.shape[1]]
        costs = np.where(_sums(taken, width, height), np.inf, costs + 1 - shares)
        row, column = divmod(int(costs.argmin()), costs.shape[1])
        if np.isinf(costs[row, column]):
            return None
        left, top = (left + column) * _CELL, (top + row) * _CELL
        box = Box(left, top, left + size[0], top + size[1])
        return Room(float(costs[row, column]), box, float(shares[row, column]))
