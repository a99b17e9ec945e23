"""Notebooks that teach the library."""

from evifuse.running.study import Part, Study

PART = Part(
    "Guides",
    (
        Study("guides/own_method", seconds=15, has_claims=False),
        Study("guides/federated", seconds=5, has_claims=False),
        Study("guides/masses", has_claims=False),
    ),
)
