"""Frames, and resampling of their images."""

from bisect import bisect
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vidglean.arrays import Array, Floats, Image
from vidglean.data import boxes
from vidglean.data.boxes import Size
from vidglean.errors import InputError

MAX_SIDE = 16384
DOUBLING_STEPS = (2.2, 6)
"""Source pixels to a pixel of a crop, from each of which it takes twice the samples a side."""


class Frame(NamedTuple):
    number: int
    """Its place in the source, from 0."""
    image: Image


def refuse_huge(source: object, *sides: int) -> None:
    """For sides that a header states, before anything is decoded."""
    if max(sides) > MAX_SIDE:
        raise InputError(f"{source} is too large: a frame's sides may be up to {MAX_SIDE} pixels")


def check_size(size: Size) -> None:
    if not 1 <= min(size) <= max(size) <= MAX_SIDE:
        raise InputError(f"a frame's sides must be 1 to {MAX_SIDE} pixels, not {size[0]}x{size[1]}")


def as_bgr(image: ArrayLike) -> Image:
    """A user's grey, BGR or BGRA array as packed BGR."""
    array = np.asarray(image)
    if array.ndim not in (2, 3) or np.atleast_3d(array).shape[2] not in (1, 3, 4):
        raise InputError(
            f"a frame has the shape (height, width) or (height, width, 3), not {array.shape}"
        )
    if array.dtype != np.uint8:
        raise InputError(f"a frame must be uint8, from 0 to 255, not {array.dtype}")
    check_size(boxes.size_of(array))
    colours = np.atleast_3d(array)[..., :3]
    return np.ascontiguousarray(colours if colours.shape[2] == 3 else colours.repeat(3, 2))


def resize(image: Image, size: Size) -> Image:
    """Resample without aliasing. Halving first is several times faster than one area filter."""
    while True:
        width, height = boxes.size_of(image)
        if (width, height) == size:
            return image
        step = (
            width // 2 if width >= 2 * size[0] else size[0],
            height // 2 if height >= 2 * size[1] else size[1],
        )
        image = cv2.resize(image, step, interpolation=cv2.INTER_LINEAR)


def shrunk_size(size: Size, factor: float) -> Size:
    """`size` times `factor`, if that is smaller."""
    factor = min(factor, 1)
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)


def sample(plane: Array, places: Floats) -> Array:
    """The plane at (h, w, 2) places, between its pixels too."""
    values: Array = cv2.remap(
        plane, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return values


def crop(image: Image, box: ArrayLike, size: Size) -> Image:
    """The box, to a fraction of a pixel, resampled to `size`. Outside, the border repeats."""
    x, y, w, h = boxes.as_box(box)
    # Up to four samples a side for each pixel tame aliasing, at the same cost for any box.
    across, down = (2 ** bisect(DOUBLING_STEPS, step) for step in (w / size[0], h / size[1]))
    fine = size[0] * across, size[1] * down
    step_x, step_y = w / fine[0], h / fine[1]
    to_source = np.array([[step_x, 0, x + (step_x - 1) / 2], [0, step_y, y + (step_y - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(image, to_source, fine, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resize(patch, size)
