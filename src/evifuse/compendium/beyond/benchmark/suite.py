"""Which evaluation data sets are less independent than they look, and the means without them."""

import pandas as pd

from evifuse.datasets import load_dataset, suite
from evifuse.evaluation import Result
from evifuse.report.output import Shown, in_words, say

_GENERATED = ("kr_vs_k", "led7digit", "monk_2", "nursery", "tic_tac_toe")
_RELATIVES = {"ecoli": "yeast", "kr_vs_k": "chess", "nursery": "car"}  # of development data
_MANY_REPEATS = 0.25  # of the rows


def repeated_rows() -> pd.Series:
    """The share of rows whose attributes repeat an earlier one's, where it is large."""
    shares = {
        name: load_dataset(path).X.duplicated().mean() for name, path in suite("evaluation").items()
    }
    return pd.Series(shares).loc[lambda share: share > _MANY_REPEATS]


def caveats() -> Shown:
    repeats = [f"{name} ({share:.0%})" for name, share in repeated_rows().items()]
    relatives = [f"{name} (of {other})" for name, other in _RELATIVES.items()]
    return say(
        f"Many rows repeat an earlier one in {in_words(repeats)}, so a test object is often in "
        f"the training data too. The rows of {in_words(_GENERATED)} are generated or enumerated, "
        f"and not observed. Some are relatives of development data sets: {in_words(relatives)}."
    )


def means_without(result: Result) -> pd.DataFrame:
    """Each method's mean error on all the data sets, and on those that have none of these flaws."""
    errors = result.cases()
    others = errors.drop([*_GENERATED, *_RELATIVES, *repeated_rows().index])
    means = {f"all {len(errors)}": errors.mean(), f"the other {len(others)}": others.mean()}
    return pd.DataFrame(means).rename_axis("method").reset_index()
