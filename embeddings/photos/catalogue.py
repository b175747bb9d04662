"""The photos that a model was shown, kept small: what to compare with, and a thumbnail of each."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from embeddings import files
from embeddings.keeping import storage
from embeddings.vectors import Match, top_rows

THUMBNAIL = 96


@dataclass(frozen=True)
class Catalogue:
    """`features` are a grid's 36 numbers, or a real photo's identity. Grids need no thumbnails."""

    names: list[str]
    products: np.ndarray
    features: np.ndarray
    thumbnails: Sequence[bytes] = ()

    def picture(self, row: int) -> Image.Image:
        if self.thumbnails:
            return files.read_picture(self.thumbnails[row])
        return Image.fromarray((255 * self.features[row].reshape(6, 6).clip(0, 1)).astype(np.uint8))

    def nearest(self, scores: np.ndarray, k: int) -> list[Match]:
        return [Match(self.names[row], min(1.0, float(scores[row])), row) for row in top_rows(scores, k).tolist()]

    def plus(self, other: Self) -> "Catalogue":
        arrays = (np.concatenate([getattr(each, name) for each in (self, other)]) for name in ("products", "features"))
        return Catalogue(self.names + other.names, next(arrays), next(arrays), [*self.thumbnails, *other.thumbnails])

    def regrouped(self, numbers: np.ndarray) -> "Catalogue":
        """Each product gets a new number, and those with -1 go."""
        rows = np.flatnonzero(numbers[self.products] >= 0).tolist()
        thumbnails = [self.thumbnails[row] for row in rows] if self.thumbnails else ()
        return Catalogue(
            [self.names[row] for row in rows], numbers[self.products[rows]], self.features[rows], thumbnails
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "photos": self.features,
            "photo_products": self.products.astype(np.int32),
            "thumbnails": np.frombuffer(b"".join(self.thumbnails), np.uint8),
            "thumbnail_ends": np.cumsum([len(each) for each in self.thumbnails], dtype=np.int64),
        }

    @classmethod
    def from_stored(cls, stored: storage.Stored) -> Self:
        arrays, names = stored.arrays, stored.labels["photos"]
        thumbnails = [part.tobytes() for part in np.split(arrays["thumbnails"], arrays["thumbnail_ends"])[:-1]]
        products = arrays["photo_products"]
        storage.require(len(products) == len(names) and len(thumbnails) in (0, len(names)), "photos")
        storage.require(set(products.tolist()) <= set(range(len(arrays["products"]))), "products of photos")
        return cls(names, products, arrays["photos"], thumbnails)


def thumbnail(pixels: np.ndarray) -> bytes:
    """A JPEG made from bare pixels, so that it cannot carry the original's place or date."""
    saved = io.BytesIO()
    Image.fromarray(pixels).resize((THUMBNAIL, THUMBNAIL), Image.Resampling.BICUBIC).save(saved, "JPEG", quality=75)
    return saved.getvalue()
