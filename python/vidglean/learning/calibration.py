"""The threshold between object and scenery, from the training video itself."""

from typing import NamedTuple

import numpy as np

from vidglean.arrays import Floats

MARGIN = 0.55
"""The threshold lies this far from the scenery's best fit towards the object's."""
SAFETY = 1.1
"""It is also this many times the scenery's best fit in nine scenes of ten, ..."""
CAP = 0.9
"""... but at most this share of the object's fit in training: a lookalike must not silence it."""


class Calibration(NamedTuple):
    threshold: float
    """The fit that scores 0.5."""
    typical: float
    """The fit of the object on frames that were held out, which scores about 0.95."""
    recall: float
    """The share of those frames in which the object was found."""
    false_boxes: float
    """Boxes away from the object, for each of those frames. Its lookalikes count too."""

    def scores(self, fits: Floats) -> Floats:
        spread = max(self.typical - self.threshold, 0.02) / 1.5
        scores: Floats = (1 + np.tanh((fits - self.threshold) / spread)) / 2
        return scores


def calibrate(own: Floats, held_out: Floats, scenery: list[Floats]) -> Calibration:
    """From each scene's fit on the object, with and without it in training, and fits elsewhere."""
    best_wrong = np.array([fits.max(initial=0) for fits in scenery])
    typical, clutter = float(np.median(held_out)), float(np.median(best_wrong))
    threshold = max(clutter + MARGIN * (typical - clutter), SAFETY * np.quantile(best_wrong, 0.9))
    threshold = float(min(threshold, CAP * np.median(own)))
    return Calibration(
        threshold,
        typical,
        recall=float((held_out > threshold).mean()),
        false_boxes=float(np.mean([(fits > threshold).sum() for fits in scenery])),
    )
