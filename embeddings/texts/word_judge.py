"""The `fast` judge of small edits: a small network over the words that two texts do and don't share."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from safetensors.numpy import load_file
from scipy.special import softmax

from embeddings.language.folding import fold, sound
from embeddings.language.function_words import NEGATIONS
from embeddings.paths import ASSETS
from embeddings.texts.static import word_vectors
from embeddings.texts.synonyms import CHAT
from embeddings.vectors import unit

WEIGHTS = ASSETS / "texts" / "verdict-fast.safetensors"
CONTRARY_PREFIXES = ("in", "im", "i", "ir", "des", "dis", "un", "mal")
# Spellings this alike are one word: a typo, a plural.
SAME_WORD = 0.9


def judge(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """(pairs, 3) probabilities."""
    weights = _weights()
    hidden = (describe(pairs) @ weights["dense0"] + weights["bias0"]).clip(0)
    return softmax(hidden @ weights["dense1"] + weights["bias1"], axis=1)


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)


def describe(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """One row of features per pair, the same in either order."""
    split = {text: [CHAT.get(word, word) for word in fold(text).split()] for pair in pairs for text in pair}
    numbers = {word: number for number, word in enumerate(sorted({word for words in split.values() for word in words}))}
    table = word_vectors(list(numbers))
    vectors = {text: table[[numbers[word] for word in words]] for text, words in split.items()}
    return np.array([_features(split[a], split[b], vectors[a], vectors[b]) for a, b in map(sorted, pairs)], np.float32)


class Side(NamedTuple):
    """One text, as matched in the other."""

    is_negated: float
    words_left: float  # those with no match
    weight_left: float  # their share of the text's weight
    mean_match: float
    length: float


class Summary(NamedTuple):
    whole_cosine: float
    rest_cosine: float  # of the words left over
    has_contraries: float
    reordering: float
    constant: float = 1


def _features(a: list[str], b: list[str], of_a: np.ndarray, of_b: np.ndarray) -> np.ndarray:
    """The summary and the two sides, and how the words left over clash; each again, turned round by a negation."""
    contrary = np.array([[are_contrary(x, y) for y in b] for x in a], bool).reshape(len(a), len(b))
    spelled_alike = process.cdist([*map(sound, a)], [*map(sound, b)], score_cutoff=80) > 0
    likeness = np.where(contrary, 0, np.maximum(spelled_alike, unit(of_a) @ unit(of_b).T))
    side_a, rest_a = _side(a, of_a, likeness.max(axis=1, initial=0))
    side_b, rest_b = _side(b, of_b, likeness.max(axis=0, initial=0))
    # "no ... nada" is one negation, but each "no" is its own.
    negations = (a.count("no") or int(side_a.is_negated)) + (b.count("no") or int(side_b.is_negated))
    flipped = -1 if negations % 2 else 1
    places = [row.argmax() for row in likeness if (row >= SAME_WORD).sum() == 1]
    summary = Summary(
        whole_cosine=unit(of_a.sum(axis=0)) @ unit(of_b.sum(axis=0)),
        rest_cosine=rest_a @ rest_b,
        has_contraries=float(contrary.any()),
        reordering=3 * float(np.mean(np.diff(places) < 0)) if len(places) > 1 else 0,
    )
    plain, clash = np.concatenate([summary, np.sort([side_a, side_b], axis=0).ravel()]), 10 * rest_a * rest_b
    return np.concatenate([plain, flipped * plain, clash, flipped * clash])


def _side(words: list[str], vectors: np.ndarray, best_matches: np.ndarray) -> tuple[Side, np.ndarray]:
    """Also the direction of the words left over."""
    negation = np.array([word in NEGATIONS for word in words], bool)
    left = (best_matches < SAME_WORD) & ~negation
    weight = np.linalg.norm(vectors, axis=1) + 1e-6
    total = weight.sum() + 1e-6
    side = Side(
        is_negated=float(negation.any()),
        words_left=min(left.sum(), 6) / 3,
        weight_left=weight @ left / total,
        mean_match=weight @ best_matches / total,
        length=np.log1p(len(words)) / 2,
    )
    return side, unit(vectors[left].sum(axis=0))


def are_contrary(x: str, y: str) -> bool:
    short, long = (x, y) if len(x) < len(y) else (y, x)
    return len(short) > 3 and long.endswith(short) and long[: -len(short)] in CONTRARY_PREFIXES
