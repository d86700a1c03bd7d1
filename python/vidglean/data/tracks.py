"""Boxes as objects through time: their identities, names and gaps."""

import itertools

import numpy as np

from vidglean.arrays import Ints
from vidglean.data import boxes
from vidglean.data.detections import Detections, row_groups

LEAST_LINK = 0.2
LONGEST_WAIT = 10
"""An instance goes on in a box that overlaps it by `LEAST_LINK`, within this many of its frames."""


def with_distinct_ids(found: Detections) -> Detections:
    """Gives each instance its own id, where an id stands twice in a frame, as `detect` has it.

    The first instance keeps the id. Other objects, and the order of the rows, stay as they are.
    """
    ids = found.id.copy()
    unused = itertools.count(int(ids.max(initial=0)) + 1)
    for id, own in row_groups(found.id).items():
        if len(np.unique(found.frame[own])) == len(own):
            continue
        new_ids = itertools.chain([id], unused)
        latest: dict[int, tuple[int, int]] = {}  # For each instance, its last time and row.
        for time, places in enumerate(row_groups(found.frame[own]).values()):
            rows = own[places]
            latest = {each: last for each, last in latest.items() if time - last[0] <= LONGEST_WAIT}
            waiting, earlier = list(latest), [row for _, row in latest.values()]
            overlaps = boxes.overlaps(found.xywh[rows], found.xywh[earlier])
            links = dict(boxes.best_pairs(overlaps, LEAST_LINK))
            for place, row in enumerate(rows.tolist()):
                ids[row] = waiting[links[place]] if place in links else next(new_ids)
                latest[int(ids[row])] = time, row
    return Detections(found.frame, ids, found.xywh, found.score, found.label)


def with_shared_labels(found: Detections) -> Detections:
    """A row without a label takes its object's first, so that a name need be typed only once."""
    labels = found.label.copy()
    for own in row_groups(found.id).values():
        labels[own[labels[own] == ""]] = next(filter(None, labels[own]), "")
    return Detections(found.frame, found.id, found.xywh, found.score, labels)


def frames_with_a_loss(found: Detections) -> Ints:
    """Of the frames that have boxes, those that lack an object which is seen before and after."""
    frames, time = np.unique(found.frame, return_inverse=True)
    lost = np.zeros(len(frames), bool)
    for own in row_groups(found.id).values():
        first, last = time[own].min(), time[own].max()
        lost[first:last] |= ~np.isin(np.arange(first, last), time[own])
    return frames[lost]
