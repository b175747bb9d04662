"""From a file of comments to an answer: what people say, what is growing, and where."""

from embeddings.texts.reports.making import make_report
from embeddings.texts.reports.report import TopicReport

__all__ = ["TopicReport", "make_report"]
