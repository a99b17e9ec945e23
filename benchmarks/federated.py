"""The federated model's fit and predict, beside a vote of extra trees on the same tables."""

from benchmarks.defaults import WORK, beside_the_vote


def measure() -> list[dict[str, str]]:
    return [beside_the_vote(work, "federated") for work in list(WORK)[:2]]
