"""Negatives are free: they are the rest of the training frames."""

from typing import NamedTuple

import numpy as np

from vidglean.arrays import Floats
from vidglean.data import boxes
from vidglean.learning.examples import Example
from vidglean.learning.features import Level
from vidglean.learning.palette import unit
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Window, Windows

RANDOM_WINDOWS = 200
"""From each scene."""
WINDOWS_PER_DRAW = 8
"""Neighbouring windows are alike, so at most one in this many of a level is drawn."""
MINED = 150
MINED_OVERLAP = 0.3
LOOKALIKE = 0.7
"""A window with this share of the samples' likeness to their mean is another such object."""


class WideView(NamedTuple):
    """A wide view of the object, at the scales that a detector would search."""

    example: Example
    levels: list[Level]


def random_windows(window: Window, scenes: list[WideView]) -> Floats:
    rng = np.random.default_rng(0)
    drawn = []
    for _, levels in scenes:
        # Each level gives as many, or the finest would give nearly all.
        sizes = np.array([window.room(level) for level in levels]).prod(1)
        counts = np.minimum(RANDOM_WINDOWS // len(levels), sizes // WINDOWS_PER_DRAW) + 1
        ends = sizes.cumsum()
        chosen = rng.integers((ends - sizes).repeat(counts), ends.repeat(counts))
        drawn.append(window.gather(levels, np.sort(chosen)).values)
    return np.concatenate(drawn)


def mistakes(
    window: Window, whitening: Whitening, templates: Floats, extent: Floats, scenes: list[WideView]
) -> Windows:
    """The windows that answer best to white `templates`, but show neither the object nor its like.

    The first template is the mean of the object's samples, and `extent` its size in cells.
    """
    filters, mean = whitening.as_filters(unit(templates), grey=False), templates[0]
    wrong = []
    for example, levels in scenes:
        windows = window.best(levels, [window.respond(level, *filters) for level in levels], MINED)
        found = boxes.around(windows.centre, windows.cell * extent)
        alike = unit(whitening(windows)) @ mean > LOOKALIKE * (mean @ mean)
        objects = np.vstack([example.box, found[alike]])
        wrong.append(windows.rows(boxes.overlaps(objects, found).max(0) < MINED_OVERLAP))
    return Windows.joined(wrong)
