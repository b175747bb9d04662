"""Each feature through Python, the command line and the page, on an input and on one ten times larger:
python -m benchmarks.features [words] [texts] [photos] [tables]

Python and the page are warm; a command's time includes starting Python and loading its models.
"""

import itertools
import lzma
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from contextlib import chdir
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measuring import DATA, run, show, timed
from benchmarks.visitors import connect
from embeddings import files, load, maps
from embeddings.photos import PhotoModel
from embeddings.tables import compare_models, open_for, predict_rows, train_table, with_predictions
from embeddings.texts import TextIndex, compare
from embeddings.words import WordModel, train_on_files
from tests.browser.driving import App

# Each of these yields, for each feature: its name, the Python call, the command, and the page's events.


def words(scale, upload):
    corpus = Path("novels.txt")
    with lzma.open(DATA / "corpora" / "es_novels_america.txt.xz", "rt", encoding="utf-8") as lines:
        corpus.write_text("".join(itertools.islice(lines, 20_000 * scale)), "utf-8")
    yield (
        "Train",
        lambda: train_on_files([corpus]).save("model"),
        "words train novels.txt -o model",
        [("change", "corpus", {}, [upload(corpus)]), ("change", "words-train")],
    )
    model = load("model")
    yield (
        "Neighbours of a typo",
        lambda: model.nearest("cavallo"),
        "words nearest cavallo --model model",
        [("ask", "words", {"words-word": "cavallo"})],
    )
    yield (
        "Analogy",
        lambda: model.analogy(["padre", "mujer"], ["hombre"]),
        "words analogy --plus padre mujer --minus hombre --model model",
        [("ask", "analogy", {"analogy-start": "padre"})],
    )
    yield (
        "t-SNE map",
        lambda: maps.project(model.vectors_, "tsne"),
        "map model -o map.png",
        [("ask", "cloud", {"cloud-search": "casa", "cloud-method": "tsne"})],
    )
    yield (
        "Export",
        lambda: files.write_vectors(model.vectors_.labels, model.vectors_.matrix, "vectors.txt", "word2vec"),
        "export model --format word2vec -o vectors.txt",
        [("change", "exchange", {"exchange-format": "word2vec"}, None, 1)],
    )
    yield (
        "Import",
        lambda: WordModel.from_file("vectors.txt").save("imported"),
        "words import vectors.txt -o imported",
        [("change", "exchange", {}, upload(Path("vectors.txt")))],
    )


def texts(scale, upload):
    table = pd.read_csv(DATA / "texts" / "avisos_madrid.csv")[: 500 * scale]
    table.loc[::2, "categoria"] = None
    table.to_csv("complaints.csv", index=False)
    # With no-break spaces, each text stays one argument when the command is split.
    a, b = (". ".join(table["texto"][start : start + scale]).replace(" ", "\u00a0") for start in (1, 20))
    yield (
        "Compare two",
        lambda: compare(a, b),
        f"texts compare {a} {b}",
        [("ask", "complaints", {"complaints-a": a, "complaints-b": b})],
    )
    file = upload(Path("complaints.csv"))
    yield (
        "Read and encode",
        lambda: TextIndex().fit(files.read_texts("complaints.csv", "texto")).save("index"),
        "texts encode complaints.csv --column texto -o index",
        [("change", "comments", {}, file), ("change", "encode", {"comments-read-column": "texto"})],
    )
    index = load("index")
    yield (
        "Search",
        lambda: index.search("farola"),
        "texts search index farola",
        [("ask", "search", {"search-query": "farola"})],
    )
    yield "Group", index.group, "texts group index", [("change", "groups")]
    yield "Duplicates", index.duplicates, "texts duplicates index", [("change", "duplicates")]
    yield (
        "Suggest categories",
        lambda: index.suggest(table["categoria"].tolist()),
        "texts suggest complaints.csv --column texto --category categoria",
        [("change", "suggestions", {"suggestions-category": "categoria"})],
    )


def photos(scale, upload):
    with zipfile.ZipFile(DATA / "photos" / "grocery_test.zip") as source, zipfile.ZipFile("shop.zip", "w") as shop:
        names = sorted(name for name in source.namelist() if name.endswith(".jpg"))
        for name in names[: 160 * scale : 8]:
            shop.writestr(name, source.read(name))
        Path("photo.jpg").write_bytes(source.read(names[1]))
    yield (
        "Train",
        lambda: PhotoModel(load("general").vectors_).fit(*files.read_labelled_pictures("shop.zip")).save("shop"),
        "photos train shop.zip -o shop",
        [("change", "catalogue", {}, upload(Path("shop.zip"))), ("change", "photos-train")],
    )
    model = load("shop")
    yield (
        "Match a photo",
        lambda: model.match("photo.jpg"),
        "photos match photo.jpg --model shop",
        [("change", "photo", {}, upload(Path("photo.jpg")))],
    )
    yield "Find", lambda: model.find("milk"), "photos find milk --model shop", [("ask", "find", {"find-query": "milk"})]


def tables(scale, upload):
    pd.read_csv(DATA / "tables" / "employee_salaries.csv")[: 900 * scale].to_csv("staff.csv", index=False)
    file, target = upload(Path("staff.csv")), "current_annual_salary"
    yield (
        "Read",
        lambda: files.read_table("staff.csv"),
        "tables inspect staff.csv",
        [("change", "table", {}, file), ("ask", "table-read")],
    )
    yield (
        "Measure and train",
        lambda: train_table(files.read_table("staff.csv"), target).save("pay"),
        f"tables train staff.csv --target {target} -o pay",
        [("change", "table-train", {"roles-target": target})],
    )
    model = load("pay")

    def predict():
        opened = open_for(model, "staff.csv")
        files.write_table(with_predictions(opened.cells, predict_rows(model, opened.table)), "out.csv", like=opened)

    yield (
        "Predict a file",
        predict,
        "tables predict staff.csv --model pay -o out.csv",
        [("change", "batch", {}, file), ("change", "batch-read")],
    )
    yield (
        "Clusters",
        lambda: model.clusters("division"),
        "tables clusters division --model pay",
        [("ask", "table-clusters", {"table-categories-column": "division"})],
    )
    yield (
        "Compare six models",
        lambda: compare_models(files.read_table("staff.csv"), target),
        f"tables compare staff.csv --target {target}",
        [("change", "comparison")],
    )


def measure(features):
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, App(Path(scratch)) as app, chdir(scratch):
        new_visitor = connect(app)
        # The first pass only warms Python and the page.
        for is_timed, scale in ((False, 1), (True, 1), (True, 10)):
            visitor = new_visitor()
            visitor.ask("header")
            for name, call, command, events in features(scale, visitor.upload):
                in_python = timed(call)[1]
                answers = [timed(getattr(visitor, verb), *rest) for verb, *rest in events]
                assert all(is_fine for is_fine, _ in answers), name
                if is_timed:
                    arguments = [sys.executable, "-m", "embeddings", *command.split(" ")]
                    in_command = timed(subprocess.run, arguments, capture_output=True, check=True)[1]
                    seconds[name].append((in_python, in_command, sum(took for _, took in answers)))
    show("Seconds, 1× and 10×", "Python", "Command", "Page")
    for name, (small, large) in seconds.items():
        show(name, *(f"{a:.2f}, {b:.2f}" for a, b in zip(small, large, strict=True)))


if __name__ == "__main__":
    run(**{each.__name__: partial(measure, each) for each in (words, texts, photos, tables)})
