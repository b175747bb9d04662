"""Pictures and product words in one space."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import fields
from itertools import repeat
from typing import Any, Self

import numpy as np

from embeddings.arguments import each, text_of
from embeddings.device import Report, part_of, quiet
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.keeping import cards, storage
from embeddings.keeping.model import Model
from embeddings.language.folding import name_key
from embeddings.messages import Message, listed
from embeddings.photos import dino, framing, grid, names
from embeddings.photos.answers import Answer, by_chances, ranked
from embeddings.photos.catalogue import Catalogue
from embeddings.photos.discriminant import Discriminant
from embeddings.photos.labelled import LabelledPhotos, as_pictures
from embeddings.photos.recogniser import Background, Recogniser, held_out_guesses
from embeddings.vectors import Match, Vectors, top_rows, unit

FEATURES, METHODS = ("auto", "pixels", "dinov2"), ("auto", "least_squares")
# The ends of a long photo are looked at too, unless its centre is this surely a known product.
SURE_FROM = 0.8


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
        pictures = as_pictures(pictures)
        self.features_ = "pixels" if self.method == "least_squares" else self.features
        if self.features_ == "auto":
            sample = enumerate(pictures[:: 1 + len(pictures) // 20])
            are_grids = all(grid.attempt(grid.looks_like_grid, {}, one) is not False for one in sample)
            self.features_ = "pixels" if are_grids else "dinov2"
        photos = LabelledPhotos.of(
            pictures, labels, (), are_grids=self.features_ == "pixels", device=self.device, report=report
        )
        self.catalogue_, self.skipped_, self.device_, y = (
            photos.catalogue,
            photos.skipped,
            photos.device,
            photos.catalogue.products,
        )
        self._name(photos.products, self.words)
        if self.features_ == "pixels":
            guesses = grid.leave_one_out(photos.features, y, photos.catalogue.names, photos.products)
        else:
            self.recogniser_: Recogniser | Discriminant = Recogniser.fit(photos.features, y, Background.bundled())
            guesses = held_out_guesses(photos.features, y, Background.bundled())
        self.notes_ = photos.notes + self._score(y[guesses >= 0], guesses[guesses >= 0])
        return self

    def _name(self, products: Sequence[str], words: Vectors) -> None:
        self.words, self.vectors_ = words, names.name_vectors(products, words)
        self.words_ = names.related_words(self.vectors_, words)

    def teach(self, pictures: Any, labels: Any, *, words: Vectors | None = None, report: Report = quiet) -> Self:
        """A copy that knows these pictures too. Only they are encoded. A saved model carries only the words near its
        products, so give it `words` for new names."""
        model, are_grids = self._changeable(report), self.features_ == "pixels"
        known = {name_key(other): name for name, other in self.other_names.items() if name in self.vectors_.rows}
        known |= {name_key(name): name for name in self.vectors_.labels}
        labels = [known.get(name_key(text_of(label)), label) for label in each(labels)]
        photos = LabelledPhotos.of(
            pictures, labels, self.vectors_.labels, are_grids=are_grids, device=self.device, report=report
        )
        model.catalogue_, model.notes_ = model.catalogue_.plus(photos.catalogue), photos.notes
        if are_grids:
            grid.leave_one_out(
                model.catalogue_.features, model.catalogue_.products, model.catalogue_.names, photos.products
            )
        elif isinstance(model.recogniser_, Recogniser):
            model.recogniser_ = model.recogniser_.taught(photos.features, photos.catalogue.products)
        model._name(photos.products, self.words if words is None else words)
        return model

    def rename(self, product: str, name: str, *, words: Vectors | None = None) -> Self:
        """A copy with that name. If another product has it, the two become one."""
        if not (name := " ".join(name.split())):
            raise InputError("photos.unlabelled")
        row = self.vectors_.row(product)
        others = {name_key(label): label for number, label in enumerate(self.vectors_.labels) if number != row}
        return self._regrouped(row, others.get(name_key(name), name), words)

    def remove(self, product: str) -> Self:
        """A copy without that product or its pictures."""
        if len(self.vectors_) == 1:
            raise InputError("photos.last_product")
        return self._regrouped(self.vectors_.row(product), None, None)

    def _regrouped(self, row: int, name: str | None, words: Vectors | None) -> Self:
        wanted = [name if number == row else label for number, label in enumerate(self.vectors_.labels)]
        products = [label for label in dict.fromkeys(wanted) if label]
        numbers = np.array([products.index(label) if label else -1 for label in wanted])
        model = self._changeable(quiet) if len(products) < len(wanted) else copy(self)
        model.catalogue_, model.scores_ = model.catalogue_.regrouped(numbers), {}
        if self.features_ == "dinov2" and isinstance(model.recogniser_, Recogniser):
            model.recogniser_ = model.recogniser_.regrouped(numbers)
        model.other_names = {label: other for label, other in self.other_names.items() if label in products}
        model._name(products, self.words if words is None else words)
        return model

    def _changeable(self, report: Report) -> Self:
        """A copy, whose scores no longer hold. An earlier release's discriminants are relearnt from its thumbnails."""
        model = copy(self)
        if self.features_ == "dinov2" and isinstance(self.recogniser_, Discriminant):
            if not self.catalogue_.thumbnails:
                raise InputError("photos.cannot_change")
            labels = [self.vectors_.labels[product] for product in self.catalogue_.products]
            photos = LabelledPhotos.of(
                self.catalogue_.thumbnails, labels, (), are_grids=False, device=self.device, report=report
            )
            model.recogniser_ = Recogniser.fit(photos.features, self.catalogue_.products, Background.bundled())
        model.scores_ = {}
        return model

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
        pictures, answers = as_pictures(pictures), []
        unreadable: dict[int, InputError] = {}
        if self.features_ == "pixels":
            grids = (grid.attempt(grid.as_grid, unreadable, numbered) for numbered in enumerate(pictures))
            answers = [self._match_grid(pixels.reshape(1, -1), k) for pixels in grids if pixels is not None]
        else:
            squares = framing.views if isinstance(self.recogniser_, Recogniser) else framing.centre_square
            for photos, stage in dino.in_chunks(pictures, unreadable, squares, report):
                answers += self._match_photos(photos, k, stage)
        for position, error in sorted(unreadable.items()):
            answers.insert(position, Answer(None, [], 0.0, [], np.zeros(self.vectors_.dims), error))
        return answers

    def _match_photos(self, photos: list[list[np.ndarray]], k: int, report: Report) -> list[Answer]:
        features = dino.encode(np.stack([views[0] for views in photos]), self.device, part_of(report, 0, 0.7))[0]
        chances, known = self.recogniser_.assess(features)
        if others := [(row, view) for row in np.flatnonzero(known < SURE_FROM) for view in photos[row][1:]]:
            more = dino.encode(np.stack([view for _, view in others]), self.device, part_of(report, 0.7, 1))[0]
            for (row, _), *found in zip(others, more, *self.recogniser_.assess(more), strict=True):
                if found[2] > known[row]:
                    features[row], chances[row], known[row] = found
        alike = unit(features[:, dino.IDENTITY]) @ self.catalogue_.features.T.astype(np.float32)
        return [
            by_chances(self.vectors_, chances[row], known[row], self.catalogue_.nearest(each, k), k)
            for row, each in enumerate(alike)
        ]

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
        arrays |= self.catalogue_.arrays()
        if self.features_ == "dinov2":
            arrays |= {field.name: getattr(self.recogniser_, field.name) for field in fields(self.recogniser_)}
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
            kind = Discriminant if "weights" in arrays else Recogniser
            model.recogniser_ = kind(*(arrays[field.name] for field in fields(kind)))
            chances, _ = model.recogniser_.assess(np.ones((1, dino.DIMS), np.float32))
            storage.require(chances.shape[1] == len(model.vectors_) == len(arrays.get("centres", chances.T)), "weights")
        width = dino.IDENTITY.stop if model.features_ == "dinov2" else grid.SIDE**2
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
