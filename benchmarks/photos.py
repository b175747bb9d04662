"""Real photos, on the Grocery Store Dataset: python -m benchmarks.photos [accuracy] [unknown] [speed]"""

import tempfile
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.measuring import DATA, run, show, timed
from embeddings import files, load
from embeddings.device import quiet
from embeddings.photos import PhotoModel, dino
from scripts.photo_models import grocery_names


@cache
def labelled(split):
    pictures, folders = files.read_labelled_pictures(DATA / "photos" / f"grocery_{split}.zip")
    names = grocery_names()
    return pictures, np.array([names[folder]["es"] for folder in folders])


@cache
def test_features():
    """Encoded once, since every model here has the same frozen encoder."""
    return np.vstack([dino.encode(photos, "auto", quiet)[0] for photos in dino.in_chunks(labelled("test")[0])])


def train(rows):
    pictures, labels = labelled("train")
    return PhotoModel(load("general").vectors_).fit([pictures[row] for row in rows], labels[rows].tolist())


def judged(model):
    """For each test photo: is the first candidate right, and the probability that it is of a known product."""
    chances, known = model.discriminant_.assess(test_features())
    return np.array(model.vectors_.labels)[chances.argmax(axis=1)] == labelled("test")[1], known, chances.max(axis=1)


def accuracy():
    labels, random = labelled("train")[1], np.random.default_rng(0)
    five = np.sort(
        np.concatenate([random.choice(np.flatnonzero(labels == name), 5, replace=False) for name in np.unique(labels)])
    )
    show("Trained on", "Top-1", "Answered", "Right when answered", "Mean confidence when answered")
    for name, model in (("All 2,640 photos (the bundled model)", load("grocery")), ("5 photos a product", train(five))):
        right, known, chance = judged(model)
        show(
            name, right.mean(), (known >= 0.5).mean(), right[known >= 0.5].mean(), (known * chance)[known >= 0.5].mean()
        )


def unknown():
    labels = labelled("train")[1]
    left_out = np.random.default_rng(0).choice(np.unique(labels), 20, replace=False)
    _, known, _ = judged(train(np.flatnonzero(~np.isin(labels, left_out))))
    is_new = np.isin(labelled("test")[1], left_out)
    show("Threshold", "Known products answered", "Left-out products refused")
    for name, threshold in (("90% answered", np.quantile(known[~is_new], 0.1)), ("The default", 0.5)):
        show(name, (known[~is_new] >= threshold).mean(), (known[is_new] < threshold).mean())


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
    run(accuracy=accuracy, unknown=unknown, speed=speed)
