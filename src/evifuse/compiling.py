"""Compile a loop with Numba."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """``njit`` without the GIL, and with its code kept on disk wherever that can be written."""

    def compiled(function: Function) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # neither the package's folder nor the user's cache is writable
            return njit(nogil=True, **options)(function)

    return compiled
