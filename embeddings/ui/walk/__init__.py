"""The walk: the classic lesson in seven steps, each with a live result."""

from embeddings.ui.walk.steps import build

__all__ = ["build"]
