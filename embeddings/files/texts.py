"""Reading comments: the lines of a text file, or one column of a table."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.names import find_column, simplified
from embeddings.files.sheets import Sheet
from embeddings.files.sources import AnyPath, checked_file, is_table, read_text
from embeddings.files.tables import read_cells
from embeddings.messages import Message, listed

LINES_COLUMN = "text"
TEXT_NAME = re.compile(
    "text|coment|comment|review|resena|opinion|queja|reclam|complaint|mensaje|message|feedback|observaci"
)
SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class TextReading:
    texts: list[str]  # one for each row of `cells`, with "" for a blank
    column: str
    cells: pd.DataFrame
    notes: list[Message]


def open_texts(
    path: AnyPath,
    *,
    column: str | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    guess: bool = False,
) -> TextReading:
    """The comments in a file, with notes on how it was read.

    The options are those of `open_table`. Nothing is parsed as a number or a date, so `decimal`
    and `date_order` change nothing. With `guess`, an unclear choice of column is made and not refused:
    for a caller who shows it and lets the user change it.
    """
    file = checked_file(path)
    if is_table(file) or column or separator or header_row:
        found = read_cells(file, sheet=sheet, separator=separator, header_row=header_row)
        if not column and header_row is None and _lost_first_comment(found.cells):
            found = read_cells(file, sheet=sheet, separator=separator, header_row=0)
            found.notes.append(Message("files.note_no_header"))
        notes = list(found.notes)
        if column:
            column = find_column(found.cells.columns, column)
        else:
            column = _text_column(found.cells, guess)
            notes.append(Message("files.note_text_column", column=column))
    else:
        found = _lines(file)
        column, notes = LINES_COLUMN, found.notes

    limits.check("texts", len(found.cells))
    texts = found.cells[column].str.strip()
    limits.check("text_chars", texts.str.len().max())
    if blanks := int((texts == "").sum()):
        notes.append(Message("files.note_blank_texts", count=blanks))
    return TextReading(texts.tolist(), column, found.cells, notes)


def read_texts(path: AnyPath, column: str | None = None, **options: Any) -> list[str]:
    """The comments alone; the options are those of `open_texts`."""
    return open_texts(path, column=column, **options).texts


def _lines(file: Path) -> Sheet:
    text, encoding = read_text(file)
    lines = []
    for line in re.finditer(r"\S[^\n]*", text):
        lines.append(line[0].rstrip())
        if len(lines) % 10_000 == 0:
            limits.check("texts", len(lines))
    notes = [Message("files.note_encoding", encoding=encoding), Message("files.note_lines")]
    return Sheet(pd.DataFrame({LINES_COLUMN: lines}, dtype="str"), notes)


def _lost_first_comment(cells: pd.DataFrame) -> bool:
    """Whether a lone column's name reads like one more comment."""
    name = cells.columns[0]
    words = len(name.split())
    is_name = words == 1 or name.endswith(("?", ":")) or (words <= 4 and TEXT_NAME.search(simplified(name)))
    return cells.shape[1] == 1 and not is_name


def _text_column(cells: pd.DataFrame, guess: bool) -> str:
    if cells.shape[1] == 1:
        return str(cells.columns[0])
    sample = cells.iloc[:: max(1, len(cells) // SAMPLE_ROWS)]
    # Words in distinct cells: a category has few however long its names, and a code has none.
    words = {name: int(sample[name].drop_duplicates().str.count(r"[A-Za-zÀ-ÿ]{2,}[^\s]*").sum()) for name in sample}
    best, second, *_ = ranked = sorted(words, key=lambda name: -words[name])
    named = [name for name in ranked if TEXT_NAME.search(simplified(name)) and words[name] * 2 > words[best]]
    if len(named) == 1:
        return str(named[0])
    if guess or words[best] > 2 * words[second]:
        return str(best)
    raise InputError("files.which_column", columns=listed(ranked))
