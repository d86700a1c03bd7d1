"""What a learner keeps of a track: a few small pictures, however long the track is."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.data.frames import resize, shrunk_size
from vidglean.io.images import encode_jpeg

DETAIL = 1.6
"""Pictures are kept this many times finer than a window sees the object."""


class Example(NamedTuple):
    """A part of a frame, and the object's box in it."""

    place: int
    """In the track, from 0."""
    image: Image
    box: Floats
    zoom: float
    """Its pixels to one of the frame."""

    @property
    def side(self) -> float:
        return math.sqrt(self.box[2] * self.box[3])

    @property
    def at_edge(self) -> bool:
        """Whether the frame may cut the object off."""
        left, top, right, bottom = boxes.corners(self.box) / self.zoom
        width, height = np.divide(boxes.size_of(self.image), self.zoom)
        return bool(min(left, top, width - right, height - bottom) < 1)


class PackedExample:
    """As a JPEG, in a tenth of the memory: wide views of a crowd would take gigabytes."""

    def __init__(self, example: Example) -> None:
        self._rest = example._replace(image=np.empty(0))
        self._jpeg = np.frombuffer(encode_jpeg(example.image), np.uint8)

    def unpacked(self) -> Example:
        return self._rest._replace(image=np.asarray(cv2.imdecode(self._jpeg, cv2.IMREAD_COLOR)))


def cut_example(place: int, image: Image, box: Floats, reach: float, most_side: float) -> Example:
    """The box with `reach` times its mean side of surroundings each way, as the frame allows.

    It is shrunk until that side is at most `most_side`.
    """
    side = math.sqrt(box[2:].prod())
    region = boxes.around(boxes.centres(box), box[2:] + 2 * reach * side + 4)
    rows, columns = boxes.pixel_window(region, boxes.size_of(image))
    part = image[rows, columns]
    small = resize(part, shrunk_size(boxes.size_of(part), most_side / side)).copy()
    zoom = np.divide(boxes.size_of(small), boxes.size_of(part))
    inside = boxes.scaled(boxes.moved(box, (-columns.start, -rows.start)), zoom)
    return Example(place, small, inside, float(zoom.mean()))


class EvenSample[T]:
    """Keeps evenly spaced items of a stream: up to `most`, and over half that.

    Knowing how many are `expected` spares making those that would be dropped.
    """

    def __init__(self, most: int, expected: int = 0) -> None:
        self.items: list[T] = []
        self._most = most
        self._stride = 1
        while expected > most * self._stride:
            self._stride *= 2

    def offer(self, place: int, make: Callable[[], T]) -> None:
        if place % self._stride == 0:
            self.items.append(make())
            if len(self.items) > self._most:
                self.items = self.items[::2]
                self._stride *= 2


def spread(length: int, count: int) -> list[int]:
    """Up to `count` places, evenly from the first of `length` to the last."""
    return sorted({round(place) for place in np.linspace(0, length - 1, count).tolist()})
