"""Maximally stable extremal regions."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from vidglean import _core
from vidglean.arrays import Bools, Floats, Ints
from vidglean.errors import InputError
from vidglean.primitives import hierarchy
from vidglean.primitives.conversion import grey_levels, integer

if TYPE_CHECKING:
    import cv2

PIXEL_VARIANCE = 1 / 12
"""Of a unit square along an axis. It gives a one-pixel line an ellipse of some width."""


class Regions:
    """The stable regions of an image: the bright ones, then the dark ones.

    Each column has a row per region. `box`, `centroid`, `covariance` and `ellipse` are computed on
    first use.

    Attributes
    ----------
    area : (n,) int32
    parent : (n,) int32
        The smallest region of the same polarity around this one, or -1.
    bright : (n,) bool
    level : (n,) float64
        The threshold that gives the region.
    stability : (n,) float64
        See `ComponentTree.stability`.
    """

    def __init__(self, bright: _core.Regions, dark: _core.Regions, shape: tuple[int, ...]) -> None:
        self._sides = bright, dark
        self._shape = shape
        self._first_dark = len(bright.area)
        dark_parent = np.where(dark.parent < 0, dark.parent, dark.parent + self._first_dark)
        self.parent: Ints = np.concatenate([bright.parent, dark_parent])
        self.area: Ints = np.concatenate([bright.area, dark.area])
        self.level: Floats = np.concatenate([bright.level, dark.level])
        self.stability: Floats = np.concatenate([bright.stability, dark.stability])
        self.bright: Bools = np.arange(len(self.area)) < self._first_dark

    def __len__(self) -> int:
        return len(self.area)

    def __repr__(self) -> str:
        return f"<Regions: {self._first_dark} bright and {len(self) - self._first_dark} dark>"

    @cached_property
    def box(self) -> Ints:
        """(n, 4): x, y, w, h. A volume has x, y, z, w, h, d."""
        boxes = [hierarchy.boxes(side, len(self._shape)) for side in self._sides]
        return hierarchy.frozen(np.concatenate(boxes))

    @cached_property
    def centroid(self) -> Floats:
        """(n, 2): the mean x and y of the pixels' indices. A volume has x, y, z."""
        centroids = np.concatenate([side.centroids() for side in self._sides])
        return hierarchy.frozen(centroids[:, : len(self._shape)])

    @cached_property
    def covariance(self) -> Floats:
        """(n, 2, 2), or (n, 3, 3) in a volume: of the pixels' indices."""
        ndim = len(self._shape)
        covariances = np.concatenate([side.covariances() for side in self._sides])
        return hierarchy.frozen(covariances[:, :ndim, :ndim])

    @cached_property
    def ellipse(self) -> Floats:
        """(n, 5): the ellipse with the region's second moments, as `cv2.fitEllipse` gives one.

        The columns are x, y, the long and the short diameter, and the angle of the long one in
        degrees from the x axis towards the y axis, from 0 to 180.
        """
        if len(self._shape) != 2:
            raise InputError("regions of a volume have a covariance, but no ellipse")
        variances, axes = np.linalg.eigh(self.covariance)
        diameters = 4 * np.sqrt(variances[:, ::-1] + PIXEL_VARIANCE)
        angle = np.degrees(np.arctan2(axes[:, 1, 1], axes[:, 0, 1])) % 180
        return hierarchy.frozen(np.column_stack([self.centroid, diameters, angle]))

    def mask(self, index: int) -> Bools:
        """The region's pixels, shaped like the image."""
        side, node = self._locate(index)
        return hierarchy.mask(self._sides[side], node, self.box[index], self._shape)

    def pixels(self, index: int) -> Ints:
        """(area, 2): the x and y of the region's pixels, in no order. A volume has x, y, z."""
        side, node = self._locate(index)
        start, positions = self._pixel_lists[side]
        return positions[start[node] :][: self.area[index]].copy()

    @cached_property
    def _pixel_lists(self) -> list[tuple[Ints, Ints]]:
        return [hierarchy.pixel_lists(side, self._shape) for side in self._sides]

    def _locate(self, index: int) -> tuple[int, int]:
        """The region's polarity, 1 for dark, and its number there."""
        index = hierarchy.place(index, len(self))
        return (0, index) if index < self._first_dark else (1, index - self._first_dark)

    def keypoints(self) -> list["cv2.KeyPoint"]:  # noqa: UP037
        """A keypoint for each region, of the ellipse's area, for OpenCV's descriptors."""
        import cv2  # The primitives do not otherwise need OpenCV.

        responses = (1 / (1 + self.stability)).tolist()
        return [
            cv2.KeyPoint(x, y, (long * short) ** 0.5, angle, response)
            for (x, y, long, short, angle), response in zip(
                self.ellipse.tolist(), responses, strict=True
            )
        ]


def mser_options(
    delta: float, min_area: int, max_area: int, max_variation: float, min_diversity: float
) -> _core.MserOptions:
    min_area = integer("min_area", min_area, 0, 2**63 - 1)
    max_area = integer("max_area", max_area, min_area, 2**63 - 1)
    return _core.MserOptions(delta, min_area, max_area, max_variation, min_diversity)


def mser(
    image: ArrayLike,
    delta: float = 5,
    min_area: int = 60,
    max_area: int = 14400,
    *,
    max_variation: float = 0.2,
    min_diversity: float = 0,
    connectivity: int | None = None,
    threads: int = 1,
) -> Regions:
    """Find the bright and dark regions whose area changes least with the threshold.

    Parameters
    ----------
    image, connectivity
        As for `component_tree`.
    delta
        How far the threshold moves each way, in the image's own grey levels: for an image from 0
        to 1, pass ``5 / 255``.
    min_area, max_area
        In pixels, both inclusive.
    max_variation
        The highest `ComponentTree.stability` that a region may have.
    min_diversity
        Of two nested regions whose areas differ by less than this share, the less stable goes.
        At 0 all stay, as in OpenCV; 0.2 leaves about one region for each blob.
    threads
        With 2, the polarities run side by side.

    Examples
    --------
    >>> image = np.full((40, 40), 100, np.uint8)
    >>> image[5:15, 20:32] = 200
    >>> regions = mser(image, max_area=400)
    >>> regions.box.tolist(), regions.bright.tolist()
    ([[20, 5, 12, 10]], [True])
    """
    options = mser_options(delta, min_area, max_area, max_variation, min_diversity)
    levels, connectivity = grey_levels(image, connectivity)
    bright, dark = _core.mser(levels, options, connectivity, integer("threads", threads, 1))
    return Regions(bright, dark, levels.shape)
