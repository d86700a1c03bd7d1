"""The scenery of a still camera, and what differs from it for other reasons than light."""

from collections.abc import Sequence

import cv2
import numpy as np

from vidglean.arrays import Array, Bools, Image
from vidglean.data.boxes import size_of
from vidglean.data.frames import resize
from vidglean.discovery.pictures import COARSE, detail
from vidglean.discovery.spreading import FLOOR
from vidglean.primitives.smoothing import smooth

STRONG_DETAIL = 2
SAME_VIEW = 0.45
"""The correlation of the signs of strong detail, from which two pictures show the same view."""
LEAST_SHARED_DETAIL = 0.15

# A changed pixel differs by some grey levels, plus a share of the scenery's brightness.
LEAST_CHANGE = 8
CHANGE_PER_LEVEL = 0.15
SURE_CHANGE = 30
UNSTEADY = 8
"""Where the scenery itself usually differs by this much, the flow has a say."""
USUALLY = 0.35
"""The quantile of the differences that is usual. It is low so that traffic does not count."""
MOST_EXPOSURE = 2
"""A frame that is this many times darker or brighter than the scenery is left to the flow."""

DARKEST_SHADOW = 0.25
"""A share of the brightness without it."""
OWN_COLOUR = 15
LEAST_CORNER = 7
NEW_CORNER = 4
"""Times the strength of the scenery's corner at the same place."""
JOIN = 11
"""Pixels between the solid patches of one object."""
TIDYING = 30, 10
"""The smoother's strength and colour sigma."""


def detail_signs(coarse: Image) -> Array:
    """-1, 0 or 1 at each pixel of the picture's `detail`."""
    values = detail(coarse)
    return (values >= STRONG_DETAIL).view(np.int8) - (values <= -STRONG_DETAIL).view(np.int8)


def same_view(signs: Array, others: Array) -> bool:
    product = signs * others
    agree, disagree = np.count_nonzero(product > 0), np.count_nonzero(product < 0)
    enough = agree > LEAST_SHARED_DETAIL * np.count_nonzero(signs)
    return bool(enough and agree - disagree > SAME_VIEW * (agree + disagree))


class Background:
    def __init__(self, images: Sequence[Image], votes: Sequence[Image]) -> None:
        """`votes` says how much each pixel of each image counts."""
        self._image = quantile(images, 0.5, [cv2.merge([each] * 3) for each in votes])
        self._grey = cv2.cvtColor(self._image, cv2.COLOR_BGR2GRAY)
        width, height = size_of(self._grey)
        self.signs = detail_signs(resize(self._grey, (width // COARSE, height // COARSE)))
        least_change = cv2.convertScaleAbs(self._grey, alpha=CHANGE_PER_LEVEL, beta=LEAST_CHANGE)
        self._least_change = np.minimum(least_change, SURE_CHANGE)
        weakest = LEAST_CORNER / 255 * (self._least_change / np.float32(SURE_CHANGE))
        self._least_corner = np.maximum(NEW_CORNER * _corners(self._grey), weakest**2)
        self._least_colour = _colourfulness(self._image).astype(np.int16) + OWN_COLOUR
        self._darkest = cv2.convertScaleAbs(self._grey, alpha=DARKEST_SHADOW)
        exposed = (cv2.convertScaleAbs(image, alpha=self._gain(image)) for image in images)
        usual = quantile([self._difference(image) for image in exposed], USUALLY, votes)
        self._unsteady = cv2.blur(usual, (5, 5)) > UNSTEADY

    def subtract(self, image: Image, flows: Bools) -> Image | None:
        """The mask of the objects, without their shadows, and without smoke or changes of light."""
        gain = self._gain(image)
        if not 1 / MOST_EXPOSURE < gain < MOST_EXPOSURE:
            return None
        image = cv2.convertScaleAbs(image, alpha=gain)
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        changed = self._difference(image) > self._least_change
        # Light cannot add corners or colour, nor darken beyond a point. A shadow never brightens.
        unlike_light = (
            (_colourfulness(image) > self._least_colour)
            | (grey < self._darkest)
            | (flows & (grey > self._grey))
        )
        solid = changed & ((_corners(grey) > self._least_corner) | (unlike_light & ~self._unsteady))
        trusted_flow = flows & self._unsteady
        changed_mask = _morph(changed | trusted_flow, cv2.MORPH_CLOSE, 3)
        solid_mask = _morph(_morph(solid | trusted_flow, cv2.MORPH_OPEN, 3), cv2.MORPH_CLOSE, JOIN)
        objects = _hulls(solid_mask & changed_mask) * changed_mask
        return cv2.convertScaleAbs(smooth(image, objects + FLOOR, *TIDYING))

    def _gain(self, image: Image) -> float:
        """What brings the image to the scenery's exposure."""
        sparse = np.s_[::12, ::12]
        return float(np.median((self._image[sparse] + 1.0) / (image[sparse] + 1.0)))

    def _difference(self, image: Image) -> Image:
        blue, green, red = cv2.split(cv2.absdiff(image, self._image))
        return cv2.max(cv2.max(blue, green), red)


def quantile(images: Sequence[Image], share: float, votes: Sequence[Image] | None = None) -> Image:
    """At each pixel, the highest level that has at most `share` of the votes below it.

    It is found bit by bit, which takes whole images at a time and is far faster than sorting. A
    pixel's votes must add up to less than 256.
    """
    votes = votes or [np.ones_like(images[0])] * len(images)
    most = (share * np.add.reduce(votes, dtype=np.uint8)).astype(np.uint8)
    level = np.zeros_like(images[0])
    for bit in reversed(range(8)):
        trial, below = level | np.uint8(1 << bit), np.zeros_like(level)
        for image, weight in zip(images, votes, strict=True):
            below += (image < trial).view(np.uint8) * weight
        level |= (below <= most).view(np.uint8) * np.uint8(1 << bit)
    return level


def _hulls(mask: Image) -> Image:
    hulls = np.zeros_like(mask)
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cv2.fillConvexPoly(hulls, cv2.convexHull(outline), 255)
    return hulls


def _corners(grey: Image) -> Array:
    return cv2.cornerMinEigenVal(grey, 5)


def _colourfulness(image: Image) -> Image:
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red)


def _morph(mask: Array, operation: int, side: int) -> Image:
    return cv2.morphologyEx(mask.view(np.uint8), operation, np.ones((side, side), np.uint8))
