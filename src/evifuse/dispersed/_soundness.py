"""Check a score file's arrays, which came from someone else."""

import numpy as np

from evifuse.dispersed._evidence import Evidence
from evifuse.local import CODE
from evifuse.sites import TableSummary

_SUM = 1e-4  # admits probabilities in single precision
_HIGHEST_OUTLIER_SCORE = 1e50  # the product rule takes its cube


def check_sound(summary: TableSummary, evidence: Evidence, for_product: bool) -> None:
    """Raise a ``ValueError`` unless a table could have given these."""
    n, p, c = len(evidence.scores), len(summary.columns), len(summary.classes)
    found = [None if a is None else (a.shape, a.dtype.kind) for a in vars(evidence).values()]
    for_product |= evidence.present is not None
    further = [((n,), "f"), ((n, p), "b")] if for_product else [None, None]
    places = None if evidence.places is None else ((n, p), "i")
    if found != [((n, c), "f"), ((p,), "b"), *further, places] or not n:
        raise ValueError("the arrays do not fit the header")
    scores = evidence.scores[~np.isnan(evidence.scores).all(axis=1)]
    sound = [
        len(summary.class_counts) == c == len(set(map(str, summary.classes))),
        all(isinstance(label, str | int | float) for label in summary.classes),
        len({column.name for column in summary.columns}) == p,
        min(summary.class_counts) > 0,
        all(column.n_present <= sum(summary.class_counts) for column in summary.columns),
        evidence.places is None or (np.abs(evidence.places.astype(int)) <= CODE).all(),
        np.isfinite(scores).all(),
        summary.templates is None or np.shape(summary.templates) == (c, c),
    ]
    if summary.probabilistic:
        sound.append((scores >= 0).all() and np.allclose(scores.sum(axis=1), 1, atol=_SUM))
    if evidence.outlier_scores is not None:
        sound.append(
            (
                (evidence.outlier_scores > 1 / _HIGHEST_OUTLIER_SCORE)
                & (evidence.outlier_scores < _HIGHEST_OUTLIER_SCORE)
            ).all()
        )
    if held := summary.held_out:
        sound.append(
            max(held.labels) < c and np.shape(np.array(held.scores, float)) == (len(held.labels), c)
        )
    if not all(sound):
        raise ValueError("no table could have given these values")
