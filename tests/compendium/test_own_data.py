import numpy as np
import pandas as pd
import pytest

from evifuse.compendium.own_data.resplits import ResplitGrid, prepare, resplit


@pytest.mark.parametrize("n_files", [1, 2])
def test_a_patients_rows_stay_on_one_side(n_files):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(40), 4)
    visits = pd.DataFrame(
        {"record_id": patient, "trait": patient + 0.5, "y": rng.integers(2, size=40)[patient]}
    )
    files = [f"{i}.csv" for i in range(n_files)]
    for i, file in enumerate(files):
        visits[i::n_files].to_csv(file, index=False)
    sources = prepare(ResplitGrid(files=files, target="y"))
    train, test = (
        set(pd.concat(side)["trait"])
        for side in resplit(sources.tables, "y", sources.groups, 0.3, 0, 0)
    )
    assert (len(train), len(test), train & test) == (28, 12, set())
