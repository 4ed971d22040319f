"""Groups of similar cities, by Ward's method, with two checks that they are more than chance.

Sources: Ward (1963), Journal of the American Statistical Association 58; Rousseeuw (1987),
"Silhouettes", Journal of Computational and Applied Mathematics 20; Hennig (2007), "Cluster-wise
assessment of cluster stability", Computational Statistics and Data Analysis 52.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance

from terriscan_lib.measure.geometry import Array, Indices, Mask

SEED = 1
DRAWS = 200
KEPT = 0.8
"""The share of the cities in each resample."""
MIN_CITIES, MAX_GROUPS = 8, 6
MAX_CLUSTERED = 300
"""Of more cities, a seeded sample is clustered, and each other joins the nearest group."""
STABLE, DOUBTFUL = 0.75, 0.6
"""Hennig's thresholds for a group's mean Jaccard similarity."""
CHANCE = 0.05


@dataclass(frozen=True)
class Clusters:
    """The groups of some rows, numbered from 0, largest first."""

    groups: Indices
    silhouette: float
    stability: list[float]
    """For each group, its mean Jaccard similarity to the likest group of a resample."""
    by_chance: float
    """How often data with no groups had as high a silhouette."""

    @property
    def distinct(self) -> bool:
        """Whether the groups are clearer than those of data that has none."""
        return self.by_chance <= CHANCE


def _skewness(values: Array) -> float:
    return float(np.mean(((values - values.mean()) / values.std()) ** 3))


def standardise(values: Array) -> tuple[Array, Mask]:
    """Each column's z-scores, and which columns were first taken as logarithms.

    Those are the positive ones with a skewness above 1, which a few large cities would dominate.
    """
    logged = np.array([column.min() > 0 and _skewness(column) > 1 for column in values.T])
    scaled = np.log(values, out=values.astype(float), where=logged)
    return (scaled - scaled.mean(axis=0)) / scaled.std(axis=0), logged


def _members(groups: Indices) -> Array:
    return np.eye(groups.max() + 1)[groups]


def silhouette(apart: Array, groups: Indices) -> float:
    """The mean silhouette, from the matrix of distances. A row alone in its group counts as 0."""
    if not groups.any():
        return 0
    members, rows = _members(groups), np.arange(len(groups))
    totals, sizes = apart @ members, members.sum(axis=0)
    own = totals[rows, groups] / np.maximum(sizes[groups] - 1, 1)
    other = np.where(members > 0, np.inf, totals / sizes).min(axis=1)
    widths = (other - own) / np.maximum(np.maximum(own, other), 1e-12)
    return float(np.where(sizes[groups] > 1, widths, 0).mean())


def _cut(tree: Array, count: int) -> Indices:
    groups: Indices = hierarchy.fcluster(tree, count, "maxclust") - 1
    return groups


def _best(scores: Array, counts: Sequence[int]) -> tuple[float, Indices]:
    """The highest silhouette among these numbers of groups, and those groups."""
    pairs = distance.pdist(scores)
    tree, apart = hierarchy.ward(pairs), distance.squareform(pairs)
    cuts = [_cut(tree, count) for count in counts]
    return max(((silhouette(apart, cut), cut) for cut in cuts), key=lambda found: found[0])


def _stability(scores: Array, groups: Indices, random: np.random.Generator) -> Array:
    members, likest = _members(groups), []
    for _ in range(DRAWS):
        kept = random.choice(len(scores), round(KEPT * len(scores)), replace=False)
        before, after = members[kept], _members(_cut(hierarchy.ward(scores[kept]), len(members.T)))
        both, sizes = before.T @ after, before.sum(axis=0)
        jaccard = both / (sizes[:, None] + after.sum(axis=0) - both)
        likest.append(np.where(sizes > 0, jaccard.max(axis=1), np.nan))
    means: Array = np.nanmean(likest, axis=0)
    return means


def _by_chance(
    scores: Array, counts: Sequence[int], found: float, random: np.random.Generator
) -> float:
    """The p-value of a silhouette, against one even cloud of the same size, length and breadth.

    Resampling cannot tell this: a long cloud is cut in the same place every time.
    """
    spreads = np.linalg.svd(scores - scores.mean(axis=0), compute_uv=False)
    clouds = (random.random((len(scores), len(spreads))) * spreads for _ in range(DRAWS))
    return (1 + sum(_best(cloud, counts)[0] >= found for cloud in clouds)) / (1 + DRAWS)


def find(scores: Array, counts: Sequence[int]) -> Clusters:
    """Cluster rows of z-scores into whichever of these numbers of groups is clearest."""
    random = np.random.default_rng(SEED)
    sample = np.sort(random.permutation(len(scores))[:MAX_CLUSTERED])
    found, own = _best(scores[sample], counts)
    members = _members(own)
    centres = members.T @ scores[sample] / members.sum(axis=0)[:, None]
    groups = distance.cdist(scores, centres).argmin(axis=1)
    groups[sample] = own
    order = np.lexsort((np.unique(groups, return_index=True)[1], -np.bincount(groups)))
    return Clusters(
        groups=np.argsort(order)[groups],
        silhouette=found,
        stability=_stability(scores[sample], own, random)[order].tolist(),
        by_chance=_by_chance(scores[sample], counts, found, random),
    )
