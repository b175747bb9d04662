"""A model reads a file, a form and a DataFrame as it read its training file."""

import csv
import datetime
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from embeddings import InputError, files, load
from embeddings.tables import (
    EmbeddingRegressor,
    infer_roles,
    one_row,
    open_for,
    predict_rows,
    train_table,
    with_predictions,
)

QUICK = {"model": "trees", "trees": {"rounds": 15}}


def amounts(model, table):
    return model.columns_[0].amounts(model.as_table(table)[model.columns_[0].name]).tolist()


def test_thousands_are_read_as_in_training(faults, tmp_path):
    model = load(train_table(files.read_table(faults / "miles_train.csv"), "compra", **QUICK).save(tmp_path / "m"))
    assert open_for(model, faults / "miles_predict.csv").table["ingreso"].tolist() == [8500, 900]
    assert model.predict(faults / "miles_predict.csv").tolist() == ["si", "no"]
    with pytest.raises(InputError, match="another decimal mark"):
        model.predict(files.read_table(faults / "miles_predict.csv"))
    # What a file proves counts for more.
    (tmp_path / "points.csv").write_text("ingreso,ciudad\n8.500,Lima\n12.75,Lima\n")
    assert amounts(model, tmp_path / "points.csv") == [8.5, 12.75]


@pytest.mark.parametrize("order", [["a", "b", "c"], ["c", "b", "a"], ["b", "a", "c"]])
def test_the_order_of_columns_changes_nothing(order):
    count = np.arange(40)
    table = pd.DataFrame({"a": [f"{n},5" for n in count * 90], "b": (count * 70).astype(str), "c": count * 0.5})
    model = train_table(table[order].assign(y=count * 1.5), "y", **QUICK)
    assert model.parsers_["b"].parse(pd.Series(["1.250"]))[0] == 1250


def test_a_form_shows_values_as_the_file_does_and_reads_them_back(faults):
    model = train_table(faults / "ventas.csv", "total", **QUICK)
    weight, date = model.parsers_["peso"], model.parsers_["fecha"]
    assert (weight.show(5.393), date.show(pd.Timestamp("2024-06-03").timestamp())) == ("5,393", "03/06/2024")
    assert [weight.parse(pd.Series([typed]))[0] for typed in ("5,393", "5.393")] == [5.393, 5.393]
    with pytest.raises(
        InputError, match="^Field “peso”: “mucho” is not a usable number. Correct it, or leave it blank.$"
    ):
        model.predict(one_row(model, {"peso": "mucho"}))


@pytest.mark.parametrize("written", ["workbook", "5%", "5"])
def test_a_percentage_means_the_same_everywhere(faults, tmp_path, written):
    path, whole = faults / "percent_train.xlsx", 100 if written == "5" else 1
    if written != "workbook":
        table, path = files.read_table(path), tmp_path / "a.csv"
        table.assign(descuento=[f"{share * 100:.0f}{written[1:]}" for share in table["descuento"]]).to_csv(
            path, index=False
        )
    model = train_table(path, "compra", **QUICK)
    for read in (lambda path: path, files.read_table):
        assert amounts(model, read(faults / "percent_predict.csv"))[:3] == pytest.approx(
            [whole * n for n in (0.02, 0.05, 0.55)]
        )
        assert amounts(model, read(faults / "percent_predict.xlsx"))[0] == pytest.approx(whole * 0.05)
    for column in (["1", "2", "5"], [1, 2, 5]):
        assert amounts(model, pd.DataFrame({"descuento": column, "ciudad": "Lima"})) == [
            whole * n / 100 for n in (1, 2, 5)
        ]
    assert amounts(model, one_row(model, {"descuento": "5"})) == [whole * 0.05]


def test_a_value_far_outside_gets_a_note(faults):
    model = train_table(faults / "ventas.csv", "total", **QUICK)
    rows = pd.DataFrame(
        {"peso": [5, 9.5, 500, 5], "fecha": ["2024-05-01"] * 3 + ["1990-01-01"], "ciudad": "Lima", "tienda": 2}
    )
    usual, near, heavy, early = (str(row.note or "") for row in predict_rows(model, rows))
    assert usual == near == "" and "peso = 500 (" in heavy and "fecha = 01/01/1990" in early


@pytest.mark.parametrize(
    ("name", "roles"),
    [
        ("year.csv", {"anio": "number"}),
        ("serial.csv", {"fecha": "date", "ventas": "number"}),
        ("units_kg.csv", {"peso": "number", "peso2": "number", "peso3": "number"}),
        ("cuenta.csv", {"cuenta": "category", "x": "number"}),
        ("rindex.csv", {"column_1": "ignored", "edad": "number", "ciudad": "category"}),
    ],
)
def test_useful_columns_are_used(faults, name, roles):
    assert roles.items() <= {(found.name, found.role) for found in infer_roles(files.read_table(faults / name))}


def test_amounts_are_not_dates_and_a_huge_value_is_not_shrunk(faults, tmp_path):
    assert infer_roles(pd.DataFrame({"visitas_dia": [45000, 45500, 9000]}))[0].role == "number"
    model = train_table(faults / "ventas.csv", "total", **QUICK)
    (tmp_path / "a.csv").write_text("fecha;ciudad;tienda;peso\n18/06/2024;Lima;2;5.000\n")
    assert "peso = 5000 (" in str(predict_rows(model, tmp_path / "a.csv")[0].note)


def test_a_serial_is_the_same_day_as_its_date(faults):
    model = train_table(faults / "serial.csv", "ventas", **QUICK)
    days = pd.DataFrame({"fecha": [44927, "01/01/2023", datetime.date(2023, 1, 1)], "tienda": "Lima"})
    assert set(amounts(model, days)) == {pd.Timestamp("2023-01-01").timestamp()}


def test_codes_that_are_one_number_stay_two_categories(tmp_path):
    codes = [f"10.{number}" for number in range(1, 31)]
    pd.DataFrame({"rubro": codes * 3, "y": range(90)}).to_csv(tmp_path / "a.csv", index=False)
    model = train_table(tmp_path / "a.csv", "y", roles={"rubro": "category"}, **QUICK)
    assert sorted(model.columns_[0].levels.labels) == sorted(codes)


def test_errors_name_the_spreadsheets_row(faults, tmp_path):
    model = train_table(faults / "miles_train.csv", "compra", **QUICK)
    (tmp_path / "a.csv").write_text("Clientes nuevos\n\ningreso;ciudad\n900;Lima\n\n9oo;Lima\n800;Lima\n")
    with pytest.raises(InputError, match="“ingreso”, row 6: “9oo”"):
        model.predict(tmp_path / "a.csv")


def test_odd_dataframes(sales):
    table = sales[:90].assign(etiquetas=[["a", "b"], ["c"], []] * 30).convert_dtypes()
    table.loc[0, ["ciudad", "monto", "compra"]] = pd.NA
    model = train_table(table, "compra", **QUICK)
    assert model.rows_ == 89 and "a, b" in model.columns_[-1].levels.labels and len(model.predict(table)) == 90
    with pytest.raises(InputError, match="Two columns are called “monto”"):
        train_table(pd.concat([table, table["monto"]], axis=1), "compra")
    with pytest.raises(InputError, match="not a list"):
        train_table([1, 2], "compra")


def made_up(seed):
    random, rows = np.random.default_rng(seed), 40
    table = {
        "código": random.choice(["007", "012", "130"], rows),
        "ciudad": random.choice(["Ñaña", "San José; sur", 'La "Y", norte', None], rows),
        "día": [
            datetime.datetime(2024, 1, 13) + datetime.timedelta(int(days))
            for days in [0, *random.integers(300, size=rows - 1)]
        ],
        "monto": (random.normal(2000, 2000, rows)).round(2),
        "tasa": np.where(random.random(rows) < 0.1, np.nan, random.integers(1, 600, rows) / 1000),
    }
    return pd.DataFrame(table).assign(y=lambda table: (table["monto"] / 100 + random.normal(size=rows)).round(1))


def save(table, folder, form):
    """The table's file, and its rows as a list of lists."""

    def text(name, value):
        if name == "día":
            return value.strftime(form["date"])
        typed = {"monto": form["money"], "tasa": form["rate"], "y": "{}"}.get(name, "{}").format(value)
        return typed.translate(str.maketrans(",.", form["marks"])) if isinstance(value, float) else typed

    native = form["format"] in ("xlsx", "jsonl")
    body = [
        ["" if pd.isna(value) else value if native else text(name, value) for name, value in row.items()]
        for row in table.to_dict("records")
    ]
    rows = [list(table), *body]
    path = folder / f"table.{form['format']}"
    if form["format"] == "jsonl":
        path.write_text("\n".join(json.dumps(dict(zip(table, row, strict=True)), default=str) for row in body))
        return path, rows
    if form["margins"]:
        rows = [["Ventas de 2024"], [], *rows[:9], [], *rows[9:], [], ["Fuente: área comercial"]]
    if form["format"] == "xlsx":
        with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    elif form["format"] == "xls":
        cells = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        path.write_text(f"<table>{''.join(cells)}</table>", form["encoding"])
    else:
        stream = io.StringIO()
        csv.writer(stream, delimiter=form["separator"]).writerows(rows)
        path.write_bytes(content := stream.getvalue().encode(form["encoding"]))
        if form["format"] == "zip":
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("table.csv", content)
    return path, rows


FORMS = st.fixed_dictionaries(
    {
        "format": st.sampled_from(["csv", "csv", "csv", "zip", "xlsx", "xls", "jsonl"]),
        "separator": st.sampled_from(",;\t|"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "marks": st.sampled_from([",.", ".,", " ,"]),
        "money": st.sampled_from(["{}", "{:,.2f}", "{:,.2f} €"]),
        "rate": st.sampled_from(["{}", "{:.1%}"]),
        "date": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"]),
        "margins": st.booleans(),
    }
)


@settings(
    derandomize=True, deadline=None, max_examples=30, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(st.integers(0, 1000), FORMS, FORMS)
def test_any_dialect_trains_and_predicts_like_the_clean_table_and_comes_back_whole(tmp_path, seed, taught, asked):
    def fit(table):
        return EmbeddingRegressor(**QUICK).fit(table.drop(columns="y"), table["y"])

    clean = made_up(seed)
    model, expected = fit(files.read_table(save(clean, tmp_path, taught)[0])), fit(clean).predict(clean)
    path, rows = save(clean, tmp_path, asked)
    opened = open_for(model, path)
    predictions = predict_rows(model, opened)
    assert [row.prediction for row in predictions] == pytest.approx(expected)

    output = tmp_path / ("out.xlsx" if asked["format"] in ("xlsx", "jsonl") else "out.csv")
    files.write_table(with_predictions(opened.cells, predictions), output, like=opened)
    if output.suffix == ".xlsx":
        back = pd.read_excel(output, engine="calamine", header=None, dtype=object, na_filter=False).to_numpy().tolist()
    else:
        separator = opened.dialect.separator or ("," if opened.dialect.decimal == "." else ";")
        back = list(csv.reader(io.StringIO(output.read_text("utf-8-sig")), delimiter=separator))
    assert [row[:6] for row in back] == [row + [""] * (6 - len(row)) for row in rows]
    assert files.read_table(output)["prediction"].tolist() == pytest.approx(expected, abs=0.006)
