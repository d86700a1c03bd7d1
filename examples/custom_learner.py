"""Any learner can take the place of PCA: it needs `add` and `finish`, and its model `find`."""

from dataclasses import dataclass

import cv2
import numpy as np

import vidglean as vg


@dataclass
class Template:
    label: str
    patch: np.ndarray

    def find(self, pyramid):
        likeness = cv2.matchTemplate(pyramid.image, self.patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        boxes, scores = np.array([[x, y, *self.patch.shape[1::-1]]]), np.array([best])
        return boxes[scores > 0.5], scores[scores > 0.5]


class MeanLearner:
    """Averages the object's patches, at the size of the first."""

    def __init__(self):
        self.patches = []

    def add(self, image, box):
        x, y, w, h = (round(value) for value in box)
        size = self.patches[0].shape[1::-1] if self.patches else (w, h)
        self.patches.append(cv2.resize(image[y : y + h, x : x + w], size))

    def finish(self):
        return Template("vehicle", np.mean(self.patches, 0).astype(np.uint8))


scene = vg.Scene(vehicles=1, frames=20)
truth = scene.truth()
model = vg.learn(scene, vg.track(scene, truth.xywh[0]), learner=MeanLearner())
print(f"f1 {vg.evaluate(vg.detect(scene, model), truth).f1:.2f}")
