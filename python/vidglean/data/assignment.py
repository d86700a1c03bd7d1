"""The best one-to-one pairing of rows with columns."""

import numpy as np

from vidglean.arrays import Floats, Ints


def heaviest_pairs(weights: Floats) -> tuple[Ints, Ints]:
    """Rows and columns whose weights have the greatest sum, by shortest augmenting paths."""
    if len(weights) > weights.shape[1]:
        columns, rows = heaviest_pairs(weights.T)
        return rows, columns
    width = weights.shape[1]
    # The extra column is where each row waits while its path is sought.
    owner = np.full(width + 1, -1)
    row_price, column_price = np.zeros(len(weights)), np.zeros(width + 1)
    for row in range(len(weights)):
        owner[width], column = row, width
        distance, came_from = np.full(width, np.inf), np.zeros(width, int)
        reached = np.zeros(width + 1, bool)
        while owner[column] >= 0:
            reached[column] = True
            ahead = ~reached[:width]
            cost = -weights[owner[column]] - row_price[owner[column]] - column_price[:width]
            shorter = ahead & (cost < distance)
            distance[shorter], came_from[shorter] = cost[shorter], column
            step = distance[ahead].min()
            nearest = np.flatnonzero(ahead & (distance == step))
            column = int(nearest[owner[nearest].argmin()])  # A free column ends the search.
            row_price[owner[reached]] += step
            column_price[reached] -= step
            distance[ahead] -= step
        while column != width:
            owner[column], column = owner[came_from[column]], int(came_from[column])
    columns = np.flatnonzero(owner[:width] >= 0)
    return owner[columns], columns
