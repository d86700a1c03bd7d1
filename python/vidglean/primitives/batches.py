"""Trees and regions of many images, on several threads."""

import copy
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from vidglean.primitives.component_tree import ComponentTree, component_tree
from vidglean.primitives.conversion import integer
from vidglean.primitives.mser import Regions, mser


def component_trees(
    images: Iterable[ArrayLike], *, threads: int = 1, **options: Any
) -> list[ComponentTree]:
    """`component_tree` of each image, with its keyword `options`. Sizes and types may differ.

    Examples
    --------
    >>> [len(tree) for tree in component_trees([[[1, 2]], [[3, 3]]], threads=2)]
    [2, 1]
    """
    return _map(partial(component_tree, **options), images, threads)


def mser_batch(images: Iterable[ArrayLike], *, threads: int = 1, **options: Any) -> list[Regions]:
    """`mser` of each image, with its keyword `options`. Sizes and types may differ."""
    return _map(partial(mser, **options), images, threads)


def _map[Result](
    call: Callable[[ArrayLike], Result], images: Iterable[ArrayLike], threads: int
) -> list[Result]:
    if integer("threads", threads, 1) == 1:
        return [call(image) for image in images]
    with ThreadPoolExecutor(threads) as pool:
        # Copies, since a reader may yield the same buffer again with the next frame in it.
        return list(pool.map(call, map(copy.copy, images)))
