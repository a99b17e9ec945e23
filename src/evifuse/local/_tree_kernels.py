"""Grow and descend extremely randomised trees (Geurts, Ernst and Wehenkel 2006).

Trees are a table of nodes, a threshold for each, a list of the leaves' class shares, and the roots.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from evifuse.arrays import Floats, Indices, Labels, Singles
from evifuse.compiling import kernel

Trees = tuple[NDArray[np.int32], Singles, NDArray[np.int32], Singles, Indices]

# A branch holds its column, its left child (the right one follows), and the side that NaNs
# take. A leaf holds _LEAF, and where its classes begin and end in the list.
_COLUMN, _FIRST, _LAST = 0, 1, 2
_MISSING_SIDE = _LAST
_LEAF = -1
_CLEAR_GAIN = 12.0  # in rows; about half a χ², so chance gives a few at most
_ROOM = 1.1  # times the rows that a sample is expected to have; one of thousands stays far below
_ALL = 2  # the row of counts after the left side's and the right's


@njit(inline="always")
def _side(value: Any, threshold: Any, missing_side: int) -> int:
    return missing_side if value != value else int(value > threshold)


@njit(inline="always")
def _count_sides(values: Singles, threshold: Any, counts: NDArray[np.int64]) -> None:
    """A class's values are adjacent, so its counts are sums that the processor vectorises."""
    first = 0
    for label in range(counts.shape[1]):
        n_left = n_right = np.int32(0)
        for i in range(counts[_ALL, label]):
            value = values[np.uintp(first + i)]
            n_left = np.int32(n_left + (value <= threshold))
            n_right = np.int32(n_right + (value > threshold))
        counts[0, label], counts[1, label] = n_left, n_right
        first += counts[_ALL, label]


@njit(inline="always")
def _partition(
    column: Singles,
    threshold: Any,
    missing_side: int,
    rows: Indices,
    labels: Labels,
    spare: Indices,
) -> int:
    """Put the left side's rows first, each side still sorted by class; return their number."""
    n_left = 0
    for i in range(len(rows)):
        side = _side(column[rows[i]], threshold, missing_side)
        rows[n_left] = spare[0, i - n_left] = rows[i]
        labels[n_left] = spare[1, i - n_left] = labels[i]
        n_left += 1 - side
    for i in range(len(rows) - n_left):
        rows[n_left + i], labels[n_left + i] = spare[0, i], spare[1, i]
    return n_left


@njit(inline="always")
def _gain(counts: NDArray[np.int64]) -> tuple[float, float]:
    """The fall in Gini impurity among the rows that have a value, and the right side's share."""
    n_left = n_right = left = right = both = 0
    for label in range(counts.shape[1]):
        a, b = counts[0, label], counts[1, label]
        n_left, n_right = n_left + a, n_right + b
        left, right, both = left + a * a, right + b * b, both + (a + b) * (a + b)
    n_rows = n_left + n_right
    return left / n_left + right / n_right - both / n_rows, n_right / n_rows


@kernel(error_model="numpy")
def _best_split(
    columns: Singles,
    rows: Indices,
    labels: Labels,
    n_candidates: int,
    rng: np.random.Generator,
    order: Indices,
    values: Singles,
    counts: NDArray[np.int64],
) -> tuple[float, tuple[int, float, float]]:
    """Of random cuts in random columns, the best: its gain, and its column, threshold and
    right share.

    The last three arguments are working space.
    """
    best_gain, best, tried = -1.0, (_LEAF, np.float32(0), 0.0), 0
    counts[_ALL] = 0
    for label in labels:
        counts[_ALL, label] += 1
    for position in range(len(order)):
        other = position + int(rng.random() * (len(order) - position))
        order[position], order[other] = order[other], order[position]
        column, low, high = columns[order[position]], np.float32(np.inf), np.float32(-np.inf)
        for i in range(len(rows)):
            values[i] = value = column[np.uintp(rows[i])]
            low, high = value if value < low else low, value if value > high else high
        if not low < high:
            continue
        threshold = np.float32(low + rng.random() * (high - low))
        threshold = threshold if threshold < high else low
        _count_sides(values, threshold, counts)
        gain, share = _gain(counts)
        if gain > best_gain:
            best_gain, best = gain, (order[position], threshold, share)
        tried += 1
        if tried == n_candidates:
            break
    return best_gain, best  # type: ignore[return-value]


@kernel(error_model="numpy")
def grow(
    columns: Singles,
    seen: Indices,
    all_labels: Labels,
    n_trees: int,
    share: float,
    n_classes: int,
    n_candidates: int,
    n_screening: int,
    rng: np.random.Generator,
) -> Trees:
    """Split to pure leaves, each on a ``share`` of the rows ``seen``, which are sorted by class.

    NaNs take one side, drawn by the sides' sizes, so a forest averages over what they might be.
    A large node's cuts are first judged on a sample with ``n_screening`` rows outside its most
    common class. Only if none gains clearly there are cuts judged on all its rows.
    """
    n = min(len(seen), int(_ROOM * share * len(seen)) + 1)
    nodes = np.empty((2 * n * n_trees, 3), np.int32)
    thresholds = np.zeros(len(nodes), np.float32)
    classes, shares = np.empty(n * n_trees, np.int32), np.empty(n * n_trees, np.float32)
    order, values = np.arange(len(columns)), np.empty(n, np.float32)
    counts = np.zeros((3, n_classes), np.int64)  # left, right and all
    rows, labels, spare = np.empty(n, np.intp), np.empty(n, np.intp), np.empty((2, n), np.intp)
    roots, node, n_nodes, n_shares = np.empty(n_trees, np.intp), 0, 0, 0
    for tree in range(n_trees):
        size = 0
        for row in seen:
            if rng.random() < share and size < n:
                rows[size], labels[size], size = row, all_labels[row], size + 1
        roots[tree], n_nodes = node, node + 1
        nodes[node, _FIRST], nodes[node, _LAST] = 0, size  # until it is visited, its rows
        while node < n_nodes:
            first, last = nodes[node, _FIRST], nodes[node, _LAST]
            own_rows, own_labels = rows[first:last], labels[first:last]
            counts[0] = 0
            for label in own_labels:
                counts[0, label] += 1
            gain, split = 0.0, (_LEAF, 0.0, 0.0)
            most = 0
            for count in counts[0]:  # np.max would be slow to compile
                most = count if count > most else most
            n_others = len(own_labels) - most
            step = n_others // n_screening
            if step > 1:
                some_rows, some_labels = own_rows[::step].copy(), own_labels[::step].copy()
                gain, split = _best_split(
                    columns, some_rows, some_labels, n_candidates, rng, order, values, counts
                )
            if n_others and gain < _CLEAR_GAIN:
                gain, split = _best_split(
                    columns, own_rows, own_labels, n_candidates, rng, order, values, counts
                )
            column, threshold, right_share = split
            nodes[node, _COLUMN], thresholds[node] = column, threshold
            if column == _LEAF:
                nodes[node, _FIRST] = n_shares
                for label in range(n_classes):
                    if counts[0, label]:
                        classes[n_shares], shares[n_shares] = (
                            label,
                            counts[0, label] / len(own_rows),
                        )
                        n_shares += 1
                nodes[node, _LAST] = n_shares
            else:
                missing_side = int(rng.random() < right_share)
                n_left = _partition(
                    columns[column], threshold, missing_side, own_rows, own_labels, spare
                )
                nodes[node, _FIRST], nodes[node, _MISSING_SIDE] = n_nodes, missing_side
                nodes[n_nodes, _FIRST], nodes[n_nodes, _LAST] = first, first + n_left
                nodes[n_nodes + 1, _FIRST], nodes[n_nodes + 1, _LAST] = first + n_left, last
                n_nodes += 2
            node += 1
    return (
        nodes[:n_nodes].copy(),
        thresholds[:n_nodes].copy(),
        classes[:n_shares].copy(),
        shares[:n_shares].copy(),
        roots,
    )


@kernel()
def add_votes(trees: Trees, points: Singles, votes: Floats) -> None:
    """Add the class shares of each point's leaf in each tree."""
    nodes, thresholds, classes, shares, roots = trees
    for root in roots:
        for i in range(len(points)):
            node = np.uintp(root)
            while nodes[node, _COLUMN] != _LEAF:
                value = points[i, np.uintp(nodes[node, _COLUMN])]
                side = _side(value, thresholds[node], nodes[node, _MISSING_SIDE])
                node = np.uintp(nodes[node, _FIRST] + side)
            for entry in range(nodes[node, _FIRST], nodes[node, _LAST]):
                votes[i, classes[entry]] += shares[entry]
