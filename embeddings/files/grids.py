"""Reading a 6×6 picture from its 36 numbers."""

import re

import numpy as np
import pandas as pd

from embeddings.errors import InputError
from embeddings.files.decoding import read_text
from embeddings.files.numbers import Numbers, only
from embeddings.files.parsers import proven
from embeddings.files.sources import AnyPath, unpacked

SIDE = 6
SHAPES = ((SIDE, SIDE), (1, SIDE * SIDE), (SIDE * SIDE, 1))
MOST_CHARS = 50_000
# Commas are tried last, because they may be decimal marks.
SPLITTERS = (r"[;\t|]", r",?\s+", r",")


def read_grid(path: AnyPath) -> np.ndarray:
    """A (6, 6) float array from six rows, one row or one column, with or without a header or index."""
    with unpacked(path) as (file, *_):
        text, _ = read_text(file)
    if len(text) > MOST_CHARS:
        raise InputError("files.grid_too_long", name=file.name)
    # Brackets come from a printed array or list.
    lines = [line.strip() for line in re.sub(r"\]\s*,?|\[", "\n", text).split("\n")]
    counts = []
    for splitter in SPLITTERS:
        rows = _number_rows([_cells(line, splitter) for line in lines])
        counts.append(sum(map(len, rows)))
        if (grid := _without_labels(rows)) is not None:
            return grid.reshape(SIDE, SIDE)
    raise InputError("files.bad_grid", name=file.name, count=max(counts))


def _cells(line: str, splitter: str) -> list[str]:
    outside_quotes = r'(?=(?:[^"]*"[^"]*")*[^"]*$)' if '"' in line else ""
    return [cell.strip().strip('"').strip() for cell in re.split(splitter + outside_quotes, line)]


def _number_rows(rows: list[list[str]]) -> list[list[float]]:
    """The numbers of each row, leaving out titles, notes, and names that head a row or column."""
    numbers = Numbers(pd.Series([cell for row in rows for cell in row], dtype="str"))
    # No pixel is in the thousands, so 0,125 and 1,000 both have a decimal mark.
    has_comma = numbers.digits[numbers.unsure].str.contains(",").any()
    values = iter(numbers.values(only(proven(numbers)) or ("," if has_comma else ".")))
    result = []
    for row in rows:
        found = np.array([value for cell, value in zip(row, values, strict=False) if cell])
        if len(found) > 1 and np.isnan(found[0]):
            found = found[1:]
        is_title = len(found) == 1 and len(row) > 1 and len(rows) < SIDE * SIDE
        if len(found) and not is_title and not np.isnan(found).any():
            result.append(found.tolist())
    return result


def _without_labels(rows: list[list[float]]) -> np.ndarray | None:
    """The grid, once a header or an index of 0, 1, 2... is taken off; None if that leaves no grid."""
    has_header = len(rows) > 1 and _counts_up(rows[0])
    for body in (rows, rows[1:]) if has_header else (rows,):
        if len({len(row) for row in body}) == 1:
            grid = np.array(body)
            if grid.shape in SHAPES:
                return grid
            if _counts_up(grid[:, 0].tolist()) and grid[:, 1:].shape in SHAPES:
                return grid[:, 1:]
    return None


def _counts_up(values: list[float]) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
