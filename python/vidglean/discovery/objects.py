"""Step 4: group the moving parts by the paper's test. A blob that holds a group is an object."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.discovery.dependence import DependenceModel
from vidglean.discovery.foreground import Foreground
from vidglean.discovery.grouping import NO_GROUP, Grouping, Groups
from vidglean.discovery.motion import Picture, at_pixels
from vidglean.primitives.cooccurrence import CooccurrenceCounter
from vidglean.streams import windows

WINDOW = 48
MARGIN = 6
PART_SCALE = 2
"""With the paper's reach of 5, parts within 10 pixels are neighbours."""
GROUPING = Grouping(DependenceModel(min_trials=3), min_connection=None)
"""Followed points live for a few frames, and a large object is many more than 8 hops across."""
LEAST_AREA = 40
MOST_BLOBS = 300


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
    count, labels, stats, _ = cv2.connectedComponentsWithStats((scene.mask >= 128).view(np.uint8))
    blob_of_part = labels[at_pixels(scene.xy)]
    grouped = groups.of(scene.part_ids[scene.moving]) != NO_GROUP
    support = np.bincount(blob_of_part[scene.moving][grouped], minlength=count)
    blobs = []
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST_BLOBS]:
        x, y, w, h, area = stats[label]
        if area >= LEAST_AREA:
            window = np.s_[y : y + h, x : x + w]
            mask = scene.mask[window] * ((labels[window] == label) | (labels[window] == 0))
            own = blob_of_part == label
            blobs.append(Blob(stats[label, :4].astype(float), mask, scene.part_ids[own], scene.xy[own], int(support[label])))
    return blobs
