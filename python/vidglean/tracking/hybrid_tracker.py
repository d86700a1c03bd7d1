"""The default tracker: a correlation filter, led by the paper's region where that is trusted."""

from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.frames import resize
from vidglean.data.masks import reframed
from vidglean.primitives.channels import CELL_SIZE, channels
from vidglean.primitives.correlation import correlate
from vidglean.tracking.colour_model import PIXELS_PER_CELL, ColourModel, window_bins
from vidglean.tracking.colour_region import Region, best_region
from vidglean.tracking.correlation_filter import CorrelationFilter
from vidglean.tracking.dft import refined_peak
from vidglean.tracking.estimate import Estimate
from vidglean.tracking.search_window import SearchWindow
from vidglean.tracking.size_filter import SizeFilter

COLOUR_SHARE = 0.35
"""Of the response, beside the filter's."""
MOMENTUM = 0.7
LEAST_SIDE = 2

# Confidence is the filter's response, as a share of its usual one.
FIRST_USUAL = 0.6
"""As a share of the response to the first frame itself, which the filter was fitted to."""
USUAL_RATE = 0.08
LOST_BELOW = 0.35
FOUND_FROM = 0.5
LEARN_FROM = 0.5
JUMP_FROM = 0.7
JUMP_LIKENESS = 0.55

# Trust is the running mean of the region's quality.
TRUST_RATE = 0.1
TRUST_FROM = 0.75
RESCUE_FROM = 0.5
"""Where the filter is unsure, a region of this much trust leads all the same."""
LEAST_QUALITY = 0.45
REGION_PULL = 0.5


class Look(NamedTuple):
    """One search of the window around a box."""

    start: Floats
    spectrum: Array
    bins: Ints
    likelihood: Floats
    shift: Floats
    """Of the best place, in cells."""
    response: float


class HybridTracker:
    def __init__(self, image: Image, box: Floats) -> None:
        self._window = SearchWindow(box)
        patch = self._window.cut(image, box)
        self._filter = CorrelationFilter(self._window, patch)
        self._colours = ColourModel(self._window, patch)
        self._sizes = SizeFilter(self._window, image, box)
        self._box = box
        self._velocity = np.zeros(2)
        self._lost = False
        self._usual = 1.0
        look = self._look(image, box)
        self._usual = max(FIRST_USUAL * look.response, 1e-3)
        region = best_region(look.likelihood, self._window.around(box), box)
        self._trust = region.quality
        self.first = Estimate(box, 1.0, self._mask(region))

    def update(self, image: Image) -> Estimate | None:
        look = self._look(image, self._box + np.r_[MOMENTUM * self._velocity, 0, 0])
        if look.response < LEARN_FROM * self._usual:
            look = self._look_everywhere(image) or look
        confidence = look.response / self._usual
        box = look.start + np.r_[look.shift * self._window.cell(look.start), 0, 0]

        region = best_region(look.likelihood, self._window.around(look.start), box)
        self._trust += TRUST_RATE * (region.quality - self._trust)
        wanted_trust = TRUST_FROM if confidence >= LEARN_FROM else RESCUE_FROM
        trusted = self._trust > wanted_trust and region.quality > LEAST_QUALITY
        self._lost = not trusted and confidence < (FOUND_FROM if self._lost else LOST_BELOW)
        if self._lost:
            self._velocity = np.zeros(2)
            return None

        box = self._sizes.resized(image, box)
        if trusted:
            box += REGION_PULL * (region.box - box)
        size = boxes.size_of(image)
        box = boxes.around(
            boxes.centres(box).clip(0, size), box[2:].clip(LEAST_SIDE, np.multiply(size, 2))
        )
        self._velocity = boxes.centres(box) - boxes.centres(self._box)
        self._box = box
        if trusted or confidence >= LEARN_FROM:
            self._learn(image, look)
        return Estimate(box, float(np.clip(confidence, 0, 1)), self._mask(region))

    def _look(self, image: Image, box: Floats) -> Look:
        patch = self._window.cut(image, box)
        spectrum, bins = self._filter.spectrum(patch), window_bins(patch)
        response, likelihood = self._filter.respond(spectrum), self._colours.likelihood(bins)
        extent = np.round(PIXELS_PER_CELL * self._window.object_cells).astype(int).tolist()
        colour = cv2.blur(likelihood, extent)[::PIXELS_PER_CELL, ::PIXELS_PER_CELL]
        merged = (1 - COLOUR_SHARE) / self._usual * response + COLOUR_SHARE * colour
        y, x = divmod(int(merged.argmax()), merged.shape[1])
        shift = np.array([refined_peak(merged[y], x), refined_peak(merged[:, x], y)])
        return Look(box, spectrum, bins, likelihood, shift, float(response[y, x]))

    def _look_everywhere(self, image: Image) -> Look | None:
        """The best place in the whole frame, if that is surely the object."""
        weights, size = self._filter.weights, boxes.size_of(image)
        cells = np.array(weights.shape[:0:-1])
        grid = np.maximum(size / self._window.cell(self._box), cells).astype(int)
        width, height = CELL_SIZE * grid
        response = correlate(channels(resize(image, (width, height))), weights)
        y, x = divmod(int(response.argmax()), response.shape[1])
        centre = (cells / 2 + (x, y)) * CELL_SIZE * size / (width, height)
        look = self._look(image, boxes.around(centre, self._box[2:]))
        strong = look.response > JUMP_FROM * self._usual
        alike = strong and self._filter.likeness(look.spectrum, look.shift) > JUMP_LIKENESS
        return look if alike else None

    def _mask(self, region: Region) -> Image | None:
        reliable = self._trust > RESCUE_FROM and region.quality > LEAST_QUALITY
        return reframed(region.mask, region.box, self._box) if reliable else None

    def _learn(self, image: Image, look: Look) -> None:
        moved = boxes.centres(self._box) - boxes.centres(look.start)
        shift = moved / self._window.cell(look.start)
        self._filter.learn(look.spectrum, shift)
        self._colours.learn(look.bins, shift)
        self._sizes.learn(image, self._box)
        self._usual += USUAL_RATE * (max(look.response, 1e-3) - self._usual)
