"""embeddings words ..."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from embeddings import presets
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, Model, Output, Preset
from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.words import WordModel, model_for, neighbours, train_on_files

app = console.group("Word vectors: train, import and ask.")


def _model_for(words: Sequence[str], name: str | None) -> tuple[WordModel, list[str]]:
    model, notes = model_for(words, WordModel.load(name) if name else None)
    console.note(*notes)
    return model, [*map(console.say, notes)]


@app.command()
@console.reads_table
def train(
    files: list[Path],
    output: Output,
    reading: dict[str, Any],
    column: Annotated[list[str] | None, typer.Option(help="A table's column; several make each row a line.")] = None,
    dims: int | None = None,
    window: int | None = None,
    min_count: int | None = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    start_from: Annotated[str | None, typer.Option(help="A word model to add the text to.")] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Count only, however small the text.")] = False,
    preset: Preset = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Train on text files (also .gz and .xz) or tables. What is not given follows the corpus's size.

    A small Spanish or English text starts from the bundled model, unless --dims, --window or --preset is given."""
    if start_from and from_scratch:
        raise InputError("words.start_or_scratch")
    given = {"dims": dims, "window": window, "min_count": min_count, "random_state": seed, "device": device}
    settings = console.preset_of(presets.WORDS, preset) | {
        name: value for name, value in given.items() if value is not None
    }
    settings["start_from"] = WordModel.load(start_from) if start_from else None if from_scratch else "auto"
    console.train_and_save(
        lambda: train_on_files(files, column or (), reading=reading, report=console.progress(), **settings),
        output,
        as_json,
        kind="words",
        inputs=[*files, start_from],
    )


@app.command()
def nearest(word: str, k: Count = 10, model: Model = None, as_json: AsJson = False) -> None:
    """A word's neighbours, in Spanish or English. A word of both is read as Spanish, unless --model is english."""
    found = neighbours(word, k, WordModel.load(model) if model else None)
    also = Message("words.also_in", word=found.found.label, name=found.also_in) if found.also_in else None
    console.note(*found.notes, *filter(None, [found.counterpart_note, also]))
    document = found.as_dict(console.language())
    console.answer_matches(as_json, found.matches, **{key: document[key] for key in document if key != "matches"})


@app.command()
def similarity(a: str, b: str, model: Model = None, as_json: AsJson = False) -> None:
    """The cosine of two words, and the contexts that they share."""
    chosen, notes = _model_for([a, b], model)
    score, shared = chosen.similarity(a, b), chosen.shared_contexts(a, b)
    console.answer(
        as_json,
        {"score": score, "shared_contexts": shared, "notes": notes},
        [f"{score:.3f}  {', '.join(shared)}".strip()],
    )


@app.command()
def analogy(
    plus: Annotated[list[str], typer.Option(help="Words to add.")],
    minus: Annotated[list[str] | None, typer.Option(help="Words to subtract.")] = None,
    raw: Annotated[
        bool, typer.Option(help="As the classic recipe: unscaled vectors, and inputs may be answers.")
    ] = False,
    k: Count = 10,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """The words closest to a sum, as in: --plus rey mujer --minus hombre"""
    chosen, notes = _model_for([*plus, *(minus or [])], model)
    console.answer_matches(as_json, chosen.analogy(plus, minus or [], k, raw=raw), notes=notes)


@app.command()
def axis(left: str, right: str, words: list[str], model: Model = None, as_json: AsJson = False) -> None:
    """Place words on the line from LEFT (-1) to RIGHT (+1)."""
    chosen, notes = _model_for([left, right, *words], model)
    console.answer_matches(as_json, chosen.axis(left, right, words), notes=notes)


@app.command("import")
def import_vectors(file: Path, output: Output, as_json: AsJson = False) -> None:
    """Make a model from word2vec, GloVe or fastText text vectors."""
    console.train_and_save(lambda: WordModel.from_file(file), output, as_json, kind="words", inputs=[file])


def spread_options(arguments: list[str]) -> list[str]:
    """`--plus a b` as `--plus a --plus b`, which is the only form that the parser knows."""
    spread: list[str] = []
    option = None
    for argument in arguments:
        if argument.startswith("-"):
            option = argument if argument in ("--plus", "--minus") else None
        elif option and spread[-1] != option:
            spread.append(option)
        spread.append(argument)
    return spread
