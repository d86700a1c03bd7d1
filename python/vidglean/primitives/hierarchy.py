"""The geometry that trees and MSER regions share."""

import operator

import numpy as np

from vidglean import _core
from vidglean.arrays import Array, Bools, Ints


def boxes(regions: _core.Hierarchy, ndim: int) -> Ints:
    return regions.boxes() if ndim == 3 else regions.flat_boxes()


def pixel_lists(regions: _core.Hierarchy, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Where each region's pixels start in a table of positions, and that table."""
    start, index = regions.pixel_lists()
    positions = np.empty((len(index), len(shape)), np.int32)
    for axis, length in enumerate(shape[:0:-1]):
        rest = index // length  # Several times as fast as divmod.
        positions[:, axis] = index - rest * length
        index = rest
    positions[:, -1] = index
    return start, positions


def frozen(array: Array) -> Array:
    """Protects a cached column from changes in place."""
    array.flags.writeable = False
    return array


def place(index: int, count: int) -> int:
    """Checks an index, which may count from the end."""
    if not -count <= operator.index(index) < count:
        raise IndexError(f"there is no region {index} among {count}")
    return operator.index(index) % count


def mask(regions: _core.Hierarchy, node: int, box: Ints, shape: tuple[int, ...]) -> Bools:
    """The node's pixels in an array of `shape`. Only those in its `box` are visited."""
    origin, extent = box.reshape(2, -1).tolist()
    window = tuple(slice(at, at + size) for at, size in zip(origin, extent, strict=True))
    result = np.zeros(shape, bool)
    result[window[::-1]] = regions.mask(node, [*origin, 0][:3], [*extent, 1][:3]).view(bool)
    return result
