"""Discovery as the paper has it: an object is a constellation of SIFT parts.

The paper knows no background, so scenery forms objects too.
"""

import itertools
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.data.boxes import Size
from vidglean.data.detections import Sighting
from vidglean.data.frames import Frame
from vidglean.discovery.grouping import NO_GROUP, Grouping, Groups
from vidglean.discovery.sift_parts import Parts, SiftParts

MAX_SAMPLES = 300
"""Matching slows as parts pile up, so a long video is taken as sequences of about a minute."""
MIN_VISIBLE_PARTS = 3
PART_RADIUS = 2**0.5
"""In sigmas: that of the disc to which a keypoint answers most."""
MASK_SIDE = 64


def find_constellations(frames: Iterable[Frame]) -> Iterator[Sighting]:
    first_id = 1
    for _, sequence in itertools.groupby(enumerate(frames), lambda item: item[0] // MAX_SAMPLES):
        source = SiftParts()
        seen = [
            (number, boxes.size_of(image), source.observe(image)) for _, (number, image) in sequence
        ]
        groups = Grouping()(source.counter.pairs())
        for number, size, parts in seen:
            yield from _locate(number, size, parts, groups, first_id)
        first_id += len(np.unique(groups.group))


def _locate(
    frame: int, size: Size, parts: Parts, groups: Groups, first_id: int
) -> Iterator[Sighting]:
    """The box around each group's visible parts, scored by the share of them that is visible."""
    group_of = groups.of(parts.ids)
    members = np.bincount(groups.group)
    for group, visible in enumerate(np.bincount(group_of[group_of != NO_GROUP]).tolist()):
        if visible >= MIN_VISIBLE_PARTS:
            keypoints = parts.keypoints[group_of == group]
            squares = boxes.corners(
                boxes.around(keypoints[:, :2], 2 * PART_RADIUS * keypoints[:, 2:3])
            )
            box = boxes.clip(boxes.from_corners(squares[:, :2].min(0), squares[:, 2:].max(0)), size)
            id, score = first_id + group, visible / members[group]
            yield Sighting(frame, id, boxes.as_box(box), score, mask=_hull(squares, box))


def _hull(squares: Floats, box: Floats) -> Image:
    corners = squares[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
    hull = cv2.convexHull(((corners - box[:2]) / box[2:] * MASK_SIDE).astype(np.int32))
    return cv2.fillConvexPoly(np.zeros((MASK_SIDE, MASK_SIDE), np.uint8), hull, 255)
