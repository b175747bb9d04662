"""Texts that are tables of another shape: JSON, a web page's table, and a WhatsApp chat."""

import json
import re
from typing import Any

import pandas as pd

from embeddings.errors import InputError
from embeddings.files.cells import cell_text
from embeddings.files.kinds import CHAT_STAMP
from embeddings.files.sheets import Dialect, Sheet, check_size, choose_sheet, named_sheet
from embeddings.messages import Message

JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*(?:"|\[\s*")')
MARKUP = re.compile(r"\s*<(?:!doctype|html|\?xml|table|meta|head|body|style|div|!--)", re.IGNORECASE)
# What stands for an attachment or a deleted message. An iPhone starts all its own words with U+200E.
NOT_WRITTEN = re.compile(
    r"\u200e|<[^<>\n]+>$|null$|\S+\.\w{3,4} \((?:archivo adjunto|file attached)\)$"
    r"|(?:se eliminó este mensaje|eliminaste este mensaje|this message was deleted|you deleted this message)\.?$",
    re.IGNORECASE,
)
MOST_SPANNED = 1000


def read_json(text: str, name: str, notes: list[Message]) -> Sheet:
    """A list of records, alone or under one key; a record on each line; or a list for each column."""
    decoder, documents, end = json.JSONDecoder(), [], 0
    try:
        while start := re.compile(r"[^\s,]").search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
        records = [_flat(record) for record in (documents if len(documents) > 1 else _records(documents[0]))]
    except (ValueError, TypeError, AttributeError, IndexError, RecursionError) as error:
        raise InputError("files.bad_json", name=name, line=getattr(error, "lineno", 1)) from error
    check_size(len(records), len({key for record in records for key in record}), spare_rows=0)
    return named_sheet(pd.DataFrame(records, dtype=object), notes)


def _records(document: Any) -> list[Any]:
    if isinstance(document, list):
        is_grid = all(isinstance(row, list) for row in document)
        return [dict(zip(map(str, document[0]), row, strict=True)) for row in document[1:]] if is_grid else document
    if {"columns", "data"} <= set(document):
        return _records([document["columns"], *document["data"]])
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if lists:
        return max(lists, key=len)
    if all(isinstance(value, list | dict) for value in document.values()):
        return pd.DataFrame(document, dtype=object).to_dict("records")
    return [document]


def _flat(value: Any, prefix: str = "") -> dict[str, Any]:
    if not isinstance(value, dict):
        return {prefix[:-1] or "text": cell_text(value) if isinstance(value, list | bool) else value}
    return {name: cell for key, inner in value.items() for name, cell in _flat(inner, f"{prefix}{key}.").items()}


def read_html(text: str, name: str, sheet: str | int | None, notes: list[Message]) -> Sheet:
    """The largest table, or the one that `sheet` numbers. Many systems export a page and call it .xls."""
    from lxml import html

    page = html.document_fromstring(b"<html>" + text.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    tables = [table.xpath("tr | */tr") for table in page.iter("table")]
    if not any(tables):
        raise InputError("files.not_table", name=name)
    numbers = [str(number + 1) for number in range(len(tables))]
    grid: dict[int, dict[int, str]] = {}
    for line_break in page.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    for number, row in enumerate(max(tables, key=len) if sheet is None else tables[choose_sheet(numbers, sheet)], 1):
        column, cells = 0, grid.setdefault(number, {})
        for cell in row.iterchildren("td", "th"):
            while column in cells:
                column += 1
            down, across = (_span(cell.get(side, "")) for side in ("rowspan", "colspan"))
            check_size(number + down, column + across)
            for below in range(down):
                grid.setdefault(number + below, {})[column] = " ".join(cell.text_content().split())
            column += across
    table = pd.DataFrame(list(grid.values()), list(grid), dtype="str")
    table = table.reindex(columns=range(max(table.columns, default=0) + 1)).astype("str").fillna("").sort_index()
    return Sheet(table, Dialect(is_file=True), notes)


def _span(text: str) -> int:
    return min(int(text[:9]), MOST_SPANNED) or 1 if text.isdecimal() else 1


def read_chat(text: str, notes: list[Message]) -> Sheet:
    """WhatsApp's own notices and its stand-ins for attachments stay in the sheet, and are not data."""
    _, *parts = CHAT_STAMP.split(text)
    rows = []
    for date, message in zip(parts[::2], parts[1::2], strict=True):
        sender, colon, said = message.replace(":\u00a0", ": ").strip().partition(": ")
        rows.append((" ".join(date.split()), *((sender, said) if colon else ("", sender))))
    is_data = [bool(sender) and not NOT_WRITTEN.match(said) for _, sender, said in rows]
    note = Message("files.note_chat", count=is_data.count(False))
    return named_sheet(pd.DataFrame(rows, columns=["date", "sender", "text"], dtype="str"), [*notes, note], is_data)
