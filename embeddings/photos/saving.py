"""A photo model to and from the model folder, and its card."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from embeddings import cards, storage
from embeddings.photos import dino, grid
from embeddings.photos.catalogue import Catalogue
from embeddings.photos.discriminant import IDENTITY, Discriminant
from embeddings.photos.model import FEATURES, PhotoModel
from embeddings.vectors import Vectors


def save(model: PhotoModel, path: str | Path) -> Path:
    arrays: dict[str, Any] = {
        "products": model.vectors_.matrix,
        "words": model.words_.matrix.astype(np.float16),
        **model.catalogue_.arrays(),
    }
    if model.features_ == "dinov2":
        arrays |= vars(model.discriminant_)
    labels = {
        "products": list(model.vectors_.labels),
        "words": list(model.words_.labels),
        "photos": model.catalogue_.names,
    }
    fitted = {
        "features": model.features_,
        "encoder": _encoder(model),
        "scores": model.scores_,
        "other_names": model.other_names,
        "about": asdict(model.about),
    }
    params = {"features": model.features, "method": model.method}
    return storage.save(storage.Stored(model.kind, params, fitted, arrays, labels), card(model), path)


def _encoder(model: PhotoModel) -> dict[str, str]:
    return {"id": dino.DINO.repo, "revision": dino.DINO.revision} if model.features_ == "dinov2" else {}


def from_stored(stored: storage.Stored) -> PhotoModel:
    arrays, fitted = stored.arrays, stored.fitted
    model = PhotoModel(Vectors(stored.labels["words"], arrays["words"]), **stored.params)
    model.words_, model.vectors_ = model.words, Vectors(stored.labels["products"], arrays["products"])
    model.features_, model.catalogue_ = fitted["features"], Catalogue.from_stored(stored)
    # Only our own encoder is ever loaded, whatever a stranger's config names.
    storage.require(model.features_ in FEATURES[1:] and fitted["encoder"] == _encoder(model), "encoder")
    width = grid.SIDE**2
    if model.features_ == "dinov2":
        model.discriminant_, width = (
            Discriminant(*(arrays[field.name] for field in fields(Discriminant))),
            IDENTITY.stop,
        )
        chances, _ = model.discriminant_.assess(np.ones((1, dino.DIMS), np.float32))
        storage.require(chances.shape[1] == len(model.vectors_) == len(model.discriminant_.centres), "weights")
    storage.require(model.catalogue_.features.shape[1] == width and model.words_.dims == model.vectors_.dims, "width")
    model.scores_, model.other_names, model.about = (
        fitted["scores"],
        dict(fitted["other_names"]),
        cards.About(**fitted["about"]),
    )
    return model


def card(model: PhotoModel) -> str:
    return cards.render(
        kind=model.kind,
        title="Product photos and words in one space",
        trained_on=f"{len(model.vectors_)} products; it holds {len(model.catalogue_.names):,} small pictures of them.",
        settings={"features": model.features_, "method": model.method, **_encoder(model)},
        scores={f"held-out {name}": model.scores_[name] for name in ("photos", "accuracy") if model.scores_},
        limits="It expects one product per picture. Photos taken in other places score lower than held-out ones.",
        usage='print(model.find(model.vectors_.labels[0]))  # or model.match("photo.jpg")',
        about=model.about,
    )
