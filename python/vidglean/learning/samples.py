"""The windows that a model is fitted to: each patch of the track, in several poses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vidglean.arrays import Bools, Floats, Ints
from vidglean.data import boxes
from vidglean.learning.examples import Example
from vidglean.learning.window import Window, Windows


class Pose(NamedTuple):
    """A change to a patch, of a kind that other footage will show."""

    degrees: float = 0
    stretch: float = 1
    mirrored: bool = False
    jittered: bool = False
    """Whether it is shifted and scaled at random, as a sliding window would find it."""

    @property
    def matrix(self) -> Floats:
        cos, sin = np.cos(np.radians(self.degrees)), np.sin(np.radians(self.degrees))
        across = -self.stretch if self.mirrored else self.stretch
        return np.array([[cos * across, -sin / self.stretch], [sin * across, cos / self.stretch]])


class Samples(NamedTuple):
    windows: Windows
    extents: Floats
    """(n, 2): the width and height of the object's box, in cells."""
    places: Ints
    """(n,): in the track."""

    def rows(self, chosen: Bools | slice) -> Samples:
        return Samples(self.windows.rows(chosen), self.extents[chosen], self.places[chosen])


def cut_samples(
    window: Window, patches: Sequence[Example], cells: Floats, poses: Sequence[Pose]
) -> Samples:
    """Each patch in each pose in turn. `cells` is (n, 2): the size of a cell in each patch."""
    patch, pose = np.indices((len(patches), len(poses))).reshape(2, -1)
    xywh = np.array([each.box for each in patches])[patch]
    steps = cells[patch, :, None] * np.array([each.matrix for each in poses])[pose]
    jitter = np.random.default_rng(0).uniform(-0.5, 0.5, (len(patch), 3))
    jitter *= np.array([each.jittered for each in poses])[pose, None]
    shifts = jitter[:, :2] * cells[patch]
    steps *= 2 ** (jitter[:, 2, None, None] / window.features.per_octave)
    windows = window.cut(
        [patches[i].image for i in patch.tolist()], boxes.centres(xywh) + shifts, steps
    )
    extents = (xywh[:, 2:] / windows.cell).astype(np.float32)
    return Samples(windows, extents, np.array([each.place for each in patches])[patch])
