"""What every table format is first read into."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.names import simplified
from embeddings.messages import Message, listed

# Titles, the header and footnotes do not count against the limit on rows.
SPARE_ROWS = 100


@dataclass(frozen=True)
class Dialect:
    """How a file was written. `decimal` and `date_order` are what any of its columns proves."""

    is_file: bool = False
    separator: str | None = None
    quotes_names: bool = False  # whether its first two lines start with a quote
    sheet: str | None = None
    formats: dict[int, str | int] = field(default_factory=dict)  # a workbook's number formats, by column
    decimal: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class Sheet:
    """A file's cells, with rows numbered as in a spreadsheet. Where the format has numbers or dates, so do they."""

    grid: pd.DataFrame  # "" is an empty cell; in a delimited file, NaN is one that a short line never reached
    dialect: Dialect
    notes: list[Message]
    # Where the format itself says what the columns are called and which rows hold data.
    names: Sequence[str] | None = None
    data_rows: pd.Index | None = None


def named_sheet(table: pd.DataFrame, notes: list[Message], is_data: Sequence[bool] | None = None) -> Sheet:
    """As a spreadsheet would show it, under a header."""
    check_size(*table.shape, spare_rows=0)
    grid = table.set_axis(range(table.shape[1]), axis=1).set_axis(range(2, len(table) + 2))
    rows = grid.index if is_data is None else grid.index[is_data]
    return Sheet(grid, Dialect(is_file=True), notes, [str(name) for name in table.columns], rows)


def check_size(rows: int, columns: int, *, spare_rows: int = SPARE_ROWS) -> None:
    limits.check("rows", rows - spare_rows)
    limits.check("columns", columns)
    limits.check("cells", (rows - spare_rows) * columns)


def choose_sheet(names: list[str], sheet: str | int) -> int:
    """Its position, by its name or its number from 1."""
    for position, name in sorted(enumerate(names), key=lambda each: each[1] != sheet):
        if simplified(name) == simplified(sheet):
            return position
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return int(sheet) - 1
    raise InputError("files.no_sheet", sheet=sheet, sheets=listed(names))
