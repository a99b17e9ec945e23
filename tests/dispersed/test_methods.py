import pytest

from evifuse.dispersed.methods import NAMES, resolve_methods
from evifuse.errors import InputError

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


@pytest.mark.parametrize("name", [*NAMES, "mine.py:highest", "mine.py:stacked", "mine.py:whole"])
def test_every_name_gives_a_classifier_that_works(name):
    (method,) = resolve_methods([name]).values()
    X, y = [[x, -x] for x in range(20)], [x > 9 for x in range(20)]
    assert method.classifier(k=1).set_params(n_tables=2, random_state=0).fit(X, y).score(X, y) > 0.8
    assert method.needs_linked_rows == (name in ("network", "mine.py:stacked"))


def test_own_methods_join_the_usual_ones_unless_others_are_named():
    assert list(resolve_methods(["mine.py:highest"], ["sum", "vote"])) == ["sum", "vote", "highest"]
    assert list(resolve_methods(["borda", "mine.py:highest"], ["sum"])) == ["borda", "highest"]


def test_a_wrong_or_taken_name_is_refused():
    with pytest.raises(InputError, match="did you mean 'borda'"):
        resolve_methods(["border"])
    with pytest.raises(InputError, match="another method is called 'vote'"):
        resolve_methods(["mine.py:vote"])
