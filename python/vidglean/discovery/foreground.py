"""Step 3, continued: moving parts seed the foreground, the others the background."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Bools, Floats, Image, Ints
from vidglean.discovery.evidence import Evidence, frame_evidence, running_average
from vidglean.discovery.flow_parts import PointFollower, net_speeds
from vidglean.discovery.motion import Motion, Picture, at_pixels, sample
from vidglean.discovery.parallax import erase_near_scenery
from vidglean.primitives.smoothing import smooth
from vidglean.streams import windows

WINDOW = 32
MARGIN = 8
SPAN = 5
"""Frames each way over which a part is judged."""
LEAST_FRAMES = 3
LEAST_SPEED = 0.2
"""Pixels a frame."""
SOME_GAIN = 0.14
"""Enough for a part that is faster than the frame's mean."""
CLEAR_GAIN = 0.25
"""Enough for any part that is not at rest."""
# Weights of seeds, against 1 for a moving part.
STILL_WEIGHT = 0.5
PIXEL_WEIGHT = 0.06
SPREADING = 600
TIDYING = 300
COLOUR_SIGMA = 10
SR=0
PG=.3
PW=.1

class Foreground(NamedTuple):
    picture: Picture
    mask: Image
    """Grey: 128 or more where something moves."""
    part_ids: Ints
    xy: Floats
    moving: Bools
    """Which of the parts move by themselves."""
    travel: Floats
    gain: Floats


def find_foreground(motions: Iterable[Motion]) -> Iterator[Foreground]:
    follower = PointFollower()
    measured, again = itertools.tee((motion, frame_evidence(motion)) for motion in motions)
    pasts = running_average((own, motion.backward) for motion, own in again)
    frames = ((motion, own, past, follower.follow(motion)) for (motion, own), past in zip(measured, pasts, strict=True))
    for window, places in windows(frames, WINDOW, MARGIN):
        ahead = reversed(window[places.start :])
        futures = list(running_average((own, motion.forward) for motion, own, _, _ in ahead))
        points = [frame[3] for frame in window]
        for place in places:
            motion, _, past, (ids, xy, drift) = window[place]
            evidence = past.mixed(futures.pop(), 0.5)
            moving, still = _judge(*net_speeds(points, place, SPAN), sample(evidence.gain, xy))
            mask = _spread(motion.picture.image, evidence, xy[moving], xy[still])
            if PARALLAX: erase_near_scenery(mask, motion)
            yield Foreground(motion.picture, mask, ids, xy, moving, np.hypot(*drift.T), sample(evidence.gain,xy))
PARALLAX=1

def _judge(speed: Floats, frames: Ints, gain: Floats) -> tuple[Bools, Bools]:
    """The parts that surely move by themselves, and those that surely follow the camera."""
    known = frames >= LEAST_FRAMES
    mean=speed[known].sum() / max(known.sum(), 1)
    fast = speed > max(LEAST_SPEED, mean)
    clear = gain > CLEAR_GAIN
    return known & (fast & (gain > SOME_GAIN) | clear & (speed > max(LEAST_SPEED,SR*mean))), known & ~fast & ~clear


def _spread(image: Image, evidence: Evidence, moving: Floats, still: Floats) -> Image:
    """The share of foreground among the seeds that reach each pixel without crossing an edge."""
    if not len(moving):
        return np.zeros(image.shape[:2], np.uint8)
    seeds = np.full((2, *image.shape[:2]), PIXEL_WEIGHT, np.float32)
    foreground, everything = seeds
    # The floor keeps the smoother out of denormal numbers, which are slow.
    foreground *= np.maximum(evidence.motion - 0.5, (evidence.gain-PG)/PW).clip(1e-4, 1) * (evidence.gain / SOME_GAIN).clip(1e-4, 1)
    seeds[:, *at_pixels(moving)] += 1
    everything[at_pixels(still)] += STILL_WEIGHT
    foreground, everything = smooth(image, seeds, SPREADING, COLOUR_SIGMA)
    # Smoothing the verdict again pulls its outline to the nearest edges.
    share = smooth(image, (2 * foreground > everything) + np.float32(1e-4), TIDYING, COLOUR_SIGMA)
    mask = cv2.morphologyEx(cv2.convertScaleAbs(share, alpha=255), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    if FILL: cv2.drawContours(mask,cv2.findContours((mask>=128).view('u1'), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0],-1,255,-1)
    return mask
FILL=1
