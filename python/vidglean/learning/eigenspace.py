"""Principal components, and projection on them (Roth, Donoser and Bischof, section 2.2)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vidglean.arrays import Floats

HYPOTHESES = 6
TRIMMING = (0.75, 0.6, 0.5, 0.5)
"""The share of the points that each round of the robust projection keeps."""


@dataclass(frozen=True)
class Eigenspace:
    mean: Floats
    """(m,)"""
    basis: Floats
    """(k, m): orthonormal rows, by falling variance."""

    @classmethod
    def fit(cls, samples: Floats, least: int, most: int, explained: float = 0.9) -> Self:
        """Batch PCA of (n, m) samples.

        It keeps from `least` to `most` eigenvectors, as many as explain that share of the variance,
        but none along which the samples do not vary.
        """
        mean = samples.mean(0, dtype=float)
        centred = samples - mean
        # The n x n Gram matrix has the eigenvalues of the far larger covariance.
        variances, mixes = np.linalg.eigh(centred @ centred.T)
        variances, mixes = variances[::-1], mixes[:, ::-1]
        enough = 1 + np.searchsorted(variances.cumsum(), explained * variances.sum())
        count = min(np.clip(enough, least, most), (variances > 1e-9 * (1 + variances[0])).sum())
        basis = mixes[:, :count].T @ centred / np.sqrt(variances[:count, None])
        return cls(mean.astype(np.float32), basis.astype(np.float32))

    def project(self, samples: Floats) -> Floats:
        """(n, k) coefficients (equation 6)."""
        return (samples - self.mean) @ self.basis.T

    def reconstruct(self, coefficients: Floats) -> Floats:
        """(n, m) samples (equation 5)."""
        return coefficients @ self.basis + self.mean

    def project_robustly(self, samples: Floats) -> tuple[Floats, Floats]:
        """Coefficients from the half of the points that fit best (equation 7), and those points.

        Each hypothesis solves for a random subset of the points, then trims the worst fitting and
        solves again (Leonardis and Bischof, 2000). The one with the least error left wins.
        Returns (n, k) coefficients and (n, m) weights of 0 or 1.
        """
        centred = samples - self.mean
        count, size = self.basis.shape
        products = (self.basis[:, None] * self.basis).reshape(count * count, size).T
        ridge = 1e-4 * np.eye(count, dtype=np.float32)
        subsets = np.random.default_rng(0).random((HYPOTHESES, size)) < min(
            4 * (count + 1) / size, 1
        )

        def solve(weights: Floats) -> tuple[Floats, Floats]:
            normal = (weights @ products).reshape(len(weights), count, count) + ridge
            solved = np.linalg.solve(normal, ((weights * centred) @ self.basis.T)[..., None])[
                ..., 0
            ]
            return solved, (centred - solved @ self.basis) ** 2

        hypotheses = []
        for subset in subsets:
            coefficients, errors = solve(subset[None].astype(np.float32))
            for share in TRIMMING:
                rank = int(share * (size - 1))
                weights = (errors <= np.partition(errors, rank)[:, rank, None]).astype(np.float32)
                coefficients, errors = solve(weights)
            hypotheses.append((coefficients, weights, (weights * errors).sum(1) / weights.sum(1)))
        all_coefficients, all_weights, error = map(np.array, zip(*hypotheses, strict=True))
        best = error.argmin(0), np.arange(len(samples))
        return all_coefficients[best], all_weights[best]
