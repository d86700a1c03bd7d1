"""The default tracker: a correlation filter, led by the paper's region where that is trusted."""

import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.data.masks import reframed
from vidglean.tracking.colour_region import Region
from vidglean.tracking.estimate import Estimate
from vidglean.tracking.memories import Memories
from vidglean.tracking.object_model import Look, ObjectModel

MOMENTUM = 0.7
LEAST_SIDE = 2
AUDIT_STRIDE = 3
"""Frames. A filter takes longer than this to slide onto something else."""

# Levels of a look's confidence.
LOST_BELOW = 0.35
FOUND_FROM = 0.5
LEARN_FROM = 0.5
REMEMBER_FROM = 0.8

# Levels of trust in the region.
TRUST_RATE = 0.1
TRUST_FROM = 0.75
RESCUE_FROM = 0.5
"""Where the filter is unsure, a region of this much trust leads all the same."""
LEAST_QUALITY = 0.45
REGION_PULL = 0.5


class HybridTracker:
    def __init__(self, image: Image, box: Floats) -> None:
        self._model = ObjectModel(image, box)
        self._velocity: Floats = np.zeros(2)
        self._lost = False
        self._holding = 0
        region = self._model.region(self._model.look(image, box))
        self._model.trust = region.quality
        self._memories = Memories(self._model)
        self.first = Estimate(box, 1.0, self._mask(region))

    def update(self, image: Image) -> Estimate | None:
        look = self._search(image)
        model = self._model
        region = model.region(look)
        model.trust += TRUST_RATE * (region.quality - model.trust)
        wanted_trust = TRUST_FROM if look.confidence >= LEARN_FROM else RESCUE_FROM
        trusted = model.trust > wanted_trust and region.quality > LEAST_QUALITY
        self._lost = not trusted and not self._holds(look)
        if self._lost:
            self._velocity = np.zeros(2)
            return None

        box = model.sizes.resized(image, look.box)
        if trusted:
            box += REGION_PULL * (region.box - box)
        size = boxes.size_of(image)
        extent = box[2:].clip(LEAST_SIDE, np.multiply(size, 2))
        box = boxes.around(boxes.centres(box).clip(0, size), extent)
        self._velocity = boxes.centres(box) - boxes.centres(model.box)
        model.box = box
        if trusted or look.confidence >= LEARN_FROM:
            model.learn(image, look)
        if look.confidence >= REMEMBER_FROM:
            self._memories.offer(model)
        return Estimate(box, float(np.clip(look.confidence, 0, 1)), self._mask(region))

    def _search(self, image: Image) -> Look:
        """Near the last box, then everywhere, then with a memory, which may become the model."""
        near = self._model.look(image, boxes.moved(self._model.box, MOMENTUM * self._velocity))
        if near.confidence >= LEARN_FROM:
            return near
        far = self._model.look_everywhere(image)
        if far is None and self._lost and (recalled := self._memories.search(image)):
            self._model, far = recalled
        if far is not None and self._lost:
            self._model.box = far.box  # The way here is no velocity.
        return far or near

    def _holds(self, look: Look) -> bool:
        """Whether the filter is on the object. If it has slid onto something else, it forgets."""
        if look.confidence < (FOUND_FROM if self._lost else LOST_BELOW):
            return False
        self._holding += 1
        if (self._lost or self._holding % AUDIT_STRIDE == 0) and self._memories.disown(look):
            self._model = self._memories.revert()
            self._model.box = boxes.around(boxes.centres(look.box), self._model.box[2:])
            return False
        return True

    def _mask(self, region: Region) -> Image | None:
        reliable = self._model.trust > RESCUE_FROM and region.quality > LEAST_QUALITY
        return reframed(region.mask, region.box, self._model.box) if reliable else None
