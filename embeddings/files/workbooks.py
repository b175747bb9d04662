"""Excel and OpenDocument workbooks, from a sheet to cells."""

import datetime
import zipfile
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
from embeddings.files.workbook_sizes import check_workbook
from embeddings.messages import Message, listed


def read_workbook(file: Path, sheet: str | int | None) -> Sheet:
    limits.check("table_bytes", file.stat().st_size)
    try:
        if zipfile.is_zipfile(file):
            check_workbook(file)
        with (
            file.open("rb") as stream,
            CalamineWorkbook.from_filelike(stream) as book,
        ):
            sheets = [found for found in book.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet]
            names = [found.name for found in sheets]
            visible = [found.name for found in sheets if found.visible == SheetVisibleEnum.Visible]
            name = _fullest(book, visible or names) if sheet is None else _named(names, sheet)
            chosen = book.get_sheet_by_name(name, load_merged_cells=False)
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
    return Sheet(values.map(_as_text).astype("str"), notes, stored)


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
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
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
