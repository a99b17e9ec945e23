"""Extra trees with held-out votes.

scikit-learn's spend most of their time outside the tree on a table of a few hundred rows, and
hold rows out only by a bootstrap, which costs accuracy.
"""

import numpy as np

from evifuse.arrays import Floats, Indices, Labels
from evifuse.local._tree_kernels import Trees, add_votes, grow
from evifuse.tabular import stratified_folds
from evifuse.threads import for_blocks

_FOLDS = 10  # each tree leaves one out, and so sees nine rows in ten
_TREES_A_FOLD = 12  # a row's held-out vote; the whole forest is about the usual hundred
_MOST_ROWS = 25_000  # for one tree, which bounds time and memory; the forest still sees all
_SCREENING_ROWS = (
    128  # rows that show a clear cut in such a table, and so spare a look at the others
)
_MANY_CANDIDATES = 32  # a split tries half the columns; beyond this, only the usual root of them
_FEWEST_CANDIDATES = 3
_ROWS_A_THREAD = 2000  # fewer are not worth starting threads for


class Forest:
    """``held_out`` are the votes on the rows ``checked``, of trees that did not see them."""

    def __init__(
        self,
        points: Floats,
        labels: Labels,
        checked: Indices,
        rng: np.random.Generator,
        groups: Indices | None = None,
    ) -> None:
        self.n_classes, size = int(labels.max()) + 1, points.shape[1]
        columns = np.ascontiguousarray(points.T, dtype=np.float32)
        n_candidates = max(min(size // 2, _MANY_CANDIDATES), int(size**0.5), _FEWEST_CANDIDATES)
        n_screening = _SCREENING_ROWS if len(labels) > _MOST_ROWS else _MOST_ROWS
        folds = stratified_folds(labels, _FOLDS, rng, groups)
        by_class = np.argsort(labels, kind="stable")
        generators = rng.spawn(_FOLDS)
        self.held_out = np.zeros((len(checked), self.n_classes))
        by_fold: dict[int, Trees] = {}

        def grow_folds(block: slice) -> None:
            for fold in range(_FOLDS)[block]:
                if len(seen := by_class[folds[by_class] != fold]):
                    share = min(_MOST_ROWS / len(seen), 1.0)
                    sizes = self.n_classes, n_candidates, n_screening
                    by_fold[fold] = grow(
                        columns, seen, labels, _TREES_A_FOLD, share, *sizes, generators[fold]
                    )
                    held = folds[checked] == fold
                    self.held_out[held] = self._votes([by_fold[fold]], points[checked[held]])

        for_blocks(grow_folds, _FOLDS, 1 if len(labels) > _ROWS_A_THREAD else _FOLDS)
        self.trees = [by_fold[fold] for fold in sorted(by_fold)]

    def predict(self, points: Floats) -> Floats:
        shares = np.empty((len(points), self.n_classes))

        def work(rows: slice) -> None:
            shares[rows] = self._votes(self.trees, points[rows])

        for_blocks(work, len(points), _ROWS_A_THREAD)
        return shares

    def _votes(self, folds: list[Trees], points: Floats) -> Floats:
        votes = np.zeros((len(points), self.n_classes))
        singles = np.ascontiguousarray(points, dtype=np.float32)
        for trees in folds:
            add_votes(trees, singles, votes)
        return votes / (len(folds) * _TREES_A_FOLD)
