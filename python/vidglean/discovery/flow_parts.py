"""The default source of parts, which is corners followed by the flow.

SIFT finds too few parts on objects that are fast, plain or turning.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Array, Bools, Floats, Image, Ints
from vidglean.data.boxes import Size, size_of
from vidglean.discovery.motion import Motion, Step
from vidglean.discovery.pictures import as_complex, at_points

SPACING = 4
MOST_IN_CELL = 3
"""Points drift together and new ones fill the gaps, so a still view would gather ever more."""
LEAST_CORNER = 1.25
"""Grey levels a pixel, in the direction of least change."""
# A point ends where the two flows disagree (Sundaram et al., 2010): by more than this many squared
# pixels, plus a share of its squared flow.
ROUND_TRIP_LIMIT = 0.5
SHARE_OF_FLOW = 0.02


class Points(NamedTuple):
    ids: Ints
    """(n,), sorted."""
    xy: Floats
    """(n, 2)"""
    drift: Array
    """(n,) complex: the motion against the scenery since the point began."""
    earlier: Ints
    """The places in the frame before of the first points. The rest are new."""


NO_POINTS = Points(
    np.empty(0, int), np.empty((0, 2), np.float32), np.empty(0, np.complex64), np.empty(0, int)
)


class PointFollower:
    def __init__(self) -> None:
        self._points = NO_POINTS
        self._forward: Step | None = None
        self._count = 0

    def follow(self, motion: Motion) -> Points:
        """The points of the next frame."""
        ids, xy, drift, alive = NO_POINTS
        if self._forward is not None and motion.backward is not None:
            ids, xy, drift, _ = self._points
            flow = at_points(self._forward.flow, xy)
            drift = drift + as_complex(at_points(self._forward.own, xy))
            xy = xy + flow
            alive = np.flatnonzero(_survives(xy, flow, motion.backward))
            alive = np.delete(alive, _surplus(xy.take(alive, 0), size_of(motion.picture.grey)))
            ids, xy, drift = ids[alive], xy.take(alive, 0), drift[alive]
        new = _free_corners(motion.picture.grey, xy)
        self._points = Points(
            np.concatenate([ids, self._count + np.arange(len(new))]),
            np.concatenate([xy, new]),
            np.concatenate([drift, np.zeros(len(new), np.complex64)]),
            alive,
        )
        self._count += len(new)
        self._forward = motion.forward
        return self._points


def net_speeds(points: Sequence[Points], place: int, span: int) -> tuple[Floats, Ints]:
    """The mean speed of one frame's points over up to `span` frames each way, and over how many.

    Net motion, unlike that of one frame, cancels jitter, noise and waving leaves.
    """
    first, last = points[place].drift.copy(), points[place].drift.copy()
    frames = np.zeros(len(first), int)
    # Old points come first and keep their order, so each step keeps a prefix of those followed.
    followed: Ints = np.arange(len(first))
    for at in range(place, max(place - span, 0), -1):
        earlier = points[at].earlier
        followed = earlier[followed[: np.searchsorted(followed, len(earlier))]]
        first[: len(followed)] = points[at - 1].drift[followed]
        frames[: len(followed)] += 1
    followed = np.arange(len(first))
    for later in points[place + 1 : place + span + 1]:
        followed = followed[later.earlier[: np.searchsorted(later.earlier, len(followed))]]
        last[followed] = later.drift[: len(followed)]
        frames[followed] += 1
    return np.abs(last - first) / np.maximum(frames, 1), frames


def corner_strength(grey: Image, cell: int) -> Floats:
    """For each square cell, the change in grey a pixel, in the direction in which that is least."""
    width, height = (side // cell for side in size_of(grey))
    dx, dy = cv2.spatialGradient(grey[: cell * height, : cell * width])
    xx, xy, yy = (
        cv2.resize(
            cv2.multiply(a, b, scale=1 / 64, dtype=cv2.CV_32F),
            (width, height),
            interpolation=cv2.INTER_AREA,
        )
        for a, b in ((dx, dx), (dx, dy), (dy, dy))
    )
    strength: Floats = np.sqrt(np.abs((xx + yy) / 2 - cv2.magnitude((xx - yy) / 2, xy)))
    return strength


def _survives(xy: Floats, flow: Floats, backward: Step) -> Bools:
    round_trip = np.abs(as_complex(flow + at_points(backward.flow, xy)))
    width, height = size_of(backward.neighbour.grey)
    x, y = xy.T
    inside: Bools = (x >= 1) & (y >= 1) & (x <= width - 2) & (y <= height - 2)
    limit = ROUND_TRIP_LIMIT + SHARE_OF_FLOW * np.abs(as_complex(flow)) ** 2
    consistent: Bools = round_trip**2 < limit
    return inside & consistent


def _surplus(xy: Floats, size: Size) -> Ints:
    """The place of the newest point in each cell that has too many."""
    column, row = (xy.astype(int) // SPACING).T
    cells = row * (size[0] // SPACING + 1) + column
    counts = np.bincount(cells)
    newest = np.zeros_like(counts)
    newest[cells] = np.arange(len(cells))  # The last value stays.
    return newest[counts > MOST_IN_CELL]


def _free_corners(grey: Image, taken: Floats) -> Floats:
    """The centres of the grid's cells that have a corner and no point yet."""
    free = corner_strength(grey, SPACING) > LEAST_CORNER
    column, row = (taken.astype(int) // SPACING).T
    free[np.minimum(row, free.shape[0] - 1), np.minimum(column, free.shape[1] - 1)] = False
    return np.ascontiguousarray(np.argwhere(free)[:, ::-1] * SPACING + SPACING // 2, np.float32)
