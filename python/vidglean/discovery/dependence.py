"""Whether two parts share an object: two Bernoulli models (Leordeanu and Collins, section 3)."""

import math
from dataclasses import dataclass

import numpy as np

from vidglean.arrays import Bools, Floats
from vidglean.errors import InputError
from vidglean.primitives.cooccurrence import PairCounts


@dataclass(frozen=True)
class DependenceModel:
    p_related: float = 0.3
    """The paper's p+: the chance that two parts of one object co-occur, given that one is seen."""
    p_unrelated: float = 0.02
    """p-: the same for parts of different objects."""
    min_trials: int = 10
    """A pair with a smaller N counts as unrelated."""

    def __post_init__(self) -> None:
        if not 0 < self.p_unrelated < self.p_related < 1:
            raise InputError("the model needs 0 < p_unrelated < p_related < 1")

    @property
    def threshold(self) -> float:
        """The co-occurrence weight above which a pair is more likely related (equation 2).

        >>> round(DependenceModel().threshold, 2)
        0.11
        """
        hit, miss = self._log_ratios()
        return miss / (miss - hit)

    def related(self, counts: PairCounts) -> Bools:
        trials = counts.either
        return (counts.together > self.threshold * trials) & (trials >= self.min_trials)

    def posterior(self, counts: PairCounts) -> Floats:
        """The chance that each pair is related, with equal priors (equation 1)."""
        hit, miss = self._log_ratios()
        log_odds = counts.together * hit + (counts.either - counts.together) * miss
        chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
        return chance

    def _log_ratios(self) -> tuple[float, float]:
        """What a trial adds to the log odds of being related, if the pair co-occurs and if not."""
        return (
            math.log(self.p_related / self.p_unrelated),
            math.log((1 - self.p_related) / (1 - self.p_unrelated)),
        )
