"""Writing tables as their user wrote them, and so that a spreadsheet never runs their text as a formula."""

import datetime
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from embeddings.cancelling import stoppable
from embeddings.errors import InputError
from embeddings.files.cells import Cells, as_text, cell_text
from embeddings.files.columns import guess_parser, parse_table
from embeddings.files.layout import Cut
from embeddings.files.names import distinct
from embeddings.files.numbers import Numbers, only
from embeddings.files.parsers import proven
from embeddings.files.separators import ONE_COLUMN
from embeddings.files.sheets import Dialect
from embeddings.files.sources import AnyPath
from embeddings.files.targets import written_aside
from embeddings.messages import Message

FORMULA = r"\s*[=+@-]|[\t\r]"
# A signed amount or a lone dash has nothing in it to run.
HARMLESS = r" *(?:[-+] ?(?:S/\.?|[$€£])? ?[\d.,][\d., ]*(?:[eE][-+]?\d+)?[%€]?|-+) *"
XLSX_ROWS, XLSX_COLUMNS, XLSX_CELL_CHARS = 1_048_576, 16_384, 32_767
TIME_FORMATS = {datetime.time: "hh:mm:ss", datetime.timedelta: "[h]:mm:ss", datetime.date: "yyyy-mm-dd"}


class Bold(str):
    """For a summary sheet's cell, like the next two."""


class Share(float):
    pass


class Marked(int):
    pass


STYLES = {Bold: {"bold": True}, Share: {"num_format": "0.0%"}, Marked: {"bold": True, "bg_color": "#FDE0CC"}}


def with_columns(cells: pd.DataFrame, added: Mapping[str, Sequence[object]]) -> pd.DataFrame:
    """The user's columns untouched, then the new ones, renamed if the user has one of that name."""
    names = distinct([*cells.columns, *added])[cells.shape[1] :]
    return cells.assign(**dict(zip(names, added.values(), strict=True)))


def write_table(
    frame: pd.DataFrame,
    path_or_stream: AnyPath | TextIO,
    *,
    like: Cut | None = None,
    sheets_before: Mapping[str, Sequence[Sequence[object]]] | None = None,
) -> list[Message]:
    """An .xlsx or .tsv if the path ends so, and otherwise a CSV. The index is not written. Returns notes.

    `like` is the opened file whose cells `frame` starts with. The result is then that whole file, as it was written,
    with the frame's other columns beside its data rows. A workbook may start with other sheets, each a list of rows.
    """
    target = Path(path_or_stream) if isinstance(path_or_stream, str | os.PathLike) else Path()
    suffix = target.suffix.lower()
    if suffix in (".xls", ".ods", ".parquet", ".gz", ".xz", ".zip", ".json", ".jsonl"):
        raise InputError("files.bad_export", name=target.name)
    dialect = like.dialect if like else Dialect()
    if like is None:
        columns = [_under(str(name), column) for name, column in frame.items()]
    else:
        columns = _beside(like, frame.iloc[:, like.cells.shape[1] :], typed=suffix == ".xlsx")
        dialect = dialect if suffix == ".xlsx" else replace(dialect, decimal=_decimal_mark(like))
    if not isinstance(path_or_stream, str | os.PathLike):
        return _write_csv(columns, path_or_stream, dialect)
    with written_aside(target) as draft:
        if suffix == ".xlsx":
            _write_xlsx(columns, draft, dialect, (like and like.header_row) or 1, sheets_before or {})
            return []
        # Without the byte-order mark, Excel garbles accents.
        with draft.open("w", encoding="utf-8-sig", newline="") as stream:
            return _write_csv(columns, stream, replace(dialect, separator="\t") if suffix == ".tsv" else dialect)


def _under(name: str, column: pd.Series) -> pd.Series:
    if column.dtype == "float32":  # through text, so that 0.1 stays 0.1
        column = column.astype("str").astype("float64")
    return pd.concat(
        [pd.Series([name], dtype="str"), column if column.dtype == "str" else column.astype(object)], ignore_index=True
    )


def _beside(like: Cut, added: pd.DataFrame, *, typed: bool) -> list[pd.Series]:
    """The sheet's columns and the added ones, from its first row to the last that holds anything."""
    grid = like.grid.copy()
    used = grid.apply(
        lambda column: column.notna() & (column.astype(object) != "" if column.dtype != "str" else column != "")
    )
    width = max(like.columns[-1], grid.columns[used.any()].max())
    grid = grid.loc[: max(like.rows[-1], grid.index[used.any(axis=1)].max()), :width]
    if typed and not like.dialect.sheet:
        for column, values in zip(like.columns, _plain_values(like), strict=True):
            grid[column] = grid[column].astype(object)
            grid.loc[like.rows, column] = values
    header = dict(zip(like.columns, like.cells, strict=True))
    columns = [grid[column] if like.header_row else _under(header.get(column, ""), grid[column]) for column in grid]
    for name, values in added.items():
        placed = values.astype(object).set_axis(like.rows).reindex(grid.index)
        columns.append(placed.mask(grid.index == like.header_row, name) if like.header_row else _under(name, placed))
    return columns


def _plain_values(like: Cut) -> list[list[object]]:
    """A text file's numbers and dates as a workbook holds them. What would lose a sign or a word stays text."""
    table = like.cells
    with suppress(InputError):
        dialect = like.dialect
        table = parse_table(table, dialect, decimal=dialect.decimal, date_order=dialect.date_order).table
    found = []
    for name, typed in table.items():
        cells = like.cells[name]
        is_plain = typed.dtype.kind in "if" and as_text(cells).str.fullmatch(r" *-?[\d.,]* *")
        if typed.dtype.kind == "M":  # the 65 of a birthday is not the year 2065
            is_plain = (typed.dt.year < 2035) | as_text(cells).str.contains(r"\d{4}")
        found.append(typed.astype(object).where(typed.notna() & is_plain, cells.astype(object)).tolist())
    return found


def _decimal_mark(like: Cut) -> str:
    """The file's own. Where commas mark decimals, spreadsheets separate with semicolons."""
    if like.dialect.decimal or like.dialect.sheet:
        return like.dialect.decimal or "."
    columns = (Cells(column) for _, column in like.cells.head(2000).items())
    found: list[Numbers] = [cells.numbers() for cells in columns if guess_parser(cells).kind == "number"]
    return only(set().union(*map(proven, found))) or ("," if like.dialect.separator == ";" else ".")


def _write_csv(columns: list[pd.Series], stream: TextIO, dialect: Dialect) -> list[Message]:
    mark, texts, guarded = dialect.decimal or ".", {}, 0
    for position, column in enumerate(columns):
        if mark != "." and column.dtype == object:
            column = column.map(
                lambda value: cell_text(value).replace(".", mark) if isinstance(value, float) else value
            )
        text = as_text(column)
        # A leading apostrophe makes a spreadsheet show the cell as text.
        runs = text.str.match(f"(?:{FORMULA})") & ~text.str.fullmatch(HARMLESS)
        guarded += int(runs.sum())
        # The csv module leaves a lone "\r" unquoted, and what follows it would start a new row.
        texts[position] = text.mask(runs, "'" + text).str.replace("\r\n?", "\n", regex=True)
    separator = dialect.separator if dialect.separator not in (None, ONE_COLUMN) else ";" if mark == "," else ","
    pd.DataFrame(texts).to_csv(stream, sep=separator, header=False, index=False, lineterminator="\n")
    return [Message("files.note_guarded", count=guarded)] if guarded else []


def _write_xlsx(
    columns: list[pd.Series],
    file: Path,
    dialect: Dialect,
    header_row: int,
    before: Mapping[str, Sequence[Sequence[object]]],
) -> None:
    from xlsxwriter import Workbook

    if len(columns) > XLSX_COLUMNS or any(len(column) > XLSX_ROWS for column in columns):
        raise InputError("files.too_big_for_xlsx")
    options = {"constant_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    with file.open("wb") as stream, Workbook(stream, options) as book:
        formats = dialect.formats | TIME_FORMATS | {datetime.datetime: "yyyy-mm-dd hh:mm:ss"}
        styles: dict[object, Any] = {key: book.add_format({"num_format": code}) for key, code in formats.items()}
        styles |= {kind: book.add_format(style) for kind, style in STYLES.items()}
        for name, rows in before.items():
            sheet = _add_sheet(book, name)
            sheet.set_column(0, 0, 40)
            sheet.set_column(1, max(map(len, rows)), 13)
            _fill(sheet, rows, styles, len(rows))
        sheet = _add_sheet(book, dialect.sheet or "Sheet1")
        sheet.freeze_panes(header_row, 0)
        cells = (column.astype(object).where(column.notna(), "") for column in columns)
        _fill(sheet, zip(*cells, strict=True), styles, header_row)


def _add_sheet(book: Any, name: str) -> Any:
    """Excel allows few letters and signs in a sheet's name."""
    name = re.sub(r"[][:*?/\\]|^'|'$", " ", name[:31])
    if name.lower() in (sheet.name.lower() for sheet in book.worksheets()):
        name = f"{name[:26]} ({len(book.worksheets()) + 1})"
    return book.add_worksheet(name)


def _fill(sheet: Any, rows: Iterable[Sequence[object]], styles: Mapping[object, Any], first_data_row: int) -> None:
    """`styles` are by a value's type, or for data rows by a column's number."""
    for row, cells in enumerate(stoppable(rows)):
        for column, value in enumerate(cells):
            own = styles.get(column) if row >= first_data_row else None
            if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
                is_day = isinstance(value, datetime.datetime) and value.time() == datetime.time()
                kinds = (kind for kind in (datetime.datetime, *TIME_FORMATS) if isinstance(value, kind))
                kind = datetime.date if is_day else next(kinds)
                sheet.set_column(column, column, 12 if kind is datetime.date else 19)  # or Excel shows ####
                sheet.write_datetime(row, column, value, own or styles[kind])
            elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e15):
                sheet.write(row, column, value, own or styles.get(type(value)))
            elif text := cell_text(value):
                if len(text) > XLSX_CELL_CHARS:
                    raise InputError("files.too_big_for_xlsx")
                # `write` would look for formulas and links, and xlsxwriter takes <r>…</r> for its own rich text.
                text += " " * (text.startswith("<r>") and text.endswith("</r>"))
                sheet.write_string(row, column, text, styles.get(type(value)))
