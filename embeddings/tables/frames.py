"""Whatever is given as a table, as a DataFrame with one plain value in each cell."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.files.cells import cell_text
from embeddings.files.parsers import Parser

type Table = pd.DataFrame | files.Reading | str | os.PathLike[str]
NESTED = list | tuple | set | dict | np.ndarray


def as_frame(table: Table, parsers: Mapping[str, Parser] | None = None) -> pd.DataFrame:
    """A file's rows are labelled by their numbers in a spreadsheet, so that errors can name them."""
    if isinstance(table, str | os.PathLike):
        table = files.open_table(table, parsers=parsers)
    if isinstance(table, files.Reading):
        return table.table.set_axis(table.rows)
    if not isinstance(table, pd.DataFrame):
        raise InputError("tables.not_a_table", kind=type(table).__name__)
    names = [str(name) for name in table.columns]
    if len(set(names)) < len(names):
        raise InputError("tables.repeated_column", name=next(name for name in names if names.count(name) > 1))
    table = table if names == list(table.columns) else table.set_axis(names, axis=1)
    objects = (name for name, dtype in zip(names, table.dtypes.tolist(), strict=True) if dtype == np.object_)
    nested = [name for name in objects if any(issubclass(kind, NESTED) for kind in set(map(type, table[name].array)))]
    return table.assign(**{name: table[name].map(_plain) for name in nested}) if nested else table


def _plain(value: Any) -> Any:
    return cell_text(value) if isinstance(value, NESTED) else value
