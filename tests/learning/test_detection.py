import numpy as np
import pytest

import vidglean as vg
from footage import THING, draw, finds, finds_anew, greyed, scenery, sprite, track


@pytest.mark.parametrize("at", [(30, 30), (290, 210), (161, 122)])
def test_the_object_is_found_anywhere_in_new_scenery(model, at):
    assert finds_anew(model, at=at)


@pytest.mark.parametrize("seed", range(5))
def test_scenery_alone_gives_nothing(model, seed):
    assert finds(model, scenery(seed))
    assert finds(model, greyed(scenery(seed)))


@pytest.mark.parametrize("shade", [0, 128, 255])
@pytest.mark.parametrize("shape", [(1, 1), (3, 400), (60, 80)])
def test_blank_frames_of_any_size_give_nothing(model, paper_model, shade, shape):
    assert finds([model, paper_model], np.full(shape, shade, np.uint8))


@pytest.mark.parametrize("scale", [0.5, 0.7, 1.5, 2.9])
def test_other_scales(model, scale):
    assert finds_anew(model, THING, scale, at=(160, 120))


@pytest.mark.parametrize("degrees", [-20, 20])
def test_moderate_rotation(model, degrees):
    assert finds_anew(model, THING, 1, degrees)


def test_many_instances_of_different_sizes(model):
    frame = scenery(2)
    places = [(40 + 60 * i, 40 + 75 * j, 0.7 + 0.1 * i) for i in range(5) for j in range(3)]
    assert finds(model, frame, *[draw(frame, THING, *place) for place in places])


@pytest.mark.parametrize("at", [(8, 100), (312, 100), (100, 8), (100, 232)])
def test_an_object_with_a_third_outside_the_frame(model, at):
    assert finds_anew(model, at=at)


def test_robust_projection_finds_a_half_covered_object_more_surely(model):
    plain = model.using(robust=False)
    for cover in (np.s_[:, :160], np.s_[:, 160:], np.s_[:120], np.s_[120:]):
        frame = scenery(3)
        box = draw(frame, THING, 160, 120)
        frame[cover] = scenery(4)[cover]
        assert finds(model, frame, box)
        robust_score, plain_score = (vg.detect([frame], each).score for each in (model, plain))
        assert robust_score.max() > plain_score.max(initial=0)


def test_colour_and_grey_footage_serve_for_each_other(model):
    frames, boxes = track()
    grey_model = vg.learn([greyed(frame) for frame in frames], boxes)
    frame = scenery(1)
    box = draw(frame, THING, 200, 150)
    for each in (model, grey_model):
        assert finds(each, frame, box)
        assert finds(each, greyed(frame), box)


def test_dimmer_and_warmer_light(model):
    frame = scenery(1)
    box = draw(frame, THING, 200, 150)
    assert finds(model, (frame * (0.5, 0.6, 0.7)).astype(np.uint8), box)


def test_the_best_model_names_each_object(model):
    twin = sprite(7)
    other = vg.learn(*track(lambda t: (twin,)), label="twin")
    frame = scenery(1)
    boxes = draw(frame, THING, 80, 60), draw(frame, twin, 220, 170)
    assert finds([model, other], frame, *boxes)
    found = vg.Detector([model, other]).detect(frame, frame=5)
    rows = sorted(found, key=lambda row: row.box)
    assert [(row.frame, row.id, row.label) for row in rows] == [(5, 1, "thing"), (5, 2, "twin")]
    assert ((found.score > 0.5) & (found.score <= 1)).all()


def test_models_share_features(model, monkeypatch):
    pyramid = vg.Pyramid(scenery(1))
    model.find(pyramid)
    monkeypatch.setattr(vg._core, "channels", None)
    assert len(model.using(robust=False).find(pyramid)[0]) == 0


def test_each_frame_is_judged_alone(model):
    frames, _ = track(count=4, seed=2)
    assert vg.detect(frames, model, start=3) == vg.detect(frames, model)[-1]


@pytest.mark.parametrize("models", [[], "cup.vgm", [None]])
def test_a_detector_needs_models(models):
    with pytest.raises(vg.InputError, match="needs a Model"):
        vg.Detector(models)


def test_a_measure_of_the_other_method_is_refused(model):
    with pytest.raises(vg.InputError, match="no distance measure"):
        model.using("distance")
