"""Reading a table from any of the formats that people save one in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from embeddings.errors import InputError
from embeddings.files import records
from embeddings.files.columns import parse_table
from embeddings.files.decoding import read_text
from embeddings.files.delimited import read_delimited
from embeddings.files.kinds import CHAT_STAMP
from embeddings.files.layout import Cut, cut_table
from embeddings.files.names import simplified
from embeddings.files.parquet import read_parquet
from embeddings.files.parsers import Parser, check_ways
from embeddings.files.sheets import Sheet, choose_sheet
from embeddings.files.sources import TABLES, AnyPath, first_bytes, inner_name, unpacked
from embeddings.files.workbooks import read_workbook
from embeddings.messages import Message, listed

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Reading(Cut):
    table: pd.DataFrame  # the same rows and columns as `cells`: numbers, dates and stripped text


def open_table(
    path: AnyPath,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    parsers: Mapping[str, Parser] | None = None,
) -> Reading:
    """A file as a typed table, with notes on how it was read. With a model's `parsers`, it is read as that one's was.

    Sheets and rows count from 1, and `header_row=0` means that there is no header.
    """
    check_ways(decimal, date_order)
    with unpacked(path) as parts:
        cut = cut_table(read_sheet(parts, sheet, separator, encoding), Path(path).name, header_row)
    known = None
    if parsers is not None:
        alike = {simplified(name): parser for name, parser in parsers.items() if name not in cut.cells}
        known = {name: found for name in cut.cells if (found := parsers.get(name) or alike.get(simplified(name)))}
    parsed = parse_table(
        cut.cells.set_axis(cut.rows),
        cut.dialect,
        decimal=decimal,
        date_order=date_order,
        formats=cut.formats,
        known=known,
    )
    cut = replace(cut, notes=cut.notes + parsed.notes, dialect=parsed.dialect)
    return Reading(**vars(cut), table=parsed.table.reset_index(drop=True))


def read_table(path: AnyPath, **options: Any) -> pd.DataFrame:
    """The table alone; the options are those of `open_table`."""
    return open_table(path, **options).table


def read_sheet(parts: list[Path], sheet: str | int | None, separator: str | None, encoding: str | None) -> Sheet:
    """Among a zip's tables, `sheet` chooses a file."""
    parts = [part for part in parts if inner_name(part).endswith(TABLES)] or parts
    if len(parts) > 1:
        names = [part.name for part in parts]
        if sheet is None:
            raise InputError("files.which_file", names=listed(names))
        parts, sheet = [parts[choose_sheet(names, sheet)]], None
    # By content, because many systems export a CSV or a web page and call it .xls.
    start, name = first_bytes(parts[0]), parts[0].name
    if start.startswith(b"PAR1\x15"):
        return read_parquet(parts[0])
    if start.startswith(WORKBOOK_STARTS):
        return read_workbook(parts[0], sheet)
    text, encoding = read_text(parts[0], encoding)
    notes = [Message("files.note_encoding", encoding=encoding)]
    if text.startswith("```"):  # copied from a chat or a README
        text = re.sub(r"(?m)^```\w*$", "", text)
    if records.MARKUP.match(text):
        return records.read_html(text, name, sheet, notes)
    if (records.JSON.match(text) or (".json" in name.lower() and text.strip())) and not separator:
        return records.read_json(text, name, notes)
    if CHAT_STAMP.match(text) and not separator:
        return records.read_chat(text, notes)
    return read_delimited(text, name, separator, notes)
