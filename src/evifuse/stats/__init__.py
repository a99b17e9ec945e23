"""Measures of decisions and probabilities, and tests that compare methods."""

from evifuse.stats._compare import Comparison, TestResult, compare, holm, holm_level, wilcoxon
from evifuse.stats._intervals import at_least_wilson, mean_interval, mean_test, share_interval
from evifuse.stats._measures import set_measures
from evifuse.stats._probabilities import auc, bands, log_loss, most_probable
from evifuse.stats._resplits import ResplitComparison, compare_bootstrap, compare_resplits

__all__ = [
    "Comparison",
    "ResplitComparison",
    "TestResult",
    "at_least_wilson",
    "auc",
    "bands",
    "compare",
    "compare_bootstrap",
    "compare_resplits",
    "holm",
    "holm_level",
    "log_loss",
    "mean_interval",
    "mean_test",
    "most_probable",
    "set_measures",
    "share_interval",
    "wilcoxon",
]
