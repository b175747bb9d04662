"""Anything with `encode(texts) -> array` can encode texts. Two encoders come with the package."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.texts import attention_judge, word_judge
from embeddings.texts.minilm import MINILM, AccurateEncoder
from embeddings.texts.static import FastEncoder

# What a saved index records. Vectors from another revision would not match a query's.
VERSIONS = {
    "accurate": {"id": MINILM.repo, "revision": MINILM.revision},
    "fast": {"id": "fast", "revision": "1"},
}
ENCODERS = tuple(VERSIONS)


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray: ...


def get_encoder(encoder: str | Encoder, device: str = "auto") -> Encoder:
    if not isinstance(encoder, str):
        return encoder
    if encoder not in ENCODERS:
        raise InputError("core.choice", name="encoder", value=encoder, choices=", ".join(ENCODERS))
    return AccurateEncoder(device) if encoder == "accurate" else FastEncoder()


def name_of(encoder: Encoder) -> str:
    """'accurate', 'fast', 'words' for a word model, or else the encoder's class."""
    return getattr(encoder, "name", None) or getattr(encoder, "kind", None) or type(encoder).__name__


def encode(encoder: Encoder, texts: Sequence[str], report: Report = quiet) -> np.ndarray:
    if isinstance(encoder, AccurateEncoder):
        return encoder.encode(texts, report)
    return np.asarray(encoder.encode(texts), np.float32)


def judge(
    encoder: Encoder, pairs: Sequence[tuple[str, str]], report: Report = quiet, *, both_orders: bool = True
) -> np.ndarray:
    """(pairs, 3): same, opposite, different. Every encoder but the accurate one gets the fast judge."""
    if not pairs:
        return np.zeros((0, 3))
    if isinstance(encoder, AccurateEncoder):
        return attention_judge.judge(pairs, encoder.device, report, both_orders=both_orders)
    return word_judge.judge(pairs)
