"""The component tree of Najman and Couprie."""

from functools import cached_property
from typing import Literal

from numpy.typing import ArrayLike

from vidglean import _core
from vidglean.arrays import Array, Bools, Floats, Ints
from vidglean.errors import InputError
from vidglean.primitives import hierarchy
from vidglean.primitives.conversion import grey_levels
from vidglean.primitives.mser import mser_options

Polarity = Literal["bright", "dark"]


class ComponentTree:
    """Every connected component of every threshold of an image, nested.

    Each column has a row per node. Children come before their parents, and the last node is the
    root. Columns are read-only; `mean`, `centroid` and `box` are computed on first use.

    Attributes
    ----------
    parent : (n,) int32
        The root is its own parent.
    level : (n,)
        The darkest pixel of a bright node, or the brightest of a dark one.
    area : (n,) int32
        In pixels, with those of all descendants.
    pixel_node : int32, shaped like the image
        The smallest node that holds each pixel.
    """

    def __init__(self, tree: "_core._Tree", shape: tuple[int, ...]) -> None:  # noqa: UP037
        self._tree = tree
        self.parent: Ints = tree.parent
        self.level: Array = tree.level
        self.area: Ints = tree.area
        self.pixel_node: Ints = tree.pixel_node.reshape(shape)

    def __len__(self) -> int:
        return len(self.parent)

    def __repr__(self) -> str:
        return f"<ComponentTree of {len(self)} nodes over {self.pixel_node.shape}>"

    @cached_property
    def mean(self) -> Floats:
        """(n,): the mean grey level."""
        return hierarchy.frozen(self._tree.means())

    @cached_property
    def centroid(self) -> Floats:
        """(n, 2): the mean x and y of the pixels' indices. A volume has x, y, z."""
        return hierarchy.frozen(self._tree.centroids()[:, : self.pixel_node.ndim])

    @cached_property
    def box(self) -> Ints:
        """(n, 4): x, y, w, h. A volume has x, y, z, w, h, d."""
        return hierarchy.frozen(hierarchy.boxes(self._tree, self.pixel_node.ndim))

    def stability(self, delta: float = 5) -> Floats:
        """(n,): the change in area from `delta` levels inside a node to `delta` outside it.

        This is equation 4 of Roth, Donoser and Bischof, as a share of the node's area: 0 is the
        most stable. The middle threshold is halfway from the node's level to its parent's. Where
        the node splits further in, its largest piece counts.
        """
        return self._tree.stability(delta)

    def stable_nodes(
        self,
        delta: float = 5,
        min_area: int = 60,
        max_area: int = 14400,
        *,
        max_variation: float = 0.2,
        min_diversity: float = 0,
    ) -> Ints:
        """The nodes that `mser` would choose from this tree."""
        options = mser_options(delta, min_area, max_area, max_variation, min_diversity)
        return _core.tree_mser(self._tree, options).node.copy()

    def mask(self, node: int) -> Bools:
        """The node's pixels, shaped like the image."""
        node = hierarchy.place(node, len(self))
        return hierarchy.mask(self._tree, node, self.box[node], self.pixel_node.shape)


def component_tree(
    image: ArrayLike, polarity: Polarity = "bright", connectivity: int | None = None
) -> ComponentTree:
    """Build the max-tree or min-tree of an image or volume, in quasi-linear time.

    Parameters
    ----------
    image : (height, width) or (depth, height, width)
        uint8, uint16 or float32, or any type whose values fit one of them exactly.
    polarity
        "bright" nests the components of ``image >= level``; "dark" those of ``image <= level``.
    connectivity
        4 (the default) or 8 in an image; 6 (the default) or 26 in a volume.

    Examples
    --------
    >>> tree = component_tree([[0, 7, 0, 9, 5]])
    >>> tree.level.tolist(), tree.area.tolist(), tree.parent.tolist()
    ([9, 7, 5, 0], [1, 1, 2, 5], [2, 3, 3, 3])
    """
    if polarity not in ("bright", "dark"):
        raise InputError(f"polarity must be 'bright' or 'dark', not {polarity!r}")
    levels, connectivity = grey_levels(image, connectivity)
    tree = _core.component_tree(levels, polarity == "bright", connectivity)
    return ComponentTree(tree, levels.shape)
