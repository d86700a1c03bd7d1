"""The default model: an eigenspace of whitened channels, judged by the angle to its views."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vidglean.arrays import Floats, Ints
from vidglean.learning.appearance import Appearance, Criterion
from vidglean.learning.clusters import cluster, nearest
from vidglean.learning.eigenspace import Eigenspace
from vidglean.learning.examples import spread
from vidglean.learning.features import Level
from vidglean.learning.palette import palettes, resemblance, unit
from vidglean.learning.samples import Samples
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Window, Windows

VECTORS = 20
BATCH = 64
"""Samples that one step of incremental PCA takes."""
VIEWS = 64
PALETTES = 32
MOST_ASPECTS = 4
ASPECT_LIKENESS = 0.6
"""Aspects are added until views have this mean cosine to their own."""
SHRINKAGE = 0.4
"""A view is drawn this far towards its aspect, since part of what sets it apart is chance."""
SOFTNESS = 0.02
"""Views within about this cosine of the best share in the fit, so a lone match counts less."""
COLOUR_WEIGHT = 0.4
"""The power of the palettes' resemblance, in a fit."""
COLOUR_FLOOR = 0.1
PART_POWER = 0.6
"""The power of a part's share of the window, in its fit. At 0.5, chance favours no part."""
COVER_EDGES = (-0.22, -0.01)
"""From the middle of a window, in its sides: covers of about a quarter and of half."""


@dataclass(frozen=True)
class WhiteAppearance(Appearance):
    """The eigenspace is of white vectors of unit length. Its views are clusters of the samples."""

    whitening: Whitening
    aspects: Floats
    """(a, k): the coefficients of a few broad clusters of views, which the dense search slides."""
    palettes: Floats

    CRITERIA = (
        Criterion("angle", robust=True, grey=False),
        Criterion("angle", robust=True, grey=True),
    )

    @classmethod
    def fit(cls, window: Window, whitening: Whitening, samples: Samples) -> Self:
        vectors = unit(whitening(samples.windows))
        eigenspace = _absorb(Eigenspace.fit(vectors[:BATCH], VECTORS), vectors[BATCH:])
        views, extents = _summarise(eigenspace.project(vectors), samples.extents)
        colours = palettes_of(window, samples.windows.rows(spread(len(vectors), PALETTES)))
        return cls(
            window, eigenspace, views, extents, whitening, _aspects(eigenspace, views), colours
        )

    def refitted(self, samples: Samples) -> Self:
        return self.fit(self.window, self.whitening, samples)

    def updated(self, samples: Samples) -> Self:
        new = self.refitted(samples)
        eigenspace = _absorb(self.eigenspace, unit(self.whitening(samples.windows)))
        known = np.vstack([each.eigenspace.reconstruct(each.views) for each in (self, new)])
        views, extents = _summarise(
            eigenspace.project(known), np.vstack([self.extents, new.extents])
        )
        colours = np.concatenate([self.palettes, new.palettes])
        colours = np.tensordot(cluster(unit(colours), PALETTES), colours, 1)
        aspects = _aspects(eigenspace, views)
        return type(self)(self.window, eigenspace, views, extents, self.whitening, aspects, colours)

    def rate(self, level: Level, criterion: Criterion) -> Floats:
        return self.window.respond(level, *self._filters[criterion.grey])

    def compare(self, windows: Windows, criterion: Criterion) -> tuple[Floats, Ints]:
        """Robustly, a window is also projected from parts of its cells, and the best part wins."""
        count = None if criterion.robust else 1
        parts, templates = self._parts[:count], self._templates[:count]
        by_cell = np.ascontiguousarray(self.whitening(windows, criterion.grey).transpose(2, 0, 1))
        cosines = np.tensordot(parts, by_cell @ self._axes, 1) @ templates
        cosines /= np.sqrt(parts @ np.vecdot(by_cell, by_cell) + 1e-12)[..., None]

        part = cosines.max(2).argmax(0)
        cosines = cosines[part, np.arange(len(part))]
        best = cosines.max(1)
        shape = best + SOFTNESS * np.log(np.exp((cosines - best[:, None]) / SOFTNESS).mean(1))
        colours = palettes_of(self.window, windows, parts[part])
        colour = resemblance(colours, self.palettes, criterion.grey).max(1).clip(COLOUR_FLOOR)
        return shape * colour**COLOUR_WEIGHT, cosines.argmax(1)

    @cached_property
    def _filters(self) -> list[tuple[Floats, Floats]]:
        templates = unit(self.eigenspace.reconstruct(self.aspects))
        return [self.whitening.as_filters(templates, grey) for grey in (False, True)]

    @cached_property
    def _parts(self) -> Floats:
        """(parts, cells): the whole window, and what a cover from any side leaves of it."""
        x, y = (self.window.offsets / (self.window.width, self.window.height)).T
        left = [along > edge for edge in COVER_EDGES for along in (x, -x, y, -y)]
        return np.array([np.ones_like(x), *left], np.float32)

    @cached_property
    def _axes(self) -> Floats:
        """(cells, channels, 1 + k): the mean and the eigenvectors."""
        rows = np.vstack([self.eigenspace.mean, self.eigenspace.basis])
        return np.ascontiguousarray(rows.reshape(len(rows), self.window.features.planes, -1).T)

    @cached_property
    def _templates(self) -> Floats:
        """(parts, 1 + k, views): the views as mixes of `_axes`, scaled for each part."""
        own = self.aspects[nearest(self.views, self.aspects)]
        mixes = np.insert(self.views + SHRINKAGE * (own - self.views), 0, 1, axis=1).T
        energy = self._parts @ ((self._axes @ mixes) ** 2).sum(1)
        share = self._parts.mean(1, keepdims=True)
        scaled: Floats = mixes * (share**PART_POWER / np.sqrt(energy + 1e-12))[:, None]
        return scaled


def palettes_of(window: Window, windows: Windows, weights: Floats | float = 1) -> Floats:
    """The middle counts most, since the corners of a box are seldom on the object."""
    radii = 2 * window.offsets / (window.width, window.height)
    middle = np.exp(-2 * np.vecdot(radii, radii), dtype=np.float32)
    return palettes(windows.values, windows.seen * middle * weights)


def _absorb(eigenspace: Eigenspace, vectors: Floats) -> Eigenspace:
    for start in range(0, len(vectors), BATCH):
        eigenspace = eigenspace.updated(vectors[start : start + BATCH], VECTORS)
    return eigenspace


def _summarise(coefficients: Floats, extents: Floats) -> tuple[Floats, Floats]:
    averages = cluster(coefficients, VIEWS)
    return averages @ coefficients, averages @ extents


def _aspects(eigenspace: Eigenspace, views: Floats) -> Floats:
    """As few as serve, since each costs a pass over every frame."""
    directions = unit(eigenspace.reconstruct(views))
    for count in range(1, MOST_ASPECTS + 1):
        aspects: Floats = cluster(views, count) @ views
        if (directions @ unit(eigenspace.reconstruct(aspects)).T).max(1).mean() >= ASPECT_LIKENESS:
            break
    return aspects
