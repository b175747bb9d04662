import numpy as np
import pandas as pd
import pytest

from embeddings import InputError, files
from embeddings.tables import compare_models, explain, one_row, open_for, predict_rows, train_table, with_predictions
from embeddings.tables.comparison import paired_change, sentence
from embeddings.tables.dataset import Dataset
from embeddings.tables.leaks import find_leaks
from embeddings.tables.target import Target


def leaks(table, target):
    dataset = Dataset.of(table, target)
    return [note.values["column"] for note in find_leaks(dataset, [], dataset.split())]


def keys(notes):
    return [note.key for note in notes]


def test_the_study_finds_what_matters(models):
    study = models["tables"][0].study_
    assert set(list(study["importance"])[:2]) == {"ciudad", "monto"}
    assert sum(group["rows"] for group in study["groups"]["ciudad"]) == study["scores"]["rows"] == 180
    assert study["calibration"][0]["actual"] < 0.2 < 0.8 < study["calibration"][-1]["actual"]


def test_pushes_have_the_right_sign(models):
    model = models["tables"][0]
    pushes = explain(model, one_row(model, {"Ciudad": "Puno", "monto": 330, "canal": "bodega"}))
    assert pushes["ciudad"] < 0 < pushes["monto"] and abs(pushes["canal"]) < pushes["monto"]


def test_predictions_keep_the_users_columns(models, sales):
    table = sales[:2].assign(ciudad=["Lima", "Iquitos"], prediction="mía")
    result = with_predictions(table, predict_rows(models["tables"][0], table))
    pd.testing.assert_frame_equal(result[table.columns], table)
    assert list(result.columns[-7:-3]) == ["prediction_2", "probability_no", "probability_sí", "reason_1"]
    assert result["note"][0] == "" and "ciudad = Iquitos" in result["note"][1]


def test_columns_that_give_the_target_away_are_pointed_out(sales):
    bought = sales["compra"] == "sí"
    leaky = sales.assign(estado=np.where(bought, "facturado", "perdido"), pagado=bought * sales["monto"])
    assert leaks(leaky, "compra") == ["estado", "pagado"]
    assert leaks(sales.assign(igv=sales["monto"] * 0.18), "monto") == ["igv"]


def test_fifty_rows_work_with_a_lone_class_and_a_blank_target(sales):
    table = sales[:50].copy()
    table.loc[:2, "compra"] = ["quizá", None, "SÍ "]
    model = train_table(table, "Compra")
    assert model.classes_.tolist() == ["no", "quizá", "sí"] and model.rows_ == 49
    assert {"tables.thin_evidence", "tables.blank_rows_left_out"} <= set(keys(model.notes_))


def test_the_targets_role_settles_the_task(sales):
    stars = sales.assign(estrellas=np.arange(900) % 5)
    assert len(Dataset.of(stars, "estrellas").classes) == 5
    assert Dataset.of(stars, "estrellas", {"estrellas": "number"}).classes is None
    for target, cause in [("cliente", "900 different values"), ("alta", "holds dates"), ("nada", "ciudad")]:
        with pytest.raises(InputError, match=cause):
            train_table(sales, target)


def test_a_split_by_date_judges_only_on_the_future(sales):
    dataset = Dataset.of(sales, "compra")
    (held,) = dataset.held_out(dataset.split(date="alta"), 5)
    assert sales["alta"][held].min() > sales["alta"][~held].max() and held.mean() == pytest.approx(0.2, abs=0.02)


def test_comparing_on_noise_claims_nothing(sales):
    result = compare_models(sales[:250].assign(compra=np.random.default_rng(7).integers(2, size=250)), "compra")
    assert result.scores["model"].tolist() == ["baseline", "one_hot", "native", "network", "embeddings", "default"]
    assert {"tables.nothing_learnt", "tables.offer_date"} <= set(keys(result.notes))
    assert (result.scores["low"] <= result.scores["change"]).all() and (result.scores["seconds"][1:] > 0).all()


def test_comparing_on_a_signal_beats_the_baseline(sales):
    scores = compare_models(sales, "compra", date="alta").scores.set_index("model")
    assert scores.loc["baseline", "low"] > 0 and scores["log_loss"].idxmax() == "baseline"


def test_the_sentence_follows_the_interval():
    random = np.random.default_rng(0)
    losses, luck = random.exponential(size=2000), random.normal(0, 0.1, 2000)
    said = [
        str(sentence("network", paired_change(Target("binary"), losses + luck - luck.mean() + shift, losses)))
        for shift in (-0.05, -0.001, 0.05)
    ]
    assert "is better" in said[0] and "no clear difference" in said[1] and "is worse" in said[2]


def test_a_short_file_or_a_form_is_read_as_the_training_file_was(sales, tmp_path):
    table = sales[:200].assign(monto=sales["monto"] * 10, canal=["EU", "NA", "LATAM", "APAC"] * 50)
    table.to_csv(tmp_path / "v.csv", sep=";", decimal=",", date_format="%d/%m/%Y", index=False)
    model = train_table(files.read_table(tmp_path / "v.csv"), "compra")
    record = {"ciudad": "Lima", "canal": "NA", "monto": 1250, "alta": pd.Timestamp("2024-04-03")}
    typed = record | {"monto": "1.250", "alta": "03/04/2024"}
    (tmp_path / "one.csv").write_text(";".join(typed) + "\n" + ";".join(typed.values()))
    expected = model.encode_rows(one_row(model, record))
    for row in (one_row(model, typed), open_for(model, tmp_path / "one.csv").table):
        found = model.encode_rows(row)
        assert (found.numbers == expected.numbers).all() and (found.codes == expected.codes).all()
    assert (model.predict_proba(one_row(model, {"monto": "sin dato"})) == model.predict_proba(one_row(model, {}))).all()


def test_targets_as_people_fill_them_in(sales):
    table = sales[:60].drop(columns="compra")

    def classes(values, **roles):
        return Dataset.of(table.assign(y=values), "y", roles).classes.tolist()

    assert classes(["Sí", "Sí", "Si", "No"] * 15) == ["No", "Sí"]
    assert repr(classes([0, 1, None] * 20)) == "[0, 1]"
    assert classes([7, 7.5, 8] * 20, y="category") == ["7", "7.5", "8"]
    priced = Dataset.of(table.assign(y=[*map(str, range(100, 155)), *["consultar"] * 5]), "y")
    assert priced.truth.tolist() == list(range(100, 155)) and "5 rows have no “y”" in str(priced.notes[0])
    with pytest.raises(InputError, match="data row 56: “1oo”"):
        classes([*map(str, range(100, 155)), *["1oo"] * 5])
    with pytest.raises(InputError, match="one row only"):
        classes([f"tipo {min(number, 30)}" for number in range(60)])


def test_a_leak_is_found_among_many_classes(sales):
    kind = np.arange(900) % 40
    table = sales.assign(familia=[f"f{each}" for each in kind], letra=[f"l{each * 7 % 40}" for each in kind])
    assert leaks(table, "familia") == ["letra"]


def test_compact_dates_and_prices_are_not_codes(sales):
    table = sales.assign(
        alta=sales["alta"].dt.strftime("%Y%m%d").astype(int), lista=np.arange(900) % 30 * 1000 + 19_999
    )
    dataset = Dataset.of(table, "compra")
    assert (dataset.roles["alta"], dataset.roles["lista"]) == ("date", "number")
    assert (dataset.X["alta"] == sales["alta"]).all()
