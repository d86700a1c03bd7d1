"""Candidate regions: the nodes of a min-tree over a part of the frame."""

import numpy as np

from vidglean.arrays import Array, Floats, Image
from vidglean.data import boxes
from vidglean.primitives.component_tree import component_tree

CORE = 0.6
"""The share of a box's sides that gives the object's colours.

The rim holds scenery, a shadow or a hand. Once learned, they would widen the region and the box.
"""


class Candidates:
    """The dark regions of `levels`, an image that spans the box `window` of the frame."""

    def __init__(self, levels: Array, window: Floats) -> None:
        self.tree = component_tree(levels, "dark")
        self._origin = window[:2]
        self._zoom = window[2:] / boxes.size_of(levels)

    @property
    def box(self) -> Floats:
        return boxes.moved(boxes.scaled(self.tree.box, self._zoom), self._origin)

    @property
    def area(self) -> Floats:
        return self.tree.area * float(self._zoom.prod())

    @property
    def centroid(self) -> Floats:
        in_frame: Floats = (self.tree.centroid + 0.5) * self._zoom + self._origin
        return in_frame

    def mask(self, node: int) -> Image:
        """As `Sighting.mask`, for the node's own box."""
        x, y, w, h = self.tree.box[node]
        return self.tree.mask(node)[y : y + h, x : x + w].astype(np.uint8) * np.uint8(255)
