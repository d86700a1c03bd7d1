"""The colours of a window, wherever they are in it. They outlast any change of pose."""

import numpy as np

from vidglean.arrays import Floats
from vidglean.primitives.channels import BRIGHTNESS, CHROMA

SHADES = np.linspace(-0.45, 0.45, 4, dtype=np.float32)
TINTS = np.linspace(-1, 1, 9, dtype=np.float32)
"""The middles of the bins. Tints are on a square-root scale, as most of the world is near grey."""
SHAPE = len(SHADES), len(TINTS) ** 2
SHADE_BLUR = 0.29
TINT_BLUR = 0.2


def palettes(values: Floats, weights: Floats) -> Floats:
    """(n, shades, tints): soft histograms of windows of channels, with a weight for each cell."""
    chroma = values[:, CHROMA]
    tints = (np.sign(chroma) * np.sqrt(np.abs(chroma))).clip(-1, 1)
    red, yellow = _soft_bins(tints.swapaxes(0, 1), TINTS, TINT_BLUR)
    shades = _soft_bins(values[:, BRIGHTNESS], SHADES, SHADE_BLUR) * weights[:, None]
    pairs = (shades[:, :, None] * red[:, None]).reshape(len(values), -1, values.shape[2])
    counts: Floats = pairs @ yellow.mT
    return counts.reshape(len(values), *SHAPE)


def resemblance(first: Floats, second: Floats, grey: bool = False) -> Floats:
    """(len(first), len(second)): cosines between palettes, or with `grey` between their shades."""
    a, b = (unit(each.sum(2) if grey else each) for each in (first, second))
    cosines: Floats = a @ b.T
    return cosines


def unit(rows: Floats) -> Floats:
    """Each row, flattened and scaled to a length of 1."""
    flat = rows.reshape(len(rows), -1)
    scaled: Floats = flat / np.sqrt(np.vecdot(flat, flat) + 1e-12)[:, None]
    return scaled


def _soft_bins(values: Floats, middles: Floats, blur: float) -> Floats:
    # The floor keeps products of three bins clear of subnormal floats, which are slow.
    return np.exp(-np.minimum(((values[..., None, :] - middles[:, None]) / blur) ** 2, 12))
