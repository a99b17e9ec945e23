"""What the tests of the commands share."""

import pytest

from evifuse.cli import main
from evifuse.datasets import load_dataset


@pytest.fixture
def cli(capsys):
    def run(line, *paths):
        main([*line.split(), *map(str, paths)])
        return capsys.readouterr()

    return run


@pytest.fixture
def wine(workspace):
    data = load_dataset("wine")
    frame = data.X.assign(kind=data.y.map({"1": "+", "2": "-1", "3": "01"})).sample(
        frac=1, random_state=0
    )
    frame[:60].iloc[:, 5:].to_csv("a.csv", index=False)
    frame[60:130].drop(columns=["hue", "proline"]).to_csv(
        "b.csv", index=False, sep=";", decimal=","
    )
    frame[130:].drop(columns="kind").to_csv("query.csv")
    return frame[130:]
