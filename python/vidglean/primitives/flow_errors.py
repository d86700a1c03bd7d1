"""How well a flow explains the change between two images."""

import numpy as np

from vidglean import _core
from vidglean.arrays import Floats, Image
from vidglean.primitives.conversion import packed


def flow_errors(first: Image, second: Image, flow: Floats) -> Floats:
    """The mean absolute difference of each 2x2 block of one grey image from its place in the other.

    `flow` is (height // 2, width // 2, 2): the shift of each block, in pixels.
    """
    images = packed(first, np.uint8), packed(second, np.uint8)
    return _core.flow_errors(*images, packed(flow, np.float32))
