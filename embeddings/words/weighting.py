"""Turn raw counts into evidence."""

import numpy as np
from scipy import sparse


def weigh(counts: sparse.csr_array, discount: float) -> sparse.csr_array:
    """log(1 + count / chance^discount), where chance is the count that two words' frequencies alone predict."""
    totals = counts.sum(axis=1)
    scale = ((np.sqrt(totals.sum()) / totals) ** discount).astype(np.float32)
    values = np.repeat(scale, np.diff(counts.indptr))
    values *= counts.data
    for start in range(0, len(values), 1_000_000):  # in slices, since `take` widens its indices
        values[start : start + 1_000_000] *= scale.take(counts.indices[start : start + 1_000_000])
    return sparse.csr_array((np.log1p(values, out=values), counts.indices, counts.indptr), counts.shape)


def twin_share(counts: sparse.csr_array) -> float:
    """Of the commonest words, the share that has just the same contexts as another of them."""
    rows = counts[:100][:, :2000].toarray()
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
    cosines = rows @ rows.T
    np.fill_diagonal(cosines, 0)
    return float((cosines.max(axis=1) > 0.995).mean())
