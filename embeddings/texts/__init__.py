"""Compare two comments; tell each one's tone; search, group and label a file of them."""

from embeddings.texts.index import TextIndex
from embeddings.texts.tones import tone
from embeddings.texts.verdict import compare, compare_pairs, likeness

__all__ = ["TextIndex", "compare", "compare_pairs", "likeness", "tone"]
