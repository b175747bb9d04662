import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from embeddings import files
from embeddings.errors import InputError

RISKY = ["=1+1", "+A1", "-2+A1", "@SUM(A1)", " =1", "\tx"]
SAFE = ["-5", "-1.250,5", "-", "a=b", "año", "https://example.com", "{=1+1}"]
LABELS = ["año", "té verde", "té_verde"]
MATRIX = np.random.default_rng(0).normal(size=(3, 4)).astype("float32")


def test_csv_cells_never_run():
    stream = io.StringIO()
    files.write_table(pd.DataFrame({"=x": pd.Categorical(RISKY + SAFE), "n": -1.5}), stream)
    header, *rows = csv.reader(io.StringIO(stream.getvalue()))
    assert header == ["'=x", "n"]
    assert rows == [[text, "-1.5"] for text in ["'" + text for text in RISKY] + SAFE]


def test_xlsx_cells_never_run(tmp_path):
    files.write_table(pd.DataFrame({"=x": RISKY + SAFE}), tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        xml = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml and b"hyperlink" not in xml
    assert files.open_table(tmp_path / "a.xlsx").cells["=x"].tolist() == RISKY + SAFE


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_a_written_table_reads_back(tmp_path, name):
    days = pd.to_datetime(["2024-01-02", None]).as_unit("us")
    frame = pd.DataFrame({"texto": ["ñ, a\nb", None], "n": [1, -2], "x": [None, 0.5], "día": days})
    files.write_table(frame, tmp_path / name)
    pd.testing.assert_frame_equal(files.read_table(tmp_path / name), frame)
    assert name == "a.xlsx" or (tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_failed_write_leaves_the_earlier_file(write, tmp_path):
    path = write("earlier", "a.xlsx")
    with pytest.raises(InputError, match="Excel"):
        files.write_table(pd.DataFrame({"x": ["a" * 40_000]}), path)
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]
    with pytest.raises(InputError, match="could not be written"):
        files.write_table(pd.DataFrame({"x": [1]}), path / "b.csv")


def test_gensim_and_we_read_each_other(tmp_path):
    KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
    (path,) = files.write_vectors(LABELS, MATRIX, tmp_path / "a.vec", "word2vec")
    theirs = KeyedVectors.load_word2vec_format(path)
    assert theirs.index_to_key == ["año", "té_verde_2", "té_verde"]
    np.testing.assert_array_equal(theirs.vectors, MATRIX)
    for header in (True, False):
        theirs.save_word2vec_format(str(path), write_header=header)
        labels, matrix = files.read_vectors(path)
        assert labels == theirs.index_to_key and matrix.dtype == "float32"
        np.testing.assert_array_equal(matrix, MATRIX)
    for binary in (path, tmp_path / "a.bin"):
        theirs.save_word2vec_format(str(binary), binary=True)
        with pytest.raises(InputError, match="binary"):
            files.read_vectors(binary)


def test_projector_has_a_header_only_above_two_columns(tmp_path):
    vectors, metadata = files.write_vectors(["a\tb", "c", "d"], MATRIX, tmp_path / "out", "projector")
    assert metadata.read_text() == "a b\nc\nd\n"
    np.testing.assert_array_equal(np.loadtxt(vectors, "float32", delimiter="\t"), MATRIX)
    files.write_vectors(list("abc"), MATRIX, tmp_path / "out", "projector", counts=[3, 2, 1])
    assert metadata.read_text() == "label\tcount\na\t3\nb\t2\nc\t1\n"


def test_vectors_as_csv(tmp_path):
    table = pd.read_csv(files.write_vectors(LABELS, MATRIX, tmp_path / "a.csv", "csv", counts=[3, 2, 1])[0])
    assert (table["label"].tolist(), table["count"].tolist()) == (LABELS, [3, 2, 1])
    np.testing.assert_array_equal(table.iloc[:, 2:].astype("float32"), MATRIX)


def test_oddities_of_published_vectors(write):
    text = "# 1 2 \r\n\u00a0 3 4 \r\n. . . 5 6\r\n2024 7 8\r\n"
    labels, matrix = files.read_vectors(write(gzip.compress(text.encode()), "a.txt.gz"))
    assert (labels, matrix[:, 0].tolist()) == (["#", "\u00a0", ". . .", "2024"], [1, 3, 5, 7])


@pytest.mark.parametrize("line", ["b 1", "b 1 2 3", "b 1 x", "b 1 nan", "b"])
def test_a_bad_line_is_named(write, line):
    with pytest.raises(InputError, match="Line 4 "):
        files.read_vectors(write(f"2 2\na 1 2\n\n{line}\n", "a.vec"))


def test_a_file_cut_short(write):
    with pytest.raises(InputError, match="announces 3"):
        files.read_vectors(write("3 2\na 1 2\n", "a.vec"))


@settings(derandomize=True, deadline=None, max_examples=30, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.text("añ2 _\n#", max_size=4), min_size=4, max_size=4),
    arrays("float32", (4, 3), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)),
)
def test_any_vectors_come_back(tmp_path, labels, matrix):
    names, back = files.read_vectors(files.write_vectors(labels, matrix, tmp_path / "a.vec", "word2vec")[0])
    assert len(set(names)) == 4
    np.testing.assert_array_equal(back, matrix)
