"""What the commands give back, and what they never write over."""

import datetime
import shutil
import zipfile

import numpy as np
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from embeddings import files, load
from embeddings.photos.grid import cross

FAST = ("--encoder", "fast")


def test_a_csv_comes_back_with_its_own_marks(run, faults):
    run("tables", "train", faults / "ventas.csv", "--target", "total", "-o", "m")
    header, first, *_ = run("tables", "predict", faults / "ventas_new.csv", "--model", "m").out.splitlines()
    assert header == "pedido;fecha;ciudad;tienda;peso;prediction;low;high;reason_1;reason_2;reason_3;note"
    assert first.startswith("1000;18/06/2024;Iquitos;2;8,174;") and "." not in first
    assert len(first.split(";")[5].partition(",")[2]) <= 2
    run("tables", "predict", faults / "ventas_new.csv", "--model", "m", "-o", "out.xlsx")
    row = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).to_python()[1]
    assert row[:5] == [1000, datetime.date(2024, 6, 18), "Iquitos", 2, 8.174]


def test_a_workbook_comes_back_with_its_numbers_dates_and_zeros(run):
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet("Marzo")
        sheet.write_row(0, 0, ["comentario", "día", "tasa", "ubigeo", "sku", "vale"])
        for row in (1, 2):
            sheet.write_row(row, 0, ["llegó roto", None, None, None, "007", True])
            for column, value, code in [(1, datetime.date(2024, 3, 1), "dd/mm/yy"), (2, 0.05, "0%"), (3, 101, "00000")]:
                sheet.write(row, column, value, book.add_format({"num_format": code}))
    run("texts", "tone", "in.xlsx", "-o", "out.xlsx", *FAST)
    row = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_name("Marzo").to_python()[1]
    assert row[:7] == ["llegó roto", datetime.date(2024, 3, 1), 0.05, "00101", "007", True, "negative"]
    assert files.open_table("out.xlsx").formats["día"] == "dd/mm/yy" and row[7] < 0


def test_every_row_comes_back_in_its_place(run, tmp_path):
    lines = ["Quejas de marzo;", ";", "n;comentario", "1,5;llegó roto", ";", "2;=todo perfecto", "Fuente: call center;"]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    printed = run("texts", "tone", "a.csv", *FAST)
    back = [line.split(";") for line in printed.out.splitlines()]
    assert [";".join(row[:2]).replace("'", "") for row in back] == lines and "apostrophe" in printed.err
    assert [row[2] for row in back] == ["", "", "tone", "negative", "", "positive", ""] and back[3][3].startswith("-0,")


@pytest.mark.parametrize(("name", "blank"), [("appended", 3), ("tail", 5), ("placeholders", 4)])
def test_new_rows_to_label_get_one_of_the_two_categories(run, faults, name, blank):
    found = run("texts", "suggest", faults / f"suggest_{name}.csv", "--category", "tema", *FAST, "--json")["categories"]
    assert found[:7] == [""] * 7 and len(found) == 7 + blank and set(found[7:]) == {"entrega", "facturacion"}


def test_a_blank_in_a_pair_is_skipped_and_named(run, faults):
    command = ("texts", "compare", "--pairs", faults / "pairs_dropped.csv", *FAST)
    assert [each["verdict"] for each in run(*command, "--json")] == ["opposite", "opposite", None]
    assert "blank (1): 4." in run(*command, "-o", "out.csv").err
    assert files.open_table("out.csv").cells["verdict"].tolist() == ["opposite", "opposite", ""]


def test_a_damaged_photo_is_skipped_and_named(run, shop_photos, tmp_path):
    shutil.copytree(shop_photos, "fotos")
    (tmp_path / "fotos/naranja/0.jpg").write_bytes((shop_photos / "naranja/0.jpg").read_bytes()[:300])
    assert "could not be read (1): naranja/0.jpg" in run("photos", "train", "fotos", "-o", "m").err
    np.savetxt("cross.csv", cross(3, 3))
    damaged, grid = run("photos", "match", "fotos/naranja/0.jpg", "cross.csv", "--json")
    assert "0.jpg" in damaged["error"] and grid["label"] == "aceite"
    found = run("photos", "match", "fotos/naranja/0.jpg", "fotos/naranja/1.jpg", "--model", "m", "--json")
    assert [each["label"] for each in found] == [None, "naranja"]


def test_a_zip_of_comments_is_not_taken_for_an_index(run, faults):
    with zipfile.ZipFile("chat.zip", "w") as archive:
        archive.write(faults / "whatsapp.txt", "_chat.txt")
    assert run("texts", "search", "chat.zip", "caja dañada", *FAST, "--json")["matches"][0]["row"] == 1
    run("words", "train", "chat.zip", "-o", "m", "--from-scratch", "--min-count", 1)
    assert "pedido" in load("m").vectors_ and "tienda" not in load("m").vectors_


@pytest.mark.parametrize(
    "arguments",
    [
        "export m.zip -o m.zip",
        "export classic --format word2vec -o m.zip",
        "export m --format projector -o m",
        "export m -o m/labels.json",
        "words train a.csv --start-from m -o m",
        "texts encode a.csv --encoder fast -o m",
        "texts encode a.csv --encoder fast -o m.zip",
        "texts compare --pairs a.csv -o a.csv",
        "texts tone a.csv -o m/config.json",
        "photos train . --words m -o m",
    ],
)
def test_no_command_writes_over_an_input_or_another_model(run, tmp_path, arguments):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    (tmp_path / "a.csv").write_text("a,b\nllegó tarde,no llegó\nroto,sano\n")
    load("classic").save("m"), load("classic").save("m.zip")
    before = contents()
    assert "Choose another name" in run(*arguments.split(), status=2).err and contents() == before


def test_a_picture_and_a_projector_folder_are_replaced_whole_or_not_at_all(run, tmp_path, monkeypatch):
    def full_disk(*arguments, **options):
        for draft in [*tmp_path.glob(".*/draft/*"), *tmp_path.glob(".*.part")]:
            draft.write_text("half")
        raise OSError(28, "No space left on device")

    commands = [
        ("map", "classic", "--method", "pca", "-o", "a.svg"),
        ("export", "classic", "--format", "projector", "-o", "p"),
    ]
    for command in commands:
        run(*command)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    monkeypatch.setattr("matplotlib.backends.backend_svg.RendererSVG.finalize", full_disk)
    monkeypatch.setattr("embeddings.files.vectors._rows_as_text", full_disk)
    for command in commands:
        assert "No space" in run(*command, status=2).err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
