import numpy as np
import pytest

import vidglean as vg
from footage import THING, draw, finds, finds_anew, scenery, sprite, track


def test_the_eigenspace_has_five_to_ten_vectors(paper_model):
    assert 5 <= len(paper_model.appearance.eigenspace.basis) <= 10


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("measure", ["error", "distance"])
@pytest.mark.parametrize("scale", [0.87, 1, 1.15])
def test_each_criterion_finds_the_object_at_three_scales(paper_model, measure, robust, scale):
    assert finds_anew(paper_model.using(measure, robust=robust), THING, scale)


def test_only_the_robust_projection_sees_past_a_cover(paper_model):
    frame = scenery(1)
    box = draw(frame, THING, 160, 120)
    frame[96:144, 136:148] = 230
    assert finds(paper_model, frame)
    assert finds(paper_model.using(robust=True), frame, box)


def test_the_dense_rating_is_the_reconstruction_error(paper_model):
    appearance = paper_model.appearance
    (level,) = appearance.window.levels(vg.Pyramid(scenery(1)), 4, 4)
    rating = appearance.rate(level, appearance.CRITERIA[0]).ravel()
    patches = appearance.window.gather([level], np.arange(len(rating))).values[:, 0]
    space = appearance.eigenspace
    errors = ((patches - space.reconstruct(space.project(patches))) ** 2).sum(1)
    assert np.allclose(-rating, errors, atol=1e-2)


def test_the_best_of_several_models_names_each_object(paper_model):
    twin = sprite(7)
    other = vg.learn(*track(lambda t: (twin,)), label="twin", method="paper")
    frame = scenery(1)
    boxes = draw(frame, THING, 80, 60), draw(frame, twin, 220, 170)
    assert finds([paper_model, other], frame, *boxes)
    found = vg.detect([frame], [paper_model, other])
    assert found.label[np.argsort(found.xywh[:, 0])].tolist() == ["thing", "twin"]
