"""Step 1: optical flow between frames, and the part of it that the camera does not explain."""

import functools
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Floats, Image, Ints
from vidglean.data.boxes import Size, size_of
from vidglean.data.frames import Frame, resize, shrunk_size

WORKING_PIXELS = 430 * 242
"""Frames are shrunk to this area. Lengths in discovery are in these working pixels."""
MIN_SIDE = 48
"""Flow needs room for its patches, so a thinner frame is stretched."""
CAMERA_GRID = 8
CAMERA_TOLERANCE = 0.5
CAMERA_TRIALS = 300
FINEST = 1
VARIATIONAL = 2
LEAST_LIKENESS = 0.25
"""The correlation of detail along the flow, below which there was a cut between two frames."""


class Picture(NamedTuple):
    """A frame at the working size."""

    number: int
    full_size: Size
    image: Image
    grey: Image
    shot: int
    """The number of cuts before it."""


class Step(NamedTuple):
    """Where each pixel of a frame is in a neighbouring frame: (h, w, 2), x and y."""

    by_flow: Floats
    by_camera: Floats
    """Where it would be as part of the scenery."""
    neighbour: Image
    """That frame, in grey."""


@dataclass
class Motion:
    picture: Picture
    backward: Step | None = None
    forward: Step | None = None


def measure_motion(frames: Iterable[Frame]) -> Generator[Motion]:
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    dis.setFinestScale(FINEST)
    dis.setVariationalRefinementIterations(VARIATIONAL)
    previous = None
    for frame in frames:
        current = Motion(_shrink(frame, previous.picture.shot if previous else 0))
        if previous is not None:
            _connect(previous, current, dis)
            yield previous
        previous = current
    if previous is not None:
        yield previous


def sample(image: Array, places: Floats) -> Array:
    """The image at (h, w, 2) or (n, 2) places, between pixels too."""
    if not places.size:
        return np.empty((0, *image.shape[2:]), image.dtype)
    rows = places if places.ndim == 3 else places[None]
    values = cv2.remap(image, rows, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    result: Array = values if places.ndim == 3 else values[0]
    return result


def at_pixels(xy: Floats) -> tuple[Ints, Ints]:
    """Indexes an image at (n, 2) places."""
    x, y = xy.round().astype(int).T
    return y, x


def detail(grey: Image) -> Floats:
    """The picture band-passed, at half size. Changes of light leave its pattern alone."""
    half = resize(grey, (grey.shape[1] // 2, grey.shape[0] // 2))
    return half - cv2.boxFilter(half, cv2.CV_32F, (3, 3))


@functools.lru_cache(4)
def pixel_grid(size: Size) -> Floats:
    """(h, w, 2): the x and y of each pixel."""
    return np.dstack(tuple(np.indices(size[::-1], np.float32)[::-1]))


def _shrink(frame: Frame, shot: int) -> Picture:
    size = size_of(frame.image)
    width, height = shrunk_size(size, (WORKING_PIXELS / (size[0] * size[1])) ** 0.5)
    image = resize(frame.image, (max(width, MIN_SIDE), max(height, MIN_SIDE)))
    return Picture(frame.number, size, image, cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), shot)


def _connect(first: Motion, second: Motion, dis: cv2.DISOpticalFlow) -> None:
    """Give two frames their steps to each other, or put a cut between them."""
    before, after = first.picture.grey, second.picture.grey
    grid = pixel_grid(size_of(after))
    forward = grid + dis.calc(before, after, None)  # type: ignore[call-overload]
    if _likeness(before, sample(after, forward)) < LEAST_LIKENESS:
        second.picture = second.picture._replace(shot=first.picture.shot + 1)
        return
    backward = grid + dis.calc(after, before, None)  # type: ignore[call-overload]
    camera = _fit_camera(grid, forward)
    first.forward = Step(forward, cv2.perspectiveTransform(grid, camera), after)
    second.backward = Step(backward, cv2.perspectiveTransform(grid, cv2.invert(camera)[1]), before)


def _likeness(first: Image, second: Image) -> float:
    a, b = detail(first), detail(second)
    return float(np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))


def _fit_camera(here: Floats, there: Floats) -> Array:
    """The homography that most of the frame follows."""
    sparse = np.s_[CAMERA_GRID // 2 :: CAMERA_GRID, CAMERA_GRID // 2 :: CAMERA_GRID]
    pairs = here[sparse].reshape(-1, 2), there[sparse].reshape(-1, 2)
    camera, _ = cv2.findHomography(*pairs, cv2.RANSAC, CAMERA_TOLERANCE, maxIters=CAMERA_TRIALS)
    return np.eye(3) if camera is None else camera
