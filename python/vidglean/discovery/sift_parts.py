"""The paper's parts: SIFT keypoints, matched greedily from frame to frame (section 2)."""

from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image, Ints
from vidglean.data.boxes import size_of
from vidglean.data.frames import resize, shrunk_size
from vidglean.primitives.cooccurrence import CooccurrenceCounter
from vidglean.primitives.part_index import DESCRIPTOR_SIZE, PartIndex

MAX_SIDE = 1024
"""The method is for low resolution. Larger frames are shrunk to this."""


class Parts(NamedTuple):
    """Those seen in one frame."""

    ids: Ints
    """(n,): a part has the same id in every frame."""
    keypoints: Floats
    """(n, 4): x, y, sigma and the angle in radians."""


def sift(image: Image) -> tuple[Floats, Array]:
    """Keypoints as `Parts` has them, in the image's own pixels, and their descriptors."""
    size = size_of(image)
    small = resize(image, shrunk_size(size, MAX_SIDE / max(size)))
    # OpenCV's defaults, which must be spelled out to ask for bytes.
    detector = cv2.SIFT.create(
        nfeatures=0,
        nOctaveLayers=3,
        contrastThreshold=0.04,
        edgeThreshold=10,
        sigma=1.6,
        descriptorType=cv2.CV_8U,
        enable_precise_upscale=True,
    )
    found, descriptors = detector.detectAndCompute(small, None)
    if not found:
        return np.empty((0, 4)), np.empty((0, DESCRIPTOR_SIZE), np.uint8)
    zoom = max(size) / max(size_of(small))
    # OpenCV's size is twice sigma, and its angle is in degrees.
    keypoints = np.array([(*point.pt, point.size / 2, point.angle) for point in found])
    return (keypoints + [0.5, 0.5, 0, 0]) * [zoom, zoom, zoom, np.pi / 180], descriptors  # noqa: RUF005


class SiftParts:
    """Matches each frame to the parts so far, and counts their co-occurrences."""

    def __init__(self) -> None:
        self.counter = CooccurrenceCounter()
        self._index = PartIndex()
        self._count = 0

    def observe(self, image: Image) -> Parts:
        """The parts that are seen in this frame, and pass the geometric check."""
        keypoints, descriptors = sift(image)
        ids = self._index.match(descriptors)
        new = np.flatnonzero(ids == PartIndex.NEW)
        ids[new] = self._count + np.arange(len(new))
        self._count += len(new)
        kept = np.flatnonzero(ids != PartIndex.AMBIGUOUS)
        kept = kept[self.counter.observe(ids[kept], keypoints[kept])]
        self._index.add(descriptors[kept], ids[kept])
        return Parts(ids[kept], keypoints[kept])
