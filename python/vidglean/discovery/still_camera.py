"""Where the camera stands still, the scenery can be seen without the objects.

Subtracting it finds what is too small, slow or fast for the flow, and what has stopped.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Image
from vidglean.discovery.background import Background, detail_signs, quantile, same_view
from vidglean.discovery.foreground import Foreground
from vidglean.discovery.pictures import at_pixels
from vidglean.discovery.pieces import painted, pieces_of
from vidglean.streams import windows

WINDOW = 60
LOOKAHEAD = 60
STRIDE = 6
"""Frames between the samples of the scenery."""
MEMORY = 80
"""Samples. An object that stays for nearly all of them becomes scenery."""
USED_SAMPLES = 21
LEAST_SAMPLES = 5
STEADY = 0.9
"""The share of a window's frames that must show one view."""
LEAST_TRAVEL = 2
"""Pixels. A part that has come so far counts as moving, also while it rests."""
# Near a part that came a long way and then stopped, a sample has one vote instead of many.
LONG_WAY = 8
NEAR = np.ones((11, 11), np.uint8)
VOTES = 10


class Sample(NamedTuple):
    number: int
    image: Image
    signs: Array
    votes: Image


def subtract_still_background(foregrounds: Iterable[Foreground]) -> Iterator[Foreground]:
    samples: deque[Sample] = deque(maxlen=MEMORY)
    for window, places in windows(foregrounds, WINDOW, LOOKAHEAD):
        newest = samples[-1].number if samples else -1
        samples += (
            _sample(foreground)
            for foreground in window[::STRIDE]
            if foreground.picture.number > newest
        )
        own = window[places.start : places.stop]
        background = _background(own, samples)
        yield from (
            own
            if background is None
            else (_subtracted(foreground, background) for foreground in own)
        )


def _sample(foreground: Foreground) -> Sample:
    picture = foreground.picture
    stopped = np.zeros_like(picture.grey)
    stopped[at_pixels(foreground.xy[(foreground.travel > LONG_WAY) & ~foreground.moving])] = (
        VOTES - 1
    )
    votes = VOTES - cv2.dilate(stopped, NEAR)
    return Sample(picture.number, picture.image, detail_signs(picture.coarse), votes)


def _background(foregrounds: list[Foreground], samples: Iterable[Sample]) -> Background | None:
    """From the samples that show the view of these foregrounds, if they have one view."""
    pictures = _spaced([foreground.picture.coarse for foreground in foregrounds])
    view = detail_signs(quantile(pictures, 0.5))
    if np.mean([same_view(view, detail_signs(picture)) for picture in pictures]) < STEADY:
        return None
    alike = _spaced([sample for sample in samples if same_view(view, sample.signs)])
    if len(alike) < LEAST_SAMPLES:
        return None
    return Background([sample.image for sample in alike], [sample.votes for sample in alike])


def _subtracted(foreground: Foreground, background: Background) -> Foreground:
    picture = foreground.picture
    if not same_view(background.signs, detail_signs(picture.coarse)):
        return foreground
    mask = background.subtract(picture.image, painted(foreground.pieces, picture) > 0)
    if mask is None:
        return foreground
    pieces = pieces_of(mask)
    inside = painted(pieces, picture)[at_pixels(foreground.xy)] > 0
    return foreground._replace(
        pieces=pieces, moving=inside & (foreground.moving | (foreground.travel >= LEAST_TRAVEL))
    )


def _spaced[T](items: Sequence[T]) -> list[T]:
    count = min(len(items), USED_SAMPLES)
    return [items[place] for place in np.linspace(0, len(items) - 1, count).round().astype(int)]
