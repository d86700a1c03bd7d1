"""Learns a model from the boxes of one object."""

import math

import numpy as np

from vidglean.arrays import Image
from vidglean.choices import Method
from vidglean.data import boxes
from vidglean.data.boxes import Box
from vidglean.data.frames import as_bgr, crop
from vidglean.errors import InputError
from vidglean.learning.examples import (
    DETAIL,
    EvenSample,
    Example,
    PackedExample,
    cut_example,
    spread,
)
from vidglean.learning.model import Model
from vidglean.learning.model_file import THUMBNAIL_SIDE, THUMBNAILS, checked_label
from vidglean.learning.recipes import Recipe, recipe_of
from vidglean.learning.training import Training
from vidglean.learning.window import Window

PATCHES = 64
LEAST_SCENES, MOST_SCENES = 3, 12
BOXES_PER_SCENE = 6
"""Scenes are most of the work, so a short track gets few: hundreds of objects stay cheap."""
PATCH_REACH, SCENE_REACH = 0.8, 5
"""The surroundings that are kept each way, in mean sides of the box."""
USUAL_SIZES = 0.03, 0.97
"""Quantiles, which a few wrong boxes do not move."""
MOST_ELONGATED = 3
"""The window's longer side, over its mean side."""
MOST_MAGNIFIED = 1.5
"""A smaller object gets a window of fewer cells, since more would hold no more detail."""
WHOLE_SHARE = 1 / 3
"""If this share of the boxes is clear of the frame's edge, those that it may cut are left out."""


class PcaLearner:
    """Takes the boxes of one object, frame by frame, and keeps a bounded sample of them.

    Parameters
    ----------
    label
        The object's name.
    update
        A model of the object, learned by the same `method`, to which these boxes are added.
    expected
        How many boxes will come, if that is known. It saves time, and changes no result.
    """

    def __init__(
        self,
        label: str = "",
        method: Method = "default",
        update: Model | None = None,
        expected: int = 0,
    ) -> None:
        self._label = checked_label(label)
        self._recipe = recipe_of(method)
        if update is not None and update.method != method:
            raise InputError(
                f"the model to update was learned by the {update.method} method, not by {method}"
            )
        self._earlier = update
        self._patches = EvenSample[Example](PATCHES, expected)
        self._scenes = EvenSample[PackedExample](MOST_SCENES, expected)
        self._count = 0
        self._frame_side = math.inf if update is None else update.frame_side

    def add(self, image: Image, box: Box) -> None:
        """Take a frame, and the object's box in it."""
        image = as_bgr(image)
        size = boxes.size_of(image)
        xywh = boxes.clip(boxes.checked_box(box, size), size)
        place, self._count = self._count, self._count + 1
        side = DETAIL * self._recipe.object_cells[1] * self._recipe.features.cell_size
        self._patches.offer(place, lambda: cut_example(place, image, xywh, PATCH_REACH, side))
        self._scenes.offer(
            place, lambda: PackedExample(cut_example(place, image, xywh, SCENE_REACH, side))
        )
        self._frame_side = min(self._frame_side, math.sqrt(math.prod(size)))

    def finish(self) -> Model:
        if not self._count:
            raise InputError("there are no boxes to learn from")
        recipe, earlier = self._recipe, self._earlier
        patches = _whole(self._patches.items)
        scenes = _whole([scene.unpacked() for scene in self._scenes.items])
        wanted = max(self._count // BOXES_PER_SCENE, LEAST_SCENES)
        scenes = [scenes[place] for place in spread(len(scenes), wanted)]
        window = _window_for(recipe, patches) if earlier is None else earlier.appearance.window
        training = Training(
            recipe, window, patches, scenes, earlier.appearance if earlier else None
        )

        places = training.places
        patches = [patch for patch in patches if patch.place in places]
        sides = _usual_sides(patches)
        thumbnails = [_thumbnail(patches[place]) for place in spread(len(patches), THUMBNAILS)]
        if earlier is not None:
            sides = min(sides[0], earlier.sides[0]), max(sides[1], earlier.sides[1])
            thumbnails = [*earlier.thumbnails, *thumbnails]
        return Model(
            self._label,
            recipe.method,
            training.appearance,
            sides,
            self._frame_side,
            training.calibrations({} if earlier is None else earlier.calibrations),
            np.array(thumbnails)[spread(len(thumbnails), THUMBNAILS)],
        )


def _whole(examples: list[Example]) -> list[Example]:
    clear = [example for example in examples if not example.at_edge]
    return clear if len(clear) >= WHOLE_SHARE * len(examples) else examples


def _usual_sides(patches: list[Example]) -> tuple[float, float]:
    low, high = np.quantile([patch.side / patch.zoom for patch in patches], USUAL_SIZES).tolist()
    return low, high


def _window_for(recipe: Recipe, patches: list[Example]) -> Window:
    resolved = MOST_MAGNIFIED * _usual_sides(patches)[0] / recipe.features.cell_size
    cells = float(np.clip(resolved, *recipe.object_cells))
    stretch = np.median([patch.box[2] / patch.side for patch in patches])
    stretch = np.clip(stretch, 1 / MOST_ELONGATED, MOST_ELONGATED)
    width, height = (round(cells * each + recipe.context_cells) for each in (stretch, 1 / stretch))
    return Window(recipe.features, width, height, cells)


def _thumbnail(patch: Example) -> Image:
    square = boxes.around(boxes.centres(patch.box), patch.box[2:].max())
    return crop(patch.image, square, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
