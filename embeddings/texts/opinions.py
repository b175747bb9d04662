"""What a comment is about and how it feels about it, each comment read alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from embeddings.device import Report, quiet
from embeddings.paths import ASSETS
from embeddings.texts import word_opinions
from embeddings.texts.encoders import Encoder
from embeddings.texts.minilm import AccurateEncoder
from embeddings.vectors import unit

ACCURATE_WEIGHTS = ASSETS / "texts" / "opinion-accurate.safetensors"
TONE_WEIGHTS = ASSETS / "texts" / "tone-accurate.safetensors"
# The opinion model's say in a tone, against the tone model's. Chosen on held-out domains.
OPINION_SHARE = 0.25
TONES = ("negative", "neutral", "positive")


@dataclass(frozen=True)
class Opinions:
    """`subjects` are unit rows, close for two comments on one thing whatever their stances. `tones` is (texts, 3)."""

    subjects: np.ndarray
    tones: np.ndarray


def read_opinions(encoder: Encoder, spelled: Sequence[str], report: Report = quiet) -> Opinions:
    """The texts have been through `signs.readable`. Every encoder but the accurate one gets the fast model."""
    if isinstance(encoder, AccurateEncoder):
        (tuned, as_it_came), heads = encoder.encode_with([ACCURATE_WEIGHTS, None], spelled, report), _heads()
        # Tuned, MiniLM reads implied complaints but suspects plain praise of sarcasm. As it came, it does the reverse.
        plain = as_it_came @ heads["plain_tone"] + heads["plain_tone_bias"]
        subjects, tones = tuned @ heads["subject"], (tuned @ heads["tone"] + plain) / 2
    else:
        subjects, tones = word_opinions.read(spelled)
    return Opinions(unit(subjects), softmax(tones, axis=1))


def read_tones(encoder: Encoder, spelled: Sequence[str], report: Report = quiet) -> np.ndarray:
    """(texts, 3), for users. A model of the tone alone, which also learnt from real reviews, has most of the say."""
    if not isinstance(encoder, AccurateEncoder):
        return read_opinions(encoder, spelled, report).tones
    tuned, alone = encoder.encode_with([ACCURATE_WEIGHTS, TONE_WEIGHTS], spelled, report)
    tuned, alone = tuned @ _heads()["tone"], alone @ _heads()["tone_alone"]
    return softmax(OPINION_SHARE * tuned + (1 - OPINION_SHARE) * alone, axis=1)


@cache
def _heads() -> dict[str, np.ndarray]:
    weights = load_file(ACCURATE_WEIGHTS) | {"tone_alone": load_file(TONE_WEIGHTS)["tone"]}
    return {name: array.astype(np.float32) for name, array in weights.items() if "." not in name}
