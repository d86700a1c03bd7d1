"""An object's eigenspace, and the search of a frame for windows that fit it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from vidglean.arrays import Floats, Ints
from vidglean.data import boxes
from vidglean.learning.eigenspace import Eigenspace
from vidglean.learning.features import Level
from vidglean.learning.samples import Samples
from vidglean.learning.window import Window, Windows

type Measure = Literal["angle", "error", "distance"]

SHORTLIST = 50
"""Windows, and as many peaks, that pass from the fast, dense test to the exact one."""
MOST_SHARED = 0.3
"""Of two boxes that share more than this of the smaller, only the better is an object."""
VOTING_RANGE = 0.1
"""A window that fits this share worse than its neighbour has 1/e of its say in the box."""


class Criterion(NamedTuple):
    """How a window is compared with an eigenspace."""

    measure: Measure
    robust: bool
    grey: bool
    """Whether colour is left out, because the frame or the training video has none."""


@dataclass(frozen=True)
class Appearance(ABC):
    """What the paper's model and the default one have in common."""

    window: Window
    eigenspace: Eigenspace
    views: Floats
    """(n, k): the coefficients of the object's known looks."""
    extents: Floats
    """(n, 2): the width and height of the box of each, in cells."""

    CRITERIA: ClassVar[tuple[Criterion, ...]]
    """Those that get a threshold. The first is used unless another is asked for."""

    @abstractmethod
    def refitted(self, samples: Samples) -> Self:
        """A model like this one, of these samples alone."""

    @abstractmethod
    def updated(self, samples: Samples) -> Self:
        """A model of these samples and of the earlier ones, by incremental PCA."""

    @abstractmethod
    def rate(self, level: Level, criterion: Criterion) -> Floats:
        """A quick rating of every window of a level."""

    @abstractmethod
    def compare(self, windows: Windows, criterion: Criterion) -> tuple[Floats, Ints]:
        """The fit of each window, up to 1, and the view that it is most like."""

    def shortlist(self, levels: list[Level], criterion: Criterion) -> Windows:
        ratings = [self.rate(level, criterion) for level in levels]
        return self.window.best(levels, ratings, SHORTLIST)

    def judge(self, windows: Windows, criterion: Criterion) -> tuple[Floats, Floats]:
        """The box and the fit of each window."""
        fits, views = self.compare(windows, criterion)
        return boxes.around(windows.centre, windows.cell * self.extents[views]), fits


def separate(candidates: Floats, fits: Floats, least: float) -> tuple[Floats, Floats]:
    """The boxes and fits of the separate objects that fit better than `least`, best first."""
    strong = np.flatnonzero(fits > least)
    kept = strong[boxes.strongest_apart(candidates[strong], fits[strong], MOST_SHARED)]
    # Neighbouring windows vote, which places the box between cells and between levels.
    shortfall = (fits / fits[kept, None] - 1).clip(max=0)
    votes = np.exp(shortfall / VOTING_RANGE)
    votes *= boxes.overlaps(candidates[kept], candidates) > boxes.SAME_OBJECT
    return votes @ candidates / votes.sum(1, keepdims=True).clip(1e-9), fits[kept]
