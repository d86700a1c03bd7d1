"""Scenery that is nearer or farther than the rest slides against it when the camera travels.

One homography cannot explain that, but it differs from an object in two ways. It moves the same
way as the scenery behind it, and it is anchored: it runs out of the frame, or stands on ground
that moves as its foot does.
"""

import cv2
import numpy as np

from vidglean.arrays import Array, Bools, Image
from vidglean.data.boxes import size_of
from vidglean.discovery.motion import Motion, pixel_grid

LEAST_TRAVEL = 0.3
"""Pixels a frame by which the scenery must move."""
MOST_SIDEWAYS = 0.25
"""The sine of the angle between a blob's own motion and the scenery's."""
FOOT = 4
GROUND = slice(6, 12)
"""Rows below a blob. The flow of the nearer ones is blurred with the blob's own."""
MOST_SLIP = 0.35
"""Between foot and ground, as a share of the blob's own motion."""
MOST_LAG = 0.7
"""Far scenery lags by up to this share of the rest. What the camera follows lags by all of it."""
BORDER = 4


def erase_near_scenery(mask: Image, motion: Motion) -> None:
    step = motion.forward or motion.backward
    if step is None:
        return
    grid = pixel_grid(size_of(mask))
    _, labels, stats, _ = cv2.connectedComponentsWithStats((mask >= 128).view(np.uint8))
    for label, (x, y, w, h, _) in enumerate(stats[1:].tolist(), 1):
        window = np.s_[y : y + h + GROUND.stop, x : x + w]
        inside = labels[window] == label
        scenery = _as_complex(step.by_camera[window] - grid[window])
        own = _as_complex(step.by_flow[window] - step.by_camera[window])
        travel = abs(_typical(scenery[inside]))
        if travel < LEAST_TRAVEL:
            continue
        along = _typical(own[inside] * scenery[inside].conj())
        if abs(along.imag) > MOST_SIDEWAYS * abs(along):
            continue
        height, width = mask.shape
        top, bottom = y < BORDER, y + h > height - BORDER
        spans_frame = ((top and bottom) or w > width - 2 * BORDER) and along.real > -MOST_LAG * travel**2
        if spans_frame or (along.real > 0 and (top or bottom or _stands_on_ground(own, inside, h))):
            mask[window][inside] = 0


def _stands_on_ground(own: Array, inside: Bools, height: int) -> bool:
    foot = np.s_[max(height - FOOT, 0) : height]
    ground = own[height:][GROUND][:, inside[foot].any(0)]
    if not ground.size:
        return True
    slip = _typical(own[foot][inside[foot]]) - _typical(ground)
    return abs(slip) < MOST_SLIP * abs(_typical(own[inside]))


def _as_complex(vectors: Array) -> Array:
    return vectors.view(np.complex64)[..., 0]


def _typical(vectors: Array) -> complex:
    few = vectors.ravel()[:: vectors.size // 256 + 1]
    return complex(np.median(few.real), np.median(few.imag))
