"""The `fast` judge of small edits: a small network over the words that two texts do and don't share."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from rapidfuzz import process
from safetensors.numpy import load_file
from scipy.special import softmax

from embeddings.folding import fold, sound
from embeddings.paths import ASSETS
from embeddings.texts.static import word_vectors
from embeddings.texts.synonyms import CHAT
from embeddings.vectors import unit

WEIGHTS = ASSETS / "texts" / "verdict-fast.safetensors"
NEGATIONS = frozenset((
    "no", "noo", "nunca", "jamas", "nadie", "nada", "ni", "sin", "tampoco", "ningun", "ninguna", "ninguno", "not",
    "t", "never", "without", "nobody", "nothing",
))  # fmt: skip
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


def _features(a: list[str], b: list[str], of_a: np.ndarray, of_b: np.ndarray) -> np.ndarray:
    contrary = np.array([[are_contrary(x, y) for y in b] for x in a], bool).reshape(len(a), len(b))
    spelled_alike = process.cdist([*map(sound, a)], [*map(sound, b)], score_cutoff=80) > 0
    likeness = np.where(contrary, 0, np.maximum(spelled_alike, unit(of_a) @ unit(of_b).T))
    # Each side: how well each word is matched in the other text, and what is left over.
    rests, sides = [], []
    for words, vectors, best in (
        (a, of_a, likeness.max(axis=1, initial=0)),
        (b, of_b, likeness.max(axis=0, initial=0)),
    ):
        negation = np.array([word in NEGATIONS for word in words], bool)
        left = (best < SAME_WORD) & ~negation
        weight = np.linalg.norm(vectors, axis=1) + 1e-6
        rests.append(unit(vectors[left].sum(axis=0)))
        total = weight.sum() + 1e-6
        sides.append(
            [
                negation.any(),
                min(left.sum(), 6) / 3,
                weight @ left / total,
                weight @ best / total,
                np.log1p(len(words)) / 2,
            ]
        )
    # "no ... nada" is one negation, but each "no" is its own.
    negations = [words.count("no") or int(side[0]) for words, side in zip((a, b), sides, strict=True)]
    flipped = 1 - 2 * (sum(negations) % 2)
    places = [row.argmax() for row in likeness if (row >= SAME_WORD).sum() == 1]
    reordered = float(np.mean(np.diff(places) < 0)) if len(places) > 1 else 0.0
    whole, rest = unit(of_a.sum(axis=0)) @ unit(of_b.sum(axis=0)), rests[0] @ rests[1]
    summary = np.array([whole, rest, contrary.any(), 3 * reordered, 1, *np.sort(np.array(sides), axis=0).ravel()])
    clash = 10 * rests[0] * rests[1]
    return np.concatenate([summary, flipped * summary, clash, flipped * clash])


def are_contrary(x: str, y: str) -> bool:
    short, long = (x, y) if len(x) < len(y) else (y, x)
    return len(short) > 3 and long.endswith(short) and long[: -len(short)] in CONTRARY_PREFIXES
