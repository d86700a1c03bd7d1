"""How well found boxes agree with true ones, by the measures of COCO and of the MOT Challenge."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vidglean.arrays import Bools, Floats, Ints
from vidglean.data import boxes
from vidglean.data.assignment import heaviest_pairs
from vidglean.data.detections import Detections, row_groups
from vidglean.data.tracks import with_distinct_ids, with_shared_labels
from vidglean.errors import InputError
from vidglean.primitives.connectivity import connected_components

COCO_OVERLAPS = np.linspace(0.5, 0.95, 10)
COCO_RECALLS = np.linspace(0, 1, 101)


class Evaluation(NamedTuple):
    """A measure whose denominator is 0 is 0."""

    precision: float
    recall: float
    f1: float
    ap: float
    """COCO's average precision: the mean over overlaps from 0.5 to 0.95."""
    ap50: float
    ap75: float
    idf1: float
    """F1 when each found object may stand for only one true object, throughout."""
    found: int
    true: int
    right: int


def evaluate(
    found: Detections,
    truth: Detections,
    *,
    iou: float = boxes.SAME_OBJECT,
    by_label: bool = False,
    sparse: bool = False,
) -> Evaluation:
    """Score `found` against `truth`. In each frame, best score first, a box claims one true box.

    Parameters
    ----------
    iou
        The overlap that precision, recall, F1 and IDF1 ask of a right box.
    by_label
        A right box must also have the true label. AP is then the mean over the true labels.
    sparse
        Only some frames were labelled: leave out those on which `truth` has no box.

    Examples
    --------
    >>> truth = Detections([0, 1], [1, 1], [[10, 10, 20, 20]] * 2)
    >>> evaluate(truth[:1], truth).recall
    0.5
    """
    if not (isinstance(found, Detections) and isinstance(truth, Detections)):
        raise InputError("boxes must be Detections; read_boxes reads a file")
    if not 0 < iou <= 1:
        raise InputError(f"iou must be above 0 and at most 1, not {iou}")
    found, truth = with_shared_labels(found), with_shared_labels(truth)
    if sparse:
        found = found[np.isin(found.frame, truth.frame)]
    found, truth = with_distinct_ids(found), with_distinct_ids(truth)
    found = found[np.lexsort((found.frame, -found.score))]
    # An overlap of exactly 1 may be computed as a little less.
    least = np.minimum([iou, *COCO_OVERLAPS], 1 - 1e-10)
    hits = np.zeros((len(least), len(found)), bool)
    together: Counter[tuple[int, int]] = Counter()
    for rows, true_rows, overlaps in _frames(found, truth, by_label):
        hits[:, rows] = _claims(overlaps, least)
        near, true_near = np.nonzero(overlaps >= least[0])
        together.update(zip(found.id[rows[near]], truth.id[true_rows[true_near]], strict=True))

    classes = [
        (hits[1:, found.label == label], count) for label, count in Counter(truth.label).items()
    ]
    if not (by_label and classes):
        classes = [(hits[1:], len(truth))]
    ap = np.mean([[_average_precision(row, count) for row in own] for own, count in classes], 0)
    right, both = int(hits[0].sum()), max(len(found) + len(truth), 1)
    return Evaluation(
        precision=right / max(len(found), 1),
        recall=right / max(len(truth), 1),
        f1=2 * right / both,
        ap=float(ap.mean()),
        ap50=float(ap[0]),
        ap75=float(ap[np.isclose(COCO_OVERLAPS, 0.75)].item()),
        idf1=2 * _identified(together) / both,
        found=len(found),
        true=len(truth),
        right=right,
    )


def _frames(
    found: Detections, truth: Detections, by_label: bool
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """For each frame that has both, its found rows, its true rows, and their overlaps."""
    true_rows_of = row_groups(truth.frame)
    for frame, rows in row_groups(found.frame).items():
        if (true_rows := true_rows_of.get(frame)) is not None:
            overlaps = boxes.overlaps(found.xywh[rows], truth.xywh[true_rows])
            if by_label:
                overlaps *= found.label[rows, None] == truth.label[true_rows]
            yield rows, true_rows, overlaps


def _claims(overlaps: Floats, least: Floats) -> Bools:
    """(len(least), found): whether each box in turn finds a true box that is still free."""
    hits = np.zeros((len(least), len(overlaps)), bool)
    free = np.ones((len(least), overlaps.shape[1]), bool)
    for row in np.flatnonzero(overlaps.max(1) >= least.min()):
        offers = overlaps[row, ::-1] * free  # Reversed, since COCO takes the last of equals.
        hits[:, row] = hit = offers.max(1) >= least
        free[hit, offers.argmax(1)[hit]] = False
    return hits


def _average_precision(hits: Bools, true_count: int) -> float:
    right = hits.cumsum()
    precision = right / np.arange(1, len(hits) + 1)
    best_from_here = np.maximum.accumulate(np.append(precision, 0)[::-1])[::-1]
    return float(best_from_here[np.searchsorted(right / max(true_count, 1), COCO_RECALLS)].mean())


def _identified(together: Counter[tuple[int, int]]) -> int:
    """The most frames that found and true objects share, if each is given one partner.

    Objects that never meet are paired apart, so a long video needs no table of all with all.
    """
    pairs = np.array(list(together), int).reshape(-1, 2)
    sides = [np.unique(ids, return_inverse=True)[1] for ids in pairs.T]
    edges = np.column_stack([sides[0], len(pairs) + sides[1]])
    groups = connected_components(2 * len(pairs), edges)[sides[0]]
    counts = np.array(list(together.values()))
    return sum(_most_shared(pairs[rows], counts[rows]) for rows in row_groups(groups).values())


def _most_shared(pairs: Ints, counts: Ints) -> int:
    rows, columns = (np.unique(ids, return_inverse=True)[1] for ids in pairs.T)
    shared = np.zeros((rows.max() + 1, columns.max() + 1))
    shared[rows, columns] = counts
    return int(shared[heaviest_pairs(shared)].sum())
