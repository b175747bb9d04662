"""Product names in the word space, and the nearby words that lead to them."""

import zlib
from collections.abc import Sequence

import numpy as np

from embeddings.language.folding import fold, split_words
from embeddings.language.plurals import other_numbers, without_number
from embeddings.vectors import Vectors, top_rows, unit

# A photo model carries this many words, those nearest its products, and not the whole word model.
MOST_WORDS = 6000
# Some word lies at a cosine of about 0.4 from any direction, by chance.
LEAST_RELATED = 0.5


def _informative(text: str) -> list[str]:
    words = split_words(text)
    return [word for word in words if len(word) > 2 or word.isdigit()] or words


def text_vector(text: str, words: Vectors) -> np.ndarray | None:
    """The mean of the known words. The first counts most: in "jugo de naranja" it says what the thing is."""
    forms = ((word, *other_numbers(word)) for word in _informative(text))
    rows = [next((words.row(form) for form in spellings if form and form in words), None) for spellings in forms]
    known = [row for row in rows if row is not None]
    return np.average(words.matrix[known], axis=0, weights=1 / np.arange(1, len(known) + 1)) if known else None


def name_vectors(names: Sequence[str], words: Vectors) -> Vectors:
    """A name with no known word gets a direction of its own, so that it still has a place."""
    length = np.linalg.norm(words.matrix[:100], axis=1).mean()
    vectors = []
    for name in names:
        vector = text_vector(name, words)
        if vector is None:
            vector = length * unit(np.random.default_rng(zlib.crc32(name.encode())).normal(size=words.dims))
        vectors.append(vector)
    return Vectors(names, np.array(vectors))


def related_words(products: Vectors, words: Vectors) -> Vectors:
    closeness = np.full(len(words), -1, np.float32)
    for start in range(0, len(products), 100):
        closeness = np.maximum(closeness, (products.units[start : start + 100] @ words.units.T).max(axis=0))
    return words.take(np.sort(top_rows(closeness, MOST_WORDS)))


def spelled_in(query: str, name: str) -> float:
    """The share of the query's words that the name has, give or take a plural."""

    def stems(text: str) -> set[str]:
        return {without_number(fold(word)) for word in _informative(text)}

    asked = stems(query)
    return len(asked & stems(name)) / max(1, len(asked))
