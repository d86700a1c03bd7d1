"""The surroundings of a box, resampled to a fixed grid, so that no cost depends on the frame."""

import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.frames import crop
from vidglean.primitives.channels import CELL_SIZE

CELLS = 38**2
MARGIN = 2.4
"""What the window adds to the box's width and height, in mean sides of the box."""
MOST_ELONGATED = 3
"""A box whose longer side is more than this many mean sides is sampled as if it were not."""


class SearchWindow:
    """Its shape is fixed by the first box. Later boxes are stretched to fill the same cells."""

    def __init__(self, box: Floats) -> None:
        stretch = np.sqrt(box[2] / box[3]).clip(1 / MOST_ELONGATED, MOST_ELONGATED)
        sides = np.array([stretch, 1 / stretch])
        cells_per_side = np.sqrt(CELLS / (sides + MARGIN).prod())
        self.grid: Ints = 2 * np.round((sides + MARGIN) * cells_per_side / 2).astype(int)
        """Cells across and down; both are even."""
        self.object_cells: Floats = sides * cells_per_side

    def around(self, box: Floats) -> Floats:
        return boxes.around(boxes.centres(box), self.cell(box) * self.grid)

    def cell(self, box: Floats) -> Floats:
        """Its width and height in pixels of the frame."""
        return box[2:] / self.object_cells

    def cut(self, image: Image, box: Floats) -> Image:
        width, height = (CELL_SIZE * self.grid).tolist()
        return crop(image, self.around(box), (width, height))
