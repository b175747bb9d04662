"""What a comment is about and how it feels about it, each comment read alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from embeddings.device import Report, quiet
from embeddings.paths import ASSETS
from embeddings.texts import word_opinions
from embeddings.texts.encoders import Encoder
from embeddings.texts.minilm import AccurateEncoder, head
from embeddings.vectors import unit

ACCURATE_WEIGHTS = ASSETS / "texts" / "opinion-accurate.safetensors"
TONES = ("negative", "neutral", "positive")


@dataclass(frozen=True)
class Opinions:
    """`subjects` are unit rows, close for two comments on one thing whatever their stances. `tones` is (texts, 3)."""

    subjects: np.ndarray
    tones: np.ndarray


def read_opinions(encoder: Encoder, spelled: Sequence[str], report: Report = quiet) -> Opinions:
    """The texts have been through `signs.readable`. Every encoder but the accurate one gets the fast model."""
    if isinstance(encoder, AccurateEncoder):
        means = encoder.encode(spelled, report, ACCURATE_WEIGHTS)
        subjects, tones = (means @ head(ACCURATE_WEIGHTS, name) for name in ("subject", "tone"))
    else:
        subjects, tones = word_opinions.read(spelled)
    return Opinions(unit(subjects), softmax(tones, axis=1))
