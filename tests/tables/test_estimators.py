import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from embeddings import InputError, load
from embeddings.tables import (
    EmbeddingClassifier,
    EmbeddingRegressor,
    EntityEmbedder,
    adult,
    explain,
    infer_roles,
    one_row,
    training,
)
from embeddings.tables.arrays import torch_on
from embeddings.tables.columns import Encoded
from embeddings.tables.statistics import Statistics


@pytest.fixture(scope="module")
def model(models):
    return models["tables"][0]


@pytest.mark.parametrize("kind", [EmbeddingClassifier, EmbeddingRegressor, EntityEmbedder])
def test_scikit_learns_checks(kind):
    results = check_estimator(kind(network={"epochs": 8}, trees={"rounds": 30}), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {
        result["check_name"]: str(result["exception"])[:300] for result in results if result["status"] == "failed"
    } == {}


def test_roles_are_inferred(sales, comments):
    random = np.random.default_rng(0)
    table = sales.assign(
        fila=range(900),
        cod_tienda=random.integers(1, 30, 900),
        centro=random.choice(random.integers(100_000, 999_999, 40), 900),
        postal=random.choice(["01001", "15074"], 900),
        unidades=random.integers(1, 30, 900),
        sueldo=random.integers(20, 90, 900) * 1000,
        precio=[f"S/ {value:,.2f}" for value in random.uniform(1, 3000, 900)],
        visita=sales["alta"].dt.strftime("%d/%m/%Y"),
        nota=comments["comentario"][:900],
        país="Perú",
    )
    roles = {}
    for found in infer_roles(table, {"CANAL": "ignored"}):
        roles.setdefault(found.role, []).append(found.name)
    assert roles == {
        "ignored": ["cliente", "canal", "fila", "país"],
        "category": ["ciudad", "compra", "cod_tienda", "centro", "postal"],
        "number": ["monto", "unidades", "sueldo", "precio"],
        "date": ["alta", "visita"],
        "text": ["nota"],
    }


def test_it_learns_that_coastal_cities_are_alike(model):
    assert model.study_["scores"]["accuracy"] > 0.8
    assert {match.label for match in model.vectors_["ciudad"].nearest("lima", 4)} == {
        "Piura",
        "Trujillo",
        "Chiclayo",
        "Tacna",
    }


def test_one_row_predicts_exactly_as_in_a_batch(model, sales):
    batch = model.predict_proba(sales)
    assert all((model.predict_proba(sales[row : row + 1])[0] == batch[row]).all() for row in range(40))


def test_columns_and_values_are_matched_however_they_are_typed(model, sales):
    clean = sales[:80]
    messy = clean.assign(
        ciudad=" " + clean["ciudad"].str.upper(),
        monto=clean["monto"].map("S/ {:.2f}".format),
        alta=clean["alta"].dt.strftime("%d/%m/%Y"),
    )
    messy = messy.drop(columns="cliente").rename(columns=str.title).iloc[:, ::-1]
    assert (model.predict_proba(messy) == model.predict_proba(clean)).all()


def test_a_lone_date_is_read_as_the_training_dates_were(sales):
    X = pd.DataFrame({"alta": sales["alta"].dt.strftime("%d/%m/%Y")})
    regressor = EmbeddingRegressor(model="trees").fit(X, sales["alta"].dt.month)
    assert regressor.predict(pd.DataFrame({"alta": ["02/11/2023"]}))[0] == pytest.approx(11, abs=0.5)


def test_unseen_and_blank_values_get_a_middling_answer_and_a_note(model):
    rows = pd.DataFrame(
        {"ciudad": ["Lima", "Puno", "Iquitos", None], "canal": None, "monto": [200, 200, 200, None], "alta": None}
    )
    coast, highlands, unseen, blank = model.predict_proba(rows)[:, 1]
    assert highlands < min(unseen, blank) and max(unseen, blank) < coast
    assert model.unseen(rows) == [{}, {}, {"ciudad": "Iquitos"}, {}]


@pytest.mark.parametrize("name", ["adult", "classic", "classic_network", "classic_one_hot"])
def test_a_blank_number_is_not_taken_for_an_extreme_one(name):
    bundled = load(name, "tables")
    record = {"age": 22, "marital-status": "Never-married", "relationship": "Own-child"}
    assert bundled.predict_proba(one_row(bundled, record))[0, 1] < 0.05


def test_errors_name_the_column_row_and_value(model, sales):
    with pytest.raises(InputError, match="“monto”, data row 2: “mucho”"):
        model.predict(sales[:2].assign(monto=["10", "mucho"]))
    with pytest.raises(InputError, match="“alta”, data row 1: “ayer”"):
        model.predict(sales[:1].assign(alta="ayer"))
    with pytest.raises(InputError, match="needs a column “ciudad”"):
        model.predict(sales.drop(columns="ciudad"))
    with pytest.raises(InputError, match="data row 3 is blank"):
        EmbeddingClassifier().fit(sales[:4], pd.Series(["a", "b", None, "a"]))


def test_a_rows_statistics_never_hold_its_own_target():
    random = np.random.default_rng(0)
    codes, truth = random.integers(1, 1500, (3000, 1)), random.integers(2, size=(3000, 1)).astype(float)
    rows = Encoded(codes, np.zeros((3000, 0)), np.zeros((3000, 0)), [])
    fitted, cross_fitted = Statistics.fit(rows, truth, np.ones((1, 1), np.uint8), 0, np.arange(3000))
    assert abs(np.corrcoef(cross_fitted[:, 1], truth[:, 0])[0, 1]) < 0.06
    assert np.corrcoef(fitted.features(rows)[:, 1], truth[:, 0])[0, 1] > 0.5


@pytest.mark.parametrize("target", ["compra", "ciudad", "monto"])
def test_the_code_for_a_gpu_trains_the_same_network(sales, target, monkeypatch):
    """With torch's tensors, though on the CPU."""
    kind = EmbeddingRegressor if target == "monto" else EmbeddingClassifier
    model, X = kind(model="network", network={"epochs": 2, "dropout": 0.1}), sales.drop(columns=target)
    with_numpy = model.fit(X, sales[target]).predict_encoded(model.encode_rows(X))
    monkeypatch.setattr(training, "NUMPY", torch_on("cpu"))
    assert model.fit(X, sales[target]).predict_encoded(model.encode_rows(X)) == pytest.approx(with_numpy, rel=0.02)


def test_text_predicts_many_classes(comments, tmp_path):
    X, y = comments[["comentario"]], comments["tema"]
    classifier = load(EmbeddingClassifier().fit(X[:1200], y[:1200]).save(tmp_path / "model"))
    assert classifier.score(X[1200:], y[1200:]) > 0.48  # ten topics that overlap
    assert list(explain(classifier, X[:1])) == ["comentario"]


def test_a_skewed_amount_is_never_predicted_negative(sales):
    y = (sales["monto"] / 100) ** 3
    regressor = EmbeddingRegressor().fit(sales[["monto", "ciudad"]], y)
    assert regressor.score(sales, y) > 0.9 and regressor.predict(sales.assign(monto=-500)).min() >= 0


def test_the_embedder_feeds_any_model(sales):
    X, y = sales.drop(columns="compra"), sales["compra"]
    assert cross_val_score(make_pipeline(EntityEmbedder(), LogisticRegression()), X, y, cv=2).min() > 0.8
    frame = EntityEmbedder().set_output(transform="pandas").fit_transform(X, y)
    assert {"ciudad_0", "monto", "alta_weekday"} <= set(frame.columns)


def test_the_bundled_adult_model_scores_as_its_card_says():
    bundled, (table, is_test) = load("adult"), adult.official_split()
    assert bundled.score(table[is_test], table[adult.TARGET][is_test]) == pytest.approx(
        bundled.study_["scores"]["accuracy"], abs=2e-4
    )
    assert bundled.rows_ == 32561 and "| Female |" in load("adult").card() and "| Black |" in bundled.card()
