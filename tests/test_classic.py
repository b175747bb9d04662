"""The published figures of the classic recipes, from presets of the general code."""

import numpy as np
import pytest

from embeddings import files, load, maps, presets
from embeddings.photos.grid import CLASSIC_CROSSES, cross
from embeddings.tables import adult
from embeddings.texts import likeness
from embeddings.words import WordModel, train_on_files


def rounded(matches, digits):
    return [(match.label, round(match.score, digits)) for match in matches]


@pytest.fixture(params=["bundled", "trained"])
def words(request):
    if request.param == "bundled":
        return load("classic")
    return train_on_files([request.getfixturevalue("data") / "classic" / "comentarios.txt"], **presets.WORDS["classic"])


def test_word_figures(words):
    pairs = {
        "bodega minimarket": 0.849,
        "arroz aceite": 0.945,
        "bodega arroz": 0.3,
        "lunes martes": 0.968,
        "completo incompleto": 0.975,
    }
    assert {pair: round(words.similarity(*pair.split()), 3) for pair in pairs} == pairs
    assert [(each.label, each.count) for each in words.contexts("bodega")[:3]] == [
        ("la", 8),
        ("arroz", 2),
        ("visito", 2),
    ]
    assert np.abs(words.vectors_["bodega"]) == pytest.approx([2.354, 1.028, 0.214, 0.414, 1.977], abs=5e-4)
    assert rounded(words.nearest("bodega", 4), 2) == [
        ("mayorista", 0.91),
        ("nadie", 0.9),
        ("minimarket", 0.85),
        ("vendedor", 0.74),
    ]
    assert rounded(words.nearest("arroz", 4), 2) == [("aceite", 0.94), ("del", 0.92), ("tarde", 0.92), ("roto", 0.88)]
    assert rounded(words.nearest("retraso", 4), 2) == [("con", 0.84), ("roto", 0.82), ("pidio", 0.81), ("sin", 0.81)]
    analogy = words.analogy(["bodega", "aceite"], ["arroz"], 4, raw=True)
    assert rounded(analogy, 3) == [("bodega", 0.971), ("nadie", 0.897), ("mayorista", 0.877), ("minimarket", 0.786)]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ({"dims": 2}, [0.955, 0.693]),
        ({"dims": 10}, [0.686, 0.346]),
        ({"window": 1}, [0.609, 0.433]),
        ({"window": 5}, [0.823, 0.781]),
    ],
)
def test_word_figures_under_other_settings(data, setting, expected):
    model = WordModel(**{**presets.WORDS["classic"], **setting}).fit(
        files.stream_text(data / "classic" / "comentarios.txt")
    )
    assert [round(model.similarity("bodega", other), 3) for other in ("minimarket", "arroz")] == expected


def test_text_figures(words):
    others = ("el minimarket reclamo por el retraso", "llego todo completo sin reclamo")
    assert [round(likeness("la bodega reclamo por el retraso", other, words), 3) for other in others] == [0.969, 0.731]


def test_photo_figures():
    model, random = load("classic", "photos"), np.random.default_rng(0)
    found = [
        rounded(model.match(cross(*place) + random.normal(0, 0.15, (6, 6))).matches, 3)
        for place in CLASSIC_CROSSES.values()
    ]
    assert found == [
        [("arroz", 1.0), ("aceite", 0.943), ("azucar", 0.809)],
        [("aceite", 0.999), ("arroz", 0.955), ("azucar", 0.916)],
        [("azucar", 1.0), ("aceite", 0.918), ("arroz", 0.813)],
    ]


def test_table_figures():
    table, is_test = adult.classic_split()
    assert (len(table), is_test.sum()) == (30162, 6033)
    one_hot, embedded = (
        adult.train(table, is_test, **presets.TABLES[name], **adult.CLASSIC_COLUMNS)
        for name in ("classic_one_hot", "classic")
    )
    trained = {
        "classic_one_hot": one_hot,
        "classic": embedded,
        "classic_network": adult.network_alone(embedded, table, is_test),
    }
    published = {"classic_one_hot": (0.8709, 0.001), "classic": (0.874, 0.004), "classic_network": (0.8561, 0.004)}
    for name, (accuracy, tolerance) in published.items():
        for model in (trained[name], load(name, "tables")):
            assert model.score(table[is_test], table[adult.TARGET][is_test]) == pytest.approx(
                accuracy, abs=tolerance
            ), name
    assert {name: vectors.dims for name, vectors in embedded.vectors_.items()}["native-country"] == 20


def test_the_marital_status_map_sets_the_married_apart():
    flat = maps.project(load("classic", "tables").vectors_["marital-status"], "tsne")
    distances = np.linalg.norm(flat.points - flat.points[flat.labels.index("Married-civ-spouse")], axis=1)
    assert flat.labels[distances.argsort()[1]] == "Married-AF-spouse"


def test_the_comments_model_knows_the_classic_vocabulary():
    default = load("comments")
    assert [word for word in load("classic").vectors_.labels if word not in default.vectors_] == []
