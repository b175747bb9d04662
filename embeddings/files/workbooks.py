"""Excel and OpenDocument workbooks, from a sheet to cells."""

import re
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.sheets import Dialect, Sheet, check_size, choose_sheet
from embeddings.files.sources import BLOCK_BYTES, ZIP_ERRORS
from embeddings.files.workbook_sizes import check_spread, check_workbook, column_number
from embeddings.messages import Message, listed

NUMBER_CELL = re.compile(rb"""<(?:\w+:)?c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="n")?>""")


def read_workbook(file: Path, sheet: str | int | None) -> Sheet:
    limits.check("table_bytes", file.stat().st_size)
    try:
        if is_zip := zipfile.is_zipfile(file):
            check_workbook(file)
        with file.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = [found for found in book.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet]
            names = [found.name for found in sheets]
            visible = [found.name for found in sheets if found.visible == SheetVisibleEnum.Visible]
            name = _fullest(book, visible or names) if sheet is None else names[choose_sheet(names, sheet)]
            knows_merges = not (is_zip and zipfile.Path(file, "content.xml").exists())  # not in an .ods
            chosen = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
            if not chosen.end:
                raise InputError("files.empty", name=file.name)
            size = chosen.end[0] + 1, chosen.end[1] + 1
            check_size(*size)
            # A zip of cells is up to twenty times smaller than they are.
            check_spread(*size, file.stat().st_size * (20 if is_zip else 1), file.name)
            grid = pd.DataFrame(chosen.to_python(skip_empty_area=False, preserve_errors=True), dtype=object)
        grid = grid.map(lambda value: value.value if isinstance(value, CellError) else value).astype(object)
        formats = _number_formats(file, name) if is_zip else {}
    except PasswordError as error:
        raise InputError("files.password", name=file.name) from error
    except InputError:
        raise
    except (CalamineError, ElementTree.ParseError, LookupError, *ZIP_ERRORS) as error:
        raise InputError("files.damaged", name=file.name) from error

    # A cell merged downwards holds for each of its rows. One merged across is a title, or a band over a header.
    for (top, left), (bottom, _) in chosen.merged_cell_ranges if knows_merges else ():
        if top < len(grid) and left < grid.shape[1]:
            grid.iloc[top : bottom + 1, left] = grid.iat[top, left]
    for column, code in formats.items():
        if re.fullmatch("00+", str(code)) and column in grid:  # how a spreadsheet keeps a code's zeros
            grid[column] = [_padded(value, len(str(code))) for value in grid[column]]
    grid.index += 1
    notes = [Message("files.note_sheet", sheet=name)]
    if others := [other for other in names if other != name]:
        notes.append(Message("files.note_other_sheets", sheets=listed(others)))
    return Sheet(grid, Dialect(is_file=True, sheet=name, formats=formats), notes)


def _padded(value: object, digits: int) -> object:
    return f"{value:0{digits}.0f}" if type(value) in (int, float) and value % 1 == 0 else value  # type: ignore[operator]


def _number_formats(file: Path, sheet: str) -> dict[int, str | int]:
    """The commonest format of each column's first numbers in an .xlsx: its code, or Excel's number for a built-in one.

    Calamine reads no formats, and openpyxl would read every text of the workbook again."""
    with zipfile.ZipFile(file) as archive:
        if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
            return {}

        def find(part: str, path: str) -> list[dict[str, str]]:
            return [found.attrib for found in ElementTree.fromstring(archive.read(f"xl/{part}")).iterfind(path)]

        (listing,) = (each for each in find("workbook.xml", ".//{*}sheet") if each["name"] == sheet)
        link = next(value for key, value in listing.items() if key.endswith("}id"))
        (part,) = (each["Target"] for each in find("_rels/workbook.xml.rels", "*") if each["Id"] == link)
        codes = {each["numFmtId"]: each["formatCode"] for each in find("styles.xml", "{*}numFmts/*")}
        styles = [each.get("numFmtId", "0") for each in find("styles.xml", "{*}cellXfs/*")] or ["0"]
        with archive.open(part[1:] if part.startswith("/") else f"xl/{part}") as stream:
            uses = Counter(
                (name, styles[int(style or 0)]) for name, style in NUMBER_CELL.findall(stream.read(BLOCK_BYTES))
            )
    commonest = {column_number(name) - 1: number for (name, number), _ in reversed(uses.most_common())}
    return {column: codes.get(number, int(number)) for column, number in commonest.items() if number != "0"}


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
