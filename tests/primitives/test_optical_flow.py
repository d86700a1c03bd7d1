import numpy as np
import pytest

from scenes import paste, red, shifted, texture
from vidglean.primitives.optical_flow import optical_flow


@pytest.mark.parametrize("shift", [(0, 0), (0.3, -0.6), (-4.5, 2), (11, -7)])
def test_a_shift_is_found_to_a_fraction_of_a_pixel(shift):
    ground = texture(0, (300, 200))[..., 0]
    first, second = (shifted(ground, x - 30, y - 30, (215, 121)) for x, y in ((0, 0), shift))
    errors = np.linalg.norm(optical_flow(first, second) - shift, axis=2)
    assert np.quantile(errors[16:-16, 16:-16], 0.95) < 0.15


def test_an_object_and_its_ground_each_keep_their_motion():
    first, second = texture(0, (200, 120)), texture(0, (200, 120))
    paste(first, red((60, 60)), 50, 30)
    paste(second, red((60, 60)), 53, 32)
    flow = optical_flow(first[..., 2], second[..., 2])
    assert np.abs(flow[42:78, 62:98] - (3, 2)).max() < 0.3
    assert np.abs(flow[:, 130:]).max() < 0.1


def test_plain_images_do_not_move():
    plain = np.full((30, 40), 7, np.uint8)
    assert not optical_flow(plain, plain).any()


def test_sizes_must_agree():
    with pytest.raises(ValueError, match="size"):
        optical_flow(np.zeros((30, 40), np.uint8), np.zeros((30, 41), np.uint8))
