"""A report as users hold it. A change to its topics gives a new report, and leaves this one as it was."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from embeddings import files
from embeddings.arguments import each, text_of
from embeddings.errors import InputError
from embeddings.files.targets import written_aside
from embeddings.messages import Message
from embeddings.texts.reports import writing
from embeddings.texts.reports.analysis import Analysis
from embeddings.texts.reports.findings import findings
from embeddings.texts.tones import tone_columns
from embeddings.texts.topics import Topics

SUFFIXES = (".html", ".htm", ".xlsx", ".csv", ".tsv")


def check_suffix(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError("core.choice", name="-o", value=Path(path).name, choices="*.html, *.xlsx, *.csv")
    return suffix


class TopicReport(Analysis):
    @property
    def model(self) -> Topics:
        return self.sorting.model

    @property
    def row_topics(self) -> list[str | None]:
        """None is "none of these"."""
        return self.sorting.topics.tolist()

    def sentences(self, language: str = "en") -> list[str]:
        return [finding.sentence.say(language) for finding in findings(self)]

    def to_check(self, count: int = 10) -> list[int]:
        """The rows whose topic is most worth confirming or correcting."""
        return [row for row, _ in self.sorting.doubtful(count)]

    def correct(self, corrections: Mapping[int, str | None]) -> Self:
        """From {row: topic}. A name that no topic has starts a new one, and rows like the corrected ones follow."""
        named = {int(row): text_of(name).strip() or None for row, name in corrections.items()}
        return replace(self, sorting=self.sorting.corrected(named)) if named else self

    def rename(self, topic: str, name: str) -> Self:
        return self.merge([topic], name)

    def merge(self, topics: Iterable[str], name: str | None = None) -> Self:
        """Under `name`, or else the first one's."""
        topics = list(each(topics))
        return replace(self, sorting=self.sorting.renamed(topics, self.model.find(topics[0]) if name is None else name))

    def split(self, topic: str | None) -> Self:
        """A topic in two; or, for None, the comments without one in as many groups as they form."""
        return replace(self, sorting=self.sorting.split(topic))

    def table(self) -> pd.DataFrame:
        """The user's rows, with `topic`, `tone` and `tone_score`."""
        added = {"topic": [topic or "" for topic in self.row_topics], **tone_columns(self.tones)}
        return files.with_columns(self.opened.cells if self.opened else self.index.cells, added)

    def write(self, path: str | Path, language: str = "en") -> list[Message]:
        """An .html file, an .xlsx workbook, or the rows alone as .csv. Returns notes."""
        suffix = check_suffix(path)
        if suffix.startswith(".htm"):
            with written_aside(Path(path)) as draft:
                draft.write_text(writing.as_html(self, language), "utf-8")
            return []
        return files.write_table(self.table(), path, like=self.opened, sheets_before=writing.as_sheets(self, language))

    def as_dict(self, language: str = "en") -> dict[str, Any]:
        def by_topic(counts: Any) -> dict[str, list[int]]:
            return dict(zip(self.names, counts.tolist(), strict=False))

        trend = self.timeline and {
            "column": self.timeline.column,
            "unit": self.timeline.unit,
            "periods": self.timeline.labels,
            "counts": by_topic(self.counts("period", len(self.timeline.labels))),
        }
        crossings = [
            {
                "column": crossing.facet.column,
                "values": crossing.facet.values,
                "counts": by_topic(crossing.counts),
                "stands_out": [
                    vars(excess) | {"topic": self.names[excess.topic], "value": crossing.facet.values[excess.value]}
                    for excess in crossing.excesses
                ],
            }
            for crossing in self.crossings
        ]
        return {
            "summary": self.sentences(language),
            "topics": [*map(asdict, self.topics)],
            "trend": trend,
            "by": crossings,
            "rows": [{"topic": topic, **vars(tone)} for topic, tone in zip(self.row_topics, self.tones, strict=True)],
            "encoder": self.index.encoder_name,
        }
