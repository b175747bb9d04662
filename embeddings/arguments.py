"""What people pass where a list belongs. A string is never taken letter by letter, nor a DataFrame by its names."""

import os
from collections.abc import Iterable
from typing import Any

from embeddings.errors import InputError
from embeddings.messages import listed


def each(given: Any) -> Iterable[Any]:
    """One text or path is a list of one, and so is anything else that is no list. A DataFrame is its only column."""
    if hasattr(given, "columns") and hasattr(given, "iloc"):
        if given.shape[1] != 1:
            raise InputError("core.one_column", columns=listed(list(given.columns)))
        return given.iloc[:, 0]
    return [given] if isinstance(given, str | bytes | os.PathLike) or not isinstance(given, Iterable) else given


def text_of(cell: object) -> str:
    """With "" for None, NaN, `pd.NA` and `pd.NaT`."""
    return cell if isinstance(cell, str) else "" if str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell)


def names_file(value: object) -> bool:
    """Whether a path was given for texts: a `Path`, or a string that is one word with a file's ending."""
    if isinstance(value, str):
        suffix = value.rpartition(".")[2].lower()
        return os.path.isfile(value) or ("." in value and " " not in value and suffix in ("txt", "csv", "xlsx", "tsv"))  # noqa: PTH113
    return isinstance(value, os.PathLike)
