"""A file of comments, encoded once, to search, group and label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from embeddings import files
from embeddings.cancelling import stoppable
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.keeping import cards, storage
from embeddings.keeping.model import Model
from embeddings.language.folding import WORD, fold
from embeddings.messages import Message, listed
from embeddings.texts import encoders
from embeddings.texts.duplicates import find_duplicates
from embeddings.texts.encoders import Encoder
from embeddings.texts.lexical import Lexical
from embeddings.texts.source import Given, Source
from embeddings.texts.subjects import subject_of
from embeddings.texts.tones import Tone, tone, tone_columns
from embeddings.vectors import Match, Vectors, top_rows, unit

if TYPE_CHECKING:
    import pandas as pd

    from embeddings.texts.suggestions import Suggestions

# Likeness is this much meaning (the encoder) and the rest shared letters, which catch names, codes and typos.
MEANING = 0.4
# Taking out what all comments share sharpens the rest, when there are enough of them to tell.
CENTRE_ROWS = 200


@dataclass(frozen=True)
class Hit(Match):
    """`percentile` is the share, out of 100, of random pairs of the file's comments that score lower."""

    percentile: float


@dataclass(frozen=True)
class Group:
    """`rows` count from 0 in the file; `examples` are the most typical of them."""

    name: str
    rows: list[int]
    examples: list[str]


class TextIndex(Model):
    """Rows keep their places: a blank comment stays a row, and is never found or grouped.

    >>> index = TextIndex(encoder="fast").fit(["el pedido llegó tarde", "el aceite subió de precio"])
    >>> index.search("pedido con retraso", k=1)[0].row
    0
    """

    kind = "texts"
    vectors_: Vectors
    source_: Source

    def __init__(self, *, encoder: str | Encoder = "accurate", device: str = "auto") -> None:
        self.encoder = encoders.get_encoder(encoder, device)
        self.encoder_name = encoders.name_of(self.encoder)
        self._tones: list[Tone] = []

    def fit(self, texts: "Given", *, column: str | None = None, report: Report = quiet) -> Self:
        """From texts, a file's path, what `files.open_texts` returns, or a DataFrame and its `column` of comments."""
        comments, self.source_ = Source.read(texts, column)
        self._find_rows(comments)
        blank = len(comments) - len(self.rows_)
        self.notes_ = [Message("texts.blank_rows", rows=blank)] if blank else []
        # Rounded as it will be saved, so that a loaded index answers just the same.
        self.subjects = [*map(subject_of, comments)]
        said = [subject or text for subject, text in zip(self.subjects, comments, strict=True)]
        matrix = unit(encoders.encode(self.encoder, said, report)).astype(np.float16)
        self.vectors_, self.device_ = Vectors(comments, matrix), getattr(self.encoder, "device_", "cpu")
        for derived in ("_centre", "meanings", "lexical", "features", "_pair_scores"):
            self.__dict__.pop(derived, None)
        self._tones = []
        return self

    @property
    def made_by(self) -> Message:
        return Message("texts.made_by", encoder=self.encoder_name)

    @cached_property
    def subjects(self) -> list[str]:
        """What is encoded of each comment."""
        return [*map(subject_of, self.vectors_.labels)]

    def _find_rows(self, texts: Sequence[str]) -> None:
        self.rows_ = np.flatnonzero([bool(WORD.search(text)) for text in texts])
        if len(self.rows_) < 2:
            raise InputError("texts.too_few", texts=len(self.rows_))

    # The arrays below have a row for each of `rows_`, the comments that have words.

    @property
    def worded(self) -> list[str]:
        return [self.vectors_.labels[row] for row in self.rows_]

    @cached_property
    def _centre(self) -> np.ndarray:
        return self.vectors_.matrix[self.rows_].sum(axis=0) / (len(self.rows_) + CENTRE_ROWS)

    @cached_property
    def meanings(self) -> np.ndarray:
        return unit(self.vectors_.matrix[self.rows_] - self._centre)

    @cached_property
    def lexical(self) -> Lexical:
        return Lexical(self.worded)

    @cached_property
    def features(self) -> np.ndarray:
        """Meaning and letters in one dense matrix of unit rows, for maps and categories."""
        return unit(
            np.hstack(
                [MEANING**0.5 * self.meanings, (1 - MEANING) ** 0.5 * self.lexical.compressed()],
                dtype=np.float32,
            )
        )

    def search(self, query: str, k: int = 10) -> list[Hit]:
        if not WORD.search(query):
            raise InputError("texts.no_words", which=Message("texts.query"))
        limits.check("text_chars", len(query))
        meaning = unit(unit(encoders.encode(self.encoder, [subject_of(query) or query])[0]) - self._centre)
        return self._search(meaning, self.lexical.transform([query]), k)

    def similar_to(self, row: int, k: int = 10) -> list[Hit]:
        """`search` for one of the file's own comments, which is left out."""
        place = self.rows_.searchsorted(row)
        if row not in self.rows_[place : place + 1]:
            raise InputError("texts.no_words", which=Message("texts.query"))
        return [
            hit for hit in self._search(self.meanings[place], self.lexical.matrix[[place]], k + 1) if hit.row != row
        ][:k]

    def _search(self, meaning: np.ndarray, letters: sparse.csr_array, k: int) -> list[Hit]:
        scores = MEANING * (self.meanings @ meaning) + (1 - MEANING) * self.lexical.scores(letters.toarray()[0])
        places = top_rows(scores, k)
        found = scores[places].clip(-1, 1)
        rows = zip(self.rows_[places].tolist(), found.tolist(), self.percentile(found).tolist(), strict=True)
        return [Hit(self.vectors_.labels[row], score, row, percentile) for row, score, percentile in rows]

    def pair_scores(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The likeness of places `a` and `b` in `rows_`, pair by pair."""
        letters = (self.lexical.matrix[a] * self.lexical.matrix[b]).sum(axis=1)
        return MEANING * (self.meanings[a] * self.meanings[b]).sum(axis=1) + (1 - MEANING) * letters

    def percentile(self, scores: np.ndarray) -> np.ndarray:
        return 100 * self._pair_scores.searchsorted(scores) / len(self._pair_scores)

    @cached_property
    def _pair_scores(self) -> np.ndarray:
        random, count = np.random.default_rng(0), len(self.rows_)
        a = random.integers(count, size=5000)
        return np.sort(self.pair_scores(a, (a + random.integers(1, count, size=len(a))) % count))

    def group(self, groups: int | None = None) -> "list[Group]":
        """Named groups of all the comments, largest first. Without `groups`, there are as many as the file shows."""
        from embeddings.texts.topics.sorting import Sorting

        sorting = Sorting.found(self.subjects, self.vectors_.matrix, self.encoder, groups, refuse=False)
        columns, found = sorting.scores[self.rows_, 1:].argmax(axis=1), []
        for column in np.unique(columns):
            rows = self.rows_[columns == column]
            found.append(Group(sorting.model.names[column], rows.tolist(), self.quotes(sorting.most_typical(rows))))
        return sorted(found, key=lambda group: -len(group.rows))

    def quotes(self, rows: np.ndarray) -> list[str]:
        """The first three of these comments that differ."""
        return list({fold(self.subjects[row]): self.vectors_.labels[row] for row in rows[:200]}.values())[:3]

    def sample_of(self, groups: "Sequence[Group]", most: int) -> tuple[Vectors, list[int]]:
        """About `most` comments to draw, each group's most typical first, and the group of each."""
        places, numbers = [], []
        for number, group in enumerate(stoppable(groups)):
            own = self.rows_.searchsorted(group.rows)
            typical = own[np.argsort(-self.features[own] @ self.features[own].mean(axis=0))]
            wanted = max(1, len(own) * min(most, len(self.rows_)) // len(self.rows_))
            chosen = typical[np.linspace(0, len(own) - 1, wanted).astype(int)]
            places += chosen.tolist()
            numbers += [number] * len(chosen)
        return Vectors([self.vectors_.labels[row] for row in self.rows_[places]], self.features[places]), numbers

    def duplicates(self, *, report: Report = quiet) -> list[list[int]]:
        """Sets of rows that say the same in the same words, give or take spelling, courtesies and synonyms."""
        return find_duplicates(self.vectors_.labels, report)

    def tones(self, *, report: Report = quiet) -> list[Tone]:
        self._tones = self._tones or tone(self.vectors_.labels, encoder=self.encoder, report=report)
        return list(self._tones)

    def suggest(self, categories: Sequence[str | None], *, report: Report = quiet) -> "Suggestions":
        """Categories for the rows whose category is blank, learnt from the others."""
        from embeddings.texts.suggestions import suggest

        return suggest(self.vectors_.labels, self.rows_, self.features, categories, report)

    @property
    def cells(self) -> "pd.DataFrame":
        """The file's columns, as text."""
        return self.source_.table(self.vectors_.labels)

    def with_results(
        self,
        cells: "pd.DataFrame | None" = None,
        *,
        groups: "Sequence[Group]" = (),
        duplicates: Sequence[Sequence[int]] = (),
        suggestions: "Suggestions | None" = None,
        tones: Sequence[Tone] = (),
    ) -> "pd.DataFrame":
        """The user's own `cells` (or else the index's), with a column for each result that is given."""

        def by_row(values: Iterable[tuple[object, Sequence[int]]]) -> list[object]:
            found = {row: value for value, rows in values for row in rows}
            return [found.get(row, "") for row in range(len(self.vectors_))]

        added: dict[str, Sequence[object]] = {}
        if groups:
            added["group"] = by_row((group.name, group.rows) for group in groups)
        if duplicates:
            added["duplicate_set"] = by_row(enumerate(duplicates, 1))
        if suggestions:
            added |= {"suggested": suggestions.categories, "confidence": suggestions.confidence}
        added |= tone_columns(tones)
        return files.with_columns(self.cells if cells is None else cells, added)

    def _to_stored(self) -> storage.Stored:
        name = self.encoder_name
        fitted, arrays, labels = self.source_.stored()
        fitted["encoder"] = encoders.version_of(name)
        arrays["vectors"], labels["vectors"] = self.vectors_.matrix.astype(np.float16), list(self.vectors_.labels)
        return storage.Stored(self.kind, {"encoder": name}, fitted, arrays, labels)

    @classmethod
    def _from_stored(cls, stored: storage.Stored) -> Self:
        name = stored.params["encoder"]
        # Only our own encoders are ever loaded, whatever a stranger's config names.
        if stored.fitted["encoder"] != encoders.VERSIONS[name]:
            raise InputError("texts.other_encoder", encoder=name)
        index = cls(encoder=name)
        index.vectors_ = Vectors(stored.labels["vectors"], stored.arrays["vectors"])
        storage.require(index.vectors_.dims == getattr(index.encoder, "dims", 0), "width of vectors")
        limits.check("texts", len(index.vectors_))
        index._find_rows(index.vectors_.labels)
        index.source_ = Source.from_stored(stored, len(index.vectors_))
        return index

    def contents(self) -> Message:
        others = listed(list(self.source_.others), 50)
        return Message("texts.contents" + "_and_columns" * bool(others), texts=len(self.vectors_), columns=others)

    def card(self) -> str:
        name = self.encoder_name
        return cards.render(
            kind=self.kind,
            title="Searchable comments",
            trained_on=f"It stores: {self.contents()}",
            settings={"encoder": name, **encoders.VERSIONS[name]},
            scores={},
            limits="A search finds comments on the same subject, including those that say the opposite.",
            usage='print(model.search("pedido con retraso", k=3))',
            about=self.about,
        )
