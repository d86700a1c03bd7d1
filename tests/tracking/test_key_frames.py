import cv2
import numpy as np
import pytest

import vidglean as vg
from scenes import blue, clip, hits, paste, red


@pytest.fixture(scope="module")
def pair():
    return clip((red(), lambda t: (20 + 4 * t, 20)), (blue(), lambda t: (170 - 4 * t, 100)))


def test_several_objects_are_followed_both_ways_from_any_frame(pair, tmp_path):
    frames, truths = pair
    found = vg.track(frames, [truth[17] for truth in truths], at=17, masks=tmp_path)
    assert (np.diff(found.frame) >= 0).all()
    for id, truth in enumerate(truths, 1):
        assert hits(found, truth, 0.8) == dict.fromkeys(truth, id)
    ids = cv2.imread(str(tmp_path / "00003.png"), cv2.IMREAD_UNCHANGED)
    assert (ids[40, 52], ids[120, 178], ids[80, 120]) == (1, 2, 0)


def test_frames_keep_their_numbers(pair):
    frames, (truth, _) = pair
    found = vg.track(frames, truth[11], at=11, start=5, stop=20, step=2)
    assert list(hits(found, truth)) == found.frame.tolist() == list(range(5, 20, 2))


def test_keys_come_out_unchanged_and_repair_a_track():
    frames, _ = clip()
    truth = {
        t: paste(frame, *((red(), 20.25 + t, 20) if t < 15 else (blue(), 150.5 + t, 100)))
        for t, frame in enumerate(frames)
    }
    assert max(hits(vg.track(frames, truth[2], at=2), truth)) == 14
    keys = vg.Detections([2, 25], [7, 7], [truth[2], truth[25]], label=["toy", "toy"])
    found = vg.track(frames, keys)
    assert hits(found, truth) == dict.fromkeys(truth, 7)
    np.testing.assert_array_equal(found.xywh[[2, 25]], keys.xywh)
    assert set(found.label) == {"toy"}


def test_an_opencv_tracker_takes_the_place_of_ours(pair):
    frames, (truth, _) = pair
    found = vg.track(frames[:6], truth[0], tracker=cv2.TrackerMIL.create)
    assert list(hits(found, truth)) == list(range(6))


@pytest.mark.parametrize(
    ("box", "options", "message"),
    [
        ((5, 5, 20, 20), {"at": 30}, "only frames 0 to 29"),
        ((5, 5, 20, 20), {"at": 3, "step": 2}, "leave out"),
        (vg.Detections([1, 1], [1, 1], [(5, 5, 20, 20)] * 2), {}, "two boxes on one frame"),
        (vg.Detections([1], [1], [(5, 5, 20, 20)]), {"at": 1}, "take no `at`"),
    ],
)
def test_bad_keys_are_named(pair, box, options, message):
    with pytest.raises(vg.InputError, match=message):
        vg.track(pair[0], box, **options)
