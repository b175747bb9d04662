"""A column's categories, however they were typed."""

from collections import defaultdict
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from embeddings.files.cells import MISSING
from embeddings.language.folding import lower, strip_accents

UNKNOWN = 0
BLANK = "(blank)"


def as_label(value: Any) -> str:
    if isinstance(value, str):
        return BLANK if value.strip() in ("", "?") else " ".join(value.split())
    if pd.isna(value):
        return BLANK
    # A column of codes turns into floats as soon as it has a blank.
    return str(int(value)) if isinstance(value, float | np.floating) and float(value).is_integer() else str(value)


def is_blank(label: str) -> bool:
    """For a label that is no category of the model."""
    return label in (BLANK, "NA") or label.lower() in MISSING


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
        return np.array([self._number(label) for label in labels], np.int32)[positions]

    def _number(self, label: str) -> int:
        unseen = _key(BLANK) if is_blank(label) else _loose_key(label)
        return self._numbers.get(_key(label)) or self._loose.get(unseen, UNKNOWN)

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
