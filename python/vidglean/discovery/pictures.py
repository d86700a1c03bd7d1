"""Frames at the sizes that discovery works on."""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image, Ints
from vidglean.data.boxes import Size, size_of
from vidglean.data.frames import Frame, resize, sample, shrunk_size

WORKING_PIXELS = 430 * 242
"""Frames are shrunk to this area. Lengths in discovery are in these working pixels."""
COARSE = 2
"""Working pixels along each side of a coarse one. Motion is measured on those."""
MIN_SIDE = 48
"""Flow needs room for its patches, so a thinner frame is stretched."""


class Picture(NamedTuple):
    number: int
    full_size: Size
    image: Image
    grey: Image
    coarse: Image
    """In grey."""
    shot: int
    """The number of cuts before it."""


def shrink(frame: Frame, shot: int) -> Picture:
    size = size_of(frame.image)
    wanted = shrunk_size(size, (WORKING_PIXELS / (size[0] * size[1])) ** 0.5)
    width, height = (max(side, MIN_SIDE) // COARSE for side in wanted)
    image = resize(frame.image, (COARSE * width, COARSE * height))
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return Picture(frame.number, size, image, grey, resize(grey, (width, height)), shot)


def at_points(coarse_plane: Array, xy: Floats) -> Array:
    """A coarse plane at (n, 2) places in working pixels."""
    if not len(xy):
        return np.empty((0, *coarse_plane.shape[2:]), coarse_plane.dtype)
    values: Array = sample(coarse_plane, to_coarse(xy[None]))[0]
    return values


def to_coarse(xy: Floats) -> Floats:
    return (xy + 0.5) / COARSE - 0.5


def at_pixels(xy: Floats) -> tuple[Ints, Ints]:
    """Indexes an image at (n, 2) places."""
    x, y = xy.round().astype(int).T
    return y, x


def as_complex(vectors: Floats) -> Array:
    return vectors.view(np.complex64)[..., 0]


def detail(coarse: Image) -> Floats:
    """The picture band-passed. Changes of light leave its pattern alone."""
    return coarse - cv2.boxFilter(coarse, cv2.CV_32F, (3, 3))


@functools.lru_cache(4)
def pixel_grid(size: Size) -> Floats:
    """(h, w, 2): the x and y of each pixel."""
    return np.dstack(tuple(np.indices(size[::-1], np.float32)[::-1]))
