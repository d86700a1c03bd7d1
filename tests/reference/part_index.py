"""The paper's matching rules over all pairs, in integers."""

import numpy as np

NEW, AMBIGUOUS = -1, -2


def match(stored, part_ids, queries):
    parts = np.unique(part_ids)
    answers = []
    square = np.array([((stored.astype(int) - query) ** 2).sum(1) for query in queries])
    to_part = np.column_stack([square[:, part_ids == part].min(1) for part in parts])
    for query, distances in enumerate(to_part):
        nearest = distances.argmin()
        rivals = np.r_[np.delete(distances, nearest), np.delete(to_part[:, nearest], query)]
        if distances[nearest] > 350**2:
            answers.append(NEW)
        elif distances[nearest] < 300**2 and (100 * distances[nearest] < 49 * rivals).all():
            answers.append(parts[nearest])
        else:
            answers.append(AMBIGUOUS)
    return np.array(answers)
