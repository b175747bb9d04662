"""Categories that behave alike: swapping one for the other changes the predictions least."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from embeddings.arguments import each
from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.tables.columns import TYPICAL_VALUES, Column, Encoded, encode, swap_column, typical_values
from embeddings.vectors import Match, Vectors

# With fewer rows than the first of these that three categories reach, a category's effect is mostly luck.
LEAST_ROWS = (10, 5)
MOST_COMPARED, MOST_CLUSTERS = 2000, 12
CLEAR_JUMP = 1.75
PREDICTIONS, RECORDS = 60_000, (32, 256)


@dataclass(frozen=True)
class Neighbour(Match):
    """`difference` is the root mean square of the change in the predictions. `score` is 1 for none, and 0 for the
    largest that this column can make."""

    difference: float
    rows: int
    effect: float


class Categories(Vectors):
    """A column's embeddings, commonest first. Neighbours, clusters and maps go by what the model predicts with each.

    The cosine would not do: two categories with no effect have short vectors, which point anywhere."""

    counts: np.ndarray

    def __init__(self, vectors: Vectors, predict: Callable[[Sequence[str]], np.ndarray]) -> None:
        """`predict` gives (labels, records, outputs)."""
        super().__init__(vectors.labels, vectors.matrix, vectors.counts)
        self._predict = predict
        self.least_rows = next((least for least in LEAST_ROWS if (self.counts >= least).sum() >= 3), LEAST_ROWS[-1])
        # The first so many are compared, and the rest are set aside.
        self.compared = min(int((self.counts >= self.least_rows).sum()), MOST_COMPARED)

    @cached_property
    def _predicted(self) -> np.ndarray:
        return self._predict(self.labels[: max(1, self.compared)])

    def _of(self, row: int) -> np.ndarray:
        return self._predicted[row] if row < self.compared else self._predict([self.labels[row]])[0]

    def effects(self) -> np.ndarray:
        """(categories, outputs): the mean prediction with each, less that with the categories as they occur."""
        usual = np.average(self._predicted.mean(axis=1), axis=0, weights=self.counts[: len(self._predicted)])
        return self._predicted[: self.compared].mean(axis=1) - usual

    @cached_property
    def positions(self) -> np.ndarray:
        """Of the compared categories. The distance between two is their `difference`."""
        flat = self._predicted.reshape(len(self._predicted), -1) / np.sqrt(self._predicted.shape[1])
        left, sizes, _ = np.linalg.svd(flat - flat.mean(axis=0), full_matrices=False)
        return (left * sizes)[: self.compared, :64]

    def mapped(self) -> int:
        if not self.compared:
            raise InputError("tables.all_too_rare", least=self.least_rows)
        return self.compared

    def laid_out(self, rows: np.ndarray) -> np.ndarray:
        return self.positions[rows] / (self.positions.std() or 1)

    def nearest(self, query: str | np.ndarray, k: int = 10, *, exclude: Iterable[str] = ()) -> list[Match]:
        if isinstance(query, str):
            return [*self.neighbours(query, k, exclude=exclude)]
        return super().nearest(query, k, exclude=exclude)

    def notes_on(self, label: str) -> list[Message]:
        rows = int(self.counts[self.row(label)])
        return [Message("tables.too_rare", label=label, rows=rows)] if rows < self.least_rows else []

    def neighbours(self, query: str, k: int = 10, *, exclude: Iterable[str] = ()) -> list[Neighbour]:
        changes = self._predicted[: self.compared] - self._of(self.row(query))
        differences = np.sqrt((changes**2).sum(axis=2).mean(axis=1))
        widest = max(differences.max(initial=1e-12), np.ptp(self.positions[:, :1]) if self.compared else 0)
        scores = np.full(len(self), -np.inf)
        scores[: self.compared] = 1 - differences / widest
        scores[[self.row(label) for label in (query, *each(exclude))]] = -np.inf
        effects = _strongest(self.effects())
        return [
            Neighbour(
                each.label,
                each.score,
                each.row,
                float(differences[each.row]),
                int(self.counts[each.row]),
                effects[each.row],
            )
            for each in self.best(scores, k)
        ]

    def nearest_many(self, labels: Sequence[str], k: int = 10) -> list[list[Match]]:
        return [self.nearest(label, k) for label in each(labels)]

    def clusters(self, count: int | None = None) -> np.ndarray:
        """Ward's, of the compared categories, from the highest effect down. Left to itself, it stops before the
        first merge that costs far more than the one before."""
        if self.compared < 2:
            return np.zeros(self.compared, int)
        merges = linkage(self.positions, "ward")
        costs = np.append(merges[::-1, 2], 0)[: min(MOST_CLUSTERS, max(2, self.compared // 2))]
        # What is too small to matter counts as the same, so that a slight difference among near twins splits nothing.
        costs = costs + 0.03 * costs[0] + 1e-12
        jumps = costs[:-1] / costs[1:]
        numbers = (
            fcluster(merges, count or 2 + np.flatnonzero(jumps >= min(CLEAR_JUMP, jumps.max()))[-1], "maxclust") - 1
        )
        means = np.bincount(numbers, _strongest(self.effects())) / np.bincount(numbers)
        return np.argsort(np.argsort(-means, kind="stable"))[numbers]

    def clusters_of(self, rows: np.ndarray) -> np.ndarray:
        return self.clusters()[rows]

    def table(self, count: int | None = None, classes: Sequence[object] = ()) -> pd.DataFrame:
        """Every category, with its rows; and unless it is set aside, its cluster from 1 and its effect. Among many
        `classes`, the effect is on the one that it favours most."""
        effects = self.effects()
        known = {"cluster": pd.array(self.clusters(count) + 1, "Int64"), "effect": _strongest(effects)}
        known |= {"favours": [classes[place] for place in effects.argmax(axis=1)]} if len(classes) > 2 else {}
        table = pd.DataFrame({"category": self.labels, "rows": self.counts}).join(pd.DataFrame(known))
        return table.sort_values(["cluster", "effect"], ascending=[True, False], kind="stable", ignore_index=True)


def _strongest(effects: np.ndarray) -> list[float]:
    return effects.max(axis=1).tolist()


def predict_with(
    columns: Sequence[Column], column: Column, predict: Callable[[Encoded], np.ndarray], labels: Sequence[str]
) -> np.ndarray:
    """(labels, records, outputs). A model holds no rows, so the records are drawn from each column's typical values."""
    assert column.levels
    random, compared = np.random.default_rng(0), min(MOST_COMPARED, int((column.levels.counts >= LEAST_ROWS[-1]).sum()))
    records = int(np.clip(PREDICTIONS // max(1, compared), *RECORDS)) // TYPICAL_VALUES * TYPICAL_VALUES
    drawn = {
        each.name: pd.Series(typical_values(each)).iloc[random.permutation(records) % TYPICAL_VALUES].array
        for each in columns
    }
    table = pd.DataFrame(drawn)
    background = encode(columns, table)
    swapped = encode(columns, table.iloc[[0] * len(labels)].assign(**{column.name: list(labels)}))
    found = []
    for start in range(0, len(labels), 100):
        of_label, of_record = np.divmod(np.arange(start * records, min(start + 100, len(labels)) * records), records)
        found.append(predict(swap_column(columns, column, background.take(of_record), swapped.take(of_label))))
    return np.vstack(found).reshape(len(labels), records, -1)
