"""Share independent blocks of rows among threads, and keep BLAS's own out of the way."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, which the controller must find)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController, threadpool_limits

_MANY_BLOCKS, _TURNS = 32, 2  # of brief work: worth starting threads for; and a thread's turns
_ONE_THREAD: ContextVar[bool] = ContextVar("one_thread", default=False)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep ``for_blocks``, BLAS and OpenMP to the calling thread."""
    token = _ONE_THREAD.set(True)
    try:
        with threadpool_limits(1):
            yield
    finally:
        _ONE_THREAD.reset(token)


def one_blas_thread() -> AbstractContextManager[Any]:
    """For many small products, on which NumPy's and SciPy's thread pools fight for the cores."""
    return _blas().limit(limits=1)


def for_blocks(
    work: Callable[[slice], object], n_rows: int, block_rows: int, *, brief: bool = False
) -> None:
    """Call ``work`` on each block; it must release the GIL to gain from threads.

    Like BLAS, this uses every core unless ``OMP_NUM_THREADS`` says otherwise. A ``brief`` block
    takes microseconds: threads then pay only for many blocks, and take several at a time.
    """
    n_threads = 1
    if n_rows > block_rows * (_MANY_BLOCKS if brief else 1) and not _ONE_THREAD.get():
        n_threads = int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or cpu_count())
    blocks = [slice(start, start + block_rows) for start in range(0, n_rows, block_rows)]

    def take_in_turn(some: list[slice]) -> None:
        for block in some:
            work(block)

    if n_threads == 1:
        return take_in_turn(blocks)
    size = -(-len(blocks) // (_TURNS * n_threads)) if brief else 1
    with one_blas_thread():
        pool = ThreadPoolExecutor(n_threads)
        try:
            list(
                pool.map(take_in_turn, (blocks[i : i + size] for i in range(0, len(blocks), size)))
            )
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
