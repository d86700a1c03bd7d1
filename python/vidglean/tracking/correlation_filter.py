"""Finds the object's position: a correlation filter that is confined to the object's box.

Confined, it learns all the scenery of a wide window as negatives (Galoogahi et al., 2017).
"""

import numpy as np

from vidglean.arrays import Array, Floats, Image
from vidglean.primitives.channels import channels
from vidglean.tracking.dft import Dft
from vidglean.tracking.search_window import SearchWindow

PEAK_WIDTH = 1 / 13
"""Sigma of the wanted response, in mean sides of the box."""
RATE = 0.025
"""The weight of each frame in the mean sample."""
# How strongly the filter resists a step towards each sample, against that sample's mean energy.
MEAN_STIFFNESS = 1
LATEST_STIFFNESS = 3
DECAY = 0.02
"""Of the filter at each step. It takes the place of a penalty on its size."""
FIRST_STEPS = 12


class CorrelationFilter:
    def __init__(self, window: SearchWindow, patch: Image) -> None:
        grid = window.grid
        self._whole = Dft(grid, 0 * grid)
        self._inner = Dft(grid, np.floor((grid - window.object_cells) / 2 + 0.25).astype(int))
        across, down = (np.hanning(cells + 2)[1:-1] for cells in grid)
        self._taper = np.outer(down, across).astype(np.float32)
        self._phases = 2j * np.pi * np.fft.rfftfreq(grid[0]), 2j * np.pi * np.fft.fftfreq(grid[1])
        sigma = PEAK_WIDTH * np.sqrt(window.object_cells.prod())
        across, down = (np.exp(-0.5 * (np.fft.fftfreq(n, 1 / n) / sigma) ** 2) for n in grid)
        self._wanted = self._whole.forward(np.outer(down, across).astype(np.float32))

        self._mean = self.spectrum(patch)
        self._filter = np.zeros_like(self._mean)
        for _ in range(FIRST_STEPS):
            self._step(self._mean, MEAN_STIFFNESS)

    def spectrum(self, patch: Image) -> Array:
        planes = channels(patch)
        planes -= planes.mean((1, 2), keepdims=True)
        planes *= self._taper
        return self._whole.forward(planes)

    def respond(self, spectrum: Array) -> Floats:
        """The score of each shift of the object, with no shift at the middle cell."""
        return np.fft.fftshift(self._whole.inverse((spectrum * self._filter.conj()).sum(0)))

    def likeness(self, spectrum: Array, shift: Floats) -> float:
        """The correlation, up to 1, of the usual object with what is `shift` cells away."""
        usual, now = (self._inner.inverse(s) for s in (self._mean, self._centred(spectrum, shift)))
        usual, now = (planes - planes.mean((1, 2), keepdims=True) for planes in (usual, now))
        return float(np.vdot(usual, now) / (np.linalg.norm(usual) * np.linalg.norm(now) + 1e-9))

    def learn(self, spectrum: Array, shift: Floats) -> None:
        """Learn from a window in which the object is `shift` cells from the middle."""
        latest = self._centred(spectrum, shift)
        self._mean += RATE * (latest - self._mean)
        self._step(latest, LATEST_STIFFNESS)
        self._step(self._mean, MEAN_STIFFNESS)

    def _centred(self, spectrum: Array, shift: Floats) -> Array:
        across, down = (
            np.exp(phase * cells) for phase, cells in zip(self._phases, shift, strict=True)
        )
        moved: Array = spectrum * np.outer(down, across).astype(np.complex64)
        return moved

    def _step(self, sample: Array, stiffness: float) -> None:
        """Move each frequency towards the wanted response, then cut the filter back to the box."""
        conjugate = sample.conj()
        energy = (sample * conjugate).sum(0).real
        error = self._wanted - (conjugate * self._filter).sum(0)
        fitted = self._filter + sample * (error / (energy + stiffness * energy.mean() + 1e-6))
        self.weights = self._inner.inverse(fitted) * (1 - DECAY)
        """(channels, h, w): the filter over the object's cells."""
        self._filter = self._inner.forward(self.weights)
