"""The Words tab."""

from embeddings.ui.words.questions import try_it
from embeddings.ui.words.training import my_data

__all__ = ["my_data", "try_it"]
