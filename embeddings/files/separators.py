"""Telling what separates a text's columns, or that it has only one."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from embeddings.errors import InputError

# On a tie the earlier wins: commas also turn up in prose and in numbers.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
ONE_COLUMN = "\x1f"  # a separator that no text has
ALIASES = {**SEPARATORS, "\\t": "\t", "space": " ", "none": ONE_COLUMN}
SAMPLE_CHARS = 120_000  # under the csv module's limit for one field
SAMPLE_ROWS = 300
NUMBER = re.compile(r"\s*-?\d[\d.,]*\s*")


def named_separator(option: str) -> str:
    separator = ALIASES.get(option.lower(), option)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError("files.bad_separator", value=option)
    return separator


def sample_rows(text: str, separator: str) -> list[list[str]]:
    """The first rows that hold anything."""
    reader = csv.reader(io.StringIO(text[:SAMPLE_CHARS]), delimiter=separator, skipinitialspace=False)
    rows = list(islice((row for row in reader if "".join(row).strip()), SAMPLE_ROWS))
    return rows[:-1] if len(text) > SAMPLE_CHARS and len(rows) > 1 else rows  # the last may be cut


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def find_separator(text: str) -> str:
    if declared := re.match(r'"?sep=([,;|\t])"?\n', text):  # Excel's hint
        return declared[1]
    text = re.sub(r'(?<=[,;|\t]) +"', '"', text[: SAMPLE_CHARS * 2])
    scores = {separator: _score(sample_rows(text, separator), separator) for separator in SEPARATORS.values()}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] else ONE_COLUMN


def _score(rows: list[list[str]], separator: str) -> float:
    """The share of rows that split alike, or 0 where the mark is just punctuation."""
    width = usual_width(rows)
    if width == 1:
        return 0
    alike = [number for number, row in enumerate(rows) if len(row) == width]
    share = len(alike) / len(rows)
    regular = [rows[number] for number in alike]
    if separator == "," and len(rows[0]) == 1 and all(_is_one_number(row) for row in regular):
        return 0
    spaced = [cell.startswith(" ") for row in regular for cell in row[1:] if cell]
    is_prose = separator in ",;" and sum(spaced) > len(spaced) / 2
    if is_prose and not _has_number_column(regular):
        return share if share == 1 or (share > 0.9 and len(rows[0]) == width > 2) else 0
    if len(rows[0]) > 1 and not is_prose:
        return share
    # One cell on the first line is a title only if a steady table follows.
    steady = len(alike) / (alike[-1] - alike[0] + 1)
    split = sum(len(row) > 1 for row in rows)
    is_table = len(alike) > 1 and (steady > 0.8 or split > 0.8 * len(rows))
    return share if is_table and (share > 0.5 or _has_number_column(regular)) else 0


def _is_one_number(row: list[str]) -> bool:
    return bool(re.fullmatch(r"\D{0,4}\d[\d.,]*\D{0,2}", ",".join(row)))


def _has_number_column(rows: list[list[str]]) -> bool:
    body = rows[1:]
    columns = zip(*body, strict=True)
    return any(sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > 0.8 * len(body) for cells in columns)
