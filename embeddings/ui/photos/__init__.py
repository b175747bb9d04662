"""The Photo tab."""

from embeddings.ui.photos.grid import try_it
from embeddings.ui.photos.training import my_data

__all__ = ["my_data", "try_it"]
