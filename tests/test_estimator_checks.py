from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from evifuse.cluster import FuzzyCMeans
from evifuse.credal import CredalFusion
from evifuse.dispersed import DispersedClassifier, RidgeBayes
from evifuse.evidential import EvidentialKNN, EvidentialNetwork
from evifuse.federated import FederatedClassifier
from evifuse.fusion import NetworkFuser
from evifuse.neighbors import GowerKNN
from evifuse.tabular import NumericEncoder


@parametrize_with_checks(
    [
        GowerKNN(),
        NumericEncoder(scale=True),
        NetworkFuser(),
        FuzzyCMeans(),
        EvidentialKNN(),
        EvidentialNetwork(),
        CredalFusion(n_partitions=40),
        CredalFusion(LogisticRegression(), mechanism="2012", clusterer="kmeans"),
        CredalFusion(LogisticRegression(), mechanism="2017"),
        DispersedClassifier(),
        RidgeBayes(),
        FederatedClassifier(),
        DispersedClassifier(LogisticRegression(), fuser="evidence", n_tables=2),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
