"""Draws boxes and masks on a frame."""

import colorsys
import math
from collections.abc import Iterable

import cv2
import numpy as np

from vidglean.arrays import Image
from vidglean.data import boxes
from vidglean.data.boxes import Size
from vidglean.data.detections import Sighting
from vidglean.data.frames import shrunk_size
from vidglean.data.masks import INSIDE
from vidglean.io.encoder import even

VIEW_PIXELS = 960 * 540
GOLDEN_TURN = 0.381966
"""A step in hue that keeps any run of ids far apart."""
MASK_OPACITY = 0.4
FONT = cv2.FONT_HERSHEY_SIMPLEX

Colour = tuple[int, int, int]


def view_size(size: Size, most_pixels: float = VIEW_PIXELS) -> Size:
    """The size at which people are shown frames of this size."""
    return even(shrunk_size(size, math.sqrt(most_pixels / math.prod(size))))


def colour_of(id: int) -> Colour:
    red, green, blue = (
        round(255 * value) for value in colorsys.hsv_to_rgb((0.1 + id * GOLDEN_TURN) % 1, 0.8, 1)
    )
    return blue, green, red


def draw(view: Image, sightings: Iterable[Sighting], size: Size) -> Image:
    """A copy of `view`, which shows a frame of this `size`, with the boxes and their masks."""
    canvas, shown = view.copy(), boxes.size_of(view)
    zoom = np.divide(shown, size)
    thickness = max(round(min(shown) / 300), 1)
    for sighting in sightings:
        colour = colour_of(sighting.id)
        rows, columns = window = boxes.pixel_window(boxes.scaled(sighting.box, zoom), shown)
        if sighting.mask is not None and canvas[window].size:
            _tint(canvas[window], sighting.mask, colour)
        corner = columns.start, rows.start
        cv2.rectangle(canvas, corner, (columns.stop - 1, rows.stop - 1), colour, thickness)
        _tag(canvas, f"{sighting.id} {sighting.label}".strip(), corner, colour, thickness)
    return canvas


def _tint(part: Image, mask: Image, colour: Colour) -> None:
    blend = np.column_stack([(1 - MASK_OPACITY) * np.eye(3), np.multiply(MASK_OPACITY, colour)])
    inside = cv2.resize(mask, boxes.size_of(part)) >= INSIDE
    cv2.copyTo(cv2.transform(part, blend), inside.view(np.uint8), part)


def _tag(canvas: Image, text: str, corner: tuple[int, int], colour: Colour, thickness: int) -> None:
    scale, pad = 0.25 + 0.15 * thickness, 1 + thickness
    (width, height), _ = cv2.getTextSize(text, FONT, scale, 1)
    left, bottom = corner[0], max(corner[1], height + 2 * pad)
    top, right = bottom - height - 2 * pad, left + width + 2 * pad
    cv2.rectangle(canvas, (left, top), (right, bottom), colour, cv2.FILLED)
    cv2.putText(canvas, text, (left + pad, bottom - pad), FONT, scale, (0, 0, 0), 1, cv2.LINE_AA)
