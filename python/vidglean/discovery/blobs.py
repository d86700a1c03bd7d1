"""Group the moving parts by the paper's test. A blob that holds a group is an object."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.data.boxes import size_of
from vidglean.discovery.dependence import DependenceModel
from vidglean.discovery.foreground import Foreground
from vidglean.discovery.grouping import NO_GROUP, Grouping, Groups
from vidglean.discovery.pictures import Picture, at_pixels
from vidglean.discovery.pieces import painted
from vidglean.primitives.cooccurrence import CooccurrenceCounter
from vidglean.streams import windows

WINDOW = 48
MARGIN = 6
PART_SCALE = 2
"""With the paper's reach of 5, parts within 10 pixels are neighbours."""
GROUPING = Grouping(DependenceModel(min_trials=3), min_connection=None)
"""Followed points live for a few frames, and a large object is many more than 8 hops across."""
LEAST_MOVING = 0.3
"""Of a blob's parts, beyond the first few. With less, it is scenery that was uncovered."""
FIRST_FEW = 4


class Blob(NamedTuple):
    """A connected piece of the foreground, in working pixels."""

    box: Floats
    mask: Image
    """Over the box."""
    parts: Ints
    xy: Floats
    """Of the parts."""
    support: int
    """How many of the parts move, and are in a group."""


def find_blobs(foregrounds: Iterable[Foreground]) -> Iterator[tuple[Picture, list[Blob]]]:
    for window, own in windows(foregrounds, WINDOW, MARGIN):
        # The geometric check needs angles and scales, which points lack.
        counter = CooccurrenceCounter(tolerance=None)
        for foreground in window:
            keypoints = np.full((foreground.moving.sum(), 4), PART_SCALE, np.float32)
            keypoints[:, :2] = foreground.xy[foreground.moving]
            counter.observe(foreground.part_ids[foreground.moving], keypoints)
        groups = GROUPING(counter.pairs())
        for place in own:
            yield window[place].picture, _blobs(window[place], groups)


def _blobs(foreground: Foreground, groups: Groups) -> list[Blob]:
    owners = painted(foreground.pieces, foreground.picture)[at_pixels(foreground.xy)]
    grouped = groups.of(foreground.part_ids[foreground.moving]) != NO_GROUP
    support = np.bincount(owners[foreground.moving][grouped], minlength=len(foreground.pieces) + 1)
    blobs = []
    for number, (rows, columns, inside) in enumerate(foreground.pieces, 1):
        box = np.array([columns.start, rows.start, *size_of(inside)], float)
        own = np.flatnonzero(owners == number)
        if foreground.moving[own].sum() >= LEAST_MOVING * (len(own) - FIRST_FEW):
            mask = inside * np.uint8(255)
            blobs.append(
                Blob(box, mask, foreground.part_ids[own], foreground.xy[own], int(support[number]))
            )
    return blobs
