"""Embeddings for words, texts, photos and tables."""

from embeddings.device import keep_openmp_apart
from embeddings.errors import InputError
from embeddings.loading import load

keep_openmp_apart()

__all__ = ["InputError", "load"]
