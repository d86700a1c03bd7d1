"""The fixed grid of cells in which a model sees its object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vidglean.arrays import Bools, Floats, Image, Ints
from vidglean.data import boxes
from vidglean.learning.features import BORDER_CELLS, Features, Level, Pyramid
from vidglean.primitives.correlation import correlate

MARGIN_CELLS = 2
"""A patch is cut this much larger, because a cell's features depend on its neighbours."""
MOST_ENLARGED = 1.7
"""Enlarging a frame further shows nothing new."""
MOST_OVERHANG = 1.5
"""The largest window that is tried, over the largest that the frame holds."""


class Windows(NamedTuple):
    """What some windows hold, and where they are."""

    values: Floats
    """(n, planes, cells)"""
    seen: Bools
    """(n, cells): which cells are inside the frame."""
    centre: Floats
    """(n, 2), in pixels."""
    cell: Floats
    """(n, 2): the width and height of a cell, in pixels."""

    def rows(self, chosen: Bools | list[int] | slice) -> Windows:
        return Windows._make(column[chosen] for column in self)

    @staticmethod
    def joined(parts: Sequence[Windows]) -> Windows:
        return Windows._make(map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Window:
    features: Features
    width: int
    height: int
    object_cells: float
    """The mean side of the object in it."""

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.features.planes, self.height, self.width

    @cached_property
    def offsets(self) -> Floats:
        """(cells, 2): from the window's centre to each cell's, in cells."""
        rows, columns = np.indices((self.height, self.width)).reshape(2, -1) + 0.5
        return np.column_stack([columns - self.width / 2, rows - self.height / 2])

    def cut(self, images: Sequence[Image], centres: Floats, steps: Floats) -> Windows:
        """A window from each image. The (n, 2, 2) `steps` map offsets in cells to pixels."""
        size = (np.array([self.width, self.height]) + 2 * MARGIN_CELLS) * self.features.cell_size
        linear = steps / self.features.cell_size
        to_image = np.dstack([linear, centres - 0.5 - linear @ ((size - 1) / 2)])
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        patches = [
            cv2.warpAffine(image, warp, size.tolist(), flags=flags, borderMode=border)
            for image, warp in zip(images, to_image, strict=True)
        ]
        # Their margins keep them apart, so one call describes them all.
        planes = self.features.of(np.concatenate(patches))
        inner = slice(MARGIN_CELLS, -MARGIN_CELLS)
        values = planes.reshape(len(planes), len(images), -1, planes.shape[2])[..., inner, inner]
        places = centres[:, None] + self.offsets @ steps.mT
        limits = np.array([boxes.size_of(image) for image in images])[:, None]
        return Windows(
            values.swapaxes(0, 1).reshape(len(images), len(planes), -1),
            np.all((places > 0) & (places < limits), axis=2),
            centres,
            np.linalg.norm(steps, axis=1),
        )

    def levels(self, pyramid: Pyramid, least_cell: float, most_cell: float) -> list[Level]:
        """Those in which a cell spans this many pixels of the frame, and the window nearly fits."""
        width, height = boxes.size_of(pyramid.image)
        fitting = MOST_OVERHANG * min(width / self.width, height / self.height)
        shrinking = np.minimum([least_cell, most_cell], fitting) / self.features.cell_size
        octaves = np.log2(shrinking.clip(1 / MOST_ENLARGED))
        low, high = np.rint(octaves * self.features.per_octave).astype(int).tolist()
        levels = (pyramid.level(self.features, index) for index in range(low, high + 1))
        return [level for level in levels if min(self.room(level)) > 0]

    def room(self, level: Level) -> tuple[int, int]:
        """The rows and columns at which a window can start."""
        return level.planes.shape[1] - self.height + 1, level.planes.shape[2] - self.width + 1

    def respond(self, level: Level, filters: Floats, offsets: Floats) -> Floats:
        """The highest answer of any of the linear filters, at each place in that room."""
        answers = (
            correlate(level.planes, weights.reshape(self.shape)) + offset
            for weights, offset in zip(filters, offsets, strict=True)
        )
        highest: Floats = reduce(np.maximum, answers)
        return highest

    def gather(self, levels: list[Level], chosen: Ints) -> Windows:
        """Windows by their rising numbers, which count through each level's `room` in turn."""
        rooms = np.array([self.room(level) for level in levels])
        ends = rooms.prod(1).cumsum()
        which = np.searchsorted(ends, chosen, "right")
        rows, columns = np.divmod(chosen - (ends - rooms.prod(1))[which], rooms[which, 1])
        values = np.empty((len(chosen), *self.shape), np.float32)
        for index in np.unique(which):
            here = slice(*np.searchsorted(which, (index, index + 1)))
            every = sliding_window_view(levels[index].planes, self.shape)[0]
            values[here] = every[rows[here], columns[here]]

        def inside(first: Ints, length: int, room: Ints) -> Bools:
            places = first[:, None] + np.arange(length)
            return (places >= BORDER_CELLS) & (places < room[:, None] + length - 1 - BORDER_CELLS)

        down = inside(rows, self.height, rooms[which, 0])
        across = inside(columns, self.width, rooms[which, 1])
        middle = np.column_stack([columns + self.width / 2, rows + self.height / 2]) - BORDER_CELLS
        cell = np.array([level.cell for level in levels])[which]
        return Windows(
            values.reshape(len(chosen), self.features.planes, len(self.offsets)),
            (down[:, :, None] & across[:, None]).reshape(len(chosen), len(self.offsets)),
            middle * cell,
            cell,
        )

    def best(self, levels: list[Level], ratings: list[Floats], count: int) -> Windows:
        """The `count` windows that are rated highest, and the `count` highest local peaks.

        The first place the best object finely. The peaks keep it from crowding out all others.
        """
        flat = np.concatenate([rating.ravel() for rating in ratings])
        around = np.ones((3, 3), np.uint8)
        is_peak = [(rating == cv2.dilate(rating, around)).ravel() for rating in ratings]
        peaks = _highest(flat, np.flatnonzero(np.concatenate(is_peak)), count)
        floor = flat[peaks].min() if len(peaks) == count else -np.inf
        return self.gather(
            levels, np.union1d(peaks, _highest(flat, np.flatnonzero(flat >= floor), count))
        )


def _highest(values: Floats, among: Ints, count: int) -> Ints:
    return among[np.argpartition(values[among], -min(count, len(among)))[-count:]]
