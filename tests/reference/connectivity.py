"""Connection probabilities by listing every graph."""

import itertools

import numpy as np


def within_hops(n, edges, hops):
    adjacent = np.eye(n, dtype=bool)
    for a, b in edges:
        adjacent[a, b] = adjacent[b, a] = True
    return np.linalg.matrix_power(adjacent, hops)


def connection_probability(n, edges, probabilities, hops):
    total = np.zeros((n, n))
    for present in itertools.product((False, True), repeat=len(edges)):
        chance = np.where(present, probabilities, 1 - np.array(probabilities)).prod()
        total += chance * within_hops(n, itertools.compress(edges, present), hops)
    return total
