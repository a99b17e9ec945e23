from itertools import combinations

import numpy as np
import pandas as pd

from evifuse.report.ranks import bars, critical_difference
from evifuse.stats import compare


def test_the_diagram_never_contradicts_its_table():
    rng, n_named = np.random.default_rng(0), 0
    for _ in range(30):
        spread = rng.choice([0.2, 3], 4)
        errors = pd.DataFrame(rng.normal(rng.random(4) * 2, spread, (12, 4)), columns=list("abcd"))
        result = compare(errors)
        joined = set()
        for run in bars(result):
            ends = result.ranks[run]
            covered = result.ranks.index[result.ranks.between(ends.min(), ends.max())]
            joined |= set(combinations(covered, 2))
        alike = set(combinations(errors, 2)) - set(result.significant(corrected=True))
        assert joined <= alike
        for a, b in alike - joined:
            note, n_named = (
                critical_difference(errors).axes[0].get_xlabel().replace("\n", " "),
                n_named + 1,
            )
            assert f"{a} and {b}" in note or f"{b} and {a}" in note
    assert n_named
