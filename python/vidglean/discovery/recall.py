"""Knows an object that comes back, by its SIFT parts."""

from collections import Counter
from collections.abc import Container

import numpy as np

from vidglean.arrays import Array
from vidglean.data import boxes
from vidglean.data.frames import resize, shrunk_size
from vidglean.data.masks import INSIDE
from vidglean.discovery.blobs import Blob
from vidglean.discovery.pictures import Picture
from vidglean.discovery.sift_parts import sift
from vidglean.primitives.part_index import PartIndex

SIDE = 80
"""A larger object is shrunk to this mean side."""
LEAST_VOTES = 6
LEAST_SHARE = 0.2
"""Of a newcomer's descriptors, which must match one known object."""
MOST_STORED = 30_000
MOST_DISTANCE = 200
"""Stricter than the paper's, as nothing checks the geometry of these matches."""


def describe(picture: Picture, blob: Blob) -> Array:
    """The SIFT descriptors on a blob."""
    patch = picture.grey[boxes.pixel_window(blob.box, boxes.size_of(picture.grey))]
    size = shrunk_size(boxes.size_of(patch), SIDE / np.sqrt(patch.size))
    keypoints, descriptors = sift(resize(patch, size))
    x, y = keypoints[:, :2].astype(int).T
    return descriptors[resize(blob.mask, size)[y, x] >= INSIDE]


class Memory:
    """Each object is one part of a `PartIndex`, so a match must stand out from the others."""

    def __init__(self) -> None:
        self._index = PartIndex(MOST_DISTANCE)
        self._views: list[tuple[int, Array]] = []

    def remember(self, id: int, descriptors: Array) -> None:
        self._views.append((id, descriptors))
        new = self._views[-1:]
        if len(self._index) > MOST_STORED:
            self._index = PartIndex(MOST_DISTANCE)
            new = self._views = self._views[len(self._views) // 2 :]
        for owner, view in new:
            self._index.add(view, np.full(len(view), owner))

    def recall(self, descriptors: Array, present: Container[int]) -> int | None:
        """The id of the object that has these descriptors, unless that is `present` elsewhere."""
        # One at a time, as the ratio test between queries would let an object match only once.
        answers = [int(self._index.match(row[None])[0]) for row in descriptors]
        for id, votes in Counter(id for id in answers if id >= 0).most_common(1):
            if votes >= max(LEAST_VOTES, LEAST_SHARE * len(answers)) and id not in present:
                return id
        return None
