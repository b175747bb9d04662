"""The Models tab."""

from embeddings.ui.models.transfer import build

__all__ = ["build"]
