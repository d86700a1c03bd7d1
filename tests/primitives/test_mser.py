import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vidglean as vg
from reference import component_tree as reference
from strategies import tree_inputs

UNFILTERED = {"max_variation": np.inf, "min_diversity": 0}


@pytest.fixture
def blobs(rng):
    noise = cv2.GaussianBlur(rng.standard_normal((120, 160)), (0, 0), 3)
    return (127 + 127 * np.tanh(12 * noise)).astype(np.uint8)


@given(tree_inputs(), st.sampled_from([1, 2, 5]), st.integers(0, 5), st.integers(5, 50))
def test_regions_are_the_local_minima_of_stability(inputs, delta, min_area, max_area):
    image, polarity, connectivity = inputs
    regions = vg.mser(image, delta, min_area, max_area, connectivity=connectivity, **UNFILTERED)
    side = np.flatnonzero(regions.bright == (polarity == "bright"))
    expected = reference.Tree(*inputs).stable_regions(delta)
    assert {reference.pixels(regions.mask(i)) for i in side} == {
        region for region in expected if min_area <= len(region) <= max_area
    }


@given(tree_inputs())
def test_every_region_is_extremal(inputs):
    image, _, connectivity = inputs
    regions = vg.mser(image, 1, 1, connectivity=connectivity, max_variation=9)
    for i, level in enumerate(regions.level):
        thresholded = image >= level if regions.bright[i] else image <= level
        assert reference.pixels(regions.mask(i)) in reference.components(thresholded, connectivity)


def test_columns_describe_the_masks(blobs):
    regions = vg.mser(blobs, min_area=20)
    masks = [regions.mask(i) for i in range(len(regions))]
    assert regions.bright.any()
    assert (regions.parent[~regions.bright] >= 0).any()
    for i, mask in enumerate(masks):
        points = np.argwhere(mask)[:, ::-1]
        assert sorted(regions.pixels(i).tolist()) == sorted(points.tolist())
        assert regions.area[i] == len(points)
        assert tuple(regions.box[i]) == cv2.boundingRect(mask.view(np.uint8))
        assert np.allclose(regions.centroid[i], points.mean(0))
        assert np.allclose(regions.covariance[i], np.cov(points.T, bias=True))
        around = [
            j
            for j, other in enumerate(masks)
            if j != i and regions.bright[j] == regions.bright[i] and other[mask].all()
        ]
        assert regions.parent[i] == min(around, key=regions.area.__getitem__, default=-1)


def test_filters_hold(blobs):
    regions = vg.mser(blobs, 2, 20, max_variation=0.1, min_diversity=0.3)
    nested = regions.parent >= 0
    assert 0 < len(regions) < len(vg.mser(blobs, 2, 20, **UNFILTERED))
    assert (regions.stability <= 0.1).all()
    assert (regions.area[nested] <= 0.7 * regions.area[regions.parent[nested]]).all()


def test_an_ellipse_is_recovered():
    image = cv2.ellipse(np.zeros((100, 120), np.uint8), ((60, 50), (80, 30), 25), 200, -1)
    regions = vg.mser(image, max_area=5000)
    assert regions.ellipse.tolist() == [pytest.approx([60, 50, 80, 30, 25], abs=1.5)]
    (keypoint,) = regions.keypoints()
    assert (*keypoint.pt, keypoint.size) == pytest.approx((60, 50, 49), abs=1.5)


def test_a_region_on_the_border_is_kept():
    image = np.full((50, 50), 200, np.uint8)
    image[:10, :12] = 20
    assert vg.mser(image, max_area=500).box.tolist() == [[0, 0, 12, 10]]


def test_threads_change_nothing(blobs):
    assert np.array_equal(vg.mser(blobs).box, vg.mser(blobs, threads=2).box)


def test_a_tree_chooses_the_same_nodes(blobs):
    tree, regions = vg.component_tree(blobs, "dark"), vg.mser(blobs)
    assert np.array_equal(tree.box[tree.stable_nodes()], regions.box[~regions.bright])


def test_a_flat_image_has_none():
    regions = vg.mser(np.zeros((20, 20), np.uint8))
    assert (regions.box.shape, regions.ellipse.shape, regions.keypoints()) == ((0, 4), (0, 5), [])


@pytest.mark.parametrize(
    "option",
    [{"delta": 0}, {"min_area": -1}, {"max_area": 5}, {"min_diversity": 2}, {"threads": 0}],
)
def test_a_bad_option_is_named(blobs, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        vg.mser(blobs, **option)
