"""Vectors in the text formats of other tools: word2vec, GloVe, fastText and the Embedding Projector."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from embeddings.cancelling import stoppable
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.decoding import stream_text
from embeddings.files.names import distinct
from embeddings.files.sources import AnyPath, checked_file, inner_name
from embeddings.files.targets import folder_written_aside, written_aside

FORMATS = ("word2vec", "projector", "csv")
BINARY_SUFFIXES = (".bin", ".model", ".kv", ".npy", ".npz", ".ftz", ".safetensors")


def write_vectors(
    labels: Sequence[str],
    matrix: np.ndarray,
    path: AnyPath,
    format: str,
    counts: Sequence[int] | np.ndarray | None = None,
) -> list[Path]:
    """Write one vector for each label, and return the files. For "projector", `path` is a folder."""
    if format not in FORMATS:
        raise InputError("files.bad_vector_format", value=format, formats=", ".join(FORMATS))
    matrix = np.asarray(matrix, dtype="float32")
    assert matrix.ndim == 2 and len(labels) == len(matrix), "one row for each label"
    target = Path(path)
    if target.suffix.lower() == ".zip":
        raise InputError("files.bad_export", name=target.name)
    if format == "projector":
        return _write_projector(labels, matrix, target, counts)
    if format == "csv":
        _write_csv(labels, matrix, target, counts)
    else:
        _write_word2vec(labels, matrix, target)
    return [target]


def read_vectors(path: AnyPath) -> tuple[list[str], np.ndarray]:
    """The labels and float32 matrix of a word2vec, GloVe or fastText text file, plain or compressed."""
    name = Path(path).name
    if inner_name(checked_file(path)).endswith(BINARY_SUFFIXES):
        raise InputError("files.binary_vectors", name=name)
    labels: list[str] = []
    blocks = []
    stated, dims = None, 0
    for lines in stoppable(_numbered_lines(path)):
        if not dims:
            stated, dims = _shape(lines, name)
            lines = lines if stated is None else lines[1:]
        if lines:
            block_labels, block = _parse(lines, dims, name)
            labels += block_labels
            blocks.append(block)
            limits.check("rows", len(labels))
            limits.check("model_bytes", len(labels) * dims * block.itemsize)
    if not labels:
        raise InputError("files.empty", name=name)
    if stated is not None and stated != len(labels):
        raise InputError("files.vector_count", name=name, stated=stated, found=len(labels))
    return labels, np.concatenate(blocks)


def _rows_as_text(matrix: np.ndarray, separator: str) -> Iterator[str]:
    template = separator.join(["%.9g"] * matrix.shape[1]) + "\n"  # nine digits restore any float32
    return (template % tuple(row.tolist()) for row in stoppable(matrix))


def _write_word2vec(labels: Sequence[str], matrix: np.ndarray, target: Path) -> None:
    joined = [re.sub(r"\s", "_", label) or "_" for label in labels]
    # Labels that had no spaces come first, so that it is the changed ones that get a number.
    order = sorted(range(len(labels)), key=lambda row: joined[row] != labels[row])
    names = dict(zip(order, distinct([joined[row] for row in order]), strict=True))
    with written_aside(target) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        stream.write(f"{len(matrix)} {matrix.shape[1]}\n")
        stream.writelines(f"{names[row]} {text}" for row, text in enumerate(_rows_as_text(matrix, " ")))


def _write_projector(
    labels: Sequence[str], matrix: np.ndarray, folder: Path, counts: Sequence[int] | np.ndarray | None
) -> list[Path]:
    # The Projector skips blank lines, and wants a header only above two or more columns.
    lines = [" ".join(label.split()) or "_" for label in labels]
    if counts is not None:
        lines = ["label\tcount", *(f"{line}\t{count}" for line, count in zip(lines, counts, strict=True))]
    names = ("vectors.tsv", "metadata.tsv")
    with folder_written_aside(folder, names) as draft:
        with (draft / names[0]).open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(_rows_as_text(matrix, "\t"))
        (draft / names[1]).write_text("".join(line + "\n" for line in lines), encoding="utf-8", newline="")
    return [folder / name for name in names]


def _write_csv(
    labels: Sequence[str], matrix: np.ndarray, target: Path, counts: Sequence[int] | np.ndarray | None
) -> None:
    import pandas as pd

    from embeddings.files.exports import write_table

    frame = pd.DataFrame(matrix, columns=[f"dim_{number}" for number in range(1, matrix.shape[1] + 1)])
    if counts is not None:
        frame.insert(0, "count", np.asarray(counts))
    frame.insert(0, "label", list(labels))
    write_table(frame, target)


def _numbered_lines(path: AnyPath) -> Iterator[list[tuple[int, str]]]:
    """Blocks of the lines that hold anything."""
    first = 1
    try:
        for block in stream_text(path):
            lines = block.split("\n")[:-1]
            if filled := [(number, line) for number, line in enumerate(lines, first) if line.strip()]:
                yield filled
            first += len(lines)
    except InputError as error:
        if error.key == "files.not_text":
            raise InputError("files.binary_vectors", name=Path(path).name) from error
        raise


def _shape(lines: list[tuple[int, str]], name: str) -> tuple[int | None, int]:
    """The count that the header states (GloVe has none), and the dimensions."""
    number, line = lines[0]
    if header := re.fullmatch(r"\s*(\d{1,12})\s+([1-9]\d{0,8})\s*", line):
        count, dims = int(header[1]), int(header[2])
        limits.check("model_bytes", count * dims * 4)
        return count, dims
    dims = len(re.split(r"[ \t]+", line.strip(" \t"))) - 1
    if not dims:
        raise InputError("files.not_vectors", name=name, line=number)
    return None, dims


def _parse(lines: list[tuple[int, str]], dims: int, name: str) -> tuple[list[str], np.ndarray]:
    # Only a plain space or tab ends the label: fastText has words with a no-break space in them.
    parts = [line.replace("\t", " ").lstrip(" ").partition(" ") for _, line in lines]
    block = _numbers([numbers for _, _, numbers in parts], dims)
    if block is not None:
        return [label for label, _, _ in parts], block

    # Line by line, to allow GloVe's few labels with spaces and to name the line at fault.
    labels, rows = [], []
    for number, line in lines:
        label, *numbers = line.replace("\t", " ").strip(" ").rsplit(" ", dims)
        row = _numbers([" ".join(numbers)], dims)
        if row is None or re.search(r"\s-?\d[\d.e-]*$", label):
            raise InputError("files.bad_vector_line", name=name, line=number, dims=dims)
        labels.append(label)
        rows.append(row)
    return labels, np.concatenate(rows)


def _numbers(lines: list[str], dims: int) -> np.ndarray | None:
    if not all(map(str.strip, lines)):
        return None
    try:
        block = np.loadtxt(lines, dtype="float32", comments=None, ndmin=2)
    except ValueError:
        return None
    return block if block.shape == (len(lines), dims) and np.isfinite(block).all() else None
