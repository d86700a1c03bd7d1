"""What a learner keeps of a track: a few small pictures, however long the track is."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.data.frames import resize, shrunk_size

T = TypeVar("T")

OBJECT_SIDE = 72
"""Larger objects are kept at this mean side, which is twice what a window resolves."""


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
        return float(np.sqrt(self.box[2:].prod()))


def cut_example(place: int, image: Image, box: Floats, sides: float) -> Example:
    """The box with `sides` times its mean side of surroundings each way, as the frame allows."""
    side = np.sqrt(box[2:].prod())
    region = boxes.around(boxes.centres(box), box[2:] + 2 * sides * side + 2)
    rows, columns = boxes.pixel_window(region, boxes.size_of(image))
    part = image[rows, columns]
    small = resize(part, shrunk_size(boxes.size_of(part), OBJECT_SIDE / side)).copy()
    zoom = np.divide(boxes.size_of(small), boxes.size_of(part))
    inside = (box - [columns.start, rows.start, 0, 0]) * np.tile(zoom, 2)
    return Example(place, small, inside, float(zoom.mean()))


class EvenSample(Generic[T]):
    """Keeps evenly spaced items of a stream of unknown length: up to `most`, and over half that."""

    def __init__(self, most: int) -> None:
        self.items: list[T] = []
        self._most = most
        self._stride = 1

    def offer(self, place: int, make: Callable[[], T]) -> None:
        if place % self._stride == 0:
            self.items.append(make())
            if len(self.items) > self._most:
                self.items = self.items[::2]
                self._stride *= 2
