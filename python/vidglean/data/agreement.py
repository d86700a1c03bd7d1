"""How well found boxes agree with true ones."""

from typing import NamedTuple

from vidglean.data import boxes
from vidglean.data.detections import Detections


class Agreement(NamedTuple):
    precision: float
    recall: float
    f1: float


def agreement(found: Detections, truth: Detections) -> Agreement:
    """A found box is right if it overlaps a true box of its frame by half, one to one."""
    true_rows = truth.by_frame()
    right = sum(
        len(boxes.best_pairs(boxes.overlaps(rows.xywh, true_rows[frame].xywh), boxes.SAME_OBJECT))
        for frame, rows in found.by_frame().items()
        if frame in true_rows
    )
    return Agreement(
        right / max(len(found), 1),
        right / max(len(truth), 1),
        2 * right / max(len(found) + len(truth), 1),
    )
