"""The one way to a report, for Python, the command and the page."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.arguments import each, names_file
from embeddings.device import Progress, Report, part_of, quiet
from embeddings.errors import InputError
from embeddings.files.cells import SHEET_ROW, Cells
from embeddings.files.columns import guess_parser, holds_dates
from embeddings.files.parsers import Parser
from embeddings.keeping import storage
from embeddings.messages import Message
from embeddings.texts.encoders import Encoder
from embeddings.texts.index import TextIndex
from embeddings.texts.reports.crossings import Facet
from embeddings.texts.reports.report import TopicReport
from embeddings.texts.reports.trends import Timeline
from embeddings.texts.source import Given, Source
from embeddings.texts.topics import Topic, Topics
from embeddings.texts.topics.sorting import Sorting
from embeddings.texts.topics.typed import read_labels, read_topics

MOST_UNASKED_COLUMNS = 5


def make_report(
    comments: "TextIndex | Given",
    topics: Iterable[str | Topic] = (),
    *,
    column: str | None = None,
    category: str | None = None,
    groups: int | None = None,
    model: Topics | str | Path | None = None,
    date: str | None = None,
    by: Iterable[str] | None = None,
    encoder: str | Encoder = "accurate",
    device: str = "auto",
    opened: files.TextReading | None = None,
    report: Report = quiet,
) -> TopicReport:
    """Topics come from their names and the labels in the column `category`, or from a saved `model`, or are found.

    `date` and `by` name columns; left out, they are looked for, and "" and [] ask for none. With an index,
    `opened` is the file that it was made from, so that the rows are written back as they were typed.

    >>> texts = ["el pedido llegó tarde", "el aceite subió de precio", "otra entrega con retraso", "todo muy caro"]
    >>> make_report(texts, ["Entrega", "Precios"], encoder="fast").row_topics
    ['Entrega', 'Precios', 'Entrega', 'Precios']
    """
    typed = read_topics(topics)
    if bool(typed or category) + (groups is not None) + (model is not None) > 1:
        raise InputError("report.one_way")
    saved = Topics.load(model) if isinstance(model, str | Path) else model
    if isinstance(comments, str | Path) and (Path(comments).is_dir() or storage.is_model(comments)):
        comments = TextIndex.load(comments)
    elif isinstance(comments, str | Path) and names_file(comments):
        comments = files.open_texts(comments, column=column)
    index = comments if isinstance(comments, TextIndex) else None
    texts, source = (list(index.vectors_.labels), index.source_) if index else Source.read(comments, column)

    # Whatever can be refused is, before the long part.
    labels = read_labels(_cells(source, category), len(texts)) if category else [""] * len(texts)
    if not (typed := read_topics(typed, labels)) and category:
        raise InputError("report.no_labels", column=category)
    timeline, notes = _timeline(source, date)
    facets = _facets(source, by, {timeline and timeline.column, category and _named(source, category)})
    if index is None or (saved and saved.encoder_name != index.encoder_name):
        index = TextIndex(encoder=saved.encoder_name if saved else encoder, device=device)
        index.fit(texts, report=part_of(report, 0, 0.3)).source_ = source

    report(Progress(0.3, Message("report.sorting")))
    encoded = index.subjects, index.vectors_.matrix, index.encoder
    if saved:
        sorting = Sorting.by_model(*encoded, saved)
    else:
        sorting = Sorting.named(*encoded, typed, labels) if typed else Sorting.found(*encoded, groups)
    opened = comments if isinstance(comments, files.TextReading) else opened
    return TopicReport(index, sorting, index.tones(report=part_of(report, 0.4, 1)), timeline, facets, notes, opened)


def _named(source: Source, name: str) -> str:
    if (found := files.find_column([source.column, *source.others], name)) == source.column:
        raise InputError("report.is_the_comments", column=found)
    return found


def _cells(source: Source, name: str) -> list[str]:
    return source.others[_named(source, name)]


def _dates(source: Source, name: str, *, is_chosen: bool) -> pd.Series | None:
    cells = Cells(pd.Series(source.others[name], pd.Index(source.sheet_rows, name=SHEET_ROW), "str", name))
    kind = guess_parser(cells).kind
    is_counted = kind == "number" and holds_dates(
        name, files.parse_numbers(cells.typed, decimal=".").dropna().to_numpy()
    )
    if not (is_chosen or is_counted or kind == "date"):
        return None
    parser = Parser("date").settled(cells, chosen=source.date_order)
    return pd.Series(parser.read(cells, lenient=not is_counted))


def _timeline(source: Source, chosen: str | None) -> tuple[Timeline | None, list[Message]]:
    """Of several columns of dates, the first of those that most rows have."""
    found, notes = {}, []
    for name in source.others if chosen is None else [_named(source, chosen)] if chosen else []:
        try:
            if (dates := _dates(source, name, is_chosen=bool(chosen))) is not None:
                found[name] = Timeline.of(name, dates)
        except InputError as error:
            if chosen:
                raise
            notes.append(Message("report.no_trend", cause=error.message))
    timeline = max(filter(None, found.values()), key=lambda each: np.mean(each.periods >= 0).round(1), default=None)
    if chosen and not timeline:
        raise InputError("report.not_dates", column=chosen)
    if timeline and (undated := int((timeline.periods < 0).sum())):
        return timeline, [Message("report.undated", rows=undated, column=timeline.column)]
    return timeline, [] if timeline else notes[:1]


def _facets(source: Source, chosen: Iterable[str] | None, used: set[object]) -> Sequence[Facet]:
    if chosen is not None:
        return [
            Facet.of(name, source.others[name]) for name in dict.fromkeys(_named(source, name) for name in each(chosen))
        ]
    others = (name for name in source.others if name not in used)
    facets = (Facet.of(name, source.others[name]) for name in others if len(set(source.others[name][:2000])) < 1000)
    telling = [
        each for each in facets if each.is_telling and guess_parser(Cells(pd.Series(each.values))).kind != "date"
    ]
    return sorted(telling, key=lambda facet: len(facet.values) > 30)[:MOST_UNASKED_COLUMNS]
