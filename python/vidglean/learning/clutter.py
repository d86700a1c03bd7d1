"""Scenery that no video shows: a plain training video says little of what other footage holds."""

import functools

import cv2
import numpy as np

from vidglean.learning.features import Pyramid

SIZE = 480, 360
SHAPES = 1200
RADII = 5, 120


@functools.cache
def clutter() -> Pyramid:
    """Grey shapes of all sizes that hide each other, which has the statistics of photographs."""
    rng = np.random.default_rng(0)
    image = np.full((SIZE[1], SIZE[0]), 128, np.uint8)
    radii = (RADII[0] / rng.random(SHAPES) ** 0.7).clip(max=RADII[1])
    sides = 2 * radii[:, None] * rng.uniform(0.3, 1.3, (SHAPES, 2))
    # Half are upright, as much of what people build is.
    turns = rng.uniform(0, 180, SHAPES) * rng.integers(2, size=SHAPES)
    shades = rng.normal(120, 55, SHAPES).tolist()
    for number, centre in enumerate(rng.uniform(0, SIZE, (SHAPES, 2)).tolist()):
        box = centre, sides[number].tolist(), float(turns[number])
        if number % 2:
            cv2.ellipse(image, box, [shades[number]], cv2.FILLED)
        else:
            cv2.fillConvexPoly(image, cv2.boxPoints(box).astype(np.int32), [shades[number]])
    return Pyramid(cv2.cvtColor(cv2.GaussianBlur(image, (0, 0), 0.8), cv2.COLOR_GRAY2BGR))
