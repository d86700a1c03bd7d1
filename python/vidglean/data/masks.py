"""Masks of one object over its box, and of a whole frame, whose pixels are ids."""

from collections.abc import Iterable

import cv2
import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.boxes import Size
from vidglean.data.detections import Sighting
from vidglean.data.frames import crop
from vidglean.errors import InputError

MAX_ID = 65535
INSIDE = 128
"""An object's mask is grey, so that it enlarges smoothly. From this level, it is the object."""


def reframed(mask: Image, spanned: Floats, box: Floats) -> Image:
    """A mask that spans the box `spanned`, cut or extended to span `box`."""
    inside = boxes.scaled(boxes.moved(box, -spanned[:2]), boxes.size_of(mask) / spanned[2:])
    inside[:2] += 1
    width, height = np.ceil(inside[2:]).astype(int).tolist()
    return crop(cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT), inside, (width, height))


def paint(sightings: Iterable[Sighting], size: Size) -> Ints | None:
    """The masks of one frame's sightings as one image, small objects on top; None without any."""
    masked = [(sighting, sighting.mask) for sighting in sightings if sighting.mask is not None]
    if not masked:
        return None
    highest = max(sighting.id for sighting, _ in masked)
    if highest > MAX_ID:
        raise InputError(f"a mask holds ids up to {MAX_ID}: use --start and --stop to take less")
    ids = np.zeros(size[::-1], np.min_scalar_type(highest))
    for sighting, mask in sorted(masked, key=lambda pair: -boxes.areas(pair[0].box).item()):
        window = ids[boxes.pixel_window(sighting.box, size)]
        if window.size:
            window[cv2.resize(mask, boxes.size_of(window)) >= INSIDE] = sighting.id
    return ids
