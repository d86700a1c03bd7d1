"""What a tracker says of a frame."""

from typing import NamedTuple

from vidglean.arrays import Floats, Image


class Estimate(NamedTuple):
    box: Floats
    score: float
    mask: Image | None = None
    """As `Sighting.mask`."""
