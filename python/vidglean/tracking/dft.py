"""The real 2-D Fourier transform of small planes."""

import numpy as np

from vidglean.arrays import Array, Floats, Ints


class Dft:
    """For planes of an even `size` that are zero within `margins` of the border, and omit that.

    At a few dozen cells a side, two matrix products beat an FFT, and the margins cost nothing.
    The spectra are those of `numpy.fft.rfft2`.
    """

    def __init__(self, size: Ints, margins: Ints) -> None:
        (width, height), (left, top) = size, margins
        across = np.fft.rfft(np.eye(width))[left : width - left]
        down = np.fft.fft(np.eye(height))[:, top : height - top]
        # All but two columns of a real spectrum stand for their mirror images too.
        weights = np.r_[1, np.full(width // 2 - 1, 2), 1] / (width * height)
        self._across = across.astype(np.complex64, order="C").view(np.float32)
        self._down = down.astype(np.complex64, order="C")
        self._back_across = (
            (across * weights).astype(np.complex64, order="C").view(np.float32).T.copy()
        )
        self._back_down = self._down.conj().T.copy()

    def forward(self, planes: Floats) -> Array:
        spectra: Array = self._down @ (planes @ self._across).view(np.complex64)
        return spectra

    def inverse(self, spectra: Array) -> Floats:
        planes: Floats = (self._back_down @ spectra).view(np.float32) @ self._back_across
        return planes


def refined_peak(values: Floats, at: int) -> float:
    """The top of the parabola through a highest value and its neighbours, from the middle value."""
    before, top, after = (float(values[(at + step) % len(values)]) for step in (-1, 0, 1))
    return at - len(values) // 2 + (after - before) / max(2 * (2 * top - before - after), 1e-9)
