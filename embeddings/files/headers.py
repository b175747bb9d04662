"""Finding the header among a sheet's first rows."""

import re
from collections import Counter

from embeddings.files.cells import MISSING, MISSING_AMONG_NUMBERS

Rows = dict[int, list[str]]  # the rows that hold anything, stripped, by their number in the sheet

NO_HEADER = 0
VALUE = re.compile(r"(?:S/\.?|[$€£])? ?[-+]?\d[\d.,:/ T-]*[%€]?")  # a number or a date
PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}")
UNIT = re.compile(r"[(\[]\D.*[)\]]|-|%|S/\.?|[$€£]|USD|PEN|EUR|soles|años|years|[kmc]?[gml][23²³]?|°[CF]")
# The UCI Adult files come without a header.
ADULT_COLUMNS = (
    *("age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "capital-gain", "capital-loss", "hours-per-week", "native-country"),
    "income",
)


def filled(row: list[str]) -> int:
    return sum(map(bool, row))


def usual_filled(rows: Rows) -> int:
    """How many cells a row of the table fills, leaving aside one-cell titles and notes."""
    counts = Counter(count for row in rows.values() if (count := filled(row)) > 1)
    return max(counts, key=lambda count: (counts[count], count), default=1)


def first_table_row(rows: Rows) -> int:
    """The number of the first row below the titles."""
    numbers = list(rows)
    usual = usual_filled(rows)
    if usual == 1:
        return _below_titles_of_list(rows)
    for position, number in enumerate(numbers):
        row, below = rows[number], [rows[later] for later in numbers[position + 1 : position + 12]]
        if filled(row) + (not row[0] and not any(map(VALUE.fullmatch, row))) < max(2, usual * 0.6):
            continue
        # A title with commas, or a band of merged cells, is as wide as the header under it.
        stands_apart = number + 1 not in rows or filled(row) < usual
        if not (stands_apart and len(below) > 1 and _heads(below[0], below[1:], usual)):
            return number
    return numbers[0]


def holds_values(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row is data: it has a number or date wherever the rows below do."""
    cells = [row[position] for position in _value_columns(below) if row[position]]
    if not cells or not all(map(VALUE.fullmatch, cells)):
        return False
    # Years, months and 0, 1, 2... do name columns.
    periods = all(map(PERIOD.fullmatch, cells))
    if periods:
        return any(len(cells[0]) == len(other[row.index(cells[0])]) for other in below) and len(cells) == 1
    return len(cells) == 1 or cells not in ([str(n + start) for n in range(len(cells))] for start in (0, 1))


def starts_with_units(body: list[list[str]]) -> bool:
    """Whether the first row only gives the units of the number columns, such as "(kg)"."""
    cells = {position: cell for position, cell in enumerate(body[0]) if cell} if len(body) > 2 else {}
    above_values = set(cells) <= set(_value_columns(body[1:]))
    return bool(cells) and above_values and all(UNIT.fullmatch(cell) for cell in cells.values())


def is_second_header(header: list[str], body: list[list[str]]) -> bool:
    """Whether the first row goes on naming the columns, as "soles" and "unidades" do under "Ventas"."""
    if len(body) < 3 or not filled(header):
        return False
    row, values = body[0], _value_columns(body[1:])
    names = [row[position] for position in values if row[position] != header[position] and row[position]]
    if not names or not (all(map(_is_name, names)) or all(map(PERIOD.fullmatch, names))):
        return False
    # Some name of the header has to stand for two columns, or for two rows.
    first = next(position for position, cell in enumerate(header) if cell)
    across = any(row[position] and not header[position] for position in range(first, len(row)))
    down = any(above and cell in ("", above) for above, cell in zip(header, row, strict=True))
    if all(map(_is_name, names)):
        is_all_words = not any(re.search(r"\d", cell) for cell in row) and len(names) == len(values)
        return across or (len(set(names)) > 1 and is_all_words and (down or len(names) > 2))
    return across and down


def joined(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of names as one: "Ventas soles", "Ventas unidades"."""
    names, band = [], ""
    for above, below in zip(upper, lower, strict=True):
        band = above or (band if below else "")
        names.append(" ".join(dict.fromkeys(filter(None, (band, below)))))
    return names


def is_adult(row: list[str]) -> bool:
    return filled(row) == len(ADULT_COLUMNS) and row[0].isdigit() and row[14].rstrip(".") in ("<=50K", ">50K")


def _heads(row: list[str], below: list[list[str]], usual: int) -> bool:
    """Whether a row has a name above every column of numbers or dates."""
    names = [row[position] for position in _value_columns(below)]
    return bool(names) and all(map(_is_name, names)) and filled(row) >= usual


def _is_name(cell: str) -> bool:
    return cell[:1].isalpha() and cell.lower() not in MISSING + MISSING_AMONG_NUMBERS and not VALUE.fullmatch(cell)


def _value_columns(rows: list[list[str]]) -> list[int]:
    return [
        position
        for position, cells in enumerate(zip(*rows, strict=True))
        if sum(bool(VALUE.fullmatch(cell)) for cell in cells) > len(cells) / 2
    ]


def _below_titles_of_list(rows: Rows) -> int:
    """In one column, titles show only by the gap between them and a short name that starts the list."""
    numbers = list(rows)
    if len("".join(rows[numbers[0]]).split()) > 1:
        for number in numbers[1:4]:
            if number - 1 not in rows and number + 1 in rows and len("".join(rows[number]).split()) == 1:
                return number
    return numbers[0]
