"""Reading comments: the lines of a text file, or one column of a table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.cells import as_text
from embeddings.files.decoding import read_text
from embeddings.files.kinds import holds_table
from embeddings.files.layout import Cut, cut_table
from embeddings.files.names import CODE_NAMES, TEXT_NAME, find_column, name_words, simplified
from embeddings.files.parsers import check_ways
from embeddings.files.sheets import Dialect, Sheet
from embeddings.files.sources import AnyPath, unpacked
from embeddings.files.tables import read_sheet
from embeddings.messages import Message, listed

LINES_COLUMN = "text"
# "tipo_reclamo" and "fecha_comentario" are about the comment, and don't hold it.
ABOUT_TEXT = CODE_NAMES | {
    "tipo",
    "type",
    "estado",
    "status",
    "fecha",
    "date",
    "categoria",
    "category",
    "canal",
    "autor",
}
SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class TextReading(Cut):
    texts: list[str]  # one for each row of `cells`, with "" for a blank
    column: str

    def texts_of(self, column: str) -> list[str]:
        return as_text(self.cells[find_column(self.cells.columns, column)]).str.strip().tolist()


def open_texts(
    path: AnyPath,
    *,
    column: str | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    guess: bool = False,
) -> TextReading:
    """The comments in a file, with notes on how it was read.

    The options are those of `open_table`, though nothing is parsed as a number or a date. With `guess`, an unclear
    choice of column is made and not refused: for a caller who shows it and lets the user change it.
    """
    check_ways(decimal, date_order)
    name = Path(path).name
    with unpacked(path) as parts:
        is_table = holds_table(parts, encoding) or separator or header_row or column not in (None, "", LINES_COLUMN)
        whole = read_sheet(parts, sheet, separator, encoding) if is_table else _lines(parts, name, encoding)
    cut = cut_table(whole, name, header_row)
    if not column and header_row is None and cut.header_row and _lost_first_comment(cut.cells):
        cut = cut_table(whole, name, 0)
        cut.notes.append(Message("files.note_no_header"))
    if column or not is_table:
        column = find_column(cut.cells.columns, column or LINES_COLUMN)
    else:
        column = _text_column(cut.cells, guess)
        cut.notes.append(Message("files.note_text_column", column=column))

    limits.check("texts", len(cut.cells))
    texts = as_text(cut.cells[column]).str.strip()
    limits.check("text_chars", texts.str.len().max())
    if blanks := int((texts == "").sum()):
        cut.notes.append(Message("files.note_blank_texts", count=blanks))
    cut = replace(cut, dialect=replace(cut.dialect, decimal=decimal, date_order=date_order))
    return TextReading(**vars(cut), texts=texts.tolist(), column=column)


def read_texts(path: AnyPath, column: str | None = None, **options: Any) -> list[str]:
    """The comments alone; the options are those of `open_texts`."""
    return open_texts(path, column=column, **options).texts


def _lines(parts: list[Path], name: str, encoding: str | None) -> Sheet:
    """Of several files, each line comes with its file's name."""
    lines: list[str] = []
    names: list[str] = []
    encodings = {}
    for file in parts:
        text, found = read_text(file, encoding)
        limits.check("rows", len(lines) + text.count("\n"))
        lines += text.rstrip().split("\n")
        names += [file.name] * (len(lines) - len(names))
        encodings[found] = Message("files.note_encoding", encoding=found)
    columns = {"file": names, LINES_COLUMN: lines} if len(parts) > 1 else {LINES_COLUMN: lines}
    grid = pd.DataFrame(dict(enumerate(columns.values())), range(1, len(lines) + 1), dtype="str")
    rows = grid.index[grid.iloc[:, -1].str.strip() != ""]
    if not len(rows):
        raise InputError("files.empty", name=name)
    return Sheet(grid, Dialect(is_file=True), [*encodings.values(), Message("files.note_lines")], list(columns), rows)


def _lost_first_comment(cells: pd.DataFrame) -> bool:
    """Whether a lone column's name reads like one more comment."""
    name = cells.columns[0]
    words = len(name.split())
    is_name = words == 1 or name.endswith(("?", ":")) or (words <= 4 and TEXT_NAME.search(simplified(name)))
    return cells.shape[1] == 1 and not is_name


def _text_column(cells: pd.DataFrame, guess: bool) -> str:
    """One that is named like comments and has words, or else the one with clearly the most."""
    sample = cells.iloc[:: max(1, len(cells) // SAMPLE_ROWS)]
    # Words in distinct cells: a category has few however long its names, and a code has none.
    words = {name: as_text(sample[name]).drop_duplicates().str.count(r"[A-Za-zÀ-ÿ]{2,}[^\s]*") for name in sample}
    ranked = sorted(words, key=lambda name: -words[name].sum())
    named = [name for name in ranked if TEXT_NAME.search(simplified(name)) and not name_words(name) & ABOUT_TEXT]
    # A few short values under such a name, as in "reclamo: sí", are a category.
    best, *others = [
        name for name in named if words[name].max() > 1 and (len(words[name]) > 5 or len(sample) < 100)
    ] or ranked
    if guess or not others or words[best].sum() > 2 * words[others[0]].sum():
        return str(best)
    raise InputError("files.which_column", columns=listed(ranked))
