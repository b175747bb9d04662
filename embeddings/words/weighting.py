"""Turn raw counts into evidence, and keep the best of it for showing."""

from itertools import pairwise

import numpy as np
from scipy import sparse

# A word keeps this many contexts at the least, and more while the whole model stays under the total.
CONTEXTS_PER_WORD, CONTEXTS_IN_ALL = 24, 300_000
PAIRS_AT_ONCE = 5_000_000


def weigh(counts: sparse.csr_array, discount: float) -> sparse.csr_array:
    """log(1 + count / chance^discount), where chance is the count that two words' frequencies alone predict."""
    totals = counts.sum(axis=1)
    scale = ((np.sqrt(totals.sum()) / totals) ** discount).astype(np.float32)
    values = np.repeat(scale, np.diff(counts.indptr))
    values *= counts.data
    for start in range(0, len(values), 1_000_000):  # in slices, since `take` widens its indices
        values[start : start + 1_000_000] *= scale.take(counts.indices[start : start + 1_000_000])
    return sparse.csr_array((np.log1p(values, out=values), counts.indices, counts.indptr), counts.shape)


def telling_contexts(
    counts: sparse.csr_array, weights: sparse.csr_array, per_word: int = CONTEXTS_PER_WORD
) -> dict[str, np.ndarray]:
    """Each word's strongest contexts, best first: rows of words, with where each word's run starts."""
    size = counts.shape[0]
    most = max(per_word, CONTEXTS_IN_ALL // size)
    # In a large corpus, a pair seen once far apart is noise, and most pairs are such.
    least = 1.0 if counts.nnz > 10 * CONTEXTS_IN_ALL else 0
    # A run of rows at a time, since sorting takes several times the memory of what is sorted.
    edges = np.unique([0, *counts.indptr.searchsorted(np.arange(0, counts.nnz, PAIRS_AT_ONCE)), size])
    found = [_strongest(counts, weights, counts.indptr[a : b + 1], least, most) for a, b in pairwise(edges)]
    best, lengths = map(np.concatenate, zip(*found, strict=True))
    return {
        "context_starts": np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32),
        "context_words": counts.indices[best].astype(np.min_scalar_type(size)),
        "context_counts": counts.data[best],
    }


def _strongest(
    counts: sparse.csr_array, weights: sparse.csr_array, row_starts: np.ndarray, least: float, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The places of each row's `most` strongest pairs, and how many each row got."""
    places = np.flatnonzero(counts.data[row_starts[0] : row_starts[-1]] >= least) + row_starts[0]
    starts = np.searchsorted(places, row_starts)
    lengths = np.diff(starts)
    strength = weights.data[places] ** 2 * np.log1p(counts.data[places])
    # One sort of row | weakness | place orders every row at once.
    weakness = ((1 - strength / strength.max(initial=1e-9)) * 2047).astype(np.int64)
    keys = np.repeat(np.arange(len(lengths)), lengths) << 42 | weakness << 31 | places
    keys.sort()
    return keys[np.arange(len(keys)) - np.repeat(starts[:-1], lengths) < most] & (2**31 - 1), lengths.clip(max=most)


def contexts_of(contexts: dict[str, np.ndarray], kept: np.ndarray) -> dict[str, np.ndarray]:
    """`telling_contexts` among the kept words only, renumbered."""
    starts, words, counts = contexts["context_starts"], contexts["context_words"], contexts["context_counts"]
    stays = np.repeat(kept, np.diff(starts)) & kept[words]
    before = np.concatenate([[0], np.cumsum(stays)])
    return {
        "context_starts": before[starts[np.append(kept, True)]].astype(np.int32),
        "context_words": (np.cumsum(kept) - 1)[words[stays]].astype(words.dtype),
        "context_counts": counts[stays],
    }


def twin_share(counts: sparse.csr_array) -> float:
    """Of the commonest words, the share that has just the same company as another of them."""
    rows = counts[:100, :2000].toarray()
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
    cosines = rows @ rows.T
    np.fill_diagonal(cosines, 0)
    return float((cosines.max(axis=1) > 0.995).mean())
