"""From a path to bytes and text: suffixes, decompression, size limits and decoding."""

import codecs
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from embeddings.errors import InputError
from embeddings.files import limits

AnyPath = str | os.PathLike[str]

BLOCK_BYTES = 2_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
ADULT_FILES = ("adult.data", "adult.test")
ENCODINGS = {"ascii": "UTF-8", "utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


def inner_name(path: AnyPath) -> str:
    """The lower-case name without its compression: "sales.csv" for Sales.CSV.gz."""
    return Path(path).name.lower().removesuffix(".gz").removesuffix(".xz")


def is_table(path: AnyPath) -> bool:
    """Whether the name is a table's. A .txt is not, though `open_table` will read one."""
    name = inner_name(path)
    return name.endswith((".csv", ".tsv", ".tab", *WORKBOOKS, *PARQUET)) or name in ADULT_FILES


def checked_file(path: AnyPath) -> Path:
    """The path, once it is known to be a readable file of an allowed size."""
    file = Path(path)
    if os.path.isdir(file):  # noqa: PTH112 - unlike Path's, this never raises on an odd name
        raise InputError("files.is_folder", name=file.name)
    if not os.access(file, os.F_OK):
        raise InputError("files.not_found", name=file.name)
    if not os.access(file, os.R_OK):
        raise InputError("files.no_permission", name=file.name)
    limits.check("upload_bytes", file.stat().st_size)
    return file


def byte_blocks(file: Path, limit: str) -> Iterator[bytes]:
    """The decompressed content, refused as soon as it passes the named limit."""
    total = 0
    try:
        with file.open("rb") as raw:
            # By content, because browsers unpack a download and leave its name as it was.
            start = raw.peek(6)
            stream: io.BufferedIOBase = raw
            if start.startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=raw)
            elif start.startswith(b"\xfd7zXZ\0"):
                stream = lzma.LZMAFile(raw)  # noqa: SIM115 - it holds nothing open but `raw`
            else:
                limits.check(limit, file.stat().st_size)
            while block := stream.read(BLOCK_BYTES):
                total += len(block)
                limits.check(limit, total)
                yield block
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError("files.damaged", name=file.name) from error


def read_text(path: AnyPath) -> tuple[str, str]:
    """A whole file's text with "\\n" line endings, and the name of its encoding."""
    file = checked_file(path)
    if file.is_file():  # a pipe can be read only once
        _measure(file)
    data = b"".join(byte_blocks(file, "table_bytes"))
    encoding = _encoding(data, file.name)
    text = data.decode(encoding).removeprefix("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        raise InputError("files.not_text", name=file.name)
    if "\r" in text:
        # "\r\r\n" is what Python's csv module writes on Windows unless told otherwise.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError("files.empty", name=file.name)
    return text, ENCODINGS[encoding]


def stream_text(path: AnyPath) -> Iterator[str]:
    """A plain, .gz or .xz text of any size, as blocks of about 2 MB of whole lines ending in "\\n".

    A line longer than a block is broken at a space, so that memory stays level.
    """
    for block in text_blocks(path):
        yield block if block.endswith("\n") else block + "\n"


def text_blocks(path: AnyPath) -> Iterator[str]:
    """Blocks that join up to the whole text, each cut after a line or else after a word."""
    rest = ""
    for text in _decoded_blocks(checked_file(path)):
        text = rest + text
        cut = text.rfind("\n") + 1
        if not cut and len(text) > BLOCK_BYTES:
            cut = text.rfind(" ") + 1 or len(text)
        if cut:
            yield text[:cut]
        rest = text[cut:]
    if rest:
        yield rest


def _measure(file: Path) -> None:
    """A first pass that keeps nothing, so that a bomb is refused before it takes any memory."""
    for _ in byte_blocks(file, "table_bytes"):
        pass


def _decoded_blocks(file: Path) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    try:
        for block in byte_blocks(file, "decompressed_bytes"):
            # Plain ASCII says nothing about the encoding, so the choice waits for the first accent.
            if decoder is None and not block.isascii():
                encoding = _encoding(_whole_characters(block), file.name)
                decoder = codecs.getincrementaldecoder("utf_8_sig" if encoding == "utf_8" else encoding)()
            text = decoder.decode(block) if decoder else block.decode("ascii")
            if "\0" in text:
                raise InputError("files.not_text", name=file.name)
            yield newlines.decode(text)
        yield newlines.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    except UnicodeError as error:
        raise InputError("files.not_text", name=file.name) from error


def _whole_characters(block: bytes) -> bytes:
    """The block without a character cut in half at its end, in UTF-8 and UTF-16 alike."""
    if len(block) < BLOCK_BYTES:
        return block
    ends = (end for end in range(len(block) - 2, 0, -2) if block[end : end + 2].isascii())
    whole = block[: next(ends, len(block))]
    return block if whole.isascii() else whole


def _encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The usual threshold takes a short comment full of "¿¿??" for noise.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError("files.not_text", name=name)
    return match.encoding
