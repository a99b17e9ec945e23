"""Fit the joint model to one site, whose class shares may be far from the others'."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from evifuse.arrays import Floats, Labels
from evifuse.federated._ridges import JointModel
from evifuse.local import RidgeBayes, visit_weights
from evifuse.sites import Part
from evifuse.tabular import Table

# A small site stays near these weights of the joint model and its own. The penalties are on the
# summed log loss: for the weights' total, for their difference, and for each class's offset.
_USUAL_WEIGHTS = np.array([0.55, 0.45])
_TOTAL_PENALTY, _DIFFERENCE_PENALTY, _OFFSET_PENALTY = 8.0, 2.0, 1.5
_TINY = 1e-12  # keeps logarithms finite


class Adaptation:
    """A logistic regression on the log probabilities of the joint model and the site's own.

    It is fitted to held-out predictions for the site's rows. ``took_part`` says that those rows
    were in the sums, so that their classes must be taken out of the joint model's predictions.
    """

    def __init__(self, joint: JointModel, part: Part, *, took_part: bool) -> None:
        table, labels, encoding = part.table, joint.encoding.labels(part), joint.encoding
        people = np.bincount(labels, visit_weights(table.groups, len(table)), len(joint.prior))
        self.schema, self.people = table.schema, people.sum()
        self.prior = (people + joint.prior) / (self.people + 1)
        self.own = RidgeBayes().fit(table, labels)
        checked, labels = table.take(self.own.checked_), labels[self.own.checked_]
        points = encoding.points(encoding.conformed(checked))
        predicted = joint.probabilities(points, labels if took_part else None)
        self.weights, self.offsets = _stacked(
            self._logs(predicted, self._padded(self.own.held_out_)),
            labels,
            visit_weights(checked.groups, len(checked)),
        )

    def own_probabilities(self, own_columns: Table) -> Floats:
        return self._padded(self.own.predict_proba(own_columns))

    def combined(self, joint: Floats, own: Floats) -> Floats:
        return softmax(np.tensordot(self.weights, self._logs(joint, own), 1) + self.offsets, axis=1)

    def _logs(self, joint: Floats, own: Floats) -> Floats:
        """The joint model counts as one more person here, so that a class which the site has
        never seen can still be named."""
        return np.log(np.stack([joint, own + joint / self.people]) + _TINY)

    def _padded(self, own: Floats) -> Floats:
        padded = np.zeros((len(own), len(self.prior)))
        padded[:, self.own.classes_] = own
        return padded


def _stacked(logs: Floats, labels: Labels, counts: Floats) -> tuple[Floats, Floats]:
    """The two weights, which are never negative, and the classes' offsets."""
    n_classes = logs.shape[2]
    truth, usual = np.eye(n_classes)[labels], np.append(_USUAL_WEIGHTS, np.zeros(n_classes))
    penalty = _OFFSET_PENALTY * np.eye(len(usual))
    penalty[:2, :2] = _TOTAL_PENALTY + _DIFFERENCE_PENALTY * np.array([[1, -1], [-1, 1]])

    def loss(found: Floats) -> tuple[float, Floats]:
        predicted = log_softmax(np.tensordot(found[:2], logs, 1) + found[2:], axis=1)
        errors, pull = (np.exp(predicted) - truth) * counts[:, None], penalty @ (found - usual)
        gradient = np.append((errors * logs).sum(axis=(1, 2)), errors.sum(axis=0))
        return (found - usual) @ pull - counts @ (predicted * truth).sum(
            axis=1
        ), gradient + 2 * pull

    bounds = [(0, None)] * 2 + [(None, None)] * n_classes
    found = minimize(loss, usual, jac=True, bounds=bounds, tol=_TINY).x
    return found[:2], found[2:]
