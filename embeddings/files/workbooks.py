"""Excel and OpenDocument workbooks, from a sheet to cells."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.archives import ZIP_ERRORS
from embeddings.files.names import simplified
from embeddings.files.numbers import EXACT_INTEGERS
from embeddings.files.sheets import Sheet, check_size
from embeddings.files.sources import BLOCK_BYTES
from embeddings.messages import Message, listed

FILLED_XLSX_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
ODS_ROW_OR_CELL = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*|/)?>")
ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")


def read_workbook(file: Path, sheet: str | int | None) -> Sheet:
    limits.check("table_bytes", file.stat().st_size)
    try:
        if zipfile.is_zipfile(file):
            _measure(file)
        with file.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = [found for found in book.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet]
            names = [found.name for found in sheets]
            visible = [found.name for found in sheets if found.visible == SheetVisibleEnum.Visible]
            name = _fullest(book, visible or names) if sheet is None else _named(names, sheet)
            chosen = book.get_sheet_by_name(name)
            if not chosen.end:
                raise InputError("files.empty", name=file.name)
            check_size(chosen.end[0] + 1, chosen.end[1] + 1)
            values = pd.DataFrame(chosen.to_python(skip_empty_area=False), dtype=object)
    except PasswordError as error:
        raise InputError("files.password", name=file.name) from error
    except InputError:
        raise
    except (CalamineError, *ZIP_ERRORS) as error:
        raise InputError("files.damaged", name=file.name) from error

    values.index += 1
    notes = [Message("files.note_sheet", sheet=name)]
    if others := [other for other in names if other != name]:
        notes.append(Message("files.note_other_sheets", sheets=listed(others)))
    stored = values.map(lambda value: value if type(value) in (int, float) else np.nan).astype("float64")
    texts = values.map(_as_text)
    # A workbook stores a repeated text once, so it can hold far more than its size.
    limits.check("table_bytes", sum(sum(map(len, texts[column].tolist())) for column in texts))
    return Sheet(texts.astype("str"), notes, stored)


def _named(names: list[str], sheet: str | int) -> str:
    for name in sorted(names, key=lambda name: name != sheet):
        if simplified(name) == simplified(sheet):
            return name
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise InputError("files.no_sheet", sheet=sheet, sheets=listed(names))


def _fullest(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet, unless it is a cover: a few lines in front of a sheet that holds more."""
    sizes = {}
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.height > 20 and sheet.width > 1:
            return name
        sizes[name] = sheet.height * sheet.width
    if not sizes:
        raise CalamineError("no worksheets")
    return next(name for name, size in sizes.items() if size * 2 >= max(sizes.values()))


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT_INTEGERS * 1000:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _measure(file: Path) -> None:
    """Calamine fills the whole rectangle up to the farthest cell, so that is measured first."""
    with zipfile.ZipFile(file) as archive:
        limits.check("table_bytes", sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.filename == "content.xml":
                _measure_ods(_xml_blocks(archive, member))
            else:
                _measure_xlsx(_xml_blocks(archive, member))


def _xml_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as stream:
        rest = b""
        while block := stream.read(BLOCK_BYTES):
            whole, bracket, tail = (rest + block).rpartition(b"<")
            yield whole
            rest = bracket + tail


def _measure_xlsx(blocks: Iterator[bytes]) -> None:
    rows = columns = 0
    for block in blocks:
        if found := FILLED_XLSX_CELL.findall(block):
            rows = max(rows, *(int(row) for row in {row for _, row in found}))
            columns = max(columns, *(_column_number(name) for name in {name for name, _ in found}))
            check_size(rows, columns)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number


def _measure_ods(blocks: Iterator[bytes]) -> None:
    rows = column = columns = 0
    for block in blocks:
        for kind, attributes in ODS_ROW_OR_CELL.findall(block):
            repeats = int(found[1]) if (found := ODS_REPEATS.search(attributes)) else 1
            if kind == b"":
                rows = columns = 0
            elif kind == b"-row":
                rows, column = rows + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    columns = max(columns, column)
                    check_size(rows, columns)
