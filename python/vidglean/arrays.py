"""Short names for the types of arrays, and a join on sorted keys."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Image = NDArray[Any]
"""uint8: (height, width, 3) in BGR order, or (height, width) where it says grey."""
type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]


def look_up(keys: Ints, values: Array, wanted: Ints, missing: float) -> Array:
    """The value of each wanted key, or `missing`. The keys are sorted."""
    result = np.full((len(wanted), *values.shape[1:]), missing, values.dtype)
    if len(keys):
        place = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        found = keys[place] == wanted
        result[found] = values[place[found]]
    return result
