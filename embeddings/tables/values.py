"""One column's cells as numbers, dates or category numbers, however they were typed."""

from collections import defaultdict
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.files.columns import MISSING, MISSING_AMONG_NUMBERS
from embeddings.files.dates import Dates
from embeddings.files.numbers import Numbers, distinct_texts, only
from embeddings.folding import lower, strip_accents

UNKNOWN = 0
BLANK = "(blank)"
LARGEST_NUMBER = 1e30


def convention(column: pd.Series, role: str) -> str | None:
    """The decimal mark or date order that a column proves, or its file did, to settle a lone 01/02/2024 later."""
    if pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return column.attrs.get("conventions", {}).get(role)
    return only((Numbers if role == "number" else Dates)(distinct_texts(column)[1]).evidence())


def as_numbers(column: pd.Series, usual: str | None = None) -> np.ndarray:
    """float64, with NaN for blanks."""
    if not pd.api.types.is_numeric_dtype(column):
        column = column.infer_objects()
    if len(column) == 1 and column.iloc[0] is None:  # a blank field of a form
        return np.array([np.nan])
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.to_numpy(float, na_value=np.nan)
    else:
        numbers = files.parse_numbers(column, usual=usual).to_numpy(float, na_value=np.nan)
        _refuse(column, np.isnan(numbers), "tables.not_a_number")
    _refuse(column, np.abs(numbers) > LARGEST_NUMBER, "tables.not_a_number")
    return numbers


def as_dates(column: pd.Series, usual: str | None = None) -> np.ndarray:
    """datetime64[s] by the clock on the wall, with NaT for blanks."""
    dates = column
    if pd.api.types.is_numeric_dtype(column):
        dates = compact_dates(column)
        _refuse(column, dates.isna().to_numpy(), "tables.not_a_date")
    elif not pd.api.types.is_datetime64_any_dtype(column):
        dates = files.parse_dates(column.astype("str"), usual=usual).fillna(compact_dates(column))
        _refuse(column, dates.isna().to_numpy(), "tables.not_a_date")
    if isinstance(dates.dtype, pd.DatetimeTZDtype):
        dates = dates.dt.tz_localize(None)
    return dates.to_numpy("datetime64[s]")


def compact_dates(column: pd.Series) -> pd.Series:
    """Dates written as 20240315, as accounting systems export them; NaT for all else."""
    digits = column.astype("str").str.removesuffix(".0")
    return pd.to_datetime(digits.where(digits.str.fullmatch(r"(19|20)\d{6}")), format="%Y%m%d", errors="coerce")


def _refuse(column: pd.Series, unread: np.ndarray, key: str) -> None:
    for row in np.flatnonzero(unread):
        value = column.iloc[row]
        is_marker = isinstance(value, str) and value.strip().lower() in (*MISSING, *MISSING_AMONG_NUMBERS)
        if not is_marker and as_label(value) != BLANK:
            raise InputError(key, column=column.name, row=int(row) + 1, value=str(value)[:60])


def as_label(value: Any) -> str:
    if isinstance(value, str):
        return BLANK if value.strip() in ("", "?") else " ".join(value.split())
    if pd.isna(value):
        return BLANK
    # A column of codes turns into floats as soon as it has a blank.
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def distinct_labels(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's position in a list of the column's distinct values."""
    if len(column) <= 64:  # pandas takes longer to start than a form's one row takes to read
        return np.arange(len(column)), [as_label(value) for value in column.tolist()]
    positions, distinct = pd.factorize(column, use_na_sentinel=False)
    return positions, [as_label(value) for value in distinct.tolist()]


class Levels:
    """A column's categories, commonest first and numbered from 1. Case, accents and spacing don't tell them apart."""

    def __init__(self, labels: list[str], counts: np.ndarray) -> None:
        self.labels, self.counts = labels, counts

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        positions, labels = distinct_labels(column)
        spellings: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for label, count in zip(labels, np.bincount(positions).tolist(), strict=True):
            spellings[_key(label)][label] += count
        levels = sorted((-sum(seen.values()), key, max(seen, key=seen.__getitem__)) for key, seen in spellings.items())
        return cls([label for _, _, label in levels], np.array([-count for count, _, _ in levels]))

    def number(self, column: pd.Series) -> np.ndarray:
        positions, labels = distinct_labels(column)
        numbers = [self._numbers.get(_key(label)) or self._loose.get(_loose_key(label), UNKNOWN) for label in labels]
        return np.array(numbers, np.int32)[positions]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {_key(label): number for number, label in enumerate(self.labels, 1)}

    @cached_property
    def _loose(self) -> dict[str, int]:
        return {_loose_key(label): number for number, label in reversed(list(enumerate(self.labels, 1)))}


def _key(label: str) -> str:
    return (label.lower() if label.isascii() else strip_accents(lower(label))).replace(" ", "")


def _loose_key(label: str) -> str:
    """For a value not seen as it stands: spreadsheets drop a code's zeros."""
    return _key(label).removesuffix(".0").lstrip("0")
