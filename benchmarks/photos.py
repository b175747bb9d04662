"""Real photos, on the Grocery Store Dataset: python -m benchmarks.photos [accuracy] [unknown] [framing] [speed]"""

import tempfile
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.measuring import DATA, run, show, timed
from embeddings import files, load
from embeddings.device import quiet
from embeddings.photos import dino
from embeddings.photos.labelled import LabelledPhotos
from embeddings.photos.recogniser import Background, Recogniser
from scripts.photo_models import grocery_names


@cache
def labelled(split):
    pictures, folders = files.read_labelled_pictures(DATA / "photos" / f"grocery_{split}.zip")
    names = grocery_names()
    return pictures, np.array([names[folder]["es"] for folder in folders])


@cache
def encoded(split):
    """Features and product numbers, encoded once since every model here has the same frozen encoder."""
    pictures, names = labelled(split)
    photos = LabelledPhotos.of(pictures, names, sorted(set(names)), are_grids=False, device="auto", report=quiet)
    return photos.features, photos.catalogue.products


def five_of(products, random):
    return np.concatenate(
        [random.choice(np.flatnonzero(encoded("train")[1] == each), 5, replace=False) for each in products]
    )


def accuracy():
    """With no background, since it would hold these very products."""
    (features, y), (tests, truth) = encoded("train"), encoded("test")
    draws = [five_of(range(81), np.random.default_rng(seed)) for seed in range(3)]
    show("Trained on", "Top-1", "Answered", "Right when answered", "Mean confidence when answered")
    for name, samples in (("All 2,640 photos", [slice(None)]), ("5 photos a product, three draws", draws)):
        scores = []
        for rows in samples:
            chances, known = Recogniser.fit(features[rows], y[rows], None).assess(tests)
            right, answered = chances.argmax(axis=1) == truth, known >= 0.5
            scores.append(
                [right.mean(), answered.mean(), right[answered].mean(), (known * chances.max(axis=1))[answered].mean()]
            )
        show(name, *np.mean(scores, axis=0).tolist())


def unknown():
    """Ten draws of 8 taught products and 33 strangers. The other 40 are the background."""
    (features, y), (tests, truth), scores = encoded("train"), encoded("test"), []
    for random in map(np.random.default_rng, range(10)):
        taught, strangers, others = np.split(random.permutation(81), [8, 41])
        is_other = np.isin(y, others)
        background = Background.of(features[is_other], np.unique(y[is_other], return_inverse=True)[1])
        chances, known = Recogniser.fit(features[five_of(taught, random)], np.arange(8).repeat(5), background).assess(
            tests
        )
        right, is_own, is_strange = (
            taught[chances.argmax(axis=1)] == truth,
            np.isin(truth, taught),
            np.isin(truth, strangers),
        )
        is_sure = known * chances.max(axis=1) >= 0.9
        scores.append(
            [(right & (known >= 0.5))[is_own].mean(), (known < 0.5)[is_strange].mean(), is_sure[is_strange].mean()]
        )
    show("Known photos named rightly", "Other products refused", "Other products named at 90% or more")
    show(*np.mean(scores, axis=0).tolist())


def framing():
    """Every twentieth test photo, put somewhere on a larger canvas, through the bundled model."""
    random, model = np.random.default_rng(0), load("grocery")
    pictures, names = (each[::20] for each in labelled("test"))
    photos = [*map(files.read_picture, pictures)]

    def placed(photo, size, canvas):
        canvas = canvas.resize([int(side * times) for side, times in zip(photo.size, size, strict=True)])
        canvas.paste(photo, [int(room * random.choice([0.05, 0.95])) for room in np.subtract(canvas.size, photo.size)])
        return canvas

    def plain():
        return Image.new("RGB", (1, 1), tuple(random.integers(120, 256, 3).tolist()))

    def mottled():
        return Image.fromarray((random.integers(60, 200, (40, 20, 1)) + np.array([30, 10, 0])).astype(np.uint8))

    show("Photos", "Named rightly")
    for name, size, canvas in (
        ("As they are", (1, 1), plain),
        ("Off-centre on a plain colour", (2, 2), plain),
        ("At one end of a tall, mottled photo", (1, 2), mottled),
    ):
        answers = model.match_many([placed(photo, size, canvas()) for photo in photos])
        show(name, float(np.mean([answer.label == truth for answer, truth in zip(answers, names, strict=True)])))


def speed():
    from transformers import pipeline

    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(DATA / "photos" / "grocery_test.zip").extractall(folder)
        paths = [str(path) for path in sorted(Path(folder).rglob("*.jpg"))[::20]]
        model, stock = load("grocery"), pipeline("image-feature-extraction", dino.DINO.repo, device="cpu")
        model.device = "cpu"
        ways = {"transformers pipeline": lambda some: stock(some, pool=True), "Vecinas, to a product": model.match_many}
        for way in ways.values():
            way(paths[:4])
        took = np.array([[timed(way, paths)[1] for way in ways.values()] for _ in range(2)]).min(axis=0)
    show("From files", "Photos a second", "Faster")
    for name, seconds in zip(ways, took, strict=True):
        show(name, len(paths) / seconds, took[0] / seconds)


if __name__ == "__main__":
    run(accuracy=accuracy, unknown=unknown, framing=framing, speed=speed)
