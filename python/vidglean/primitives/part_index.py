"""Matching of SIFT descriptors to parts (Leordeanu and Collins, section 2)."""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from vidglean import _core
from vidglean.arrays import Ints
from vidglean.primitives.conversion import integer, whole_numbers

DESCRIPTOR_SIZE = 128


class PartIndex:
    """Parts, each a set of descriptors, and the paper's rules for matching a frame to them.

    A part's distance from a query is that of its nearest descriptor. The answers are exactly those
    of a search over all pairs. An index may be shared between threads.

    Parameters
    ----------
    match_distance
        A match is closer than this.
    ratio
        A match is closer than this share of both the query's distance from any other part, and the
        part's distance from any other query. It is taken to three decimals.
    new_distance
        A query is `NEW` if every part is farther than this.

    Examples
    --------
    >>> index = PartIndex()
    >>> index.add(np.full((1, 128), 40), [7])
    >>> index.match([[41] * 128, [90] * 128, [68] * 128]).tolist()
    [7, -1, -2]
    """

    NEW: Final[int] = _core.NEW_PART
    AMBIGUOUS: Final[int] = _core.AMBIGUOUS

    def __init__(
        self, match_distance: float = 300, ratio: float = 0.7, new_distance: float = 350
    ) -> None:
        self._index = _core.PartIndex(match_distance, ratio, new_distance)

    def __len__(self) -> int:
        """The number of stored descriptors."""
        return self._index.size()

    def add(self, descriptors: ArrayLike, part_ids: ArrayLike) -> None:
        """Store (n, 128) whole numbers from 0 to 255, each row under an id from 0."""
        self._index.add(
            whole_numbers("descriptors", descriptors, np.uint8, DESCRIPTOR_SIZE),
            whole_numbers("part_ids", part_ids, np.int64),
        )

    def match(self, descriptors: ArrayLike, *, threads: int = 1) -> Ints:
        """A part id, `NEW` or `AMBIGUOUS` for each descriptor of one frame. Nothing is stored."""
        queries = whole_numbers("descriptors", descriptors, np.uint8, DESCRIPTOR_SIZE)
        return self._index.match(queries, integer("threads", threads, 1))
