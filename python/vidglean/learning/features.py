"""What a model sees: planes of cells, of a patch or of a whole frame at many scales."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data.boxes import size_of
from vidglean.data.frames import resize
from vidglean.primitives.channels import CELL_SIZE, CHANNEL_COUNT, channels

BORDER_CELLS = 4
"""A frame is extended by this much, so that an object partly outside it can be found."""
GREY_SPREAD = 6
"""Compression leaves the colours of a grey pixel up to this many levels apart."""


@dataclass(frozen=True)
class Features:
    cell_size: int
    planes: int
    of: Callable[[Image], Floats]
    per_octave: int
    """Levels of a pyramid. Pooled gradients bear a wrong scale better than pixels do."""


def _grey(image: Image) -> Floats:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)[None].astype(np.float32) * (1 / 255)


GREY = Features(1, 1, _grey, per_octave=5)
CHANNELS = Features(CELL_SIZE, CHANNEL_COUNT, channels, per_octave=3)


class Level(NamedTuple):
    planes: Floats
    cell: Floats
    """The width and height of a cell, in pixels of the frame."""


class Pyramid:
    """A BGR frame, and its features at each scale that is asked for. Models share them.

    At level i, the frame is shrunk by ``2 ** (i / features.per_octave)``; i may be negative.
    """

    def __init__(self, image: Image) -> None:
        self.image = image
        self._octaves = {0: image}
        self._levels: dict[tuple[Features, int], Level] = {}

    @cached_property
    def grey(self) -> bool:
        """Whether the frame has no colour."""
        blue, green, red = cv2.split(self._octave(2))
        return max(cv2.norm(green, other, cv2.NORM_INF) for other in (blue, red)) <= GREY_SPREAD

    def level(self, features: Features, index: int) -> Level:
        if (features, index) not in self._levels:
            octaves = index / features.per_octave
            image = resize(self._octave(max(int(octaves), 0)), self._size(octaves))
            cell = features.cell_size * np.divide(size_of(self.image), size_of(image))
            pad = BORDER_CELLS * features.cell_size
            image = cv2.copyMakeBorder(image, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
            self._levels[features, index] = Level(features.of(image), cell)
        return self._levels[features, index]

    def _size(self, octaves: float) -> tuple[int, int]:
        width, height = size_of(self.image)
        factor = 2**-octaves
        return max(round(width * factor), 1), max(round(height * factor), 1)

    def _octave(self, octave: int) -> Image:
        if octave not in self._octaves:
            self._octaves[octave] = resize(self._octave(octave - 1), self._size(octave))
        return self._octaves[octave]
