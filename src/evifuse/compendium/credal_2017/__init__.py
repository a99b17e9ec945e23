"""Karem, Dhibi, Martin and Bouhlel (2017): a classifier fused with a clustering."""

from evifuse.compendium.credal_2017.noise import NOISE_DATA
from evifuse.running.study import NOTEBOOKS, Part, Study


def _like_table_4(number: int, seconds: float) -> Study:
    return Study(
        f"credal/table_{number}",
        seconds=seconds,
        source=NOTEBOOKS / "credal" / "table_4.ipynb",
        title=f"2017, Table {number}: noise on {NOISE_DATA[number]}",
        values={"table": number, "datasets": NOISE_DATA[number]},
    )


PART = Part(
    "2017: credal fusion",
    introduction="Belief functions fuse a classifier with a clustering: Karem, Dhibi, Martin and "
    "Bouhlel, IJECE 7(2):1071–1087. We have not seen the authors' code, and our copy stops after "
    "Table 2.",
    studies=(
        Study("credal/table_1"),
        Study("credal/table_2", seconds=20),
        Study("credal/table_3", seconds=10),
        Study("credal/table_4", seconds=10),
        _like_table_4(5, seconds=20),
        _like_table_4(6, seconds=70),
        _like_table_4(7, seconds=10),
        _like_table_4(8, seconds=20),
        _like_table_4(9, seconds=20),
        Study("credal/audit", seconds=20),
    ),
)
