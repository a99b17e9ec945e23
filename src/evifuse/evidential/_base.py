"""What the evidential classifiers share.

Both combine, by Dempster's rule, masses on single classes and the frame. The result is fixed
by each class's *evidence*, ln(pl(class) / m(frame)), which simply adds up over the sources.
"""

from typing import Any

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.belief import Mass
from evifuse.tabular import NumericEncoder, Table, TableClassifier


class EvidentialClassifier(TableClassifier):
    scale: bool

    def predict_mass(self, X: Any) -> Mass:
        """Masses on each class and on the frame; the latter grows far from the training data.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        Mass
        """
        table = self._query_table(X)
        evidence, _ = self._evidence(self.encoder_.transform(table))
        return Mass.from_singletons(np.vstack(masses(evidence)).T, self.classes_.tolist())

    def _probabilities(self, table: Table) -> Floats:
        """The pignistic ones."""
        evidence, nearest = self._evidence(self.encoder_.transform(table))
        singles, frame = masses(evidence)
        probabilities = (singles + frame / len(singles)).T
        # In full ignorance the classes tie; a hair's breadth lets the nearest source decide.
        probabilities[np.arange(len(nearest)), nearest] += 1e-14
        return probabilities

    def _training_points(self, table: Table) -> Floats:
        self.encoder_ = NumericEncoder(scale=self.scale).fit(table)
        return self.encoder_.transform(table)

    def _evidence(self, points: Floats) -> tuple[Floats, Labels]:
        """The evidence (c, n), and the class of each point's nearest source."""
        raise NotImplementedError


def masses(evidence: Floats) -> tuple[Floats, Floats]:
    """The classes' masses (c, n) and the frame's (n,)."""
    top = evidence.max(axis=0)
    frame = np.exp(-top)
    singles = np.maximum(np.exp(evidence - top) - frame, 0)
    total = singles.sum(axis=0) + frame
    return singles / total, frame / total


def squared_error(evidence: Floats, labels: Labels) -> tuple[float, Floats]:
    """Half the mean squared error of the pignistic probabilities, and its gradient (c, n)."""
    singles, frame = masses(evidence)
    probabilities = singles + frame / len(singles)
    residual = probabilities.copy()
    residual[labels, np.arange(len(labels))] -= 1
    gradient = (singles + frame) * (residual - (residual * probabilities).sum(axis=0))
    return float((residual**2).sum()) / (2 * len(labels)), gradient / len(labels)
