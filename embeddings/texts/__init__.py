"""Compare two comments; tell each one's tone; search a file of them, and report on its topics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from embeddings.texts.index import TextIndex
from embeddings.texts.tones import tone
from embeddings.texts.verdict import compare, compare_pairs, likeness

if TYPE_CHECKING:
    from embeddings.texts.reports import TopicReport, make_report
    from embeddings.texts.topics import Topic, Topics

__all__ = ["TextIndex", "Topic", "TopicReport", "Topics", "compare", "compare_pairs", "likeness", "make_report", "tone"]


def __getattr__(name: str) -> Any:
    """These load on first use, so that a comparison never waits for pandas or scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'topics' if name in ('Topic', 'Topics') else 'reports'}"), name)
