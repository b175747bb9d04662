"""Labelled vectors, whatever they stand for: words, texts, products or categories."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from embeddings.arguments import each
from embeddings.errors import InputError
from embeddings.language.folding import fold, lower, strip_accents
from embeddings.language.function_words import says_little
from embeddings.messages import listed

# Scores that agree to this many decimals are a tie, which the earlier row wins on every machine.
TIE_DECIMALS = 6
SCORES_PER_BLOCK = 24_000_000


@dataclass(frozen=True)
class Match:
    label: str
    score: float
    row: int


def unit(matrix: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; a row of zeros stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return matrix / np.where(lengths == 0, 1, lengths)


def top_rows(scores: np.ndarray, k: int) -> np.ndarray:
    """Positions of the k highest scores, best first."""
    if k < 1:
        raise InputError("core.too_small", name="k", value=k, least=1)
    groups = max(512, 4 * k)
    if len(scores) > 4 * groups:
        # The best k lie in the groups with the highest maxima, which one pass over the scores finds.
        whole = len(scores) // groups * groups
        maxima = scores[:whole].reshape(-1, groups).max(axis=0)
        bound = np.partition(maxima, -k)[-k] - 10.0**-TIE_DECIMALS
        rows = (np.arange(0, whole, groups)[:, None] + np.flatnonzero(maxima >= bound)).ravel()
        rows = np.concatenate([rows, np.arange(whole, len(scores))])
        rows = rows[scores[rows] >= bound]
    else:
        rows = np.arange(len(scores))
    rows = rows[np.isfinite(scores[rows])]
    return rows[np.argsort(-scores[rows].round(TIE_DECIMALS), kind="stable")[:k]]


class Vectors:
    """Read-only labels, one row of `matrix` each, and how often each was seen.

    >>> Vectors(["a", "b", "c"], [[1, 0], [1, 1], [0, 1]]).nearest("A", k=1)[0].label
    'b'
    """

    def __init__(
        self,
        labels: Iterable[str],
        matrix: np.ndarray | Sequence[Sequence[float]],
        counts: np.ndarray | None = None,
    ) -> None:
        self.labels = tuple(each(labels))
        self.matrix = np.asarray(matrix, dtype=np.float32).view()
        self.matrix.flags.writeable = False
        self.counts = counts
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.labels):
            raise InputError("core.shape", labels=len(self.labels), shape=self.matrix.shape)
        if not np.isfinite(self.matrix).all():
            raise InputError("core.not_finite")

    def __len__(self) -> int:
        return len(self.labels)

    def __contains__(self, label: str) -> bool:
        return self.find(label) is not None

    def __getitem__(self, label: str) -> np.ndarray:
        return self.matrix[self.row(label)]

    def __repr__(self) -> str:
        return f"Vectors({len(self)} labels, {self.dims} dims)"

    @property
    def dims(self) -> int:
        return self.matrix.shape[1]

    @cached_property
    def units(self) -> np.ndarray:
        return unit(self.matrix)

    @cached_property
    def rows(self) -> dict[str, int]:
        return _first_rows(self.labels)

    @cached_property
    def folded(self) -> list[str]:
        """Each label without capitals or accents."""
        joined = lower("\n".join(label.replace("\n", " ") for label in self.labels))
        return [strip_accents(label) for label in joined.split("\n")]

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        return _first_rows(self.folded)

    def find(self, label: str) -> int | None:
        """The label's row; capitals, punctuation and accents count only between labels that both exist."""
        for spelling in (label, lower(label).strip(" .,;:!?¡¿\"'()«»")):
            if spelling in self.rows:
                return self.rows[spelling]
        return self._folded_rows.get(strip_accents(lower(label).strip()), self._folded_rows.get(fold(label)))

    def row(self, label: str) -> int:
        row = self.find(label)
        if row is None:
            raise self.unknown(label)
        return row

    def unknown(self, label: str) -> InputError:
        close = self.close_spellings(label)
        if close:
            return InputError("core.unknown_but_close", label=label[:60], close=listed(close))
        worth_trying = (
            label for label, folded in zip(self.labels, self.folded, strict=True) if not says_little(folded)
        )
        return InputError(
            "core.unknown", label=label[:60], some=listed(list(islice(worth_trying, 9)) or self.labels, 8)
        )

    def close_spellings(self, label: str, k: int = 5) -> list[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = process.extract(fold(label), self.folded, scorer=OSA.normalized_similarity, limit=k, score_cutoff=0.55)
        return [self.labels[row] for _, _, row in found]

    def similarity(self, a: str | np.ndarray, b: str | np.ndarray) -> float:
        """The cosine: 1 for the same direction, 0 for nothing in common."""
        return float(np.clip(unit(self._vector(a)) @ unit(self._vector(b)), -1, 1))

    def nearest(self, query: str | np.ndarray, k: int = 10, *, exclude: Iterable[str] = ()) -> list[Match]:
        """The k closest labels to a vector, or to a label (itself left out)."""
        return self.best(self.scores(query, exclude=exclude), k)

    def scores(self, query: str | np.ndarray, *, exclude: Iterable[str] = ()) -> np.ndarray:
        """Every row's cosine with the query; minus infinity for the query's own label and those excluded."""
        scores = self.units @ unit(self._vector(query))
        scores[[self.row(label) for label in (*each(exclude), query) if isinstance(label, str)]] = -np.inf
        return scores

    def nearest_many(self, labels: Sequence[str], k: int = 10) -> list[list[Match]]:
        """`nearest` for many labels, far quicker per label."""
        rows = np.array([self.row(label) for label in each(labels)], dtype=int)
        step = max(1, SCORES_PER_BLOCK // len(self))
        found: list[list[Match]] = []
        # One buffer for all blocks: fresh memory costs half as much as the product itself.
        buffer = np.empty((min(step, len(rows)), len(self)), np.float32)
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            scores = np.matmul(self.units[block], self.units.T, out=buffer[: len(block)])
            scores[np.arange(len(block)), block] = -np.inf
            found += [self.best(row, k) for row in scores]
        return found

    def analogy(
        self,
        plus: Sequence[str | np.ndarray],
        minus: Sequence[str | np.ndarray] = (),
        k: int = 10,
        *,
        raw: bool = False,
    ) -> list[Match]:
        """Closest to sum(plus) - sum(minus). `raw` adds the vectors unscaled, and lets the inputs be answers."""
        return self.best(self.analogy_scores(plus, minus, raw=raw), k)

    def analogy_scores(
        self, plus: Sequence[str | np.ndarray], minus: Sequence[str | np.ndarray], *, raw: bool
    ) -> np.ndarray:
        plus, minus = _terms(plus), _terms(minus)
        if not plus:
            raise InputError("core.empty_analogy")
        terms = np.array([self._vector(term) for term in (*plus, *minus)])
        signs = np.array([1] * len(plus) + [-1] * len(minus), dtype=np.float32)
        total = signs @ (terms if raw else unit(terms))
        if np.abs(total).max() < 1e-6:
            raise InputError("core.empty_analogy")
        inputs = [] if raw else [term for term in (*plus, *minus) if isinstance(term, str)]
        return self.scores(total, exclude=inputs)

    def mapped(self) -> int:
        """How many of the first rows have a place on a map."""
        return len(self)

    def laid_out(self, rows: np.ndarray) -> np.ndarray:
        """Neighbours go by direction, so a map does too. One or two numbers have only their length to show."""
        return unit(self.matrix[rows]) if self.dims > 2 else self.matrix[rows]

    def clusters(self, count: int | None = None) -> np.ndarray:
        """A cluster number for each row, from 0, in order of first appearance."""
        from sklearn.cluster import KMeans

        sample = self.units[:20_000]
        count = min(count or int(np.clip(round(len(self) ** 0.5), 1, 8)), len(np.unique(sample.round(5), axis=0)))
        found = KMeans(count, n_init=5 if len(sample) < 2000 else 1, random_state=0).fit(sample).predict(self.units)
        _, firsts, numbers = np.unique(found, return_index=True, return_inverse=True)
        return firsts.argsort().argsort()[numbers]

    def clusters_of(self, rows: np.ndarray) -> np.ndarray:
        """For colouring a map of these rows."""
        return self.take(rows).clusters()

    def take(self, rows: Sequence[int] | np.ndarray) -> "Vectors":
        rows = np.asarray(rows, dtype=int)
        counts = None if self.counts is None else self.counts[rows]
        return Vectors([self.labels[row] for row in rows], self.matrix[rows], counts)

    def _vector(self, query: str | np.ndarray) -> np.ndarray:
        return self[query] if isinstance(query, str) else np.asarray(query, dtype=np.float32)

    def best(self, scores: np.ndarray, k: int) -> list[Match]:
        """The k rows with the highest finite scores."""
        rows = top_rows(scores, k)
        best = scores[rows].clip(-1, 1).tolist()
        return [Match(self.labels[row], score, row) for row, score in zip(rows.tolist(), best, strict=True)]


def _terms(given: Sequence[str | np.ndarray]) -> list[str | np.ndarray]:
    is_one_vector = isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind == "f"
    return [np.asarray(given)] if is_one_vector else list(each(given))


def _first_rows(labels: Sequence[str]) -> dict[str, int]:
    """Where labels repeat, the first wins: rows are ordered by frequency."""
    return dict(zip(reversed(labels), range(len(labels) - 1, -1, -1), strict=True))
