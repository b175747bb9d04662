"""The `fast` opinion model: each word is read with the few around it, so that a "no" can turn it round."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse

from embeddings.cancelling import stoppable
from embeddings.paths import ASSETS
from embeddings.texts.grams import count_words
from embeddings.texts.static import ngrams_of, word_vectors
from embeddings.vectors import unit

WEIGHTS = ASSETS / "texts" / "opinion-fast.safetensors"
# The words that a word is read with, by their distance from it.
AROUND = (-3, -2, -1, 0, 1)
TEXTS_AT_ONCE = 10_000


def layout(texts: Sequence[str]) -> tuple[sparse.csr_array, np.ndarray, np.ndarray, np.ndarray]:
    """The distinct words' character n-grams; for each running word, the numbers of the words around it (the last number
    is no word); where each text starts among those; and each text's plain vector. Training and reading share this."""
    # Where a clause ends matters as much as any word, and words are all that is counted.
    marked = [
        f"{text.replace(',', ' zcoma ').replace('.', ' zpunto ').replace('?', ' zpregunta ')} zfin" for text in texts
    ]
    counts, words = count_words(marked)
    numbers, starts = counts.indices.copy(), counts.indptr
    places = np.arange(len(numbers))[:, None] + AROUND
    first, end = (np.repeat(edge, np.diff(starts))[:, None] for edge in (starts[:-1], starts[1:]))
    around = np.where((places >= first) & (places < end), numbers[places.clip(0, len(numbers) - 1)], len(words))
    is_mark = np.isin(words, ["zcoma", "zpunto", "zpregunta", "zfin"])
    return ngrams_of(words), around, starts, unit(counts @ (word_vectors(words) * ~is_mark[:, None]))


def read(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each text's subject, and the logits of its tone."""
    weights, found = _weights(), []
    for first in stoppable(range(0, len(texts), TEXTS_AT_ONCE)):
        ngrams, around, starts, plain = layout(texts[first : first + TEXTS_AT_ONCE])
        words = np.pad(ngrams @ weights["table"], ((0, 1), (0, 0)))
        # Each distinct word meets each filter once, however often it is used.
        filtered = np.vstack(words @ weights["filters"].reshape(len(AROUND), words.shape[1], -1))
        places, lengths = around + len(words) * np.arange(len(AROUND)), np.diff(starts)
        pooled = np.empty((len(plain), 2, filtered.shape[1]), np.float32)
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            hidden = _sum_rows(filtered, places[(starts[alike, None] + np.arange(length)).ravel()]) + weights["bias"]
            hidden = hidden.clip(0).reshape(len(alike), length, -1)
            pooled[alike, 0], pooled[alike, 1] = hidden.sum(axis=1) / length**0.5, hidden.max(axis=1)
        features = np.hstack([pooled.reshape(len(plain), -1), plain])
        found.append((features @ weights["subject"], features @ weights["tone"] + weights["tone_bias"]))
    return np.vstack([subjects for subjects, _ in found]), np.vstack([tones for _, tones in found])


def _sum_rows(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`table[places].sum(axis=1)`, without the large array in between."""
    starts = np.arange(0, places.size + 1, places.shape[1])
    return (
        sparse.csr_array((np.ones(places.size, np.float32), places.ravel(), starts), (len(places), len(table))) @ table
    )


@cache
def _weights() -> dict[str, np.ndarray]:
    weights = load_file(WEIGHTS)
    return weights | {"table": weights["table"] * weights["scales"]}
