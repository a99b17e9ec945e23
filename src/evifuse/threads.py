"""Share independent blocks of rows among threads, and keep BLAS's own out of the way."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, which the controller must find)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController


def one_blas_thread() -> AbstractContextManager[Any]:
    """For many small products, on which NumPy's and SciPy's thread pools fight for the cores."""
    return _blas().limit(limits=1)


def for_blocks(
    work: Callable[[slice], object], n_rows: int, block_rows: int, *, brief: bool = False
) -> None:
    """Call ``work`` on each block; it must release the GIL to gain from threads.

    Like BLAS, this uses every core unless ``OMP_NUM_THREADS`` says otherwise. ``brief`` work
    is NumPy calls of microseconds: threads then pay only for many blocks, and larger ones.
    """
    n_threads = 1
    if n_rows > block_rows * (16 if brief else 1):
        n_threads = int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or cpu_count())
    step = block_rows * (4 if brief and n_threads > 1 else 1)
    blocks = [slice(start, start + step) for start in range(0, n_rows, step)]
    if n_threads == 1:
        for block in blocks:
            work(block)
        return
    with one_blas_thread():
        pool = ThreadPoolExecutor(n_threads)
        try:
            list(pool.map(work, blocks))
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
