"""Numbers as the network takes them: standardised, and in a piecewise-linear encoding."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from embeddings.tables.columns import Encoded

MOST_BINS_IN_ALL = 400


@dataclass(frozen=True)
class Scaling:
    """Each array but `blanks` has an entry for every number and spelling feature."""

    mean: np.ndarray
    spread: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    blanks: np.ndarray  # the numbers that had blanks in training

    @classmethod
    def of(cls, rows: Encoded) -> Self:
        numbers = np.hstack([rows.numbers, rows.spelling])
        sample = np.ma.masked_invalid(numbers[:: 1 + len(rows) // 200_000].astype(float))
        spread = sample.std(axis=0).filled(0)
        return cls(
            sample.mean(axis=0).filled(0).astype(np.float32),
            np.where(spread > 0, spread, 1).astype(np.float32),
            np.nan_to_num(np.fmin.reduce(numbers)),
            np.nan_to_num(np.fmax.reduce(numbers)),
            np.flatnonzero(np.isnan(rows.numbers).any(axis=0)),
        )

    def apply(self, rows: Encoded) -> np.ndarray:
        """Standardised and kept inside the training range; then a flag for each column that had blanks."""
        numbers = np.hstack([rows.numbers, rows.spelling])
        scaled = (numbers.clip(self.lowest, self.highest) - self.mean) / self.spread
        return np.hstack([np.nan_to_num(scaled), np.isnan(numbers[:, self.blanks])], dtype=np.float32)


def piecewise_linear_bins(rows: Encoded, scaling: Scaling, most: int) -> list[np.ndarray]:
    """Each bin's number, start, slope and mean."""
    sample, numbers = scaling.apply(rows.take(slice(None, None, 1 + len(rows) // 50_000))), rows.numbers.shape[1]
    count = min(most, MOST_BINS_IN_ALL // max(1, numbers), len(rows) // 200)
    bins = [
        (column, *each) for column in range(numbers if count > 1 else 0) for each in _bins(sample[:, column], count)
    ]
    of, *rest = np.array(bins, np.float32).reshape(-1, 4).T
    return [of.astype(np.int64), *rest]


def _bins(values: np.ndarray, count: int) -> list[tuple[float, float, float]]:
    """Very common values count for less, or zeros would take every edge."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2:
        return []
    shares = np.cumsum(np.sqrt(counts))
    edges = np.unique(distinct[shares.searchsorted(np.linspace(0, shares[-1], count + 1)).clip(max=len(distinct) - 1)])
    slopes = 1 / np.diff(edges).clip(1e-9)
    means = counts @ ((distinct[:, None] - edges[:-1]) * slopes).clip(0, 1) / len(values)
    return list(zip(edges[:-1], slopes, means, strict=True))
