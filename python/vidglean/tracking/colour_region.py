"""The paper's region, chosen by colour, with a measure of how far it can be trusted."""

from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.tracking.regions import Candidates

LEVELS = 31
BREAK_EVEN = 0.6
"""The region gains by each pixel whose likelihood is above this, and loses by the others."""
LEAST_OVERLAP = 0.3
FULL_OVERLAP = 0.7
FULL_COVER = 0.6
RING = 0.7
"""What the ring around a region adds to its box's sides, in mean sides."""


class Region(NamedTuple):
    box: Floats
    mask: Image
    quality: float
    """Up to 1, if it has the object's colours, its ring has not, and it is where expected."""


def best_region(likelihood: Floats, window: Floats, expected: Floats) -> Region:
    """The region near the box `expected`, in a map of the object's colours that spans `window`."""
    levels = cv2.convertScaleAbs(likelihood, alpha=-LEVELS, beta=LEVELS)
    regions = Candidates(levels, window)
    tree, box = regions.tree, regions.box
    inside = 1 - tree.mean / LEVELS
    overlap = boxes.overlaps(expected, box)[0]
    node = int(
        np.where(overlap > LEAST_OVERLAP, tree.area * (inside - BREAK_EVEN), -np.inf).argmax()
    )

    area, extent = tree.area[node], tree.box[node, 2:]
    ringed = boxes.around(boxes.centres(tree.box[node]), extent + RING * np.sqrt(extent.prod()))
    near = likelihood[boxes.pixel_window(ringed, boxes.size_of(likelihood))]
    outside = (near.sum() - inside[node] * area) / max(near.size - area, 1)
    agreement = min(overlap[node] / FULL_OVERLAP, 1) * min(area / extent.prod() / FULL_COVER, 1)
    return Region(box[node], regions.mask(node), float((inside[node] - outside) * agreement))
