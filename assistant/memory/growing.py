"""Grows an array so that the average cost of adding a row does not depend on the array's length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """Returns `array` if it has at least `rows` rows, or else a copy of twice the length needed.

    New rows are zeros, and take no RAM until they are written.
    """
    if rows <= len(array):
        return array
    grown = np.zeros((2 * rows, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
