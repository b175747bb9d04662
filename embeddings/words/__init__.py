"""Word vectors from counting neighbours and an SVD."""

from embeddings.words.fallback import model_for
from embeddings.words.model import WordModel
from embeddings.words.neighbours import neighbours
from embeddings.words.sources import train_on_files

__all__ = ["WordModel", "model_for", "neighbours", "train_on_files"]
