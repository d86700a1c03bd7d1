"""What a learner must offer to take the place of PCA."""

from typing import Protocol, runtime_checkable

from vidglean.arrays import Floats, Image
from vidglean.data.boxes import Box
from vidglean.learning.features import Pyramid


@runtime_checkable
class Finder(Protocol):
    """What `detect` needs of a model."""

    @property
    def label(self) -> str: ...

    def find(self, pyramid: Pyramid) -> tuple[Floats, Floats]:
        """The (n, 4) boxes of the object in ``pyramid.image``, and their scores from 0 to 1."""


class Learner[Learned: Finder](Protocol):
    """What `learn` needs of a learner."""

    def add(self, image: Image, box: Box) -> None:
        """Take a BGR frame, and the object's box in it."""

    def finish(self) -> Learned: ...
