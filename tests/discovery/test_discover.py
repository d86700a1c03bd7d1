"""What users rely on, on generated clips."""

import cv2
import numpy as np
import pytest

import vidglean as vg
from scenes import blue, clip, hits, paste, red, shifted, texture
from vidglean.data.boxes import overlaps


def follows(found, truth, share=0.85):
    """The one id that the object has in nearly all of its frames."""
    ids = hits(found, truth)
    assert len(ids) >= share * len(truth)
    assert len(set(ids.values())) == 1
    return next(iter(ids.values()))


@pytest.mark.parametrize("pan", [0, 1.5])
def test_a_small_object_is_found_beside_a_large_one(pan):
    images, (large, small) = clip(
        (red((90, 70)), lambda t: (10 + 2 * t, 10)),
        (blue((18, 18)), lambda t: (150 + 1.5 * t, 120)),
        pan=pan,
    )
    found = vg.discover(images)
    assert {follows(found, large), follows(found, small)} == set(found.id) == {1, 2}
    assert ((found.score > 0) & (found.score <= 1)).all()


def scenery(frames, change):
    ground = texture(1, (400, 300))
    rng = np.random.default_rng(0)
    return [
        cv2.add(change(ground, t), rng.integers(0, 6, (160, 240, 3), np.uint8))
        for t in range(frames)
    ]


def near_post(ground, t):
    image = shifted(ground, -t, 0, (240, 160))
    paste(image, texture(2, (40, 170), (60, 90, 60)), 190 - 3 * t, -5)
    return image


NOTHING_MOVES = {
    "sensor noise": lambda ground, t: ground[:160, :240],
    "pan": lambda ground, t: shifted(ground, -3.3 * t, -t, (240, 160)),
    "zoom": lambda ground, t: shifted(ground, -2.4 * t, -1.6 * t, (240, 160), 1 + t / 50),
    "exposure": lambda ground, t: cv2.convertScaleAbs(
        ground[:160, :240], alpha=1 if t < 20 else 0.6
    ),
    "black": lambda ground, t: np.zeros((160, 240, 3), np.uint8),
    "cut": lambda ground, t: ground[:160, :240] if t < 20 else ground[-160:, -240:],
    "static": lambda ground, t: texture(t, (240, 160), grain=0.5),
    "parallax": near_post,
}


@pytest.mark.parametrize("name", NOTHING_MOVES)
def test_nothing_is_reported_where_nothing_moves(name):
    assert len(vg.discover(scenery(40, NOTHING_MOVES[name]))) == 0


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3), (49, 51)])
@pytest.mark.parametrize("frames", [1, 2, 12])
def test_tiny_clips_hold_nothing(method, shape, frames):
    assert len(vg.discover(np.full((frames, *shape, 3), 90, np.uint8), method=method)) == 0


def test_a_cut_starts_afresh():
    first, (before,) = clip((red(), lambda t: (20 + 2 * t, 60)), seed=1)
    second, (after,) = clip((blue(), lambda t: (80 + 2 * t, 60)), seed=2)
    found = vg.discover(first + second)
    after = {frame + len(first): box for frame, box in after.items()}
    assert (follows(found, before), follows(found, after)) == (1, 2)
    assert set(found.id) == {1, 2}


def test_an_object_that_stops_for_most_of_the_clip_is_kept():
    images, (truth,) = clip(
        (red(), lambda t: (10 + 3 * (min(t, 25) + max(t - 115, 0)), 60)), frames=140
    )
    found = vg.discover(images)
    assert set(found.id) == {follows(found, truth, 0.95)}


def test_a_shadow_is_no_part_of_its_object():
    images, (truth,) = clip((red(), lambda t: (10 + 3 * t, 40)), frames=50)
    for frame, image in enumerate(images):
        x = 10 + 3 * frame
        image[80:135, x : x + 40] = image[80:135, x : x + 40] * 0.6
    follows(vg.discover(images), truth)


@pytest.mark.parametrize("pan", [0, 1])
def test_objects_that_cross_keep_their_ids(pan):
    images, truth = clip(
        (red(), lambda t: (10 + 3 * t, 50)),
        (blue(), lambda t: (190 - 3 * t, 66)),
        frames=60,
        pan=pan,
    )
    found = vg.discover(images)
    assert follows(found, truth[0], 0.8) != follows(found, truth[1], 0.8)


def test_objects_that_queue_stay_apart():
    images, truth = clip(
        (red(), lambda t: (90 + 1.5 * t, 60)),
        (blue(), lambda t: (min(5 + 3 * t, 50 + 1.5 * t), 60)),
        frames=70,
    )
    found = vg.discover(images)
    assert follows(found, truth[0]) != follows(found, truth[1])


def test_an_object_that_comes_back_gets_its_old_id():
    images, truth = clip(
        (
            red((60, 50)),
            lambda t: (10 + 3 * t, 10) if t < 25 else (360 - 3 * t, 100) if t >= 65 else None,
        ),
        (blue((60, 50)), lambda t: (3 * t - 90, 60) if 35 <= t < 60 else None),
        frames=90,
    )
    found = vg.discover(images)
    assert (follows(found, truth[0]), follows(found, truth[1])) == (1, 2)


def test_one_id_lasts_across_windows():
    images, (truth,) = clip(
        (red(), lambda t: (100 + 70 * np.cos(t / 25), 60 + 45 * np.sin(t / 25))),
        frames=260,
        pan=0.5,
    )
    found = vg.discover(images)
    assert set(found.id) == {follows(found, truth, 0.95)}


@pytest.mark.parametrize("fps", [5, 120])
def test_the_frame_rate_does_not_matter(fps):
    images, (truth,) = clip((red(), lambda t: (10 + 45 * t / fps, 60)), frames=min(3 * fps, 150))
    follows(vg.discover(vg.Video(images, fps=fps)), truth)


@pytest.mark.parametrize("zoom", [0.5, 8])
def test_boxes_and_masks_come_at_full_size(zoom, tmp_path):
    images, (truth,) = clip((red((50, 50)), lambda t: (20 + 4 * t, 60)), frames=20, pan=1)
    images = [cv2.resize(image, None, fx=zoom, fy=zoom) for image in images]
    truth = {frame: np.multiply(box, zoom) for frame, box in truth.items()}
    id = follows(vg.discover(images, masks=tmp_path), truth)
    mask = cv2.imread(str(tmp_path / "00010.png"), cv2.IMREAD_UNCHANGED)
    assert mask.shape == images[0].shape[:2]
    assert set(np.unique(mask)) == {0, id}
    assert overlaps(cv2.boundingRect(mask), truth[10]).item() > 0.8
    assert np.count_nonzero(mask) > 0.85 * truth[10][2:].prod()


def test_frames_keep_their_numbers():
    images, (truth,) = clip((red(), lambda t: (10 + 2 * t, 60)), frames=60)
    found = vg.discover(images, start=7, stop=55, step=2)
    follows(found, {frame: truth[frame] for frame in range(7, 55, 2)})
    assert set(found.frame) <= set(range(7, 55, 2))


def test_the_papers_method_groups_the_parts_of_an_object():
    images, (truth,) = clip((red((70, 60)), lambda t: (5 + 3 * t, 50)), frames=50)
    for frame, image in enumerate(images):
        image[:] = 128
        paste(image, red((70, 60)), *truth[frame][:2])
    follows(vg.discover(vg.Video(images, fps=10), method="paper"), truth)
