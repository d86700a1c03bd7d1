import tracemalloc

import cv2
import numpy as np
import pytest

import vidglean as vg
from scenes import blue, clip, hits, paste, red, texture
from vidglean.data.boxes import overlaps


def gliding(t):
    return 20 + 4 * t, 60 + 20 * np.sin(t / 5)


@pytest.mark.parametrize("grey", [False, True])
def test_it_follows_closely_under_a_pan(grey):
    frames, (truth,) = clip((red(), gliding), pan=1.5)
    if grey:
        frames = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames]
    assert hits(vg.track(frames, truth[0]), truth, 0.8).keys() == truth.keys()


@pytest.mark.parametrize("growth", [1.02, 1 / 1.02])
def test_it_follows_a_change_of_size(growth):
    frames, (truth,) = clip((red((50, 50)), lambda t: (40 + t, 30, growth**t)))
    assert hits(vg.track(frames, truth[0]), truth, 0.75).keys() == truth.keys()


def test_it_follows_a_change_of_aspect():
    frames, _ = clip(frames=40)
    truth = {
        t: paste(frame, cv2.resize(red(), (40 + t, 40 - t // 3)), 50, 60)
        for t, frame in enumerate(frames)
    }
    assert hits(vg.track(frames, truth[0]), truth, 0.7).keys() == truth.keys()


@pytest.mark.parametrize("place", [(60, 60), (185, 10), (5, 115)])
def test_it_is_silent_while_the_object_is_gone_and_finds_it_wherever_it_returns(place):
    def path(t):
        return (30 + 2 * t, 60) if t < 15 else None if t < 55 else place

    frames, (truth,) = clip((red(), path), frames=65)
    found = vg.track(frames, truth[0])
    assert set(found.frame) == hits(found, truth).keys() >= {*range(15), *range(57, 65)}


def test_it_does_not_learn_what_hides_the_object():
    frames, (truth, _) = clip(
        (red(), lambda t: (10 + 3 * t, 60)), (blue((70, 140)), lambda t: (85, 10)), frames=60
    )
    found = vg.track(frames, truth[0])
    hidden = {t for t, (x, _, w, _) in truth.items() if x >= 85 and x + w <= 155}
    assert not hidden & set(found.frame)
    assert hits(found, truth).keys() >= set(range(50, 60))
    assert found.score[found.frame == 19] < found.score[found.frame == 5]


@pytest.mark.parametrize("scale", [0.65, 1.5])
def test_it_finds_the_object_again_at_another_size(scale):
    def path(t):
        return (30 + t, 60) if t < 20 else None if t < 30 else (150, 20, scale)

    frames, (truth,) = clip((texture(101, (40, 40), grain=3), path), frames=45)
    found = vg.track(frames, truth[0])
    assert set(found.frame) == hits(found, truth).keys() >= set(range(36, 45))


@pytest.mark.parametrize("offset", [68, 69, 70, 71])
def test_it_finds_an_object_again_that_slid_out_of_the_frame(offset):
    frames, (truth,) = clip((red(), lambda t: (4 * abs(t - 30) - offset, 60)), frames=60)
    found = vg.track(frames, truth[0])
    assert not set(found.frame) & set(range(24, 37))
    assert hits(found, truth).keys() >= set(range(51, 60))


def test_masks_follow_an_object_that_has_its_own_colour():
    frames, _ = clip(frames=15)
    discs = [np.zeros(frames[0].shape[:2], np.uint8) for _ in frames]
    for t, (frame, disc) in enumerate(zip(frames, discs, strict=True)):
        frame[cv2.circle(disc, (60 + 4 * t, 80), 25, 1, cv2.FILLED) > 0] = 40, 200, 40
    tracker = vg.Tracker()
    tracker.init(frames[0], (35, 55, 51, 51))
    for frame, disc in zip(frames[1:], discs[1:], strict=True):
        _, (x, y, w, h) = tracker.update(frame)
        mask = np.zeros_like(disc)
        mask[y : y + h, x : x + w] = cv2.resize(tracker.mask, (w, h)) >= 128
        assert (mask & disc).sum() > 0.85 * (mask | disc).sum()


@pytest.mark.parametrize("size", [(3, 60), (70, 3), (6, 6)])
def test_thin_and_tiny_boxes(size):
    frames, (truth,) = clip((red(size), lambda t: (60 + t, 50 + t)), frames=20)
    assert hits(vg.track(frames, truth[0]), truth, 0.4).keys() == truth.keys()


def test_a_box_that_is_partly_outside_the_frame():
    frames, (truth,) = clip((red(), lambda t: (-12 + 2 * t, 50)), frames=20)
    found = vg.track(frames, truth[0])
    assert tuple(found.xywh[0]) == truth[0]
    assert hits(found, truth).keys() == truth.keys()


def test_a_box_as_large_as_the_frame():
    frames, _ = clip(frames=8)
    found = vg.track(frames, (0, 0, 240, 160))
    assert len(found) == 8
    assert overlaps((0, 0, 240, 160), found.xywh).min() > 0.9


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("box", [(0, 0, 1, 1), (0.5, 0.5, 1, 1), (5, 5, 20, 20), (0, 0, 64, 48)])
def test_blank_frames_give_sound_boxes(method, box):
    found = vg.track(np.zeros((4, 48, 64), np.uint8), box, method=method)
    assert np.isfinite(found.xywh).all()
    assert ((found.score >= 0) & (found.score <= 1)).all()


@pytest.mark.parametrize(
    ("box", "message"),
    [
        ((10, 10, 0, 5), "empty"),
        ((10, 10, np.nan, 5), "empty"),
        ((300, 10, 20, 20), "covers no pixel"),
        ((1, 2, 3), "four numbers"),
    ],
)
def test_a_bad_box_is_named(box, message):
    with pytest.raises(vg.InputError, match=message):
        vg.Tracker().init(texture(0, (240, 160)), box)


def test_misuse_is_named():
    tracker = vg.Tracker()
    with pytest.raises(vg.InputError, match="call init"):
        tracker.update(red())
    tracker.init(red(), (5, 5, 20, 20))
    with pytest.raises(vg.InputError, match="size changed"):
        tracker.update(red((50, 40)))


def test_memory_does_not_grow_with_time():
    frames, (truth,) = clip((red(), lambda t: (80 + 30 * np.sin(t * np.pi / 10), 60)), frames=20)
    tracker = vg.Tracker()
    tracker.init(frames[0], truth[0])
    tracemalloc.start()
    held = []
    for _ in range(9):
        assert all(tracker.update(frame)[0] for frame in frames)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] < 1.1 * held[3]


@pytest.mark.parametrize("grey", [False, True])
def test_the_papers_tracker_follows_a_region_that_changes_shape(grey):
    frames, truth = [texture(0, (240, 160), (70, 70, 70), contrast=15) for _ in range(25)], {}
    for t, frame in enumerate(frames):
        patch = texture(1, (30 + t // 2, 40 - t // 2), (120, 220, 240), contrast=4)
        truth[t] = paste(frame, patch, 30 + 5 * t, 60)
    if grey:
        frames = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames]
    assert hits(vg.track(frames, truth[0], method="paper"), truth, 0.8).keys() == truth.keys()


def test_the_papers_tracker_takes_no_colour_from_the_corners_of_its_box():
    frames = [texture(0, (240, 160), (70, 70, 70), contrast=15) for _ in range(15)]
    truth = {t: (30 + 5 * t, 60, 41, 41) for t in range(15)}
    for t, frame in enumerate(frames):
        cv2.circle(frame, (50 + 5 * t, 80), 20, (120, 220, 240), -1)
    loose = (24, 54, 53, 53)
    assert len(hits(vg.track(frames, loose, method="paper"), truth, 0.8)) == 14
