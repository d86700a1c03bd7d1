"""Co-occurrence counts over all pairs, with the similarity transform fitted by least squares."""

import itertools
from collections import Counter

import numpy as np


def four_points(*keypoints):
    return np.array(
        [
            (x + side * scale * np.cos(angle), y + side * scale * np.sin(angle))
            for x, y, scale, angle in keypoints
            for side in (-1, 1)
        ]
    )


def misfit(first, now):
    design = [row for x, y in first for row in ([x, -y, 1, 0], [y, x, 0, 1])]
    fitted = design @ np.linalg.lstsq(design, now.ravel())[0]
    return np.sqrt(((fitted - now.ravel()) ** 2).sum() / 4)


def count(frames, reach, tolerance):
    """Takes a {part: keypoint} for each frame. Returns the parts that stand, and the counts."""
    first, together, seen, standing = {}, Counter(), Counter(), []
    for frame in frames:
        fitting = {}
        for pair in itertools.combinations(sorted(frame), 2):
            a, b = (frame[part] for part in pair)
            scale, now = (a[2] + b[2]) / 2, four_points(a, b)
            if np.hypot(a[0] - b[0], a[1] - b[1]) <= reach * scale and (
                tolerance is None
                or pair not in first
                or misfit(first[pair], now) <= tolerance * scale
            ):
                fitting[pair] = now
        stands = {
            part
            for part in frame
            if tolerance is None
            or not any(part in pair for pair in first)
            or any(part in pair and pair in first for pair in fitting)
        }
        for pair, now in fitting.items():
            if stands.issuperset(pair):
                first.setdefault(pair, now)
                together[pair] += 1
        seen.update(stands)
        standing.append(stands)
    return standing, [[a, b, n, seen[a], seen[b]] for (a, b), n in sorted(together.items())]
