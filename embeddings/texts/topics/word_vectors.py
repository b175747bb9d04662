"""The bundled word vectors, which know a topic's synonyms better than a sentence encoder does."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from embeddings.keeping import storage
from embeddings.language.folding import strip_accents
from embeddings.paths import MODELS
from embeddings.vectors import unit

NAMES = {"es": "general", "en": "english"}
# A word that is this share of all running text counts half (Arora et al. 2017).
HALF_WEIGHT_SHARE = 3e-4


@dataclass(frozen=True)
class _Lexicon:
    rows: dict[str, int]
    vectors: np.ndarray
    shares: np.ndarray
    space: str


@cache
def _lexicon(language: str) -> _Lexicon:
    stored = storage.load(MODELS / "words" / NAMES[language])
    folded = strip_accents("\n".join(stored.labels["vectors"])).split("\n")
    rows = {word: row for row, word in reversed(list(enumerate(folded)))}
    return _Lexicon(rows, stored.arrays["vectors"], stored.arrays["counts"] / 1e9, stored.fitted["space"])


def version() -> str:
    return _lexicon("es").space


def language_of(words: list[str], counts: np.ndarray) -> str:
    """The one in which these folded words are the more usual."""

    def likelihood(language: str) -> float:
        known = _lexicon(language)
        return counts @ np.log(
            [known.shares[known.rows[word]] + 1e-8 if word in known.rows else 1e-8 for word in words]
        )

    return max(NAMES, key=likelihood)


def weighted_vectors(words: list[str], language: str) -> np.ndarray:
    """Shorter for commoner words, and zero for unknown ones. Both languages share a space, so the other fills gaps."""
    found = np.zeros((len(words), _lexicon(language).vectors.shape[1]), np.float32)
    for known in map(_lexicon, sorted(NAMES, key=language.__eq__)):
        rows = np.array([known.rows.get(word, -1) for word in words], int)
        own = rows[rows >= 0]
        weights = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + known.shares[own])
        found[rows >= 0] = unit(known.vectors[own].astype(np.float32)) * weights[:, None]
    return found
