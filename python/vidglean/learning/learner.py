"""Learns a model from the boxes of one object."""

import cv2
import numpy as np

from vidglean.arrays import Bools, Floats, Image
from vidglean.data import boxes
from vidglean.data.boxes import Box
from vidglean.errors import InputError
from vidglean.learning.appearance import Appearance, Criterion, as_vectors
from vidglean.learning.calibration import Calibration, calibrate
from vidglean.learning.examples import EvenSample, Example, cut_example
from vidglean.learning.features import Level, Pyramid
from vidglean.learning.model import Model
from vidglean.learning.recipes import Recipe, recipe_of
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Window
from vidglean.method import Method

PATCHES = 64
SCENES = 10
PATCH_SURROUNDINGS = 0.6
SCENE_SURROUNDINGS = 5
BACKGROUND_WINDOWS = 2500
MOST_ELONGATED = 3
"""The window's longer side, over its mean side."""
ELSEWHERE = 0.1
"""A box that overlaps the object's less than this is on something else."""
STRAY_LIKENESS = 0.3
"""A patch whose likeness to the mean is under this share of the median is of something else."""


class PcaLearner:
    """Takes the boxes of one object, frame by frame, and keeps a bounded sample of them."""

    def __init__(self, label: str = "", method: Method = "default") -> None:
        self._label = label
        self._recipe = recipe_of(method)
        self._patches = EvenSample[Example](PATCHES)
        self._scenes = EvenSample[Example](SCENES)
        self._count = 0

    def add(self, image: Image, box: Box) -> None:
        xywh = np.array(boxes.checked_box(box, boxes.size_of(image)))
        place, self._count = self._count, self._count + 1
        self._patches.offer(place, lambda: cut_example(place, image, xywh, PATCH_SURROUNDINGS))
        self._scenes.offer(place, lambda: cut_example(place, image, xywh, SCENE_SURROUNDINGS))
        self._frame_side = float(np.sqrt(np.prod(boxes.size_of(image))))

    def finish(self) -> Model:
        if not self._count:
            raise InputError("there are no boxes to learn from")
        training = Training(self._recipe, self._patches.items, self._scenes.items)
        return Model(
            self._label,
            self._recipe,
            training.fit(),
            training.cell_range,
            self._frame_side,
            training.calibrations(),
        )


class Training:
    """The samples of an object, the scenes around it, and the whitening that those give."""

    def __init__(self, recipe: Recipe, patches: list[Example], scenes: list[Example]) -> None:
        self._recipe = recipe
        self._window = _window_for(recipe, patches)
        cells = [patch.side / patch.zoom / recipe.object_cells for patch in patches]
        low, high = np.quantile(cells, (0.03, 0.97)).tolist()
        self.cell_range = low / recipe.smaller, high * recipe.larger
        self._values, self._extents, self._places = self._samples(patches)
        self._scenes = [(scene, self._levels(scene)) for scene in scenes]
        self._whitening = None
        if recipe.whitened:
            background = self._random_windows()
            self._whitening = Whitening.fit(background)
            self._drop_strays()
            # Bootstrapping: what the first model mistakes for the object joins the background.
            self._whitening = Whitening.fit(np.concatenate([background, *self._mistakes()]))

    def fit(self, chosen: Bools | slice = np.s_[:]) -> Appearance:
        return Appearance.fit(
            self._window, self._whitening, self._values[chosen], self._extents[chosen]
        )

    def calibrations(self) -> dict[Criterion, Calibration]:
        """Each half of the track, in time, is tested on a model of the other."""
        middle = np.median(self._places)
        whole = self.fit()
        halves = [
            self.fit(half) if half.any() else whole
            for half in (self._places > middle, self._places <= middle)
        ]
        found: dict[Criterion, tuple[list[float], list[float], list[Floats]]]
        found = {criterion: ([], [], []) for criterion in self._recipe.criteria}
        for scene, levels in self._scenes:
            placed = whole.shortlist(levels)
            for criterion, (own, held_out, scenery) in found.items():
                for model, fits in ((halves[bool(scene.place > middle)], held_out), (whole, own)):
                    located, fit = model.locate(placed, criterion)
                    overlap = boxes.overlaps(scene.box, located)[0]
                    fits.append(fit[overlap >= boxes.SAME_OBJECT].max(initial=0))
                scenery.append(fit[overlap < ELSEWHERE])
        return {
            criterion: calibrate(np.array(own), np.array(held_out), scenery)
            for criterion, (own, held_out, scenery) in found.items()
        }

    def _samples(self, patches: list[Example]) -> tuple[Floats, Floats, Floats]:
        window, samples = self._window, []
        for patch in patches:
            if self._recipe.stretched:
                cell = patch.box[2:] / (window.width, window.height)
            else:
                cell = np.full(2, patch.side / self._recipe.object_cells)
            upright = window.cut(patch.image, boxes.centres(patch.box), cell)
            samples += [
                (window.describe(_turned(upright, degrees)), patch.box[2:] / cell, patch.place)
                for degrees in self._recipe.turns
            ]
        values, extents, places = map(np.array, zip(*samples, strict=True))
        return values, extents.astype(np.float32), places

    def _levels(self, scene: Example) -> list[Level]:
        cell = scene.side / self._recipe.object_cells
        return list(
            self._window.levels(
                Pyramid(scene.image), cell / self._recipe.smaller, cell * self._recipe.larger
            )
        )

    def _random_windows(self) -> Floats:
        rng = np.random.default_rng(0)
        levels = [level for _, levels in self._scenes for level in levels]
        windows = []
        for level in levels:
            room = np.array(level.planes.shape[1:]) - self._window.shape[1:] + 1
            count = min(BACKGROUND_WINDOWS // len(levels), room.prod() // 8) + 1
            windows.append(
                self._window.gather(level, *rng.integers(room, size=(count, 2)).T).values
            )
        return np.concatenate(windows)

    def _drop_strays(self) -> None:
        vectors = as_vectors(self._values, self._whitening)
        likeness = vectors @ vectors.mean(0)
        kept = likeness >= STRAY_LIKENESS * max(np.median(likeness), 0)
        self._values, self._extents, self._places = (
            self._values[kept],
            self._extents[kept],
            self._places[kept],
        )

    def _mistakes(self) -> list[Floats]:
        model, mistakes = self.fit(), []
        for scene, levels in self._scenes:
            placed = model.shortlist(levels)
            located = boxes.around(placed.centre, placed.cell * self._extents.mean(0))
            mistakes.append(placed.values[boxes.overlaps(scene.box, located)[0] < 0.3])
        return mistakes


def _window_for(recipe: Recipe, patches: list[Example]) -> Window:
    stretch = np.median([patch.box[2] / patch.side for patch in patches]).clip(
        1 / MOST_ELONGATED, MOST_ELONGATED
    )
    width, height = (
        round(recipe.object_cells * factor + recipe.context_cells)
        for factor in (stretch, 1 / stretch)
    )
    return Window(recipe.features, width, height)


def _turned(patch: Image, degrees: float) -> Image:
    width, height = boxes.size_of(patch)
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    return cv2.warpAffine(patch, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
