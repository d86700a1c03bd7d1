"""Whitening by the background: what any scenery has counts for little, and the rest for much."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vidglean.arrays import Floats

RIDGE = 0.7
"""A share of the mean variance. It stops rare directions from being blown up."""


@dataclass(frozen=True)
class Whitening:
    """Decorrelates the cells of each channel, then the channels of each cell.

    That detects as well as the full covariance does, from far fewer windows and numbers.
    """

    mean: Floats
    """(channels, 1)"""
    spatial: Floats
    """(channels, cells, cells), symmetric."""
    mixing: Floats
    """(channels, channels), symmetric."""

    @classmethod
    def fit(cls, windows: Floats) -> Self:
        """From (n, channels, cells) windows of the background."""
        mean = windows.mean((0, 2))[:, None]
        by_channel = (windows - mean).swapaxes(0, 1)
        spatial = _inverse_root(by_channel)
        cells = (by_channel @ spatial).reshape(len(mean), -1).T
        return cls(mean, spatial, _inverse_root(cells))

    def __call__(self, windows: Floats) -> Floats:
        """(n, channels * cells) white vectors."""
        return (self.mixing @ self._across_cells(windows - self.mean)).reshape(len(windows), -1)

    def as_filter(self, template: Floats) -> Floats:
        """Weights that score a raw window as `template` scores a white one, plus a constant."""
        weights: Floats = self._across_cells(self.mixing @ template.reshape(1, len(self.mean), -1))[
            0
        ]
        return weights

    def _across_cells(self, windows: Floats) -> Floats:
        return (windows.swapaxes(0, 1) @ self.spatial).swapaxes(0, 1)


def _inverse_root(samples: Floats) -> Floats:
    """Of the covariance of centred (..., n, m) samples."""
    covariance = samples.swapaxes(-1, -2) @ samples / samples.shape[-2]
    variances, axes = np.linalg.eigh(covariance.astype(float))
    gains = (variances.clip(0) + RIDGE * variances.mean() + 1e-4) ** -0.5
    root: Floats = (axes * gains[..., None, :]) @ axes.swapaxes(-1, -2)
    return root.astype(np.float32)
