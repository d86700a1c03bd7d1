"""Edge-aware smoothing: the fast global smoother of Min et al. (2014)."""

import numpy as np

from vidglean import _core
from vidglean.arrays import Array, Floats, Image
from vidglean.errors import InputError
from vidglean.primitives.conversion import packed


def smooth(guide: Image, planes: Array, strength: float, colour_sigma: float) -> Floats:
    """Smooth (..., height, width) `planes`, but not across the edges of the image `guide`.

    Values spread over about ``sqrt(strength)`` pixels. Each step of `colour_sigma` in the guide
    weakens the link between two pixels e times.
    """
    if planes.shape[-2:] != guide.shape[:2]:
        raise InputError(f"planes of shape {planes.shape} do not fit a guide of {guide.shape}")
    result = np.array(planes, np.float32, order="C")
    _core.smooth(packed(np.atleast_3d(guide), np.uint8), result, strength, colour_sigma)
    return result
