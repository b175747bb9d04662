import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embeddings import InputError, files, load
from embeddings.keeping import cards, storage
from embeddings.paths import ASSETS, MODELS
from embeddings.photos.grid import cross
from embeddings.tables import one_row
from embeddings.texts import make_report

FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("name", ["model", "model.zip"])
def test_a_saved_model_answers_the_same_and_saves_the_same(each_model, tmp_path, name):
    model, ask = each_model
    loaded = load(model.save(tmp_path / name))
    assert ask(loaded) == ask(model)
    first, second = storage.read_files(tmp_path / name), storage.read_files(loaded.save(tmp_path / "again"))
    assert [name for name in first if first[name] != second[name]] == []


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.text(), min_size=1, max_size=6), st.integers(1, 5))
def test_any_labels_and_a_transposed_array_survive(tmp_path_factory, labels, dims):
    matrix = np.arange(len(labels) * dims, dtype=np.float32).reshape(dims, -1).T
    path = storage.save(storage.Stored("words", {}, {}, {"m": matrix}, {"m": labels}), "", tmp_path_factory.mktemp("m"))
    stored = storage.load(path)
    assert stored.labels == {"m": labels} and (stored.arrays["m"] == matrix).all()


def test_only_a_model_is_ever_replaced(tmp_path):
    model = load("classic")
    model.save(model.save(tmp_path / "model"))
    (tmp_path / "model" / "notes.txt").write_text("mine")
    (tmp_path / "photos.zip").write_text("mine")
    for taken in ("model", "photos.zip", "."):
        with pytest.raises(InputError, match="left alone"):
            model.save(tmp_path / taken)
    assert (tmp_path / "model" / "notes.txt").read_text() == (tmp_path / "photos.zip").read_text() == "mine"


@pytest.mark.parametrize("dies_at", ["os.fsync", "os.rename:1", "os.rename:2"])
def test_a_process_killed_while_saving_leaves_the_earlier_model(tmp_path, dies_at):
    load("classic").save(tmp_path / "model")
    call, _, nth = dies_at.partition(":")
    code = f"""
import os, embeddings
real, calls = {call}, []
{call} = lambda *args: os._exit(9) if calls.append(1) or len(calls) == {nth or 1} else real(*args)
embeddings.load("comments").save({str(tmp_path / "model")!r})
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    assert len(load(tmp_path / "model").vectors_) == 41


def test_each_damaged_file_is_named_as_damage(each_model, tmp_path):
    folder = each_model[0].save(tmp_path / "model")
    for path in (path for path in folder.iterdir() if path.name != storage.CARD):
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(InputError, match="damaged"):
            load(folder)
        path.write_bytes(whole)
    labels = json.loads((folder / storage.LABELS).read_text("utf-8"))
    (folder / storage.LABELS).write_text(json.dumps({name: found[1:] for name, found in labels.items()}))
    with pytest.raises(InputError, match="damaged"):
        load(folder)


def test_newer_foreign_missing_and_mismatched_models_each_have_their_message(tmp_path):
    config = load("classic").save(tmp_path / "model") / "config.json"
    with pytest.raises(InputError, match="needs a model of photos"):
        load(config.parent, "photos")
    config.write_text('{"format": 3, "kind": "words"}')
    with pytest.raises(InputError, match="Upgrade"):
        load(config.parent)
    config.write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="not a Vecinas model"):
        load(config.parent)
    with pytest.raises(InputError, match="pull it first"):
        load("ana/clientes")


def test_a_zip_of_the_folder_opens_too(tmp_path):
    load("classic").save(tmp_path / "outer" / "mi modelo")
    assert len(load(shutil.make_archive(tmp_path / "again", "zip", tmp_path / "outer")).vectors_) == 41


def test_users_text_stays_text_in_a_card():
    assert cards.plain("<img src=x> [a](http://b) | *c*\n# d") == r"&lt;img src=x&gt; \[a\](http\://b) \| \*c\* \# d"


def test_format_1_still_opens():
    """These folders are never regenerated: every later version has to open them and answer the same."""
    expected = json.loads((FORMAT_1 / "answers.json").read_text("utf-8"))
    assert load(FORMAT_1 / "words").similarity("arroz", "aceite") == pytest.approx(expected["words"], abs=1e-5)
    hit = load(FORMAT_1 / "texts").search(expected["texts"], 1)[0]
    assert (hit.label, hit.score) == (expected["texts"], pytest.approx(1, abs=1e-3))
    assert load(FORMAT_1 / "grids").match(cross(1, 1)).label == "arroz"
    photos = load(FORMAT_1 / "photos")
    assert photos.match(photos.catalogue_.picture(0)).matches[0].label == expected["photos"]
    rows = pd.DataFrame(expected["rows"])
    assert load(FORMAT_1 / "tables").predict_proba(rows)[:, 1] == pytest.approx(expected["tables"], abs=1e-5)


@pytest.mark.parametrize("name", ["percent_text", "percent_workbook"])
def test_format_1_reads_percentages_as_it_did(faults, name):
    model = load(FORMAT_1 / name)
    for file, expected in json.loads((FORMAT_1 / "answers.json").read_text("utf-8"))["percent"][name].items():
        assert model.predict_proba(faults / file)[:, 1] == pytest.approx(expected, abs=1e-5)
    # Read without the model, too, where each of the column's cells is a percentage.
    for file in ("percent_predict.csv", "percent_predict.xlsx"):
        assert (model.predict_proba(files.read_table(faults / file)) == model.predict_proba(faults / file))[:3].all()


def test_format_2_still_opens():
    """These folders are never regenerated either."""
    model = load(FORMAT_1.with_name("format_2") / "tables")
    record = {"peso2": "500 g", "peso3": "sin pesar", "peso": "0,5 kg", "ciudad": "Lima"}
    assert model.predict(one_row(model, record))[0] == pytest.approx(72.9160, abs=1e-3)
    trend = load(FORMAT_1.with_name("format_2") / "trend")
    assert trend.predict(one_row(trend, {"fecha": "2024-01-02", "tienda": "A"}))[0] == pytest.approx(463.26, abs=0.01)
    topics = FORMAT_1.with_name("format_2") / "topics"
    assert make_report(["el camión llegó tarde", "subió el precio"], model=topics).row_topics == ["Entrega", "Precios"]


def test_a_model_never_replaces_one_of_another_kind(tmp_path):
    for name in ("model", "model.zip"):
        with pytest.raises(InputError, match="is a model of words"):
            load("photos/classic").save(load("classic").save(tmp_path / name))
        assert load(tmp_path / name).kind == "words"


def test_all_kinds_have_one_shape(each_model, tmp_path):
    model = each_model[0]
    kind, path = type(model), model.save(tmp_path / "model")
    loaded = kind.load(path)
    assert type(loaded) is kind and not loaded.notes_ and loaded.about == model.about
    assert loaded.card() == (path / storage.CARD).read_text("utf-8") and loaded.contents() == model.contents()
    with pytest.raises(InputError, match=f"needs a model of {kind.kind}"):
        kind.load(MODELS / ("photos" if kind.kind == "words" else "words") / "classic")
    if kind.kind != "topics":  # which only a report makes
        unfitted = kind(model.words) if kind.kind == "photos" else kind()
        with pytest.raises(InputError, match="Call fit first"):
            unfitted.save(tmp_path / "nothing")


def test_companions_come_back_with_their_model(tmp_path):
    model, other = load("adult"), load("classic", "tables")
    model.companions_ = {"classic": other}
    loaded, row = load(model.save(tmp_path / "model.zip")), one_row(model, {"age": 50, "occupation": "Sales"})
    assert (loaded.companions_["classic"].predict_proba(row) == other.predict_proba(row)).all()
    assert (loaded.predict_proba(row) == model.predict_proba(row)).all()


def test_bundled_files_stay_small():
    sizes = [path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()]
    assert max(sizes) < 9_000_000 and sum(sizes) < 50_000_000
