"""A few small pictures of each object, for the review page."""

import base64
from collections import defaultdict

import numpy as np

from vidglean.arrays import Bools
from vidglean.data import boxes
from vidglean.data.detections import Detections, row_groups
from vidglean.data.frames import Frame, crop
from vidglean.io.images import encode_jpeg

SIDE, QUALITY = 96, 70
CONTEXT = 1.3
"""A crop's side, in lengths of its box: what a box cuts off shows only outside it."""
PER_OBJECT, IN_ALL = 8, 1600
MOST_BYTES_EACH = 6000
"""In the page. Pure noise takes a little less."""


class Crops:
    """Of each stretch of an object's time, the box with the lowest score."""

    def __init__(self, found: Detections, shown: Bools) -> None:
        self.taken: list[dict[str, object]] = []
        self._found = found
        self._rows_of = defaultdict(list)
        rows = np.flatnonzero(shown)
        objects = [rows[own] for own in row_groups(found.id[rows]).values()]
        objects = sorted(objects, key=lambda own: found.score[own].mean())[:IN_ALL]
        each = min(PER_OBJECT, IN_ALL // max(len(objects), 1))
        for own in objects:
            for stretch in np.array_split(own, min(each, len(own))):
                row = int(stretch[found.score[stretch].argmin()])
                self._rows_of[int(found.frame[row])].append(row)
        self.most_bytes = MOST_BYTES_EACH * sum(map(len, self._rows_of.values()))

    def take_from(self, frame: Frame) -> None:
        for row in self._rows_of.get(frame.number, ()):
            box = self._found.xywh[row]
            region = boxes.around(boxes.centres(box), CONTEXT * box[2:].max())
            jpeg = encode_jpeg(crop(frame.image, region, (SIDE, SIDE)), QUALITY)
            picture = base64.b64encode(jpeg).decode()
            self.taken.append({"row": row, "region": region.tolist(), "jpeg": picture})
