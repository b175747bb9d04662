"""embeddings texts ..."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from embeddings import files, loading
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, MaybeOutput, Output
from embeddings.errors import InputError
from embeddings.messages import Message

if TYPE_CHECKING:
    from pandas import DataFrame

    from embeddings.texts import TextIndex

app = console.group("Comments: compare two, or search and group a file.")
Source = Annotated[Path, typer.Argument(help="A file of comments, or an index saved by 'texts encode'.")]
Column = Annotated[str | None, typer.Option(help="The column that holds the comments.")]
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
    as_json: AsJson = False,
) -> None:
    """Do two texts say the same, the opposite, or something different?"""
    from embeddings import texts

    options: dict[str, Any] = {
        "encoder": loading.load(model, "words") if model else encoder,
        "device": device,
        "report": console.progress(),
    }
    if pairs and a is None:
        sides = (files.read_texts(pairs, column, **reading) for column in "ab")
        results = texts.compare_pairs(list(zip(*sides, strict=True)), **options)
    elif a is not None and b is not None and not pairs:
        results = [texts.compare(a, b, **options)]
        console.note(*results[0].notes)
    else:
        raise InputError("texts.two_or_pairs")
    documents = [result.as_dict(console.language()) for result in results]
    lines = (
        f"{result.verdict:9}  confidence {result.confidence:.2f}  score {result.score:.3f}  ({result.encoder})"
        for result in results
    )
    console.answer(as_json, documents if pairs else documents[0], lines)


@app.command()
@console.reads_table
def tone(
    file: Path,
    reading: dict[str, Any],
    column: Column = None,
    encoder: Encoder = "accurate",
    device: Device = "auto",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Each row's tone (negative, neutral or positive) and its score from -1 to 1. Prints CSV unless -o or --json."""
    from embeddings.texts import tones

    console.keep_input(output, file)
    opened = files.open_texts(file, column=column, **reading)
    console.note(*opened.notes)
    found = tones.tone(opened.texts, encoder=encoder, device=device, report=console.progress())
    if as_json:
        console.answer(True, [vars(each) for each in found], ())
    if output or not as_json:
        files.write_table(files.with_columns(opened.cells, tones.tone_columns(found)), output or sys.stdout)


def _open(
    source: Path, column: str | None, encoder: str, reading: dict[str, Any], device: str = "auto"
) -> "tuple[TextIndex, DataFrame | None]":
    from embeddings.texts import TextIndex

    if source.is_dir() or source.suffix.lower() == ".zip":
        index, cells = loading.load(source, "texts"), None
    else:
        opened = files.open_texts(source, column=column, **reading)
        console.note(*opened.notes)
        index, cells = (
            TextIndex(encoder=encoder, device=device).fit(opened.texts, report=console.progress()),
            opened.cells,
        )
    console.note(*index.notes_)
    return index, cells


@app.command()
@console.reads_table
def encode(
    file: Path,
    output: Output,
    reading: dict[str, Any],
    column: Column = None,
    encoder: Encoder = "accurate",
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Encode a file once and save it, to search and group later."""
    console.train_and_save(
        lambda: _open(file, column, encoder, reading, device)[0], output, as_json, notes=lambda _: []
    )


@app.command()
@console.reads_table
def search(
    file: Source,
    query: str,
    reading: dict[str, Any],
    column: Column = None,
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
    column: Column = None,
    groups: int | None = None,
    encoder: Encoder = "accurate",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Named groups of comments. With -o, also the file's rows with their group."""
    console.keep_input(output, file)
    index, cells = _open(file, column, encoder, reading)
    found = index.group(groups)
    if output:
        files.write_table(index.with_results(cells, groups=found), output)
        console.note(Message("core.saved", path=output))
    lines = (
        f"{len(group.rows):6}  {group.name}\n        {' '.join(group.examples[0].split())[:100]}" for group in found
    )
    console.answer(as_json, {"groups": [vars(group) for group in found], "encoder": index.encoder_name}, lines)


@app.command()
@console.reads_table
def duplicates(
    file: Source,
    reading: dict[str, Any],
    column: Column = None,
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
    column: Column = None,
    encoder: Encoder = "accurate",
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a category for the rows that have none. Prints CSV unless -o or --json is given."""
    console.keep_input(output, file)
    categories = files.read_texts(file, category, **reading)
    index, cells = _open(file, column, encoder, reading)
    found = index.suggest(categories)
    console.note(found.note)
    if as_json:
        console.answer(
            True,
            {"categories": found.categories, "accuracy": found.accuracy, "encoder": index.encoder_name},
            (),
        )
    if output or not as_json:
        files.write_table(index.with_results(cells, suggestions=found), output or sys.stdout)
