"""Same, opposite or different, from two readings: both texts together, and each one's subject and tone.

The first sees small edits, such as a "no" or swapped roles. The second sees comments that share no words.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from embeddings.device import Report, part_of, quiet
from embeddings.language.folding import fold
from embeddings.language.function_words import says_little
from embeddings.paths import ASSETS
from embeddings.texts import attention_judge, word_judge
from embeddings.texts.encoders import Encoder
from embeddings.texts.minilm import AccurateEncoder
from embeddings.texts.opinions import read_opinions

WEIGHTS = ASSETS / "texts" / "verdict-mix.safetensors"
VERDICTS = ("same", "opposite", "different")
SAME, OPPOSITE, DIFFERENT = range(3)

Pairs = Sequence[tuple[str, str]]


def judge(encoder: Encoder, pairs: Pairs, report: Report = quiet, *, are_trials: bool = False) -> np.ndarray:
    """(pairs, 3) probabilities, for texts that have been through `signs.readable`.

    Trials are the first pair with a word left out. They are many, and are read with less care."""
    chances = np.tile([1.0, 0.0, 0.0], (len(pairs), 1))
    # The same words in the same order need no judge.
    if unequal := [position for position, (a, b) in enumerate(pairs) if fold(a) != fold(b)]:
        features = describe(encoder, [pairs[position] for position in unequal], report, are_trials=are_trials)
        weights = _weights("accurate" if isinstance(encoder, AccurateEncoder) else "fast")
        hidden = np.tanh(features @ weights["hidden"] + weights["hidden_bias"])
        chances[unequal] = softmax(np.hstack([features, hidden]) @ weights["out"] + weights["out_bias"], axis=1)
    return chances


def describe(encoder: Encoder, pairs: Pairs, report: Report = quiet, *, are_trials: bool = False) -> np.ndarray:
    """A row of evidence for each pair, the same in either order. Every encoder but the accurate one reads as `fast`."""
    opinions = read_opinions(encoder, [text for pair in pairs for text in pair], part_of(report, 0, 0.35))
    if isinstance(encoder, AccurateEncoder):
        # Between long texts in other words, one word is no small edit, so only their opinions are read again.
        read = pairs[:1] if are_trials and _are_long_and_apart(*pairs[0]) else pairs
        together = attention_judge.judge(read, encoder.device, part_of(report, 0.35, 1), both_orders=not are_trials)
        together = np.broadcast_to(together, (len(pairs), 3))
    else:
        together = word_judge.judge(pairs)
    a, b = opinions.tones[::2], opinions.tones[1::2]
    agree = a * b
    clash = a[:, 0] * b[:, 2] + a[:, 2] * b[:, 0]
    one_subject = np.einsum("ij,ij->i", opinions.subjects[::2], opinions.subjects[1::2])
    return np.column_stack(
        [
            np.log(together.clip(0.01)) / 2,
            3 * one_subject - 1,
            np.log(np.column_stack([clash, agree.sum(axis=1)]).clip(0.01)) / 2,
            agree,
            [_overlap(*pair) for pair in pairs],
        ]
    ).astype(np.float32)


def _are_long_and_apart(a: str, b: str) -> bool:
    """More than twenty words between them, of which they share under a third."""
    x, y = (fold(text).split() for text in (a, b))
    return len(x + y) > 20 and 3 * len({*x} & {*y}) < len({*x, *y})


def _overlap(a: str, b: str) -> list[float]:
    """The share of words in both, of informative ones, and the two lengths."""
    words = [fold(text).split() for text in (a, b)]
    stems = [{word[:5] for word in each} for each in words]
    informative = [{word[:5] for word in each if not says_little(word)} for each in words]
    shared = [2 * len(x & y) / max(1, len(x | y)) for x, y in (stems, informative)]
    return [*shared, *sorted(np.log(min(len(each), 60) + 1) - 2 for each in words)]


@cache
def _weights(name: str) -> dict[str, np.ndarray]:
    return {key.removeprefix(f"{name}."): array for key, array in load_file(WEIGHTS).items() if key.startswith(name)}
