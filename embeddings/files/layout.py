"""Cutting the table out of a sheet: titles above, footnotes below, and empty rows and columns."""

import re
from dataclasses import dataclass

import pandas as pd

from embeddings.errors import InputError
from embeddings.files import headers
from embeddings.files.cells import SHEET_ROW, as_text, cell_text
from embeddings.files.names import CODE_NAMES, TEXT_NAME, column_names, name_words, simplified
from embeddings.files.sheets import Dialect, Sheet, check_size
from embeddings.messages import Message, listed

LOOK = 60  # rows examined at either end
FOOTNOTE = re.compile(
    r"(?:fuentes?|sources?|not[ae]s?|elaboraci[oó]n)\b[^:]{0,12}:|\(?\*+\)?\s*\w|\(\d\) |\d/ |# |©"
    r"|(?:generado|generated|exportado|exported|actualizado) (?:el|on|por|by|at)\b|\(\d+ (?:rows|filas)",
    re.IGNORECASE,
)
TOTAL = re.compile(r"(?:(?:grand|gran|suma) )?total(?:es|s| general)?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Cut:
    """The table in a file, and all that it takes to write the file again with more columns."""

    cells: pd.DataFrame  # the data rows under their column names, as typed, with "" for a blank
    rows: pd.Index  # each one's number in a spreadsheet
    notes: list[Message]  # how the file was read
    dialect: Dialect
    grid: pd.DataFrame  # the whole sheet
    columns: list[int]  # where the columns of `cells` are in it
    header_row: int | None

    @property
    def formats(self) -> dict[str, str | int]:
        return {
            name: self.dialect.formats.get(column, "") for name, column in zip(self.cells, self.columns, strict=True)
        }


def cut_table(sheet: Sheet, name: str, header_row: int | None) -> Cut:
    if sheet.names is not None and sheet.data_rows is not None:
        return _cut(sheet, name, list(sheet.names), None, sheet.data_rows, list(sheet.grid), list(sheet.notes))
    texts = sheet.grid if sheet.dialect.separator else sheet.grid.apply(as_text)
    has_text = texts.apply(lambda column: column.str.strip().str.len() > 0)
    rows = texts.index[has_text.any(axis=1)]
    if not len(rows):
        raise InputError("files.empty", name=name)
    notes = list(sheet.notes)

    header, named_in, body = _split_header(texts, rows, header_row, notes)
    if named_in and sheet.dialect.separator and _has_row_names(texts, named_in, body, sheet.dialect):
        header = ["", *header[:-1]]
        sheet.grid.loc[named_in] = header
    has_units = headers.starts_with_units(list(_stripped(texts, body[:LOOK]).values()))
    units = body[: 1 if has_units else 0]
    titles, body = rows[rows < (named_in or body.min())], body[len(units) :]
    footnotes = _footnotes(texts, body, header)
    body = body[: len(body) - len(footnotes)]
    repeats = _repeated_headers(texts, body, header)
    body = body.difference(repeats)

    in_use = has_text.loc[body].any()
    columns = [column for column in texts if header[column] or in_use[column]]
    if sheet.dialect.separator and any(header):
        _refuse_overflow(texts, has_text.loc[body], header, name)
    for key, numbers in (
        ("titles", titles),
        ("units", units),
        ("footnotes", footnotes),
        ("repeated_headers", repeats),
        ("empty_rows", pd.RangeIndex(body[0], body[-1] + 1).difference(rows) if len(body) else body),
        ("short_rows", body[texts.loc[body, columns[-1]].isna()] if len(body) else body),
    ):
        if len(numbers):
            notes.append(Message(f"files.note_{key}", count=len(numbers), rows=listed(numbers[:13].tolist())))
    cut = _cut(sheet, name, [header[column] for column in columns], named_in, body, columns, notes)
    if tuple(cut.cells) == headers.ADULT_COLUMNS and header_row is None:
        cut.cells[:] = cut.cells.apply(
            lambda column: column.map(cell_text).str.strip().str.replace(r"(?<=50K)\.$", "", regex=True)
        )
    return cut


def _cut(
    sheet: Sheet,
    name: str,
    header: list[str],
    header_row: int | None,
    body: pd.Index,
    columns: list[int],
    notes: list[Message],
) -> Cut:
    if not len(body) or not columns:
        raise InputError("files.no_rows", name=name)
    check_size(len(body), len(columns), spare_rows=0)
    names = column_names(header)
    renamed = [new for new, old in zip(names, header, strict=True) if new != column_names([old])[0] or not old]
    if any(header) and renamed:
        notes.append(Message("files.note_renamed", columns=listed(renamed)))
    cells = sheet.grid.loc[body, columns].set_axis(names, axis=1).reset_index(drop=True)
    cells = cells.fillna(dict.fromkeys(cells.select_dtypes(["str", "object"]), ""))
    return Cut(cells, body.rename(SHEET_ROW), notes, sheet.dialect, sheet.grid, columns, header_row)


def _stripped(cells: pd.DataFrame, rows: pd.Index) -> headers.Rows:
    values = cells.loc[rows].fillna("").to_numpy().tolist()
    return {int(number): [cell.strip() for cell in row] for number, row in zip(rows, values, strict=True)}


def _split_header(
    cells: pd.DataFrame, rows: pd.Index, header_row: int | None, notes: list[Message]
) -> tuple[list[str], int | None, pd.Index]:
    """The names, the first row that they are in, and the rows below."""
    unnamed = [""] * cells.shape[1]
    if header_row == headers.NO_HEADER:
        return unnamed, None, rows
    if header_row is not None:
        if header_row not in rows:
            raise InputError("files.bad_header_row", value=header_row)
        return _stripped(cells, pd.Index([header_row]))[header_row], header_row, rows[rows > header_row]

    top = _stripped(cells, rows[:LOOK])
    first = headers.first_table_row(top)
    header, below = top[first], [row for number, row in top.items() if number > first]
    if headers.is_adult(header):
        notes.append(Message("files.note_adult"))
        return [*headers.ADULT_COLUMNS, *unnamed][: len(unnamed)], None, rows[rows >= first]
    if headers.holds_values(header, below):
        notes.append(Message("files.note_no_header"))
        return unnamed, None, rows[rows >= first]
    # A band above the header is only a title, unless it tells apart columns of one name.
    is_lower = len(set(filter(None, header))) < headers.filled(header) or not header[0]
    if (
        is_lower
        and headers.filled(top.get(first - 1, [])) > 1
        and headers.is_second_header(top[first - 1], [header, *below])
    ):
        first, header, below = first - 1, top[first - 1], [header, *below]
    if first + 1 in top and not headers.starts_with_units(below) and headers.is_second_header(header, below):
        notes.append(Message("files.note_two_headers", row=first, next=first + 1))
        return headers.joined(header, below[0]), first, rows[rows > first + 1]
    return header, first, rows[rows > first]


def _has_row_names(cells: pd.DataFrame, header_row: int, body: pd.Index, dialect: Dialect) -> bool:
    """R leaves the first column out of the header, and fills it with the rows' names or numbers."""
    header, first, last = cells.loc[header_row], cells.loc[body, 0], cells.loc[body, cells.columns[-1]]
    is_short = header.isna().sum() == 1 and len(body) and last.notna().all() and (last != "").mean() > 0.5
    is_plain = is_short and not last.str.match(" [a-z]").any() and not name_words(header[0]) & (CODE_NAMES | {"n"})
    return bool(is_plain and first.is_unique and (dialect.quotes_names or first.iloc[0] == "1"))


def _footnotes(cells: pd.DataFrame, body: pd.Index, header: list[str]) -> pd.Index:
    """The closing rows that are notes or totals. A row that could be data is data."""
    rows = _stripped(cells, body[-LOOK:])
    numbers = list(rows)
    width = headers.filled(header) or headers.usual_filled(rows)
    start = len(numbers)
    while start > 1:
        row, earlier = rows[numbers[start - 1]], [rows[number] for number in numbers[: start - 1]]
        column, first = next((column, cell) for column, cell in enumerate(row) if cell)
        above = [other[column] for other in earlier if other[column] and headers.filled(other) > min(1, width - 1)]
        among_values = sum(bool(headers.VALUE.fullmatch(cell)) for cell in above) > len(above) / 2
        words = [len(cell.split()) for cell in above] or [0]
        # Anything at all can be a comment, and new rows to label have nothing else.
        is_prose = sum(words) > len(words) * (1.5 if sum(cell[0].islower() for cell in above) > len(above) / 2 else 2.5)
        among_comments = is_prose or TEXT_NAME.search(simplified(header[column])) or width == 1
        alone = headers.filled(row) == 1 or headers.filled(row) < width / 2
        is_marked = FOOTNOTE.match(first) and not headers.VALUE.fullmatch(first)
        is_note = (
            is_marked or (alone and len(first.split()) > 2 and not re.match(r"\W*\d", first))
            if among_values
            else not among_comments
            and alone
            and _has_values(earlier)
            and (is_marked or len(first.split()) > max(words) + 3)
        )
        if not (is_note or (TOTAL.fullmatch(first) and first not in above and _only_values(row[column + 1 :]))):
            break
        start -= 1
    return body[len(body) - (len(numbers) - start) :]


def _has_values(rows: list[list[str]]) -> bool:
    return any(headers.VALUE.fullmatch(cell) for row in rows for cell in row)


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
