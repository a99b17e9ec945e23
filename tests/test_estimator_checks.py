from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from evifuse.dispersed import DispersedClassifier
from evifuse.fusion import NetworkFuser
from evifuse.neighbors import GowerKNN
from evifuse.tabular import NumericEncoder


@parametrize_with_checks(
    [
        GowerKNN(),
        NumericEncoder(scale=True),
        NetworkFuser(),
        DispersedClassifier(),
        DispersedClassifier(LogisticRegression(), fuser="evidence", n_tables=2),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
