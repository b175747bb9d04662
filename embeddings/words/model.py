"""Word vectors, and the questions that they answer."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from embeddings import files
from embeddings.arguments import each, names_file, text_of
from embeddings.device import Report, part_of, quiet
from embeddings.errors import InputError
from embeddings.keeping import cards, storage
from embeddings.keeping.model import Model
from embeddings.messages import Message
from embeddings.vectors import Vectors
from embeddings.words.asking import AskableWords
from embeddings.words.contexts import Contexts
from embeddings.words.lexicon import Lexicon
from embeddings.words.settings import WordSettings

if TYPE_CHECKING:
    from embeddings.words.adapting import Start

LARGE_MODELS = {"es": "general", "en": "english"}
# A text is in a language when its model knows this share of the running words.
LEAST_KNOWN = 0.72


class WordModel(AskableWords, Model):
    """Word vectors from counting neighbours. Takes the fields of `WordSettings` as keywords.

    `start_from` is a model to add the text to, or None for pure counting. "auto" starts a small Spanish or English
    text from the bundled model of its language, unless a setting of the counting is given.

    >>> model = WordModel().fit(["la bodega pidió arroz", "la tienda pidió arroz", "llegó el camión"])
    >>> model.nearest("Bodegas", k=1)[0].label
    'tienda'
    """

    kind, default = "words", "general"

    def __init__(
        self, *, start_from: "WordModel | Literal['auto'] | None" = "auto", device: str = "auto", **settings: Any
    ) -> None:
        self.settings = WordSettings(**settings)
        self.start_from, self.device = start_from, device
        self.tokens_ = 0
        self.started_from_: str | None = None
        # Models of one `space` can be compared word for word.
        self.space_: str | None = None
        self._compact: tuple[np.ndarray, np.ndarray] | None = None

    def fit(self, texts: str | Path | Iterable[str | Sequence[str]], *, report: Report = quiet) -> Self:
        """Train on texts or a file, read once. Neighbours never cross a line; a list of words is a split line."""
        from embeddings.words import adapting, training
        from embeddings.words.counted import count

        base = self._given_base()
        counted = count(_lines(texts), self.settings, report)
        if self.start_from == "auto" and self.settings.is_default() and counted.tokens < adapting.SMALL_CORPUS:
            base = _large_model_for(counted.words, counted.frequencies)
        if base is None:
            trained = training.from_scratch(counted, self.device, part_of(report, 0.6, 0.95))
        else:
            trained = adapting.adapt(counted, base._as_start(), keep_its_words=base is self.start_from, report=report)
        self._hold(trained.vectors, trained.contexts, trained.lexicon)
        self._compact = None
        self.settings_, self.device_ = trained.settings, trained.device
        self.notes_: list[Message] = trained.notes
        self.tokens_, self.started_from_, self.language_, self.space_ = counted.tokens, None, None, None
        if left_out := counted.distinct - min(len(counted.words), len(trained.vectors)):
            self.notes_.insert(0, Message("words.left_out", left_out=left_out, min_count=self.settings_.min_count))
        if self.settings.dims and self.vectors_.dims < self.settings.dims:
            self.notes_.append(Message("words.fewer_dims", dims=self.vectors_.dims, asked=self.settings.dims))
        if base is not None:
            self._credit(base)
        return self

    def _given_base(self) -> "WordModel | None":
        if self.start_from in ("auto", None):
            return None
        if not isinstance(self.start_from, WordModel):
            raise InputError("words.start_from_what", value=str(self.start_from)[:60])
        if self.settings.dims not in (None, self.start_from.vectors_.dims):
            raise InputError("words.start_from_dims", dims=self.start_from.vectors_.dims, asked=self.settings.dims)
        return self.start_from

    def _as_start(self) -> "Start":
        from embeddings.words.adapting import Start

        return Start(self.vectors_, self.contexts_, self.lexicon_, is_general=self.language_ is not None)

    def _credit(self, base: "WordModel") -> None:
        """The earlier model's licence and limits go with its vectors."""
        name = LARGE_MODELS.get(base.language_ or "")
        self.notes_.append(Message("words.started_from", name=name) if name else Message("words.added_to"))
        self.started_from_ = name or "an earlier model"
        self.about = cards.About("" if name else base.about.data, base.about.credits)
        self.tokens_ += 0 if name else base.tokens_

    @classmethod
    def from_vectors(cls, vectors: Vectors, contexts: Contexts | None = None, lexicon: Lexicon | None = None) -> Self:
        model = cls()
        model._hold(vectors, contexts, lexicon)
        model.settings_ = replace(model.settings, dims=vectors.dims)
        return model

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        """Import word2vec, GloVe or fastText text vectors."""
        return cls.from_vectors(Vectors(*files.read_vectors(path)))

    def compact(self) -> Self:
        """Round to a byte per number, so that the saved model takes a quarter of the space."""
        numbers, scales = storage.to_int8(self.vectors_.matrix)
        contexts = replace(self.contexts_, counts=self.contexts_.counts.clip(max=6e4).astype(np.float16))
        self._hold(Vectors(self.vectors_.labels, numbers * scales, self.vectors_.counts), contexts, self.lexicon_)
        self._compact = numbers, scales
        return self

    def twin(self) -> "WordModel | None":
        """For `general`, `english`; and the reverse."""
        if self.language_ not in LARGE_MODELS:
            return None
        other = large_model("en" if self.language_ == "es" else "es")
        return other if other.space_ == self.space_ else None

    def _to_stored(self) -> storage.Stored:
        arrays = {"vectors": self.vectors_.matrix, **self.contexts_.arrays(), **self.lexicon_.arrays()}
        if self._compact:
            arrays["vectors"], arrays["scales"] = self._compact
        if self.vectors_.counts is not None:
            arrays["counts"] = self.vectors_.counts.astype(np.uint32)
        fitted = {"settings": asdict(self.settings_), "tokens": self.tokens_}
        fitted |= {"language": self.language_, "space": self.space_, "started_from": self.started_from_}
        labels = {"vectors": list(self.vectors_.labels)}
        return storage.Stored(self.kind, asdict(self.settings), fitted, arrays, labels)

    @classmethod
    def _from_stored(cls, stored: storage.Stored) -> Self:
        model, arrays = cls(**stored.params), stored.arrays
        matrix, counts = arrays["vectors"], arrays.get("counts")
        storage.require(matrix.size > 0 and (counts is None or counts.shape == matrix.shape[:1]), "counts")
        vectors = Vectors(stored.labels["vectors"], matrix * arrays["scales"] if "scales" in arrays else matrix, counts)
        model._hold(vectors, Contexts.from_arrays(arrays, len(vectors)), Lexicon.from_arrays(arrays, len(vectors)))
        model._compact = (matrix, arrays["scales"]) if "scales" in arrays else None
        model.language_, model.space_, model.started_from_ = map(
            stored.fitted.get, ("language", "space", "started_from")
        )
        storage.require(model.language_ in (None, *LARGE_MODELS), "language")
        model.settings_ = WordSettings(**stored.fitted["settings"])
        model.tokens_ = int(stored.fitted["tokens"])
        return model

    def contents(self) -> Message:
        return Message("words.contents", words=len(self.vectors_))

    def card(self) -> str:
        size = f"{len(self.vectors_):,} words in {self.vectors_.dims} dimensions"
        source = f", from {self.tokens_:,} running words" if self.tokens_ else "" if self.language_ else ", imported"
        start = f", starting from {self.started_from_}" if self.started_from_ else ""
        return cards.render(
            kind=self.kind,
            title="Word vectors",
            trained_on=f"{size}{source}{start}.",
            settings=asdict(self.settings_) if self.tokens_ else {"dims": self.vectors_.dims},
            scores={},
            limits="Neighbours are words used alike, which includes opposites. They repeat the text's prejudices.",
            usage="print(model.nearest(model.vectors_.labels[0], k=5))",
            about=self.about,
        )


def large_model(language: str) -> WordModel:
    """`general` for "es" and `english` for "en", loaded once and shared: treat them as read-only."""
    return WordModel.bundled(LARGE_MODELS[language])


def _large_model_for(words: Sequence[str], frequencies: np.ndarray) -> WordModel | None:
    """The one whose language the text is in, if either's."""
    spoken = np.array([word.isalpha() for word in words]) * frequencies
    known = {
        model: spoken @ [model.is_native(word) for word in words] / max(1, spoken.sum())
        for model in map(large_model, LARGE_MODELS)
    }
    best = max(known, key=known.__getitem__)
    return best if known[best] >= LEAST_KNOWN else None


def _lines(texts: str | Path | Iterable[str | Sequence[str]]) -> Iterable[str | Sequence[str]]:
    if isinstance(texts, str | Path) and names_file(texts):
        return files.read_texts(texts) if files.is_table(texts) else files.stream_text(texts)
    return (line if isinstance(line, list | tuple) or text_of(line) else "" for line in each(texts))
