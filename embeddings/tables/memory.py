"""What is known of each entity, for a model that was trained to do well on entities that it has never seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from embeddings.tables.categories import UNKNOWN
from embeddings.tables.columns import Encoded
from embeddings.tables.target import Target


@dataclass(frozen=True)
class Memory:
    """Each entity's mean error, shrunk by how little its rows say: a mixed model's random intercept."""

    category: np.ndarray
    offsets: np.ndarray  # (1 + entities, outputs)

    @classmethod
    def fit(cls, category: int, codes: np.ndarray, errors: np.ndarray, prior_rows: float) -> Self:
        return cls(np.array([category]), _sums(codes, errors) / (np.bincount(codes)[:, None] + prior_rows))

    def apply(self, rows: Encoded, predicted: np.ndarray, target: Target) -> np.ndarray:
        codes = rows.codes[:, self.category[0]]
        offsets = self.offsets[np.where(codes < len(self.offsets), codes, UNKNOWN)]
        return np.where(offsets.any(axis=1, keepdims=True), target.possible(predicted + offsets), predicted)


def _sums(codes: np.ndarray, errors: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(codes, column * (codes != UNKNOWN)) for column in errors.T])


def prior_rows(codes: np.ndarray, errors: np.ndarray) -> float:
    """The variance within entities over that between them, from held-out errors."""
    sizes = np.bincount(codes)[codes]
    repeated = (sizes > 1) & (codes != UNKNOWN)
    if not repeated.any():
        return 1
    within = ((errors - _sums(codes, errors)[codes] / sizes[:, None]) ** 2).sum(axis=1) * sizes / (sizes - 1).clip(1)
    variance = within[repeated].mean()
    return float(np.clip(variance / max((errors[repeated] ** 2).sum(axis=1).mean() - variance, 1e-9), 0.01, 1000))


def by_other_rows(codes: np.ndarray, errors: np.ndarray, prior: float) -> tuple[np.ndarray, np.ndarray]:
    """Each row's offset had its entity's other rows been known, and whether it has any."""
    others = (np.bincount(codes)[codes] - 1) * (codes != UNKNOWN)
    return (_sums(codes, errors)[codes] - errors) / (others[:, None] + prior), others > 0
