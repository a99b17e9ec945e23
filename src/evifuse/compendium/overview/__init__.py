"""The article and the scorecard, from the results of all the other studies."""

from evifuse.running.study import Part, Study

PART = Part(
    "Read first",
    tuple(Study(name, after=("*/*",), has_claims=False) for name in ("article", "start_here")),
)
