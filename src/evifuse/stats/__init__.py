"""Measures of set-valued decisions, and tests that compare methods."""

from evifuse.stats._compare import Comparison, TestResult, compare, wilcoxon
from evifuse.stats._measures import set_measures
from evifuse.stats._resplits import ResplitComparison, compare_resplits

__all__ = [
    "Comparison",
    "ResplitComparison",
    "TestResult",
    "compare",
    "compare_resplits",
    "set_measures",
    "wilcoxon",
]
