"""Whitening by the background: what any scenery has counts for little, and the rest for much."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vidglean.arrays import Floats
from vidglean.learning.window import Windows
from vidglean.primitives.channels import BRIGHTNESS, CHROMA

RIDGE = 0.4
"""A share of the mean variance. It stops rare directions from being blown up."""
CHANGE_WEIGHT = 0.3
"""What changes from one sample of the object to the next is played down too, this much."""
BRIGHTNESS_WEIGHT = 0.6
"""Lighting changes it more than the other channels."""
MIXING_WINDOWS = 256
"""Each has many cells, so these few are enough to relate the channels."""


@dataclass(frozen=True)
class Whitening:
    """Decorrelates the cells of each channel, then the channels of each cell.

    That detects as well as the full covariance does, from far fewer windows and numbers.
    """

    mean: Floats
    """(channels, 1)"""
    spatial: Floats
    """(channels, cells, cells)"""
    mixing: Floats
    """(channels, channels), symmetric."""

    @classmethod
    def fit(cls, background: Floats, samples: Floats) -> Self:
        """From (n, channels, cells) windows of the background, and of the object."""
        mean = background.mean(0).mean(1, keepdims=True)
        weight = (CHANGE_WEIGHT * len(background) / len(samples)) ** 0.5
        noise = np.concatenate([background - mean, weight * (samples - samples.mean(0))])
        gains = np.ones((len(mean), 1, 1), np.float32)
        gains[BRIGHTNESS] = BRIGHTNESS_WEIGHT
        by_channel = noise.swapaxes(0, 1)
        spatial = gains * _inverse_root(gains**2 * (by_channel.mT @ by_channel) / len(noise))
        cells = (by_channel[:, :: 1 + len(noise) // MIXING_WINDOWS] @ spatial).reshape(
            len(mean), -1
        )
        return cls(mean, spatial, _inverse_root(cells @ cells.T / cells.shape[1]))

    def __call__(self, windows: Windows, grey: bool = False) -> Floats:
        """(n, channels, cells). What is unknown is taken to be average, so it is no evidence."""
        centred = windows.values - self.mean
        centred *= windows.seen[:, None]
        if grey:
            centred[:, CHROMA] = 0
        white: Floats = self.mixing @ (centred.swapaxes(0, 1) @ self.spatial).swapaxes(0, 1)
        return white

    def as_filters(self, templates: Floats, grey: bool) -> tuple[Floats, Floats]:
        """Weights and offsets that score a raw window as each template scores a white one."""
        mixed = self.mixing @ templates.reshape(len(templates), len(self.mean), -1)
        weights = (mixed.swapaxes(0, 1) @ self.spatial.mT).swapaxes(0, 1).copy()
        if grey:
            weights[:, CHROMA] = 0
        return weights, -(weights * self.mean).sum((1, 2))


def _inverse_root(covariance: Floats) -> Floats:
    variances, axes = np.linalg.eigh(covariance)
    gains = (variances.clip(0) + RIDGE * variances.mean() + 1e-4) ** -0.5
    root: Floats = (axes * gains[..., None, :]) @ axes.mT
    return root
