"""Geometry of boxes: x, y, w, h in pixels, along the last axis."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vidglean.arrays import Array, Floats, Ints
from vidglean.errors import InputError

type Box = tuple[float, float, float, float]
type PixelBox = tuple[int, int, int, int]
type Size = tuple[int, int]
"""Width and height."""

SAME_OBJECT = 0.5
"""The overlap from which two boxes count as showing the same object."""


def size_of(image: Array) -> Size:
    return image.shape[1], image.shape[0]


def as_box(values: ArrayLike) -> Box:
    x, y, w, h = np.asarray(values, float).tolist()
    return x, y, w, h


def four_numbers(values: Any) -> Box:
    try:
        return as_box(values)
    except TypeError, ValueError:
        raise InputError(f"a box is four numbers, x, y, w and h, not {values!r}") from None


def checked_box(values: ArrayLike, size: Size) -> Box:
    """A user's box, which must show some of a frame of this size."""
    box = four_numbers(values)
    text = ",".join(f"{value:g}" for value in box)
    if not np.isfinite(box).all() or min(box[2:]) <= 0:
        raise InputError(f"the box {text} is empty: it must be finite, with w and h above 0")
    if clip(box, size)[2:].min() < 1:
        raise InputError(f"the box {text} covers no pixel of the {size[0]}x{size[1]} frame")
    return box


def moved(boxes: ArrayLike, shift: ArrayLike) -> Floats:
    result = np.array(boxes, float)
    result[..., :2] += shift
    return result


def scaled(boxes: ArrayLike, zoom: ArrayLike) -> Floats:
    """In a picture that is larger by `zoom`: one factor across, and one down."""
    result: Floats = np.asarray(boxes, float) * np.tile(zoom, 2)
    return result


def whole_pixels(box: ArrayLike) -> PixelBox:
    """With its edges on the nearest pixels, and at least one pixel between them."""
    left, top, right, bottom = corners(box).round().astype(int).tolist()
    return left, top, max(right - left, 1), max(bottom - top, 1)


def centres(boxes: ArrayLike) -> Floats:
    xywh = np.asarray(boxes, float)
    middles: Floats = xywh[..., :2] + xywh[..., 2:] / 2
    return middles


def around(centre: ArrayLike, extent: ArrayLike) -> Floats:
    """Boxes with these centres and these widths and heights."""
    middle, sides = np.broadcast_arrays(centre, extent)
    return np.concatenate([middle - sides / 2, sides], -1, dtype=float)


def corners(boxes: ArrayLike) -> Floats:
    """As left, top, right and bottom."""
    xywh = np.asarray(boxes, float)
    return np.concatenate([xywh[..., :2], xywh[..., :2] + xywh[..., 2:]], -1)


def from_corners(low: Array, high: Array) -> Floats:
    return np.concatenate([low, high - low], -1, dtype=float)


def clip(boxes: ArrayLike, size: Size) -> Floats:
    """The part of each box that is inside a frame."""
    inside = corners(boxes).clip(0, size * 2)
    return from_corners(inside[..., :2], inside[..., 2:])


def pixel_window(box: ArrayLike, size: Size) -> tuple[slice, slice]:
    """The rows and columns of a frame that the box covers."""
    left, top, right, bottom = corners(box).clip(0, size * 2).round().astype(int).tolist()
    return slice(top, bottom), slice(left, right)


def shared_areas(a: ArrayLike, b: ArrayLike) -> Floats:
    """(len(a), len(b))"""
    first, second = corners(a).reshape(-1, 1, 4), corners(b).reshape(1, -1, 4)
    sides = np.minimum(first[..., 2:], second[..., 2:]) - np.maximum(
        first[..., :2], second[..., :2]
    )
    areas: Floats = sides.clip(0).prod(-1)
    return areas


def areas(boxes: ArrayLike) -> Floats:
    result: Floats = np.asarray(boxes, float).reshape(-1, 4)[:, 2:].prod(-1)
    return result


def overlaps(a: ArrayLike, b: ArrayLike) -> Floats:
    """(len(a), len(b)): intersection over union."""
    shared = shared_areas(a, b)
    result: Floats = shared / np.maximum(areas(a)[:, None] + areas(b) - shared, 1e-12)
    return result


def strongest_apart(boxes: Floats, scores: Floats, most_shared: float = 0.5) -> Ints:
    """Non-maximum suppression: best first, each box that shares little with a better one.

    The share is of the smaller box, so that a piece of an object gives way to the whole.
    """
    sizes = areas(boxes)
    left = np.argsort(-scores, kind="stable")
    kept = []
    while len(left):
        best, left = left[0], left[1:]
        kept.append(best)
        shared = shared_areas(boxes[best], boxes[left])[0]
        left = left[shared <= most_shared * np.minimum(sizes[best], sizes[left])]
    return np.array(kept, int)


def best_pairs(table: Floats, least: float) -> list[tuple[int, int]]:
    """Rows paired one to one with columns, highest value first, down to `least`."""
    rows, columns = np.nonzero(table >= least)
    pairs: dict[int, int] = {}
    taken = set()
    for place in np.argsort(-table[rows, columns], kind="stable"):
        row, column = int(rows[place]), int(columns[place])
        if row not in pairs and column not in taken:
            pairs[row] = column
            taken.add(column)
    return list(pairs.items())
