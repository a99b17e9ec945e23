import numpy as np
import pandas as pd
import pytest

from evifuse.compendium.dispersed_2021.rules import RuleChoice, rule_errors
from evifuse.dispersed import DispersedClassifier
from evifuse.errors import InputError
from evifuse.evaluation.methods import FUSIONS, resolve_methods
from evifuse.neighbors import GowerKNN
from evifuse.tasks.runner import Runner

MINE = """
from sklearn.linear_model import LogisticRegression
from evifuse.dispersed import DispersedClassifier

def highest(profiles): return profiles.max(axis=1)
def vote(profiles): return profiles.sum(axis=1)
stacked = LogisticRegression()
whole = DispersedClassifier(LogisticRegression(), fuser="borda")
"""


@pytest.fixture(autouse=True)
def mine(workspace):
    (workspace / "mine.py").write_text(MINE)


@pytest.mark.parametrize("name", [*FUSIONS, "mine.py:highest", "mine.py:stacked", "mine.py:whole"])
def test_every_name_gives_a_classifier_that_works(name):
    (method,) = resolve_methods([name]).values()
    X, y = [[x, -x] for x in range(20)], [x > 9 for x in range(20)]
    model = method.estimator(k=1)
    model.set_params(**({} if name == "federated" else {"n_tables": 2}))
    assert model.fit(X, y).score(X, y) > 0.8
    assert method.needs_linked_rows == (name in ("network", "mine.py:stacked"))


def test_own_methods_join_the_usual_ones_unless_others_are_named():
    assert list(resolve_methods(["mine.py:highest"], usual=["sum", "vote"])) == [
        "sum",
        "vote",
        "highest",
    ]
    assert list(resolve_methods(["borda", "mine.py:highest"], usual=["sum"])) == [
        "borda",
        "highest",
    ]


def test_a_wrong_or_taken_name_is_refused():
    with pytest.raises(InputError, match="did you mean 'borda'"):
        resolve_methods(["border"])
    with pytest.raises(InputError, match="another method is called 'vote'"):
        resolve_methods(["mine.py:vote"])


def test_a_rule_learns_from_rows_that_its_scores_did_not_see():
    rng, told = np.random.default_rng(0), []
    noise = pd.DataFrame({"u": rng.random(200), "y": rng.choice(["a", "c"], 200)})
    signal = pd.DataFrame({"v": np.arange(30.0), "y": np.repeat(["a", "b", "c"], 10)})

    def rule(profiles, tables):
        told.extend(tables)
        return np.nanmean(profiles, axis=1)

    model = DispersedClassifier(GowerKNN(1), fuser=rule).fit_tables([noise, signal], "y")
    model.predict(signal)
    assert (
        told[0].accuracy < 0.6 < 0.85 < told[1].accuracy
    )  # on its own rows, a 1-NN is always right
    assert told[0].class_counts[1] == 0
    assert np.isnan(told[0].scores[:, 1]).all()
    assert set(told[0].labels) == {0, 2}


def test_the_default_and_a_learning_rule_join_the_papers_table(workspace):
    (workspace / "mine.py").write_text("def same(profiles, tables): return profiles.sum(axis=1)")
    grid = RuleChoice(datasets="vehicle", n_tables=3, methods="default,sum,mine.py:same")
    errors = rule_errors(grid, Runner(1)).set_index("method")["e_one"]
    assert errors["default"] < errors["sum"] == errors["same"]
