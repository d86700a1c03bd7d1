"""Step 4: group the moving parts by the paper's test, and keep the blobs that hold a group."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.discovery.dependence import DependenceModel
from vidglean.discovery.foreground import Foreground, at_pixels
from vidglean.discovery.grouping import NO_GROUP, Grouping, Groups
from vidglean.primitives.cooccurrence import CooccurrenceCounter
from vidglean.streams import windows

WINDOW = 48
MARGIN = 6
PART_SCALE = 2
"""With the paper's reach of 5, parts within 10 pixels are neighbours."""
GROUPING = Grouping(DependenceModel(min_trials=3), min_connection=None)
"""Followed points live for a few frames, and a large object is many more than 8 hops across."""
LEAST_PARTS = 5
HALF_SURE_PARTS = 20


class Blob(NamedTuple):
    box: Floats
    """In pixels of the full frame."""
    mask: Image
    parts: Ints
    score: float


def find_blobs(scenes: Iterable[Foreground]) -> Iterator[tuple[int, list[Blob]]]:
    """Each frame's number and its objects."""
    for window, own in windows(scenes, WINDOW, MARGIN):
        # The geometric check needs angles and scales, which points lack.
        counter = CooccurrenceCounter(tolerance=None)
        for scene in window:
            keypoints = np.full((scene.moving.sum(), 4), PART_SCALE, np.float32)
            keypoints[:, :2] = scene.xy[scene.moving]
            counter.observe(scene.part_ids[scene.moving], keypoints)
        groups = GROUPING(counter.pairs())
        for place in own:
            yield window[place].picture.number, _blobs(window[place], groups)


def _blobs(scene: Foreground, groups: Groups) -> list[Blob]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats((scene.mask >= 128).view(np.uint8))
    grouped = scene.moving & (groups.of(scene.part_ids) != NO_GROUP)
    parts, blob_of_part = scene.part_ids[grouped], labels[at_pixels(scene.xy[grouped])]
    part_counts = np.bincount(blob_of_part, minlength=count)
    zoom = np.tile(np.divide(scene.picture.full_size, labels.shape[::-1]), 2)
    blobs = []
    for label in 1 + np.flatnonzero(part_counts[1:] >= LEAST_PARTS):
        x, y, w, h, _ = stats[label]
        window = np.s_[y : y + h, x : x + w]
        mask = np.where(np.isin(labels[window], (0, label)), scene.mask[window], np.uint8(0))
        score = part_counts[label] / (part_counts[label] + HALF_SURE_PARTS)
        blobs.append(
            Blob(stats[label, :4] * zoom, mask, parts[blob_of_part == label], float(score))
        )
    return blobs
