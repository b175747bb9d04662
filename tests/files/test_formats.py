"""Files that are not a plain CSV in UTF-8."""

import json
import zipfile

import pandas as pd
import pytest

from embeddings import InputError, files

RECORDS = [
    {"ciudad": "Lima", "monto": 1.25, "cliente": {"n": "007"}},
    {"ciudad": "Cusco", "monto": None, "cliente": {}},
]


def zipped(path, **members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return path


@pytest.mark.parametrize("text", ["n°", "1° y 2°\nn° 5", "“SÍ” ñ", "日本", "é" * 40 + "\x01" * 9])
def test_valid_utf8_is_always_utf8(write, text):
    assert files.read_texts(write(text, "a.txt")) == text.split("\n")


def test_a_mixed_file_is_refused_with_its_line(write, faults):
    lines = (faults / "mixed_encoding.txt").read_bytes().splitlines()
    for read in (files.read_texts, lambda path: list(files.stream_text(path))):
        with pytest.raises(InputError, match=f"Line {len(lines)} of"):
            read(faults / "mixed_encoding.txt")
        with pytest.raises(InputError, match="Line 3 of"):
            read(write(b"\n".join([lines[-1], lines[-1], lines[0]]), "a.txt"))


def test_the_encoding_option(write):
    path = write("año;señal\n1;piña\n", encoding="cp850")
    assert files.read_table(path, encoding="cp850").to_dict("list") == {"año": [1], "señal": ["piña"]}
    assert list(files.stream_text(path, "cp850")) == ["año;señal\n1;piña\n"]
    for name in ("klingon", "hex"):
        with pytest.raises(InputError, match="not an encoding"):
            files.read_table(path, encoding=name)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=1),
        json.dumps({"total": 2, "datos": RECORDS}),
        "\n".join(map(json.dumps, RECORDS)),
        *(pd.json_normalize(RECORDS).to_json(orient=orient) for orient in ("columns", "split")),
    ],
)
def test_json(write, text):
    table = files.read_table(write(text, "a.json"))
    assert table.loc[0].to_dict() == {"ciudad": "Lima", "monto": 1.25, "cliente.n": "007"}
    assert table.loc[1].isna().tolist() == [False, True, True]


def test_json_lines_of_comments_and_a_broken_line(write, faults):
    assert files.read_texts(faults / "comentarios.jsonl")[0] == "el pedido llegó tarde"
    with pytest.raises(InputError, match="Line 2 "):
        files.read_table(write('{"a": 1}\n{"a": oops}\n', "a.jsonl"))


def test_a_web_page_saved_as_a_workbook(write, faults):
    assert files.read_table(faults / "html2.xls").to_dict("list") == {"ciudad": ["Lima", "Cusco"], "monto": [2, 3]}
    page = """<html><table><tr><td>menú</table><table><thead><tr><th>zona<th>código<th>nota</thead>
    <tr><td rowspan=2>Norte<td>007<td>a &amp; b<br>c<tr><td>012<td>Ñ</table>"""
    assert files.read_table(write(page, "a.xls", "cp1252")).to_numpy().tolist() == [
        ["Norte", "007", "a & b c"],
        ["Norte", "012", "Ñ"],
    ]


def test_zips(tmp_path, faults):
    assert files.read_table(faults / "csv.zip").to_dict("list") == {"a": [1], "b": [2]}
    texts = zipped(tmp_path / "t.zip", a_txt="llegó tarde\nroto", b_txt="año".encode("cp1252"), c_jpg="x")
    assert "".join(files.stream_text(texts)) == "llegó tarde\nroto\naño\n" and not files.is_table(texts)
    assert files.open_texts(texts).cells.to_numpy().tolist() == [
        ["a.txt", "llegó tarde"],
        ["a.txt", "roto"],
        ["b.txt", "año"],
    ]
    two = zipped(tmp_path / "two.zip", a_csv="x\n1", b_csv="x\n2", leeme_txt="hola")
    with pytest.raises(InputError, match="a.csv, b.csv"):
        files.read_table(two)
    assert files.is_table(two) and files.read_table(two, sheet="b.csv")["x"][0] == 2


def test_whatsapp(write, faults):
    table = files.read_table(faults / "whatsapp.txt")
    assert table.loc[0].tolist() == [pd.Timestamp("2024-03-10 09:10"), "Tienda Uno", "el pedido llegó tarde"]
    assert files.read_texts(faults / "whatsapp.txt")[5:] == ["cobraron de más otra vez\nsegunda línea del mensaje"]
    iphone = (
        "[3/13/24, 9:10:05\u202fPM] Ana: ojo: roto\r\n\u200e[3/13/24, 9:11:00\u202fPM] Ana: \u200eimage omitted\r\n"
    )
    assert files.read_table(write(iphone, "_chat.txt")).to_numpy().tolist() == [
        [pd.Timestamp("2024-03-13 21:10:05"), "Ana", "ojo: roto"]
    ]


def test_documents_are_refused_by_name(write, faults):
    renamed = write((faults / "doc.rtf").read_bytes(), "a.txt")
    for path, kind in [
        (faults / "doc.rtf", "RTF"),
        (renamed, "RTF"),
        (write("%PDF-1.4"), "PDF"),
        (write("x", "a.docx"), "Word"),
    ]:
        for read in (files.read_table, files.read_texts, lambda path: list(files.stream_text(path))):
            with pytest.raises(InputError, match=f"is a {kind} document"):
                read(path)


def test_merged_cells_and_two_rows_of_names(write, faults):
    assert (
        files.read_table(faults / "merged_rows.xlsx")["region"].tolist() == ["Norte"] * 4 + ["Sur"] * 4 + ["Centro"] * 4
    )
    names = ["tienda", "ciudad", "Ventas soles", "Ventas unidades", "Costos soles", "Costos unidades"]
    table = files.read_table(faults / "two_row_header.xlsx")
    assert (list(table), len(table), table["Ventas soles"][0]) == (names, 30, 100.5)
    rows = "T0,Lima,1,2,3,4\n" * 3
    for top in ("tienda,ciudad,Ventas,,Costos,\n,,", ",,Ventas,,Costos,\ntienda,ciudad,"):
        assert list(files.read_table(write(f"{top}soles,unidades,soles,unidades\n{rows}"))) == names
    assert (
        list(files.read_table(write(f"tienda,ciudad,Ventas,,Costos,\n,,2023,2024,2023,2024\n{rows}")))[3]
        == "Ventas 2024"
    )
    assert len(files.read_table(write("tienda,peso\nT0,sin pesar\n" + "T1,3\n" * 3))) == 4
    assert len(files.read_table(write("a,b,c\nsin pesar,aprox 2,no\n" + "1,2,3\n" * 3))) == 4


def test_row_names_from_r(write, faults):
    assert list(files.read_table(write('"a","b"\n"Ana",30,1\n"Luis",41,2\n'))) == ["column_1", "a", "b"]
    assert files.read_table(write("producto,precio\narroz,3,A\nsal,4,B\n"))["producto"][0] == "arroz"
    assert files.read_table(faults / "rindex.csv").loc[0].to_dict() == {"column_1": 1, "edad": 30, "ciudad": "Lima"}


def test_a_stray_cell_is_refused_before_the_sheet_is_opened(faults):
    with pytest.raises(InputError, match="row 1048576 and column AE"):
        files.read_table(faults / "stray_cell.xlsx")


def test_a_workbooks_percentages_and_padded_codes(faults):
    row = files.read_table(faults / "percent_predict.xlsx").loc[0]
    assert (row["descuento"], row["ubigeo"]) == (
        files.read_table(faults / "percent_predict.csv")["descuento"][1],
        "010101",
    )


def test_units_and_words_for_a_blank(write, faults):
    opened = files.open_table(faults / "units_kg.csv")
    table = opened.table
    assert table["peso"].equals(table["peso2"]) and table["peso3"].fillna(table["peso"]).equals(table["peso"])
    assert table["peso3"].isna().sum() == 22 and any("sin pesar" in str(note) for note in opened.notes)
    assert files.read_table(write("peso;caja\n1,5\u00a0kg;A\n500 g;A\n2kg;A\n"))["peso"].tolist() == [1.5, 0.5, 2]
    assert files.read_table(write("peso,caja\n500,A\n750,A\n1.5kg,A\n"))["peso"][2] == "1.5kg"
    assert files.read_table(write("aula,plazo\n1A,36 meses\n2B,60 meses\n3A,36 meses\n")).dtypes.tolist() == [
        "str",
        "str",
    ]


@pytest.mark.parametrize(
    ("name", "last", "rows"),
    [("suggest_appended.csv", 12, 10), ("suggest_tail.csv", 13, 12), ("pairs_dropped.csv", 4, 3)],
)
def test_a_row_that_could_be_data_is_data(faults, name, last, rows):
    opened = files.open_texts(faults / name, guess=True)
    assert (opened.rows[-1], len(opened.texts)) == (last, rows)


def test_comments_that_look_like_footnotes(write):
    tail = "\nFuente: no echa agua,\n* urgente,\nTotal desastre de pedido,\n"
    assert len(files.read_texts(write("comentario,estrellas\nroto,1\ntarde,2\n" + tail))) == 5


def test_the_column_named_like_comments_wins(write, faults):
    assert files.open_texts(faults / "wrong_text_column.csv").column == "comentario"
    path = write("tipo_reclamo,detalle\nmala atención,el chofer llegó tarde y fue grosero\nmala atención,no vino\n")
    assert files.open_texts(path).column == "detalle"
