"""Cutting the table out of a sheet: titles above, footnotes below, and empty rows and columns."""

import re

import pandas as pd

from embeddings.errors import InputError
from embeddings.files import headers
from embeddings.files.names import column_names
from embeddings.files.sheets import Sheet, check_size
from embeddings.messages import Message, listed

LOOK = 60  # rows examined at either end
FOOTNOTE = re.compile(
    r"(?:fuentes?|sources?|not[ae]s?|elaboraci[oó]n)\b[^:]{0,12}:|\(?\*+\)?\s*\w|\(\d\) |\d/ |# |©"
    r"|(?:generado|generated|exportado|exported|actualizado) (?:el|on|por|by|at)\b|\(\d+ (?:rows|filas)",
    re.IGNORECASE,
)
TOTAL = re.compile(r"(?:(?:grand|gran|suma) )?total(?:es|s| general)?:?", re.IGNORECASE)


def cut_table(sheet: Sheet, name: str, header_row: int | None) -> Sheet:
    """The data rows under their column names."""
    has_text = sheet.cells.apply(lambda column: column.str.strip().str.len() > 0)
    rows = sheet.cells.index[has_text.any(axis=1)]
    if not len(rows):
        raise InputError("files.empty", name=name)
    notes = list(sheet.notes)

    header, body, titles = _split_header(sheet.cells, rows, header_row, notes)
    has_units = headers.starts_with_units(list(_stripped(sheet.cells, body[:LOOK]).values()))
    units = body[: 1 if has_units else 0]
    body = body[len(units) :]
    footnotes = _footnotes(sheet.cells, body, header)
    body = body[: len(body) - len(footnotes)]
    repeats = _repeated_headers(sheet.cells, body, header)
    body = body.difference(repeats)
    if not len(body):
        raise InputError("files.no_rows", name=name)

    in_use = has_text.loc[body].any()
    columns = [column for column in sheet.cells if header[column] or in_use[column]]
    check_size(len(body), len(columns), spare_rows=0)
    if sheet.separator and any(header):
        _refuse_overflow(sheet.cells, has_text.loc[body], header, name)
    gaps = pd.RangeIndex(body[0], body[-1] + 1).difference(rows)
    cells = sheet.cells.loc[body, columns]
    short = body[cells[columns[-1]].isna()]

    for key, numbers in (
        ("titles", titles),
        ("units", units),
        ("footnotes", footnotes),
        ("repeated_headers", repeats),
        ("empty_rows", gaps),
        ("short_rows", short),
    ):
        if len(numbers):
            shown = listed([str(number) for number in numbers[:13]])
            notes.append(Message(f"files.note_{key}", count=len(numbers), rows=shown))
    names = column_names(header[column] for column in columns)
    renamed = [new for new, column in zip(names, columns, strict=True) if new != column_names([header[column]])[0]]
    if any(header) and renamed:
        notes.append(Message("files.note_renamed", columns=listed(renamed)))

    cells = cells.fillna("").set_axis(names, axis=1).reset_index(drop=True)
    if tuple(names) == headers.ADULT_COLUMNS and header_row is None:
        cells = cells.apply(lambda column: column.str.strip())
        cells["income"] = cells["income"].str.removesuffix(".")
    stored = sheet.stored
    if not stored.empty:
        stored = stored.loc[body, columns].set_axis(names, axis=1)
    return Sheet(cells, notes, stored, sheet.separator)


def _stripped(cells: pd.DataFrame, rows: pd.Index) -> headers.Rows:
    values = cells.loc[rows].fillna("").to_numpy().tolist()
    return {int(number): [cell.strip() for cell in row] for number, row in zip(rows, values, strict=True)}


def _split_header(
    cells: pd.DataFrame, rows: pd.Index, header_row: int | None, notes: list[Message]
) -> tuple[list[str], pd.Index, pd.Index]:
    """The header's cells, the rows below it and the rows above it."""
    unnamed = [""] * cells.shape[1]
    if header_row == headers.NO_HEADER:
        return unnamed, rows, rows[:0]
    if header_row is not None:
        if header_row not in rows:
            raise InputError("files.bad_header_row", value=header_row)
        header = _stripped(cells, pd.Index([header_row]))[header_row]
        return header, rows[rows > header_row], rows[rows < header_row]

    top = _stripped(cells, rows[:LOOK])
    first = headers.first_table_row(top)
    titles = rows[rows < first]
    if headers.is_adult(top[first]):
        notes.append(Message("files.note_adult"))
        return [*headers.ADULT_COLUMNS, *unnamed][: len(unnamed)], rows[rows >= first], titles
    if headers.holds_values(top[first], [row for number, row in top.items() if number > first]):
        notes.append(Message("files.note_no_header"))
        return unnamed, rows[rows >= first], titles
    return top[first], rows[rows > first], titles


def _footnotes(cells: pd.DataFrame, body: pd.Index, header: list[str]) -> pd.Index:
    """The closing rows that are notes or totals. A last row that is merely incomplete is data."""
    rows = _stripped(cells, body[-LOOK:])
    numbers = list(rows)
    width = headers.filled(header) or headers.usual_filled(rows)
    double_spaced = sum(number - 1 not in rows for number in numbers[1:]) > max(2, len(numbers) / 2)
    start = len(numbers)
    for position in range(len(numbers) - 1, 0, -1):
        number, row = numbers[position], rows[numbers[position]]
        column, first = next((column, cell) for column, cell in enumerate(row) if cell)
        above = [rows[earlier][column] for earlier in numbers[:position]]
        after_gap = number - 1 not in rows and not double_spaced
        among_values = sum(bool(headers.VALUE.fullmatch(cell)) for cell in above) > len(above) / 2
        misfit = among_values and len(first.split()) > 2 and not headers.VALUE.fullmatch(first)
        alone = width > 1 and headers.filled(row) == 1
        is_marked = FOOTNOTE.match(first) and (alone or after_gap or misfit or headers.filled(row) < width / 2)
        is_total = TOTAL.fullmatch(first) and first not in above and _only_values(row[column + 1 :])
        is_remark = alone and (misfit or (after_gap and not among_values and " " in first))
        if is_marked or is_total or is_remark:
            start = position
        elif not (alone or FOOTNOTE.match(first)):
            break
    return body[len(body) - (len(numbers) - start) :]


def _only_values(row: list[str]) -> bool:
    return any(row) and all(headers.VALUE.fullmatch(cell) for cell in row if cell)


def _repeated_headers(cells: pd.DataFrame, body: pd.Index, header: list[str]) -> pd.Index:
    """Files pasted one after another keep their headers."""
    if headers.filled(header) < 2:
        return body[:0]
    for column, name in enumerate(header):
        if name and len(body):
            body = body[cells.loc[body, column].str.strip().str.removeprefix("\ufeff") == name]
    return body


def _refuse_overflow(cells: pd.DataFrame, has_text: pd.DataFrame, header: list[str], name: str) -> None:
    """A few rows that run past the header have an unquoted separator, and their cells are shifted."""
    width = max(column for column, cell in enumerate(header) if cell) + 1
    overflows = has_text.iloc[:, width:].any(axis=1)
    if not overflows.any():
        return
    # Where nearly every line reaches that far it is a column without a name, unless it continues a sentence.
    extra = cells.loc[has_text.index, width]
    if extra.notna().mean() < 0.9 or extra.str.match(" [a-z]").mean() > 0.5:
        raise InputError("files.row_overflows", name=name, row=int(overflows.idxmax()), columns=width)
