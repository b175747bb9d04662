"""Which rows train a model and which judge it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from embeddings.errors import InputError

NEVER_HELD = -1


@dataclass(frozen=True)
class Split:
    """Rows with one number in `together` always share a side. With `times`, the latest rows are the judges."""

    together: np.ndarray
    entity: str | None = None  # the column that `together` follows, if any
    date: str | None = None
    times: np.ndarray | None = None
    series: tuple[str, ...] = ()  # the columns that say whose figure a dated row is, such as the product
    steady: tuple[str, ...] = ()  # the dates that were looked at, and showed no trend

    @classmethod
    def at_random(cls, rows: int) -> Self:
        return cls(np.arange(rows))

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, together=self.together[rows], times=None if self.times is None else self.times[rows])

    def held_out(self, y: np.ndarray, folds: int, *, classes: bool, seed: int = 1) -> list[np.ndarray]:
        """A mask of judging rows for each fold; with `times`, one mask, of about the latest such share."""
        if self.times is not None and len(known := np.unique(self.times[~np.isnat(self.times)])) > 1:
            dated = np.sort(self.times[~np.isnat(self.times)])
            return [self.times >= max(dated[len(dated) - 1 - (len(dated) - 1) // folds], known[1])]
        _, together, sizes = np.unique(self.together, return_inverse=True, return_counts=True)
        # Dealt in the order of their answers, so that every fold covers the target evenly.
        shuffled, numbers = np.random.default_rng(seed).permutation(len(sizes)), np.empty(len(sizes), int)
        order = shuffled[np.argsort((np.bincount(together, y) / sizes)[shuffled], kind="stable")]
        numbers[order] = (np.arange(len(sizes)) + min(folds, len(sizes)) // 2) % min(folds, len(sizes))
        if classes:  # a class that one row or one entity has must be learnt, not judged
            pairs = np.unique(together * (y.max() + 1) + y)
            owners, theirs = np.divmod(pairs, y.max() + 1)
            numbers[owners[np.bincount(theirs)[theirs] == 1]] = NEVER_HELD
        masks = [numbers[together] == fold for fold in range(folds)]
        return [mask for mask in masks if mask.any() and not mask.all()]


def check_dates(times: np.ndarray, name: str) -> np.ndarray:
    if len(np.unique(times[~np.isnat(times)])) < 2:
        raise InputError("tables.not_a_date_column", column=name)
    return times
