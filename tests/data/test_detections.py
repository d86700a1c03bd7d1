import numpy as np
import pandas as pd
import pytest
import supervision as sv

import vidglean as vg
from vidglean.data import tracks

ROWS = vg.Detections(
    [4, 0, 4],
    [2, 1, 1],
    [[1, 2, 3, 4], [5, 6, 7, 8], [0.5, 0, 2, 2]],
    [0.5, 1, 0],
    ["cup", "", "b"],
)


def test_rows_are_selected_grouped_and_joined():
    assert ROWS[ROWS.id == 2].xyxy.tolist() == [[1, 2, 4, 6]]
    assert {frame: rows.id.tolist() for frame, rows in ROWS.by_frame().items()} == {
        0: [1],
        4: [2, 1],
    }
    assert vg.Detections.concatenate([ROWS[:1], ROWS[1:]]) == ROWS
    assert vg.Detections.from_sightings(ROWS) == ROWS


@pytest.mark.parametrize(
    "columns",
    [([0], [1, 2], [[1, 1, 1, 1]]), ([0], [1], [[1, 1, 0, 1]]), ([-1], [1], [[1, 1, 1, 1]])],
)
def test_bad_columns_are_refused(columns):
    with pytest.raises(vg.InputError):
        vg.Detections(*columns)


@pytest.mark.parametrize("rows", [ROWS, vg.Detections()])
def test_conversions_come_back_unchanged(rows):
    assert vg.Detections.from_pandas(rows.to_pandas()) == rows
    assert vg.Detections.from_supervision(rows.to_supervision()) == rows


def test_a_table_that_pandas_read_has_empty_labels_not_nan(tmp_path):
    vg.write_boxes(tmp_path / "a.csv", ROWS)
    assert vg.Detections.from_pandas(pd.read_csv(tmp_path / "a.csv")) == ROWS
    with pytest.raises(vg.InputError, match="lacks the columns w"):
        vg.Detections.from_pandas(ROWS.to_pandas().drop(columns="w"))


def test_supervisions_classes_become_ids():
    theirs = sv.Detections(np.array([[1.0, 2, 4, 6]]), class_id=np.array([0]))
    assert vg.Detections.from_supervision(theirs, 7) == vg.Detections([7], [1], [[1, 2, 3, 4]])
    assert ROWS[0].to_supervision(["a", "cup"]).class_id.tolist() == [1]


def test_instances_of_one_id_are_told_apart_by_their_places():
    left, right = [0, 0, 10, 10], [50, 0, 10, 10]
    found = vg.Detections(
        [0, 0, 1, 1, 2, 2], [1, 1, 1, 1, 1, 2], [left, right, right, left] + [right] * 2
    )
    assert tracks.with_distinct_ids(found).id.tolist() == [1, 3, 3, 1, 3, 2]
