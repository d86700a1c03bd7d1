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

    def rate(self, level: Level, criterion: Criterion) -> Floats:
        """Minus the squared reconstruction error: robustly, of the window's best half."""
        height, width = self.window.height, self.window.width
        rows, columns = slice(0, height), slice(0, width)
        if not criterion.robust:
            return -self._errors(level, rows, columns)
        halves = [
            *((slice(top, top + height // 2), columns) for top in (0, height - height // 2)),
            *((rows, slice(left, left + width // 2)) for left in (0, width - width // 2)),
        ]
        least: Floats = np.min([self._errors(level, *half) for half in halves], axis=0)
        return -least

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

    def _errors(self, level: Level, rows: slice, columns: slice) -> Floats:
        """Of this part of every window at once: |y - mean|^2 less its squared coefficients."""
        down, across = self.window.room(level)
        plane = level.planes[
            :, rows.start : rows.stop + down - 1, columns.start : columns.stop + across - 1
        ].copy()
        mean = self.eigenspace.mean.reshape(self.window.shape)[:, rows, columns]
        basis = self.eigenspace.basis.reshape(-1, *self.window.shape)[..., rows, columns]
        energy = cv2.boxFilter(plane[0] ** 2, -1, mean.shape[:0:-1], anchor=(0, 0), normalize=False)
        errors: Floats = energy[:down, :across] - 2 * correlate(plane, mean) + (mean**2).sum()
        for vector in np.linalg.qr(basis.reshape(-1, mean.size).T)[0].T:
            errors -= (correlate(plane, vector.reshape(mean.shape)) - vector @ mean.ravel()) ** 2
        return errors
