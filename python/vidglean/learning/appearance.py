"""An object's eigenspace, and how well the windows of a frame fit it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeAlias

import cv2
import numpy as np

from vidglean.arrays import Floats, Ints
from vidglean.data import boxes
from vidglean.learning.eigenspace import Eigenspace
from vidglean.learning.features import Level
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Placed, Window
from vidglean.primitives.correlation import correlate

Measure: TypeAlias = Literal["angle", "error", "distance"]

SHORTLIST = 300
"""Windows of a frame that pass from the fast, dense test to the exact one."""
MOST_SHARED = 0.3
VOTING_RANGE = 0.1
"""A window that fits this share worse than its neighbour has 1/e of its say in the box."""
HALF_FIT = 0.1
"""The RMS error or distance, as a share of white, that is a fit of 0.5."""
EIGENVECTORS = 5, 10


class Criterion(NamedTuple):
    """How a window is compared with an eigenspace."""

    measure: Measure
    robust: bool = False


@dataclass(frozen=True)
class Appearance:
    window: Window
    whitening: Whitening | None
    """With it, the eigenspace is of white vectors of unit length; without it, of raw windows."""
    eigenspace: Eigenspace
    views: Floats
    """(n, k): the coefficients of the training samples."""
    extents: Floats
    """(n, 2): the width and height of their boxes, in cells."""

    @classmethod
    def fit(
        cls, window: Window, whitening: Whitening | None, values: Floats, extents: Floats
    ) -> Self:
        vectors = as_vectors(values, whitening)
        eigenspace = Eigenspace.fit(vectors, *EIGENVECTORS)
        return cls(window, whitening, eigenspace, eigenspace.project(vectors), extents)

    def shortlist(self, levels: list[Level]) -> Placed:
        rate = self._negative_error if self.whitening is None else self._mean_response
        return self.window.best(levels, rate, SHORTLIST)

    def locate(
        self, placed: Placed, criterion: Criterion, least: float = 0
    ) -> tuple[Floats, Floats]:
        """The boxes and fits of the separate objects among some windows, best first."""
        fits, views = self.compare(placed.values, criterion)
        candidates = boxes.around(placed.centre, placed.cell * self.extents[views])
        strong = np.flatnonzero(fits > least)
        kept = strong[boxes.strongest_apart(candidates[strong], fits[strong], MOST_SHARED)]
        # Neighbouring windows vote, which places the box between cells and between levels.
        shortfall = (fits / fits[kept, None] - 1).clip(max=0)
        votes = np.exp(shortfall / VOTING_RANGE) * (
            boxes.overlaps(candidates[kept], candidates) > boxes.SAME_OBJECT
        )
        return votes @ candidates / votes.sum(1, keepdims=True), fits[kept]

    def compare(self, values: Floats, criterion: Criterion) -> tuple[Floats, Ints]:
        """The fit of each window, up to 1, and the view that it is most like."""
        vectors = as_vectors(values, self.whitening)
        weights = np.ones((1, vectors.shape[1]), np.float32)
        if criterion.robust:
            coefficients, weights = self.eigenspace.project_robustly(vectors)
        elif criterion.measure != "angle":
            coefficients = self.eigenspace.project(vectors)

        if criterion.measure == "angle":
            kept = weights * vectors
            lengths = np.einsum("nm,nm->n", kept, kept)[:, None] * (weights @ self._templates.T**2)
            cosines = kept @ self._templates.T / np.sqrt(lengths + 1e-12)
            return cosines.max(1), cosines.argmax(1)
        distances = ((coefficients[:, None] - self.views) ** 2).sum(2)
        if criterion.measure == "distance":
            square = distances.min(1) / vectors.shape[1]
        else:
            errors = (vectors - self.eigenspace.reconstruct(coefficients)) ** 2
            square = (weights * errors).sum(1) / weights.sum(1)
        return HALF_FIT / (HALF_FIT + np.sqrt(square)), distances.argmin(1)

    @cached_property
    def _templates(self) -> Floats:
        return self.eigenspace.reconstruct(self.views)

    @cached_property
    def _mean_filter(self) -> Floats:
        mean = self.eigenspace.mean
        return (mean if self.whitening is None else self.whitening.as_filter(mean)).reshape(
            self.window.shape
        )

    def _mean_response(self, planes: Floats) -> Floats:
        return correlate(planes, self._mean_filter)

    def _negative_error(self, planes: Floats) -> Floats:
        """Of all windows at once: |y - mean|^2 less its squared coefficients, plus a constant."""
        size = self.window.width, self.window.height
        result = 2 * self._mean_response(planes)
        energy = cv2.boxFilter((planes**2).sum(0), -1, size, anchor=(0, 0), normalize=False)
        result -= energy[: result.shape[0], : result.shape[1]]
        for vector in self.eigenspace.basis:
            result += (
                correlate(planes, vector.reshape(self.window.shape)) - vector @ self.eigenspace.mean
            ) ** 2
        return result


def as_vectors(values: Floats, whitening: Whitening | None) -> Floats:
    if whitening is None:
        return values.reshape(len(values), -1)
    white = whitening(values)
    white /= np.sqrt(np.einsum("nm,nm->n", white, white) + 1e-12)[:, None]
    return white
