"""What each column of a table is: a number, a category, a date, a text, or nothing to learn from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.files.cells import Cells
from embeddings.files.columns import guess_parser, holds_dates
from embeddings.files.names import CODE_NAMES, name_words
from embeddings.messages import Message, listed
from embeddings.tables.frames import Table, as_frame

ROLES = ("number", "category", "date", "text", "ignored")
# These count up like an id where there is a row for each.
TIME_NAMES = {"año", "anio", "ano", "year", "mes", "month", "semana", "week", "dia", "day", "periodo", "edad", "age"}
YEARS = (1800, 2100)


@dataclass(frozen=True)
class Role:
    name: str
    role: str
    reason: Message


def infer_roles(table: Table, chosen: Mapping[str, str] | None = None) -> list[Role]:
    """A role for every column; `chosen` overrides it by name."""
    table, overrides = as_frame(table), {}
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
    return _infer_strings(name, values)


def _infer_numeric(name: str, values: np.ndarray) -> tuple[str, str]:
    if holds_dates(name, values):
        return "date", "dates"
    if (values != values.round()).any():
        return "number", "numbers"
    distinct = pd.unique(values)
    words = name_words(name)
    named_as_code = bool(words & CODE_NAMES) or words == {"index"}
    # pandas and R number the rows in a column without a name.
    is_unnamed = name in ("column_1", "Unnamed: 0") and values.min() in (0, 1)
    is_time = bool(words & TIME_NAMES) or YEARS[0] <= distinct.min() <= distinct.max() <= YEARS[1]
    counts_rows = len(distinct) == len(values) >= (2 if is_unnamed else 30) and np.ptp(values) < 1.1 * len(values)
    counts_rows = counts_rows and (named_as_code or not is_time)
    if counts_rows or (named_as_code and len(distinct) > max(20, 0.9 * len(values))):
        return "ignored", "id"
    # Amounts this large are either all different or end like prices; codes are neither.
    repeats = len(distinct) < 0.3 * len(values) and len(distinct) > 10
    if named_as_code or (repeats and np.median(values) >= 10_000 and np.isin(distinct % 10, (0, 5, 9)).mean() < 0.6):
        return "category", "codes"
    return "number", "numbers"


def _infer_strings(name: str, values: pd.Series) -> tuple[str, str]:
    cells = Cells(values)
    if not (filled := ~cells.texts.isin(["", "?"]).to_numpy()).any():
        return "ignored", "constant"
    parser = guess_parser(cells)
    if parser.kind == "date":
        return "date", "dates"
    if parser.kind == "number":
        # Which way a 1.250 is read is settled later, and changes no role.
        numbers = parser.settled(cells, chosen=".").read(cells, lenient=True)
        return _infer_numeric(name, numbers[~np.isnan(numbers)])
    own_value = len(cells.texts) / len(values)
    spaces = np.average(cells.texts[filled].str.count(" "), weights=cells.counts[filled])
    if own_value > 0.9 and len(values) >= 20:
        return ("text", "sentences") if spaces >= 1 else ("ignored", "id")
    return ("text", "sentences") if spaces >= 4 and own_value > 0.3 else ("category", "repeats")
