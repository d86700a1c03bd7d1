"""What a model sees: planes of cells, of a patch or of a whole frame at many scales."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data.boxes import size_of
from vidglean.data.frames import resize
from vidglean.primitives.channels import CELL_SIZE, CHANNEL_COUNT, channels

LEVELS_PER_OCTAVE = 5
BORDER_CELLS = 3
"""A frame is extended by this much, so that an object partly outside it can be found."""


@dataclass(frozen=True)
class Features:
    name: str
    cell_size: int
    planes: int
    of: Callable[[Image], Floats]


def _grey(image: Image) -> Floats:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)[None] * np.float32(1 / 255)


GREY = Features("grey", 1, 1, _grey)
CHANNELS = Features("channels", CELL_SIZE, CHANNEL_COUNT, channels)


class Level(NamedTuple):
    planes: Floats
    cell: Floats
    """The width and height of a cell, in pixels of the frame."""


class Pyramid:
    """A frame, and its features at each scale that is asked for. Models share them.

    At level i, the frame is shrunk by ``2 ** (i / LEVELS_PER_OCTAVE)``; i may be negative.
    """

    def __init__(self, image: Image) -> None:
        self.image = image
        self._images = {0: image}
        self._levels: dict[tuple[str, int], Level] = {}

    def level(self, features: Features, index: int) -> Level:
        if (features.name, index) not in self._levels:
            image = self._image(index)
            pad = BORDER_CELLS * features.cell_size
            planes = features.of(
                cv2.copyMakeBorder(image, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
            )
            cell = features.cell_size * np.divide(size_of(self.image), size_of(image))
            self._levels[features.name, index] = Level(planes, cell)
        return self._levels[features.name, index]

    def _image(self, index: int) -> Image:
        if index not in self._images:
            octave = max(index - 1, 0) // LEVELS_PER_OCTAVE * LEVELS_PER_OCTAVE
            width, height = np.multiply(size_of(self.image), 2 ** (-index / LEVELS_PER_OCTAVE))
            self._images[index] = resize(
                self._image(octave), (max(round(width), 1), max(round(height), 1))
            )
        return self._images[index]
