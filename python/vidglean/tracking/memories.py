"""Earlier models of the object. One that is hidden bit by bit spoils the model that follows it."""

import copy
import itertools
from collections import deque

from vidglean.arrays import Image
from vidglean.tracking.object_model import Look, ObjectModel

KEPT = 3
"""Beside that of the first frame."""
SPACING = 15
"""Frames in which the tracker was sure, between two memories."""
ZOOMS = 1, 0.8, 1.25, 0.64, 1.56
"""The object may come back nearer or farther. Memories and zooms are tried in turn."""
LEAST_RECOGNITION = 0.4
COLOUR_TRUST = 0.6
"""An object whose region had this much trust is sought by its colour too."""
COLOUR_QUALITY = 0.7


class Memories:
    def __init__(self, model: ObjectModel) -> None:
        self._first = self._witness = copy.deepcopy(model)
        self._latest = deque([self._first], KEPT)
        self._sure_frames = 0
        self._searches = itertools.count(1)

    def offer(self, model: ObjectModel) -> None:
        """Called in each frame in which the tracker is sure."""
        self._sure_frames += 1
        if self._sure_frames % SPACING == 0:
            self._witness = self._latest[-1]
            self._latest.append(copy.deepcopy(model))

    def disown(self, look: Look) -> bool:
        """Whether this has neither the shape nor the colours that the object had a while ago."""
        return self._witness.recognition(look) < LEAST_RECOGNITION

    def revert(self) -> ObjectModel:
        """The model of a while ago."""
        return self._restored(self._witness)

    def search(self, image: Image) -> tuple[ObjectModel, Look] | None:
        """One try in the whole frame: if it finds the object, the model that did, and its look."""
        turn, models = next(self._searches), [self._first, *self._latest]
        model = models[turn % len(models)]
        look = model.look_everywhere(image, ZOOMS[turn % len(ZOOMS)])
        if look is None and model.trust > COLOUR_TRUST:
            by_colour = model.look_for_colour(image)
            look = by_colour if model.region(by_colour).quality >= COLOUR_QUALITY else None
        return None if look is None else (self._restored(model), look)

    def _restored(self, model: ObjectModel) -> ObjectModel:
        self._witness, self._sure_frames = model, 0
        if model in self._latest:
            self._latest.remove(model)
        self._latest.append(model)
        return copy.deepcopy(model)
