import cv2
import higra
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vidglean as vg
from reference import component_tree as reference
from strategies import tree_inputs


def regions_of(tree):
    return [reference.pixels(tree.mask(node)) for node in range(len(tree))]


@given(tree_inputs())
def test_tree_and_features_follow_the_definition(inputs):
    image = inputs[0]
    tree, expected = vg.component_tree(*inputs), reference.Tree(*inputs)
    regions = regions_of(tree)
    assert len(regions) == len(expected.regions)
    assert set(regions) == expected.regions
    for node, region in enumerate(regions):
        points = np.array(list(region))[:, ::-1]
        assert regions[tree.parent[node]] == expected.parent(region)
        assert abs(tree.level[node]) == abs(expected.level(region))
        assert tree.area[node] == len(region)
        assert tree.mean[node] == pytest.approx(image[tree.mask(node)].mean(dtype=float))
        assert tree.centroid[node] == pytest.approx(points.mean(0))
        assert tree.box[node].tolist() == [*points.min(0), *np.ptp(points, axis=0) + 1]
    for pixel, node in np.ndenumerate(tree.pixel_node):
        assert regions[node] == min((region for region in regions if pixel in region), key=len)


@given(tree_inputs(), st.sampled_from([0.5, 1, 2, 5]))
def test_stability_follows_the_definition(inputs, delta):
    tree, expected = vg.component_tree(*inputs), reference.Tree(*inputs)
    wanted = [expected.stability(region, delta) for region in regions_of(tree)]
    assert tree.stability(delta).tolist() == wanted


@pytest.mark.parametrize(
    ("shape", "connectivity"),
    [((700, 601), 4), ((700, 601), 8), ((150, 50, 55), 6), ((150, 50, 55), 26)],
)
@pytest.mark.parametrize(("blur", "levels"), [(0.3, 3), (1, 256), (9, 256)])
def test_strips_give_the_tree_of_the_whole_image(rng, shape, connectivity, blur, levels):
    noise = cv2.GaussianBlur(rng.random(shape).reshape(-1, shape[-1]), (0, 0), blur)
    image = cv2.normalize(noise, None, 0, levels - 1, cv2.NORM_MINMAX, cv2.CV_8U).reshape(shape)
    tree = vg.component_tree(image, "dark", connectivity)
    whole = vg.component_tree(image.astype(np.uint16), "dark", connectivity)  # Never in strips.
    to_whole = np.zeros(len(tree), int)
    to_whole[tree.pixel_node] = whole.pixel_node
    assert len(tree) == len(whole)
    assert (tree.parent[:-1] > np.arange(len(tree) - 1)).all()
    assert np.array_equal(to_whole[tree.pixel_node], whole.pixel_node)
    assert np.array_equal(to_whole[tree.parent], whole.parent[to_whole])
    assert np.array_equal(tree.level, whole.level[to_whole])
    assert np.array_equal(tree.area, whole.area[to_whole])
    assert np.array_equal(tree.stability(3), whole.stability(3)[to_whole])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("polarity", ["bright", "dark"])
@pytest.mark.parametrize(
    ("shape", "connectivity"),
    [
        ((97, 131), 4),
        ((97, 131), 8),
        ((3, 2500), 4),
        ((2500, 2), 8),
        ((9, 20, 31), 6),
        ((9, 20, 31), 26),
    ],
)
def test_agrees_with_higra(rng, shape, connectivity, polarity, dtype):
    noise = cv2.GaussianBlur(rng.random(shape).reshape(-1, shape[-1]), (0, 0), 1).reshape(shape)
    image = (noise * (60 if dtype is np.uint8 else 9000)).astype(dtype)
    steps = np.indices((3,) * len(shape)).reshape(len(shape), -1).T - 1
    lengths = np.abs(steps).sum(1)
    steps = steps[lengths == 1 if connectivity in (4, 6) else lengths > 0]
    build = higra.component_tree_max_tree if polarity == "bright" else higra.component_tree_min_tree
    theirs, levels = build(higra.get_nd_regular_graph(shape, steps), image)
    their_node = theirs.parents()[: image.size]

    tree = vg.component_tree(image, polarity, connectivity)
    to_theirs = np.zeros(len(tree), int)
    to_theirs[tree.pixel_node.ravel()] = their_node
    assert len(tree) == theirs.num_vertices() - image.size
    assert np.array_equal(to_theirs[tree.pixel_node.ravel()], their_node)
    assert np.array_equal(to_theirs[tree.parent], theirs.parents()[to_theirs])
    assert np.array_equal(tree.level, levels[to_theirs])
    assert np.array_equal(tree.area, higra.attribute_area(theirs)[to_theirs])


def test_a_tree_a_million_deep_needs_no_recursion():
    tree = vg.component_tree(np.arange(10**6, dtype=np.float32).reshape(1000, 1000))
    assert np.array_equal(tree.area, np.arange(1, 10**6 + 1))
    assert tree.stability(10**5)[500_000] == 200_000 / 500_001


def test_infinities_are_levels():
    tree = vg.component_tree(np.float32([[np.inf, -np.inf, 1]]))
    assert tree.level.tolist() == [np.inf, 1, -np.inf]
    assert tree.stability(1)[:2].tolist() == [0, 0]


@pytest.mark.parametrize(
    "view",
    [
        lambda image: image[::2, 1::3],
        lambda image: image[::-1, ::-1],
        lambda image: image.T,
        lambda image: image.astype(">u2"),
        lambda image: image.astype(">f4"),
        lambda image: np.broadcast_to(image[0], (5, 12)),
        lambda image: np.frombuffer(b"\0" + image.tobytes(), np.uint16, offset=1).reshape(9, 12),
        lambda image: image.astype(np.int64) - 150,
        lambda image: image / 4,
        lambda image: image.astype(np.float16),
        lambda image: image > 100,
        lambda image: image.tolist(),
    ],
)
def test_any_array_gives_the_right_answer(rng, view):
    image = view(rng.integers(0, 300, (9, 12), np.uint16))
    tree = vg.component_tree(image)
    assert np.array_equal(tree.level[tree.pixel_node], image)
    assert set(regions_of(tree)) == reference.Tree(np.array(image), "bright", 4).regions


@pytest.mark.parametrize(
    ("image", "options", "message"),
    [
        (np.zeros(5), {}, "2 dimensions"),
        (np.zeros((0, 5)), {}, "not 0"),
        (np.zeros((8, 8, 3), np.uint8), {}, "colour image"),
        (np.zeros((8, 8)), {"connectivity": 6}, "4 or 8"),
        (np.zeros((8, 8, 8)), {"connectivity": 4}, "6 or 26"),
        (np.zeros((8, 8)), {"polarity": "up"}, "polarity"),
        (np.float32([[1, np.nan]]), {}, "NaN"),
        (np.ma.masked_equal([[1, 2]], 2), {}, "masked"),
        (np.array([[0.1]]), {}, "float64"),
        (np.array([[2**24 + 1]]), {}, "int64"),
        (np.array([[2**62 + 1]]), {}, "int64"),
        (np.array([[1j]]), {}, "complex128"),
        (np.broadcast_to(np.uint8(0), (2**20, 2**20)), {}, "536,870,912"),
    ],
)
def test_bad_input_is_refused_by_name(image, options, message):
    with pytest.raises(ValueError, match=message):
        vg.component_tree(image, **options)


def test_columns_outlive_the_tree_and_cannot_change():
    parent = vg.component_tree([[3, 1, 2]]).parent
    assert parent.tolist() == [2, 2, 2]
    with pytest.raises(ValueError, match="read-only"):
        parent[0] = 99


def test_an_unknown_node_is_an_index_error():
    with pytest.raises(IndexError, match="no region 1 among 1"):
        vg.component_tree([[0]]).mask(1)
