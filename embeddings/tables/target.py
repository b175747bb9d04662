"""What is predicted: how raw outputs become answers, and how wrong an answer is."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit, softmax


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

    def activate(self, raw: np.ndarray) -> np.ndarray:
        if self.kind == "multiclass":
            return softmax(raw, axis=-1)
        if self.kind == "amount":
            return np.exp(raw.clip(-20, 20))
        return expit(raw) if self.kind == "binary" else raw

    def mix(self, first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
        """A weighted mean of two predictions. Probabilities are averaged as log-odds, which keeps them sharp."""
        if not self.has_classes:
            return share * first + (1 - share) * second
        raw = logit if self.kind == "binary" else np.log
        return self.activate(share * raw(first.clip(1e-7, 1 - 1e-7)) + (1 - share) * raw(second.clip(1e-7, 1 - 1e-7)))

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
