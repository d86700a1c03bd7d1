"""Principal components, and projection on them (Roth, Donoser and Bischof, section 2.2)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vidglean.arrays import Floats

HYPOTHESES = 6
POINTS_PER_VECTOR = 4
"""A hypothesis starts from this many random points for each unknown."""
TRIMMING = (0.75, 0.6, 0.5, 0.5)
"""The share of the points that each round of the robust projection keeps."""


@dataclass(frozen=True)
class Eigenspace:
    """The mean of some samples, and the directions in which they vary most."""

    mean: Floats
    """(m,)"""
    basis: Floats
    """(k, m): orthonormal rows, by falling variance."""
    scatter: Floats
    """(k,): the sum of the samples' squared coefficients, along each."""
    count: int

    @classmethod
    def fit(cls, samples: Floats, most: int) -> Self:
        """Batch PCA of (n, m) samples, with up to `most` eigenvectors."""
        mean = samples.mean(0)
        return cls(mean, *_principal(samples - mean, most), len(samples))

    def updated(self, samples: Floats, most: int) -> Self:
        """Incremental PCA: the eigenspace of the earlier samples and these, from these alone.

        It equals batch PCA of them all, but for what earlier steps cut off at `most`.
        """
        mean, count = samples.mean(0), self.count + len(samples)
        shift = mean - self.mean
        # These rows have the scatter of all the samples: within each set, and between the means.
        rows = np.vstack(
            [
                self.basis * np.sqrt(self.scatter)[:, None],
                samples - mean,
                shift * (self.count * len(samples) / count) ** 0.5,
            ]
        )
        return type(self)(
            self.mean + shift * (len(samples) / count), *_principal(rows, most), count
        )

    def explaining(self, share: float, least: int) -> Self:
        """With as few eigenvectors, from `least` up, as keep this share of the scatter."""
        enough = 1 + int(np.searchsorted(self.scatter.cumsum(), share * self.scatter.sum()))
        kept = slice(max(enough, least))
        return replace(self, basis=self.basis[kept], scatter=self.scatter[kept])

    def project(self, samples: Floats) -> Floats:
        """(n, k) coefficients (equation 6)."""
        coefficients: Floats = (samples - self.mean) @ self.basis.T
        return coefficients

    def reconstruct(self, coefficients: Floats) -> Floats:
        """(n, m) samples (equation 5)."""
        samples: Floats = coefficients @ self.basis + self.mean
        return samples

    def project_robustly(self, samples: Floats) -> tuple[Floats, Floats]:
        """Coefficients from the half of the points that fit best (equation 7), and those points.

        Each hypothesis solves for a random subset of the points, then trims the worst fitting and
        solves again. The one with the least error left wins.
        Returns (n, k) coefficients and (n, m) weights of 0 or 1.
        """
        centred = samples - self.mean
        count, size = self.basis.shape
        products = (self.basis[:, None] * self.basis).reshape(count * count, size).T
        ridge = 1e-4 * np.eye(count, dtype=np.float32)
        draws = np.random.default_rng(0).random((HYPOTHESES, size))

        def solve(weights: Floats) -> tuple[Floats, Floats]:
            normal = (weights @ products).reshape(len(weights), count, count) + ridge
            projected = (weights * centred) @ self.basis.T
            solved = np.linalg.solve(normal, projected[..., None])[..., 0]
            return solved, (centred - solved @ self.basis) ** 2

        hypotheses = []
        for subset in draws < POINTS_PER_VECTOR * (count + 1) / size:
            coefficients, errors = solve(subset[None].astype(np.float32))
            for share in TRIMMING:
                rank = int(share * (size - 1))
                weights = (errors <= np.partition(errors, rank)[:, rank, None]).astype(np.float32)
                coefficients, errors = solve(weights)
            hypotheses.append((coefficients, weights, (weights * errors).sum(1) / weights.sum(1)))
        all_coefficients, all_weights, error = map(np.array, zip(*hypotheses, strict=True))
        best = error.argmin(0), np.arange(len(samples))
        return all_coefficients[best], all_weights[best]


def _principal(rows: Floats, most: int) -> tuple[Floats, Floats]:
    """The eigenvectors and eigenvalues of ``rows.T @ rows``, but none that is only rounding."""
    # The n x n Gram matrix has the eigenvalues of the far larger scatter matrix.
    scatter, mixes = np.linalg.eigh(rows @ rows.T)
    kept = np.flatnonzero(scatter > 1e-4 * scatter[-1] + 1e-6)[::-1][:most]
    return mixes[:, kept].T @ rows / np.sqrt(scatter[kept, None]), scatter[kept]
