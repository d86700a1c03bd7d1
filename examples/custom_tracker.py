"""Any tracker can feed the learner: it needs `init` and `update`, as OpenCV's have them."""

import cv2

import vidglean as vg


class TemplateTracker:
    """Looks for the last frame's patch in the whole of the next frame."""

    def init(self, image, box):
        x, y, w, h = box
        self.patch = image[y : y + h, x : x + w]

    def update(self, image):
        likeness = cv2.matchTemplate(image, self.patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        box = x, y, self.patch.shape[1], self.patch.shape[0]
        if best > 0.5:
            self.init(image, box)
        return best > 0.5, box


scene = vg.Scene(vehicles=1, frames=20)
truth = scene.truth()
followed = vg.track(scene, truth.xywh[0], tracker=TemplateTracker)
found = vg.detect(scene, vg.learn(scene, followed))
print(f"f1 {vg.evaluate(found, truth).f1:.2f}")
