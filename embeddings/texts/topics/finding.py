"""Groups that nobody has named: communities in the graph of nearest comments, so a small tight problem gets its own."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sknetwork.clustering import Leiden

from embeddings.cancelling import stoppable
from embeddings.texts.topics.features import Features
from embeddings.texts.topics.learning import neighbours_mean, one_hot, to_centres
from embeddings.vectors import unit

RESOLUTION, LEAST_ROWS = 1.5, 4
# A group is new if its comments are this much more like each other than like any earlier group.
NEW_FROM = 0.16


def find_groups(features: Features, graph: sparse.csr_array, count: int | None = None) -> np.ndarray:
    """Each row's group, largest first. There are fewer than `count` only if the rows cannot be told apart."""
    # A link is as strong as its two ends' neighbourhoods are alike, which cuts those that bridge two problems.
    around = sparse.csr_array(normalize(graph + sparse.diags_array(graph.max(axis=1).toarray() + 1e-6)))
    links = sparse.csr_matrix((around @ around.T).multiply(graph > 0).power(1.5))
    labels = np.zeros(len(features), int)
    for doubling in stoppable(range(8 if links.nnz else 0)):
        leiden = Leiden(RESOLUTION * 2**doubling, random_state=0, return_probs=False, return_aggregate=False)
        labels = leiden.fit_predict(links)
        sizes = np.bincount(labels)
        least = min(LEAST_ROWS, len(labels) // (2 * (count or 3)), int(sizes.max()))
        if (sizes >= least).sum() >= (count or 1):
            break
    sizes = np.bincount(labels)
    members = one_hot(labels, len(sizes))[:, np.argsort(-sizes, kind="stable")]
    members = members[:, : max(count or 1, (sizes >= LEAST_ROWS - (len(labels) < 100)).sum())]
    members = _merged(features, _settled(features, graph, members), count or members.shape[1])
    members = _settled(features, graph, members) if count else members
    return members[:, np.argsort(-members.sum(axis=0), kind="stable")].argmax(axis=1)


def _settled(features: Features, graph: sparse.csr_array, members: np.ndarray) -> np.ndarray:
    """Rows move to the nearest centre, unless that would leave a group empty."""
    for _ in stoppable(range(3)):
        nearest = (to_centres(features, members) + 0.3 * neighbours_mean(graph, members)).argmax(axis=1)
        emptied = ~np.isin(np.arange(members.shape[1]), nearest)
        stays = members[:, emptied].any(axis=1)
        members = one_hot(np.where(stays, members.argmax(axis=1), nearest), members.shape[1])
    return members[:, members.any(axis=0)]


def _merged(features: Features, members: np.ndarray, count: int) -> np.ndarray:
    """Join the two groups that lose least by it, until there are `count`, and any that have the same centre."""
    sums = features.sums(members)
    products = sums.T @ sums
    while len(products) > 1:
        lengths = np.sqrt(np.diag(products))
        lost = lengths[:, None] + lengths - np.sqrt((lengths[:, None] ** 2 + lengths**2 + 2 * products).clip(0))
        np.fill_diagonal(lost, np.inf)
        first, second = np.unravel_index(lost.argmin(), lost.shape)
        if len(products) <= count and lost[first, second] > 1e-3:
            break
        joined = np.delete(np.eye(len(products), dtype=np.float32), second, axis=1)
        joined[second, first] = 1
        members, products = members @ joined, joined.T @ products @ joined
    return members


def centres_of(features: Features, groups: np.ndarray) -> np.ndarray:
    """(features, groups) of unit columns. A group of very few comments has none, since it would give them away."""
    members = one_hot(groups, groups.max() + 1)
    return unit(features.sums(members[:, members.sum(axis=0) >= LEAST_ROWS]).T).T.astype(np.float16)


def new_groups(features: Features, groups: np.ndarray, earlier_centres: np.ndarray) -> list[np.ndarray]:
    """The rows of each group that an earlier file had nothing like."""
    members = one_hot(groups, groups.max() + 1)
    own = (to_centres(features, members) * members).sum(axis=1)
    earlier, found = features @ earlier_centres.astype(np.float32), []
    for rows in map(np.flatnonzero, members.T):
        if len(rows) >= LEAST_ROWS and own[rows].mean() - earlier[rows].mean(axis=0).max(initial=0) > NEW_FROM:
            found.append(rows[own[rows] > earlier[rows].max(axis=1, initial=0)])
    return [rows for rows in found if len(rows) >= LEAST_ROWS]
