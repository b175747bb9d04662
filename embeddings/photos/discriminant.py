"""Tell products apart by their photos' features: linear discriminants, with a measured confidence."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg
from scipy.special import expit, log_softmax, softmax

from embeddings.vectors import unit

# The scatter within products is pulled this far towards a sphere, and further when there are few photos.
SHRINKAGE = 0.03
FOLDS = 3
# The first block of features, the last layer's class token, says best whether a photo is of something known.
IDENTITY = slice(384)
# An answer is given down to the familiarity that all but this share of held-out photos reach...
REFUSED_SHARE = 0.03
# ...kept in this range, since a few photos taken together say little about photos taken another day.
THRESHOLDS = (0.45, 0.65)


@dataclass(frozen=True)
class Discriminant:
    weights: np.ndarray
    bias: np.ndarray
    centres: np.ndarray
    threshold: np.ndarray

    @classmethod
    def fit(cls, views: np.ndarray, y: np.ndarray) -> tuple[Self, np.ndarray]:
        """`views` is (views, photos, dims), the real photos first. Also returns each photo's held-out guess,
        or -1 for a product's only photo."""
        products, view = y.max() + 1, np.arange(len(views)).repeat(len(y))
        features, labels = views.reshape(-1, views.shape[2]), np.tile(y, len(views))
        # Folds are runs of neighbouring files, which are often near copies. A lone photo lends its views.
        place = np.empty(len(y), int)
        for product in range(products):
            place[y == product] = np.arange((y == product).sum()) * FOLDS // (y == product).sum()
        alone = np.tile(np.bincount(y)[y] == 1, len(views))
        fold = np.where(alone, view - 1, np.tile(place, len(views)))
        logits, familiar = np.zeros((len(labels), products)), np.zeros(len(labels))
        for held in (fold == number for number in np.unique(fold[fold >= 0])):
            trial = cls._fit(features[~held], labels[~held], products)
            logits[held] = trial.logits(features[held])
            familiar[held] = trial.familiarity(features[held], labels[held])
        judged = fold >= 0
        model = cls._fit(features, labels, products)
        scale = _honest_scale(logits[judged], labels[judged])
        threshold = np.clip(np.quantile(familiar[judged], [REFUSED_SHARE]), *THRESHOLDS)
        guesses = np.where(alone, -1, logits.argmax(axis=1))[: len(y)]
        return cls(np.ascontiguousarray(model.weights * scale), model.bias * scale, model.centres, threshold), guesses

    @classmethod
    def _fit(cls, features: np.ndarray, y: np.ndarray, products: int) -> Self:
        means = np.array([features[y == product].mean(axis=0) for product in range(products)])
        within = features - means[y]
        shrinkage = max(SHRINKAGE, 20 / (20 + len(y)))
        scatter = (1 - shrinkage) / len(y) * (within.T @ within)
        scatter[np.diag_indices_from(scatter)] += shrinkage * (within**2).mean() + 1e-7
        centre = means.mean(axis=0)
        weights = linalg.cho_solve(linalg.cho_factor(scatter, overwrite_a=True), (means - centre).T)
        # Scored by angle, not distance: a photo from another shop points the right way, but less far.
        weights /= np.sqrt(((means - centre) * weights.T).sum(axis=1).clip(1e-9))
        bias = -centre @ weights
        return cls(weights, bias, unit(means[:, IDENTITY]), np.zeros(1))

    def logits(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.bias

    def familiarity(self, features: np.ndarray, products: np.ndarray) -> np.ndarray:
        return (unit(features[:, IDENTITY]) * self.centres[products]).sum(axis=1)

    def assess(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each product's probability if the photo is of one of them, and the probability that it is."""
        chances = softmax(self.logits(features).astype(float), axis=1)
        return chances, expit((self.familiarity(features, chances.argmax(axis=1)) - self.threshold) / 0.03)


def _honest_scale(logits: np.ndarray, y: np.ndarray) -> float:
    """The factor at which held-out confidences match how often they are right. One answer in fifty is
    assumed wrong, or a perfect small sample would claim certainty."""
    truth = 0.98 * np.eye(logits.shape[1])[y]
    runner_up = np.where(truth > 0, -np.inf, logits).argmax(axis=1)
    truth[np.arange(len(y)), runner_up] += 0.02
    return float(
        min(np.geomspace(1e-3, 10, 60), key=lambda scale: -(truth * log_softmax(scale * logits, axis=1)).sum())
    )
