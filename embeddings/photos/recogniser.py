"""Tell products apart, and from others that were never taught: nearest means, after whitening.

A bundled background of other products says how photos of one product vary, and what else there is on a shelf."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from embeddings.paths import ASSETS
from embeddings.vectors import unit

BACKGROUND = ASSETS / "photos" / "background.safetensors"
# Whitening damps this many directions, in which photos of one product differ most.
RANK = 320
# The scatter is pulled at least this far towards a sphere.
SHRINKAGE = 0.08
# The background's scatter weighs as this many of the user's photos.
BACKGROUND_PHOTOS = 300
# A background product this like a taught one is that product, and no rival of it.
SAME_PRODUCT = 0.6
# A photo is of a taught product when its cosine with it, less this share of its best rival's, passes the threshold.
RIVAL_SHARE, LEAST_RIVAL, THRESHOLD, SOFTNESS = 0.5, 0.3, 0.17, 0.11
# Cosines times this are the products' log-odds. These constants were chosen on the grocery training photos.
SHARPNESS = 28
FOLDS = 3


@dataclass(frozen=True)
class Background:
    spread: np.ndarray  # (directions, dims), whose product with itself is the scatter within products
    means: np.ndarray

    @classmethod
    def of(cls, features: np.ndarray, y: np.ndarray) -> Self:
        means = _means(features, y)
        directions, variances = _main_directions((features - means[y]) / np.sqrt(max(1, len(y) - len(means))))
        return cls(directions * np.sqrt(variances)[:, None], means)

    @classmethod
    @cache
    def bundled(cls) -> "Background":
        from safetensors.numpy import load_file

        return Background(**{name: array.astype(np.float32) for name, array in load_file(BACKGROUND).items()})


@dataclass(frozen=True)
class Recogniser:
    """Teaching it more moves only the `means`, so that takes no time."""

    directions: np.ndarray
    damping: np.ndarray
    centre: np.ndarray
    others: np.ndarray  # the background's means
    means: np.ndarray
    counts: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, y: np.ndarray, background: Background | None) -> Self:
        means, counts = _means(features, y), np.bincount(y)
        others, lent = (background.means, BACKGROUND_PHOTOS) if background else (means[:0], 0)
        own = features - means[y]
        spread = np.vstack([own, background.spread * lent**0.5]) if background else own
        directions, variances = _main_directions(spread)
        floor = max(SHRINKAGE, 60 / (60 + len(y) + 10 * lent)) * variances.sum() / features.shape[1] + 1e-9
        # What the kept directions leave out is about as large as the least of them.
        floor += variances[-1] / 2
        damping = 1 - np.sqrt(floor / (floor + variances))
        halved = (
            array.astype(np.float16) for array in (directions, damping, np.vstack([means, others]).mean(axis=0), others)
        )
        return cls(*halved, means, counts)  # type: ignore[call-arg]

    @cached_property
    def _directions(self) -> np.ndarray:
        return self.directions.astype(np.float32)

    def whitened(self, features: np.ndarray) -> np.ndarray:
        centred = features.astype(np.float32) - self.centre
        return unit(centred - (centred @ self._directions.T * self.damping) @ self._directions)

    @cached_property
    def _products(self) -> tuple[np.ndarray, np.ndarray]:
        """The taught ones, and their rivals."""
        taught, others = self.whitened(self.means), self.whitened(self.others)
        return taught, others[(others @ taught.T).max(axis=1) < SAME_PRODUCT]

    def cosines(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With each product, and with the best rival."""
        (taught, rivals), photos = self._products, self.whitened(features)
        # The mean of a few photos is partly their luck, which makes it less like any other photo.
        return photos @ taught.T * np.sqrt((1 + 1.5 / self.counts) / 1.3), (photos @ rivals.T).max(
            axis=1, initial=LEAST_RIVAL
        )

    def assess(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each product's probability if the photo is of one of them, and the probability that it is."""
        cosines, rival = self.cosines(features)
        odds = np.exp(SHARPNESS * cosines.astype(float))
        margins = cosines.max(axis=1) - RIVAL_SHARE * rival - THRESHOLD
        return odds / odds.sum(axis=1, keepdims=True), 1 / (1 + np.exp(-margins.astype(float) / SOFTNESS))

    def taught(self, features: np.ndarray, y: np.ndarray) -> Self:
        """With more photos, of its products or of the next ones."""
        more = (0, max(0, y.max() + 1 - len(self.counts)))
        sums, counts = np.pad(self.means * self.counts[:, None], (more, (0, 0))), np.pad(self.counts, more)
        np.add.at(sums, y, features)
        np.add.at(counts, y, 1)
        return replace(self, means=(sums / counts[:, None]).astype(np.float32), counts=counts)

    def regrouped(self, numbers: np.ndarray) -> Self:
        """Each product gets a new number: a shared one merges two, and -1 removes one."""
        members = (np.arange(numbers.max() + 1)[:, None] == numbers) * self.counts
        counts = members.sum(axis=1)
        return replace(self, means=(members @ self.means / counts[:, None]).astype(np.float32), counts=counts)


def held_out_guesses(features: np.ndarray, y: np.ndarray, background: Background | None) -> np.ndarray:
    """-1 for a product's only photo. Folds are runs of neighbouring files, which are often near copies."""
    sizes, guesses = np.bincount(y), np.full(len(y), -1)
    places = np.argsort(np.argsort(y, kind="stable")) - (sizes.cumsum() - sizes)[y]
    folds = np.where(sizes[y] > 1, places * FOLDS // sizes[y], -1)
    for held in (folds == fold for fold in np.unique(folds[folds >= 0])):
        guesses[held] = Recogniser.fit(features[~held], y[~held], background).cosines(features[held])[0].argmax(axis=1)
    return guesses


def _means(features: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([features[y == product].mean(axis=0) for product in range(y.max() + 1)], np.float32)


def _main_directions(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At most RANK of them, with the rows' sum of squares along each."""
    is_wide = len(rows) < rows.shape[1]
    variances, vectors = np.linalg.eigh(rows @ rows.T if is_wide else rows.T @ rows)
    variances, vectors = variances[::-1][:RANK].clip(0), vectors[:, ::-1][:, :RANK].T
    return (unit(vectors @ rows) if is_wide else vectors).astype(np.float32), variances
