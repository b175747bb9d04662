"""Vectors from the pieces of a word: the runs of 4 to 6 letters that it shares with other words."""

import numpy as np

from embeddings.runs import letter_runs
from embeddings.vectors import Vectors, unit

SIZES = (4, 5, 6)
# An unseen word needs known pieces of 5 letters or more over this share of its length.
LEAST_COVER = 0.65


def from_pieces(vectors: Vectors) -> np.ndarray:
    """For each word, the direction of its pieces. A piece is the mean of the words that have it."""
    from scipy import sparse

    owners, hashes, _ = letter_runs(vectors.labels, SIZES)
    _, pieces, sharers = np.unique(hashes, return_inverse=True, return_counts=True)
    shared = sharers[pieces] > 1
    pieces = (np.cumsum(sharers > 1) - 1)[pieces[shared]]
    shape = (len(vectors), int((sharers > 1).sum()))
    has = sparse.csr_array((np.ones(len(pieces), np.float32), (owners[shared], pieces)), shape=shape)
    return unit(has @ (has.T @ vectors.units / has.sum(axis=0)[:, None]))


class PieceFinder:
    """Gives unseen words a vector. Nothing is stored for it: the vocabulary itself is the evidence."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        owners, hashes, _ = letter_runs(vectors.folded, SIZES)
        order = hashes.argsort()
        self.owners, self.hashes = owners[order], hashes[order]

    def vector(self, folded: str) -> np.ndarray | None:
        _, hashes, sizes = letter_runs([folded], SIZES)
        starts, ends = self.hashes.searchsorted(hashes), self.hashes.searchsorted(hashes, "right")
        offsets = np.arange(len(sizes)) - sizes.searchsorted(sizes)
        covered = np.zeros(len(folded) + 2, bool)
        total = np.zeros(self.vectors.dims, np.float32)
        for start, end, offset, size in zip(starts, ends, offsets, sizes, strict=True):
            if end > start:
                total += self.vectors.units[self.owners[start:end]].mean(axis=0)
                covered[offset : offset + size] |= size >= 5
        return unit(total) if covered.mean() >= LEAST_COVER else None
