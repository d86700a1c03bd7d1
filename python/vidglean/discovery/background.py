"""The scenery of a still camera, and what differs from it for other reasons than light."""

from collections.abc import Sequence

import cv2
import numpy as np

from vidglean.arrays import Array, Image
from vidglean.discovery.motion import Picture, detail

STRONG_DETAIL = 2
SAME_VIEW = 0.45
"""The correlation of the signs of strong detail, from which two pictures show the same view."""
DIFFERENCE = 30
"""Grey levels by which a changed pixel differs."""
UNSTEADY = 8
"""Where the scenery itself usually differs by this much, only the flow is trusted."""
DARKEST_SHADOW = 0.35
"""A share of the brightness without it."""
OWN_COLOUR = 15
LEAST_CORNER = 5
NEW_CORNER = 4
"""Times the strength of the scenery's corner at the same place."""
JOIN = 11
CLOSE=3
GROW=0
SOPEN=3
BRIGHT=1.1
FILL=1
DSHARE=.25
DLEAST=8
UF=1
Q=.35


def detail_signs(grey: Image) -> Array:
    """-1, 0 or 1 at each pixel of the picture's `detail`."""
    values = detail(grey)
    return (values >= STRONG_DETAIL).view(np.int8) - (values <= -STRONG_DETAIL).view(np.int8)


def same_view(signs: Array, others: Array) -> bool:
    product = signs * others
    agree, disagree = np.count_nonzero(product > 0), np.count_nonzero(product < 0)
    enough = agree > 0.15 * np.count_nonzero(signs)
    return bool(enough and agree - disagree > SAME_VIEW * (agree + disagree))


class Background:
    def __init__(self, images: Sequence[Image]) -> None:
        self._image = quantile(images)
        self._grey = cv2.cvtColor(self._image, cv2.COLOR_BGR2GRAY)
        self.signs = detail_signs(self._grey)
        self._least_corner = np.maximum(NEW_CORNER * _corners(self._grey), (LEAST_CORNER / 255) ** 2)
        self._least_colour = cv2.add(_colourfulness(self._image), OWN_COLOUR)
        self._least_change = np.minimum(cv2.convertScaleAbs(self._grey, alpha=DSHARE, beta=DLEAST), DIFFERENCE)
        self._darkest = cv2.convertScaleAbs(self._grey, alpha=DARKEST_SHADOW)
        spread = quantile([self._difference(self._exposed(image)) for image in images], Q)
        self._unsteady = cv2.blur(spread, (5, 5)) > UNSTEADY

    def subtract(self, picture: Picture, flow_mask: Image) -> Image:
        """The mask of the objects, without their shadows, and without smoke or changes of light."""
        image = self._exposed(picture.image)
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        changed = self._difference(image) > self._least_change
        flows = flow_mask >= 128
        # Light cannot add corners or colour, nor darken beyond a point. A shadow never brightens.
        solid = changed & (
            (_corners(grey) > self._least_corner)
            | (_colourfulness(image) > self._least_colour)
            | (grey < self._darkest)
            | (flows & (grey > self._grey))
        )
        changed = _morph(np.where(self._unsteady, flows|changed&(UF>0), changed), cv2.MORPH_CLOSE, CLOSE)
        solid = _morph(np.where(self._unsteady, flows|(UF>0)&changed&(_corners(grey) > UF*self._least_corner), solid), cv2.MORPH_OPEN, SOPEN)
        solid = _morph(solid, cv2.MORPH_CLOSE, JOIN) & changed
        hulls = np.zeros_like(solid)
        for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            cv2.fillConvexPoly(hulls, cv2.convexHull(contour), 255)
        m=hulls * changed
        if FILL: cv2.drawContours(m,cv2.findContours(m, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0],-1,255,-1)
        return m

    def _exposed(self, image: Image) -> Image:
        """The image at the scenery's exposure."""
        sparse = np.s_[::12, ::12]
        gain = np.median((self._image[sparse] + 1.0) / (image[sparse] + 1.0))
        return cv2.convertScaleAbs(image, alpha=float(gain))

    def _difference(self, image: Image) -> Image:
        blue, green, red = cv2.split(cv2.absdiff(image, self._image))
        return cv2.max(cv2.max(blue, green), red)


def quantile(images: Sequence[Image], share: float = 0.5) -> Image:
    """Found bit by bit, which takes whole images at a time and is far faster than sorting."""
    median = np.zeros_like(images[0])
    for bit in reversed(range(8)):
        trial = median | np.uint8(1 << bit)
        below = sum((image < trial).view(np.uint8) for image in images)
        median |= np.less_equal(below, int(share * len(images))).view(np.uint8) * np.uint8(1 << bit)
    return median


def _corners(grey: Image) -> Array:
    return cv2.cornerMinEigenVal(grey, 5)


def _colourfulness(image: Image) -> Image:
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red)


def _morph(mask: Array, operation: int, side: int) -> Image:
    return cv2.morphologyEx(mask.view(np.uint8), operation, np.ones((side, side), np.uint8))
