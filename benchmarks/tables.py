"""python -m benchmarks.tables [peers] [shapes] [forecasts] [reasons] [network] [scale]"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, log_loss, root_mean_squared_error
from sklearn.model_selection import train_test_split

from benchmarks.measuring import DATA, alone, run, show, timed
from embeddings import files, load, presets
from embeddings.tables import (
    EmbeddingClassifier,
    EmbeddingRegressor,
    adult,
    predict_rows,
    train_table,
    with_predictions,
)

SEEDS = (1,)
# name: target, columns left out for both sides, whether it is a regression
TABLES = {
    "amazon_employee_access": ("ACTION", [], False),
    "employee_salaries": ("current_annual_salary", ["date_first_hired"], True),
    "telco_churn": ("Churn", ["customerID"], False),
    "diamonds": ("price", [], True),
    "midwest_survey": ("Census_Region", [], False),
}


def splits(name):
    """Training rows, test rows, and their targets. Each further seed adds four minutes, mostly CatBoost's."""
    if name == "adult":
        X, is_test = adult.official_split()
        y = X.pop(adult.TARGET)
        return [(X[~is_test], X[is_test], y[~is_test], y[is_test])] * len(SEEDS)
    target, left_out, _ = TABLES[name]
    X = files.read_table(DATA / "tables" / f"{name}.csv").drop(columns=left_out).dropna(subset=target)
    y = X.pop(target)
    if name == "amazon_employee_access":
        X = X.astype("category")
    return [train_test_split(X, y, test_size=0.2, random_state=seed) for seed in SEEDS]


def scores(model, X, y, regression):
    if regression:
        return root_mean_squared_error(y, model.predict(X)), np.nan
    return log_loss(y, model.predict_proba(X), labels=model.classes_), accuracy_score(y, model.predict(X).ravel())


def catboost(X, X_test, y, y_test, seed, regression):
    from catboost import CatBoostClassifier, CatBoostRegressor

    categories = [name for name in X if not pd.api.types.is_numeric_dtype(X[name])]
    X, X_test = (
        part.assign(**{c: part[c].astype(object).fillna("?").astype(str) for c in categories}) for part in (X, X_test)
    )
    kind = CatBoostRegressor if regression else CatBoostClassifier
    # At its default thousand trees, fifty classes take it well over ten minutes.
    shorter = {"iterations": 100, "learning_rate": 0.3} if not regression and y.nunique() >= 50 else {}
    model = kind(random_seed=seed, verbose=0, allow_writing_files=False, **shorter)
    _, seconds = timed(model.fit, X, y, cat_features=categories)
    return *scores(model, X_test, y_test, regression), seconds


def skrub(X, X_test, y, y_test, seed, regression):
    from skrub import tabular_pipeline

    model = tabular_pipeline("regressor" if regression else "classifier")
    _, seconds = timed(model.fit, X, y)
    return *scores(model, X_test, y_test, regression), seconds


def whole_call(X, X_test, y, y_test, seed, regression):
    """What the page runs: finding the split, measuring, and fitting on every row."""
    model, seconds = timed(train_table, X.assign(**{y.name: y}), y.name, random_state=seed, device="cpu")
    inside = np.nan
    if regression:
        inside = y_test.between(*np.array([each.range for each in predict_rows(model, X_test)]).T).mean()
    return scores(model, X_test, y_test, regression)[0], inside, seconds


def ours(X, X_test, y, y_test, seed, regression, **params):
    model = (EmbeddingRegressor if regression else EmbeddingClassifier)(
        **{"random_state": seed, "device": "cpu", **params}
    )
    _, seconds = timed(model.fit, X, y)
    return *scores(model, X_test, y_test, regression), seconds


def warm_up():
    """Imports are not timed, for either side."""
    X, y = synthetic(200)
    EmbeddingClassifier().fit(X, y)


def side_by_side(tables):
    warm_up()
    show("Table", "Loss", "CatBoost", "skrub", "Seconds", "CatBoost", "skrub", "Faster than CatBoost", "In range")
    ratios = []
    for name, parts, regression in tables:
        runs = [
            [fit(*part, seed, regression) for fit in (whole_call, catboost, skrub)] for seed, part in enumerate(parts)
        ]
        losses, extras, seconds = np.mean(runs, axis=0).T.tolist()
        ratios.append((losses[0] / losses[1], seconds[1] / seconds[0]))
        show(name, *losses, *seconds, ratios[-1][1], extras[0] if regression else "")
    show("Geometric mean of the loss ratio to CatBoost, and of the speed-up", *np.exp(np.log(ratios).mean(axis=0)))


def peers():
    side_by_side((name, splits(name), name in TABLES and TABLES[name][2]) for name in ("adult", *TABLES))


def hard_shapes():
    """Made-up tables of the shapes that are slowest for us. Each has features, a target, and whether it is a number."""
    random = np.random.default_rng(1)
    syllables, names, y = [a + b for a in "bcdfglmnprstv" for b in "aeiou"], {}, random.normal(size=60_000)
    for size in (50, 300, 1000, 3000, 8000, 15000):
        spelled = np.array(["{}{}{} {}{}{}".format(*each) for each in random.choice(syllables, (size, 6))])
        codes = (random.random(len(y)) ** 2 * size).astype(int)
        names[f"name{size}"], y = spelled[codes], y + random.normal(0, 0.7, size)[codes]
    yield "60,000 rows of six columns of names", pd.DataFrame(names), y, True
    x, codes = random.normal(size=(5000, 8)), random.integers(0, [4, 8, 20, 60], (5000, 4))
    y = (
        np.sin(2 * x[:, 0])
        + x[:, 1] * x[:, 2]
        + random.normal(size=60)[codes].sum(axis=1)
        + random.normal(0, 0.5, 5000)
    )
    mixed = pd.DataFrame(x).add_prefix("x").join(pd.DataFrame(codes).add_prefix("c").astype(str).radd("v"))
    yield "5,000 rows of mixed columns", mixed, y, True
    x = random.normal(size=(5000, 300))
    y = x[:, :15] @ random.normal(size=15) + 2 * x[:, 0] * x[:, 1] > random.logistic(size=5000)
    yield "300 columns", pd.DataFrame(x).add_prefix("x"), y.astype(int), False
    X = files.read_table(DATA / "faults" / "fifty_classes.csv")
    yield "Fifty classes", X.drop(columns="y"), X["y"], False


def shapes():
    side_by_side(
        (name, [train_test_split(X, pd.Series(y, name="y"), test_size=0.2, random_state=0)], regression)
        for name, X, y, regression in hard_shapes()
    )


def forecasts():
    """Weekly units of the wholesaler's 600 most sold products, for the four weeks after each date."""
    lines = pd.read_csv(DATA / "tables" / "online_retail.tsv.xz", sep="\t", quoting=3, parse_dates=["date"])
    lines = lines[(lines["quantity"] > 0) & lines["stock_code"].isin(lines["stock_code"].value_counts().index[:600])]
    weekly = (
        lines.groupby(["stock_code", lines["date"].dt.to_period("W").dt.start_time])["quantity"].sum().reset_index()
    )
    show("From", "RMSE", "Same as the last week")
    for start in pd.to_datetime(["2011-07-01", "2011-09-01", "2011-11-01"]):
        past, future = (
            weekly[weekly["date"] < start],
            weekly[weekly["date"].between(start, start + pd.Timedelta(weeks=4))],
        )
        last = future["stock_code"].map(past.groupby("stock_code")["quantity"].last()).fillna(past["quantity"].mean())
        answers = train_table(past, "quantity").predict(future), last
        show(start.date(), *(root_mean_squared_error(future["quantity"], each) for each in answers))


def reasons():
    rows, model = adult.official_split()[0].sample(100_000, replace=True, random_state=0), load("adult")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        _, seconds = timed(lambda: files.write_table(with_predictions(rows, predict_rows(model, rows)), path))
    show("100,000 Adult rows with their reasons, to a file", seconds)


def data_loader_loop(X, y):
    """The classic network as tutorials train it: a Dataset of single rows under a DataLoader."""
    import torch
    from torch import nn

    codes = np.column_stack([pd.factorize(X[name])[0] for name in adult.CATEGORIES])
    numbers = ((X[adult.NUMBERS] - X[adult.NUMBERS].mean()) / X[adult.NUMBERS].std()).to_numpy(np.float32)
    rows = torch.utils.data.TensorDataset(*map(torch.tensor, (codes, numbers, (y == ">50K").to_numpy(np.float32))))
    tables = nn.ModuleList(nn.Embedding(size, min(50, size // 2)) for size in codes.max(axis=0) + 1)
    width = sum(table.embedding_dim for table in tables) + numbers.shape[1]
    dense = nn.Sequential(
        nn.Linear(width, 80), nn.ReLU(), nn.Dropout(0.17), nn.Linear(80, 40), nn.ReLU(), nn.Linear(40, 1)
    )
    optimiser = torch.optim.Adam([*tables.parameters(), *dense.parameters()])
    # No workers: on two cores they make it slower.
    loader = torch.utils.data.DataLoader(rows, batch_size=500, shuffle=True)
    for _ in range(100):
        for batch_codes, batch_numbers, batch_y in loader:
            joined = torch.hstack([*(table(batch_codes[:, i]) for i, table in enumerate(tables)), batch_numbers])
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(dense(joined)[:, 0], batch_y).backward()
            optimiser.step()


def network():
    warm_up()
    X, is_test = adult.classic_split()
    y = X.pop(adult.TARGET)
    _, loop = timed(data_loader_loop, X[~is_test], y[~is_test])
    show("Network", "Accuracy", "Seconds", "Faster")
    show("Classic, per-row DataLoader", "", loop, 1)
    _, accuracy, seconds = ours(
        X[~is_test], X[is_test], y[~is_test], y[is_test], 43, False, **presets.TABLES["classic_network"]
    )
    show("Classic, sliced tensors (classic split)", accuracy, seconds, loop / seconds)
    runs = [ours(*split, seed, False, model="network") for seed, split in enumerate(splits("adult"))]
    _, accuracy, seconds = np.mean(runs, axis=0)
    show("Default network alone (official split)", accuracy, seconds, loop / seconds)


def synthetic(rows):
    """Sales with a customer column of a tenth as many values as rows."""
    random = np.random.default_rng(0)
    sizes = {"customer": max(2, rows // 10), "product": 2000, "city": 60, "channel": 4}
    codes = {name: random.integers(size, size=rows) for name, size in sizes.items()}
    numbers = {f"amount{i}": random.normal(size=rows) for i in range(4)}
    odds = (
        sum(random.normal(size=size)[codes[name]] for name, size in sizes.items())
        + numbers["amount0"] * numbers["amount1"]
    )
    X = pd.DataFrame({name: f"{name}-" + pd.Series(values).astype(str) for name, values in codes.items()} | numbers)
    return X, random.logistic(size=rows) < odds


def fit_synthetic(rows):
    warm_up()
    X, y = synthetic(rows)
    model, seconds = timed(EmbeddingClassifier(device="cpu").fit, X, y)
    return seconds, one_prediction(model, X)


def one_prediction(model, X):
    """Median milliseconds."""
    return 1000 * np.median([timed(model.predict_proba, X.iloc[[row]])[1] for row in range(100)])


def scale():
    show("Rows", "Seconds", "Peak GB", "One prediction, ms")
    for rows in (100_000, 1_000_000):
        (seconds, milliseconds), peak = alone(fit_synthetic, rows)
        show(rows, seconds, peak, milliseconds)
    show("Bundled Adult model", "", "", one_prediction(load("adult"), adult.official_split()[0]))


if __name__ == "__main__":
    run(peers=peers, shapes=shapes, forecasts=forecasts, reasons=reasons, network=network, scale=scale)
