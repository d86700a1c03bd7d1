"""Objects as connected components of related parts (Leordeanu and Collins, section 4)."""

from dataclasses import dataclass

import numpy as np

from vidglean.arrays import Bools, Floats, Ints, look_up
from vidglean.discovery.dependence import DependenceModel
from vidglean.primitives.connectivity import connected_components, connection_probability
from vidglean.primitives.cooccurrence import PairCounts

NO_GROUP = -1
MAX_PRUNED_PARTS = 4096
"""A larger component is scenery, and pruning it would take memory by the square of its size."""


@dataclass(frozen=True)
class Grouping:
    dependence: DependenceModel = DependenceModel()  # noqa: RUF009
    min_parts: int = 5
    min_connection: float | None = 0.5
    """The paper's pThresh. With None, components are not pruned."""

    def __call__(self, counts: PairCounts) -> Groups:
        related = self.dependence.related(counts)
        parts, ends = np.unique(counts.parts[related], return_inverse=True)
        edges = ends.reshape(-1, 2)
        group = connected_components(len(parts), edges)
        kept = self._in_large_group(group, np.ones(len(parts), bool))
        if self.min_connection is not None:
            chances = self.dependence.posterior(counts)[related]
            for component in np.unique(group[kept]):
                members = np.flatnonzero(group == component)
                inside = group[edges[:, 0]] == component
                local_edges = np.searchsorted(members, edges[inside])
                kept[members] = well_connected(
                    len(members), local_edges, chances[inside], self.min_connection
                )
            kept = self._in_large_group(group, kept)
        return Groups(parts[kept], np.unique(group[kept], return_inverse=True)[1])

    def _in_large_group(self, group: Ints, kept: Bools) -> Bools:
        large: Bools = np.bincount(group, kept)[group] >= self.min_parts
        return kept & large


@dataclass(frozen=True)
class Groups:
    parts: Ints
    """The ids of the parts that are in a group, sorted."""
    group: Ints
    """The group of each, from 0."""

    def of(self, parts: Ints) -> Ints:
        """The group of each of these parts, or `NO_GROUP`."""
        return look_up(self.parts, self.group, parts, NO_GROUP)


def well_connected(n: int, edges: Ints, chances: Floats, least: float) -> Bools:
    """A maximal set of vertices of which every two are connected with more than `least` chance.

    The largest such set is a maximum clique. This one is grown greedily, best connected first.
    """
    kept = np.zeros(n, bool)
    if n > MAX_PRUNED_PARTS:
        return kept
    firm = connection_probability(n, edges, chances) > least
    allowed = np.ones(n, bool)
    for vertex in np.argsort(-firm.sum(1), kind="stable"):
        if allowed[vertex]:
            kept[vertex] = True
            allowed &= firm[vertex]
    return kept
