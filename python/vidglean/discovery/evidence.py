"""How much each pixel seems to move by itself, averaged along the flow."""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats
from vidglean.data.frames import sample
from vidglean.discovery.motion import Motion, Step
from vidglean.discovery.pictures import as_complex
from vidglean.primitives.flow_errors import flow_errors

LEAST_UNIT = 0.3
"""Pixels a frame: the unit of motion, unless twice the frame's mean is more."""
MOST_MOTION = 3
"""In units, so that one frame of bad flow does not outweigh its neighbours."""
NOISE = 8
"""Grey levels of difference between frames that mean nothing."""
ERROR_BLUR = np.array([1, 4, 1], np.float32) / 6
DECAY = 0.88
"""The past's weight in each frame's evidence, which so spans about eight frames."""
SOME_GAIN = 0.07
"""Enough for a part that is faster than the frame's mean."""
CLEAR_GAIN = 0.18
"""Enough for any part that is not at rest."""


class Evidence(NamedTuple):
    motion: Floats
    """(h, w): speed against the scenery, where about 1 is enough."""
    gain: Floats
    """(h, w), -1 to 1: how much better the flow explains the picture than the camera does.

    Flow spills from an object into plain surroundings, and there it explains nothing better.
    """

    def mixed(self, other: Evidence, share: float) -> Evidence:
        planes = zip(self, other, strict=True)
        return Evidence._make((cv2.addWeighted(a, 1 - share, b, share, 0) for a, b in planes))


def frame_evidence(motion: Motion) -> Evidence:
    """The lesser of both directions: what an object covers or uncovers is wrong in only one."""
    steps = [step for step in (motion.backward, motion.forward) if step is not None]
    if not steps:
        return Evidence(*np.zeros((2, *motion.picture.coarse.shape), np.float32))
    speed = functools.reduce(np.minimum, (np.abs(as_complex(step.own)) for step in steps))
    unit = max(LEAST_UNIT, 2 * cv2.mean(speed)[0])
    gain = functools.reduce(np.minimum, (_gain(motion, step) for step in steps))
    return Evidence(np.minimum(speed * np.float32(1 / unit), MOST_MOTION), gain)


class RunningAverage:
    def __init__(self) -> None:
        self._average: Evidence | None = None

    def add(self, own: Evidence, step: Step | None) -> Evidence:
        """The average of a frame's evidence and of that before it, which its step leads to."""
        if self._average is not None and step is not None:
            own = own.mixed(Evidence._make(sample(p, step.places) for p in self._average), DECAY)
        self._average = own
        return own


def _gain(motion: Motion, step: Step) -> Floats:
    here, there = motion.picture.grey, step.neighbour.grey
    # Fine detail tells the two apart best, so the errors are coarse and not the pictures.
    camera_error, flow_error = (
        cv2.sepFilter2D(flow_errors(here, there, flow), -1, ERROR_BLUR, ERROR_BLUR)
        for flow in (step.flow - step.own, step.flow)
    )
    return np.asarray((camera_error - flow_error) / (camera_error + flow_error + NOISE), np.float32)
