"""Zip files as Windows, macOS and phones make them."""

import lzma
import zipfile
import zlib
from pathlib import Path

from embeddings.errors import InputError
from embeddings.files import limits

# What zipfile raises for a damaged archive, or for one packed in a way that it does not know.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
ENCRYPTED, UTF8_NAMES = 0x1, 0x800  # bits of a member's flags


def open_zip(file: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise InputError("files.not_zip", name=file.name) from error
    limits.check("decompressed_bytes", sum(member.file_size for member in archive.infolist()))
    if any(member.flag_bits & ENCRYPTED for member in archive.infolist()):
        raise InputError("files.password", name=file.name)
    return archive


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Windows writes them in its DOS code page."""
    name = member.filename
    if not member.flag_bits & UTF8_NAMES and name == member.orig_filename:
        raw = name.encode("cp437")
        try:
            name = raw.decode("utf-8")
        except UnicodeDecodeError:
            name = raw.decode("cp850")
    return name.replace("\\", "/")
