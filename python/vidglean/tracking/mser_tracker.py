"""The paper's tracker (section 2.1): follow the tree node that is most like the last one."""

import numpy as np

from vidglean.arrays import Floats, Image
from vidglean.data import boxes
from vidglean.data.masks import reframed
from vidglean.tracking.estimate import Estimate
from vidglean.tracking.regions import CORE, Candidates

LEVELS_PER_SIGMA = 32
"""Mahalanobis distances are rounded to 256 levels, which reach 8 sigma."""
COLOUR_NOISE = 4
"""A variance added to each colour. It keeps the Gaussian of a grey or flat object invertible."""
DELTA = 5
REGION_OF_INTEREST = 2.5
"""Its sides, in those of the first box."""
STABILITY_UNIT = 10
"""Large, so that stability only decides between regions that are otherwise alike."""


class ColourOrder:
    """Orders colours by their Mahalanobis distance from the object's, which comes out dark."""

    def __init__(self, patch: Image) -> None:
        colours = patch.reshape(-1, 3).astype(float)
        covariance = np.cov(colours.T, bias=True) + COLOUR_NOISE * np.eye(3)
        self._mean = colours.mean(0).astype(np.float32)
        self._whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float32)

    def __call__(self, image: Image) -> Image:
        white = (image - self._mean) @ self._whitening
        distance = np.sqrt(np.einsum("yxc,yxc->yx", white, white))
        levels: Image = np.minimum(LEVELS_PER_SIGMA * distance, 255).round().astype(np.uint8)
        return levels


class MserTracker:
    def __init__(self, image: Image, box: Floats) -> None:
        core = boxes.around(boxes.centres(box), np.maximum(CORE * box[2:], 2))
        self._order = ColourOrder(image[boxes.pixel_window(core, boxes.size_of(image))])
        self._extent = REGION_OF_INTEREST * box[2:] + 2
        regions = self._regions(image, box)
        tree = regions.tree
        stable = tree.stable_nodes(
            DELTA, 1, int(tree.area[-1]), max_variation=np.inf, min_diversity=0
        )
        # A flat box has no stable region but the whole.
        node = int(stable[tree.area[stable].argmax()]) if len(stable) else len(tree) - 1
        self._features = _features(regions)[node]
        self.first = Estimate(box, 1.0, reframed(regions.mask(node), regions.box[node], box))

    def update(self, image: Image) -> Estimate:
        regions = self._regions(image, boxes.around(self._features[2:4], self._extent))
        features = _features(regions)
        distances = np.linalg.norm((features - self._features) * _weights(self._features), axis=1)
        node = int(distances.argmin())
        self._features = features[node]
        return Estimate(regions.box[node], 1 / (1 + float(distances[node])), regions.mask(node))

    def _regions(self, image: Image, box: Floats) -> Candidates:
        rows, columns = boxes.pixel_window(box, boxes.size_of(image))
        levels = self._order(image[rows, columns])
        return Candidates(
            levels, np.array([columns.start, rows.start, *boxes.size_of(levels)], float)
        )


def _features(regions: Candidates) -> Floats:
    """Mean grey, size, centre of mass, width and height, and stability."""
    tree = regions.tree
    return np.column_stack(
        [tree.mean, regions.area, regions.centroid, regions.box[:, 2:], tree.stability(DELTA)]
    )


def _weights(features: Floats) -> Floats:
    """Each feature is measured against the region itself, so no weight depends on resolution."""
    _, area, _, _, width, height, _ = features
    side = np.sqrt(width * height)
    weights: Floats = np.reciprocal(
        [2 * LEVELS_PER_SIGMA, area, side, side, width, height, STABILITY_UNIT]
    )
    return weights
