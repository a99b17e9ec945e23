"""Przybyła-Kasperek and Marfo (2021): a network fuses k-NN scores from independent tables."""

from evifuse.running.study import Part, Study

PART = Part(
    "2021: dispersed tables",
    introduction="A neural network fuses k-NN predictions from independent tables: "
    "Przybyła-Kasperek and Marfo, Entropy 23(12):1568. The error e_one counts a tie as wrong; "
    "e forgives a tie that holds the true class.",
    studies=(
        Study("dispersed/table_1"),
        Study("dispersed/table_2", seconds=400),
        Study("dispersed/table_3", seconds=30),
        Study("dispersed/table_4", after=("dispersed/table_2", "dispersed/table_3")),
    ),
)
