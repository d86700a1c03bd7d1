"""A learned object: what a user keeps."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.errors import InputError
from vidglean.io.archive import read_archive, write_archive
from vidglean.io.atomic import PathLike
from vidglean.learning.appearance import Appearance, Criterion, Measure
from vidglean.learning.calibration import Calibration
from vidglean.learning.eigenspace import Eigenspace
from vidglean.learning.features import Pyramid
from vidglean.learning.recipes import Recipe, recipe_of
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Window
from vidglean.method import Method

MAX_WINDOW_SIDE = 128


@dataclass(frozen=True, eq=False)
class Model:
    """The eigenspace of one object, with the threshold that tells it from scenery.

    `learn` makes one, and `Model.load` reads one.
    """

    label: str
    recipe: Recipe = field(repr=False)
    appearance: Appearance = field(repr=False)
    cell_range: tuple[float, float] = field(repr=False)
    """The scales to search, as the pixels that a cell of the window spans."""
    frame_side: float = field(repr=False)
    """The mean side of the training frames."""
    calibrations: dict[Criterion, Calibration] = field(repr=False)
    """The first one is in use."""

    @property
    def method(self) -> Method:
        return self.recipe.method

    @property
    def check(self) -> Calibration:
        """How the model did on training frames that were held out."""
        return next(iter(self.calibrations.values()))

    def using(self, measure: Measure | None = None, *, robust: bool = False) -> Self:
        """The same model, detecting by another measure or with the robust projection.

        The paper's models offer reconstruction "error" and "distance" in eigenspace, each with
        either projection.
        """
        wanted = Criterion(measure or next(iter(self.calibrations)).measure, robust)
        if wanted not in self.calibrations:
            raise InputError(
                f"a model learned by the {self.method} method cannot detect by "
                f"{'robust ' * robust}{wanted.measure}"
            )
        return replace(self, calibrations={wanted: self.calibrations[wanted]} | self.calibrations)

    def find(self, pyramid: Pyramid) -> tuple[Floats, Floats]:
        """The (n, 4) boxes of the object in a frame, and their scores, from 0.5 to 1."""
        # In a smaller copy of the training video, the object is smaller too.
        shrink = min(np.sqrt(np.prod(boxes.size_of(pyramid.image))) / self.frame_side, 1)
        least, most = self.cell_range
        levels = list(self.appearance.window.levels(pyramid, least * shrink, most))
        if not levels:
            return np.empty((0, 4)), np.empty(0)
        placed = self.appearance.shortlist(levels)
        found, fits = self.appearance.locate(
            placed, next(iter(self.calibrations)), self.check.threshold
        )
        return found, self.check.scores(fits)

    def save(self, path: PathLike) -> None:
        """Write a .vgm file."""
        appearance = self.appearance
        fields = {
            "label": self.label,
            "method": self.method,
            "window": [appearance.window.width, appearance.window.height],
            "cell_range": self.cell_range,
            "frame_side": self.frame_side,
            "calibrations": [
                key._asdict() | value._asdict() for key, value in self.calibrations.items()
            ],
        }
        arrays = vars(appearance.eigenspace) | {
            "views": appearance.views,
            "extents": appearance.extents,
        }
        if appearance.whitening is not None:
            arrays |= {
                f"whitening_{name}": array for name, array in vars(appearance.whitening).items()
            }
        write_archive(path, fields, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a .vgm file. It holds numbers and text only, so loading runs no code."""
        fields, arrays = read_archive(path)
        try:
            recipe = recipe_of(fields["method"])
            least, most, frame_side = sizes = np.array(
                [*fields["cell_range"], fields["frame_side"]], float
            )
            if not (np.isfinite(sizes).all() and 0 < least <= most and frame_side > 0):
                raise ValueError("its scales are out of range")
            appearance = _appearance(recipe, fields["window"], arrays)
            calibrations = dict(_calibration(recipe, row) for row in fields["calibrations"])
            if not calibrations or not isinstance(fields["label"], str):
                raise ValueError("it lacks a threshold or a label")
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a whole vidglean model: {error}") from None
        return cls(fields["label"], recipe, appearance, (least, most), frame_side, calibrations)


def _calibration(recipe: Recipe, row: dict[str, Any]) -> tuple[Criterion, Calibration]:
    criterion = Criterion(row["measure"], row["robust"])
    calibration = Calibration(*(float(row[name]) for name in Calibration._fields))
    if criterion not in recipe.criteria or not all(0 <= value < 1e6 for value in calibration):
        raise ValueError("a threshold is out of range")
    return criterion, calibration


def _appearance(recipe: Recipe, size: list[int], arrays: dict[str, Floats]) -> Appearance:
    if not all(type(side) is int and 0 < side <= MAX_WINDOW_SIDE for side in size):
        raise ValueError("its window is out of range")
    window = Window(recipe.features, *size)
    planes, cells = recipe.features.planes, window.width * window.height
    views, count = arrays["views"].shape

    def take(name: str, *shape: int) -> Floats:
        if arrays[name].shape != shape:
            raise ValueError(f"{name} has the shape {arrays[name].shape}, not {shape}")
        return arrays[name]

    whitening = None
    if recipe.whitened:
        whitening = Whitening(
            take("whitening_mean", planes, 1),
            take("whitening_spatial", planes, cells, cells),
            take("whitening_mixing", planes, planes),
        )
    eigenspace = Eigenspace(take("mean", planes * cells), take("basis", count, planes * cells))
    if not views or take("extents", views, 2).min() <= 0:
        raise ValueError("it has no views, or an empty box")
    return Appearance(window, whitening, eigenspace, arrays["views"], arrays["extents"])
