"""Finds learned objects in one frame at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vidglean.data import boxes
from vidglean.data.detections import Detections
from vidglean.data.frames import as_bgr
from vidglean.errors import InputError
from vidglean.learning.features import Pyramid
from vidglean.learning.protocols import Finder


class Detector:
    """Runs one model, or several on shared features. Each frame is judged alone.

    Where models claim the same place, the one with the best score names the object. A box's `id`
    is the place of its model in the list, from 1, so two instances in one frame share an id.
    """

    def __init__(self, models: Finder | Sequence[Finder]) -> None:
        self.models = list(models) if isinstance(models, Sequence) else [models]
        if not self.models or not all(isinstance(model, Finder) for model in self.models):
            raise InputError("a detector needs a Model or a list of them; Model.load reads a file")

    def detect(self, image: ArrayLike, frame: int = 0) -> Detections:
        """The objects in a grey or BGR uint8 image, best first, numbered as this `frame`."""
        pyramid = Pyramid(as_bgr(image))
        found, scores = zip(*(model.find(pyramid) for model in self.models), strict=True)
        model = np.repeat(np.arange(len(found)), [len(each) for each in found])
        xywh = boxes.clip(np.concatenate(found), boxes.size_of(pyramid.image))
        score = np.concatenate(scores)
        inside = np.flatnonzero(boxes.areas(xywh) > 0)
        kept = inside[boxes.strongest_apart(xywh[inside], score[inside])]
        labels = [self.models[index].label for index in model[kept]]
        return Detections(
            np.full(len(kept), frame), model[kept] + 1, xywh[kept], score[kept], labels
        )
