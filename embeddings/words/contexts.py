"""The contexts that say most about each word, kept with a model to show why words are neighbours."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np

from embeddings.keeping import storage

if TYPE_CHECKING:
    from scipy import sparse

# A word keeps this many contexts at the least, and more while the whole model stays under the total.
CONTEXTS_PER_WORD, CONTEXTS_IN_ALL = 24, 300_000
PAIRS_AT_ONCE = 5_000_000


@dataclass(frozen=True)
class Contexts:
    """Word i's contexts are `words[starts[i]:starts[i + 1]]`, strongest first, each seen `counts` times beside it."""

    starts: np.ndarray
    words: np.ndarray
    counts: np.ndarray

    @classmethod
    def of_runs(cls, lengths: np.ndarray, words: np.ndarray, counts: np.ndarray) -> Self:
        starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        return cls(starts, words.astype(np.min_scalar_type(len(lengths))), counts)

    @classmethod
    def none(cls, size: int) -> Self:
        return cls.of_runs(np.zeros(size, int), np.zeros(0, int), np.zeros(0, np.float32))

    def of(self, row: int) -> dict[int, float]:
        run = slice(*self.starts[row : row + 2])
        return dict(zip(self.words[run].tolist(), self.counts[run].tolist(), strict=True))

    def renumbered(self, new_rows: np.ndarray, size: int) -> Self:
        """With word i as row `new_rows[i]` of `size`, or left out at -1."""
        owners, words = np.repeat(new_rows, np.diff(self.starts)), new_rows[self.words]
        kept = np.flatnonzero((owners >= 0) & (words >= 0))
        kept = kept[np.argsort(owners[kept], kind="stable")]
        return self.of_runs(np.bincount(owners[kept], minlength=size), words[kept], self.counts[kept])

    def with_more(self, other: "Contexts") -> Self:
        """Both lists of each word as one, taken in turns. A context of both adds up its counts."""
        size, both = len(self.starts) - 1, (self, other)
        owners = np.concatenate([np.repeat(np.arange(size), np.diff(each.starts)) for each in both])
        ranks = np.concatenate([np.arange(len(c.words)) - np.repeat(c.starts[:-1], np.diff(c.starts)) for c in both])
        pairs, first, same = np.unique(
            owners * size + np.concatenate([self.words, other.words]), return_index=True, return_inverse=True
        )
        counts = np.bincount(same, np.concatenate([self.counts, other.counts])).astype(np.float32)
        order = np.lexsort((ranks[first], owners[first]))
        return self.of_runs(np.bincount(owners[first], minlength=size), pairs[order] % size, counts[order])

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"context_{name}": array for name, array in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], size: int) -> Self:
        if "context_starts" not in arrays:
            return cls.none(size)
        starts, words, counts = (arrays[f"context_{name}"] for name in ("starts", "words", "counts"))
        in_order = len(starts) == size + 1 and starts[0] == 0 and bool((np.diff(starts) >= 0).all())
        storage.require(
            in_order and starts[-1] == len(words) == len(counts) and words.max(initial=0) < size, "contexts"
        )
        return cls(starts, words, counts)


def strongest(counts: "sparse.csr_array", weights: "sparse.csr_array") -> Contexts:
    """`weights` has the same cells as `counts`."""
    size = counts.shape[0]
    most = max(CONTEXTS_PER_WORD, CONTEXTS_IN_ALL // size)
    # In a large corpus, a pair seen once far apart is noise, and most pairs are such.
    least = 1.0 if counts.nnz > 10 * CONTEXTS_IN_ALL else 0
    # A run of rows at a time, since sorting takes several times the memory of what is sorted.
    edges = np.unique([0, *counts.indptr.searchsorted(np.arange(0, counts.nnz, PAIRS_AT_ONCE)), size])
    found = [_strongest(counts, weights, counts.indptr[a : b + 1], least, most) for a, b in pairwise(edges)]
    best, lengths = map(np.concatenate, zip(*found, strict=True))
    return Contexts.of_runs(lengths, counts.indices[best], counts.data[best])


def _strongest(
    counts: "sparse.csr_array", weights: "sparse.csr_array", row_starts: np.ndarray, least: float, most: int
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
