"""Keeps validation frames apart from training frames, since neighbours are nearly equal."""

from collections.abc import Sequence

import cv2
import numpy as np

from vidglean.arrays import Bools, Image, Ints
from vidglean.data import boxes
from vidglean.data.detections import Detections
from vidglean.data.frames import crop, resize

PERIOD_SECONDS = 60
"""A long video gives a block to validation about this often."""
USUAL_GAP_SECONDS, LONGEST_USUAL_GAP = 1, 0.1
"""The gap, unless it is given, and the share of a short video that it may take."""


def held_out_videos(videos: Sequence[Detections], share: float) -> set[int]:
    """The places of videos that make up about `share` of the frames, or none.

    Every label stays in training.
    """
    sizes = np.array([len(np.unique(rows.frame)) for rows in videos])
    labels = [set(rows.label) for rows in videos]
    held: set[int] = set()
    while True:
        rest = set(range(len(videos))) - held
        spare = [
            place
            for place in sorted(rest, reverse=True)
            if sizes[place] and labels[place] <= set().union(*(labels[p] for p in rest - {place}))
        ]
        wanted = share * sizes.sum() - sizes[list(held)].sum()
        best = min(spare, key=lambda place: abs(wanted - sizes[place]), default=None)
        if best is None or (held and abs(wanted - sizes[best]) >= abs(wanted)):
            return held
        held.add(best)


def blocks_of_time(frames: Ints, share: float, fps: float, gap: float | None) -> tuple[Ints, Ints]:
    """These sorted frames as training and validation, without those within `gap` seconds between.

    If that would leave either with nothing, all are for training.
    """
    if not len(frames):
        return frames, frames
    span = int(frames[-1] - frames[0]) + 1
    apart = min(USUAL_GAP_SECONDS * fps, LONGEST_USUAL_GAP * span) if gap is None else gap * fps
    periods = max(min(round(span / fps / PERIOD_SECONDS), int(share * len(frames))), 1)
    blocks = [
        period[len(period) - round(share * len(period)) :]
        for period in np.array_split(frames, periods)
    ]
    near: Bools = np.zeros(len(frames), bool)
    for block in filter(len, blocks):
        near |= (block[0] - apart <= frames) & (frames <= block[-1] + apart)
    return (frames, frames[:0]) if near.all() else (frames[~near], np.concatenate(blocks))


class Novelty:
    """Tells frames that differ from the last one kept: as a whole, or at any object."""

    SIDE = 32

    def __init__(self, least_change: float) -> None:
        self._least_change = least_change
        self._kept: tuple[Detections, list[Image]] = Detections(), []

    def keeps(self, image: Image, rows: Detections) -> bool:
        size = self.SIDE, self.SIDE
        kept_rows, kept_views = self._kept
        whole = resize(image, size)
        if np.array_equal(rows.id, kept_rows.id) and kept_views:
            # Looking where the boxes were shows both a move and a change on the spot.
            views = [whole, *(crop(image, box, size) for box in kept_rows.xywh)]
            change = max(cv2.absdiff(*pair).mean() for pair in zip(views, kept_views, strict=True))
            moved = boxes.overlaps(rows.xywh, kept_rows.xywh).diagonal() < boxes.SAME_OBJECT
            if change < 255 * self._least_change and not moved.any():
                return False
        self._kept = rows, [whole, *(crop(image, box, size) for box in rows.xywh)]
        return True
