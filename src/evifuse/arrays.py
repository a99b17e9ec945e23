"""The kinds of array that the signatures name."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
"""Positions, such as of rows or columns."""
Labels = NDArray[np.intp]
"""Each object's class, as its position among the classes."""
