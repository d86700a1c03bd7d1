"""Slides a linear filter over a stack of planes."""

import numpy as np

from vidglean import _core
from vidglean.arrays import Floats
from vidglean.primitives.conversion import packed


def correlate(planes: Floats, weights: Floats) -> Floats:
    """The dot product of (c, h, w) `weights` with each window inside (c, H, W) `planes`.

    The result is (H - h + 1, W - w + 1) float32.
    """
    return _core.correlate(packed(planes, np.float32), packed(weights, np.float32))
