"""Measuring an .xlsx or .ods before it is opened.

Calamine fills the whole rectangle up to the farthest cell, and copies a repeated text into every cell
that has it, so a file of a few kilobytes could take all the memory there is.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.sheets import check_size
from embeddings.files.sources import BLOCK_BYTES

SMALL_SHEET = 500_000
FILLED_XLSX_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*|/)?>")
ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")


def check_workbook(file: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        limits.check("table_bytes", sum(member.file_size for member in members))
        shared = [member for member in members if member.filename.lower().endswith("sharedstrings.xml")]
        text_sizes = _text_sizes(_xml_blocks(archive, shared[0])) if shared else np.zeros(1)
        for member in members:
            if member.filename == "content.xml":
                _check_ods(_xml_blocks(archive, member))
            elif member not in shared and not member.filename.endswith("calcChain.xml"):
                check_spread(*_check_xlsx_sheet(_xml_blocks(archive, member), text_sizes), member.file_size, file.name)


def check_spread(rows: int, columns: int, size: int, name: str) -> None:
    """A cell with something in it takes several bytes, so far more cells than bytes means a stray one."""
    if rows * columns > max(SMALL_SHEET, 5 * size):
        from xlsxwriter.utility import xl_col_to_name

        raise InputError("files.stray_cell", name=name, row=rows, column=xl_col_to_name(columns - 1))


def _xml_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Blocks that never end inside a tag."""
    with archive.open(member) as stream:
        rest = b""
        while block := stream.read(BLOCK_BYTES):
            whole, bracket, tail = (rest + block).rpartition(b"<")
            yield whole
            rest = bracket + tail


def _text_sizes(blocks: Iterator[bytes]) -> np.ndarray:
    """The bytes of each shared text with its tags, and then a 0 for a text that is not there."""
    starts: list[int] = []
    offset = 0
    for block in blocks:
        starts += (offset + found.start() for found in SHARED_TEXT.finditer(block))
        limits.check("cells", len(starts))
        offset += len(block)
    return np.diff([*starts, offset, offset])


def _check_xlsx_sheet(blocks: Iterator[bytes], text_sizes: np.ndarray) -> tuple[int, int]:
    rows = columns = text_bytes = 0
    for block in blocks:
        if found := FILLED_XLSX_CELL.findall(block):
            rows = max(rows, *(int(row) for row in {row for _, row in found}))
            columns = max(columns, *(column_number(name) for name in {name for name, _ in found}))
            check_size(rows, columns)
        uses = np.array(SHARED_TEXT_USE.findall(block), dtype="int64")
        text_bytes += int(text_sizes.take(uses, mode="clip").sum())
        limits.check("table_bytes", text_bytes)
    return rows, columns


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number


def _check_ods(blocks: Iterator[bytes]) -> None:
    rows = column = columns = row_repeats = copies = text_bytes = 0
    for block in blocks:
        done = 0
        for tag in ODS_TAG.finditer(block):
            text_bytes += (tag.start() - done) * copies  # the content of the cell before this tag
            done, copies = tag.start(), 0
            kind, attributes = tag.groups(b"")
            repeats = int(found[1]) if (found := ODS_REPEATS.search(attributes)) else 1
            if kind == b"":
                rows = columns = 0
            elif kind == b"-row":
                rows, column, row_repeats = rows + repeats, 0, repeats
            else:
                column += repeats
                if b"value" in attributes:
                    columns, copies = max(columns, column), repeats * row_repeats
                    check_size(rows, columns)
        text_bytes += (len(block) - done) * copies
        limits.check("table_bytes", text_bytes)
