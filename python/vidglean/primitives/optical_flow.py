"""Dense optical flow by inverse search (Kroeger et al., 2016)."""

import numpy as np

from vidglean import _core
from vidglean.arrays import Floats, Image
from vidglean.primitives.conversion import packed


def optical_flow(first: Image, second: Image) -> Floats:
    """(height, width, 2) float32: how far each pixel of one grey image has moved in the other."""
    return _core.optical_flow(packed(first, np.uint8), packed(second, np.uint8))
