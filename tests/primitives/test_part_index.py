from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

import vidglean as vg
from reference import part_index as reference

NEW, AMBIGUOUS = vg.PartIndex.NEW, vg.PartIndex.AMBIGUOUS


def at(*coordinates):
    return [*coordinates] + [0] * (128 - len(coordinates))


def match(stored, part_ids, queries, **options):
    index = vg.PartIndex()
    index.add(stored, part_ids)
    return index.match(queries, **options).tolist()


def test_sift_of_a_turning_scene_matches_as_brute_force_does(rng):
    scene = cv2.GaussianBlur(rng.random((150, 150)), (0, 0), 2)
    scene = cv2.normalize(scene, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    index, stored, ids, outcomes = vg.PartIndex(), np.empty((0, 128), np.uint8), [], set()
    for step in range(12):
        turn = cv2.getRotationMatrix2D((40, 40), 7 * step, 1 + 0.04 * step)
        image = cv2.warpAffine(scene, turn, scene.shape)
        queries = cv2.SIFT.create().detectAndCompute(image, None)[1].astype(np.uint8)
        answers = index.match(queries, threads=1 + step % 3)
        if ids:
            assert np.array_equal(answers, reference.match(stored, np.array(ids), queries))
        outcomes |= set(np.minimum(answers, 0))
        parts = np.where(answers >= 0, answers, len(ids) + np.arange(len(queries)))
        index.add(queries, parts)
        stored, ids = np.vstack([stored, queries]), ids + parts.tolist()
    assert outcomes == {0, NEW, AMBIGUOUS}
    assert len(index) == len(stored) > 2048


@pytest.mark.parametrize("dimensions", [3, 8, 20, 128])
@pytest.mark.parametrize("size", [1, 17, 64, 300])
def test_bytes_unlike_sift_match_as_brute_force_does(rng, dimensions, size):
    # With few dimensions the sketches lose nothing, so any fault in their bounds shows.
    stored = np.zeros((size, 128), np.uint8)
    stored[:, :dimensions] = rng.choice([0, 255, 120], (size, dimensions))
    ids = rng.integers(0, size // 2 + 1, size) * 10**12
    queries = stored[rng.integers(0, size, 41)].astype(float)
    queries[:, :dimensions] += (
        rng.normal(size=(41, dimensions)) * rng.uniform(0, 600, (41, 1)) / dimensions**0.5
    )
    queries = queries.clip(0, 255).astype(np.uint8)
    assert match(stored, ids, queries) == reference.match(stored, ids, queries).tolist()


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        (at(180, 239), 5),
        (at(180, 240), AMBIGUOUS),
        (at(250, 200, 100, 100), AMBIGUOUS),
        (at(250, 200, 100, 100, 1), NEW),
    ],
)
def test_distances_at_the_thresholds(query, answer):
    assert match([at()], [5], [query]) == [answer]


def test_both_ratio_tests_at_the_threshold():
    assert match([at(), at(170)], [1, 2], [at(70)]) == [AMBIGUOUS]
    assert match([at(), at(171)], [1, 2], [at(70)]) == [1]
    assert match([at(), at(170)], [1, 1], [at(70)]) == [1]
    assert match([at()], [1], [at(70), at(0, 100)]) == [AMBIGUOUS, AMBIGUOUS]
    assert match([at()], [1], [at(70), at(0, 101)]) == [1, AMBIGUOUS]
    assert match([at()], [1], [at(), at()]) == [AMBIGUOUS, AMBIGUOUS]


def test_nothing_stored_or_nothing_asked():
    assert match([], [], [at()]) == [NEW]
    assert match([at()], [0], np.empty((0, 128), np.uint8)) == []


def test_threads_may_share_an_index(rng):
    index, batches = vg.PartIndex(), rng.integers(0, 256, (16, 50, 128), np.uint8)

    def add_and_match(number):
        index.add(batches[number], 50 * number + np.arange(50))
        return index.match(batches[number])

    with ThreadPoolExecutor(4) as pool:
        assert np.concatenate(list(pool.map(add_and_match, range(16)))).tolist() == [*range(800)]


@pytest.mark.parametrize(
    ("descriptors", "ids", "message"),
    [
        (np.zeros((1, 64)), [0], "shape"),
        ([at(0.5)], [0], "whole numbers"),
        ([at(256)], [0], "uint8"),
        ([at()], [-1], "negative"),
        ([at()], [0, 1], "one part id"),
    ],
)
def test_bad_input_adds_nothing(descriptors, ids, message):
    index = vg.PartIndex()
    with pytest.raises(ValueError, match=message):
        index.add(descriptors, ids)
    assert len(index) == 0
