"""Draws boxes and masks on a frame."""

import colorsys
from collections.abc import Iterable

import cv2
import numpy as np

from vidglean.arrays import Image, Ints
from vidglean.data import boxes
from vidglean.data.boxes import Size
from vidglean.data.detections import Sighting
from vidglean.data.frames import resize

GOLDEN_TURN = 0.381966
"""A step in hue that keeps any run of ids far apart."""
MASK_OPACITY = 0.4
FONT = cv2.FONT_HERSHEY_SIMPLEX


def colour_of(id: int) -> tuple[int, int, int]:
    red, green, blue = (
        round(255 * value) for value in colorsys.hsv_to_rgb((0.1 + id * GOLDEN_TURN) % 1, 0.8, 1)
    )
    return blue, green, red


def draw(image: Image, sightings: Iterable[Sighting], ids: Ints | None, size: Size) -> Image:
    """A copy of the frame at `size`, with these boxes, and the mask `ids` tinted inside them."""
    canvas = resize(image, size).copy()
    zoom = np.tile(np.divide(size, boxes.size_of(image)), 2)
    if ids is not None:
        ids = np.asarray(cv2.resize(ids, size, interpolation=cv2.INTER_NEAREST_EXACT))
    thickness = max(round(min(size) / 300), 1)
    for sighting in sightings:
        colour = colour_of(sighting.id)
        rows, columns = window = boxes.pixel_window(zoom * sighting.box, size)
        if ids is not None and (part := canvas[window]).size:
            tint = np.column_stack(
                [(1 - MASK_OPACITY) * np.eye(3), np.multiply(MASK_OPACITY, colour)]
            )
            np.copyto(
                part, cv2.transform(part, tint), where=(ids[window] == sighting.id)[..., None]
            )
        cv2.rectangle(
            canvas,
            (columns.start, rows.start),
            (columns.stop - 1, rows.stop - 1),
            colour,
            thickness,
        )
        _tag(
            canvas,
            f"{sighting.id} {sighting.label}".strip(),
            columns.start,
            rows.start,
            colour,
            thickness,
        )
    return canvas


def _tag(
    canvas: Image, text: str, left: int, top: int, colour: tuple[int, int, int], thickness: int
) -> None:
    scale, pad = 0.25 + 0.15 * thickness, 1 + thickness
    (width, height), _ = cv2.getTextSize(text, FONT, scale, 1)
    bottom = max(top, height + 2 * pad)
    cv2.rectangle(
        canvas,
        (left, bottom - height - 2 * pad),
        (left + width + 2 * pad, bottom),
        colour,
        cv2.FILLED,
    )
    cv2.putText(canvas, text, (left + pad, bottom - pad), FONT, scale, (0, 0, 0), 1, cv2.LINE_AA)
