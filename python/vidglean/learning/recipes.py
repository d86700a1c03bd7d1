"""The settings in which the paper's learner and the default one differ."""

from dataclasses import dataclass

from vidglean.choices import Method, is_paper
from vidglean.learning.calibration import Margins
from vidglean.learning.features import CHANNELS, GREY, Features
from vidglean.learning.samples import Pose


@dataclass(frozen=True)
class Recipe:
    method: Method
    features: Features
    object_cells: tuple[float, float]
    """The object's mean side in the window: for the smallest objects, and for all others."""
    context_cells: int
    """What the window's sides add to the object's."""
    stretched: bool
    """Whether each box is stretched to fill the window, or keeps its shape."""
    poses: tuple[Pose, ...]
    """Each patch is learned in all of these. The first leaves it as it is."""
    smaller: float
    larger: float
    """The factors by which an object that is sought may differ in size from those of training."""
    margins: Margins


DEFAULT = Recipe(
    method="default",
    features=CHANNELS,
    object_cells=(4.5, 7.5),
    context_cells=1,
    stretched=False,
    poses=(
        Pose(),
        Pose(jittered=True),
        Pose(degrees=-13),
        Pose(degrees=13),
        Pose(stretch=1.15),
        Pose(stretch=1 / 1.15),
        Pose(mirrored=True),
    ),
    smaller=2,
    larger=3,
    margins=Margins(over_chance=(0.115, 0.8), of_typical=0.4, lookalike=0.65),
)
PAPER = Recipe(
    method="paper",
    features=GREY,
    object_cells=(8, 20),
    context_cells=0,
    stretched=True,
    poses=(Pose(),),
    smaller=1.15,
    larger=1.15,
    margins=Margins(over_chance=(0, 1), of_typical=0.8, lookalike=0.9),
)


def recipe_of(method: Method) -> Recipe:
    return PAPER if is_paper(method) else DEFAULT
