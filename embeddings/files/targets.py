"""Writing a file so that a failure leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from embeddings.errors import InputError


@contextmanager
def written_aside(target: Path) -> Iterator[Path]:
    """A path beside `target`, which takes its place if the block ends well."""
    if target.is_dir():
        raise InputError("files.is_folder", name=target.name)
    draft = target.parent / f".{os.urandom(8).hex()}.part"
    try:
        if target.exists() and not target.is_file():  # such as /dev/stdout, which must not be replaced
            yield target
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise InputError("files.cannot_write", name=target.name, reason=error.strerror) from error
    finally:
        with suppress(OSError):
            draft.unlink()
