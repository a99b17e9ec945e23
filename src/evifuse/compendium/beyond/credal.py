"""``CredalFusion`` on the 2017 paper's data and classifiers, and which part earns what."""

from typing import Any, ClassVar, Self

import pandas as pd
from pydantic import PositiveInt
from sklearn.dummy import DummyClassifier

from evifuse.compendium.beyond.benchmark.grids import LabelsGrid
from evifuse.compendium.credal_2017.protocol import CLASSIFIERS, TABLE_2_DATA, Trials
from evifuse.credal import CredalFusion
from evifuse.evaluation import Result
from evifuse.evaluation.label_rivals import on_scaled_numbers
from evifuse.local import RidgeBayes
from evifuse.report.tables import wide
from evifuse.running.parameters import Labelled, Share
from evifuse.tasks.runner import Runner


class WithoutUnlabelled(CredalFusion):
    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        return super().fit(X, y)


ABLATION = {
    "fused": CredalFusion(),
    "without unlabelled rows": WithoutUnlabelled(),
    "without the classifier": CredalFusion(DummyClassifier()),
    "without the clustering": RidgeBayes(),
}


class RepairGrid(LabelsGrid):
    QUICK: ClassVar[dict[str, Any]] = {
        "repeats": 1,
        "datasets": ("iris", "wine"),
        "classifiers": ("knn", "tree"),
    }

    datasets: Labelled = TABLE_2_DATA
    classifiers: Labelled = tuple(CLASSIFIERS)
    noise_share: Share = 0.55
    repeats: PositiveInt | None = 1
    max_rows: int = Trials.MAX_ROWS

    def ablation(self, runner: Runner) -> Result:
        return self.run(runner, ABLATION)

    def gains(self, runner: Runner) -> pd.DataFrame:
        """The accuracy of each classifier, alone and fused, under the first corruption."""
        paper, methods = Trials(classifiers=self.classifiers), {}
        for label, method in paper.resolved().items():
            model = method.load() if method.is_own else CLASSIFIERS[method.thing](paper)
            methods[f"alone {label}"] = on_scaled_numbers(model)
            methods[f"fused {label}"] = CredalFusion(on_scaled_numbers(model))
        scores = self.run(runner, methods, 1).scores.eval("accuracy = 100 - 100 * error")
        scores[["method", "classifier"]] = scores["method"].str.split(" ", n=1, expand=True)
        table = wide(scores, ["dataset", "classifier"], "method", "accuracy")
        return table.assign(gain=table["fused"] - table["alone"]).reset_index()
