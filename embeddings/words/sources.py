"""Train on users' files: plain text, a column of comments, or whole rows of a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from embeddings import files
from embeddings.device import Progress, Report, quiet
from embeddings.folding import split_words
from embeddings.messages import Message
from embeddings.words.model import WordModel
from embeddings.words.settings import WIDEST_WINDOW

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
    """With several columns each row is a line, in which every value is a neighbour of every other."""
    notes: list[Message] = []

    def lines() -> Iterator[str | Sequence[str]]:
        for path in paths:
            if len(columns) > 1:
                yield from _rows(path, columns, reading or {})
            elif columns or files.is_table(path):
                opened = files.open_texts(path, column=columns[0] if columns else None, **(reading or {}))
                notes.extend(opened.notes)
                yield from (text.replace("\n", " ") for text in opened.texts)
            else:
                yield from _blocks(path, report)

    if len(columns) > 1:
        given = {name: value for name, value in settings.items() if value is not None}
        settings = {"window": WIDEST_WINDOW, "by_distance": False, "pieces": 0.0, "thinning": 0.0} | given
    model = WordModel(**settings).fit(lines(), report=report)
    model.notes_ = notes + model.notes_
    return model


def _blocks(path: str | Path, report: Report) -> Iterator[str]:
    read = 0
    for block in files.stream_text(path):
        read += len(block)
        # A compressed file's full size is unknown, so the bar only creeps towards its share.
        report(Progress(0.3 * read / (read + 5e7), Message("words.reading", megabytes=read // 10**6)))
        yield block


def _rows(path: str | Path, columns: Sequence[str], reading: dict[str, Any]) -> Iterator[list[str]]:
    cells = files.open_texts(path, column=columns[0], **reading).cells
    split_columns = []
    for name in columns:
        column = cells[files.find_column(list(cells.columns), name)].fillna("")
        words = {value: split_words(value) for value in column.unique()}
        if max(map(len, words.values())) <= LONGEST_NAME:
            words = {value: [" ".join(found)] for value, found in words.items()}
        split_columns.append([words[value] for value in column.tolist()])
    for row in zip(*split_columns, strict=True):
        yield [word for cell in row for word in cell]
