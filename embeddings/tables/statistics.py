"""For the trees: how the target goes with each category, each crossing of categories, and a text's words.

A training row's statistics come from the other folds, never from its own target.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from embeddings.cancelling import stoppable
from embeddings.tables.columns import Encoded
from embeddings.tables.text_features import project

FOLDS = 8
# A mean is pulled towards the overall one as if this many typical rows had been added.
PRIOR_ROWS = 3
# With this few levels, trees do better on one-hot columns.
FEW_LEVELS = 16
# Trees cross small columns by themselves.
CROSS_FROM_LEVELS, MOST_CROSSED_COLUMNS = 30, 9
MOST_CROSSINGS, MOST_CELLS = 60, 12_000_000


@dataclass(frozen=True)
class Statistics:
    """`groups[g, c]` is 1 when group g uses category c. A row's key in a group finds its mean and count."""

    groups: np.ndarray
    keys: np.ndarray
    means: np.ndarray
    counts: np.ndarray
    word_weights: np.ndarray

    @classmethod
    def fit(
        cls, rows: Encoded, truth: np.ndarray, groups: np.ndarray, seed: int, together: np.ndarray
    ) -> tuple[Self, np.ndarray]:
        """The statistics of all rows, and each row's own cross-fitted features. Rows with one number in `together`
        share a fold."""
        above = truth - truth.mean(axis=0)
        outputs = above.shape[1]
        fold = np.random.default_rng(seed).permutation(together.max() + 1)[together] % FOLDS
        features = np.zeros((len(groups) * (outputs + 1) + len(rows.bags) * outputs, len(rows)), np.float32)
        keys, means, counts = [np.zeros(1, np.uint64)], [np.zeros((1, outputs))], [np.zeros(1)]
        for group in stoppable(range(len(groups))):
            level, found = pd.factorize(_keys(rows.codes, groups[group : group + 1])[:, 0])
            cell, cells = level * FOLDS + fold, len(found) * FOLDS
            sums = [np.bincount(cell, weights, cells).reshape(-1, FOLDS) for weights in (None, *above.T)]
            totals = [by_fold.sum(axis=1) for by_fold in sums]
            others = [total[level] - by_fold.ravel()[cell] for total, by_fold in zip(totals, sums, strict=True)]
            start = group * (outputs + 1)
            # A new row is counted against all training rows, so a training row is against all but itself.
            features[start] = totals[0][level] - 1
            features[start + 1 : start + 1 + outputs] = np.array(others[1:]) / (others[0] + PRIOR_ROWS)
            keys.append(found)
            counts.append(totals[0].astype(float))
            means.append(np.column_stack(totals[1:]) / (totals[0][:, None] + PRIOR_ROWS))
        for text, bag in enumerate(rows.bags):
            start = len(groups) * (outputs + 1) + text * outputs
            for held in (fold == number for number in np.unique(fold) if (fold != number).any()):
                features[start : start + outputs, held] = project(bag[held], _word_weights(bag[~held], above[~held])).T
        order = np.concatenate(keys).argsort()
        fitted = cls(
            groups,
            np.concatenate(keys)[order],
            np.concatenate(means)[order].astype(np.float32),
            np.concatenate(counts)[order].astype(np.float32),
            np.array([_word_weights(bag, above) for bag in rows.bags], np.float32),
        )
        return fitted, features.T

    def features(self, rows: Encoded) -> np.ndarray:
        keys = _keys(rows.codes, self.groups)
        # Sorted look-ups stay in the cache; position 0 holds the zeros of a key never seen.
        order = keys.ravel().argsort()
        places = np.empty(keys.size, np.intp)
        places[order] = self.keys.searchsorted(keys.ravel()[order]).clip(max=len(self.keys) - 1)
        places = np.where(self.keys[places] == keys.ravel(), places, 0)
        found = np.column_stack([self.counts[places], self.means[places]]).reshape(len(rows), -1)
        return np.hstack([found, *map(project, rows.bags, self.word_weights)])


def choose_groups(codes: np.ndarray, sizes: list[int], outputs: int) -> np.ndarray:
    """Every category of more than a few levels, then the pairs and triples of large ones that add something."""
    chosen: list[tuple[int, ...]] = [(column,) for column, size in enumerate(sizes) if size > FEW_LEVELS]
    large = [column for column, size in enumerate(sizes) if size >= CROSS_FROM_LEVELS][:MOST_CROSSED_COLUMNS]
    distinct: dict[tuple[int, ...], int] = {(column,): sizes[column] for column in large}
    room = min(MOST_CROSSINGS // outputs, MOST_CELLS // (len(codes) * (outputs + 1)))
    crossings = 0
    for group in (*combinations(large, 2), *combinations(large, 3)):
        parts = list(combinations(group, len(group) - 1))
        if crossings < room and all(part in distinct for part in parts):
            found = len(pd.unique(_keys(codes, _as_mask([group], len(sizes)))[:, 0]))
            # One column may follow from the other, or every row may be alone in its crossing.
            if 1.05 * max(distinct[part] for part in parts) < found < 0.85 * len(codes):
                distinct[group] = found
                chosen.append(group)
                crossings += 1
    return _as_mask(chosen, len(sizes))


def _as_mask(groups: list[tuple[int, ...]], columns: int) -> np.ndarray:
    mask = np.zeros((len(groups), columns), np.uint8)
    for row, group in enumerate(groups):
        mask[row, list(group)] = 1
    return mask


def _keys(codes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(rows, groups) of 64-bit hashes. Saved models hold them, so this formula is part of the format."""
    used = np.flatnonzero(groups.any(axis=0))
    mixed = (codes[:, used].astype(np.uint64) + ((used.astype(np.uint64) + 1) << 32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> 31
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    return mixed @ groups[:, used].T.astype(np.uint64)


def _word_weights(bag: sparse.csr_array, above: np.ndarray) -> np.ndarray:
    """(words, outputs): a ridge regression on the words, scaled as `project` will scale them."""
    ridge = Ridge(alpha=2, fit_intercept=False, solver="sparse_cg", tol=0.01)
    return ridge.fit(normalize(bag), above).coef_.reshape(above.shape[1], -1).T
