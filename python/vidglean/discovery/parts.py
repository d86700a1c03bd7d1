"""What every source of parts gives for a frame."""

from typing import NamedTuple

from vidglean.arrays import Floats, Ints


class Parts(NamedTuple):
    ids: Ints
    """(n,): a part has the same id in every frame."""
    keypoints: Floats
    """(n, 4): x, y, sigma and the angle in radians."""
