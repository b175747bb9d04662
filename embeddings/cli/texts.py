"""embeddings texts ..."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from embeddings import files
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, MaybeOutput, Output
from embeddings.errors import InputError
from embeddings.keeping import storage
from embeddings.messages import Message, listed
from embeddings.words import WordModel

if TYPE_CHECKING:
    from embeddings.texts import TextIndex
    from embeddings.texts.verdict import Comparison

app = console.group("Comments: compare two, or search a file and report on it.")
Source = Annotated[Path, typer.Argument(help="A file of comments, or an index saved by 'texts encode'.")]
ColumnOption = Annotated[str | None, typer.Option(help="The column that holds the comments.")]
Encoder = Annotated[str, typer.Option(help="accurate (downloaded once) or fast (bundled).")]


@app.command()
@console.reads_table
def compare(
    reading: dict[str, Any],
    a: Annotated[str | None, typer.Argument()] = None,
    b: Annotated[str | None, typer.Argument()] = None,
    pairs: Annotated[Path | None, typer.Option(help="A table with columns a and b.")] = None,
    encoder: Encoder = "accurate",
    model: Annotated[str | None, typer.Option(help="Score by the mean of this word model's vectors.")] = None,
    device: Device = "auto",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Do two texts say the same, the opposite, or something different?"""
    from embeddings import texts

    console.check_output(output, pairs, model)
    options: dict[str, Any] = {
        "encoder": WordModel.load(model) if model else encoder,
        "device": device,
        "report": console.progress(),
    }
    if pairs and a is None:
        results = _compare_rows(pairs, reading, output, options)
    elif a is not None and b is not None and not pairs and not output:
        results = [texts.compare(a, b, **options)]
        console.note(*results[0].notes)
    else:
        raise InputError("texts.two_or_pairs")
    documents = [result.as_dict(console.language()) for result in results]
    lines = (
        f"{result.verdict:9}  confidence {result.confidence:.2f}  score {result.score:.3f}  ({result.encoder})"
        if result.verdict
        else console.say(result.notes[0])
        for result in results
    )
    console.answer(as_json, documents if pairs else documents[0], lines)


def _compare_rows(
    pairs: Path, reading: dict[str, Any], output: Path | None, options: dict[str, Any]
) -> "list[Comparison]":
    from embeddings.texts import compare_pairs

    opened = files.open_texts(pairs, column="a", **reading)
    results = compare_pairs(list(zip(opened.texts, opened.texts_of("b"), strict=True)), **options)
    console.note(*opened.notes)
    if skipped := [row for row, result in zip(opened.rows, results, strict=True) if not result.verdict]:
        console.note(Message("texts.pairs_skipped", count=len(skipped), rows=listed(skipped)))
    if output:
        added: dict[str, list[Any]] = {
            "verdict": [result.verdict for result in results],
            "confidence": [round(result.confidence, 3) if result.verdict else None for result in results],
        }
        console.write_rows(files.with_columns(opened.cells, added), opened, output)
    return results


@app.command()
@console.reads_table
def tone(
    file: Path,
    reading: dict[str, Any],
    column: ColumnOption = None,
    encoder: Encoder = "accurate",
    device: Device = "auto",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Each row's tone (negative, neutral or positive) and its score from -1 to 1. Prints CSV unless -o or --json."""
    from embeddings.texts import tones

    console.check_output(output, file)
    opened = files.open_texts(file, column=column, **reading)
    console.note(*opened.notes)
    found = tones.tone(opened.texts, encoder=encoder, device=device, report=console.progress())
    if as_json:
        console.answer(True, [vars(each) for each in found], ())
    if output or not as_json:
        console.write_rows(files.with_columns(opened.cells, tones.tone_columns(found)), opened, output)


def _is_index(source: Path) -> bool:
    return source.is_dir() or storage.is_model(source)


def _open(
    source: Path, column: str | None, encoder: str, reading: dict[str, Any], device: str = "auto"
) -> "tuple[TextIndex, files.TextReading | None]":
    from embeddings.texts import TextIndex

    if _is_index(source):
        index, opened = TextIndex.load(source), None
    else:
        opened = files.open_texts(source, column=column, **reading)
        console.note(*opened.notes)
        index = TextIndex(encoder=encoder, device=device).fit(opened, report=console.progress())
    console.note(index.made_by, *index.notes_)
    return index, opened


@app.command()
@console.reads_table
def encode(
    file: Path,
    output: Output,
    reading: dict[str, Any],
    column: ColumnOption = None,
    encoder: Encoder = "accurate",
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Encode a file once and save it, to search and group later."""
    console.train_and_save(
        lambda: _open(file, column, encoder, reading, device)[0],
        output,
        as_json,
        kind="texts",
        inputs=[file],
        notes=lambda _: [],
    )


@app.command()
@console.reads_table
def search(
    file: Source,
    query: str,
    reading: dict[str, Any],
    column: ColumnOption = None,
    k: Count = 10,
    encoder: Encoder = "accurate",
    as_json: AsJson = False,
) -> None:
    """The comments closest in meaning to a query."""
    index, _ = _open(file, column, encoder, reading)
    console.answer_matches(as_json, index.search(query, k), encoder=index.encoder_name)


@app.command()
@console.reads_table
def group(
    file: Source,
    reading: dict[str, Any],
    column: ColumnOption = None,
    groups: int | None = None,
    encoder: Encoder = "accurate",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Named groups of comments. With -o, also the file's rows with their group."""
    console.check_output(output, file)
    index, opened = _open(file, column, encoder, reading)
    found = index.group(groups)
    if output:
        console.write_rows(index.with_results(opened.cells if opened else None, groups=found), opened, output)
    lines = (
        f"{len(group.rows):6}  {group.name}\n        {' '.join(group.examples[0].split())[:100]}" for group in found
    )
    console.answer(as_json, {"groups": [vars(group) for group in found], "encoder": index.encoder_name}, lines)


@app.command()
@console.reads_table
def report(
    file: Source,
    reading: dict[str, Any],
    column: ColumnOption = None,
    topic: Annotated[
        list[str] | None, typer.Option(help="'Name', or 'Name = description | example'. Repeat it.")
    ] = None,
    category: Annotated[str | None, typer.Option(help="A column in which some rows have their topic.")] = None,
    groups: Annotated[int | None, typer.Option(help="How many topics to find.")] = None,
    model: Annotated[str | None, typer.Option(help="Topics saved earlier with --save.")] = None,
    date: Annotated[str | None, typer.Option(help="The column of dates, if it is not the one found.")] = None,
    by: Annotated[list[str] | None, typer.Option(help="A column to cross with the topics. Repeat it.")] = None,
    save: Annotated[Path | None, typer.Option(help="Save the topics as a model.")] = None,
    encoder: Encoder = "accurate",
    device: Device = "auto",
    output: Annotated[Path | None, typer.Option("-o", "--output", help="An .html, .xlsx or .csv file.")] = None,
    as_json: AsJson = False,
) -> None:
    """What people write about, what is growing, and where. Without --topic or --model, the topics are found."""
    from embeddings.texts.reports import make_report
    from embeddings.texts.reports.report import check_suffix

    console.check_output(output, file, model)
    if output:
        check_suffix(output)
    if save:
        storage.check_replaceable(save, "topics")
    opened = None if _is_index(file) else files.open_texts(file, column=column, **reading)
    console.note(*(opened.notes if opened else ()))
    options: dict[str, Any] = {"category": category, "groups": groups, "model": model, "date": date, "by": by or None}
    made = make_report(
        opened or file, topic or (), encoder=encoder, device=device, report=console.progress(), **options
    )
    console.note(made.index.made_by, *made.notes)
    if save:
        console.note(Message("core.saved", path=made.model.save(save)))
    if output:
        console.note(*made.write(output, console.language()), Message("core.saved", path=output))
    rising = console.say(Message("report.rising"))
    lines = (f"{each.count:7} {each.share:4.0%}  {each.name}{f'  ({rising})' * each.rising}" for each in made.topics)
    console.answer(
        as_json, as_json and made.as_dict(console.language()), [*made.sentences(console.language()), "", *lines]
    )


@app.command()
@console.reads_table
def duplicates(
    file: Source,
    reading: dict[str, Any],
    column: ColumnOption = None,
    encoder: Encoder = "accurate",
    as_json: AsJson = False,
) -> None:
    """Sets of rows that say the same in the same words, give or take spelling, courtesies and synonyms."""
    index, _ = _open(file, column, encoder, reading)
    found = index.duplicates(report=console.progress())
    lines = (f"{len(rows):6}  {' '.join(index.vectors_.labels[rows[0]].split())[:100]}" for rows in found)
    console.answer(as_json, {"duplicates": found, "encoder": index.encoder_name}, lines)


@app.command()
@console.reads_table
def suggest(
    file: Path,
    category: Annotated[str, typer.Option(help="The column that some rows have filled in.")],
    reading: dict[str, Any],
    column: ColumnOption = None,
    encoder: Encoder = "accurate",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a category for the rows that have none. Prints CSV unless -o or --json is given."""
    console.check_output(output, file)
    from embeddings.texts import TextIndex

    opened = files.open_texts(file, column=column, **reading)
    categories = opened.texts_of(category)
    console.note(*opened.notes)
    index = TextIndex(encoder=encoder).fit(opened, report=console.progress())
    found = index.suggest(categories)
    console.note(index.made_by, *index.notes_, found.note)
    if as_json:
        console.answer(
            True,
            {"categories": found.categories, "accuracy": found.accuracy, "encoder": index.encoder_name},
            (),
        )
    if output or not as_json:
        console.write_rows(index.with_results(opened.cells, suggestions=found), opened, output)
