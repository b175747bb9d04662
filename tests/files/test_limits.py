import dataclasses
import gzip
import io
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from PIL import Image

from embeddings import files
from embeddings.errors import InputError
from embeddings.files import limits

ROOT = Path(__file__).parents[2]


def refusal(read, *arguments):
    with pytest.raises(InputError) as caught:
        read(*arguments)
    return caught.value.key.removeprefix("files.limit_")


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Hoja"><table:table-row table:number-rows-repeated="{rows}">'
            '<table:table-cell office:value-type="float" office:value="1.5"/></table:table-row>'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


@pytest.mark.parametrize("name", [field.name for field in dataclasses.fields(limits.Limits)])
def test_every_limit_is_tighter_on_a_space_and_documented(monkeypatch, name):
    monkeypatch.setenv("SPACE_ID", "someone/vecinas")
    limit = getattr(limits.current(), name)
    assert limit < getattr(limits.LOCAL, name)
    limits.check(name, limit)
    with pytest.raises(InputError, match="limit.*own computer"):
        limits.check(name, limit + 1)
    unit = limits.MB if name.endswith("_bytes") else 1
    manual = (ROOT / "docs/files.md").read_text("utf-8").replace(" MB", "")
    assert f"| `{name}` | {getattr(limits.LOCAL, name) // unit:,} | {limit // unit:,} |" in manual


@pytest.mark.parametrize("name", ["upload_bytes", "table_bytes", "rows", "columns", "cells"])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_tables(tmp_path, tighten, name, suffix):
    path, frame = tmp_path / f"a{suffix}", pd.DataFrame({"a": range(20), "b": "x", "c": "y"})
    frame.to_parquet(path) if suffix == ".parquet" else files.write_table(frame, path)
    tighten(**{name: 2})
    assert refusal(files.read_table, path) == name


def test_texts(write, tighten):
    path = write("uno\ndos\ncuatro\n", "a.txt")
    for name in ("text_chars", "texts"):
        tighten(**{name: 2})
        assert refusal(files.read_texts, path) == name


def test_a_compressed_bomb_is_refused_before_it_takes_memory(write, tighten):
    path = write(gzip.compress(b"a,b\n" * 250_000) * 60, "a.csv.gz")
    tighten(table_bytes=40 * limits.MB, decompressed_bytes=10 * limits.MB)
    read = files.read_table
    tracemalloc.start()
    try:
        assert refusal(read, path) == "table_bytes"
        assert tracemalloc.get_traced_memory()[1] < 15 * limits.MB
    finally:
        tracemalloc.stop()
    assert refusal(list, files.stream_text(path)) == "decompressed_bytes"


def test_small_workbooks_that_describe_huge_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("ZZ1000000", 1)
    assert refusal(files.read_table, tmp_path / "a.xlsx") == "cells"
    assert refusal(files.read_table, ods(tmp_path / "a.ods", rows=10**8)) == "rows"
    assert files.read_table(ods(tmp_path / "a.ods", rows=3))["column_1"].tolist() == [1.5] * 3


def test_files_that_repeat_a_long_text(tmp_path, tighten):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 10_000] * 200)
    pd.DataFrame({"a": pd.Categorical(["x" * 1000] * 5000)}).to_parquet(tmp_path / "a.parquet")
    tighten(table_bytes=limits.MB)
    for path in (tmp_path / "a.xlsx", tmp_path / "a.parquet", ods(tmp_path / "a.ods", rows=50_000)):
        assert refusal(files.read_table, path) == "table_bytes"


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_pictures(tmp_path, tighten):
    for side in (11_000, 20_000):  # Pillow warns about the first, and refuses the second itself
        assert refusal(files.read_picture, f"P5 {side} {side} 255 ".encode()) == "pixels"
    stream = io.BytesIO()
    Image.new("L", (4, 4)).save(stream, "PNG")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("a/1.png", "b/1.png"):
            archive.writestr(name, stream.getvalue())
    for name in ("pictures", "decompressed_bytes"):
        tighten(**{name: 1})
        assert refusal(files.open_labelled_pictures, tmp_path / "a.zip") == name


def test_importing_loads_no_heavy_library():
    code = (
        "import sys; from embeddings import files; from embeddings.files import limits;"
        "files.stream_text, files.is_table, files.read_vectors;"
        "assert not {'pandas', 'pyarrow', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
