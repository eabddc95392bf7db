"""The lines between an atlas's places, as points, which a page can draw at any size."""

from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray

from gmtools.reports.map.atlas import FOLDER, Atlas
from gmtools.reports.map.rasters import Labels, Mask, Whole

STOCK = "outlines.json"
"""Those of the stock world, which are traced when it is built."""
_LEEWAY = 1.5
"""How far a line may stray from the pixels' edges, in halves of a pixel."""


def outlines_of(atlas: Atlas) -> bytes:
    """What `trace` gives for the atlas's labels."""
    return trace(atlas.labels) if atlas.artwork else (FOLDER / STOCK).read_bytes().strip()


def trace(labels: Labels) -> bytes:
    """A list in JSON, with a line for each stretch along which two labels meet.

    A line is the label on its left, that on its right, its first point, and then the step to each
    next point. Points are across and down, in halves of a pixel. Beyond the picture lies 0.
    """
    starts, ends, lefts, rights = _edges(labels)
    if not len(starts):
        return b"[]"
    stretches = _stretches(starts, ends)
    parts = [
        np.concatenate([2 * starts[run[:1]], starts[run] + ends[run], 2 * ends[run[-1:]]])
        for run in stretches
    ]
    bounds = np.cumsum([0, *map(len, parts)])
    points = np.concatenate(parts)
    kept = _corners(points, bounds)
    lines = []
    for (first, *_), (low, high) in zip(stretches, pairwise(bounds), strict=True):
        steps = np.diff(points[low:high][kept[low:high]], axis=0, prepend=0)
        lines.append([int(lefts[first]), int(rights[first]), *steps.ravel().tolist()])
    return msgspec.json.encode(lines)


def _edges(labels: Labels) -> tuple[Whole, Whole, Whole, Whole]:
    """Each side of a pixel that parts two labels, run so that the higher is on its left."""
    padded = np.pad(labels, 1)
    found = []
    for one, other, step in (
        (padded[:-1, 1:-1], padded[1:, 1:-1], (1, 0)),
        (padded[1:-1, 1:], padded[1:-1, :-1], (0, 1)),
    ):
        ys, xs = np.nonzero(one != other)
        left, right, corner = one[ys, xs], other[ys, xs], np.stack([xs, ys], axis=1)
        back = (left < right)[:, None]
        ends = corner + back * step, corner + ~back * step
        found.append((*ends, np.maximum(left, right), np.minimum(left, right)))
    starts, stops, lefts, rights = map(np.concatenate, zip(*found, strict=True))
    return starts, stops, lefts, rights


def _stretches(starts: Whole, ends: Whole) -> list[list[int]]:
    """The edges in runs, each from one junction to the next, or else right round an island."""
    keys = np.concatenate([starts, ends]) @ np.array([1, 1 << 32])
    _, corners, meeting = np.unique(keys, return_inverse=True, return_counts=True)
    heads, tails = np.split(corners, 2)
    leaving = np.full(len(meeting), -1)
    leaving[heads] = np.arange(len(heads))
    following = np.where(meeting[tails] == 2, leaving[tails], -1).tolist()
    is_new, runs = [True] * len(heads), []
    for edge in (*np.flatnonzero(meeting[heads] > 2).tolist(), *range(len(heads))):
        run = []
        while edge >= 0 and is_new[edge]:
            is_new[edge] = False
            run.append(edge)
            edge = following[edge]
        if run:
            runs.append(run)
    return runs


def _corners(points: Whole, bounds: Whole) -> Mask:
    """The points that Douglas and Peucker's method keeps, for all the lines at once."""
    kept = np.zeros(len(points), bool)
    low, lengths = bounds[:-1], np.diff(bounds) - 1
    kept[low] = kept[low + lengths] = True
    rings = (points[low] == points[low + lengths]).all(axis=1)
    for third in (1, 2):  # Or an islet would shrink to nothing.
        kept[low[rings] + lengths[rings] * third // 3] = True
    plane: NDArray[np.complex128] = points @ np.array([1, 1j])
    open_ = np.flatnonzero(~kept)
    while open_.size:
        anchors = np.flatnonzero(kept)
        after = np.searchsorted(anchors, open_)
        start = plane[anchors[after - 1]]
        chord, offset = plane[anchors[after]] - start, plane[open_] - start
        along = (offset * chord.conj()).real / np.maximum((chord * chord.conj()).real, 1)
        gaps = np.abs(offset - chord * along.clip(0, 1)).round(6)
        widest = np.zeros(len(anchors))
        np.maximum.at(widest, after, gaps)
        strays = widest[after] > _LEEWAY
        worst = np.flatnonzero(strays & (gaps == widest[after]))
        kept[open_[worst[np.unique(after[worst], return_index=True)[1]]]] = True
        open_ = open_[strays & ~kept[open_]]
    return kept
