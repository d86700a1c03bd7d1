"""Which parts move by themselves, and the pieces of the picture that go with them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vidglean.arrays import Bools, Floats, Ints
from vidglean.discovery.evidence import CLEAR_GAIN, SOME_GAIN, Evidence, RunningAverage
from vidglean.discovery.flow_parts import PointFollower, net_speeds
from vidglean.discovery.motion import Motion
from vidglean.discovery.parallax import is_scenery
from vidglean.discovery.pictures import Picture, at_points
from vidglean.discovery.pieces import Piece, pieces_of
from vidglean.discovery.spreading import spread
from vidglean.streams import windows

WINDOW = 32
MARGIN = 8
SPAN = 5
"""Frames each way over which a part is judged."""
LEAST_FRAMES = 3
LEAST_SPEED = 0.2
"""Pixels a frame."""


class Foreground(NamedTuple):
    picture: Picture
    pieces: list[Piece]
    part_ids: Ints
    xy: Floats
    moving: Bools
    """Which of the parts move by themselves."""
    travel: Floats
    """How far each part has come against the scenery, since it was first seen."""


def find_foreground(measured: Iterable[tuple[Motion, Evidence]]) -> Iterator[Foreground]:
    follower, forwards = PointFollower(), RunningAverage()
    frames = (
        (motion, own, forwards.add(own, motion.backward), follower.follow(motion))
        for motion, own in measured
    )
    for window, places in windows(frames, WINDOW, MARGIN):
        ahead, backwards = reversed(window[places.start :]), RunningAverage()
        futures = [backwards.add(own, motion.forward) for motion, own, _, _ in ahead]
        points = [frame[3] for frame in window]
        for place in places:
            motion, _, past, (ids, xy, drift, _) = window[place]
            evidence = past.mixed(futures.pop(), 0.5)
            moving, still = _judge(*net_speeds(points, place, SPAN), at_points(evidence.gain, xy))
            mask = spread(motion.picture.image, evidence, xy[moving], xy[still])
            pieces = [piece for piece in pieces_of(mask) if not is_scenery(piece, motion)]
            yield Foreground(motion.picture, pieces, ids, xy, moving, np.abs(drift))


def _judge(speed: Floats, frames: Ints, gain: Floats) -> tuple[Bools, Bools]:
    """The parts that surely move by themselves, and those that surely follow the camera."""
    known = frames >= LEAST_FRAMES
    fast = speed > max(LEAST_SPEED, float(speed[known].sum()) / max(int(known.sum()), 1))
    clear = gain > CLEAR_GAIN
    moving = (fast & (gain > SOME_GAIN)) | (clear & (speed > LEAST_SPEED))
    return known & moving, known & ~fast & ~clear
