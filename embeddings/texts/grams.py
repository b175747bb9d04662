"""Texts as counts of words, and words as counts of character n-grams. Capitals and accents are gone."""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from embeddings.language.folding import split_words, strip_accents
from embeddings.language.ngrams import character_ngrams

SIZES = (3, 4, 5)


def count_words(texts: Sequence[str]) -> tuple[sparse.csr_array, list[str]]:
    """(texts, words), and those words."""
    numbers: dict[str, int] = {}
    columns, starts = [], [0]
    for text in texts:
        columns += [numbers.setdefault(word, len(numbers)) for word in split_words(text)]
        starts.append(len(columns))
    parts = (np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(starts, np.int32))
    words = strip_accents("\n".join(numbers)).split("\n")[: len(numbers)]
    return sparse.csr_array(parts, shape=(len(texts), len(numbers))), words


def count_ngrams(words: Sequence[str], bits: int) -> sparse.csr_array:
    """(words, 2**bits): each word's character n-grams, and the word itself."""
    owners, hashes, _ = character_ngrams(words, SIZES)
    whole = np.array([zlib.crc32(word.encode()) >> (32 - bits) for word in words], np.int32)
    rows = np.concatenate([owners, np.arange(len(words), dtype=np.int32)])
    columns = np.concatenate([(hashes >> (64 - bits)).astype(np.int32), whole])
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(words), 2**bits))
