"""The threshold between object and scenery, from the training video itself."""

from typing import NamedTuple

import numpy as np

from vidglean.arrays import Floats

SAFETY = 1.1
SCENERY_QUANTILE = 0.75
"""A threshold is SAFETY times the best fit of the scenery in this share of the frames."""
RIVAL_SHARE = 0.8
"""A second object in a frame needs this share of the first one's fit, or of the typical fit."""
HIGHEST_THRESHOLD = 0.99


class Margins(NamedTuple):
    """Where a threshold may lie, on the scale of one kind of fit."""

    over_chance: tuple[float, float]
    """It is at least a + b times the fit of made-up clutter, ..."""
    of_typical: float
    """... and this share of the object's fit on frames that were held out."""
    lookalike: float
    """What reaches this share of the object's fit in training is of its kind, and no scenery."""


class Trial(NamedTuple):
    """The fits in one training frame."""

    own: float
    """Of the object."""
    held_out: float
    """Of the object, to a model that saw only the other half of the track."""
    elsewhere: Floats
    """Of the best things away from it."""


class Calibration(NamedTuple):
    """A threshold, and how a model did on training frames that were held out in time."""

    threshold: float
    """The fit that scores 0.5."""
    typical: float
    """The median fit of the object on those frames."""
    recall: float
    """The share of them in which the object was found."""
    false_boxes: float
    """Boxes away from the object, for each of them. Its lookalikes count too."""
    frames: int
    """How many they were."""

    def least(self, best: float) -> float:
        """The fit that an object needs, in a frame whose best fit is this."""
        return max(self.threshold, RIVAL_SHARE * min(best, self.typical))

    def scores(self, fits: Floats) -> Floats:
        """From 0.5 at the threshold to 1 for a perfect fit."""
        return (1 - (1 - fits) / (1 - self.threshold) / 2).clip(0, 1)


def calibrate(trials: list[Trial], chance: float, margins: Margins, earlier: float) -> Calibration:
    """`chance` is the fit of made-up clutter, and `earlier` a threshold that must still hold."""
    own = float(np.median([trial.own for trial in trials]))
    held_out = np.array([trial.held_out for trial in trials])
    typical = max(float(np.median(held_out)), 0)
    scenery = [
        trial.elsewhere[trial.elsewhere < margins.lookalike * own].max(initial=0)
        for trial in trials
    ]
    base, slope = margins.over_chance
    threshold = max(
        SAFETY * float(np.quantile(scenery, SCENERY_QUANTILE)),
        margins.of_typical * typical,
        base + slope * chance,
        earlier,
    )
    threshold = min(threshold, HIGHEST_THRESHOLD)
    check = Calibration(threshold, typical, float((held_out > threshold).mean()), 0, len(trials))
    wrong = [(trial.elsewhere > check.least(trial.own)).sum() for trial in trials]
    return check._replace(false_boxes=float(np.mean(wrong)))
