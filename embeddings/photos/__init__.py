"""From a picture to a product word, and back."""

from embeddings.photos.grid import looks_like_grid
from embeddings.photos.model import PhotoModel

__all__ = ["PhotoModel", "looks_like_grid"]
