"""Train on users' files: plain text, a column of comments, or whole rows of a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from embeddings import files
from embeddings.arguments import each
from embeddings.device import Progress, Report, quiet
from embeddings.errors import InputError
from embeddings.language.folding import split_words
from embeddings.messages import Message
from embeddings.words.model import WordModel
from embeddings.words.settings import WIDEST_WINDOW

Columns = dict[str, list[str]]
# A column whose values are this short holds names ("San Juan de Lurigancho"), each kept as one word.
LONGEST_NAME = 4


def train_on_files(
    paths: Sequence[str | Path],
    columns: Sequence[str] = (),
    *,
    reading: dict[str, Any] | None = None,
    report: Report = quiet,
    **settings: Any,
) -> WordModel:
    """Each table gives those of `columns` that it has, or else its column of comments.

    Where it has several, each row is a line, in which every value is a neighbour of every other."""
    paths, reading = list(each(paths)), reading or {}
    tables, notes = _open_tables(paths, list(each(columns)), reading)

    def lines() -> Iterator[str | Sequence[str]]:
        for path in paths:
            if path not in tables:
                yield from _blocks(path, reading.get("encoding"), report)
            elif len(tables[path]) > 1:
                yield from _rows(tables[path])
            else:
                yield from (text.replace("\n", " ") for texts in tables[path].values() for text in texts)

    if any(len(table) > 1 for table in tables.values()):
        given = {name: value for name, value in settings.items() if value is not None or name == "start_from"}
        settings = {"window": WIDEST_WINDOW, "by_distance": False, "pieces": 0.0, "thinning": 0.0} | given
    model = WordModel(**settings).fit(lines(), report=report)
    model.notes_ = [*notes, *model.notes_]
    return model


def _open_tables(
    paths: Sequence[str | Path], columns: Sequence[str], reading: dict[str, Any]
) -> tuple[dict[str | Path, Columns], list[Message]]:
    """The chosen columns of each table, and notes on how they were read."""
    # Naming a column makes a table of a .txt file, unless there is a real table to have it.
    chosen = [path for path in paths if files.is_table(path, reading.get("encoding"))] or (paths if columns else [])
    tables, notes = {}, []
    tables_without = dict.fromkeys(columns, 0)
    for path in chosen:
        opened, found = None, []
        with _naming(path):
            for column in tables_without:
                try:
                    opened = opened or files.open_texts(path, column=column, **reading)
                    found.append(files.find_column(opened.cells.columns, column))
                except InputError as error:
                    tables_without[column] += 1
                    if error.key != "files.no_column" or tables_without[column] == len(chosen):
                        raise
            opened = opened or files.open_texts(path, **reading)
        tables[path] = {name: opened.texts_of(name) for name in found or [opened.column]}
        notes += [_in_file(path, note) if len(paths) > 1 else note for note in opened.notes]
    return tables, notes


def _in_file(path: str | Path, message: Message) -> Message:
    return Message("words.in_file", name=Path(path).name, cause=message)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    """Of several files, the user has to know which one an error is about."""
    try:
        yield
    except InputError as error:
        if Path(path).name in str(error):
            raise
        raise InputError("words.in_file", name=Path(path).name, cause=error.message) from error


def _blocks(path: str | Path, encoding: str | None, report: Report) -> Iterator[str]:
    def named() -> Iterator[str]:
        with _naming(path):
            yield from files.stream_text(path, encoding)

    read = 0
    for block in named():
        read += len(block)
        # A compressed file's full size is unknown, so the bar only creeps towards its share.
        report(Progress(0.3 * read / (read + 5e7), Message("words.reading", megabytes=read // 10**6)))
        yield block


def _rows(cells: Columns) -> Iterator[list[str]]:
    split_columns = []
    for column in cells.values():
        words = {value: split_words(value) for value in set(column)}
        if max(map(len, words.values())) <= LONGEST_NAME:
            words = {value: [" ".join(found)] for value, found in words.items()}
        split_columns.append([words[value] for value in column])
    for row in zip(*split_columns, strict=True):
        yield [word for cell in row for word in cell]
