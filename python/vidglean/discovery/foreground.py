"""Step 3, continued: moving parts seed the foreground, the others the background."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Bools, Floats, Image, Ints
from vidglean.discovery.evidence import Evidence, average_along_flow, frame_evidence
from vidglean.discovery.flow_parts import PointFollower, Points, net_speeds
from vidglean.discovery.motion import Motion, Picture, sample
from vidglean.primitives.smoothing import smooth
from vidglean.streams import windows

WINDOW = 32
SPAN = 5
"""Frames each way over which a part is judged."""
LEAST_FRAMES = 3
LEAST_SPEED = 0.2
"""Pixels a frame. A moving part is also faster than `MEAN_SPEEDS` times the frame's mean."""
MEAN_SPEEDS = 1.5
LEAST_EVIDENCE = Evidence(motion=0.7, gain=0.1)
FULL_GAIN = 0.2
PIXEL_WEIGHT = 0.02
"""Of each pixel's own evidence, against 1 for a part."""
SMOOTHING = 2000
COLOUR_SIGMA = 10


class Foreground(NamedTuple):
    picture: Picture
    mask: Image
    """Grey: 128 or more where something moves."""
    part_ids: Ints
    xy: Floats
    moving: Bools
    """Which of the parts move by themselves."""


def find_foreground(motions: Iterable[Motion]) -> Iterator[Foreground]:
    follower = PointFollower()
    measured = ((motion, frame_evidence(motion), follower.follow(motion)) for motion in motions)
    for window, own in windows(measured, WINDOW, SPAN):
        window_motions, raw_evidence, points = zip(*window, strict=True)
        evidence = average_along_flow(window_motions, raw_evidence)
        for place in own:
            picture = window_motions[place].picture
            moving, still = _judge(points[place], *net_speeds(points, place, SPAN), evidence[place])
            ids, xy, _ = points[place]
            mask = _spread(picture.image, evidence[place], xy[moving], xy[still])
            yield Foreground(picture, mask, ids, xy, moving)


def at_pixels(xy: Floats) -> tuple[Ints, Ints]:
    """Indexes an image at these places."""
    x, y = xy.round().astype(int).T
    return y, x


def _judge(points: Points, speed: Floats, frames: Ints, evidence: Evidence) -> tuple[Bools, Bools]:
    """The parts that surely move by themselves, and those that surely follow the camera."""
    known = frames >= LEAST_FRAMES
    fast = speed > max(LEAST_SPEED, MEAN_SPEEDS * speed[known].sum() / max(known.sum(), 1))
    moving = known & fast
    for plane, least in zip(evidence, LEAST_EVIDENCE, strict=True):
        moving &= sample(plane, points.xy) > least
    return moving, known & ~fast


def _spread(image: Image, evidence: Evidence, moving: Floats, still: Floats) -> Image:
    """The share of foreground among the seeds that reach each pixel without crossing an edge."""
    if not len(moving):
        return np.zeros(image.shape[:2], np.uint8)
    seeds = np.full((2, *image.shape[:2]), PIXEL_WEIGHT, np.float32)
    foreground, everything = seeds
    foreground *= (evidence.motion - 0.5).clip(0, 1) * (evidence.gain / FULL_GAIN).clip(
        1e-6, 1
    ) + 1e-6
    foreground[at_pixels(moving)] += 1
    everything[at_pixels(np.r_[moving, still])] += 1
    foreground, everything = smooth(image, seeds, SMOOTHING, COLOUR_SIGMA)
    share = cv2.convertScaleAbs(foreground / everything, alpha=255)
    return cv2.morphologyEx(share, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
