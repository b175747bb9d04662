import csv
import datetime
import gzip
import io
import lzma
import os
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from embeddings import files
from embeddings.errors import InputError

quick = settings(
    derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
CLEAN = "código,nombre,fecha,monto\n007,José,2024-01-15,1250.5\n012,Ñaña,2024-02-03,89.9\n130,Ana,2023-12-28,-4\n"
SPANISH = "código;nombre;fecha;monto\n007;José;15/01/2024;1.250,50\n012;Ñaña;03/02/2024;89,9\n130;Ana;28/12/23;-4\n"
EXPECTED = {
    "código": ["007", "012", "130"],
    "nombre": ["José", "Ñaña", "Ana"],
    "fecha": [pd.Timestamp(day) for day in ("2024-01-15", "2024-02-03", "2023-12-28")],
    "monto": [1250.5, 89.9, -4],
}
FORMS = {
    "clean": CLEAN,
    "spanish": SPANISH,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace(",José", ', "José" '),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN.replace("\n", ",\n").replace("monto,", "monto"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "title": "Ventas de 2024\n\n" + CLEAN,
    "title with commas": "Ventas, compras, gastos, otros\n\n" + CLEAN,
    "padded title": "Ventas;;;\nFecha:;01/02/2024;;\n;;;\n" + SPANISH,
    "units": CLEAN.replace("monto\n", "monto\n,,,(S/)\n"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "excel hint": "sep=;\n" + SPANISH,
    "footnotes": CLEAN + "\nFuente: INEI, Lima, Perú, 2024, anexo\n(*) Cifras provisionales\n",
    "total": CLEAN + "Total,,,1336.4\n",
    "repeated header": CLEAN.replace("130", "código,nombre,fecha,monto\n130"),
    "currency": CLEAN.replace("1250.5", '"S/ 1,250.50"').replace("-4", "(S/ 4.00)"),
    "month names": CLEAN.replace("2024-01-15", "15 de enero de 2024").replace("2023-12-28", "28-dic-23"),
    "excel codes": CLEAN.replace("007", '="007"'),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": SPANISH.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "xz": lzma.compress(CLEAN.encode(), preset=0),
}


def values(column):
    return [None if pd.isna(value) else value for value in column]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_one(write, form):
    assert files.read_table(write(FORMS[form])).to_dict("list") == EXPECTED


def test_cells_stay_as_typed_and_notes_tell_what_was_skipped(write):
    reading = files.open_table(write("Ventas\n" + SPANISH + "\nFuente: INEI\n", encoding="cp1252"))
    assert reading.cells["monto"].tolist() == ["1.250,50", "89,9", "-4"]
    assert (reading.dialect.decimal, reading.dialect.date_order) == (",", "dmy")
    assert [str(note) for note in reading.notes] == [
        "Encoding: Windows-1252.",
        "Columns are separated by semicolons.",
        "Rows skipped above the table (1): 1.",
        "Rows skipped as footnotes or totals (1): 7.",
        "Decimal comma (1.234,5) in: monto.",
        "Dates start with the day in: fecha.",
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "?", "N/A", "#N/A", "null", "NA", "-", "", "2"], [1, *[None] * 7, 2]),
        (["None", "unknown", "?", "Gas"], ["None", "unknown", None, "Gas"]),
        (["PE", "NA", "CL"], ["PE", "NA", "CL"]),
        (["Lima", "NA", "Cusco"], ["Lima", None, "Cusco"]),
        (["1", "2", "tres"], ["1", "2", "tres"]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["12%", "7,5 %"], [0.12, 0.075]),
        (["", ""], [None, None]),
    ],
)
def test_column_types(write, cells, expected):
    path = write("n;x\n" + "".join(f"{number};{cell}\n" for number, cell in enumerate(cells)))
    assert values(files.read_table(path)["x"]) == expected


def test_the_whole_file_settles_a_decimal_mark(write):
    assert files.read_table(write("a,b\n1.234,x\n"))["a"][0] == 1.234
    assert files.read_table(write('a,b\n"1,234",x\n'))["a"][0] == 1234
    assert files.read_table(write("a;b\n1.234;0,5\n"))["a"][0] == 1234
    path = write("a;b\n1.234;x\n")
    with pytest.raises(InputError, match="“a”.*1.234.*--decimal"):
        files.read_table(path)
    assert files.read_table(path, decimal=",")["a"][0] == 1234


def test_the_whole_file_settles_a_date_order(write):
    assert files.read_table(write("a,b\n01/02/2024,01/13/2024\n"))["a"][0].month == 1
    path = write("a,b\n01/02/2024,x\n")
    with pytest.raises(InputError, match="01/02/2024.*--date-order"):
        files.read_table(path)
    assert files.read_table(path, date_order="dmy")["a"][0].month == 2


def test_incomplete_last_rows_are_data(write):
    table = files.read_table(write("nombre,edad,ciudad\nAna,3,Lima\nLuis,4\nRosa María León,,\n"))
    assert values(table["edad"]) == [3, 4, None]


def test_a_stray_quote_swallows_no_rows(write):
    table = files.read_table(write('a,b\n"abierta,1\ntubo de 5" x,2\n"dos\nlíneas",3\n'))
    assert table["a"].tolist() == ['"abierta', 'tubo de 5" x', "dos\nlíneas"]


def test_a_row_with_too_many_cells_is_named(write):
    with pytest.raises(InputError, match="Row 3 of “data.csv”"):
        files.read_table(write("a,b\nx,1\ny,z,2\nw,3\n"))
    with pytest.raises(InputError, match="Row 2"):
        files.read_table(write("id,texto\n1,muy mal, roto\n2,bien, gracias\n"))


def test_headers(write):
    assert list(files.read_table(write(",a,a, b  c\n0,1,2,3\n"))) == ["column_1", "a", "a_2", "b c"]
    assert list(files.read_table(write("país,2020,2021\nPerú,5,6\nChile,7,8\n"))) == ["país", "2020", "2021"]
    assert files.read_table(write("Ana,31\nLuis,45\n"))["column_2"].tolist() == [31, 45]
    assert len(files.read_table(write("a,b\nc,d\n"), header_row=0)) == 2
    assert list(files.read_table(write("a,b\n\nc,d\ne,f\n"), header_row=3)) == ["c", "d"]
    assert list(files.read_table(write("a b\n1 2\n"), separator="space")) == ["a", "b"]


def test_one_column_of_decimal_commas(write):
    assert files.read_table(write("peso\n1,5\n2,25\n3,5\n"))["peso"].tolist() == [1.5, 2.25, 3.5]


def test_adult(write):
    row = "25, ?, 226802, 11th, 7, Never-married, Sales, Own-child, Black, Male, 0, 0, 40, Peru, {}.\n"
    text = "|1x3 Cross validator\n" + row.format("<=50K") + row.format(">50K") + "\n"
    table = files.read_table(write(text, "adult.test"))
    assert table["income"].tolist() == ["<=50K", ">50K"]
    assert table["hours-per-week"].tolist() == [40, 40]
    assert table["workclass"].isna().all()


def test_workbook(tmp_path):
    rows = [["Ventas"], [], list(EXPECTED), *zip(*EXPECTED.values(), strict=True), [], ["Fuente: INEI"]]
    path = workbook(tmp_path / "a.xlsx", Portada=[["Informe anual"]], Año=rows, Otra=[["x"], [1.234]])
    reading = files.open_table(path)
    assert reading.table.to_dict("list") == EXPECTED
    assert "Portada, Otra" in str(reading.notes[1])
    assert files.read_table(path, sheet="otra")["x"][0] == files.read_table(path, sheet=3)["x"][0] == 1.234
    with pytest.raises(InputError, match="Portada, Año, Otra"):
        files.read_table(path, sheet="nada")


def test_an_excel_97_workbook(tmp_path):
    book, as_date = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    sheet = book.add_sheet("Año")
    for row, cells in enumerate([["Ventas"], [], list(EXPECTED), *zip(*EXPECTED.values(), strict=True)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, as_date if isinstance(cell, datetime.date) else xlwt.Style.default_style)
    book.save(tmp_path / "a.xls")
    assert files.read_table(tmp_path / "a.xls").to_dict("list") == EXPECTED


def test_a_workbooks_own_numbers_ignore_the_decimal_mark(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Hoja=[["x"], [1.234], ["1.234"], ["2,5"]])
    assert files.read_table(path)["x"].tolist() == [1.234, 1234, 2.5]


def test_parquet(tmp_path):
    frame = pd.DataFrame(EXPECTED, index=[5, 2, 9]).assign(
        tasa=[1.234, None, 2.345], tipo=pd.Categorical(["a", None, "b"]), día=datetime.date(2024, 1, 2)
    )
    frame.to_parquet(tmp_path / "a.parquet")
    table = files.read_table(tmp_path / "a.parquet")
    assert list(table) == list(frame)
    assert table[list(EXPECTED)].to_dict("list") == EXPECTED
    assert (values(table["tasa"]), values(table["tipo"])) == ([1.234, None, 2.345], ["a", None, "b"])
    assert table["día"][0] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize(
    ("content", "options", "key"),
    [
        ("", {}, "empty"),
        (",,\n,,\n", {}, "empty"),
        ("a,b\n", {}, "no_rows"),
        ("<html><table>", {}, "not_table"),
        (bytes(range(256)), {}, "not_text"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"PAR1\x15 cut short", {}, "damaged"),
        (FORMS["gzip"][:30], {}, "damaged"),
        (CLEAN, {"decimal": ";"}, "bad_decimal"),
        (CLEAN, {"date_order": "ymd"}, "bad_date_order"),
        (CLEAN, {"separator": ";;"}, "bad_separator"),
        (CLEAN, {"header_row": 9}, "bad_header_row"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_keep_the_folder_private(write, tmp_path, content, options, key):
    with pytest.raises(InputError) as caught:
        files.read_table(write(content), **options)
    assert caught.value.key == f"files.{key}"
    assert tmp_path.name not in str(caught.value) + caught.value.message.say("es")


def test_find_column():
    assert files.find_column(["Año de alta", "edad"], " ANO_de_alta") == "Año de alta"
    assert files.find_column(["a", "A"], "A") == "A"
    with pytest.raises(InputError, match="Año, edad"):
        files.find_column(["Año", "edad"], "sexo")
    with pytest.raises(InputError, match="several"):
        files.find_column(["año", "ano"], "ANO")


@quick
@given(
    st.lists(st.text('añé ,;\t"\n', max_size=8).map("x{}".format), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_proper_csv_gives_its_cells_back(write, texts, separator, encoding):
    rows = [[str(number), text] for number, text in enumerate(texts)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([["n", "texto"], *rows])
    assert files.open_table(write(stream.getvalue(), encoding=encoding)).cells.to_numpy().tolist() == rows


@quick
@given(st.text('a1 ,;."\n\r\t-/', max_size=40) | st.binary(max_size=40))
def test_any_file_is_read_or_refused_in_words(write, content):
    for read in (files.read_table, files.read_texts, files.read_grid, files.read_vectors):
        with suppress(InputError):
            read(write(content))


@pytest.mark.parametrize(
    ("name", "shape", "numbers"),
    [
        ("madrid_covid_municipios.csv", (5743, 9), 6),
        ("catalogo_datos.csv", (737, 15), 4),
        ("chile_pobreza_comunal.xlsx", (345, 10), 6),
        ("bank.csv", (4521, 17), 7),
    ],
)
def test_published_files(name, shape, numbers):
    if "EMBEDDINGS_DATA" not in os.environ:
        pytest.skip("set EMBEDDINGS_DATA to the folder of outside data")
    table = files.read_table(Path(os.environ["EMBEDDINGS_DATA"], "messy", name))
    assert (table.shape, table.select_dtypes("number").shape[1]) == (shape, numbers)
