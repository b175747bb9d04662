"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

from embeddings.errors import InputError
from embeddings.files import sources
from embeddings.files.sources import AnyPath, byte_blocks

# Accented letters, quotes and emoji in UTF-8, as Windows-1252 shows them.
GARBLED = re.compile("[ÂÃ][\xa0-\xbf‰“š‘]|â€|ðŸ")
UNDECODED = re.compile("[\udc80-\udcff]")


def read_text(file: Path, encoding: str | None = None) -> tuple[str, str]:
    """A whole file's text with "\\n" line endings, and the name of its encoding."""
    # A first pass keeps nothing, so that a bomb is refused before it takes any memory.
    sum(map(len, byte_blocks(file, "table_bytes")))
    name, blocks = decode(file, encoding)
    return "".join(blocks).removesuffix("\x1a"), name.upper().removesuffix("-SIG").replace("WINDOWS", "Windows")


def stream_text(path: AnyPath, encoding: str | None = None) -> Iterator[str]:
    """A plain, .gz, .xz or zipped text of any size, as blocks of about 2 MB of whole lines ending in "\\n".

    A line longer than a block is broken at a space, so that memory stays level.
    """
    with sources.unpacked(path) as parts:
        for file in parts:
            rest = ""
            for block in decode(file, encoding)[1]:
                text = rest + block
                cut = text.rfind("\n") + 1 or (len(text) > sources.BLOCK_BYTES and (text.rfind(" ") + 1 or len(text)))
                if cut:
                    yield text[:cut].removesuffix("\n") + "\n"
                rest = text[cut:]
            if rest:
                yield rest + "\n"


def decode(file: Path, encoding: str | None) -> tuple[str, Iterator[str]]:
    """The encoding, and the text in blocks. Plain ASCII says nothing, so the first block with an accent decides."""
    name = encoding or sources.encoding_of(next((block for block in byte_blocks(file) if not block.isascii()), b""))
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise InputError("files.bad_encoding", value=name[:40]) from error
    return name, _checked(file, name, may_be_garbled=name == "Windows-1252" and not encoding)


def _checked(file: Path, encoding: str, *, may_be_garbled: bool) -> Iterator[str]:
    newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    try:
        for block in codecs.iterdecode(byte_blocks(file), encoding, "surrogateescape"):
            # "\r\r\n" is what Python's csv module writes on Windows unless told otherwise.
            text = newlines.decode(block.replace("\r\r\n", "\n").removeprefix("\ufeff"))
            if "\0" in text:
                raise InputError("files.not_text", name=file.name)
            if not text.isascii() and (found := UNDECODED.search(text) or (may_be_garbled and GARBLED.search(text))):
                line += max(text.count("\n", 0, found.start()), _lines_of_utf8(text) if may_be_garbled else 0)
                raise InputError("files.mixed_encodings", name=file.name, line=line)
            line += text.count("\n")
            yield text
    except UnicodeError as error:
        raise InputError("files.not_text", name=file.name) from error


def _lines_of_utf8(garbled: str) -> int:
    """How many lines come before the first that is not UTF-8, which is the odd one if the file began so."""
    text = garbled.encode("cp1252", "surrogateescape").decode("utf-8", "surrogateescape")
    return UNDECODED.split(text, maxsplit=1)[0].count("\n")
