"""Telling a table from plain text, without waiting for pandas."""

import re
from pathlib import Path

from embeddings.files.decoding import decode
from embeddings.files.sources import TABLES, AnyPath, inner_name, unpacked

# Android writes "10/03/24, 9:10 a. m. - ", and an iPhone "[10/03/24, 9:10:05] ".
CHAT_STAMP = re.compile(
    r"^\u200e?\[?(\d{1,4}[-/.]\d\d?[-/.]\d{2,4},?\s\d\d?:\d\d(?::\d\d)?(?:\s?[ap]\.?\s?m\.?)?)(?:\]\s|\s[-–]\s)",
    re.MULTILINE | re.IGNORECASE,
)


def is_table(path: AnyPath, encoding: str | None = None) -> bool:
    """By its name, or because it is a chat or a zip of either. No other .txt is, though `open_table` reads it."""
    if inner_name(path).endswith(TABLES) or not Path(path).is_file():
        return inner_name(path).endswith(TABLES)
    with unpacked(path) as parts:
        return holds_table(parts, encoding)


def holds_table(parts: list[Path], encoding: str | None) -> bool:
    if any(inner_name(part).endswith(TABLES) for part in parts):
        return True
    return len(parts) == 1 and bool(CHAT_STAMP.match(next(decode(parts[0], encoding)[1], "")))
