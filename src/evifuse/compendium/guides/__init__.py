"""Notebooks that teach the library."""

from evifuse.running.study import Part, Study

PART = Part("Guides", (Study("guides/masses", has_claims=False),))
