"""The questions that word vectors answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from embeddings import maps
from embeddings.arguments import each, text_of
from embeddings.errors import InputError
from embeddings.language.folding import fold, split_words
from embeddings.language.function_words import says_little
from embeddings.vectors import Match, Vectors
from embeddings.words.contexts import Contexts
from embeddings.words.lexicon import Lexicon, Standing
from embeddings.words.spelling import Found, Speller

STEM_LETTERS, MOST_OF_A_STEM, VARIED_NEIGHBOURS = 4, 2, 40


@dataclass(frozen=True)
class Context:
    """A word seen near another, and how often (near neighbours count for more, unless `by_distance` is off)."""

    label: str
    count: float


class AskableWords:
    """The half of `WordModel` that answers; the other half trains and saves."""

    # Only the two large bundled models have a language.
    language_: str | None = None

    def _hold(self, vectors: Vectors, contexts: Contexts | None = None, lexicon: Lexicon | None = None) -> None:
        self.vectors_ = vectors
        self.contexts_, self.lexicon_ = contexts or Contexts.none(len(vectors)), lexicon or Lexicon.plain(len(vectors))
        self._speller = Speller(vectors, self.lexicon_)
        self.__dict__.pop("inoffensive", None)

    def twin(self) -> "AskableWords | None":
        """The model of the other language in the same space, if there is one."""
        return None

    def offered(self) -> Vectors:
        """The words that can be neighbours: what to draw or to list."""
        return self.vectors_.take(self.lexicon_.offered)

    @cached_property
    def inoffensive(self) -> Vectors:
        """All the words but the offensive ones: the space for a photo model, whose map shows words too."""
        return self.vectors_.take(np.flatnonzero(self.lexicon_.standing != Standing.OFFENSIVE))

    def is_native(self, word: str) -> bool:
        """Is it one of the model's own words, and not just quoted from another language?"""
        row = self.vectors_.find(word)
        return row is not None and self.lexicon_.standing[row] != Standing.FOREIGN

    def find(self, word: str, *, guess: bool = True) -> Found | None:
        """How the model reads a word, or None. `guess` allows the twin's words, typos and vectors made from pieces."""
        found = self._speller.find(word)
        if not guess:
            return found
        if found and found.how == "known":
            return self._speller.with_accent(found)
        if (twin := self.twin()) and twin.is_native(word):
            return replace(twin.look_up(word), how="other_language", row=None, alternative=None)
        return found or self._speller.guess(word)

    def look_up(self, word: str) -> Found:
        """`find`, but an unknown word is an error that offers close spellings."""
        if found := self.find(word):
            return found
        words = split_words(word)
        if len(words) != 1:
            raise InputError("words.one_word" if words else "words.type_a_word", typed=word[:60])
        raise self.offered().unknown(word)

    def nearest(self, word: str, k: int = 10) -> list[Match]:
        """One form of each neighbour, and none of the word itself."""
        found = self.look_up(word)
        scores = self.lexicon_.neighbours_only(self.vectors_.scores(found.vector), found.row)
        if self.language_:
            # Derived words are neighbours too, but "water" should lead to more than rainwater and seawater.
            own = fold(found.label)[:STEM_LETTERS]
            stems: Counter[str] = Counter()
            for match in self.vectors_.best(scores, VARIED_NEIGHBOURS):
                stems[stem := own if own in (word := fold(match.label)) else word[:STEM_LETTERS]] += 1
                if stems[stem] > MOST_OF_A_STEM:
                    scores[match.row] = -np.inf
        return self.vectors_.best(scores, k)

    def counterpart(self, word: str) -> Match | None:
        """The twin's nearest word: dog for perro."""
        if not (twin := self.twin()):
            return None
        found, known = self.look_up(word), self.lexicon_.counterparts
        if found.row is None or known is None or (row := int(known[found.row])) >= len(twin.vectors_):
            return twin.vectors_.best(twin.lexicon_.neighbours_only(twin.vectors_.scores(found.vector), None), 1)[0]
        return Match(twin.vectors_.labels[row], twin.vectors_.similarity(found.vector, twin.vectors_.matrix[row]), row)

    def similarity(self, a: str, b: str) -> float:
        return self.vectors_.similarity(self._term(a), self._term(b))

    def analogy(self, plus: Sequence[str], minus: Sequence[str] = (), k: int = 10, *, raw: bool = False) -> list[Match]:
        scores = self.vectors_.analogy_scores([*map(self._term, each(plus))], [*map(self._term, each(minus))], raw=raw)
        return self.vectors_.best(np.where(self.lexicon_.standing >= Standing.KNOWN, scores, -np.inf), k)

    def neighbourhood(self, word: str, k: int = 24) -> Vectors:
        """The word and then its neighbours, to draw."""
        found, near = self.look_up(word), self.vectors_.take([match.row for match in self.nearest(word, k)])
        return Vectors([found.label, *near.labels], np.vstack([found.vector, near.matrix]))

    def axis(self, left: str, right: str, words: Sequence[str]) -> list[Match]:
        """The words in order from `left` (score -1) to `right` (+1). A word made from pieces has row -1."""
        ends, found = [self.look_up(word) for word in (left, right)], [self.look_up(word) for word in each(words)]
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
        """The contexts that say most about a word, strongest first. Imported vectors have none."""
        return [
            Context(self.vectors_.labels[row], round(count, 2)) for row, count in self._contexts_of(word)[1].items()
        ]

    def shared_contexts(self, a: str, b: str, k: int = 5) -> list[str]:
        """Why two words are neighbours: the contexts that both have, less function words and the two themselves."""
        families, labels = self.lexicon_.families, self.vectors_.labels
        (own_a, of_a), (own_b, of_b) = self._contexts_of(a), self._contexts_of(b)
        rank_a, rank_b = ({row: rank for rank, row in enumerate(own)} for own in (of_a, of_b))
        shared = sorted(rank_a.keys() & rank_b.keys(), key=lambda row: (rank_a[row] + rank_b[row], row))
        return [
            labels[row] for row in shared if families[row] not in (own_a, own_b) and not says_little(fold(labels[row]))
        ][:k]

    def _contexts_of(self, word: str) -> tuple[int | None, dict[int, float]]:
        """The word's family, and its contexts. The large models keep one list for all of a word's forms."""
        if (row := self.look_up(word).row) is None:
            return None, {}
        family = int(self.lexicon_.families[row])
        return family, self.contexts_.of(row) or self.contexts_.of(family)

    def read(self, text: str) -> tuple[list[Found], list[str]]:
        """A text's known words, and its unknown ones. Nothing is guessed."""
        found = [(word, self.find(word, guess=False)) for word in split_words(text)]
        return [match for _, match in found if match], [word for word, match in found if not match]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, dims): the mean of each text's known words; zeros where none is known."""
        texts = [text_of(text) for text in each(texts)]
        encoded = np.zeros((len(texts), self.vectors_.dims), np.float32)
        for row, text in enumerate(texts):
            if known := self.read(text)[0]:
                encoded[row] = np.mean([found.vector for found in known], axis=0)
        return encoded
