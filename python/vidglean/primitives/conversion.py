"""Turns what callers pass into the exact arrays that the core takes, or refuses it."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from vidglean import _core
from vidglean.arrays import Array
from vidglean.errors import InputError

PIXEL_TYPES = (np.uint8, np.uint16, np.float32)
INT32_MAX = 2**31 - 1


def packed(array: ArrayLike, dtype: DTypeLike) -> Array:
    """The array in C order, aligned and in native byte order; a copy only if it must be."""
    result = np.asarray(array, dtype, order="C")
    return result if result.flags.aligned else result.copy()


def lossless(array: Array, dtype: DTypeLike) -> Array | None:
    """The packed array as `dtype`, or None if that would change a value."""
    if array.dtype.kind not in "biuf":
        return None
    if array.dtype == dtype:
        return packed(array, dtype)
    with np.errstate(invalid="ignore", over="ignore"):
        converted = packed(array, dtype)
        # Comparing both ways also catches what wraps around, or rounds in the comparison.
        if np.array_equal(converted, array) and np.array_equal(
            converted.astype(array.dtype), array
        ):
            return converted
    return None


def whole_numbers(name: str, values: ArrayLike, dtype: Any, columns: int | None = None) -> Array:
    """A list of integers, or a table with `columns` of them."""
    array = table(name, values, columns)
    converted = lossless(array, dtype)
    if converted is None:
        raise InputError(f"{name} must be whole numbers that fit {np.dtype(dtype).name}")
    return converted


def table(name: str, values: ArrayLike, columns: int | None = None) -> Array:
    """A list of numbers, or a table with `columns` of them."""
    array = np.asarray(values)
    row_shape = () if columns is None else (columns,)
    if array.shape == (0,):
        return np.empty((0, *row_shape))
    if array.ndim == 0 or array.shape[1:] != row_shape:
        raise InputError(f"{name} must have the shape (n, {columns or ''}), not {array.shape}")
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be numbers, not {array.dtype}")
    return array


def integer(name: str, value: int, least: int, most: int = INT32_MAX) -> int:
    if not least <= operator.index(value) <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def grey_levels(image: ArrayLike, connectivity: int | None) -> tuple[Array, int]:
    """An image or volume as one of `PIXEL_TYPES`, and its connectivity."""
    if type(image) is not np.ndarray and np.ma.is_masked(image):
        raise InputError("the image has masked pixels: give them a level with filled() first")
    array = np.asarray(image)
    if array.ndim not in (2, 3):
        raise InputError(f"an image has 2 dimensions and a volume 3; the shape is {array.shape}")
    if not 0 < array.size <= _core.MAX_PIXELS:
        raise InputError(f"an image has 1 to {_core.MAX_PIXELS:,} pixels, not {array.size:,}")
    allowed = (4, 8) if array.ndim == 2 else (6, 26)
    if array.ndim == 3 and array.shape[2] in (3, 4) and connectivity not in allowed:
        raise InputError(
            f"the shape {array.shape} looks like a colour image: convert it to grey, "
            "or pass connectivity=6 or 26 if it is a volume"
        )
    if connectivity is not None and connectivity not in allowed:
        raise InputError(
            f"connectivity must be {allowed[0]} or {allowed[1]} in {array.ndim}-D, "
            f"not {connectivity}"
        )
    if array.dtype.kind == "f" and np.isnan(array.min()):
        raise InputError("the image holds NaN")

    own_type = [dtype for dtype in PIXEL_TYPES if array.dtype.type is dtype]
    for dtype in own_type or ([np.float32] if array.dtype.kind == "f" else PIXEL_TYPES):
        if (converted := lossless(array, dtype)) is not None:
            return converted, connectivity or allowed[0]
    raise InputError(
        f"this {array.dtype} image does not fit uint8, uint16 or float32 without loss; "
        "convert it with astype() first"
    )
