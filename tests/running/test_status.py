import pytest

from evifuse.running.status import Tracker
from evifuse.tasks.progress import BatchState


@pytest.fixture
def after_a_minute():
    times = iter([0, *[60] * 9])
    return Tracker({"long": 300, "short": 100, "last": 100}, clock=lambda: next(times))


def test_the_estimate_covers_notebooks_that_have_not_started(after_a_minute):
    assert after_a_minute.status().seconds_left is None
    after_a_minute.hear("long", BatchState("fits", 9, 0, cost=6, cached=0))
    after_a_minute.hear("long", BatchState("fits", 9, 1, cost=6, cached=0, computed=2))
    status = after_a_minute.status()
    assert status.batches == ["long, fits: 1/9"]
    assert (status.share_done, status.seconds_left) == pytest.approx((0.2, 240))


def test_cached_tasks_are_neither_speed_nor_work(after_a_minute):
    after_a_minute.hear("long", BatchState("fits", 9, 9, cost=6, cached=6))
    assert after_a_minute.status().seconds_left is None
    after_a_minute.hear("short", BatchState("fits", 4, 4, cost=4, cached=2, computed=2))
    assert after_a_minute.status().seconds_left == pytest.approx(120)


def test_many_cheap_tasks_do_not_outweigh_dear_ones_of_their_kind(after_a_minute):
    after_a_minute.hear("long", BatchState("fits", 2, 2, cost=9, cached=0, computed=9))
    after_a_minute.hear("long", BatchState("fits", 50, 0, cost=3, cached=0))
    assert after_a_minute.status().share_done == pytest.approx(0.75 * 300 / 500)
