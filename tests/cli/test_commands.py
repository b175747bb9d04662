import csv
import gzip
import io
import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from embeddings.paths import ASSETS
from embeddings.photos.grid import cross


def test_words(run, comments):
    comments[:400].to_csv("c.csv", index=False)
    assert (
        "Saved" in run("words", "train", "c.csv", "-o", "m", "--column", "comentario", "--dims", 12, "--window", 3).err
    )
    assert len(run("words", "nearest", "Pedido", "-k", 3, "--model", "m", "--json")["matches"]) == 3
    assert (
        round(run("words", "similarity", "bodega", "minimarket", "--model", "classic", "--json")["score"], 3) == 0.849
    )
    spread = run("words", "analogy", "--plus", "bodega", "aceite", "--minus", "arroz", "--model", "classic", "--json")
    assert spread == run(
        "words", "analogy", "--plus", "bodega", "--plus", "aceite", "--minus", "arroz", "--model", "classic", "--json"
    )
    assert "general Spanish model" in run("words", "nearest", "computadora", "--model", "m").err
    dog, pan = (run("words", "nearest", word, "--json") for word in ("dog", "pan"))
    assert (dog["language"], dog["counterpart"], pan["language"], pan["also_in"]) == ("en", "perro", "es", "english")
    assert run("words", "axis", "frío", "calor", "fuego", "nieve").out.split()[1] == "nieve"
    assert "earlier model" in run("words", "train", "c.csv", "-o", "more", "--start-from", "m").err
    assert "bundled model" in run("words", "train", "c.csv", "-o", "small").err
    assert "bundled model" not in run("words", "train", "c.csv", "-o", "counted", "--from-scratch").err
    assert (
        "contradict" in run("words", "train", "c.csv", "-o", "x", "--from-scratch", "--start-from", "m", status=2).err
    )
    run("export", "m", "--format", "word2vec", "-o", "v.txt")
    run("words", "import", "v.txt", "-o", "back.zip")
    assert (
        run("words", "nearest", "pedido", "--model", "back.zip").out
        == run("words", "nearest", "pedido", "--model", "m").out
    )


def test_texts(run, comments, tmp_path):
    assert run("texts", "compare", "llegó completo", "llegó incompleto", "--json")["verdict"] == "opposite"
    classic = run(
        "texts",
        "compare",
        "la bodega reclamo por el retraso",
        "el minimarket reclamo por el retraso",
        "--model",
        "classic",
        "--json",
    )
    assert round(classic["score"], 3) == 0.969
    (tmp_path / "pairs.csv").write_text("a;b\nllegó;no llegó\nllegó tarde;Llego tarde\n", "cp1252")
    assert [
        each["verdict"] for each in run("texts", "compare", "--pairs", "pairs.csv", "--encoder", "fast", "--json")
    ] == ["opposite", "same"]
    part = comments[:200].copy()
    part.loc[150:, "tema"], part.loc[1, "comentario"] = None, part["comentario"][0]
    part.to_csv("c.csv", index=False)
    fast = ("--encoder", "fast")
    run("texts", "encode", "c.csv", "-o", "index", *fast)
    assert run("texts", "search", "index", part["comentario"][9], "--json")["matches"][0]["row"] == 9
    groups = run("texts", "group", "c.csv", "--groups", 4, "-o", "out.csv", *fast, "--json")["groups"]
    assert len(groups) == 4 and (tmp_path / "out.csv").read_text("utf-8-sig").startswith(
        "comentario,fecha,sucursal,tema,group\n"
    )
    tones = run("texts", "tone", "c.csv", "--column", "comentario", *fast, "--json")
    assert len(tones) == 200 and set(tones[0]) == {"tone", "tone_score"} and tones[0] == tones[1]
    assert "sucursal,tema,tone,tone_score" in run("texts", "tone", "c.csv", *fast).out
    assert [0, 1] in run("texts", "duplicates", "index", "--json")["duplicates"]
    assert all(run("texts", "suggest", "c.csv", "--category", "tema", *fast, "--json")["categories"][150:])


def test_photos(run, shop_photos):
    np.savetxt("cross.csv", cross(3, 3), delimiter=";")
    np.savetxt("blank.csv", np.zeros(36))
    photo = shop_photos / "naranja" / "1.jpg"
    found = run("photos", "match", "cross.csv", photo, "blank.csv", "--json")
    assert [(each["label"], each["model"]) for each in found[::2]] == [("aceite", "grids"), (None, "grids")] and found[
        1
    ]["model"] == "grocery"
    assert "aceite 1.000" in run("photos", "match", "cross.csv", "--model", "classic").out
    assert "100.0% of 12" in run("photos", "train", shop_photos, "-o", "m").err
    assert run("photos", "find", "plátano", "--model", "m", "--json")["matches"][0]["photos"][0] == "naranja/0.jpg"


def test_tables(run, sales, tmp_path):
    sales[:300].to_csv("v.csv", sep=";", decimal=",", index=False)
    inspected = run("tables", "inspect", "v.csv", "--json")
    assert (inspected["rows"], [column["role"] for column in inspected["columns"]]) == (
        300,
        ["ignored", "category", "category", "number", "date", "category"],
    )
    assert "accuracy" in run("tables", "train", "v.csv", "--target", "compra", "-o", "m", "--drop", "canal").err
    rows = list(csv.DictReader(io.StringIO(run("tables", "predict", "v.csv", "--model", "m").out), delimiter=";"))
    documents = run("tables", "predict", "v.csv", "--model", "m", "--json")
    assert [row["prediction"] for row in rows] == [each["prediction"] for each in documents] and "," in rows[0]["monto"]
    assert sum(documents[0]["probabilities"].values()) == pytest.approx(1)
    assert len(run("tables", "compare", "v.csv", "--target", "monto", "--date", "alta", "--json")["models"]) == 6
    assert len(run("tables", "nearest", "ciudad", "lima", "--model", "m", "--json")["matches"]) == 9
    assert sum(map(len, run("tables", "clusters", "ciudad", "--model", "m", "--json")["clusters"])) == 10
    run("export", "m", "--column", "ciudad", "-o", "ciudad.csv")
    assert (tmp_path / "ciudad.csv").read_text("utf-8-sig").startswith("label,count,")
    run("map", "m", "--column", "ciudad", "-o", "ciudad.png")
    assert (tmp_path / "ciudad.png").read_bytes().startswith(b"\x89PNG")
    run("tables", "train", "v.csv", "--target", "compra", "-o", "m", "--preset", "classic")
    assert len(run("tables", "predict", ASSETS / "adult" / "adult.test.xz", "--json")) == 16281


def test_reports(run, comments, faults, tmp_path):
    comments[:300].to_csv("c.csv", index=False)
    asked = ("texts", "report", "c.csv", "--encoder", "fast", "--json")
    first = run(
        *asked, "--topic", "Entrega", "--topic", "Precios: alzas", "--by", "sucursal", "--save", "t", "-o", "r.xlsx"
    )
    assert {row["topic"] for row in first["rows"]} - {None} == {"Entrega", "Precios: alzas"} and len(
        first["rows"]
    ) == 300
    assert run(*asked, "--model", "t", "-o", "r.html")["rows"] == first["rows"]
    assert len(run(*asked, "--groups", "3")["topics"]) == 3 and "*.html" in run(*asked, "-o", "r.pdf", status=2).err
    trained = run(
        "tables",
        "train",
        faults / "repeated_customers.csv",
        "--target",
        "fuga",
        "--group",
        "cliente_id",
        "-o",
        "m",
        "--json",
    )
    assert trained["scores"]["accuracy"] < 0.7 < trained["known"]["accuracy"] and "auc" in trained["scores"]
    run("tables", "report", "--model", "m", "-o", "m.html")
    assert "never seen" in (tmp_path / "m.html").read_text("utf-8")


def test_hub(run, hub_server):
    pushed = run("push", "photos/classic", "ana/cruces")
    assert "holds: The names of 3 products" in pushed.err and "is private" in pushed.out
    run("pull", "ana/cruces", "-o", "here", "--revision", pushed.out.split()[-1])
    assert run("photos", "find", "arroz", "--model", "here", "--json")["matches"][0]["label"] == "arroz"
    assert run("deploy", "ana/vecinas").out.strip().endswith("/spaces/ana/vecinas")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("words nearest xkqzw", "unknown"),
        ("words nearest arroz --model nada", "bundled models are"),
        ("words train nada.txt -o m", "nada.txt"),
        ("words train a.csv -o .", "left alone"),
        ("words train a.csv -o m --preset nuevo", "Choose from: classic"),
        ("texts compare solo", "two texts"),
        ("texts compare a b --encoder otro", "accurate, fast"),
        ("photos match a.csv", "36"),
        ("tables train a.csv --target z -o m", "x, y"),
        ("tables predict a.csv", "needs a column"),
        ("tables predict a.csv -o a.csv", "not overwritten"),
        ("export classic --format pdf -o v", "word2vec"),
        ("pull sin-dueño", "owner/name"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(run, tmp_path, arguments, cause):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    printed = run(*arguments.split(), status=2)
    assert cause in printed.err and not printed.out


@pytest.mark.parametrize("arguments", ["--help", "words nearest vodega"])
def test_quick_commands_load_no_heavy_library(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "embeddings", *arguments.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded and not loaded & {
        "torch",
        "xgboost",
        "transformers",
        "gradio",
        "pandas",
        "scipy",
        "sklearn",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize("arguments", ["tables inspect bomb.csv.gz", "photos match bomb.png"])
def test_a_bomb_is_refused_under_a_memory_cap(tmp_path, arguments):
    # Small files that claim 2 GB of rows, and 30,000 × 30,000 pixels.
    (tmp_path / "bomb.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 2_500_000) * 200)
    Image.new("1", (1, 1)).save(tmp_path / "bomb.png")
    png = bytearray((tmp_path / "bomb.png").read_bytes())
    png[16:24] = struct.pack(">II", 30_000, 30_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "bomb.png").write_bytes(png)
    command = f"ulimit -d 1500000; exec {sys.executable} -m embeddings {arguments}"
    on_space = os.environ | {"SPACE_ID": "ana/vecinas", "PYTHONPATH": str(ASSETS.parent), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(["bash", "-c", command], cwd=tmp_path, env=on_space, capture_output=True, text=True)
    assert done.returncode == 2 and "limit" in done.stderr, done.stderr
