"""How likely each colour is to be the object's, from histograms of the box and its surroundings."""

import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.colours import BINS, colour_bins
from vidglean.primitives.channels import CELL_SIZE
from vidglean.tracking.regions import CORE
from vidglean.tracking.search_window import SearchWindow

PIXELS_PER_CELL = 2
"""Colours are taken at this resolution, along each side."""
RATE = 0.04
SURROUNDINGS = 1.2
"""What they add to the box's sides, in mean sides."""


def window_bins(patch: Image) -> Ints:
    step = CELL_SIZE // PIXELS_PER_CELL
    return colour_bins(patch[::step, ::step])


class ColourModel:
    def __init__(self, window: SearchWindow, patch: Image) -> None:
        extent = PIXELS_PER_CELL * window.object_cells
        self._extents = CORE * extent, extent, extent + SURROUNDINGS * np.sqrt(extent.prod())
        self._histograms = self._measure(window_bins(patch), np.zeros(2))

    def likelihood(self, bins: Ints) -> Floats:
        """From 0 to 1, and 0.5 for a colour never seen."""
        inside, outside = self._histograms + 1e-7
        likelihood: Floats = (inside / (inside + outside)).take(bins)
        return likelihood

    def resemblance(self, bins: Ints, shift: Floats) -> float:
        """Up to 1, of the object's colours and those `shift` cells from the window's middle."""
        return float(np.sqrt(self._histograms[0] * self._measure(bins, shift)[0]).sum())

    def learn(self, bins: Ints, shift: Floats) -> None:
        """Learn from a window in which the object is `shift` cells from the middle."""
        self._histograms += RATE * (self._measure(bins, shift) - self._histograms)

    def _measure(self, bins: Ints, shift: Floats) -> Floats:
        size = boxes.size_of(bins)
        nested = boxes.around(np.divide(size, 2) + PIXELS_PER_CELL * shift, self._extents)
        core, whole, wide = (
            np.bincount(bins[boxes.pixel_window(box, size)].ravel(), minlength=BINS)
            for box in nested
        )
        counts = np.array([core, wide - whole], np.float32)
        shares: Floats = counts / counts.sum(1, keepdims=True).clip(1)
        return shares
