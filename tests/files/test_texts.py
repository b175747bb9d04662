import gzip
import lzma

import pytest

from embeddings import files
from embeddings.errors import InputError
from embeddings.files import sources

COMMENTS = ["Llegó tarde, frío y roto", "Muy bueno, gracias", 'Dijo "mañana"', "Caro, malo, lento", "N/A"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["año", "¿Qué pasó?", "sí\nno", "¡¡¡Pésimo!!! :( $$$ ### €€€", "“Ñandú”… ÁÉÍÓÚ ½ ¿¿??", "É"]
)
def test_short_spanish_files(write, text, encoding):
    assert files.read_texts(write(text, "a.txt", encoding)) == text.split("\n")


@pytest.mark.parametrize("text", ["😡😡😡!!!", "Ã©Ã± ya venía roto", "a\x0c\x1b[0m ñ", "@#$%^&*" * 20])
def test_odd_but_valid_utf8(write, text):
    assert files.read_texts(write(text, "a.txt")) == [text]


def test_a_text_file_has_one_comment_a_line(write):
    reading = files.open_texts(write("\r\n \r\n".join(COMMENTS), "a.txt"))
    assert reading.texts == reading.cells[reading.column].tolist() == COMMENTS


@pytest.mark.parametrize("header", ["comentario\n", "Comentario del cliente\n", "¿Qué opina de nosotros?\n", ""])
@pytest.mark.parametrize("count", [3, 5])
def test_one_column_with_unquoted_commas(write, header, count):
    assert files.read_texts(write(header + "\n".join(COMMENTS[:count]))) == COMMENTS[:count]


def test_the_text_column_is_found_and_rows_stay_aligned(write):
    path = write("fecha;monto;detalle\n01/02/2024;1.234;llegó muy tarde\n02/02/2024;2.345;\n3/2/2024;1;bien\n")
    reading = files.open_texts(path)
    assert (reading.column, reading.texts) == ("detalle", ["llegó muy tarde", "", "bien"])
    assert reading.cells["monto"].tolist() == ["1.234", "2.345", "1"]
    assert files.read_texts(path, "MONTO")[0] == "1.234"


def test_two_text_columns_need_a_choice(write):
    with pytest.raises(InputError, match="--column"):
        files.read_texts(write("pros,contras\nmuy buen precio,llega muy tarde\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: lzma.compress(data, preset=0)])
def test_streaming_gives_whole_lines(write, monkeypatch, encoding, pack):
    monkeypatch.setattr(sources, "BLOCK_BYTES", 128)
    text = "plain words only\r\n" * 20 + "el niño comió piña\r\n" * 40
    blocks = list(files.stream_text(write(pack(text.encode(encoding)), "a.txt")))
    assert "".join(blocks) == text.replace("\r", "")
    assert len(blocks) > 5 and all(block.endswith("\n") for block in blocks)


def test_streaming_breaks_an_endless_line_between_words(write, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK_BYTES", 128)
    blocks = list(files.stream_text(write("ñandú " * 500, "a.txt")))
    assert "".join(blocks).split() == ["ñandú"] * 500
    assert max(map(len, blocks)) < 3 * 128


def test_is_table():
    assert all(map(files.is_table, ["a.CSV", "a.tsv.gz", "a.xlsx", "a.parquet", "adult.data.xz"]))
    assert not any(map(files.is_table, ["a.txt", "a.txt.xz", "a"]))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="no file “nada.txt”"):
        files.read_texts(tmp_path / "nada.txt")
    with pytest.raises(InputError, match="is a folder"):
        files.read_texts(tmp_path)
