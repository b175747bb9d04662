"""Character n-grams inside words, as hashes: what lets a typo or a plural resemble its word."""

from collections.abc import Sequence

import numpy as np

# Bundled weights are indexed by these hashes, so the formula cannot change without retraining them.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def character_ngrams(words: Sequence[str], sizes: Sequence[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For every n-gram in every '<word>', by size and then place: the word's position, the hash, and the size."""
    text = "".join(f"<{word}>" for word in words)
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    owner = np.repeat(np.arange(len(words), dtype=np.int32), [len(word) + 2 for word in words])
    hashes, found = letters * MULTIPLIER, []
    for size in range(2, max(sizes) + 1):
        hashes = (hashes[:-1] + letters[size - 1 :]) * MULTIPLIER
        if size in sizes:
            inside = owner[: len(hashes)] == owner[size - 1 :]
            found.append((owner[: len(hashes)][inside], hashes[inside], np.full(inside.sum(), size, np.int8)))
    owners, hashes, lengths = map(np.concatenate, zip(*found, strict=True))
    return owners, hashes, lengths
