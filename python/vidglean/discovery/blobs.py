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


def find_blobs(scenes: Iterable[Foreground]) -> Iterator[tuple[Picture, list[Blob]]]:
    for window, own in windows(scenes, WINDOW, MARGIN):
        # The geometric check needs angles and scales, which points lack.
        counter = CooccurrenceCounter(tolerance=None)
        for scene in window:
            keypoints = np.full((scene.moving.sum(), 4), PART_SCALE, np.float32)
            keypoints[:, :2] = scene.xy[scene.moving]
            counter.observe(scene.part_ids[scene.moving], keypoints)
        groups = GROUPING(counter.pairs())
        for place in own:
            yield window[place].picture, _blobs(window[place], groups)


def _blobs(scene: Foreground, groups: Groups) -> list[Blob]:
    owners = painted(scene.pieces, scene.picture)[at_pixels(scene.xy)]
    grouped = groups.of(scene.part_ids[scene.moving]) != NO_GROUP
    support = np.bincount(owners[scene.moving][grouped], minlength=len(scene.pieces) + 1)
    blobs = []
    for number, (rows, columns, inside) in enumerate(scene.pieces, 1):
        box = np.array([columns.start, rows.start, *size_of(inside)], float)
        own = np.flatnonzero(owners == number)
        if scene.moving[own].sum() >= LEAST_MOVING * (len(own) - FIRST_FEW):
            mask = inside * np.uint8(255)
            blobs.append(Blob(box, mask, scene.part_ids[own], scene.xy[own], int(support[number])))
    return blobs
