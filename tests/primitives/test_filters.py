import numpy as np
import pytest

from reference import filters as reference
from vidglean.primitives.channels import channels
from vidglean.primitives.correlation import correlate
from vidglean.primitives.flow_errors import flow_errors
from vidglean.primitives.smoothing import smooth


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 9, 3), (23, 1, 1), (21, 37, 3)])
def test_smoothing_solves_the_least_squares_problems(rng, shape):
    guide = (rng.integers(0, 12, shape) + 200 * (rng.random(shape) < 0.03)).astype(np.uint8)
    planes = rng.random((2, *shape[:2]))
    expected = [reference.smooth(guide, plane, 300, 8) for plane in planes]
    assert np.allclose(smooth(guide, planes, 300, 8), expected, atol=1e-3)


@pytest.mark.parametrize("shape", [(4, 4), (7, 30), (9, 5), (43, 86)])
def test_channels_follow_their_definition(rng, shape):
    image = rng.integers(0, 256, (*shape, 3), np.uint8)
    assert np.allclose(channels(image), reference.channels(image), atol=1e-3)


@pytest.mark.parametrize("shape", [(3, 4, 5), (3, 6, 7), (3, 40, 5), (3, 30, 71)])
def test_correlation_is_the_dot_product_of_each_window(rng, shape):
    planes, weights = rng.normal(size=shape), rng.normal(size=(3, 4, 5))
    assert np.allclose(correlate(planes, weights), reference.correlate(planes, weights), atol=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: channels(np.zeros((3, 9, 3), np.uint8)), "at least 4 pixels"),
        (lambda: channels(np.zeros((9, 9, 2), np.uint8)), "three colours"),
        (lambda: correlate(np.zeros((1, 3, 3)), np.zeros((1, 4, 3))), "must fit"),
        (lambda: correlate(np.zeros((2, 3, 3)), np.zeros((1, 3, 3))), "as many planes"),
        (lambda: smooth(np.zeros((3, 4), np.uint8), np.zeros((4, 3)), 1, 1), "do not fit"),
    ],
)
def test_shapes_that_do_not_fit_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("shape", [(3, 3), (9, 14), (6, 141)])
def test_flow_errors_equal_those_of_each_pixel(rng, shape):
    first, second = rng.integers(0, 256, (2, *shape), np.uint8)
    flow = rng.normal(0, 3, (shape[0] // 2, shape[1] // 2, 2)).astype(np.float32)
    expected = reference.flow_errors(first, second, flow)
    np.testing.assert_allclose(flow_errors(first, second, flow), expected, atol=0.01)
