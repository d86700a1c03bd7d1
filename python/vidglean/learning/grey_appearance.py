"""The paper's model: an eigenspace of grey patches, judged by error or by distance."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vidglean.arrays import Floats, Ints
from vidglean.learning.appearance import Appearance, Criterion
from vidglean.learning.eigenspace import Eigenspace
from vidglean.learning.examples import spread
from vidglean.learning.features import Level
from vidglean.learning.samples import Samples
from vidglean.learning.window import Window, Windows
from vidglean.primitives.correlation import correlate

LEAST_VECTORS, MOST_VECTORS = 5, 10
EXPLAINED = 0.9
"""Vectors past the fifth are kept until they explain this share of what all ten do."""
MOST_VIEWS = 128
HALF_FIT = 0.1
"""The RMS error or distance, as a share of white, that is a fit of 0.5."""


@dataclass(frozen=True)
class GreyAppearance(Appearance):
    """Its views are the projected training patches."""

    CRITERIA = (
        Criterion("error", robust=False, grey=True),
        Criterion("error", robust=True, grey=True),
        Criterion("distance", robust=False, grey=True),
        Criterion("distance", robust=True, grey=True),
    )

    @classmethod
    def fit(cls, window: Window, samples: Samples) -> Self:
        patches = samples.windows.values[:, 0]
        eigenspace = Eigenspace.fit(patches, MOST_VECTORS).explaining(EXPLAINED, LEAST_VECTORS)
        return cls(window, eigenspace, eigenspace.project(patches), samples.extents)

    def refitted(self, samples: Samples) -> Self:
        return self.fit(self.window, samples)

    def updated(self, samples: Samples) -> Self:
        patches = samples.windows.values[:, 0]
        eigenspace = self.eigenspace.updated(patches, MOST_VECTORS)
        views = eigenspace.project(np.vstack([self.eigenspace.reconstruct(self.views), patches]))
        kept = spread(len(views), MOST_VIEWS)
        extents = np.vstack([self.extents, samples.extents])
        return type(self)(self.window, eigenspace, views[kept], extents[kept])

    def rate(self, level: Level, grey: bool) -> Floats:
        """Minus the squared reconstruction error, plus a constant.

        That error is |y - mean|^2 less the squares of the coefficients.
        """
        planes, mean, shape = level.planes, self.eigenspace.mean, self.window.shape
        rating = 2 * correlate(planes, mean.reshape(shape))
        energy = cv2.boxFilter(planes[0] ** 2, -1, shape[:0:-1], anchor=(0, 0), normalize=False)
        rating -= energy[: rating.shape[0], : rating.shape[1]]
        for vector in self.eigenspace.basis:
            rating += (correlate(planes, vector.reshape(shape)) - vector @ mean) ** 2
        return rating

    def compare(self, windows: Windows, criterion: Criterion) -> tuple[Floats, Ints]:
        patches = windows.values[:, 0]
        if criterion.robust:
            coefficients, weights = self.eigenspace.project_robustly(patches)
        else:
            coefficients, weights = self.eigenspace.project(patches), np.ones_like(patches)
        distances = ((coefficients[:, None] - self.views) ** 2).sum(2)
        if criterion.measure == "distance":
            square = distances.min(1) / patches.shape[1]
        else:
            errors = (patches - self.eigenspace.reconstruct(coefficients)) ** 2
            square = (weights * errors).sum(1) / weights.sum(1)
        return HALF_FIT / (HALF_FIT + np.sqrt(square)), distances.argmin(1)
