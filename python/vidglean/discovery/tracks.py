"""What is known of an object from the frames so far."""

import cv2
import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.discovery.blobs import Blob

ESTABLISHED = 6
"""Frames alone, held up by a few parts, after which an object keeps its box in a crowd."""
FEW_PARTS = 3
# The weight of each frame in the running means.
VELOCITY_RATE = 0.3
EXTENT_RATE = 0.4
COLOUR_RATE = 0.1
BANDS = 4


def colours_of(blob: Blob, image: Image) -> Floats:
    """The mean colour of each of a few bands, from top to bottom."""
    patch = image[boxes.pixel_window(blob.box, boxes.size_of(image))]
    height = max(len(patch) // BANDS, 1)
    bands = (slice(top, top + height) for top in np.arange(BANDS) * len(patch) // BANDS)
    return np.array([cv2.mean(patch[band], blob.mask[band])[:3] for band in bands])


class Track:
    def __init__(self, blob: Blob, colours: Floats) -> None:
        self.blob, self.colours = blob, colours
        self.extent = blob.box[2:]
        """Its width and height when it was alone."""
        self.crowd: Floats | None = None
        """The box of the blob that it shares with others, if it does."""
        self.frames_in_crowd = 0
        self.unseen = 0
        self._velocity = np.zeros(2)
        self._frames_alone = 0

    @property
    def established(self) -> bool:
        return self._frames_alone >= ESTABLISHED

    def expected_box(self) -> Floats:
        return boxes.moved(self.blob.box, self._velocity * (self.unseen + 1))

    def step_to(self, blob: Blob) -> Floats | None:
        """How far its parts have moved, if some of them are in `blob`."""
        _, before, now = np.intersect1d(self.blob.parts, blob.parts, True, return_indices=True)
        return (blob.xy[now] - self.blob.xy[before]).mean(0) if len(now) >= FEW_PARTS else None

    def advance_alone(self, blob: Blob, colours: Floats) -> None:
        self._move(blob)
        self._frames_alone += blob.support >= FEW_PARTS
        self.crowd, self.frames_in_crowd = None, 0
        self.extent = self.extent + EXTENT_RATE * (blob.box[2:] - self.extent)
        self.colours = self.colours + self._early(COLOUR_RATE) * (colours - self.colours)

    def advance_in_crowd(self, share: Blob, crowd: Floats) -> None:
        self._move(share)
        self.crowd = crowd
        self.frames_in_crowd += 1

    def _move(self, blob: Blob) -> None:
        step = self.step_to(blob)
        if step is None:
            step = boxes.centres(blob.box) - boxes.centres(self.blob.box)
        self._velocity += self._early(VELOCITY_RATE) * (step / (self.unseen + 1) - self._velocity)
        self.blob, self.unseen = blob, 0

    def _early(self, rate: float) -> float:
        """A plain mean is quicker to settle while there are few frames."""
        return max(rate, 1 / max(self._frames_alone, 1))
