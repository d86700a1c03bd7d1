"""Scenery that is nearer or farther than the rest slides against it when the camera travels.

One homography cannot explain that, but it differs from an object in two ways. It moves the same
way as the scenery behind it, and it is anchored: it runs out of the frame, or stands on ground
that moves as its foot does.
"""

import numpy as np

from vidglean.arrays import Array, Bools
from vidglean.data.boxes import size_of
from vidglean.discovery.motion import Motion
from vidglean.discovery.pictures import COARSE, as_complex
from vidglean.discovery.pieces import Piece

LEAST_TRAVEL = 0.3
"""Pixels a frame by which the scenery must move."""
MOST_SIDEWAYS = 0.25
"""The sine of the angle between a blob's own motion and the scenery's."""
FOOT = 2
GROUND = slice(3, 6)
"""Coarse rows below a blob. The flow of the nearer ones is blurred with the blob's own."""
MOST_SLIP = 0.35
"""Between foot and ground, as a share of the blob's own motion."""
MOST_LAG = 0.7
"""Far scenery lags by up to this share of the rest. What the camera follows lags by all of it."""
BORDER = 4


def is_scenery(piece: Piece, motion: Motion) -> bool:
    step = motion.forward or motion.backward
    if step is None:
        return False
    rows, columns = piece.window
    inside = piece.inside[::COARSE, ::COARSE]
    top, left, (height, width) = rows.start // COARSE, columns.start // COARSE, inside.shape
    window = np.s_[top : top + height, left : left + width]
    own = as_complex(step.own)[window][inside]
    scenery = as_complex(step.flow)[window][inside] - own
    travel = abs(_typical(scenery))
    if travel < LEAST_TRAVEL:
        return False
    along = _typical(own * scenery.conj())
    if abs(along.imag) > MOST_SIDEWAYS * abs(along):
        return False

    frame_width, frame_height = size_of(motion.picture.grey)
    at_top, at_bottom = rows.start < BORDER, rows.stop > frame_height - BORDER
    spans_frame = (at_top and at_bottom) or COARSE * width > frame_width - 2 * BORDER
    if spans_frame and along.real > -MOST_LAG * travel**2:
        return True
    downwards = as_complex(step.own)[top:, window[1]]
    return along.real > 0 and (at_top or at_bottom or _stands_on_ground(downwards, inside))


def _stands_on_ground(own: Array, inside: Bools) -> bool:
    """`own` holds the motion of the piece's box, and of all that is below it."""
    body, below = own[: len(inside)], own[len(inside) :]
    ground = below[GROUND][:, inside[-FOOT:].any(0)]
    if not ground.size:
        return True
    slip = _typical(body[-FOOT:][inside[-FOOT:]]) - _typical(ground)
    return abs(slip) < MOST_SLIP * abs(_typical(body[inside]))


def _typical(vectors: Array) -> complex:
    """The median of each component, from a sample."""
    few = vectors.ravel()[:: vectors.size // 256 + 1]
    return (
        complex(*(np.sort(part)[len(few) // 2] for part in (few.real, few.imag))) if len(few) else 0
    )
