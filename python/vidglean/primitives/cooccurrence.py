"""Counting of local co-occurrences (Leordeanu and Collins, section 2)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vidglean import _core
from vidglean.arrays import Bools, Ints
from vidglean.primitives.conversion import packed, table, whole_numbers


class PairCounts(NamedTuple):
    """A row for each pair of parts that has co-occurred."""

    parts: Ints
    """(n, 2): the two ids, the lower first."""
    together: Ints
    """(n,): frames in which they co-occurred."""
    seen: Ints
    """(n, 2): frames in which each was seen."""

    @property
    def either(self) -> Ints:
        """(n,): the paper's N, the number of trials of the pair."""
        trials: Ints = self.seen[:, 0] + self.seen[:, 1] - self.together
        return trials


class CooccurrenceCounter:
    """Counts how often parts are seen near each other, in the same arrangement.

    Parameters
    ----------
    reach
        Two parts are neighbours within this many times their mean scale.
    tolerance
        How far, as RMS in mean scales, a pair may be from a similarity transform of its first
        co-occurrence. With None there is no geometric check, and no sighting is rejected.

    Examples
    --------
    >>> counter = CooccurrenceCounter()
    >>> for shift in range(3):
    ...     _ = counter.observe([4, 9], [[shift, 0, 2, 0], [shift + 6, 0, 2, 0]])
    >>> counter.pairs().together.tolist()
    [3]
    """

    def __init__(self, reach: float = 5, tolerance: float | None = 0.25) -> None:
        self._counter = _core.CooccurrenceCounter(reach, tolerance)

    def observe(self, part_ids: ArrayLike, keypoints: ArrayLike) -> Bools:
        """Count one frame, and tell which of its sightings stand.

        `keypoints` is (n, 4): x, y, sigma and the angle in radians. A sighting is rejected if its
        part has had partners, but now co-occurs with none of them.
        """
        return self._counter.observe(
            whole_numbers("part_ids", part_ids, np.int64),
            packed(table("keypoints", keypoints, 4), np.float32),
        ).view(bool)

    def pairs(self) -> PairCounts:
        rows = self._counter.pairs()
        return PairCounts(rows[:, :2], rows[:, 2], rows[:, 3:])
