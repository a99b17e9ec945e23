"""Measures of set-valued decisions, and tests that compare methods."""

from evifuse.stats._compare import Comparison, TestResult, compare
from evifuse.stats._measures import set_measures

__all__ = ["Comparison", "TestResult", "compare", "set_measures"]
