"""A table to arrays, by rules learnt from the training rows alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LinearRegression

from embeddings.errors import InputError
from embeddings.files.cells import Cells
from embeddings.files.parsers import Parser, parser_of
from embeddings.tables import text_features
from embeddings.tables.categories import UNKNOWN, Levels, distinct_labels

TYPICAL_VALUES = 16
LARGEST_FRACTION = 1.5
# The days that it takes to see a month, a day of the month, a weekday and an hour twice. Seen once, a season cannot
# be told from a trend.
TWO_SEASONS = {1: 695, 2: 58, 3: 13, 4: 1.9}
MONTH, YEAR = 1, 365.25 * 86400  # the place of one, and the seconds in the other
# Spelling says something when there are many names; with thousands more, they are codes.
SPELLED_LEVELS = range(30, 20_000)


@dataclass(frozen=True)
class Encoded:
    """Rows as arrays. `codes` has a column per category, and `bags` a matrix per text."""

    codes: np.ndarray
    numbers: np.ndarray  # NaN only in columns that had blanks in training
    spelling: np.ndarray
    bags: list[sparse.csr_array]

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: np.ndarray | slice) -> "Encoded":
        return Encoded(self.codes[rows], self.numbers[rows], self.spelling[rows], [bag[rows] for bag in self.bags])

    @staticmethod
    def stack(parts: Sequence["Encoded"]) -> "Encoded":
        codes, numbers, spelling = (
            np.vstack([getattr(part, name) for part in parts]) for name in ("codes", "numbers", "spelling")
        )
        bags = [sparse.vstack(same) for same in zip(*(part.bags for part in parts), strict=True)]
        return Encoded(codes, numbers, spelling, bags)


@dataclass
class Column:
    name: str
    role: str
    parser: Parser = Parser()
    # Evenly spaced quantiles, for numbers and (in seconds) dates: what a form offers and explanations try.
    typical: list[float] = field(default_factory=list)
    # What stands in for a blank in each of the column's numbers. None: training had blanks, so they were learnt.
    fill: list[float] | None = None
    levels: Levels | None = None
    projection: np.ndarray | None = None
    # A date's parts that are kept from the learners, by their places in `number_names`.
    unseen_seasons: list[int] = field(default_factory=list)
    # Learners partly know a season by its past dates, so with no trend a later date is read as in the last year seen.
    repeats_yearly: bool = False

    @property
    def number_names(self) -> list[str]:
        if self.role == "date":
            return [f"{self.name}_{part}" for part in ("time", "month", "day", "weekday", "hour")]
        return [self.name] if self.role == "number" else []

    def codes(self, values: pd.Series) -> np.ndarray:
        """Each row's category. One that is a number or a date is found however it is written."""
        assert self.levels
        codes = self.levels.number(values)
        if self.parser.kind != "text" and (unknown := codes == UNKNOWN).any():
            cells = Cells(values[unknown])
            with suppress(InputError):  # what reads two ways stays unknown
                read = pd.Series(self.parser.settled(cells).read(cells, lenient=True))
                codes[unknown] = np.where(read.isna(), UNKNOWN, self.levels.number(read))
        return codes

    def is_later(self, amounts: np.ndarray) -> np.ndarray:
        return amounts > (self.parser.span[1] if self.parser.span and self.role == "date" else np.inf)

    def amounts(self, values: pd.Series) -> np.ndarray:
        """Numbers, or dates in seconds since 1970; NaN for blanks."""
        read = self.parser.parse(values)
        if self.role == "number":
            return read
        return np.where(np.isnat(read), np.nan, read.astype("datetime64[s]").astype(np.int64))


def fit_column(values: pd.Series, role: str, parser: Parser | None = None, *, spelling: bool) -> Column:
    is_typed = values.dtype.kind in "iufM"
    column = Column(str(values.name), role, parser or (is_typed and parser_of(values)) or Parser())
    if role == "category":
        column.levels = Levels.of(values)
        labels = column.levels.labels
        if spelling and len(labels) in SPELLED_LEVELS and np.mean([" " in label for label in labels]) > 0.3:
            column.projection = text_features.fit_projection(text_features.bags(labels, letters=True)).astype(
                np.float32
            )
    elif role == "text":
        sample = values.iloc[:: 1 + len(values) // text_features.MOST_EXAMPLES]
        bagged = text_features.bags(distinct_labels(sample)[1], letters=False)
        column.projection = text_features.fit_projection(bagged).astype(np.float32)
    else:
        numbers = _numbers(values, column)
        known = numbers[~np.isnan(numbers[:, 0])]
        if len(known):
            shares = (np.arange(TYPICAL_VALUES) + 0.5) / TYPICAL_VALUES
            column.typical = np.quantile(known[:, 0], shares, method="nearest").tolist()
            low, high = float(known[:, 0].min()), float(known[:, 0].max())
            # Among numbers that are clearly no fractions, a later "5%" is a 5.
            whole = 100 if column.parser.unit != "%" and max(-low, high) > LARGEST_FRACTION else 1
            column.parser = replace(column.parser, span=(low, high), whole=whole, guessed=False, in_cells=False)
            if role == "date":
                column.unseen_seasons = [part for part, days in TWO_SEASONS.items() if high - low < days * 86400]
        # A tree that never met a blank would send it down an arbitrary branch.
        if len(known) == len(numbers):
            column.fill = np.median(known, axis=0).tolist()
    return column


def spelling_tells(column: Column, values: pd.Series, truth: np.ndarray) -> bool:
    """Whether categories that are spelled alike have alike means: an adjusted R² of a few hundredths."""
    assert column.levels and column.projection is not None
    means = pd.DataFrame(truth).groupby(column.codes(values)).mean().to_numpy()
    spelled = text_features.project(text_features.bags(column.levels.labels, letters=True), column.projection)
    explained = LinearRegression().fit(spelled, means).score(spelled, means)
    return explained > 0.03 + 1.5 * text_features.DIMS / len(means)


def encode(columns: Sequence[Column], table: pd.DataFrame) -> Encoded:
    """`table` has these columns, under these names."""
    codes, numbers, spelling, bags = [], [], [], []
    for column in columns:
        values = table[column.name]
        if column.levels:
            codes.append(column.codes(values)[:, None])
        if column.projection is not None:
            positions, labels = distinct_labels(values)
            bagged = text_features.bags(labels, letters=column.role == "category")
            spelling.append(text_features.project(bagged, column.projection)[positions])
            if column.role == "text":
                bags.append(bagged[positions])
        if column.role in ("number", "date"):
            found = _numbers(values, column)
            found = found if column.fill is None else np.where(np.isnan(found), column.fill, found)
            if column.repeats_yearly and column.parser.span:
                found[:, 0] -= YEAR * np.ceil((found[:, 0] - column.parser.span[1]).clip(0) / YEAR)
            # Centred before narrowing, or large values close together would round to one.
            found[:, 0] -= column.typical[TYPICAL_VALUES // 2] if column.typical else 0
            found[:, column.unseen_seasons] = 0
            numbers.append(found.astype(np.float32))
    rows = len(table)
    return Encoded(
        _join(codes, rows, np.int32),
        _join(numbers, rows, np.float32),
        _join(spelling, rows, np.float32),
        bags,
    )


def swap_column(columns: Sequence[Column], swapped: Column, rows: Encoded, other: Encoded) -> Encoded:
    """`rows`, with one column's values taken from `other`."""

    def owned(width: Callable[[Column], int]) -> np.ndarray:
        return np.repeat([column is swapped for column in columns], [width(column) for column in columns])

    from_other = owned(lambda column: column.role == "text")
    return Encoded(
        np.where(owned(lambda column: column.role == "category"), other.codes, rows.codes),
        np.where(owned(lambda column: len(column.number_names)), other.numbers, rows.numbers),
        np.where(
            owned(lambda column: 0 if column.projection is None else text_features.DIMS),
            other.spelling,
            rows.spelling,
        ),
        [(other if swap else rows).bags[text] for text, swap in enumerate(from_other)],
    )


def typical_values(column: Column) -> list[Any]:
    """TYPICAL_VALUES values, spread as the training rows were."""
    if column.levels:
        shares = np.cumsum(column.levels.counts) / column.levels.counts.sum()
        return [
            column.levels.labels[i] for i in shares.searchsorted((np.arange(TYPICAL_VALUES) + 0.5) / TYPICAL_VALUES)
        ]
    if column.role == "date" and column.typical:
        return list(np.array(column.typical).astype("datetime64[s]"))
    return list(column.typical) or [None] * TYPICAL_VALUES


def _numbers(values: pd.Series, column: Column) -> np.ndarray:
    """(rows, 1) for a number. For a date: seconds since 1970, month, day, weekday and hour."""
    if column.role == "number":
        return column.parser.parse(values)[:, None].copy()
    moments = column.parser.parse(values).astype("datetime64[s]")
    days, months = moments.astype("datetime64[D]"), moments.astype("datetime64[M]")
    seconds = moments.astype(np.int64)
    parts = [
        seconds,
        months.astype(np.int64) % 12,
        (days - months).astype(np.int64),
        (seconds // 86400 + 3) % 7,
        seconds // 3600 % 24,
    ]
    return np.where(np.isnat(moments)[:, None], np.nan, np.column_stack(parts))


def _join(parts: list[np.ndarray], rows: int, dtype: Any) -> np.ndarray:
    return np.concatenate(parts, axis=1, dtype=dtype) if parts else np.zeros((rows, 0), dtype)
