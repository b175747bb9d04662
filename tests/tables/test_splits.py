"""Scores that a random split would flatter."""

import numpy as np
import pandas as pd
import pytest

from embeddings import InputError, files, load
from embeddings.tables import compare_models, predict_rows, summary, train_table
from embeddings.tables.dataset import Dataset


def said(model):
    return " ".join(map(str, summary(model)))


@pytest.fixture(scope="module")
def customers(faults):
    return files.read_table(faults / "repeated_customers.csv")


def test_coin_flips_score_as_chance_for_new_customers_and_are_remembered_for_known_ones(customers, tmp_path):
    model = load(train_table(customers, "fuga").save(tmp_path / "model"))
    assert model.study_["scores"]["accuracy"] < 0.65 and model.study_["known"]["accuracy"] > 0.95
    assert "“cliente_id” never seen" in said(model) and "not clearly better" in said(model)
    assert model.score(customers, customers["fuga"]) == 1
    assert "cliente_id = C000" in str(predict_rows(model, customers[:1])[0].reasons[0])


def test_neither_a_missing_id_nor_pasted_rows_nor_the_comparison_flatters(customers):
    anonymous = customers.drop(columns="cliente_id")
    once = anonymous.drop_duplicates("ingreso")
    for table in (anonymous, pd.concat([once, once]), pd.concat([once, once])[["edad", "ciudad", "fuga"]]):
        assert train_table(table, "fuga").study_["scores"]["accuracy"] < 0.68
    assert compare_models(customers, "fuga").scores["accuracy"].max() < 0.68


def test_the_user_may_name_the_group_or_say_that_there_is_none(customers, sales):
    assert Dataset.of(customers, "fuga").split(group="").entity is None
    dataset = Dataset.of(sales, "compra")
    for held in dataset.held_out(dataset.split(group="Ciudad"), 5):
        assert not set(sales["ciudad"][held]) & set(sales["ciudad"][~held])
    with pytest.raises(InputError, match="fewer than 5"):
        train_table(customers.assign(zona=["a", "b"] * 200), "fuga", group="zona")


def test_a_strong_category_natural_repeats_and_an_idle_date_leave_the_split_random(sales):
    random = np.random.default_rng(0)
    post, shift = random.integers(40, size=2000), random.integers(3, size=2000)
    staff = pd.DataFrame({"employee_post": post, "shift": shift}).astype(str).radd("x")
    for table, target in ((sales, "compra"), (staff.assign(pay=post + shift + random.normal(0, 3, 2000)), "pay")):
        split = Dataset.of(table, target).split()
        assert (split.entity, split.date, len(set(split.together))) == (None, None, len(table))


def test_a_trend_is_measured_on_the_latest_rows_and_followed(faults, tmp_path):
    model = load(train_table(faults / "trend.csv", "ventas").save(tmp_path / "model"))
    scores, future = model.study_["scores"], files.read_table(faults / "trend_future.csv")
    assert scores["rmse"] < scores["last_period_rmse"] and "Same as the last period" in said(model)
    answers = predict_rows(model, future)
    assert [each.prediction for each in answers] == pytest.approx(future["ventas"].tolist(), abs=15)
    assert all("beyond the training dates" in str(each.note) for each in answers)
    assert predict_rows(model, future.assign(fecha=pd.Timestamp("2023-02-01")))[0].prediction == pytest.approx(
        131, abs=10
    )


def test_a_season_is_used_only_once_it_has_been_seen_twice(tmp_path):
    days = pd.date_range("2022-01-01", "2025-12-31")
    table = pd.DataFrame(
        {"fecha": days, "ventas": 100 + 60 * (days.month == 7) + np.random.default_rng(0).normal(size=len(days))}
    )
    models = [load(train_table(part, "ventas").save(tmp_path / str(len(part)))) for part in (table, table[-365:])]
    julys = [model.predict(pd.DataFrame({"fecha": [pd.Timestamp("2026-07-15")]}))[0] for model in models]
    assert julys[0] == pytest.approx(160, abs=4) and julys[1] == pytest.approx(100, abs=12)


def test_a_trend_that_nobody_looked_for_stays_at_its_last_level_and_not_last_years():
    days = pd.date_range("2023-01-01", "2025-12-31")
    model = train_table(pd.DataFrame({"fecha": days, "ventas": np.linspace(100, 400, len(days))}), "ventas", date="")
    assert model.predict(pd.DataFrame({"fecha": [pd.Timestamp("2026-01-05")]}))[0] > 340


def test_sales_by_product_beat_the_last_period_and_missing_zeros_are_pointed_out():
    random = np.random.default_rng(0)
    levels = np.exp(random.normal(1, 1, (40, 1)) + random.normal(0, 0.12, (40, 44)).cumsum(axis=1))
    weeks = pd.MultiIndex.from_product(
        [[f"p{n}" for n in range(40)], pd.date_range("2025-01-06", periods=44, freq="7D")]
    )
    table = (
        pd.DataFrame({"unidades": random.poisson(levels).ravel()}, weeks)
        .rename_axis(["producto", "semana"])
        .reset_index()
    )
    past, future = table[table["semana"] < "2025-10-10"], table[table["semana"] >= "2025-10-10"]
    model = train_table(past, "unidades")
    last = future["producto"].map(past.groupby("producto")["unidades"].last())
    assert ((model.predict(future) - future["unidades"]) ** 2).mean() < ((last - future["unidades"]) ** 2).mean()
    assert "without sales" not in said(model) and "without sales" in said(
        train_table(past[past["unidades"] > 0], "unidades")
    )


def test_every_way_to_say_yes_is_one_class(faults, sales):
    assert "2 classes: No (160), Sí (140)" in said(train_table(faults / "yesno.csv", "compra"))
    for values, classes in ((["S", "M", "N", "1"], 4), (["Sí", "yes", "No", "quizá"], 3), (["TRUE", "0", "F", "1"], 2)):
        assert len(Dataset.of(sales.assign(compra=values * 225), "compra").classes) == classes


@pytest.mark.parametrize("formula", ["importe / precio", "importe - 8 * precio", "importe > precio * 8"])
def test_two_columns_that_give_the_target_away_are_pointed_out(sales, formula):
    random = np.random.default_rng(0)
    table = sales.assign(precio=random.uniform(5, 90, 900).round(1), importe=random.uniform(20, 900, 900).round(2))
    table["y"] = table.eval(formula)
    assert {"importe", "precio"} <= {value for note in train_table(table, "y").notes_ for value in note.values.values()}


def test_products_that_grow_month_by_month_are_a_trend_and_not_just_entities():
    random = np.random.default_rng(0)
    product, month = np.divmod(np.arange(720), 12)
    sold = random.uniform(100, 1000, 60)[product] * (1 + 0.04 * month) + random.normal(0, 5, 720)
    months = pd.date_range("2025-01-01", periods=12, freq="MS")[month]
    split = Dataset.of(pd.DataFrame({"product_id": product, "month": months, "sold": sold}), "sold").split()
    assert (split.date, split.series) == ("month", ("product_id",))


@pytest.mark.parametrize("slip", ["2099-01-01", "1970-01-01"])
def test_one_mistyped_year_does_not_ruin_a_forecast(faults, slip):
    table = files.read_table(faults / "trend.csv").assign(noise=np.random.default_rng(0).normal(size=300))
    table.loc[5, "fecha"] = pd.Timestamp(slip)
    model = train_table(table, "ventas")
    assert model.study_["scores"]["rmse"] < 10 and [note.key for note in model.notes_] == ["tables.far_dates"]


def test_an_amount_that_is_zero_until_late_has_a_score(faults):
    table = files.read_table(faults / "trend.csv")
    table.loc[:245, "ventas"] = 0
    assert np.isfinite(list(train_table(table, "ventas").study_["scores"].values())).all()
