"""Where the camera stands still, the scenery can be seen without the objects, and subtracted.

That finds what is too small, slow or fast for the flow, and gives sharper masks.
"""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.discovery.foreground import Foreground, at_pixels
from vidglean.streams import windows

WINDOW = 60
MARGIN = 60
SAMPLES = 21
STRONG_DETAIL = 3
STILL_AGREEMENT = 0.8
DIFFERENCE = 22
SHADOW_LOW = 0.35
CHROMA = 12
CORNER = 4
CLOSE = 5
HULL = 1
MINAREA = 30


def subtract_still_background(scenes: Iterable[Foreground]) -> Iterator[Foreground]:
    for window, own in windows(scenes, WINDOW, MARGIN):
        chosen = [
            window[i] for i in np.unique(np.linspace(0, len(window) - 1, SAMPLES).astype(int))
        ]
        background = Background(_median([scene.picture.image for scene in chosen]))
        still = (
            np.median([background.agreement(scene.picture.grey) for scene in chosen])
            > STILL_AGREEMENT
        )
        for place in own:
            scene = window[place]
            if still:
                mask = background.subtract(scene)
                scene = scene._replace(mask=mask, moving=mask[at_pixels(scene.xy)] > 0)
            yield scene


def _median(images: Sequence[Image]) -> Image:
    return np.sort(np.stack(images, -1), kind="stable")[..., len(images) // 2].copy()


def _detail(grey: Image) -> Floats:
    levels = grey.astype(np.float32)
    return cv2.blur(levels, (3, 3)) - cv2.blur(levels, (7, 7))


class Background:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        self._detail = _detail(self._grey)

    def agreement(self, grey: Image) -> float:
        detail = _detail(grey)
        strong = np.abs(self._detail) > STRONG_DETAIL
        return float((detail[strong] * self._detail[strong] > 0).sum() / max(strong.sum(), 1))

    def subtract(self, scene: Foreground) -> Image:
        image, grey = scene.picture.image, scene.picture.grey
        changed = np.maximum.reduce(cv2.split(cv2.absdiff(image, self._image))) > DIFFERENCE
        changed = cv2.morphologyEx(
            changed.view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)
        )
        changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((CLOSE, CLOSE), np.uint8))
        return changed * 255
