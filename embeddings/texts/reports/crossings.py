"""Topics by branch, product or any other column, and what stands out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from embeddings.texts.reports.significance import LEAST_COUNT, bar, crossed, p_values
from embeddings.texts.topics.typed import read_labels

MOST_VALUES = 300


@dataclass(frozen=True)
class Facet:
    """A column's values, commonest first, and each row's place among them or -1."""

    column: str
    values: list[str]
    codes: np.ndarray

    @classmethod
    def of(cls, column: str, cells: Sequence[str]) -> Self:
        labels = read_labels(cells, len(cells))
        values = [value for value, _ in Counter(filter(None, labels)).most_common(MOST_VALUES)]
        places = {value: place for place, value in enumerate(values)}
        return cls(column, values, np.array([places.get(label, -1) for label in labels]))

    @property
    def is_telling(self) -> bool:
        """Worth a table that nobody asked for: its values repeat, and are no sentences."""
        sizes = np.bincount(self.codes[self.codes >= 0], minlength=2)
        common = sizes[sizes >= LEAST_COUNT]
        return len(common) >= 2 and int(common.sum()) >= 0.4 * len(self.codes) and max(map(len, self.values[:10])) <= 80


@dataclass(frozen=True)
class Excess:
    """A topic that is commoner with one value than with the column's others."""

    topic: int
    value: int
    count: int
    share: float
    share_elsewhere: float
    p_value: float


@dataclass(frozen=True)
class Crossing:
    facet: Facet
    counts: np.ndarray  # (topics and none, values)
    excesses: list[Excess]  # surest first


def cross(facets: Sequence[Facet], topics: np.ndarray, count: int) -> list[Crossing]:
    """`topics` has each row's, with `count` for none and -1 for a row to leave out. All columns share one bar."""
    tables = [crossed(topics, count + 1, facet.codes, len(facet.values)) for facet in facets]
    tests = sum(
        int((table[:count].sum(1) >= LEAST_COUNT).sum() * (table.sum(0) >= LEAST_COUNT).sum()) for table in tables
    )
    found = []
    for facet, table in zip(facets, tables, strict=True):
        inside, of_topic, total = table.sum(axis=0), table.sum(axis=1, keepdims=True), table.sum()
        p = p_values(table, inside, of_topic, total)[:count]
        shares, elsewhere = table / inside.clip(1), (of_topic - table) / (total - inside).clip(1)
        excesses = [
            Excess(at[0], at[1], int(table[at]), float(shares[at]), float(elsewhere[at]), float(p[at]))
            for at in map(tuple, np.argwhere(p < bar(tests)).tolist())
        ]
        found.append(Crossing(facet, table, sorted(excesses, key=lambda each: each.p_value)))
    return found
