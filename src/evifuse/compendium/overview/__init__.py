"""The first page: what held, from the results of all the other studies."""

from evifuse.running.study import Part, Study

PART = Part("Findings", (Study("start_here", after=("*",), has_claims=False),))
