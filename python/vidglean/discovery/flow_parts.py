"""Step 3: the default source of parts, which is corners followed by the flow.

SIFT finds too few parts on objects that are fast, plain or turning.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Bools, Floats, Image, Ints, look_up
from vidglean.discovery.motion import Motion, Step, sample

SPACING = 4
LEAST_CORNER = 2.5
"""The root of the smaller eigenvalue of the gradients, in grey levels."""
# A point ends where the two flows disagree (Sundaram et al., 2010): by more than this many squared
# pixels, plus a share of its squared flow.
ROUND_TRIP_LIMIT = 0.5
SHARE_OF_FLOW = 0.02


class Points(NamedTuple):
    ids: Ints
    """(n,), sorted."""
    xy: Floats
    """(n, 2)"""
    drift: Floats
    """(n, 2): the motion against the scenery since the point began."""


NO_POINTS = Points(np.empty(0, np.int64), *np.empty((2, 0, 2), np.float32))


class PointFollower:
    def __init__(self) -> None:
        self._points = NO_POINTS
        self._forward: Step | None = None
        self._count = 0

    def follow(self, motion: Motion) -> Points:
        """The points of the next frame."""
        ids, xy, drift = NO_POINTS
        if self._forward is not None and motion.backward is not None:
            ids, xy, drift = self._points
            moved = sample(self._forward.by_flow, xy)
            drift = drift + moved - sample(self._forward.by_camera, xy)
            alive = _survives(xy, moved, motion.backward)
            ids, xy, drift = ids[alive], moved[alive], drift[alive]
        new = _free_corners(motion.picture.grey, xy)
        new_ids = self._count + np.arange(len(new))
        self._count += len(new)
        self._forward = motion.forward
        self._points = Points(np.r_[ids, new_ids], np.r_[xy, new], np.r_[drift, np.zeros_like(new)])
        return self._points


def net_speeds(points: Sequence[Points], place: int, span: int) -> tuple[Floats, Ints]:
    """The mean speed of one frame's points over up to `span` frames each way, and over how many.

    Net motion, unlike that of one frame, cancels jitter, noise and waving leaves.
    """
    ids, _, drift = points[place]
    frames = np.zeros(len(ids), int)
    ends = []
    for others in (
        points[max(place - span, 0) : place][::-1],
        points[place + 1 : place + span + 1],
    ):
        end = drift.view(np.complex64)[:, 0]
        for other in others:
            there = look_up(other.ids, other.drift.view(np.complex64)[:, 0], ids, np.nan)
            alive = ~np.isnan(there)
            end = np.where(alive, there, end)
            frames += alive
        ends.append(end)
    return np.abs(ends[1] - ends[0]) / np.maximum(frames, 1), frames


def _square(vectors: Floats) -> Floats:
    return vectors[:, 0] ** 2 + vectors[:, 1] ** 2


def _survives(xy: Floats, moved: Floats, backward: Step) -> Bools:
    round_trip = _square(sample(backward.by_flow, moved) - xy)
    height, width = backward.neighbour.shape
    x, y = moved.T
    inside: Bools = (x >= 1) & (y >= 1) & (x <= width - 2) & (y <= height - 2)
    return inside & (round_trip < ROUND_TRIP_LIMIT + SHARE_OF_FLOW * _square(moved - xy))


def _free_corners(grey: Image, taken: Floats) -> Floats:
    """The centres of the grid's cells that have a corner and no point yet."""
    centres = np.s_[SPACING // 2 :: SPACING, SPACING // 2 :: SPACING]
    free = cv2.cornerMinEigenVal(grey, 5)[centres] > (LEAST_CORNER / 255) ** 2
    column, row = (taken // SPACING).astype(int).T
    free[row.clip(max=free.shape[0] - 1), column.clip(max=free.shape[1] - 1)] = False
    return np.ascontiguousarray(np.argwhere(free)[:, ::-1] * SPACING + SPACING // 2, np.float32)
