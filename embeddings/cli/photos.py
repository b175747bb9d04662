"""embeddings photos ..."""

from pathlib import Path
from typing import Annotated, Any

import typer

from embeddings import files, loading, presets
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, Model, Output, Preset
from embeddings.messages import Message

app = console.group("Photos: from a picture to a product word, and back.")


@app.command()
def train(
    source: Annotated[Path, typer.Argument(help="A folder or zip with one subfolder per product.")],
    output: Output,
    words: Annotated[str, typer.Option(help="The word model whose space the photos join.")] = "general",
    features: Annotated[str, typer.Option(help="auto, pixels (6×6) or dinov2 (real photos).")] = "auto",
    preset: Preset = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Learn products from their pictures."""
    from embeddings.photos import PhotoModel

    def fit() -> PhotoModel:
        opened = files.open_labelled_pictures(source)
        console.note(*opened.notes)
        settings = {"features": features, "device": device, **console.preset_of(presets.PHOTOS, preset)}
        return PhotoModel(loading.load(words, "words").inoffensive, **settings).fit(
            opened.pictures, opened.labels, report=console.progress()
        )

    console.train_and_save(fit, output, as_json)


@app.command()
def match(pictures: list[Path], k: Count = 5, model: Model = None, as_json: AsJson = False) -> None:
    """The product in each picture. Without --model, 6×6 pictures go to 'grids' and real photos to 'grocery'."""
    from embeddings.photos import looks_like_grid

    names = [model or ("grids" if looks_like_grid(picture) else "grocery") for picture in pictures]
    found: dict[Path, dict[str, Any]] = {}
    for name in dict.fromkeys(names):
        own = [picture for picture, wanted in zip(pictures, names, strict=True) if wanted == name]
        chosen = loading.load(name, "photos") if model else loading.bundled("photos", name)
        for picture, answer in zip(own, chosen.match_many(own, k, report=console.progress()), strict=True):
            found[picture] = {"file": str(picture), "model": name, **answer.as_dict()}
    unknown = console.say(Message("photos.unknown"))
    documents = [found[picture] for picture in pictures]
    lines = []
    for each in documents:
        ranked = ", ".join("{label} {score:.3f}".format(**match) for match in each["matches"])
        lines.append(f"{each['file']}: {each['label'] or unknown}  ({ranked})")
    console.answer(as_json, documents, lines)


@app.command()
def find(text: str, k: Count = 5, model: Model = None, as_json: AsJson = False) -> None:
    """The products, and their photos, that some words lead to. Without --model, in 'grocery'."""
    chosen = loading.load(model, "photos") if model else loading.bundled("photos", "grocery")
    matches = [
        {**vars(match), "photos": [chosen.catalogue_.names[row] for row in chosen.photos_of(match.label)]}
        for match in chosen.find(text, k)
    ]
    lines = (f"{match['score']:6.3f}  {match['label']}  {', '.join(match['photos'][:3])}".rstrip() for match in matches)
    console.answer(as_json, {"matches": matches}, lines)
