"""From a path to bytes: archives, compression and size limits."""

import gzip
import lzma
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from embeddings.errors import InputError
from embeddings.files import limits

AnyPath = str | os.PathLike[str]

BLOCK_BYTES = 2_000_000
TABLES = (
    *(".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".pq"),
    *(".json", ".jsonl", ".ndjson", ".html", ".htm", "adult.data", "adult.test"),
)
# Their suffixes and their first bytes.
DOCUMENTS = {"RTF": ((".rtf",), (b"{\\rtf",)), "PDF": ((".pdf",), (b"%PDF-",)), "Word": ((".doc", ".docx", ".odt"), ())}
# What zipfile raises for a damaged archive, or for one packed in a way that it does not know.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
ENCRYPTED, UTF8_NAMES = 0x1, 0x800  # bits of a zip member's flags


def inner_name(path: AnyPath) -> str:
    """The lower-case name without its compression: "sales.csv" for Sales.CSV.gz."""
    return Path(path).name.lower().removesuffix(".gz").removesuffix(".xz")


def checked_file(path: AnyPath) -> Path:
    """The path, once it is known to be a readable file of an allowed size."""
    file = Path(path)
    if os.path.isdir(file):  # noqa: PTH112 - unlike Path's, this never raises on an odd name
        raise InputError("files.is_folder", name=file.name)
    if not os.access(file, os.F_OK):
        raise InputError("files.not_found", name=file.name[:100])
    if not os.access(file, os.R_OK):
        raise InputError("files.no_permission", name=file.name)
    limits.check("upload_bytes", file.stat().st_size)
    return file


def first_bytes(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(6)


def byte_blocks(file: Path, limit: str = "decompressed_bytes") -> Iterator[bytes]:
    """The decompressed content, refused as soon as it passes the named limit."""
    # By content, because browsers unpack a download and leave its name as it was.
    start, total = first_bytes(file), 0
    opener = gzip.open if start.startswith(b"\x1f\x8b") else lzma.open if start == b"\xfd7zXZ\0" else open
    try:
        with opener(file, "rb") as stream:
            while block := stream.read(BLOCK_BYTES):
                limits.check(limit, total := total + len(block))
                yield block
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError("files.damaged", name=file.name) from error


def encoding_of(sample: bytes, legacy: str = "cp1252") -> str:
    import chardet

    # Spaces follow a whole text, or an accent at its end would pass for a UTF-8 character cut in half.
    sample += b"  " * (len(sample) != BLOCK_BYTES)
    allowed = ["utf-8", "utf-8-sig", "utf-16", legacy]
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=allowed, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"


def open_zip(file: Path) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """The archive, and its files by name. macOS doesn't say that its names are UTF-8, and Windows' are DOS's."""
    try:
        with zipfile.ZipFile(file) as archive:
            names = [member.orig_filename for member in archive.infolist() if not member.flag_bits & UTF8_NAMES]
        archive = zipfile.ZipFile(file, metadata_encoding=encoding_of("\n".join(names).encode("cp437"), "cp850"))
    except ZIP_ERRORS as error:
        raise InputError("files.not_zip", name=file.name) from error
    limits.check("decompressed_bytes", sum(member.file_size for member in archive.infolist()))
    if any(member.flag_bits & ENCRYPTED for member in archive.infolist()):
        raise InputError("files.password", name=file.name)
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
    return archive, {name: member for name, member in members.items() if not name.endswith("/")}


def is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "@eaDir") for part in name.split("/"))


@contextmanager
def unpacked(path: AnyPath) -> Iterator[list[Path]]:
    """Files that can be read more than once: the one named, the texts and tables in a zip, or a copy of a pipe."""
    file = checked_file(path)
    for kind, (suffixes, starts) in DOCUMENTS.items():
        if inner_name(file).endswith(suffixes) or (file.is_file() and first_bytes(file).startswith(starts)):
            raise InputError("files.document", name=file.name, kind=kind)
    if file.is_file() and file.suffix.lower() != ".zip":
        yield [file]
        return
    with tempfile.TemporaryDirectory() as scratch:
        yield _extract(file, Path(scratch)) if file.is_file() else [_copy(file.open("rb"), Path(scratch, file.name))]


def _extract(file: Path, scratch: Path) -> list[Path]:
    archive, members = open_zip(file)
    with archive:
        names = [name for name in sorted(members) if name.lower().endswith((".txt", *TABLES)) and not is_hidden(name)]
        if not names:
            raise InputError("files.nothing_in_zip", name=file.name)
        limits.check("texts", len(names))
        try:
            return [
                _copy(archive.open(members[name]), scratch / str(number) / PurePosixPath(name).name[-100:])
                for number, name in enumerate(names)
            ]
        except ZIP_ERRORS as error:
            raise InputError("files.damaged", name=file.name) from error


def _copy(source: IO[bytes], target: Path) -> Path:
    target.parent.mkdir(exist_ok=True)
    with source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return target
