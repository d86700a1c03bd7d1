"""The component tree by its definition: flood fill at every threshold."""

import itertools

import numpy as np


def components(mask, connectivity):
    steps = [s for s in itertools.product((-1, 0, 1), repeat=mask.ndim) if any(s)]
    if connectivity in (4, 6):
        steps = [s for s in steps if np.abs(s).sum() == 1]
    left = set(pixels(mask))
    while left:
        found = [left.pop()]
        for pixel in found:
            for step in steps:
                neighbour = tuple(p + s for p, s in zip(pixel, step, strict=True))
                if neighbour in left:
                    left.remove(neighbour)
                    found.append(neighbour)
        yield frozenset(found)


def pixels(mask):
    return frozenset(map(tuple, np.argwhere(mask).tolist()))


class Tree:
    def __init__(self, image, polarity, connectivity):
        self.height = image.astype(float) * (1 if polarity == "bright" else -1)
        self.connectivity = connectivity
        self.regions = {region for level in np.unique(self.height) for region in self.at(level)}

    def at(self, threshold):
        return list(components(self.height >= threshold, self.connectivity))

    def level(self, region):
        return min(self.height[pixel] for pixel in region)

    def parent(self, region):
        return min((other for other in self.regions if other > region), key=len, default=region)

    def stability(self, region, delta):
        middle = (self.level(region) + self.level(self.parent(region))) / 2
        outer = next(other for other in self.at(middle - delta) if other >= region)
        inner = max((len(other) for other in self.at(middle + delta) if other <= region), default=0)
        return (len(outer) - inner) / len(region)

    def stable_regions(self, delta):
        stability = {region: self.stability(region, delta) for region in self.regions}
        stable = set()
        for region in self.regions:
            parent = self.parent(region)
            inside = [(-len(other), stability[other]) for other in self.regions if other < region]
            _, of_largest_child = min(inside, default=(0, np.inf))
            if parent != region and stability[parent] >= stability[region] < of_largest_child:
                stable.add(region)
        return stable
