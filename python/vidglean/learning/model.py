"""A learned object: what a user keeps."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.choices import Method
from vidglean.data import boxes
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike
from vidglean.learning.appearance import Appearance, Criterion, Measure, separate
from vidglean.learning.calibration import Calibration
from vidglean.learning.features import Pyramid
from vidglean.learning.model_file import Contents, read_model, write_model
from vidglean.learning.recipes import recipe_of


@dataclass(frozen=True, eq=False)
class Model:
    """The eigenspace of one object, with the threshold that tells it from scenery.

    `learn` makes one, and `Model.load` reads one.
    """

    label: str
    method: Method
    appearance: Appearance = field(repr=False)
    sides: tuple[float, float] = field(repr=False)
    """The least and the greatest mean side of the object in training, in pixels."""
    frame_side: float = field(repr=False)
    """The mean side of the training frames."""
    calibrations: dict[Criterion, Calibration] = field(repr=False)
    thumbnails: Image = field(repr=False)
    """(n, side, side, 3): some of the training patches."""
    measure: Measure | None = None
    robust: bool | None = None
    """What `using` chose, or None for the method's own choice. A file does not keep them."""

    @property
    def check(self) -> Calibration:
        """How the model did on training frames that were held out."""
        return self._judged_by(grey=False)[1]

    def using(self, measure: Measure | None = None, *, robust: bool | None = None) -> Self:
        """The same model, detecting by another measure, or with or without robust projection.

        Default models measure the "angle", robustly. The paper's measure reconstruction "error"
        or "distance" in eigenspace, by default with the standard projection.
        """
        if measure not in (None, *(criterion.measure for criterion in self.calibrations)):
            raise InputError(
                f"a model learned by the {self.method} method has no {measure} measure"
            )
        return replace(
            self, measure=measure or self.measure, robust=self.robust if robust is None else robust
        )

    def find(self, pyramid: Pyramid) -> tuple[Floats, Floats]:
        """The (n, 4) boxes of the object in a frame, and their scores, from 0.5 to 1."""
        window, recipe = self.appearance.window, recipe_of(self.method)
        # In a smaller or larger copy of the training video, the object is so too.
        zoom = math.sqrt(math.prod(boxes.size_of(pyramid.image))) / self.frame_side
        least = self.sides[0] * min(zoom, 1) / recipe.smaller
        most = self.sides[1] * max(zoom, 1) * recipe.larger
        levels = window.levels(pyramid, least / window.object_cells, most / window.object_cells)
        if not levels:
            return np.empty((0, 4)), np.empty(0)
        criterion, calibration = self._judged_by(pyramid.grey)
        windows = self.appearance.shortlist(levels, criterion)
        found, fits = self.appearance.judge(windows, criterion)
        found, fits = separate(found, fits, calibration.least(float(fits.max())))
        return found, calibration.scores(fits)

    def save(self, path: PathLike) -> None:
        """Write a .vgm file."""
        write_model(path, Contents._make(getattr(self, name) for name in Contents._fields))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a .vgm file. It holds numbers and text only, so loading runs no code."""
        return cls(*read_model(path))

    def _judged_by(self, grey: bool) -> tuple[Criterion, Calibration]:
        """The criterion for a frame, with the threshold of the nearest one that has its own."""
        usual = self.appearance.CRITERIA[0]
        measure = self.measure or usual.measure
        robust = usual.robust if self.robust is None else self.robust
        nearest = max(
            self.calibrations,
            key=lambda each: (each.measure == measure, each.grey == grey, each.robust == robust),
        )
        return nearest._replace(robust=robust), self.calibrations[nearest]
