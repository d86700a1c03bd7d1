"""k-means, which sums many samples up as a few views."""

import numpy as np

from vidglean.arrays import Floats, Ints

ROUNDS = 5


def nearest(points: Floats, centres: Floats) -> Ints:
    closest: Ints = (2 * points @ centres.T - np.vecdot(centres, centres)).argmax(1)
    return closest


def cluster(points: Floats, count: int) -> Floats:
    """Up to `count` rows of weights, each of which averages one cluster of the points.

    The clusters start evenly along the points, which come in the order of a track.
    """
    places = (np.arange(count) + 0.5) * len(points) / count
    averages: Floats = np.eye(len(points), dtype=np.float32)[np.unique(places.astype(int))]
    for _ in range(ROUNDS):
        labels = nearest(points, averages @ points)
        members = (labels == np.unique(labels)[:, None]).astype(np.float32)
        averages = members / members.sum(1, keepdims=True)
    return averages
