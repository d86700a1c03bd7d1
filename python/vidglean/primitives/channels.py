"""Gradient and colour channels: what the tracker and the detector see of an image."""

import numpy as np

from vidglean import _core
from vidglean.arrays import Floats, Image
from vidglean.primitives.conversion import packed

CELL_SIZE = _core.CELL_SIZE
CHANNEL_COUNT = _core.CHANNEL_COUNT
DIRECTIONS = _core.DIRECTIONS
BRIGHTNESS = _core.BRIGHTNESS
CHROMA = slice(BRIGHTNESS + 1, CHANNEL_COUNT)


def channels(image: Image) -> Floats:
    """(16, height // 4, width // 4) float32, from a BGR image.

    The planes are the gradient in twelve directions, against the contrast around it; its strength;
    brightness; red against green; and yellow against blue.
    """
    return _core.channels(packed(image, np.uint8))
