"""The rows of a boxes file as arrays, and the rules that they must keep."""

from typing import NamedTuple

import numpy as np

from vidglean.arrays import Bools, Floats, Ints
from vidglean.data.detections import Detections
from vidglean.errors import InputError

MOST_WHOLE = 2**31 - 1
"""The highest frame and id."""
MOST_PIXELS = 1e9
"""Far outside any frame, and still safe to square."""


class Rows(NamedTuple):
    lines: Ints
    """Where each row begins in its file, from 1."""
    values: Floats
    """(n, 7): frame, id, x, y, w, h and score."""
    labels: list[str]

    def require(self, holds: Bools, rule: str, column: int | None = None) -> None:
        if not holds.all():
            row = holds.argmin()
            value = "" if column is None else f", not {self.values[row, column]:.12g}"
            raise InputError(f"line {self.lines[row]}: {rule}{value}")

    def checked(self, repeated_ids: bool) -> Detections:
        """In the order of frames, then ids."""
        frame, id, score = self.values[:, [0, 1, 6]].T
        box = self.values[:, 2:6]
        self.require(is_whole(frame, 0), f"frame must be a whole number from 0 to {MOST_WHOLE}", 0)
        self.require(is_whole(id, 1), f"id must be a whole number from 1 to {MOST_WHOLE}", 1)
        self.require(box[:, 2:].min(1) > 0, "w and h must be above 0")
        self.require(abs(box).max(1) < MOST_PIXELS, "a box must be within a billion pixels")
        self.require((score >= 0) & (score <= 1), "score must be from 0 to 1", 6)
        order = np.argsort(frame.astype(np.int64) << 31 | id.astype(np.int64), kind="stable")
        self._refuse_repeats(order, 6 if repeated_ids else 2)
        labels = np.array(self.labels, object)
        return Detections(frame[order], id[order], box[order], score[order], labels[order])

    def _refuse_repeats(self, order: Ints, columns: int) -> None:
        """No two rows may agree in their first `columns`. Only neighbours in `order` can."""
        twin = (np.diff(self.values[order, :2], axis=0) == 0).all(1)
        rows = order[np.r_[twin, False] | np.r_[False, twin]] if len(order) else order
        rows = rows[np.lexsort(self.values[rows, :columns].T)]
        same = np.flatnonzero((np.diff(self.values[rows, :columns], axis=0) == 0).all(1))
        if len(same):
            place = same[rows[same + 1].argmin()]
            first, again = rows[place : place + 2]
            frame, id = self.values[again, :2].astype(int)
            which = "a" if columns == 2 else "this"
            raise InputError(
                f"line {self.lines[again]}: object {id} already has {which} box on frame {frame}, "
                f"in line {self.lines[first]}"
            )


def is_whole(values: Floats, least: int) -> Bools:
    whole: Bools = (values == values.round()) & (least <= values) & (values <= MOST_WHOLE)
    return whole
