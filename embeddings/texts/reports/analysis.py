"""The counts behind a report, and the way from each of them to its comments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from embeddings.messages import Message
from embeddings.texts.index import TextIndex
from embeddings.texts.opinions import TONES
from embeddings.texts.reports.crossings import Crossing, Facet, cross
from embeddings.texts.reports.significance import crossed
from embeddings.texts.reports.trends import Rise, Timeline, find_rises
from embeddings.texts.tones import Tone
from embeddings.texts.topics.sorting import Sorting

if TYPE_CHECKING:
    from embeddings.files import TextReading

# Some of the comments, by "topic", "tone", "period" or a facet's "by0", "by1"...: the lowest and highest code of each.
type Selection = Mapping[str, tuple[int, int]]


def only(**codes: int) -> dict[str, tuple[int, int]]:
    return {name: (code, code) for name, code in codes.items()}


@dataclass(frozen=True)
class TopicSummary:
    """`share` is of all the rows. `new` says that the saved model lacked this topic."""

    name: str
    count: int
    share: float
    rising: bool
    new: bool
    tones: dict[str, int]
    quotes: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A topic's code is its place in `names`, and "none of these" comes after the last."""

    index: TextIndex
    sorting: Sorting
    tones: Sequence[Tone]
    timeline: Timeline | None
    facets: Sequence[Facet]
    notes: Sequence[Message]
    opened: "TextReading | None"

    @cached_property
    def names(self) -> list[str]:
        """Largest first."""
        return sorted(self.sorting.model.names, key=lambda name: -len(self.sorting.rows_of(name)))

    @cached_property
    def codes(self) -> dict[str, np.ndarray]:
        """For each row, with -1 for a blank."""
        places = {name: place for place, name in enumerate([*self.names, None])}
        found = {
            "topic": np.array([places[owner] for owner in self.sorting.model.owners_])[self.sorting.columns],
            "tone": np.array([TONES.index(each.tone) for each in self.tones]),
        }
        found |= {"period": self.timeline.periods} if self.timeline else {}
        return found | {f"by{number}": facet.codes for number, facet in enumerate(self.facets)}

    def counts(self, by: str, size: int) -> np.ndarray:
        """(topics and none, size)"""
        return crossed(self.codes["topic"], len(self.names) + 1, self.codes[by], size)

    @cached_property
    def rises(self) -> dict[int, Rise]:
        return find_rises(self.timeline, self.codes["topic"], len(self.names)) if self.timeline else {}

    @cached_property
    def crossings(self) -> list[Crossing]:
        return cross(self.facets, self.codes["topic"], len(self.names))

    @cached_property
    def order(self) -> np.ndarray:
        """Every row, with the more typical of their topics first."""
        ranks = np.zeros(len(self.tones))
        typed, described = self.sorting.model.typed_, {}
        if typed:
            texts = [topic.described for topic in typed]
            features = self.sorting.comments.features_of(texts, self.index.encoder, are_names=True)
            described = {topic.name: features[place : place + 1] for place, topic in enumerate(typed)}
        for name in (*self.names, None):
            rows = self.sorting.most_typical(self.sorting.rows_of(name), described.get(name or ""))
            ranks[rows] = np.linspace(0, 1, len(rows) + 2)[1:-1] if name else np.linspace(1, 2, len(rows))
        return np.argsort(ranks, kind="stable")

    def select(self, selection: Selection) -> np.ndarray:
        """Rows, in `order`."""
        is_chosen = np.ones(len(self.tones), bool)
        for name, (lowest, highest) in selection.items():
            is_chosen &= (self.codes[name] >= lowest) & (self.codes[name] <= highest)
        return self.order[is_chosen[self.order]]

    @cached_property
    def topics(self) -> list[TopicSummary]:
        return [
            TopicSummary(
                name,
                sum(tones),
                sum(tones) / len(self.tones),
                code in self.rises,
                name in self.sorting.new,
                dict(zip(TONES, tones, strict=True)),
                self.index.quotes(self.select(only(topic=code))),
            )
            for code, (name, tones) in enumerate(zip(self.names, self.counts("tone", 3).tolist(), strict=False))
        ]
