"""Finding the header among a sheet's first rows."""

import re
from collections import Counter

Rows = dict[int, list[str]]  # the rows that hold anything, stripped, by their number in the sheet

NO_HEADER = 0
VALUE = re.compile(r"(?:S/\.?|[$€£])? ?[-+]?\d[\d.,:/ T-]*[%€]?")  # a number or a date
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
    periods = all(re.fullmatch(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}", cell) for cell in cells)
    if periods:
        return any(len(cells[0]) == len(other[row.index(cells[0])]) for other in below) and len(cells) == 1
    return len(cells) == 1 or cells not in ([str(n + start) for n in range(len(cells))] for start in (0, 1))


def starts_with_units(body: list[list[str]]) -> bool:
    """Whether the first row only gives the units of the number columns, such as "(kg)"."""
    cells = {position: cell for position, cell in enumerate(body[0]) if cell} if len(body) > 2 else {}
    above_values = set(cells) <= set(_value_columns(body[1:]))
    return bool(cells) and above_values and all(UNIT.fullmatch(cell) for cell in cells.values())


def is_adult(row: list[str]) -> bool:
    return filled(row) == len(ADULT_COLUMNS) and row[0].isdigit() and row[14].rstrip(".") in ("<=50K", ">50K")


def _heads(row: list[str], below: list[list[str]], usual: int) -> bool:
    """Whether a row has a name above every column of numbers or dates."""
    names = [row[position] for position in _value_columns(below)]
    is_name = re.compile(r"(?!(?:na|n/[ad]|null|nan|none)$)[^\W\d].*", re.IGNORECASE | re.DOTALL)
    named = all(is_name.fullmatch(name) and not VALUE.fullmatch(name) for name in names)
    return bool(names) and named and filled(row) >= usual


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
