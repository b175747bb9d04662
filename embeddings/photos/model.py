"""Pictures and product words in one space."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any, Self

import numpy as np

from embeddings import cards
from embeddings.arguments import each, text_of
from embeddings.device import Report, part_of, quiet
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.messages import Message, listed
from embeddings.photos import dino, grid, names
from embeddings.photos.catalogue import Catalogue, thumbnail
from embeddings.photos.discriminant import IDENTITY, Discriminant
from embeddings.vectors import Match, Vectors, top_rows, unit

FEATURES, METHODS = ("auto", "pixels", "dinov2"), ("auto", "least_squares")
# Each real photo is also learnt from altered views, more of them when the photos are few.
VIEWS_OF_FEW, VIEWS_OF_MANY, FEW_PHOTOS = 3, 1, 600


@dataclass(frozen=True)
class Answer:
    """`label` is None for "I don't know". Scores in `matches` are probabilities, which leave room for "none of
    these"; with least squares they are cosines. `vector` is the picture's place among the words."""

    label: str | None
    matches: list[Match]
    margin: float
    nearest_photos: list[Match]
    vector: np.ndarray
    error: InputError | None = None

    def as_dict(self) -> dict[str, Any]:
        matches, photos = ([vars(match) for match in found] for found in (self.matches, self.nearest_photos))
        return {"label": self.label, "matches": matches, "margin": self.margin, "nearest_photos": photos}


def _as_pictures(given: Any) -> Sequence[Any]:
    """A bare array of two dimensions is one grid, unless each of its rows is."""
    is_one_grid = isinstance(given, np.ndarray) and given.shape == (grid.SIDE, grid.SIDE)
    return [given] if is_one_grid else list(each(given))


def _name_of(picture: Any) -> str:
    """Never the folder: a saved model should not say where its owner keeps things."""
    return Path(picture).name if isinstance(picture, str) else getattr(picture, "name", "")


class PhotoModel:
    """Learns products from pictures: 6×6 grids by their pixels, real photos through DINOv2.

    Which product a picture shows is settled among the pictures, so like names are no harder to tell apart.
    """

    kind = "photos"

    def __init__(self, words: Vectors, *, features: str = "auto", method: str = "auto", device: str = "auto") -> None:
        self.words, self.features, self.method, self.device = words, features, method, device
        self.about = cards.About()
        self.other_names: dict[str, str] = {}  # a second name for some products, as in another language
        self.scores_: dict[str, Any] = {}
        self.skipped_: list[str] = []
        self.device_ = "cpu"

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
            guesses = self._check_grids()
        else:
            features = np.concatenate(views, axis=1)
            self.catalogue_ = Catalogue(shown, y, unit(features[0][:, IDENTITY]).astype(np.float16), thumbnails)
            self.discriminant_, guesses = Discriminant.fit(features, y)
        self._score(y[guesses >= 0], guesses[guesses >= 0])
        return self

    def _check_grids(self) -> np.ndarray:
        """Grids are their own model. Returns each one's product going by the others, or -1 if it is the only one."""
        y, shown = self.catalogue_.products, self.catalogue_.names
        shapes = grid.patterns(self.catalogue_.features)
        guesses = np.full(len(y), -1)
        for row, shape in enumerate(shapes):
            if not shape.any():
                raise InputError("photos.blank_pattern", name=shown[row])
            alike = np.abs(shapes @ shape)
            alike[row] = -1
            twin = alike.argmax()
            if alike[twin] > 0.999 and y[twin] != y[row]:
                raise InputError("photos.same_pattern", a=self.vectors_.labels[y[row]], b=self.vectors_.labels[y[twin]])
            if (y == y[row]).sum() > 1:
                guesses[row] = y[twin]
        return guesses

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

    def _score(self, truth: np.ndarray, guesses: np.ndarray) -> None:
        products = self.vectors_.labels
        mistakes = Counter((products[a], products[b]) for a, b in zip(truth, guesses, strict=True) if a != b)
        self.scores_ = {}
        if len(truth):
            confused = [[*pair, count] for pair, count in mistakes.most_common(5)]
            self.scores_ = {
                "photos": len(truth),
                "accuracy": float((truth == guesses).mean()),
                "confused": confused,
            }

    @property
    def notes_(self) -> list[Message]:
        skipped = [Message("photos.skipped", count=len(self.skipped_), names=listed(self.skipped_))] * bool(
            self.skipped_
        )
        if not self.scores_:
            return [*skipped, Message("photos.not_measured")]
        pairs = [f"{a} → {b} ({count})" for a, b, count in self.scores_["confused"]]
        measured = Message("photos.measured", accuracy=self.scores_["accuracy"], photos=self.scores_["photos"])
        return [*skipped, measured, *([Message("photos.confused", pairs=listed(pairs))] if pairs else [])]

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
                answers.append(self._answer(chances, known, photo_scores, k))
        for position, error in sorted(unreadable.items()):
            answers.insert(position, Answer(None, [], 0.0, [], np.zeros(self.vectors_.dims), error))
        return answers

    def _match_grid(self, pixels: np.ndarray, k: int) -> Answer:
        catalogue = self.catalogue_
        # Dark on light is the same pattern as light on dark.
        alike = np.abs(grid.patterns(catalogue.features) @ grid.patterns(pixels)[0])
        if self.method == "least_squares":
            vector = pixels[0] @ np.linalg.lstsq(catalogue.features, self.vectors_.matrix[catalogue.products])[0]
            return self._ranked(self.vectors_.units @ unit(vector), True, alike, vector, k)
        best = np.zeros(len(self.vectors_))
        np.maximum.at(best, catalogue.products, alike)
        odds = np.exp(grid.evidence(best) - grid.evidence(grid.EVEN_ODDS_CORRELATION))
        return self._answer(odds / odds.sum(), odds.sum() / (1 + odds.sum()), alike, k)

    def _answer(self, chances: np.ndarray, known: float, photo_scores: np.ndarray, k: int) -> Answer:
        return self._ranked(
            chances * known, known >= 0.5, photo_scores, chances @ self.vectors_.units, k, order=chances
        )

    def _ranked(
        self,
        scores: np.ndarray,
        known: bool,
        photo_scores: np.ndarray,
        vector: np.ndarray,
        k: int,
        order: np.ndarray | None = None,
    ) -> Answer:
        # By logarithm, since tiny probabilities would otherwise all tie.
        rows = top_rows(scores if order is None else np.log(order + 1e-300), max(k, 2)).tolist()
        matches = [Match(self.vectors_.labels[row], float(scores[row]), row) for row in rows]
        photos = [
            Match(self.catalogue_.names[row], min(1.0, float(photo_scores[row])), row)
            for row in top_rows(photo_scores, k).tolist()
        ]
        margin = matches[0].score - (matches[1].score if len(matches) > 1 else 0)
        return Answer(matches[0].label if known else None, matches[:k], margin, photos, vector)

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
        """Keep the weights only, so that the model can be shared without the photos."""
        self.catalogue_ = Catalogue([], self.catalogue_.products[:0], self.catalogue_.features[:0])
        return self

    def save(self, path: str | Path) -> Path:
        from embeddings.photos.saving import save

        return save(self, path)

    def contents(self) -> Message:
        """What of the user's data a saved copy holds."""
        return Message("photos.contents", products=len(self.vectors_), photos=len(self.catalogue_.names))
