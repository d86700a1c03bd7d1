import tracemalloc

import numpy as np
import pytest

import vidglean as vg
from footage import THING, draw, finds, finds_anew, scenery, sprite, track
from vidglean.learning.examples import EvenSample
from vidglean.learning.learner import PcaLearner
from vidglean.pipeline.learning import MOST_AT_ONCE, learn_each
from vidglean.progress import unwatched
from vidglean.streams import MOST_THREADS

OTHER_SIDE = sprite(5, (190, 120, 60))


def test_the_check_is_on_frames_held_out_in_time(model):
    assert (model.check.recall, model.check.false_boxes) == (1, 0)
    changeling = vg.learn(*track(lambda t: (THING if t < 20 else OTHER_SIDE,)))
    assert changeling.check.recall < 0.5
    assert finds_anew(changeling, THING)
    assert finds_anew(changeling, OTHER_SIDE)


@pytest.fixture(scope="module")
def turning():
    car = sprite(3, size=(60, 34))
    return car, vg.learn(*track(lambda t: (car, 1, 6 * t), count=60))


@pytest.mark.parametrize("degrees", range(10, 360, 50))
def test_all_views_of_an_object_that_turns(turning, degrees):
    car, model = turning
    assert finds_anew(model, car, 1, degrees)


def test_boxes_of_varying_shape():
    model = vg.learn(*track(lambda t: (THING, np.array([0.6 + t / 40, 1.5 - t / 45]))))
    assert finds_anew(model, THING, np.array([0.65, 1.45]))
    assert finds_anew(model, THING, np.array([1.55, 0.7]))


@pytest.mark.parametrize("side", [12, 18])
def test_small_objects(side):
    assert finds_anew(vg.learn(*track(lambda t: (THING, side / 48))), THING, side / 48)


@pytest.mark.parametrize("wrong", [np.s_[::7], np.s_[-6:]], ids=["scattered", "stuck"])
def test_a_few_wrong_boxes_do_not_spoil_the_model(wrong):
    frames, boxes = track()
    boxes.xywh[wrong] = [(150 - 2 * t, 170, 50, 50) for t in boxes.frame[wrong]]
    model = vg.learn(frames, boxes)
    assert finds_anew(model)
    assert finds(model, scenery(0))


def test_other_instances_are_not_taken_for_scenery():
    frames, boxes = track()
    for frame in frames:
        for x in (60, 160, 260):
            draw(frame, THING, x, 200)
    model = vg.learn(frames, boxes)
    assert finds_anew(model, THING, 1.2, 10)
    assert model.check.false_boxes == pytest.approx(3, abs=0.5)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_one_box_is_enough(method):
    model = vg.learn(*track(count=1), method=method)
    assert model.check.frames == 0
    assert finds_anew(model)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(
    "box", [(0, 0, 320, 240), (5, 5, 1, 1), (0, 100, 320, 2), (-500, -500, 2000, 520)]
)
def test_odd_boxes_give_a_model_that_loads(tmp_path, method, box):
    frames = [scenery(0), np.zeros((240, 320), np.uint8), scenery(1)]
    vg.learn(frames, vg.Detections(range(3), [1] * 3, [box] * 3), method=method).save(
        tmp_path / "m"
    )
    assert len(vg.detect([scenery(2)], vg.Model.load(tmp_path / "m"))) < 200


@pytest.mark.parametrize("method", ["default", "paper"])
def test_an_update_adds_a_look_and_keeps_the_old(method, model, paper_model):
    first = {"default": model, "paper": paper_model}[method]
    both = vg.learn(*track(lambda t: (OTHER_SIDE, 0.7), seed=2), update=first)
    assert (both.label, both.method) == ("thing", method)
    assert not finds_anew(first, OTHER_SIDE, 0.7)
    assert finds_anew(both, OTHER_SIDE, 0.7)
    assert finds_anew(both, THING)


def test_a_learner_holds_no_more_of_a_long_track():
    frame, learner, held = scenery(0), PcaLearner(), []
    tracemalloc.start()
    for count in (256, 2048 - 256):
        for _ in range(count):
            learner.add(frame, (100, 100, 40, 40))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] < 1.1 * held[0]


def test_a_crowd_is_learned_a_few_at_a_time():
    live, most = set(), []

    class Counter(list):
        def add(self, image, box):
            live.add(id(self))
            most.append(len(live))
            self.append(int(image[0, 0, 0]))

        def finish(self):
            live.remove(id(self))
            return self

    seen = {id: list(range(id % 7, id % 7 + 1 + id % 5)) for id in range(1, 501)}
    frame, ids = np.array([(frame, id) for id in seen for frame in seen[id]]).T
    clip = vg.Video([np.full((8, 8), shade, np.uint8) for shade in range(12)])
    boxes = vg.Detections(frame, ids, [(1, 1, 4, 4)] * len(ids))
    learners = {id: Counter() for id in seen}
    assert dict(learn_each(clip, boxes, learners, unwatched)) == seen
    assert MOST_AT_ONCE <= max(most) <= MOST_AT_ONCE + MOST_THREADS
    assert not learners


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "no boxes"),
        ([(0, 1, 9), (0, 2, 9)], {}, "several objects"),
        ([(0, 1, 9)], {"id": 4}, "no box has the id 4"),
        ([(0, 1, 9)], {"start": 1}, "none of the boxes"),
        ([(7, 1, 9)], {}, "only frames 0 to 1"),
        ([(1, 1, 900)], {}, "frame 1: the box .* covers no pixel"),
        ([(0, 1, 9)], {"update": "old.vgm"}, "must be a Model"),
        ([(0, 1, 9)], {"label": "\udcff"}, "valid Unicode"),
        ([(0, 1, 9)], {"label": "cup", "learner": PcaLearner()}, "not for your own"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    frame, id, x = np.reshape(rows, (-1, 3)).T
    boxes = vg.Detections(frame, id, [(left, 9, 30, 30) for left in x])
    with pytest.raises(vg.InputError, match=message):
        vg.learn([scenery(0)] * 2, boxes, **options)


def test_an_update_keeps_the_method(model):
    with pytest.raises(vg.InputError, match="learned by the default method"):
        vg.learn(*track(count=2), update=model, method="paper")


@pytest.mark.parametrize("count", [1, 12, 13, 24, 25, 100])
def test_knowing_a_tracks_length_changes_no_sample(count):
    told, untold = EvenSample(12, expected=count), EvenSample(12)
    for place in range(count):
        for sample in (told, untold):
            sample.offer(place, place.__int__)
    assert told.items == untold.items
