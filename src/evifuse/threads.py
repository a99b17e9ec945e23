"""Share independent blocks of rows among threads."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from joblib import cpu_count


def for_blocks(work: Callable[[slice], object], n_rows: int, block_rows: int) -> None:
    """Call ``work`` on each block; it must release the GIL to gain from threads.

    Like BLAS, this uses every core unless ``OMP_NUM_THREADS`` says otherwise.
    """
    blocks = [slice(start, start + block_rows) for start in range(0, n_rows, max(block_rows, 1))]
    n_threads = 1
    if len(blocks) > 1:
        n_threads = int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or cpu_count())
    if n_threads == 1:
        for block in blocks:
            work(block)
        return
    pool = ThreadPoolExecutor(n_threads)
    try:
        list(pool.map(work, blocks))
    finally:
        pool.shutdown(cancel_futures=True)
