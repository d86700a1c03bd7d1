import numpy as np
import pytest

import vidglean as vg
from reference import cooccurrence as reference


@pytest.mark.parametrize("tolerance", [0.25, None])
@pytest.mark.parametrize("extent", [(100, 100), (600, 1), (1, 1)])
def test_counts_equal_those_over_all_pairs(rng, tolerance, extent):
    rest = np.column_stack(
        [rng.random((40, 2)) * extent, rng.lognormal(1, 0.6, 40), rng.uniform(0, 6, 40)]
    )
    frames = []
    for _ in range(8):
        keypoints = rest + rng.normal(size=(40, 4)) * [1, 1, 0, 0.2]
        keypoints[:3, :2] += rng.normal(size=(3, 2)) * 50
        frames.append({7 * i: np.float32(keypoints[i]) for i in rng.permutation(40)[:30].tolist()})
    standing, pairs = reference.count(frames, 5, tolerance)

    counter = vg.CooccurrenceCounter(5, tolerance)
    for frame, expected in zip(frames, standing, strict=True):
        stands = counter.observe(list(frame), list(frame.values()))
        assert set(np.array(list(frame))[stands]) == expected
    assert np.column_stack(counter.pairs()).tolist() == pairs
    assert (sum(map(len, standing)) < 8 * 30) == (tolerance is not None)


def test_a_pair_may_turn_and_grow_but_not_bend():
    counter = vg.CooccurrenceCounter()
    quarter = np.pi / 2
    assert counter.observe([1, 2], [[0, 0, 2, 0], [8, 0, 2, 0]]).all()
    assert counter.observe([1, 2], [[50, 50, 4, quarter], [50, 66, 4, quarter]]).all()
    assert not counter.observe([1, 2], [[0, 0, 2, 0], [8, 0, 2, quarter]]).any()
    assert counter.observe([], []).size == 0
    assert np.column_stack(counter.pairs()).tolist() == [[1, 2, 2, 2, 2]]


@pytest.mark.parametrize(
    ("ids", "keypoints", "message"),
    [
        ([1, 1], np.ones((2, 4)), "twice"),
        ([1], [[0, 0, 0, 0]], "positive scale"),
        ([1], [[np.nan, 0, 1, 0]], "finite"),
        ([1], [[0, 0, 1]], "shape"),
        ([1, 2], np.ones((1, 4)), "one part id"),
    ],
)
def test_bad_input_is_named(ids, keypoints, message):
    with pytest.raises(ValueError, match=message):
        vg.CooccurrenceCounter().observe(ids, keypoints)
