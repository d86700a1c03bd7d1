"""The fixed grid of cells in which a model sees its object."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vidglean.arrays import Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.frames import crop
from vidglean.learning.features import BORDER_CELLS, LEVELS_PER_OCTAVE, Features, Level, Pyramid

MARGIN_CELLS = 2
"""A patch is cut this much larger, because a cell's features depend on its neighbours."""
MOST_ENLARGED = -4
"""The lowest level of a pyramid: enlarging a frame further shows nothing new."""


class Placed(NamedTuple):
    """Windows, and where they are in the frame."""

    values: Floats
    """(n, planes, cells)"""
    centre: Floats
    """(n, 2)"""
    cell: Floats
    """(n, 2): the width and height of a cell."""


@dataclass(frozen=True)
class Window:
    features: Features
    width: int
    height: int

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.features.planes, self.height, self.width

    def cut(self, image: Image, centre: Floats, cell: Floats) -> Image:
        """The patch about `centre`, with its margin, in which a cell was this wide and high."""
        cells = np.array([self.width, self.height]) + 2 * MARGIN_CELLS
        width, height = (cells * self.features.cell_size).tolist()
        return crop(image, boxes.around(centre, cells * cell), (width, height))

    def describe(self, patch: Image) -> Floats:
        """(planes, cells) of a patch from `cut`."""
        inner = slice(MARGIN_CELLS, -MARGIN_CELLS)
        return self.features.of(patch)[:, inner, inner].reshape(self.features.planes, -1)

    def levels(self, pyramid: Pyramid, least_cell: float, most_cell: float) -> Iterator[Level]:
        """Those in which a cell spans this many pixels of the frame, and the window nearly fits."""
        fitting = min(np.divide(boxes.size_of(pyramid.image), (self.width, self.height))) * 1.5
        low, high = (
            round(LEVELS_PER_OCTAVE * math.log2(cell / self.features.cell_size))
            for cell in (min(least_cell, fitting), min(most_cell, fitting))
        )
        for index in range(max(low, MOST_ENLARGED), max(high, MOST_ENLARGED) + 1):
            level = pyramid.level(self.features, index)
            if level.planes.shape[1] >= self.height and level.planes.shape[2] >= self.width:
                yield level

    def gather(self, level: Level, rows: Ints, columns: Ints) -> Placed:
        """The windows whose first cells are these."""
        values = sliding_window_view(level.planes, self.shape)[0, rows, columns]
        middle = np.column_stack([columns + self.width / 2, rows + self.height / 2]) - BORDER_CELLS
        return Placed(
            values.reshape(len(rows), self.features.planes, self.width * self.height),
            middle * level.cell,
            np.broadcast_to(level.cell, middle.shape),
        )

    def best(self, levels: list[Level], rate: Callable[[Floats], Floats], count: int) -> Placed:
        """The `count` windows of all levels that `rate` maps the highest values to."""
        maps = [rate(level.planes) for level in levels]
        values = np.concatenate([values.ravel() for values in maps])
        chosen = np.sort(np.argpartition(values, -min(count, len(values)))[-count:])
        starts = np.cumsum([0] + [values.size for values in maps])
        pieces = np.split(chosen, np.searchsorted(chosen, starts[1:-1]))
        placed = [
            self.gather(level, *np.divmod(piece - start, values.shape[1]))
            for level, values, piece, start in zip(levels, maps, pieces, starts, strict=False)
            if len(piece)
        ]
        return Placed(*map(np.concatenate, zip(*placed, strict=True)))
