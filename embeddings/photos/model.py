"""Pictures and product words in one space."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from itertools import repeat
from pathlib import Path
from typing import Any, Self

import numpy as np

from embeddings.arguments import each, text_of
from embeddings.device import Report, part_of, quiet
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.keeping import cards, storage
from embeddings.keeping.model import Model
from embeddings.messages import Message, listed
from embeddings.photos import dino, grid, names
from embeddings.photos.answers import Answer, by_chances, ranked
from embeddings.photos.catalogue import Catalogue, thumbnail
from embeddings.photos.discriminant import IDENTITY, Discriminant
from embeddings.vectors import Match, Vectors, top_rows, unit

FEATURES, METHODS = ("auto", "pixels", "dinov2"), ("auto", "least_squares")
# Each real photo is also learnt from altered views, more of them when the photos are few.
VIEWS_OF_FEW, VIEWS_OF_MANY, FEW_PHOTOS = 3, 1, 600


def _as_pictures(given: Any) -> Sequence[Any]:
    """A bare array of two dimensions is one grid, unless each of its rows is."""
    is_one_grid = isinstance(given, np.ndarray) and given.shape == (grid.SIDE, grid.SIDE)
    return [given] if is_one_grid else list(each(given))


def _name_of(picture: Any) -> str:
    """Never the folder: a saved model should not say where its owner keeps things."""
    return Path(picture).name if isinstance(picture, str) else getattr(picture, "name", "")


class PhotoModel(Model):
    """Learns products from pictures: 6×6 grids by their pixels, real photos through DINOv2.

    Which product a picture shows is settled among the pictures, so like names are no harder to tell apart.
    """

    kind, default = "photos", "grids"

    def __init__(self, words: Vectors, *, features: str = "auto", method: str = "auto", device: str = "auto") -> None:
        self.words, self.features, self.method, self.device = words, features, method, device
        self.other_names: dict[str, str] = {}  # a second name for some products, as in another language
        self.scores_: dict[str, Any] = {}

    def fit(self, pictures: Sequence[Any], labels: Sequence[str], *, report: Report = quiet) -> Self:
        """`pictures` are paths, bytes, images or arrays."""
        for name, choices in (("features", FEATURES), ("method", METHODS)):
            if getattr(self, name) not in choices:
                raise InputError("core.choice", name=name, value=getattr(self, name), choices=listed(choices))
        pictures, labels = _as_pictures(pictures), [" ".join(text_of(label).split()) for label in each(labels)]
        if len(pictures) != len(labels) or not labels or not all(labels):
            raise InputError("photos.unlabelled")
        limits.check("pictures", len(pictures))
        unreadable: dict[int, InputError] = {}
        self.features_ = "pixels" if self.method == "least_squares" else self.features
        if self.features_ == "auto":
            sample = enumerate(pictures[:: 1 + len(pictures) // 20])
            are_grids = all(grid.attempt(grid.looks_like_grid, {}, one) is not False for one in sample)
            self.features_ = "pixels" if are_grids else "dinov2"
        if self.features_ == "pixels":
            grids = [grid.attempt(grid.as_grid, unreadable, numbered) for numbered in enumerate(pictures)]
        else:
            views, thumbnails = self._encode_views(pictures, unreadable, report)
        if not (kept := [row for row in range(len(pictures)) if row not in unreadable]):
            raise unreadable[0]

        numbers: dict[str, int] = {}
        y = np.array([numbers.setdefault(labels[row], len(numbers)) for row in kept])
        self.vectors_ = names.name_vectors(list(numbers), self.words)
        self.words_ = names.related_words(self.vectors_, self.words)
        shown = [_name_of(picture) or label for picture, label in zip(pictures, labels, strict=True)]
        self.skipped_, shown = [shown[row] for row in sorted(unreadable)], [shown[row] for row in kept]
        if self.features_ == "pixels":
            self.catalogue_ = Catalogue(shown, y, np.array([pixels.ravel() for pixels in grids if pixels is not None]))
            guesses = grid.leave_one_out(self.catalogue_.features, y, shown, self.vectors_.labels)
        else:
            features = np.concatenate(views, axis=1)
            self.catalogue_ = Catalogue(shown, y, unit(features[0][:, IDENTITY]).astype(np.float16), thumbnails)
            self.discriminant_, guesses = Discriminant.fit(features, y)
        skipped = [Message("photos.skipped", count=len(unreadable), names=listed(self.skipped_))] if unreadable else []
        self.notes_ = skipped + self._score(y[guesses >= 0], guesses[guesses >= 0])
        return self

    def _encode_views(
        self, pictures: Sequence[Any], unreadable: dict[int, InputError], report: Report
    ) -> tuple[list[np.ndarray], list[bytes]]:
        """Chunks of (views, photos, features), and each photo's thumbnail."""
        views = 1 + (VIEWS_OF_FEW if len(pictures) <= FEW_PHOTOS else VIEWS_OF_MANY)
        encoded = []
        thumbnails: list[bytes] = []
        for photos in dino.in_chunks(pictures, unreadable, views):
            stage = part_of(report, len(thumbnails) / len(pictures), (len(thumbnails) + len(photos)) / len(pictures))
            every_view = np.concatenate(
                [photos, *(dino.another_view(photos, len(thumbnails) + view) for view in range(1, views))]
            )
            features, self.device_ = dino.encode(every_view, self.device, stage)
            encoded.append(features.reshape(views, len(photos), -1))
            thumbnails += map(thumbnail, photos)
        return encoded, thumbnails

    def _score(self, truth: np.ndarray, guesses: np.ndarray) -> list[Message]:
        if not len(truth):
            self.scores_ = {}
            return [Message("photos.not_measured")]
        products = self.vectors_.labels
        mistakes = Counter((products[a], products[b]) for a, b in zip(truth, guesses, strict=True) if a != b)
        confused = [[*pair, count] for pair, count in mistakes.most_common(5)]
        self.scores_ = {"photos": len(truth), "accuracy": float((truth == guesses).mean()), "confused": confused}
        pairs = listed([f"{a} → {b} ({count})" for a, b, count in confused])
        measured = Message("photos.measured", accuracy=self.scores_["accuracy"], photos=len(truth))
        return [measured, Message("photos.confused", pairs=pairs)] if pairs else [measured]

    def match(self, picture: Any, k: int = 5) -> Answer:
        """Photo to product word, and photo to the nearest catalogue photos."""
        (answer,) = self.match_many([picture], k)
        if answer.error:
            raise answer.error
        return answer

    def match_many(self, pictures: Sequence[Any], k: int = 5, *, report: Report = quiet) -> list[Answer]:
        """A picture that cannot be read keeps its place, with no matches and an `error`."""
        pictures, answers = _as_pictures(pictures), []
        unreadable: dict[int, InputError] = {}
        if self.features_ == "pixels":
            grids = (grid.attempt(grid.as_grid, unreadable, numbered) for numbered in enumerate(pictures))
            answers = [self._match_grid(pixels.reshape(1, -1), k) for pixels in grids if pixels is not None]
        for photos in dino.in_chunks(pictures, unreadable) if self.features_ == "dinov2" else ():
            features, _ = dino.encode(photos, self.device, report)
            alike = unit(features[:, IDENTITY]) @ self.catalogue_.features.T
            for chances, known, photo_scores in zip(*self.discriminant_.assess(features), alike, strict=True):
                answers.append(by_chances(self.vectors_, chances, known, self.catalogue_.nearest(photo_scores, k), k))
        for position, error in sorted(unreadable.items()):
            answers.insert(position, Answer(None, [], 0.0, [], np.zeros(self.vectors_.dims), error))
        return answers

    def _match_grid(self, pixels: np.ndarray, k: int) -> Answer:
        catalogue = self.catalogue_
        # Dark on light is the same pattern as light on dark.
        alike = np.abs(grid.patterns(catalogue.features) @ grid.patterns(pixels)[0])
        if self.method == "least_squares":
            vector = pixels[0] @ np.linalg.lstsq(catalogue.features, self.vectors_.matrix[catalogue.products])[0]
            cosines = self.vectors_.units @ unit(vector)
            return ranked(self.vectors_, cosines, cosines, True, catalogue.nearest(alike, k), vector, k)
        best = np.zeros(len(self.vectors_))
        np.maximum.at(best, catalogue.products, alike)
        odds = np.exp(grid.evidence(best) - grid.evidence(grid.EVEN_ODDS_CORRELATION))
        return by_chances(
            self.vectors_, odds / odds.sum(), odds.sum() / (1 + odds.sum()), catalogue.nearest(alike, k), k
        )

    def find(self, text: str, k: int = 5) -> list[Match]:
        """Words to products: those named so first, then those with a related name. See `photos_of`."""
        limits.check("text_chars", len(text))
        products = self.vectors_.labels
        spelled = np.array([names.spelled_in(text, f"{name} {self.other_names.get(name, '')}") for name in products])
        vector = names.text_vector(text, self.words_)
        if vector is None and not spelled.any():
            raise InputError("photos.unrelated", text=text[:60], some=listed(products, 8))
        related = np.full(len(products), -np.inf) if vector is None else self.vectors_.units @ unit(vector)
        scores = np.where(
            spelled > 0,
            0.6 + 0.3 * spelled + 0.1 * related.clip(0),
            0.6 * related if spelled.any() else related,
        )
        return [Match(products[row], min(1.0, float(scores[row])), row) for row in top_rows(scores, k).tolist()]

    def neighbourhood(self, answer: Answer) -> tuple[Vectors, list[str]]:
        """To draw on one map: the picture, its likeliest products, the catalogue's nearest photos and related
        words. Also says which each is: "picture", "product", "photo" or "word"."""
        products = self.vectors_.take([match.row for match in answer.matches])
        points = [("picture", "", answer.vector), *zip(repeat("product"), products.labels, products.matrix)]
        for photo in answer.nearest_photos:
            # The model was taught to put a catalogue photo at its product's name.
            points.append(("photo", photo.label, self.vectors_.matrix[self.catalogue_.products[photo.row]]))
        words = {match.label for match in self.words_.nearest(answer.vector, 10) if match.score >= names.LEAST_RELATED}
        points += [("word", word, self.words_[word]) for word in sorted(words - set(products.labels))]
        kinds, labels, vectors = zip(*points, strict=True)
        return Vectors(labels, np.array(vectors)), list(kinds)

    def photos_of(self, product: str) -> list[int]:
        """Rows of `catalogue_`, which has each one's name and picture."""
        return np.flatnonzero(self.catalogue_.products == self.vectors_.row(product)).tolist()

    def without_photos(self) -> Self:
        """Keep the weights only, so that the model can be shared without the photos or their files' names."""
        products, features = self.catalogue_.products, self.catalogue_.features
        if self.features_ == "pixels":  # its patterns are its weights
            self.catalogue_ = Catalogue([self.vectors_.labels[product] for product in products], products, features)
        else:
            self.catalogue_ = Catalogue([], products[:0], features[:0])
        return self

    @property
    def _encoder(self) -> dict[str, str]:
        return {"id": dino.DINO.repo, "revision": dino.DINO.revision} if self.features_ == "dinov2" else {}

    def _to_stored(self) -> storage.Stored:
        arrays: dict[str, np.ndarray] = {
            "products": self.vectors_.matrix,
            "words": self.words_.matrix.astype(np.float16),
        }
        arrays |= self.catalogue_.arrays() | (vars(self.discriminant_) if self.features_ == "dinov2" else {})
        labels = {"products": [*self.vectors_.labels], "words": [*self.words_.labels], "photos": self.catalogue_.names}
        fitted = {"features": self.features_, "encoder": self._encoder, "scores": self.scores_}
        params = {"features": self.features, "method": self.method}
        return storage.Stored(self.kind, params, fitted | {"other_names": self.other_names}, arrays, labels)

    @classmethod
    def _from_stored(cls, stored: storage.Stored) -> Self:
        arrays, fitted = stored.arrays, stored.fitted
        model = cls(Vectors(stored.labels["words"], arrays["words"]), **stored.params)
        model.words_, model.vectors_ = model.words, Vectors(stored.labels["products"], arrays["products"])
        model.features_, model.catalogue_ = fitted["features"], Catalogue.from_stored(stored)
        model.scores_, model.other_names = fitted["scores"], dict(fitted["other_names"])
        # Only our own encoder is ever loaded, whatever a stranger's config names.
        storage.require(model.features_ in FEATURES[1:] and fitted["encoder"] == model._encoder, "encoder")
        if model.features_ == "dinov2":
            model.discriminant_ = Discriminant(*(arrays[field.name] for field in fields(Discriminant)))
            chances, _ = model.discriminant_.assess(np.ones((1, dino.DIMS), np.float32))
            storage.require(chances.shape[1] == len(model.vectors_) == len(model.discriminant_.centres), "weights")
        width = IDENTITY.stop if model.features_ == "dinov2" else grid.SIDE**2
        storage.require(
            model.catalogue_.features.shape[1] == width and model.words_.dims == model.vectors_.dims, "width"
        )
        return model

    def contents(self) -> Message:
        return Message("photos.contents", products=len(self.vectors_), photos=len(self.catalogue_.names))

    def card(self) -> str:
        return cards.render(
            kind=self.kind,
            title="Product photos and words in one space",
            trained_on=f"{len(self.vectors_)} products, with {len(self.catalogue_.names):,} small pictures of them.",
            settings={"features": self.features_, "method": self.method, **self._encoder},
            scores={f"held-out {name}": self.scores_[name] for name in ("photos", "accuracy") if self.scores_},
            limits="It expects one product per picture. Photos taken in other places score lower than held-out ones.",
            usage='print(model.find(model.vectors_.labels[0]))  # or model.match("photo.jpg")',
            about=self.about,
        )
