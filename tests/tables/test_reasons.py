"""What a model says beside its prediction: alike categories, ranges, reasons and the report."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from embeddings import maps
from embeddings.tables import predict_rows, train_table, with_predictions, write_report


def shops(rows, seed):
    """Twenty-four towns in four planted groups, one of them with no effect; and a town of three rows."""
    random = np.random.default_rng(seed)
    town, size = random.integers(24, size=rows), random.uniform(1, 9, rows)
    sold = 40 + 12 * (town % 4 - 1) + 5 * size + random.normal(0, size)
    names = ["<b>rare", "<b>rare", "<b>rare", *(f"t{each}" for each in town[3:])]
    return pd.DataFrame({"town": names, "size": size, "noise": random.normal(size=rows), "sold": sold})


@pytest.fixture(scope="module")
def model():
    return train_table(shops(4000, 0), "sold")


def test_cities_with_the_same_effect_are_neighbours_cluster_mates_and_close_on_the_map(faults):
    model = train_table(faults / "ventas.csv", "total")
    cities, clusters = model.vectors_["ciudad"], model.clusters("ciudad").groupby("cluster")["category"].agg(set)
    assert cities.nearest("Tarapoto", 1)[0].label == "Iquitos" and clusters[2] == {"Tarapoto", "Iquitos"}
    flat = maps.project(cities, "tsne")
    distances = np.linalg.norm(flat.points - flat.points[flat.labels.index("Tarapoto")], axis=1)
    assert flat.labels[distances.argsort()[1]] == "Iquitos"


def test_planted_groups_are_recovered_with_their_effects_and_rare_values_are_set_aside(model):
    table = model.clusters("town")
    known = table.dropna(subset="cluster")
    planted = known["category"].str[1:].astype(int) % 4
    assert adjusted_rand_score(planted, known["cluster"]) == 1 and len(known) == 24
    assert known["effect"].tolist() == pytest.approx((12 * (planted - 1.5)).tolist(), abs=2)
    assert table.iloc[-1, :2].tolist() == ["<b>rare", 3] and len(model.vectors_["town"].nearest("t1", 99)) == 23


def test_ranges_cover_eight_in_ten_and_widen_with_the_noise(model):
    table = shops(5000, 1)
    low, high = np.array([each.range for each in predict_rows(model, table)]).T
    assert table["sold"].between(low, high).mean() == pytest.approx(0.8, abs=0.03)
    assert (high - low)[table["size"] > 7].mean() > 1.3 * (high - low)[table["size"] < 3].mean()


@pytest.mark.parametrize("kind", ["blend", "network", "trees"])
def test_reasons_name_the_column_its_value_and_the_direction(kind):
    model = train_table(shops(1000, 0), "sold", model=kind)
    rows = pd.DataFrame({"town": ["t3", "t2"], "size": [4, 1.5], "noise": 2.0})
    written = with_predictions(rows, predict_rows(model, rows), "es")
    assert written["reason_1"].tolist() == ["town = t3 lo sube", "size = 1.5 lo baja"]
    assert written["reason_2"].tolist() == ["size = 4 lo baja", "town = t2 lo sube"]


def test_reasons_among_many_classes_and_the_ranking_figures():
    table = shops(1500, 0)
    model = train_table(table.assign(sold=pd.cut(table["size"] + table["noise"] / 3, 3, labels=list("SML"))), "sold")
    assert str(predict_rows(model, table[:1].assign(size=8.9))[0].reasons[0]) == "size = 8.9 points to “L”"
    scores = model.study_["scores"]
    assert scores["auc"] > 0.95 and scores["recall"] > 0.85 and 0.25 < scores["top_tenth"] < 0.45


def test_the_report_is_one_file_with_her_text_as_text(model, tmp_path):
    write_report(model, tmp_path / "model.html", "es")
    page = (tmp_path / "model.html").read_text("utf-8")
    assert "Lo que más pesa: town, size" in page and "Grupo 4" in page and "&lt;b&gt;rare" in page and "://" not in page
