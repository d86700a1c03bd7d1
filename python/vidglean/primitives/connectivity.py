"""Connectivity of graphs, certain and random (Leordeanu and Collins, section 4)."""

import numpy as np
from numpy.typing import ArrayLike

from vidglean import _core
from vidglean.arrays import Floats, Ints
from vidglean.primitives.conversion import integer, packed, table, whole_numbers

MAX_SAMPLED_VERTICES = 16384


def connection_probability(
    n: int,
    edges: ArrayLike,
    probabilities: ArrayLike,
    samples: int = 1000,
    hops: int = 8,
    seed: int = 0,
    *,
    threads: int = 1,
) -> Floats:
    """Estimate, for each pair of vertices of a random graph, the chance that a path joins them.

    Parameters
    ----------
    n
        The number of vertices, at most 16,384.
    edges : (m, 2) integers
        Undirected. An edge that stands twice has two chances.
    probabilities : (m,)
        The chance that each edge is present.
    samples
        Graphs to draw. The standard error is at most ``0.5 / sqrt(samples)``.
    hops
        The most edges in a path.
    seed
        Fixes the result, whatever the CPU and `threads`.

    Returns
    -------
    (n, n) float64, symmetric, with 1 on the diagonal.

    Examples
    --------
    >>> chances = connection_probability(3, [(0, 1), (1, 2)], [0.5, 0.5], samples=100_000)
    >>> chances[0].round(2).tolist()
    [1.0, 0.5, 0.25]
    """
    return _core.connection_probability(
        integer("n", n, 0, MAX_SAMPLED_VERTICES),
        whole_numbers("edges", edges, np.int32, 2),
        packed(table("probabilities", probabilities), np.float64),
        integer("samples", samples, 1),
        integer("hops", hops, 0),
        integer("seed", seed, 0, 2**64 - 1),
        integer("threads", threads, 1),
    )


def connected_components(n: int, edges: ArrayLike) -> Ints:
    """For each of `n` vertices, the lowest vertex that the (m, 2) `edges` join it to."""
    return _core.connected_components(
        integer("n", n, 0), whole_numbers("edges", edges, np.int32, 2)
    )
