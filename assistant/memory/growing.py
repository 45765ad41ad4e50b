"""An array to which rows can be added at a cost that, on average, does not depend on its length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """`array` itself, or a copy of twice the length needed. New rows are zeros, and take no memory until written."""
    if rows <= len(array):
        return array
    grown = np.zeros((2 * rows, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
