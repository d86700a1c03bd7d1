"""Step 2: how much each pixel seems to move by itself, averaged along the flow."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats
from vidglean.discovery.motion import Motion, Step, sample

LEAST_UNIT = 0.3
"""Pixels a frame: the unit of motion, unless twice the frame's mean is more."""
MOST_MOTION = 3
"""In units, so that one frame of bad flow does not outweigh its neighbours."""
NOISE = 4
"""Grey levels of difference between frames that mean nothing."""
DECAY = 0.88


class Evidence(NamedTuple):
    motion: Floats
    """(h, w): speed against the scenery, where about 1 is enough."""
    gain: Floats
    """(h, w), -1 to 1: how much better the flow explains the picture than the camera does.

    Flow spills from an object into plain surroundings, and there it explains nothing better.
    """

    def mixed(self, other: "Evidence", share: float) -> "Evidence":
        planes = zip(self, other, strict=True)
        return Evidence(*(cv2.addWeighted(a, 1 - share, b, share, 0) for a, b in planes))


def frame_evidence(motion: Motion) -> Evidence:
    """The lesser of both directions: what an object covers or uncovers is wrong in only one."""
    steps = [step for step in (motion.backward, motion.forward) if step is not None]
    if not steps:
        return Evidence(*np.zeros((2, *motion.picture.grey.shape), np.float32))
    speed = functools.reduce(cv2.min, map(_speed, steps))
    unit = max(LEAST_UNIT, 2 * cv2.mean(speed)[0])
    gain = functools.reduce(cv2.min, (_gain(motion, step) for step in steps))
    return Evidence(np.minimum(speed * np.float32(1 / unit), MOST_MOTION), gain)


def running_average(frames: Iterable[tuple[Evidence, Step | None]]) -> Iterator[Evidence]:
    """Of each frame's evidence and that before it, which its step leads to."""
    average = None
    for own, step in frames:
        if average is None or step is None:
            average = own
        else:
            average = own.mixed(Evidence(*(sample(plane, step.by_flow) for plane in average)), DECAY)
        yield average


def _speed(step: Step) -> Floats:
    return np.abs((step.by_flow - step.by_camera).view(np.complex64)[..., 0])


def _gain(motion: Motion, step: Step) -> Floats:
    camera_error, flow_error = (
        cv2.boxFilter(cv2.absdiff(motion.picture.grey, sample(step.neighbour, places)), cv2.CV_32F, (3, 3))
        for places in (step.by_camera, step.by_flow)
    )
    gain: Floats = (camera_error - flow_error) / (camera_error + flow_error + NOISE)
    return gain
