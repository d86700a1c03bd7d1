"""Step 5: where the camera stands still, the scenery can be seen without the objects.

Subtracting it finds what is too small, slow or fast for the flow, and what has stopped.
"""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from vidglean.arrays import Array, Image
from vidglean.discovery.background import Background, detail_signs, quantile, same_view
from vidglean.discovery.foreground import Foreground
from vidglean.discovery.motion import Picture, at_pixels
from vidglean.streams import windows

WINDOW = 60
LOOKAHEAD = 60
STRIDE = 6
"""Frames between the samples of the scenery."""
MEMORY = 80
"""Samples. An object that stays for over half of them becomes scenery."""
USED_SAMPLES = 21
LEAST_SAMPLES = 5
MOST=.9
TRAVEL=2


def subtract_still_background(scenes: Iterable[Foreground]) -> Iterator[Foreground]:
    samples: deque[tuple[Picture, Array]] = deque(maxlen=MEMORY)
    for window, own in windows(scenes, WINDOW, LOOKAHEAD):
        newest = samples[-1][0].number if samples else -1
        samples += ((scene.picture, detail_signs(scene.picture.grey)) for scene in window[::STRIDE] if scene.picture.number > newest)
        reference = detail_signs(quantile(_spaced([scene.picture.grey for scene in window[own.start : own.stop]])))
        alike = [picture.image for picture, signs in samples if same_view(reference, signs)]
        if len(alike) < LEAST_SAMPLES or np.mean([same_view(reference,detail_signs(s.picture.grey)) for s in window[own.start:own.stop:4]])<MOST:
            yield from window[own.start : own.stop]
            continue
        background = Background(_spaced(alike))
        for scene in window[own.start : own.stop]:
            if same_view(background.signs, detail_signs(scene.picture.grey)):
                mask = background.subtract(scene.picture, scene.mask)
                scene = scene._replace(mask=mask, moving=(mask[at_pixels(scene.xy)] >= 128)&(scene.travel>=TRAVEL if TRAVEL<99 else scene.moving))
            yield scene


def _spaced(images: list[Image]) -> list[Image]:
    return [images[i] for i in np.unique(np.linspace(0, len(images) - 1, USED_SAMPLES).astype(int))]
