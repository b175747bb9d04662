"""What each column of a table is: a number, a category, a date, a text, or nothing to learn from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.folding import fold
from embeddings.messages import Message, listed
from embeddings.tables.values import compact_dates

ROLES = ("number", "category", "date", "text", "ignored")
CODE_NAMES = {"id", "cod", "code", "codigo", "sku", "zip", "zipcode", "postal",
              "ubigeo", "ruc", "dni", "rut", "cuit", "nit", "ean", "uuid"}  # fmt: skip
SAMPLE_ROWS = 20_000
# A column may hold a few slips and still be of numbers or dates; the slips are then reported by row.
MOSTLY = 0.95


@dataclass(frozen=True)
class Role:
    name: str
    role: str
    reason: Message


def infer_roles(table: pd.DataFrame, chosen: Mapping[str, str] | None = None) -> list[Role]:
    """A role for every column; `chosen` overrides it by name."""
    overrides = {}
    for name, role in (chosen or {}).items():
        if role not in ROLES:
            raise InputError("core.choice", name=name, value=role, choices=listed(ROLES))
        overrides[files.find_column(list(table.columns), str(name))] = (role, "chosen")
    found = {name: overrides.get(name) or _infer(name, table[name]) for name in table.columns}
    return [Role(name, role, Message(f"tables.because_{reason}")) for name, (role, reason) in found.items()]


def _infer(name: str, column: pd.Series) -> tuple[str, str]:
    values = column.dropna()
    if values.dtype == object:
        values = values.infer_objects()
    if values.empty or (len(values) == len(column) and (values == values.iloc[0]).all()):
        return "ignored", "constant"
    if pd.api.types.is_datetime64_any_dtype(values):
        return "date", "dates"
    if pd.api.types.is_bool_dtype(values) or isinstance(values.dtype, pd.CategoricalDtype):
        return "category", "repeats"
    if pd.api.types.is_numeric_dtype(values):
        return _infer_numeric(name, values.to_numpy(float))
    return _infer_strings(name, values.astype(str))


def _infer_numeric(name: str, values: np.ndarray) -> tuple[str, str]:
    if (values != values.round()).any():
        return "number", "numbers"
    distinct = pd.unique(values)
    words = set(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).split())
    named_as_code = bool(words & CODE_NAMES) or words == {"index"}
    eight_digits = 19e6 < distinct.min() <= distinct.max() < 21e6
    if eight_digits and not named_as_code and compact_dates(pd.Series(distinct)).notna().all():
        return "date", "dates"
    counts_rows = len(distinct) == len(values) >= 30 and np.ptp(values) < 1.1 * len(values)
    if counts_rows or (named_as_code and len(distinct) > max(20, 0.9 * len(values))):
        return "ignored", "id"
    # Amounts this large are either all different or end like prices; codes are neither.
    repeats = len(distinct) < 0.3 * len(values) and len(distinct) > 10
    if named_as_code or (repeats and np.median(values) >= 10_000 and np.isin(distinct % 10, (0, 5, 9)).mean() < 0.6):
        return "category", "codes"
    return "number", "numbers"


def _infer_strings(name: str, values: pd.Series) -> tuple[str, str]:
    own_value = values.nunique() / len(values)
    sample = values.iloc[:: max(1, len(values) // SAMPLE_ROWS)].str.strip()
    sample = sample[~sample.isin(["", "?"])]
    if sample.empty:
        return "ignored", "constant"
    # Only whether the values can be read matters here; which way is settled when they are read.
    if sample.str.contains(r"\d").mean() >= MOSTLY and not sample.str.fullmatch(r"0\d+").any():
        numbers = files.parse_numbers(sample, decimal=".")
        if numbers.notna().mean() >= MOSTLY and (numbers.notna().all() or numbers.nunique() > 20):
            return _infer_numeric(name, numbers.dropna().to_numpy(float))
        if files.parse_dates(sample, date_order="dmy").notna().mean() >= MOSTLY:
            return "date", "dates"
    spaces = sample.str.count(" ").mean()
    if own_value > 0.9 and len(values) >= 20:
        return ("text", "sentences") if spaces >= 1 else ("ignored", "id")
    return ("text", "sentences") if spaces >= 4 and own_value > 0.3 else ("category", "repeats")
