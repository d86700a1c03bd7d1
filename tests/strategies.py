"""Small images with many ties, and the ways to build a tree of them."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

LEVELS = {
    np.uint8: [0, 1, 2, 3, 4, 6, 9, 14, 255],
    np.uint16: [0, 1, 2, 3, 5, 9, 256, 258, 65535],
    np.float32: [-1e9, -2.5, -0.0, 0.0, 0.25, 1, 2, 3.5, 8],
}


@st.composite
def tree_inputs(draw):
    connectivity = draw(st.sampled_from([4, 8, 6, 26]))
    ndim, side = (2, 7) if connectivity in (4, 8) else (3, 4)
    shape = draw(array_shapes(min_dims=ndim, max_dims=ndim, max_side=side))
    dtype = draw(st.sampled_from(list(LEVELS)))
    image = draw(arrays(dtype, shape, elements=st.sampled_from(LEVELS[dtype]), fill=st.nothing()))
    return image, draw(st.sampled_from(["bright", "dark"])), connectivity
