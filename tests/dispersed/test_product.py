import numpy as np
from numpy.testing import assert_allclose

from evifuse.dispersed._product import _OFFSET_PENALTY, _class_effects


def test_the_class_effects_are_the_weighted_least_squares_solution():
    rng = np.random.default_rng(0)
    values, weights = rng.normal(size=(3, 5)), rng.random((3, 5)) * (rng.random((3, 5)) < 0.7)
    weights[0] += 0.1
    cells = np.hstack([np.tile(np.eye(5), (3, 1)), np.repeat(np.eye(3), 5, axis=0)])
    anchors = np.hstack([np.zeros((3, 5)), np.eye(3)])
    roots = np.sqrt(np.append(weights, _OFFSET_PENALTY * weights.sum(axis=1)))
    design, wanted = np.vstack([cells, anchors]), np.append(values, np.zeros(3))
    expected = np.linalg.lstsq(design * roots[:, None], wanted * roots)[0][:5]
    assert_allclose(_class_effects(values[None], weights[None])[0], expected)
