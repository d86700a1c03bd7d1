"""Finds the object's size and aspect, with a 1-D filter for each (Danelljan et al., 2014)."""

import numpy as np

from vidglean.arrays import Array, Floats, Image
from vidglean.data import boxes
from vidglean.data.frames import crop, sample
from vidglean.primitives.channels import CELL_SIZE, CHANNEL_COUNT, channels
from vidglean.tracking.dft import refined_peak
from vidglean.tracking.search_window import SearchWindow

SAMPLES = 11
STEP = 1.07
"""The ratio between the sizes of neighbouring samples."""
AXES = np.array([[1, 1], [1, -1]])
"""How the width and the height change along each filter: together, and against each other."""
DAMPING = (1, 0.25)
"""The share of each filter's advice that is taken. A turn or an occlusion can pass for aspect."""
PATCH_SIDE = 7
"""In cells."""
PEAK_WIDTH = 0.8
"""Sigma of the wanted response, in steps."""
RATE = 0.075
STRIDE = 3
"""Only one frame in this many is learned, which saves a tenth of the tracker's time."""
RIDGE = 1e-3
OVERSAMPLING = 1.3
LEAST_RESPONSE = 0.01


class SizeFilter:
    def __init__(self, window: SearchWindow, image: Image, box: Floats) -> None:
        cells = np.round(PATCH_SIDE * window.object_cells / np.sqrt(window.object_cells.prod()))
        width, height = CELL_SIZE * cells.astype(int)
        steps = np.arange(SAMPLES) - SAMPLES // 2
        # All samples are cut from one crop into one tall image, so one call gives their channels.
        self._reach = STEP ** steps[-1]
        self._crop_size = (
            round(OVERSAMPLING * self._reach * width),
            round(OVERSAMPLING * self._reach * height),
        )
        unit = np.dstack(np.meshgrid(*((np.arange(n) + 0.5) / n - 0.5 for n in (width, height))))
        factors = STEP ** (AXES[:, None] * steps[:, None]).reshape(-1, 1, 1, 2)
        places = (unit * factors / self._reach + 0.5) * self._crop_size - 0.5
        self._places = places.reshape(-1, width, 2).astype(np.float32)
        # What all samples share is removed first, since it would always vote for no change.
        prepare = (np.eye(SAMPLES) - 1 / SAMPLES) * np.hanning(SAMPLES + 2)[1:-1]
        self._transform = np.fft.rfft(prepare).astype(np.complex64).view(np.float32)
        self._wanted = np.fft.rfft(np.exp(-0.5 * (steps / PEAK_WIDTH) ** 2))
        self._offers = 0
        self._mean = self._spectrum(image, box)
        self._energy = _product(self._mean, self._mean).real

    def resized(self, image: Image, box: Floats) -> Floats:
        """The box about the same centre that fits the object best."""
        product = _product(self._spectrum(image, box), self._mean)
        floor = RIDGE * self._energy.mean() + 1e-9
        responses = np.fft.irfft(product * self._wanted / (self._energy + floor), SAMPLES)
        steps = [
            refined_peak(r, int(r.argmax())) if r.max() > LEAST_RESPONSE else 0 for r in responses
        ]
        return boxes.around(
            boxes.centres(box), box[2:] * STEP ** (np.multiply(steps, DAMPING) @ AXES)
        )

    def learn(self, image: Image, box: Floats) -> None:
        self._offers += 1
        if self._offers % STRIDE:
            return
        spectrum = self._spectrum(image, box)
        self._mean += RATE * (spectrum - self._mean)
        self._energy += RATE * (_product(spectrum, spectrum).real - self._energy)

    def _spectrum(self, image: Image, box: Floats) -> Array:
        """(axis, feature, frequency)"""
        wide = crop(image, boxes.around(boxes.centres(box), box[2:] * self._reach), self._crop_size)
        tall = sample(wide, self._places)
        planes = channels(tall).reshape(CHANNEL_COUNT, len(AXES), SAMPLES, -1)
        samples = planes.transpose(1, 0, 3, 2).reshape(len(AXES), -1, SAMPLES)
        spectra: Array = (samples @ self._transform).view(np.complex64)
        return spectra


def _product(a: Array, b: Array) -> Array:
    product: Array = np.vecdot(b.mT, a.mT)
    return product
