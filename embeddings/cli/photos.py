"""embeddings photos ..."""

from pathlib import Path
from typing import Annotated, Any

import typer

from embeddings import files, presets
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, MaybeOutput, Model, Output, Preset
from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.words import WordModel

app = console.group("Photos: from a picture to a product word, and back.")


@app.command()
def train(
    source: Annotated[Path, typer.Argument(help="A folder or zip with one subfolder per product.")],
    output: Output,
    words: Annotated[str, typer.Option(help="The word model whose space the photos join.")] = "general",
    features: Annotated[str, typer.Option(help="auto, pixels (6×6) or dinov2 (real photos).")] = "auto",
    preset: Preset = None,
    start_from: Annotated[str | None, typer.Option(help="Teach these photos to this model.")] = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Learn products from their pictures."""
    from embeddings.photos import PhotoModel

    def fit() -> PhotoModel:
        opened = files.open_labelled_pictures(source)
        console.note(*opened.notes)
        if start_from:
            known = WordModel.load(words).inoffensive
            return PhotoModel.load(start_from).teach(
                opened.pictures, opened.labels, words=known, report=console.progress()
            )
        settings = {"features": features, "device": device, **console.preset_of(presets.PHOTOS, preset)}
        return PhotoModel(WordModel.load(words).inoffensive, **settings).fit(
            opened.pictures, opened.labels, report=console.progress()
        )

    console.train_and_save(fit, output, as_json, kind="photos", inputs=[source, words, start_from])


@app.command()
def match(
    pictures: list[Path], k: Count = 5, model: Model = None, output: MaybeOutput = None, as_json: AsJson = False
) -> None:
    """The product in each picture or folder of them; with -o, as a sheet.

    Without --model, 6×6 pictures go to 'grids' and real photos to 'grocery'."""
    from embeddings.photos import PhotoModel
    from embeddings.photos.answers import as_table
    from embeddings.photos.grid import attempt, looks_like_grid

    console.check_output(output, model, *pictures)
    pictures = [each for path in pictures for each in (_inside(path) if path.is_dir() else [path])]
    names = [
        model or ("grocery" if attempt(looks_like_grid, {}, each) is False else "grids") for each in enumerate(pictures)
    ]
    answers: dict[Path, Any] = {}
    for name in dict.fromkeys(names):
        own = [picture for picture, wanted in zip(pictures, names, strict=True) if wanted == name]
        chosen = PhotoModel.load(name) if model else PhotoModel.bundled(name)
        answers |= dict(zip(own, chosen.match_many(own, k, report=console.progress()), strict=True))
    errors = [answer.error for answer in answers.values() if answer.error]
    if len(errors) == len(answers):
        raise errors[0]
    console.note(*(error.message for error in errors))
    if output:
        table = as_table([*map(str, pictures)], [answers[picture] for picture in pictures], console.language())
        console.write_rows(table, None, output)
    documents, lines = [], []
    for picture, name in zip(pictures, names, strict=True):
        answer = answers[picture]
        error = {"error": console.say(answer.error.message)} if answer.error else {}
        documents.append({"file": str(picture), "model": name, **answer.as_dict(), **error})
        ranked = ", ".join(f"{match.label} {match.score:.3f}" for match in answer.matches)
        label = answer.label or console.say(Message("photos.unknown"))
        lines.append(f"{picture}: {error['error']}" if error else f"{picture}: {label}  ({ranked})")
    console.answer(as_json, documents, lines)


def _inside(folder: Path) -> list[Path]:
    from embeddings.files.pictures import SUFFIXES

    found = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in SUFFIXES)
    if not found:
        raise InputError("files.no_pictures", name=folder.name)
    return found


@app.command()
def find(text: str, k: Count = 5, model: Model = None, as_json: AsJson = False) -> None:
    """The products, and their photos, that some words lead to. Without --model, in 'grocery'."""
    from embeddings.photos import PhotoModel

    chosen = PhotoModel.load(model) if model else PhotoModel.bundled("grocery")
    matches = [
        {**vars(match), "photos": [chosen.catalogue_.names[row] for row in chosen.photos_of(match.label)]}
        for match in chosen.find(text, k)
    ]
    lines = (f"{match['score']:6.3f}  {match['label']}  {', '.join(match['photos'][:3])}".rstrip() for match in matches)
    console.answer(as_json, {"matches": matches}, lines)
