"""Vectors from the pieces of a word: the n-grams of 4 to 6 letters that it shares with other words."""

import re

import numpy as np

from embeddings.language.ngrams import character_ngrams
from embeddings.vectors import Vectors, unit

SIZES = (4, 5, 6)
# An unseen word needs to be long, to have known pieces of 5 letters or more over most of its length, and to have
# pieces that agree. Tried on left-out words, that takes the share of good vectors from a half to three quarters.
LEAST_LETTERS, LEAST_COVER, LEAST_AGREEMENT = 8, 0.65, 0.45
_DIMINUTIVE_OR_SUPERLATIVE = re.compile("(?<=...)(?:it|isim)([oa])s?$")


def from_pieces(vectors: Vectors) -> np.ndarray:
    """For each word, the direction of its pieces. A piece is the mean of the words that have it."""
    from scipy import sparse

    owners, hashes, _ = character_ngrams(vectors.labels, SIZES)
    _, pieces, sharers = np.unique(hashes, return_inverse=True, return_counts=True)
    shared = sharers[pieces] > 1
    pieces = (np.cumsum(sharers > 1) - 1)[pieces[shared]]
    shape = (len(vectors), int((sharers > 1).sum()))
    has = sparse.csr_array((np.ones(len(pieces), np.float32), (owners[shared], pieces)), shape=shape)
    # Dividing the sparse side spares a copy of the pieces' dense matrix.
    shares = sparse.csr_array(
        (1 / sharers[sharers > 1].astype(np.float32)[has.indices], has.indices, has.indptr), shape
    )
    return unit(shares @ (has.T @ vectors.units))


class PieceFinder:
    """Gives unseen words a vector. Nothing is stored for it: the vocabulary itself is the evidence."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        owners, hashes, _ = character_ngrams(vectors.folded, SIZES)
        order = hashes.argsort()
        self.owners, self.hashes = owners[order], hashes[order]

    def vector(self, folded: str) -> np.ndarray | None:
        if ending := _DIMINUTIVE_OR_SUPERLATIVE.search(folded):
            stem = re.sub("qu$", "c", folded[: ending.start()])
            plain = [self.vectors.find(stem + vowel) for vowel in (ending[1], "e", "")]
            if rows := [row for row in plain if row is not None]:
                return self.vectors.units[rows[0]]
        if len(folded) < LEAST_LETTERS:
            return None
        _, hashes, sizes = character_ngrams([folded], SIZES)
        starts, ends = self.hashes.searchsorted(hashes), self.hashes.searchsorted(hashes, "right")
        offsets = np.arange(len(sizes)) - sizes.searchsorted(sizes)
        covered = np.zeros(len(folded) + 2, bool)
        total, weights = np.zeros(self.vectors.dims, np.float32), 0
        for start, end, offset, size in zip(starts, ends, offsets, sizes.tolist(), strict=True):
            if end > start:
                # Long pieces say more, and so does the start of a word.
                weight = (size - 3) * (2 if offset <= 1 else 1)
                total += weight * self.vectors.units[self.owners[start:end]].mean(axis=0)
                weights += weight
                covered[offset : offset + size] |= size >= 5
        is_likely = covered.mean() >= LEAST_COVER and np.linalg.norm(total) >= LEAST_AGREEMENT * weights
        return unit(total) if is_likely else None
