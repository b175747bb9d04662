"""Labelled pictures, read and encoded for a model to learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from embeddings.arguments import each, text_of
from embeddings.device import Report
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.language.folding import name_key, usual_spellings
from embeddings.messages import Message, listed
from embeddings.photos import dino, framing, grid
from embeddings.photos.catalogue import Catalogue, thumbnail
from embeddings.vectors import unit


def as_pictures(given: Any) -> Sequence[Any]:
    """A bare array of two dimensions is one grid, unless each of its rows is."""
    is_one_grid = isinstance(given, np.ndarray) and given.shape == (grid.SIDE, grid.SIDE)
    return [given] if is_one_grid else list(each(given))


def _name_of(picture: Any) -> str:
    """Never the folder: a saved model should not say where its owner keeps things."""
    return Path(picture).name if isinstance(picture, str) else getattr(picture, "name", "")


@dataclass(frozen=True)
class LabelledPhotos:
    products: list[str]  # those known before, then the new ones
    catalogue: Catalogue
    features: np.ndarray
    skipped: list[str]
    device: str

    @classmethod
    def of(cls, given: Any, names: Any, known: Sequence[str], *, are_grids: bool, device: str, report: Report) -> Self:
        pictures, labels = as_pictures(given), usual_spellings([*map(text_of, each(names))])
        if len(pictures) != len(labels) or not labels or not all(labels):
            raise InputError("photos.unlabelled")
        limits.check("pictures", len(pictures))
        unreadable: dict[int, InputError] = {}
        parts, thumbnails, used = [], [], "cpu"
        if are_grids:
            grids = (grid.attempt(grid.as_grid, unreadable, numbered) for numbered in enumerate(pictures))
            parts = [pixels.reshape(1, -1) for pixels in grids if pixels is not None]
        for photos, stage in () if are_grids else dino.in_chunks(pictures, unreadable, framing.views, report):
            encoded, used = dino.encode(np.stack([views[0] for views in photos]), device, stage)
            parts.append(encoded)
            thumbnails += [thumbnail(views[0]) for views in photos]
        if not (kept := [row for row in range(len(pictures)) if row not in unreadable]):
            raise unreadable[0]
        # A model saved earlier may have two products whose names differ only in case.
        numbers = {name_key(name): number for number, name in enumerate(known)}
        products = [
            *known,
            *(name for name in dict.fromkeys(labels[row] for row in kept) if name_key(name) not in numbers),
        ]
        numbers = {name_key(name): number for number, name in enumerate(products)}
        y, features = np.array([numbers[name_key(labels[row])] for row in kept]), np.vstack(parts)
        shown = [_name_of(picture) or label for picture, label in zip(pictures, labels, strict=True)]
        identities = features if are_grids else unit(features[:, dino.IDENTITY]).astype(np.float16)
        catalogue = Catalogue([shown[row] for row in kept], y, identities, thumbnails)
        return cls(products, catalogue, features, [shown[row] for row in sorted(unreadable)], used)

    @property
    def notes(self) -> list[Message]:
        return [Message("photos.skipped", count=len(self.skipped), names=listed(self.skipped))] if self.skipped else []
