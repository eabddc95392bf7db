"""Operations on pictures whose pixels are labels."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Labels = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Point = tuple[int, int]
"""Across, then down, from the top left pixel."""


class Box(NamedTuple):
    """`right` and `bottom` are the first pixels outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


Whole = NDArray[np.integer[Any]]


class Edges(NamedTuple):
    """Each pixel, by flat index, whose label differs from the one to its right or below it."""

    at: Whole
    here: Whole
    there: Whole


class Contact(NamedTuple):
    """Where two labels meet."""

    length: int
    spot: Point


class Extent(NamedTuple):
    """How far one label reaches."""

    box: Box
    area: int


def edges(labels: Whole) -> Edges:
    """Find where each label ends, to the right or below."""
    flat, width = labels.ravel(), labels.shape[1]
    across = np.flatnonzero(flat[:-1] != flat[1:])
    across = across[across % width != width - 1]
    down = np.flatnonzero(flat[:-width] != flat[width:])
    at = np.concatenate([across, down])
    return Edges(at, flat[at], flat[np.concatenate([across + 1, down + width])])


def contacts(labels: Whole) -> dict[tuple[int, int], Contact]:
    """Where labels other than 0 meet, by pair with the lower first."""
    at, here, there = edges(labels)
    real = (here > 0) & (there > 0)
    low, high = np.minimum(here, there)[real], np.maximum(here, there)[real]
    pairs = low.astype(np.int64) << 32 | high.astype(np.int64)
    keys, firsts, lengths = np.unique(pairs, return_index=True, return_counts=True)
    ys, xs = np.divmod(at[real][firsts], labels.shape[1])
    return {
        (int(key >> 32), int(key & 0xFFFFFFFF)): Contact(int(length), (int(x), int(y)))
        for key, length, x, y in zip(keys, lengths, xs, ys, strict=True)
    }


def runs(labels: Whole) -> tuple[Whole, Whole]:
    """The label of each run along the rows, and its length. No run goes past the end of a row."""
    flat = labels.ravel()
    begins = np.ones(flat.size, bool)
    np.not_equal(flat[1:], flat[:-1], out=begins[1:])
    begins[:: labels.shape[1]] = True
    starts = np.flatnonzero(begins)
    return flat[starts], np.diff(starts, append=flat.size)


def extents(labels: Whole) -> dict[int, Extent]:
    """The box and area of each label, 0 included, worked out from its runs along the rows."""
    (owners, lengths), (height, width) = runs(labels), labels.shape
    ys, xs = np.divmod(np.cumsum(lengths) - lengths, width)
    areas = np.bincount(owners, lengths)
    left, top, right, bottom = (np.full(areas.size, start) for start in (width, height, 0, 0))
    np.minimum.at(left, owners, xs)
    np.minimum.at(top, owners, ys)
    np.maximum.at(right, owners, xs + lengths)
    np.maximum.at(bottom, owners, ys + 1)
    boxes = np.stack([left, top, right, bottom], axis=1)
    return {int(n): Extent(Box(*boxes[n].tolist()), int(areas[n])) for n in np.flatnonzero(areas)}


def connected(mask: Mask) -> tuple[Whole, int]:
    """Numbers the mask's separate areas from 1 in reading order, and gives their count.

    Pixels that meet only at a corner are separate. The work is done on runs along the rows, of
    which a map has far fewer than it has pixels.
    """
    stride = mask.shape[1] + 1  # A blank column ends each row's last run.
    changes = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (0, 1))).ravel(), prepend=False))
    starts, ends = changes[::2], changes[1::2]
    first_above = np.searchsorted(ends, starts - stride, "right")
    touching = np.searchsorted(starts, ends - stride, "left") - first_above
    below = np.repeat(np.arange(starts.size), touching)
    above = np.arange(below.size) + (first_above + touching - np.cumsum(touching))[below]
    leaders = _leaders(starts.size, above, below)
    leads = leaders == np.arange(starts.size)
    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = np.repeat(np.cumsum(leads, dtype=np.int32)[leaders], ends - starts)
    return labels, int(leads.sum())


def _leaders(count: int, ones: Whole, others: Whole) -> Whole:
    """For each number below `count`, the lowest that a chain of these pairs joins it to."""
    leaders = np.arange(count)
    while ones.size:
        np.minimum.at(leaders, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(leaders, higher_up := leaders[leaders]):
            leaders = higher_up
        ones, others = leaders[ones], leaders[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return leaders


def window(box: Box) -> tuple[slice, slice]:
    """The slices that cut a box out of an array."""
    return slice(box.top, box.bottom), slice(box.left, box.right)


def grow(labels: Whole, into: Mask, steps: int) -> Whole:
    """Labels spread a pixel a step over the unlabelled pixels of `into`."""
    padded = np.pad(labels, 1)
    flat, width = padded.ravel(), padded.shape[1]
    waiting = np.flatnonzero(np.pad(into & (labels == 0), 1))
    for _ in range(steps):
        found = flat[waiting - 1]
        for offset in (1, -width, width):
            found = np.where(found > 0, found, flat[waiting + offset])
        if not found.any():
            break
        flat[waiting] = found
        waiting = waiting[found == 0]
    return np.ascontiguousarray(padded[1:-1, 1:-1])


def erosions(mask: Mask) -> Iterator[Mask]:
    """The mask, then what is left each time that its rim is peeled off."""
    mask = np.pad(mask, 1)
    while mask.any():
        yield mask[1:-1, 1:-1]
        inner = np.zeros_like(mask)
        rows = mask[:-2] & mask[1:-1] & mask[2:]
        inner[1:-1, 1:-1] = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
        mask = inner


def inner_point(labels: Whole, label: int, extent: Extent) -> Point:
    """A pixel of a label that is well inside it and near its middle."""
    box, step = extent.box, max(1, int(extent.area**0.5 / 30))
    mask = labels[window(box)][::step, ::step] == label
    if not mask.any():
        mask, step = labels[window(box)] == label, 1
    layers = list(erosions(mask))
    ys, xs = np.nonzero(layers[len(layers) * 3 // 4])
    best = np.argmin((xs - xs.mean()) ** 2 + (ys - ys.mean()) ** 2)
    return box.left + int(xs[best]) * step, box.top + int(ys[best]) * step


_REACH, _BLUR, _ISLET = 2, 0.78, 30


def enlarge(labels: Labels, factor: int) -> Labels:
    """With curves in place of steps.

    Along a border, each new pixel goes to its old label or to the strongest other one nearby,
    whichever weighs more in a blur around it.
    """
    (height, width), side = labels.shape, 2 * _REACH + 1
    large = labels.repeat(factor, 1).repeat(factor, 0)
    at = edges(labels).at
    is_border = np.zeros(labels.size + width, bool)
    is_border[at] = is_border[at + 1] = is_border[at + width] = True
    ys, xs = np.divmod(np.flatnonzero(is_border[: labels.size]), width)
    windows = sliding_window_view(np.pad(labels, _REACH, "edge"), (side, side))
    near, own = windows[ys, xs].reshape(-1, side * side), labels[ys, xs, None]
    gaps = np.arange(-_REACH, _REACH + 1)[:, None] - (np.arange(factor) + 0.5) / factor + 0.5
    along = np.exp(-0.5 * (gaps / _BLUR) ** 2).astype(np.float32)
    weights = np.einsum("ai,bj->abij", along, along).reshape(side * side, -1)
    closest = ((near != own) * weights.sum(1)).argmax(1)
    other = near[np.arange(len(near)), closest, None]
    votes = (near == other).astype(np.float32) - (near == own)
    is_islet = np.bincount(labels.ravel())[own] <= _ISLET  # It would not survive the blur.
    blocks = np.where((np.einsum("nw,ws->ns", votes, weights) > 0) & ~is_islet, other, own)
    large.reshape(height, factor, width, factor)[ys, :, xs, :] = blocks.reshape(-1, factor, factor)
    return large
