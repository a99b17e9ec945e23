"""Grow and descend one extremely randomised tree (Geurts, Ernst and Wehenkel 2006).

A tree is a table of nodes, a threshold for each, and a list of the leaves' class shares.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from evifuse.arrays import Floats, Indices, Labels, Singles

Tree = tuple[NDArray[np.int32], Singles, NDArray[np.int32], Singles]

# A branch holds its column, its left child (the right one follows), and the side that gaps
# take. A leaf holds _LEAF, and where its classes begin and end in the list.
_COLUMN, _FIRST, _LAST = 0, 1, 2
_GAP_SIDE = _LAST
_LEAF = -1
_MISSING = 2  # the row of counts after the left side's and the right's


@njit(inline="always")
def _side(value: Any, threshold: Any, gap_side: int) -> int:
    return gap_side if value != value else int(value > threshold)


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


@njit(cache=True, nogil=True, error_model="numpy")
def _best_split(
    columns: Singles,
    rows: Indices,
    labels: Labels,
    n_candidates: int,
    rng: np.random.Generator,
    order: Indices,
    values: Singles,
    counts: NDArray[np.int64],
) -> tuple[int, float, float]:
    """Of random cuts in random columns, the best: column, threshold and right share.

    The last three arguments are working space.
    """
    best_gain, best, tried = -1.0, (_LEAF, np.float32(0), 0.0), 0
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
        counts[:] = 0
        for i in range(len(rows)):
            side = np.uintp(_side(values[i], threshold, _MISSING))
            counts[side][np.uintp(labels[i])] += 1
        gain, share = _gain(counts)
        if gain > best_gain:
            best_gain, best = gain, (order[position], threshold, share)
        tried += 1
        if tried == n_candidates:
            break
    return best  # type: ignore[return-value]


@njit(cache=True, nogil=True, error_model="numpy")
def grow(
    columns: Singles,
    rows: Indices,
    labels: Labels,
    n_classes: int,
    n_candidates: int,
    rng: np.random.Generator,
) -> Tree:
    """Split until the leaves are pure. ``rows``, and their ``labels``, are reordered.

    Gaps take one side, drawn by the sides' sizes, so a forest averages over what they might be.
    """
    n = len(rows)
    nodes, thresholds = np.empty((2 * n, 3), np.int32), np.zeros(2 * n, np.float32)
    classes, shares = np.empty(n, np.int32), np.empty(n, np.float32)
    order, values = np.arange(len(columns)), np.empty(n, np.float32)
    counts = np.zeros((3, n_classes), np.int64)  # left, right and missing
    nodes[0, _FIRST], nodes[0, _LAST] = 0, n  # until it is visited, a node holds its rows
    node, n_nodes, n_shares = 0, 1, 0
    while node < n_nodes:
        first, last = nodes[node, _FIRST], nodes[node, _LAST]
        own_rows, own_labels = rows[first:last], labels[first:last]
        counts[0] = 0
        for label in own_labels:
            counts[0, label] += 1
        column, threshold, right_share = _LEAF, 0.0, 0.0
        if counts[0, own_labels[0]] < len(own_labels):
            column, threshold, right_share = _best_split(
                columns, own_rows, own_labels, n_candidates, rng, order, values, counts
            )
        nodes[node, _COLUMN], thresholds[node] = column, threshold
        if column == _LEAF:
            nodes[node, _FIRST] = n_shares
            for label in range(n_classes):
                if counts[0, label]:
                    classes[n_shares], shares[n_shares] = label, counts[0, label] / len(own_rows)
                    n_shares += 1
            nodes[node, _LAST] = n_shares
        else:
            gap_side, n_left = int(rng.random() < right_share), 0
            for i in range(len(own_rows)):
                side = _side(columns[column, own_rows[i]], threshold, gap_side)
                own_rows[i], own_rows[n_left] = own_rows[n_left], own_rows[i]
                own_labels[i], own_labels[n_left] = own_labels[n_left], own_labels[i]
                n_left += 1 - side
            nodes[node, _FIRST], nodes[node, _GAP_SIDE] = n_nodes, gap_side
            nodes[n_nodes, _FIRST], nodes[n_nodes, _LAST] = first, first + n_left
            nodes[n_nodes + 1, _FIRST], nodes[n_nodes + 1, _LAST] = first + n_left, last
            n_nodes += 2
        node += 1
    return (
        nodes[:n_nodes].copy(),
        thresholds[:n_nodes].copy(),
        classes[:n_shares].copy(),
        shares[:n_shares].copy(),
    )


@njit(cache=True, nogil=True)
def add_votes(tree: Tree, points: Singles, votes: Floats) -> None:
    """Add the class shares of each point's leaf."""
    nodes, thresholds, classes, shares = tree
    for i in range(len(points)):
        node = np.uintp(0)
        while nodes[node, _COLUMN] != _LEAF:
            value = points[i, np.uintp(nodes[node, _COLUMN])]
            side = _side(value, thresholds[node], nodes[node, _GAP_SIDE])
            node = np.uintp(nodes[node, _FIRST] + side)
        for entry in range(nodes[node, _FIRST], nodes[node, _LAST]):
            votes[i, classes[entry]] += shares[entry]
