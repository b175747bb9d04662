"""Anything with `encode(texts) -> array` can encode texts. Two encoders come with the package."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from embeddings import files
from embeddings.arguments import each, text_of
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.files import limits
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


def version_of(name: str) -> dict[str, str]:
    if name not in VERSIONS:
        raise InputError("texts.own_encoder", encoder=name)
    return VERSIONS[name]


def encode(encoder: Encoder, texts: Sequence[str], report: Report = quiet) -> np.ndarray:
    if isinstance(encoder, AccurateEncoder):
        return encoder.encode(texts, report)
    return np.asarray(encoder.encode(texts), np.float32)


def as_texts(cells: Iterable[object] | Path) -> list[str]:
    """A column's cells or a file's comments as texts, with "" for a blank, within the limits."""
    # Only a `Path`: a string may be a stranger's comment, which must never name a file of the server.
    texts = files.read_texts(cells) if isinstance(cells, Path) else [text_of(cell) for cell in each(cells)]
    limits.check("texts", len(texts))
    limits.check("text_chars", max(map(len, texts), default=0))
    return texts
