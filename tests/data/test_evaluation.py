import motmetrics
import numpy as np
import pytest
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from scipy.optimize import linear_sum_assignment

import vidglean as vg
from vidglean.data.assignment import heaviest_pairs

LABELS = np.array(["car", "cup"])


def crowded_pair(seed):
    """Objects that overlap, and a tracker that jitters, misses, swaps ids and ties its scores."""
    rng = np.random.default_rng(seed)
    frame, id = (grid.ravel() for grid in np.mgrid[:25, 1:7])
    xywh = np.column_stack([id * 6 + frame, id % 2 * 5, np.full((len(id), 2), 30)])
    truth = vg.Detections(frame, id, xywh, label=LABELS[id % 2].tolist())
    swapped = (id + frame // 9 * rng.integers(0, 3)) % 6 + 1 + 10 * (frame > 20)
    found = vg.Detections(
        frame,
        swapped,
        xywh + rng.integers(-4, 5, xywh.shape),
        rng.random(len(id)).round(1),
        LABELS[(id + (rng.random(len(id)) < 0.1)) % 2].tolist(),
    )
    return found[rng.random(len(id)) < 0.8], truth[rng.random(len(id)) < 0.9]


def as_coco(rows, by_label):
    coco = COCO()
    coco.dataset = {
        "images": [{"id": frame} for frame in range(25)],
        "categories": [{"id": 0}, {"id": 1}],
        "annotations": [
            {"id": number, "image_id": row.frame, "bbox": list(row.box), "score": row.score}
            | {"category_id": int(by_label and row.label == "cup"), "area": 900, "iscrowd": 0}
            for number, row in enumerate(rows, 1)
        ],
    }
    coco.createIndex()
    return coco


@pytest.mark.parametrize("by_label", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_ap_and_right_boxes_are_those_of_pycocotools(seed, by_label):
    found, truth = crowded_pair(seed)
    theirs = COCOeval(as_coco(truth, by_label), as_coco(found, by_label), "bbox")
    theirs.evaluate()
    theirs.accumulate()
    theirs.summarize()
    ours = vg.evaluate(found, truth, by_label=by_label)
    assert [ours.ap, ours.ap50, ours.ap75] == pytest.approx(theirs.stats[:3], abs=1e-9)
    images = [each for each in theirs.evalImgs if each and each["aRng"] == [0, 1e10]]
    right = sum(np.count_nonzero(each["dtMatches"][0]) for each in images)
    assert (ours.precision, ours.recall) == (right / len(found), right / len(truth))


@pytest.mark.parametrize("seed", range(4))
def test_idf1_is_that_of_motmetrics(seed):
    found, truth = crowded_pair(seed)
    events = motmetrics.MOTAccumulator(auto_id=True)
    for frame in range(25):
        ours, true = found[found.frame == frame], truth[truth.frame == frame]
        overlaps = coco_mask.iou(true.xywh, ours.xywh, [0] * len(ours))
        events.update(true.id, ours.id, np.where(overlaps >= 0.5, 1 - overlaps, np.nan))
    theirs = motmetrics.metrics.create().compute(events, metrics=["idf1"])
    assert vg.evaluate(found, truth).idf1 == pytest.approx(theirs["idf1"].item())


@pytest.mark.parametrize("seed", range(4))
def test_idf1_is_that_of_trackeval(seed):
    """It would bring opencv-python, so it is installed apart: pip install --no-deps trackeval."""
    metrics = pytest.importorskip("trackeval.metrics")
    found, truth = crowded_pair(seed)
    frames = [(found[found.frame == frame], truth[truth.frame == frame]) for frame in range(25)]
    theirs = metrics.Identity().eval_sequence(
        {
            "num_tracker_ids": 17,
            "num_gt_ids": 7,
            "num_tracker_dets": len(found),
            "num_gt_dets": len(truth),
            "tracker_ids": [ours.id for ours, _ in frames],
            "gt_ids": [true.id for _, true in frames],
            "similarity_scores": [
                coco_mask.iou(true.xywh, ours.xywh, [0] * len(ours)) for ours, true in frames
            ],
        }
    )
    assert vg.evaluate(found, truth).idf1 == pytest.approx(theirs["IDF1"])


def test_pairs_weigh_as_much_as_scipys(rng):
    for _ in range(100):
        weights = rng.integers(0, 6, rng.integers(1, 9, 2)).astype(float)
        rows, columns = heaviest_pairs(weights)
        assert len(set(rows)) == len(set(columns)) == min(weights.shape)
        assert weights[rows, columns].sum() == weights[linear_sum_assignment(weights, True)].sum()


def test_a_change_of_id_halves_idf1_alone():
    truth = vg.Detections(range(4), [1] * 4, [[0, 0, 9, 9]] * 4)
    result = vg.evaluate(vg.Detections(truth.frame, [1, 1, 2, 2], truth.xywh), truth, iou=1)
    assert (result.f1, result.ap, result.idf1) == (1, 1, 0.5)


def test_instances_that_share_an_id_are_not_counted_twice():
    truth = vg.Detections([0, 0, 1, 1], [1, 2] * 2, [[0, 0, 9, 9], [50, 0, 9, 9]] * 2)
    assert vg.evaluate(vg.Detections(truth.frame, [1] * 4, truth.xywh), truth).idf1 == 1


def test_unlabelled_frames_and_empty_tables():
    found, nothing = vg.Detections(range(4), [1] * 4, [[0, 0, 9, 9]] * 4), vg.Detections()
    assert vg.evaluate(found, found[:1]).precision == 0.25
    assert vg.evaluate(found, found[:1], sparse=True).precision == 1
    for pair in ((found, nothing), (nothing, found), (nothing, nothing)):
        assert vg.evaluate(*pair, by_label=True)[:7] == (0,) * 7


def test_a_label_on_one_row_counts_for_the_whole_object():
    rows = [0, 1], [1, 1], [[10, 10, 20, 20]] * 2, [1, 1]
    found, truth = vg.Detections(*rows, ["cup", "cup"]), vg.Detections(*rows, ["", "cup"])
    assert vg.evaluate(found, truth, by_label=True).f1 == 1
