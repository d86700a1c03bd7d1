"""Step 2: how much each pixel seems to move by itself, averaged along the flow."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Floats
from vidglean.discovery.motion import Motion, Step, sample

LEAST_MOTION = 0.3
"""Pixels a frame: the unit of motion, unless twice the frame's mean is more."""
MEANS = 2
MOST_MOTION = 3
"""In those units, so that one frame of bad flow does not outweigh its neighbours."""
NOISE = 4
"""Grey levels of difference between frames that mean nothing."""
DECAY = 0.8


class Evidence(NamedTuple):
    motion: Floats
    """(h, w): speed against the scenery, where about 1 is enough."""
    gain: Floats
    """(h, w), -1 to 1: how much better the flow explains the picture than the camera does.

    Flow spills from an object into plain surroundings, and there it explains nothing better.
    """


def frame_evidence(motion: Motion) -> Evidence:
    """The lesser of both directions: what an object covers or uncovers is wrong in only one."""
    steps = [step for step in (motion.backward, motion.forward) if step is not None]
    if not steps:
        return Evidence(*np.zeros((2, *motion.picture.grey.shape), np.float32))
    speed = np.minimum.reduce([_speed(step) for step in steps])
    unit = max(LEAST_MOTION, MEANS * float(speed.mean()))
    gain = np.minimum.reduce([_gain(motion, step) for step in steps])
    return Evidence(np.minimum(speed / unit, MOST_MOTION), gain)


def average_along_flow(motions: Sequence[Motion], evidence: Sequence[Evidence]) -> list[Evidence]:
    past = _carry([motion.backward for motion in motions], evidence)
    future = _carry([motion.forward for motion in motions[::-1]], evidence[::-1])[::-1]
    return [
        Evidence((a.motion + b.motion) / 2, (a.gain + b.gain) / 2)
        for a, b in zip(past, future, strict=True)
    ]


def _carry(steps_back: Sequence[Step | None], evidence: Sequence[Evidence]) -> list[Evidence]:
    averages: list[Evidence] = []
    for step, own in zip(steps_back, evidence, strict=True):
        if averages and step is not None:
            carried = (sample(plane, step.by_flow) for plane in averages[-1])
            own = Evidence(
                *(
                    cv2.addWeighted(old, DECAY, new, 1 - DECAY, 0)
                    for old, new in zip(carried, own, strict=True)
                )
            )
        averages.append(own)
    return averages


def _speed(step: Step) -> Floats:
    return np.abs((step.by_flow - step.by_camera).view(np.complex64)[..., 0])


def _gain(motion: Motion, step: Step) -> Floats:
    camera_error, flow_error = (
        cv2.boxFilter(
            cv2.absdiff(motion.picture.grey, sample(step.neighbour, places)), cv2.CV_32F, (3, 3)
        )
        for places in (step.by_camera, step.by_flow)
    )
    gain: Floats = (camera_error - flow_error) / (camera_error + flow_error + NOISE)
    return gain
