"""Writing tables that a spreadsheet opens safely: users' text is never run as a formula."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TextIO

import pandas as pd

from embeddings.errors import InputError
from embeddings.files.names import distinct
from embeddings.files.sources import AnyPath
from embeddings.files.targets import written_aside

FORMULA = r"\s*[=+@-]|[\t\r]"
# A signed amount or a lone dash has nothing in it to run.
HARMLESS = r" *(?:[-+] ?(?:S/\.?|[$€£])? ?[\d.,][\d., ]*(?:[eE][-+]?\d+)?[%€]?|-+) *"
XLSX_ROWS, XLSX_COLUMNS, XLSX_CELL_CHARS = 1_048_575, 16_384, 32_767


def with_columns(cells: pd.DataFrame, added: Mapping[str, Sequence[object]]) -> pd.DataFrame:
    """The user's columns untouched, then the new ones, renamed if the user has one of that name."""
    names = distinct([*cells.columns, *added])[cells.shape[1] :]
    return cells.assign(**dict(zip(names, added.values(), strict=True)))


def write_table(frame: pd.DataFrame, path_or_stream: AnyPath | TextIO) -> None:
    """An .xlsx or .tsv if the path ends so, and otherwise a CSV. The index is not written."""
    if not isinstance(path_or_stream, str | os.PathLike):
        _write_csv(frame, path_or_stream, ",")
        return
    target = Path(path_or_stream)
    suffix = target.suffix.lower()
    if suffix in (".xls", ".ods", ".parquet", ".gz", ".xz", ".zip", ".json"):
        raise InputError("files.bad_export", name=target.name)
    with written_aside(target) as draft:
        if suffix == ".xlsx":
            _write_xlsx(frame, draft)
        else:
            # Without the byte-order mark, Excel garbles accents.
            with draft.open("w", encoding="utf-8-sig", newline="") as stream:
                _write_csv(frame, stream, "\t" if suffix == ".tsv" else ",")


def _write_csv(frame: pd.DataFrame, stream: TextIO, separator: str) -> None:
    header = _neutralised(pd.Series([str(name) for name in frame.columns], dtype="str")).tolist()
    columns = {
        position: column if column.dtype.kind in "biufM" else _neutralised(column.astype("str"))
        for position, (_, column) in enumerate(frame.reset_index(drop=True).items())
    }
    pd.DataFrame(columns).to_csv(stream, sep=separator, header=header, index=False, lineterminator="\n")


def _neutralised(texts: pd.Series) -> pd.Series:
    """A leading apostrophe makes a spreadsheet show the cell as text."""
    runs = texts.str.match(f"(?:{FORMULA})") & ~texts.str.fullmatch(HARMLESS)
    # The csv module leaves a lone "\r" unquoted, and what follows it would start a new row.
    return texts.mask(runs, "'" + texts).str.replace("\r\n?", "\n", regex=True)


def _write_xlsx(frame: pd.DataFrame, file: Path) -> None:
    from xlsxwriter import Workbook

    if len(frame) > XLSX_ROWS or frame.shape[1] > XLSX_COLUMNS:
        raise InputError("files.too_big_for_xlsx")
    options = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with file.open("wb") as stream, Workbook(stream, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)

        def write_text(row: int, column: int, text: str) -> None:
            if len(text) > XLSX_CELL_CHARS:
                raise InputError("files.too_big_for_xlsx")
            if text.startswith("<r>") and text.endswith("</r>"):
                text += " "  # xlsxwriter would take it for its own rich-text XML
            if text:
                sheet.write_string(row, column, text)  # `write` would look for formulas and links

        for column, name in enumerate(frame.columns):
            write_text(0, column, str(name))
        values = frame.astype(object).where(frame.notna(), "")
        for row, cells in enumerate(values.itertuples(index=False, name=None), 1):
            for column, value in enumerate(cells):
                if isinstance(value, int | float | pd.Timestamp):
                    sheet.write(row, column, value)
                else:
                    write_text(row, column, str(value))
