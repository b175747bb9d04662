"""Writing a file or a folder so that a failure leaves the earlier one whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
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


@contextmanager
def folder_written_aside(target: Path, names: Sequence[str]) -> Iterator[Path]:
    """An empty folder, whose files take the place of those `names` in `target` if the block ends well."""
    target = target.resolve()
    for name in names:
        if (target / name).is_dir():
            raise InputError("files.is_folder", name=name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        found = {entry.name for entry in target.iterdir()} if target.exists() else set()
        # The user's own files have to stay where they are, and so does the folder that their shell is in.
        stays = bool(found - {*names, ".DS_Store", "Thumbs.db"}) or target == Path.cwd()
        with tempfile.TemporaryDirectory(dir=target if stays else target.parent, prefix=f".{target.name}.") as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            yield draft
            if stays:
                _move_in(draft, target, names)
            else:
                _swap_in(draft, target)
    except OSError as error:
        raise InputError("files.cannot_write", name=target.name, reason=error.strerror) from error


def set_aside(target: Path) -> Path:
    """A folder cannot be renamed over another. If we are killed between the two renames, the earlier one is here."""
    return target.with_name(f".{target.name}.previous")


def _move_in(folder: Path, target: Path, names: Sequence[str]) -> None:
    for name in names:
        if (folder / name).exists():
            (folder / name).replace(target / name)
        else:
            (target / name).unlink(missing_ok=True)


def _swap_in(folder: Path, target: Path) -> None:
    previous = set_aside(target)
    if target.exists():
        shutil.rmtree(previous, ignore_errors=True)
        target.rename(previous)
    folder.rename(target)
    shutil.rmtree(previous, ignore_errors=True)
