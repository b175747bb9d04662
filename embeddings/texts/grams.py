"""Texts as counts of words, and words as counts of character n-grams. Capitals and accents are gone."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from embeddings.language.folding import split_words, strip_accents
from embeddings.language.ngrams import character_ngrams

SIZES = (3, 4, 5)


def count_words(texts: Sequence[str]) -> tuple[sparse.csr_array, list[str]]:
    """(texts, words) with each row's entries in the text's own order, and those words."""
    # Splitting at spaces is quick, and only the distinct pieces then need the slow rules for a word.
    running, starts, pieces = _numbered(map(str.split, texts))
    of_pieces, piece_starts, words = _numbered(map(split_words, pieces))
    sizes = np.diff(piece_starts)[running]
    ends = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
    columns = of_pieces[np.repeat(piece_starts[running] - ends[:-1], sizes) + np.arange(ends[-1])]
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends[starts]), (len(texts), len(words)))
    return counts, strip_accents("\n".join(words)).split("\n")[: len(words)]


def _numbered(lists: Iterable[list[str]]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Every item's number, where each list starts among them, and the distinct items."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    running: list[int] = []
    starts = [0]
    for items in lists:
        running += map(numbers.__getitem__, items)
        starts.append(len(running))
    return np.array(running, np.int32), np.array(starts, np.int32), list(numbers)


def count_ngrams(words: Sequence[str], bits: int) -> sparse.csr_array:
    """(words, 2**bits): each word's character n-grams, and the word itself."""
    owners, hashes, _ = character_ngrams(words, SIZES)
    whole = np.array([zlib.crc32(word.encode()) >> (32 - bits) for word in words], np.int32)
    rows = np.concatenate([owners, np.arange(len(words), dtype=np.int32)])
    columns = np.concatenate([(hashes >> (64 - bits)).astype(np.int32), whole])
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(words), 2**bits))
