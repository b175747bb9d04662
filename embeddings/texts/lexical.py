"""TF-IDF of character n-grams: likeness by spelling."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from embeddings.cancelling import checkpoint
from embeddings.texts.grams import count_ngrams, count_words
from embeddings.vectors import unit

BITS = 18
COMPRESSED_DIMS, COMPRESSED_FROM_ROWS = 128, 10_000


class Lexical:
    def __init__(self, texts: Sequence[str]) -> None:
        counts = _counts(texts)
        texts_with = np.bincount(counts.indices, minlength=2**BITS)
        self.rarity = (np.log((1 + len(texts)) / (1 + texts_with)) + 1).astype(np.float32)
        self.matrix = self._weigh(counts)

    def transform(self, texts: Sequence[str]) -> sparse.csr_array:
        return self._weigh(_counts(texts))

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        counts.data = (1 + np.log(counts.data)) * self.rarity[counts.indices]
        lengths = np.sqrt(sparse.csr_array((counts.data**2, counts.indices, counts.indptr), counts.shape).sum(axis=1))
        counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        return counts

    def scores(self, query: np.ndarray) -> np.ndarray:
        """Each text's cosine with a dense query row."""
        return self.matrix @ query

    def compressed(self) -> np.ndarray:
        """Unit rows along the main directions of a sample."""
        from sklearn.utils.extmath import randomized_svd

        sample = self.matrix[:: 1 + self.matrix.shape[0] // COMPRESSED_FROM_ROWS]
        used = np.flatnonzero(np.bincount(sample.indices) >= (2 if sample.shape[0] > 500 else 1))
        if not len(used):
            return np.zeros((self.matrix.shape[0], 1), np.float32)
        checkpoint()
        *_, directions = randomized_svd(sample[:, used], COMPRESSED_DIMS, n_iter=2, random_state=0)
        checkpoint()
        return unit(self.matrix[:, used] @ directions.T)


def _counts(texts: Sequence[str]) -> sparse.csr_array:
    counts, words = count_words(texts)
    checkpoint()
    return counts @ count_ngrams(words, BITS)
