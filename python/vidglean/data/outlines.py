"""Masks as polygons."""

import cv2
import numpy as np

from vidglean.arrays import Bools, Ints
from vidglean.data import boxes
from vidglean.data.boxes import Box, Size

TOLERANCE = 0.75
"""Pixels by which an outline may stray: just enough to make a staircase a line."""
LEAST_PIECE = 0.01
"""Pieces and holes below this share of the largest piece are noise."""


def outline_in(ids: Ints, id: int, box: Box, least_fit: float) -> Ints | None:
    """The outline of the object in this box, from a frame's mask; None if no mask fits the box.

    `least_fit` is the overlap that the mask's extent must have with the box.
    A review may have moved the box away from its mask, or merged its object into another id.
    """
    rows, columns = boxes.pixel_window(box, boxes.size_of(ids))
    window = ids[rows, columns]
    if not window.any():
        return None
    own = id if (window == id).any() else np.bincount(window[window > 0]).argmax()
    extent = cv2.boundingRect((ids == own).view(np.uint8))
    if boxes.overlaps(extent, box).item() < least_fit:
        return None
    corners: Ints = outline(window == own) + np.array([columns.start, rows.start])
    return corners


def rectangle(box: Box, size: Size) -> Ints:
    """The outline of a box itself, on the nearest pixels."""
    low = np.minimum(np.round(box[:2]), np.subtract(size, 1))
    (left, top), (right, bottom) = low, np.maximum(boxes.corners(box)[2:].round(), low + 1)
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], int)


def outline(mask: Bools) -> Ints:
    """(n, 2): one polygon along the pixels' edges. Seams of no width join its pieces and holes."""
    # OpenCV traces the centres of pixels. At twice the size, each centre lies next to one corner.
    doubled = mask.repeat(2, 0).repeat(2, 1).view(np.uint8)
    traced = cv2.findContours(doubled, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    rings = sorted(
        ((ring.astype(np.int32) + 1) // 2 for ring in traced), key=cv2.contourArea, reverse=True
    )
    least = LEAST_PIECE * cv2.contourArea(rings[0])
    polygon, *others = (_simplified(ring) for ring in rings if cv2.contourArea(ring) >= least)
    for ring in others:
        distances = np.linalg.norm(polygon[:, None] - ring, axis=2)
        here, there = np.unravel_index(distances.argmin(), distances.shape)
        detour = ring[there:], ring[: there + 1]
        polygon = np.concatenate([polygon[: here + 1], *detour, polygon[here:]])
    return polygon


def _simplified(ring: Ints) -> Ints:
    fewer = cv2.approxPolyDP(ring, TOLERANCE, closed=True)
    return np.asarray(fewer if len(fewer) > 3 else ring, int).reshape(-1, 2)
