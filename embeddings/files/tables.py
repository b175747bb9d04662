"""Reading a table from any of the formats that people save one in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from embeddings.files.columns import type_columns
from embeddings.files.dates import check_date_order
from embeddings.files.delimited import read_delimited
from embeddings.files.layout import cut_table
from embeddings.files.numbers import check_decimal
from embeddings.files.parquet import read_parquet
from embeddings.files.sheets import Sheet
from embeddings.files.sources import AnyPath, checked_file
from embeddings.files.workbooks import read_workbook
from embeddings.messages import Message

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame  # numbers, dates and stripped text
    cells: pd.DataFrame  # the same rows and columns as typed, with "" for a blank
    notes: list[Message]  # how the file was read
    decimal: str | None = None  # the file's decimal mark and date order, where it showed one
    date_order: str | None = None


def open_table(
    path: AnyPath,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
) -> Reading:
    """A CSV, workbook or Parquet file as a typed table, with notes on how it was read.

    Sheets and rows count from 1, and `header_row=0` means that there is no header.
    """
    check_decimal(decimal)
    check_date_order(date_order)
    found = read_cells(checked_file(path), sheet=sheet, separator=separator, header_row=header_row)
    typed = type_columns(
        found.cells,
        {name: numbers.to_numpy() for name, numbers in found.stored.items()},
        decimal=decimal,
        date_order=date_order,
        # Where commas mark decimals, spreadsheets separate with semicolons.
        usual_decimal="." if found.separator == "," else None,
    )
    # Travels with the table, so that a model trained on it reads a lone "1.250" the same way later.
    typed.table.attrs["conventions"] = {"number": typed.decimal, "date": typed.date_order}
    return Reading(typed.table, found.cells, found.notes + typed.notes, typed.decimal, typed.date_order)


def read_table(path: AnyPath, **options: Any) -> pd.DataFrame:
    """The table alone; the options are those of `open_table`."""
    return open_table(path, **options).table


def read_cells(file: Path, *, sheet: str | int | None, separator: str | None, header_row: int | None) -> Sheet:
    """The table's cells as text, under their column names."""
    # By content, because many systems export a CSV and call it .xls.
    start = b""
    if file.is_file():
        with file.open("rb") as stream:
            start = stream.read(5)
    if start == b"PAR1\x15":
        return read_parquet(file)
    whole = read_workbook(file, sheet) if start.startswith(WORKBOOK_STARTS) else read_delimited(file, separator)
    return cut_table(whole, file.name, header_row)
