"""What the default tracker knows of its object, and its search of a frame for that."""

from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.colours import colour_bins
from vidglean.data.frames import resize
from vidglean.primitives.channels import CELL_SIZE, channels
from vidglean.primitives.correlation import correlate
from vidglean.tracking.colour_model import PIXELS_PER_CELL, ColourModel, window_bins
from vidglean.tracking.colour_region import Region, best_region
from vidglean.tracking.correlation_filter import CorrelationFilter
from vidglean.tracking.dft import refined_peak
from vidglean.tracking.search_window import SearchWindow
from vidglean.tracking.size_filter import SizeFilter

COLOUR_SHARE = 0.35
"""Of the response, beside the filter's."""
FIRST_USUAL = 0.6
"""As a share of the response to the first frame itself, which the filter was fitted to."""
USUAL_RATE = 0.08
LEAST_USUAL = 1e-3
# What a place needs, if the object is to jump there.
JUMP_CONFIDENCE = 0.7
JUMP_LIKENESS = 0.55
COLOUR_RECOGNITION = 0.5
"""What equal colours add to a confidence, in `recognition`."""


class Look(NamedTuple):
    """One search of the window around a box."""

    frame_size: boxes.Size
    start: Floats
    spectrum: Array
    bins: Ints
    likelihood: Floats
    shift: Floats
    """Of the best place, in cells."""
    box: Floats
    """At that place."""
    confidence: float
    """The filter's response there, as a share of its usual one."""


class ObjectModel:
    def __init__(self, image: Image, box: Floats) -> None:
        self._window = SearchWindow(box)
        patch = self._window.cut(image, box)
        self._filter = CorrelationFilter(self._window, patch)
        self._colours = ColourModel(self._window, patch)
        self.sizes = SizeFilter(self._window, image, box)
        self.box = box
        """Where the object was last seen."""
        self.trust = 0.0
        """The running mean of the quality of its region."""
        self._usual = 1.0
        self._usual = max(FIRST_USUAL * self.look(image, box).confidence, LEAST_USUAL)

    def look(self, image: Image, start: Floats) -> Look:
        patch = self._window.cut(image, start)
        spectrum, bins = self._filter.spectrum(patch), window_bins(patch)
        response = self._filter.respond(spectrum) / self._usual
        likelihood = self._colours.likelihood(bins)
        extent = np.round(PIXELS_PER_CELL * self._window.object_cells).astype(int).tolist()
        colour = cv2.blur(likelihood, extent)[::PIXELS_PER_CELL, ::PIXELS_PER_CELL]
        merged = (1 - COLOUR_SHARE) * response + COLOUR_SHARE * colour
        y, x = divmod(int(merged.argmax()), merged.shape[1])
        shift = np.array([refined_peak(merged[y], x), refined_peak(merged[:, x], y)])
        box = boxes.moved(start, shift * self._window.cell(start))
        confidence = float(response[y, x])
        return Look(boxes.size_of(image), start, spectrum, bins, likelihood, shift, box, confidence)

    def look_everywhere(self, image: Image, zoom: float = 1) -> Look | None:
        """The best place in the whole frame, if that is surely the object."""
        weights, size = self._filter.weights, boxes.size_of(image)
        cells = np.array(weights.shape[:0:-1])
        grid = np.maximum(size / self._window.cell(zoom * self.box), cells).astype(int)
        width, height = CELL_SIZE * grid
        response = correlate(channels(resize(image, (width, height))), weights)
        y, x = divmod(int(response.argmax()), response.shape[1])
        look = self.look(
            image, boxes.around((cells / 2 + (x, y)) * size / grid, zoom * self.box[2:])
        )
        strong = look.confidence > JUMP_CONFIDENCE
        alike = strong and self._filter.likeness(look.spectrum, look.shift) > JUMP_LIKENESS
        return look if alike else None

    def look_for_colour(self, image: Image) -> Look:
        """The place in the whole frame where the object's colours stand out most."""
        size = boxes.size_of(image)
        width, height = grid = np.maximum(size / self._window.cell(self.box), 1).astype(int)
        likelihood = self._colours.likelihood(colour_bins(resize(image, (width, height))))
        extent = np.round(self._window.object_cells).astype(int)
        inner, outer = (cv2.blur(likelihood, each.tolist()) for each in (extent, 2 * extent))
        y, x = divmod(int((inner - outer).argmax()), width)
        return self.look(image, boxes.around(np.add((x, y), 0.5) * size / grid, self.box[2:]))

    def recognition(self, look: Look) -> float:
        """This model's confidence in what another one has found, with a share for its colours."""
        x, y = np.round(look.shift).astype(int) + self._window.grid // 2
        around = self._filter.respond(look.spectrum)[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
        colours = self._colours.resemblance(look.bins, look.shift)
        return float(around.max()) / self._usual + COLOUR_RECOGNITION * colours

    def region(self, look: Look) -> Region:
        window, size = self._window.around(look.start), boxes.size_of(look.likelihood)
        # Beyond the frame, the window repeats its border, along which a region would run away.
        frame = boxes.scaled(np.append(-window[:2], look.frame_size), size / window[2:])
        seen, likelihood = boxes.pixel_window(frame, size), np.zeros_like(look.likelihood)
        likelihood[seen] = look.likelihood[seen]
        return best_region(likelihood, window, look.box)

    def learn(self, image: Image, look: Look) -> None:
        """Learn the object at `box`, from the window of this look."""
        moved = boxes.centres(self.box) - boxes.centres(look.start)
        shift = moved / self._window.cell(look.start)
        self._filter.learn(look.spectrum, shift)
        self._colours.learn(look.bins, shift)
        self.sizes.learn(image, self.box)
        self._usual = max(self._usual * (1 + USUAL_RATE * (look.confidence - 1)), LEAST_USUAL)
