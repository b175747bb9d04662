"""The linear discriminants of photo models saved before there was a background. They are read, and never trained."""

from dataclasses import dataclass

import numpy as np

from embeddings.photos.dino import IDENTITY
from embeddings.vectors import unit


@dataclass(frozen=True)
class Discriminant:
    weights: np.ndarray
    bias: np.ndarray
    centres: np.ndarray
    threshold: np.ndarray

    def assess(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each product's probability if the photo is of one of them, and the probability that it is."""
        logits = (features[:, : len(self.weights)] @ self.weights + self.bias).astype(float)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        familiarity = (unit(features[:, IDENTITY]) * self.centres[odds.argmax(axis=1)]).sum(axis=1)
        return odds / odds.sum(axis=1, keepdims=True), 1 / (1 + np.exp((self.threshold - familiarity) / 0.03))
