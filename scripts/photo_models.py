"""The bundled photo models."""

import csv
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from embeddings import files, load, presets
from embeddings.device import quiet
from embeddings.keeping.cards import About
from embeddings.paths import MODELS
from embeddings.photos import PhotoModel
from embeddings.photos.grid import CLASSIC_CROSSES, cross
from embeddings.photos.labelled import LabelledPhotos
from embeddings.photos.recogniser import BACKGROUND, Background
from scripts.corpora import DATA

CROSSES = [cross(*place) for place in CLASSIC_CROSSES.values()]
ABOUT_CROSSES = About("Three 6×6 crosses.", "The crosses are from Miss Yera's deep-learning book.")


def classic() -> None:
    model = PhotoModel(load("classic", "words").vectors_, **presets.PHOTOS["classic"]).fit(
        CROSSES, list(CLASSIC_CROSSES)
    )
    model.about = ABOUT_CROSSES
    model.save(MODELS / "photos" / "classic")


def grids() -> None:
    words = load("general").inoffensive
    model = PhotoModel(words).fit(CROSSES, [words.labels[words.row(name)] for name in CLASSIC_CROSSES])
    model.about, model.other_names = ABOUT_CROSSES, {"arroz": "rice", "aceite": "oil", "azúcar": "sugar"}
    model.save(MODELS / "photos" / "grids")


def grocery_names() -> dict[str, dict[str, str]]:
    with (Path(__file__).parent / "grocery_names.csv").open(encoding="utf-8") as file:
        return {row["folder"]: row for row in csv.DictReader(file)}


def background() -> None:
    """How photos of one product vary, and what other products look like."""
    pictures, folders = files.read_labelled_pictures(DATA / "photos" / "grocery_train.zip")
    photos = LabelledPhotos.of(pictures, folders, (), are_grids=False, device="auto", report=quiet)
    found = Background.of(photos.features, photos.catalogue.products)
    BACKGROUND.parent.mkdir(exist_ok=True)
    save_file({name: np.ascontiguousarray(array, np.float16) for name, array in vars(found).items()}, BACKGROUND)


def grocery() -> None:
    names = grocery_names()
    pictures, folders = files.read_labelled_pictures(DATA / "photos" / "grocery_train.zip")
    model = (
        PhotoModel(load("general").inoffensive)
        .fit(pictures, [names[folder]["es"] for folder in folders])
        .without_photos()
    )
    model.other_names = {name["es"]: name["en"] for name in names.values()}
    model.about = About(
        "The 2,640 training photos of the Grocery Store Dataset, taken in Swedish supermarkets. "
        "Product names are model-written.",
        "Grocery Store Dataset: Klasson, Zhang and Kjellström, 2019, MIT licence. Encoder: DINOv2 "
        "by Meta AI, Apache 2.0. "
        "Word vectors: the general Spanish model, CC BY-SA 4.0.",
        "Its cartons are Swedish brands.",
    )
    model.save(MODELS / "photos" / "grocery")
