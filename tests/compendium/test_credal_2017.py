from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from evifuse.compendium.credal_2017 import audit, tables
from evifuse.compendium.credal_2017.printed import PRINTED
from evifuse.compendium.credal_2017.protocol import Trial
from evifuse.credal import settled


@pytest.mark.parametrize("grid", [tables.CleanGrid, tables.MissingGrid, tables.NoiseGrid])
def test_shuffled_test_labels_change_no_prediction(grid, monkeypatch):
    made, predictions = [], tables.Fusion.predictions

    def recording(*arguments):
        made.append(predictions(*arguments))
        return made[-1]

    monkeypatch.setattr(tables.Fusion, "predictions", recording)
    for task in grid(datasets="wine", repeats=1, levels=0.55).tasks():
        trial = task["trial"]
        train, test = trial.rows()
        y = trial.data.y.copy()
        y[test] = np.random.default_rng(0).permutation(y[test].tolist())
        with monkeypatch.context() as patch:
            patch.setattr(Trial, "rows", lambda self, rows=(train, test): rows)
            honest = tables.score_trial(**task)
            shuffled = tables.score_trial(
                replace(trial, data=replace(trial.data, y=y)), task["fusion"]
            )
        assert honest != shuffled
        for cell, labels in made[-2].items():
            assert_array_equal(made[-1][cell], labels)


def test_the_printed_cells_fall_into_the_known_groups():
    cells = audit.explain_printed(PRINTED.table(2))
    assert audit.count_explanations(cells).iloc[-1].tolist() == ["all", 81, 18, 8, 12, 28]
    assert cells["differs_by_clusterer"].sum() == 3 * 10


def test_a_tie_goes_to_the_classifier_or_else_to_the_class_that_it_gives_most():
    said = np.array([[0.2, 0.4, 0.4 + 1e-15], [0.2, 0.4 + 1e-15, 0.4], [0.2, 0.3, 0.5]])
    shares = np.array([0.1, 0.6, 0.3])
    assert settled(said, np.array([0, 2, 1]), shares).argmax(axis=1).tolist() == [1, 2, 2]
