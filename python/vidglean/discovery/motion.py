"""Optical flow between frames, and the part of it that the camera does not explain."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image
from vidglean.data.boxes import size_of
from vidglean.data.frames import Frame, sample
from vidglean.discovery.pictures import (
    COARSE,
    Picture,
    as_complex,
    detail,
    pixel_grid,
    shrink,
)
from vidglean.primitives.optical_flow import optical_flow

CAMERA_GRID = 14
"""Pixels between the points that the camera's motion is fitted to. Nearer ones share their flow."""
CAMERA_TOLERANCE = 0.5
"""Pixels by which the flow of scenery may differ from the camera's."""
CAMERA_TRIALS = 300
"""Of RANSAC. They find the scenery even where it is only two fifths of the points."""
LEAST_LIKENESS = 0.06
"""Below it there was a cut. Real cuts have about 0.003, and the fastest action 0.1."""


class Step(NamedTuple):
    """How each coarse pixel of a frame moves to a neighbouring frame: (h, w, 2), x and y."""

    flow: Floats
    """In working pixels."""
    own: Floats
    """What is left of it after the camera's motion."""
    places: Floats
    """Where it ends, in coarse pixels."""
    neighbour: Picture


@dataclass
class Motion:
    picture: Picture
    backward: Step | None = None
    forward: Step | None = None


def measure_motion(frames: Iterable[Frame]) -> Generator[Motion]:
    previous = None
    for frame in frames:
        current = Motion(shrink(frame, previous.picture.shot if previous else 0))
        if previous is not None:
            _connect(previous, current)
            yield previous
        previous = current
    if previous is not None:
        yield previous


def _connect(first: Motion, second: Motion) -> None:
    """Give two frames their steps to each other, or put a cut between them."""
    before, after = first.picture, second.picture
    grid = pixel_grid(size_of(after.coarse))
    forward = grid + optical_flow(before.coarse, after.coarse)
    backward = grid + optical_flow(after.coarse, before.coarse)
    if _likeness(before.coarse, after.coarse, forward, backward) < LEAST_LIKENESS:
        second.picture = after._replace(shot=before.shot + 1)
        return
    camera = _fit_camera(grid, forward)
    first.forward = _step(forward, camera, after)
    second.backward = _step(backward, cv2.invert(camera)[1], before)


def _step(places: Floats, camera: Array, neighbour: Picture) -> Step:
    grid = pixel_grid(size_of(places))
    scenery = cv2.perspectiveTransform(grid, camera)
    return Step(COARSE * (places - grid), COARSE * (places - scenery), places, neighbour)


def _likeness(first: Image, second: Image, forward: Floats, backward: Floats) -> float:
    """The correlation of detail along the flow, times the share of it on which both flows agree."""
    here, there = detail(first), detail(sample(second, forward))
    correlation = np.vdot(here, there) / (np.linalg.norm(here) * np.linalg.norm(there) + 1e-9)
    round_trip = sample(backward, forward) - pixel_grid(size_of(first))
    weights = np.abs(here)
    agreed = np.vdot(weights, np.abs(as_complex(round_trip)) < 1) / (weights.sum() + 1e-9)
    return float(correlation * agreed)


def _fit_camera(here: Floats, there: Floats) -> Array:
    """The homography that most of the frame follows."""
    sparse = (slice(CAMERA_GRID // COARSE // 2, None, CAMERA_GRID // COARSE),) * 2
    pairs = here[sparse].reshape(-1, 2), there[sparse].reshape(-1, 2)
    camera, _ = cv2.findHomography(
        *pairs, cv2.RANSAC, CAMERA_TOLERANCE / COARSE, maxIters=CAMERA_TRIALS
    )
    return np.eye(3) if camera is None else camera
