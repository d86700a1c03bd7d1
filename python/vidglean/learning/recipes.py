"""The settings in which the paper's learner and the default one differ."""

from dataclasses import dataclass

from vidglean.learning.appearance import Criterion
from vidglean.learning.features import CHANNELS, GREY, Features
from vidglean.method import Method, is_paper


@dataclass(frozen=True)
class Recipe:
    method: Method
    features: Features
    object_cells: float
    """The object's mean side in the window."""
    context_cells: int
    """What the window's sides add to the object's."""
    stretched: bool
    """Whether each box is stretched to fill the window, or keeps its shape."""
    turns: tuple[float, ...]
    """Each patch is learned at these angles, in degrees."""
    whitened: bool
    smaller: float
    larger: float
    """The factors by which an object that is sought may differ in size from those of training."""
    criteria: tuple[Criterion, ...]
    """Those that a model can detect by. The first is used unless another is asked for."""


DEFAULT = Recipe(
    method="default",
    features=CHANNELS,
    object_cells=7.5,
    context_cells=1,
    stretched=False,
    turns=(0, -12, 12),
    whitened=True,
    smaller=1.8,
    larger=3,
    criteria=(Criterion("angle"),),
)
PAPER = Recipe(
    method="paper",
    features=GREY,
    object_cells=20,
    context_cells=0,
    stretched=True,
    turns=(0,),
    whitened=False,
    smaller=1.15,
    larger=1.15,
    criteria=tuple(
        Criterion(measure, robust) for measure in ("error", "distance") for robust in (False, True)
    ),
)


def recipe_of(method: Method) -> Recipe:
    return PAPER if is_paper(method) else DEFAULT
