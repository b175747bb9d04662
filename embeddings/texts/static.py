"""The `fast` encoder: a vector per run of letters, trained so that a text's sum points where MiniLM's would."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse

from embeddings.device import Report, quiet
from embeddings.paths import ASSETS
from embeddings.texts.grams import count_ngrams, count_words

WEIGHTS = ASSETS / "texts" / "fast.safetensors"
BITS = 16


class FastEncoder:
    name = "fast"
    dims = 128
    device_ = "cpu"

    def encode(self, texts: Sequence[str], report: Report = quiet) -> np.ndarray:
        counts, words = count_words(texts)
        return counts @ word_vectors(words)


def ngrams_of(words: Sequence[str]) -> sparse.csr_array:
    """Scaled so that a long word does not outweigh a short one by its length alone."""
    ngrams = count_ngrams(words, BITS)
    lengths = np.diff(ngrams.indptr)
    ngrams.data /= np.repeat(np.sqrt(lengths), lengths)
    return ngrams


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """`words` are folded."""
    return ngrams_of(words) @ table()


@cache
def table() -> np.ndarray:
    stored = load_file(WEIGHTS)
    return stored["numbers"] * stored["scales"]
