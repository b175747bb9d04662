"""Vectors laid flat: on a plane, or along an axis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embeddings.errors import InputError
from embeddings.vectors import Vectors, unit

METHODS = ("pca", "tsne")
MOST_POINTS = {"pca": 1500, "tsne": 600}


@dataclass(frozen=True)
class Map:
    """`rows` of the vectors, out of `total`, and where each lies."""

    rows: np.ndarray
    labels: list[str]
    points: np.ndarray
    total: int


def project(vectors: Vectors, method: str = "pca", *, first: Sequence[int] = (), most: int | None = None) -> Map:
    """The rows in `first`, then the earliest others (the commonest), up to `most` in all."""
    if method not in METHODS:
        raise InputError("core.choice", name="method", value=method, choices=", ".join(METHODS))
    most = most or MOST_POINTS[method]
    rows = np.array(list(dict.fromkeys([*first, *range(min(most, vectors.mapped()))]))[:most], int)
    matrix = vectors.laid_out(rows)
    points = _pca(matrix)
    if method == "tsne" and len(rows) > 3 and points[:, 0].std() > 0:
        from sklearn.manifold import TSNE

        # The classic recipe's settings suit a column's few values; a cloud needs a wider view.
        few = len(rows) <= 50
        start = (1e-4 * points / points[:, 0].std()).astype(np.float32)
        settings = (
            {"perplexity": 2, "method": "exact"} if few else {"perplexity": min(30, len(rows) / 6), "max_iter": 500}
        )
        points = TSNE(init=start, random_state=43, **settings).fit_transform(np.pad(matrix, ((0, 0), (0, 1))))
    return Map(rows, [vectors.labels[row] for row in rows], points, len(vectors))


def _pca(matrix: np.ndarray) -> np.ndarray:
    centred = np.pad(matrix - matrix.mean(axis=0), ((0, 0), (0, 1)))
    small = len(centred) < centred.shape[1]
    directions = np.linalg.svd(centred if small else centred.T @ centred, full_matrices=False)[2][:2]
    points = np.pad(centred @ directions.T, ((0, 0), (0, 2 - len(directions))))
    # Signs are arbitrary; fixed, the map does not flip from one machine to the next.
    return points * np.where(points[np.abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)


def on_axis(vectors: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Where each vector lies on the line from `left` (-1) to `right` (+1)."""
    left, right = unit(left), unit(right)
    length = float((right - left) @ right)
    if length < 1e-6:
        raise InputError("core.same_ends")
    return unit(vectors) @ (right - left) / length
