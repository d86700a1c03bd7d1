import numpy as np
import pytest

import scenes
import vidglean as vg

SPRITES = scenes.texture(101, (40, 40), grain=4), scenes.texture(102, (40, 40), grain=4)


def learned(sprite, label=""):
    frames, (truth,) = scenes.clip((sprite, lambda t: (20 + 4 * t, 30 + t)))
    rows = vg.Detections(list(truth), [1] * len(truth), list(truth.values()))
    return vg.learn(frames, rows, label=label, method="paper")


@pytest.fixture(scope="module")
def model():
    return learned(SPRITES[0], "first")


def test_the_eigenspace_has_five_to_ten_vectors(model):
    assert 5 <= len(model.appearance.eigenspace.basis) <= 10


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("measure", ["error", "distance"])
def test_each_criterion_finds_the_object_at_three_scales(model, measure, robust):
    path = lambda t: (150 - 40 * t, 90, (0.87, 1, 1.15)[t])  # noqa: E731
    frames, (truth,) = scenes.clip((SPRITES[0], path), frames=3, seed=1)
    found = vg.detect(frames, model.using(measure, robust=robust))
    assert len(found) == len(scenes.hits(found, truth)) == 3


def test_the_best_of_several_models_names_each_object(model):
    objects = (SPRITES[0], lambda t: (150, 90)), (SPRITES[1], lambda t: (30, 20))
    frames, truth = scenes.clip(*objects, frames=1, seed=1)
    found = vg.detect(frames, [model, learned(SPRITES[1], "second")])
    assert [scenes.hits(found, boxes) for boxes in truth] == [{0: 1}, {0: 2}]
    assert found.label[np.argsort(found.id)].tolist() == ["first", "second"]
