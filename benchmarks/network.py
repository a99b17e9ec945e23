"""The network grid against Keras's ``model.fit`` and scikit-learn's ``MLPClassifier``.

The sample has one width from each of the 20 cases, a seventh of the grid. We train all 30
networks of each, compilation included. A baseline trains one and is charged for 30.
"""

import math
import os
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor

from evifuse.compendium.dispersed_2021.network import NetworkGrid
from evifuse.compendium.dispersed_2021.network_task import cost, held_out_outputs
from evifuse.tasks.runner import Task

Timed = tuple[float, float]
"""The seconds for a task's 30 networks, and the held-out error in its first fold."""

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PJRT_NPROC"), "1")


def ours(task: Task) -> Timed:
    started = time.perf_counter()
    wrong = held_out_outputs(**task)[0].argmax(axis=1) != task["labels"]
    return time.perf_counter() - started, wrong[task["folds"][0] == 0].mean()


def keras_fit(task: Task) -> Timed:
    os.environ["KERAS_BACKEND"] = "jax"
    import keras

    def fit(X: Any, y: Any, shape: tuple[int, int, int], epochs: int) -> Callable[[Any], Any]:
        keras.utils.set_random_seed(0)
        layers = keras.layers.Dense(shape[1], "relu"), keras.layers.Dense(shape[2], "softmax")
        model = keras.Sequential([keras.Input(shape[:1]), *layers])
        model.compile(optimizer="adam", loss="categorical_crossentropy")
        model.fit(X, np.eye(shape[2])[y], batch_size=32, epochs=epochs, verbose=0)
        return lambda rows: np.argmax(model(rows), axis=1)

    return _baseline(task, fit)


def mlp_classifier(task: Task) -> Timed:
    from sklearn.neural_network import MLPClassifier

    def fit(X: Any, y: Any, shape: tuple[int, int, int], epochs: int) -> Callable[[Any], Any]:
        warnings.simplefilter("ignore")  # it is not meant to converge
        options = {"batch_size": 32, "alpha": 0, "n_iter_no_change": epochs, "random_state": 0}
        return MLPClassifier([shape[1]], max_iter=epochs, **options).fit(X, y).predict

    return _baseline(task, fit)


def _baseline(task: Task, fit: Callable[..., Any]) -> Timed:
    labels, settings, held = task["labels"], task["settings"], task["folds"][0] == 0
    X = np.nan_to_num(task["profiles"].reshape(len(labels), -1)).astype(np.float32)
    shape = (X.shape[1], round(settings["hidden_ratio"] * X.shape[1]), task["profiles"].shape[2])
    epochs = round(settings["n_updates"] / math.ceil((~held).sum() / 32))
    started = time.perf_counter()
    predicted = fit(X[~held], labels[~held], shape, epochs)(X[held])
    return 30 * (time.perf_counter() - started), (predicted != labels[held]).mean()


def measure() -> list[dict[str, str]]:
    warnings.filterwarnings("ignore", "A worker stopped")
    grid = NetworkGrid()
    tasks = [
        grid.tasks(case, [{"hidden_ratio": grid.hidden_ratios[3 * number % 7]}])[0]
        for number, case in enumerate(grid.cases())
    ]
    tasks.sort(key=cost, reverse=True)
    rows = []
    for workers in (1, 2):
        found = {}
        for contender in (ours, mlp_classifier, keras_fit):
            with ProcessPoolExecutor(workers, env=os.environ | ONE_THREAD) as pool:
                seconds, errors = np.transpose(list(pool.map(contender, tasks)))
            found[contender] = seconds.sum() / workers, errors.mean()
        for name, peer in (("`MLPClassifier`", mlp_classifier), ("`model.fit`", keras_fit)):
            (our_time, our_error), (time_taken, error) = found[ours], found[peer]
            if abs(our_error - error) > 0.05:
                raise AssertionError(f"{name} reached {error:.3f}, and we {our_error:.3f}")
            rows.append(
                {
                    "Peer": name,
                    "Cores": str(workers),
                    "Peer's time": f"{time_taken:,.0f} s",
                    "Ours": f"{our_time:.0f} s",
                    "Ratio": f"**{time_taken / our_time:.1f}×**",
                    "Error, peer / ours": f"{error:.3f} / {our_error:.3f}",
                }
            )
    return rows
