"""CSV and its relatives, from text to cells."""

import csv
import re
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.separators import (
    ONE_COLUMN,
    SEPARATORS,
    find_separator,
    named_separator,
    sample_rows,
    usual_width,
)
from embeddings.files.sheets import Dialect, Sheet, check_size
from embeddings.messages import Message

QUOTED = r'"(?:[^"]++|"")*+"'
# Arrow parses a block at a time, and a row must fit in one.
BLOCK_BYTES = 4_000_000


def read_delimited(text: str, name: str, separator: str | None, notes: list[Message]) -> Sheet:
    if not re.search(r"[^\s,;]", text):
        raise InputError("files.empty", name=name)
    separator = named_separator(separator) if separator else find_separator(text)
    try:
        grid = _split(_mend_quotes(text, separator), separator)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError("files.row_too_long", name=name) from error
    if text.lstrip('"').startswith("sep="):  # a hint that Excel does not show
        grid = grid[1:].set_axis(grid.index[1:] - 1)
    dialect = Dialect(is_file=True, separator=separator, quotes_names=bool(re.match('".*\n"', text)))
    return Sheet(grid, dialect, [*notes, _separator_note(separator)])


def _separator_note(separator: str) -> Message:
    if separator == ONE_COLUMN:
        return Message("files.note_one_column")
    names = {mark: Message(f"files.{name}") for name, mark in SEPARATORS.items()}
    return Message("files.note_separator", separator=names.get(separator, f"“{separator}”"))


def _mend_quotes(text: str, separator: str) -> str:
    """Proper CSV, in which a stray quote is part of its cell rather than swallowing the next rows."""
    if '"' not in text:
        return text
    ends = re.escape(separator) + r"\n"
    proper = re.compile(rf'(?:[^"]++|(?<![^{ends}]){QUOTED}(?![^{ends}]))*+')
    # Spaces around the quotes, or the ="007" that keeps zeros in Excel.
    padded = re.compile(rf" *=?({QUOTED}) *(?![^{ends}])")
    literal = re.compile(rf"[^{ends}]*")
    pieces, done = [], 0
    while (stray := _end(proper, text, done)) < len(text):
        start = max(done, text.rfind(separator, done, stray) + 1, text.rfind("\n", done, stray) + 1)
        pieces.append(text[done:start])
        if match := padded.match(text, start):
            pieces.append(match[1])
            done = match.end()
        else:
            done = _end(literal, text, stray)
            pieces.append('"' + text[start:done].replace('"', '""') + '"')
    return "".join([*pieces, text[done:]])


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    assert match, "the pattern also matches nothing"
    return match.end()


def _split(text: str, separator: str) -> pd.DataFrame:
    """Arrow splits the rows of the usual width, and hands back the few others."""
    width = usual_width(sample_rows(text, separator))
    limits.check("columns", width)
    names = [str(position) for position in range(width)]
    odd: dict[int, str] = {}
    most_rows = limits.current().rows

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip" if len(odd) <= most_rows else "error"

    data = text.encode()
    batches, rows = [], 0
    try:
        reader = arrow_csv.open_csv(
            pa.BufferReader(data if data.endswith(b"\n") else data + b"\n"),
            # Rows are numbered only without threads.
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
        for batch in reader:
            batches.append(batch)
            rows += batch.num_rows
            check_size(rows + len(odd), width)
    finally:
        limits.check("rows", len(odd))

    cells = pa.Table.from_batches(batches, reader.schema).to_pandas().set_axis(range(width), axis=1)
    numbers = np.arange(1, rows + len(odd) + 1)
    cells.index = np.delete(numbers, np.array(list(odd), dtype=int) - 1)
    if not odd:
        return cells
    odd_rows = []
    for row in csv.reader(odd.values(), delimiter=separator):
        odd_rows.append(row)
        if len(row) > width:
            width = len(row)
            check_size(len(numbers), width)
    padded = pd.DataFrame(dict(enumerate(zip_longest(*odd_rows))), index=list(odd), dtype="str")
    return pd.concat([cells, padded]).sort_index()
