"""Embeddings for words, texts, photos and tables."""

from embeddings.errors import InputError
from embeddings.loading import load

__all__ = ["InputError", "load"]
