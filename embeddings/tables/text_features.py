"""What the spelling of a text or a long category name says, as a few numbers."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from embeddings.language.folding import fold

BUCKETS = 2**14
DIMS = 12
MOST_EXAMPLES = 5000


def bags(texts: list[str], *, letters: bool) -> sparse.csr_array:
    """(texts, BUCKETS) of 0 and 1: which character n-grams, or which words and word pairs, each text has."""
    kind = {"analyzer": "char_wb", "ngram_range": (3, 3)} if letters else {"ngram_range": (1, 2)}
    hasher = HashingVectorizer(
        n_features=BUCKETS,
        preprocessor=fold,
        binary=True,
        norm=None,
        alternate_sign=False,
        dtype=np.float32,
        **kind,
    )
    return sparse.csr_array(hasher.transform(texts))


def fit_projection(bagged: sparse.csr_array) -> np.ndarray:
    """(BUCKETS, DIMS): the main directions of the texts, with rare pieces weighted up."""
    sample = bagged[:: 1 + bagged.shape[0] // MOST_EXAMPLES]
    seen = sample.sum(axis=0)
    used = np.flatnonzero(seen)
    projection = np.zeros((BUCKETS, DIMS), np.float16)
    if len(used):
        rarity = 1 + np.log(sample.shape[0] / seen[used])
        *_, directions = randomized_svd(normalize(sample[:, used] * rarity), DIMS, n_iter=3, random_state=0)
        projection[used, : len(directions)] = (directions * rarity).T
    return projection


def project(bagged: sparse.csr_array, projection: np.ndarray) -> np.ndarray:
    return bagged @ projection / np.sqrt(np.diff(bagged.indptr).clip(1), dtype=np.float32)[:, None]
