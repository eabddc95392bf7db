"""Which pixels touch, on a map whose left edge meets its right."""

from collections import Counter

import numpy as np
from scipy import sparse
from skimage import measure

from tools.world.projection import Labels


def pieces(labels: Labels) -> Labels:
    """A number of its own for each connected run of one label. Label 0 stays 0."""
    found = measure.label(labels, connectivity=1)  # type: ignore[no-untyped-call]
    joined = (labels[:, 0] == labels[:, -1]) & (labels[:, 0] > 0)
    size = found.max() + 1
    seam = (found[joined, 0], found[joined, -1])
    links = sparse.coo_matrix((np.ones(joined.sum()), seam), shape=(size, size))
    _, merged = sparse.csgraph.connected_components(links, directed=False)
    return np.asarray(merged[found], np.int32)


def contacts(labels: Labels) -> Counter[tuple[int, int]]:
    """How many pixel edges each pair of labels shares, the lower label first."""
    counts: Counter[tuple[int, int]] = Counter()
    for a, b in ((labels, np.roll(labels, 1, axis=1)), (labels[1:], labels[:-1])):
        edge = (a != b) & (a != 0) & (b != 0)
        low, high = np.minimum(a[edge], b[edge]), np.maximum(a[edge], b[edge])
        counts.update(zip(low.tolist(), high.tolist(), strict=True))
    return counts
