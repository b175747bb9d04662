"""What is predicted: how raw outputs become answers, and how wrong an answer is."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import logit


@dataclass(frozen=True)
class Target:
    """`kind` is "binary", "multiclass", "number", or "amount": never negative, with a long upper tail.

    Amounts (prices, sales) grow by factors, so models add up their logarithm. Models see (y - shift) / scale,
    and predict (rows, outputs): one probability for binary, one per class for multiclass, or one number.
    """

    kind: str
    outputs: int = 1
    shift: float = 0.0
    scale: float = 1.0

    @classmethod
    def of_classes(cls, classes: int) -> Self:
        return cls("binary") if classes == 2 else cls("multiclass", classes)

    @classmethod
    def of_numbers(cls, y: np.ndarray) -> Self:
        spread = float(y.std()) or 1.0
        if y.min() >= 0 and np.mean(((y - y.mean()) / spread) ** 3) > 1:
            return cls("amount", scale=float(y.mean()))
        return cls("number", shift=float(y.mean()), scale=spread)

    @property
    def has_classes(self) -> bool:
        return self.kind in ("binary", "multiclass")

    def as_matrix(self, y: np.ndarray) -> np.ndarray:
        """The predictions that would be exactly right."""
        return np.eye(self.outputs, dtype=np.float32)[y] if self.kind == "multiclass" else y[:, None].astype(np.float32)

    def activate(self, raw: Any, library: Any = np) -> Any:
        """`library` is numpy or torch."""
        if self.kind == "multiclass":
            odds = library.exp(raw - library.amax(raw, -1, keepdims=True))
            return odds / odds.sum(-1, keepdims=True)
        if self.kind == "amount":
            return library.exp(raw.clip(-20, 20))
        return 1 / (1 + library.exp(-raw.clip(-50, 50))) if self.kind == "binary" else raw

    def raw(self, predicted: np.ndarray) -> np.ndarray:
        """What `activate` would turn into these."""
        if self.has_classes:
            return (logit if self.kind == "binary" else np.log)(predicted.clip(1e-7, 1 - 1e-7))
        return np.log(predicted.clip(1e-7)) if self.kind == "amount" else predicted

    def possible(self, predicted: np.ndarray) -> np.ndarray:
        """After something was added to predictions: chances that sum to 1, and no amount below zero."""
        if not self.has_classes:
            return predicted.clip(0) if self.kind == "amount" else predicted
        chances = predicted.clip(0.005 / self.outputs, 0.995)
        return chances / chances.sum(axis=1, keepdims=True) if self.outputs > 1 else chances

    def mix(self, first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
        """A weighted mean of two predictions. Probabilities are averaged as log-odds, which keeps them sharp."""
        if not self.has_classes:
            return share * first + (1 - share) * second
        return self.activate(share * self.raw(first) + (1 - share) * self.raw(second))

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """Each row's log-loss, or squared error."""
        if not self.has_classes:
            return (predicted[:, 0] - y) ** 2
        if self.kind == "binary":
            chance = np.where(y == 1, predicted[:, 0], 1 - predicted[:, 0])
        else:
            chance = predicted[np.arange(len(y)), y]
        return -np.log(chance.clip(1e-7))

    def loss(self, y: np.ndarray, predicted: np.ndarray) -> float:
        """Log-loss, or RMSE."""
        mean = float(self.losses(y, predicted).mean())
        return mean if self.has_classes else mean**0.5

    def scores(self, y: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
        if not self.has_classes:
            return {"rmse": self.loss(y, predicted), "mae": float(np.abs(predicted[:, 0] - y).mean())}
        chosen = predicted[:, 0] > 0.5 if self.kind == "binary" else predicted.argmax(axis=1)
        return {"log_loss": self.loss(y, predicted), "accuracy": float((chosen == y).mean())}


def as_chances(predicted: np.ndarray) -> np.ndarray:
    """A column for each class, also when there are two."""
    if predicted.shape[1] == 1:
        return np.hstack([1 - predicted, predicted])
    return predicted / predicted.sum(axis=1, keepdims=True)
