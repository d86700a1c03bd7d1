"""Colours as the bins of a histogram."""

import numpy as np

from vidglean.arrays import Image, Ints

BITS = 4
"""Of each of blue, green and red."""
BINS = 8**BITS


def colour_bins(image: Image) -> Ints:
    levels = (image >> (8 - BITS)).astype(np.uint16)
    return levels[..., 0] << 2 * BITS | levels[..., 1] << BITS | levels[..., 2]
