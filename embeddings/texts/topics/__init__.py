"""Topics for a file of comments: named by the user or found, corrected, saved, and put to the next file."""

from embeddings.texts.topics.model import Topics
from embeddings.texts.topics.typed import Topic

__all__ = ["Topic", "Topics"]
