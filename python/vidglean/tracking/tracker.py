"""One object, one frame at a time, with the calls of OpenCV's trackers."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from vidglean.arrays import Image
from vidglean.choices import Method, is_paper
from vidglean.data import boxes
from vidglean.data.boxes import Box, PixelBox
from vidglean.data.frames import as_bgr
from vidglean.data.masks import reframed
from vidglean.errors import InputError
from vidglean.tracking.estimate import Estimate
from vidglean.tracking.hybrid_tracker import HybridTracker
from vidglean.tracking.mser_tracker import MserTracker


class Follower(Protocol):
    """What `track` needs of a tracker. OpenCV's trackers offer it."""

    def init(self, image: Image, box: PixelBox, /) -> Any:
        """Start on the object in this box of a BGR frame."""

    def update(self, image: Image, /) -> tuple[bool, Sequence[float]]:
        """Whether the object is in the next frame, and its box."""


class Tracker:
    """Follows one object, and says so when it is hidden or gone.

    Attributes
    ----------
    box : x, y, w, h, or None while the object is lost
        To a fraction of a pixel, and inside the frame.
    score : float
        The confidence, from 0 to 1.
    mask : uint8 array or None
        Where the object's region is reliable: an image that spans `box`, 128 or more on the object.

    Examples
    --------
    >>> image = np.zeros((100, 100), np.uint8)
    >>> image[30:50, 20:40] = 255
    >>> tracker = Tracker()
    >>> tracker.init(image, (20, 30, 20, 20))
    >>> found, (x, y, w, h) = tracker.update(np.roll(image, 6, axis=1))
    >>> found, round(x + w / 2)
    (True, 36)
    """

    def __init__(self, method: Method = "default") -> None:
        self._kind = MserTracker if is_paper(method) else HybridTracker
        self._tracker: MserTracker | HybridTracker | None = None
        self.box: Box | None = None
        self.score = 0.0
        self.mask: Image | None = None

    def init(self, image: ArrayLike, box: ArrayLike) -> None:
        """Start, or start afresh, on a box in a grey or BGR uint8 image."""
        frame = as_bgr(image)
        self._size = boxes.size_of(frame)
        self._tracker = self._kind(
            frame, boxes.clip(boxes.checked_box(box, self._size), self._size)
        )
        self._report(self._tracker.first)

    def update(self, image: ArrayLike) -> tuple[bool, PixelBox]:
        """Whether the object is in the next frame, and its box in whole pixels, or zeros."""
        if self._tracker is None:
            raise InputError("call init(image, box) before update(image)")
        frame = as_bgr(image)
        if boxes.size_of(frame) != self._size:
            raise InputError(
                f"the frames' size changed from {self._size} to {boxes.size_of(frame)}"
            )
        self._report(self._tracker.update(frame))
        return (False, (0, 0, 0, 0)) if self.box is None else (True, boxes.whole_pixels(self.box))

    def _report(self, estimate: Estimate | None) -> None:
        self.box, self.score, self.mask = None, 0.0, None
        if estimate is not None:
            visible = boxes.clip(estimate.box, self._size)
            self.box, self.score, self.mask = boxes.as_box(visible), estimate.score, estimate.mask
            if self.mask is not None and not np.allclose(visible, estimate.box):
                self.mask = reframed(self.mask, estimate.box, visible)
