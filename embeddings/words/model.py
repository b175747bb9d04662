"""Word vectors, and the questions that they answer."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from embeddings import cards, files, maps, storage
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.folding import split_words
from embeddings.messages import Message
from embeddings.vectors import Match, Vectors
from embeddings.words.settings import WordSettings
from embeddings.words.spelling import Found, Speller


@dataclass(frozen=True)
class Context:
    """A word seen near another, and how often (near neighbours count for more, unless `by_distance` is off)."""

    label: str
    count: float


class WordModel:
    """Word vectors from counting neighbours. Takes the fields of `WordSettings` as keywords.

    >>> model = WordModel().fit(["la bodega pidió arroz", "la tienda pidió arroz", "llegó el camión"])
    >>> model.nearest("Bodegas", k=1)[0].label
    'tienda'
    """

    kind = "words"
    vectors_: Vectors

    def __init__(self, *, device: str = "auto", **settings: Any) -> None:
        self.settings = WordSettings(**settings)
        self.device = device
        self.about = cards.About()
        self.notes_: list[Message] = []
        self.tokens_ = 0
        self.device_ = "cpu"
        self._contexts: dict[str, np.ndarray] = {}
        self._compact: tuple[np.ndarray, np.ndarray] | None = None

    def fit(self, texts: str | Iterable[str | Sequence[str]], *, report: Report = quiet) -> Self:
        """Train on texts, read once. Neighbours never cross a line; a list of words is a line already split."""
        from embeddings.words.training import train

        trained = train([texts] if isinstance(texts, str) else texts, self.settings, self.device, report)
        self.vectors_, self._contexts, self._compact = trained.vectors, trained.contexts, None
        self.settings_, self.tokens_ = trained.settings, trained.tokens
        self.device_, self.notes_ = trained.device, trained.notes
        self.__dict__.pop("_speller", None)
        return self

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        """Import word2vec, GloVe or fastText text vectors."""
        model = cls()
        model.vectors_ = Vectors(*files.read_vectors(path))
        model.settings_ = replace(model.settings, dims=model.vectors_.dims)
        return model

    def compact(self) -> Self:
        """Round to a byte per number, so that the saved model takes a quarter of the space."""
        self._compact = numbers, scales = storage.to_int8(self.vectors_.matrix)
        self.vectors_ = Vectors(self.vectors_.labels, numbers * scales, self.vectors_.counts)
        if self._contexts:
            self._contexts["context_counts"] = self._contexts["context_counts"].clip(max=6e4).astype(np.float16)
        self.__dict__.pop("_speller", None)
        return self

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.vectors_)

    def find(self, word: str, *, guess: bool = True) -> Found | None:
        """How the model reads a word, or None. `guess` allows typos and vectors made from pieces."""
        return self._speller.find(word, guess=guess)

    def look_up(self, word: str) -> Found:
        """`find`, but an unknown word is an error that offers close spellings."""
        if found := self.find(word):
            return found
        words = split_words(word)
        if len(words) != 1:
            raise InputError("words.one_word" if words else "words.type_a_word", typed=word[:60])
        raise self.vectors_.unknown(word)

    def nearest(self, word: str, k: int = 10) -> list[Match]:
        return self.vectors_.nearest(self._term(word), k)

    def similarity(self, a: str, b: str) -> float:
        return self.vectors_.similarity(self._term(a), self._term(b))

    def analogy(self, plus: Sequence[str], minus: Sequence[str] = (), k: int = 10, *, raw: bool = False) -> list[Match]:
        return self.vectors_.analogy([*map(self._term, plus)], [*map(self._term, minus)], k, raw=raw)

    def neighbourhood(self, word: str, k: int = 24) -> Vectors:
        """The word and then its neighbours, to draw."""
        found, near = self.look_up(word), self.vectors_.take([match.row for match in self.nearest(word, k)])
        return Vectors([found.label, *near.labels], np.vstack([found.vector, near.matrix]))

    def axis(self, left: str, right: str, words: Sequence[str]) -> list[Match]:
        """The words in order from `left` (score -1) to `right` (+1). A word made from pieces has row -1."""
        ends, found = [self.look_up(word) for word in (left, right)], [self.look_up(word) for word in words]
        places = maps.on_axis(np.array([word.vector for word in found]), ends[0].vector, ends[1].vector).tolist()
        matches = [
            Match(word.label, place, -1 if word.row is None else word.row)
            for word, place in zip(found, places, strict=True)
        ]
        return sorted(matches, key=lambda match: match.score)

    def _term(self, word: str) -> str | np.ndarray:
        found = self.look_up(word)
        return found.vector if found.row is None else found.label

    def contexts(self, word: str) -> list[Context]:
        """The company that says most about a word, strongest first. Imported vectors have none."""
        row = self.look_up(word).row
        if row is None or not self._contexts:
            return []
        run = slice(*self._contexts["context_starts"][row : row + 2])
        pairs = zip(self._contexts["context_words"][run], self._contexts["context_counts"][run], strict=True)
        return [Context(self.vectors_.labels[other], round(float(count), 2)) for other, count in pairs]

    def shared_contexts(self, a: str, b: str, k: int = 5) -> list[str]:
        """Why two words are neighbours: the telling company that both keep."""
        of_a, of_b = ({context.label: rank for rank, context in enumerate(self.contexts(word))} for word in (a, b))
        return sorted((label for label in of_a if label in of_b), key=lambda w: of_a[w] + of_b[w])[:k]

    def read(self, text: str) -> tuple[list[Found], list[str]]:
        """A text's known words, and its unknown ones. Nothing is guessed."""
        found = [(word, self.find(word, guess=False)) for word in split_words(text)]
        return [match for _, match in found if match], [word for word, match in found if not match]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, dims): the mean of each text's known words; zeros where none is known."""
        encoded = np.zeros((len(texts), self.vectors_.dims), np.float32)
        for row, text in enumerate(texts):
            if known := self.read(text)[0]:
                encoded[row] = np.mean([found.vector for found in known], axis=0)
        return encoded

    def save(self, path: str | Path) -> Path:
        arrays = {"vectors": self.vectors_.matrix, **self._contexts}
        if self._compact:
            arrays["vectors"], arrays["scales"] = self._compact
        if self.vectors_.counts is not None:
            arrays["counts"] = self.vectors_.counts.astype(np.uint32)
        fitted = {"settings": asdict(self.settings_), "tokens": self.tokens_, "about": asdict(self.about)}
        labels = {"vectors": list(self.vectors_.labels)}
        return storage.save(storage.Stored(self.kind, asdict(self.settings), fitted, arrays, labels), self.card(), path)

    @classmethod
    def from_stored(cls, stored: storage.Stored) -> Self:
        model, arrays = cls(**stored.params), stored.arrays
        matrix, counts = arrays["vectors"], arrays.get("counts")
        if "scales" in arrays:
            model._compact, matrix = (matrix, arrays["scales"]), matrix * arrays["scales"]
        storage.require(matrix.size > 0 and (counts is None or counts.shape == matrix.shape[:1]), "counts")
        model.vectors_ = Vectors(stored.labels["vectors"], matrix, counts)
        if "context_starts" in arrays:
            model._contexts = {name: arrays[name] for name in ("context_starts", "context_words", "context_counts")}
            starts, words, seen = model._contexts.values()
            fits = len(starts) == len(matrix) + 1 and len(words) == len(seen)
            storage.require(fits and words.max(initial=0) < len(matrix), "contexts")
        model.settings_ = WordSettings(**stored.fitted["settings"])
        model.tokens_, model.about = int(stored.fitted["tokens"]), cards.About(**stored.fitted["about"])
        return model

    def contents(self) -> Message:
        """What of the user's data a saved copy holds."""
        return Message("words.contents", words=len(self.vectors_))

    def card(self) -> str:
        size = f"{len(self.vectors_):,} words in {self.vectors_.dims} dimensions"
        return cards.render(
            kind=self.kind,
            title="Word vectors",
            trained_on=f"{size}, from {self.tokens_:,} running words." if self.tokens_ else f"{size}, imported.",
            settings=asdict(self.settings_) if self.tokens_ else {"dims": self.vectors_.dims},
            scores={},
            limits="Neighbours are words used alike, which includes opposites. They repeat the text's prejudices.",
            usage="print(model.nearest(model.vectors_.labels[0], k=5))",
            about=self.about,
        )
