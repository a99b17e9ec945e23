"""5,456 × 24 points, 4 clusters, exactly 100 iterations; the answer is the sorted centres."""

from collections.abc import Callable
from typing import Any

import numpy as np


def data(scale: float) -> tuple[Any, ...]:
    rng, n = np.random.default_rng(0), round(5456 * scale)
    return (rng.normal(rng.normal(0, 2, (4, 24))[rng.integers(4, size=n)]),)


def ours(X: Any) -> Callable[[], Any]:
    from evifuse.cluster import FuzzyCMeans

    model = FuzzyCMeans(4, max_iter=100, tol=0, random_state=0)
    return lambda: np.sort(model.fit(X).cluster_centers_, axis=0)


def peers(X: Any) -> dict[str, Callable[[], Any]]:
    from fcmeans import FCM
    from skfuzzy import cmeans

    def fuzzy_c_means() -> Any:
        model = FCM(n_clusters=4, max_iter=100, random_state=0)
        model.error = -1
        model.fit(X)
        return np.sort(model.centers, axis=0)

    def scikit_fuzzy() -> Any:
        return np.sort(cmeans(X.T, 4, 2, error=-1, maxiter=100, seed=0)[0], axis=0)

    return {"fuzzy-c-means": fuzzy_c_means, "scikit-fuzzy": scikit_fuzzy}
