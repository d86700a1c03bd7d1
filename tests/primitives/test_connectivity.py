import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vidglean as vg
from reference import connectivity as reference
from vidglean.primitives.connectivity import connected_components

edges_of_six = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8)


@given(edges_of_six, st.integers(0, 6), st.data())
def test_estimates_are_near_the_exact_probabilities(edges, hops, data):
    probabilities = [data.draw(st.floats(0, 1)) for _ in edges]
    exact = reference.connection_probability(6, edges, probabilities, hops)
    estimate = vg.connection_probability(6, edges, probabilities, 20_000, hops)
    assert np.abs(estimate - exact).max() < 5 * 0.5 / np.sqrt(20_000)


@pytest.mark.parametrize("samples", [1, 63, 1024, 1025])
def test_certain_edges_give_exact_answers(rng, samples):
    edges, present = rng.integers(0, 90, (150, 2)), rng.random(150) < 0.8
    estimate = vg.connection_probability(90, edges, present, samples, hops=4)
    assert np.array_equal(estimate, reference.within_hops(90, edges[present], 4))


def test_the_seed_alone_fixes_the_result(rng):
    graph = 40, rng.integers(0, 40, (80, 2)), rng.random(80)
    first = vg.connection_probability(*graph, seed=3)
    assert np.array_equal(first, vg.connection_probability(*graph, seed=3, threads=3))
    assert not np.array_equal(first, vg.connection_probability(*graph, seed=4))


@given(edges_of_six)
def test_components_are_named_by_their_lowest_vertex(edges):
    assert np.array_equal(
        connected_components(6, edges), reference.within_hops(6, edges, 6).argmax(1)
    )


def test_an_empty_graph():
    assert vg.connection_probability(0, [], []).shape == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((2, [(0, 2)], [0.5]), "vertex outside"),
        ((2, [(0, 1)], [np.nan]), "from 0 to 1"),
        ((2, [(0, 1)], [0.5, 0.5]), "one probability"),
        ((2, [(0, 1, 1)], [0.5]), "shape"),
        ((2, [(0, 1)], [0.5], 0), "samples"),
        ((10**6, [], []), "16384"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        vg.connection_probability(*arguments)
