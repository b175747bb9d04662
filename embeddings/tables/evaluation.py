"""Train on a user's table and say how good the result is, on rows that it never saw."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from embeddings.device import Progress, Report, part_of, quiet
from embeddings.messages import Message
from embeddings.tables.columns import swap_column
from embeddings.tables.dataset import Dataset
from embeddings.tables.frames import Table
from embeddings.tables.model import TableModel
from embeddings.tables.target import Target

MOST_GROUPS = 12
IMPORTANCE_ROWS = 3000


def train_table(
    table: Table,
    target: str,
    *,
    roles: Mapping[str, str] | None = None,
    date: str | None = None,
    report: Report = quiet,
    **params: Any,
) -> TableModel:
    """A classifier or regressor fitted on every row. Its `study_` comes from a twin that never saw a fifth
    of them: a random fifth, or the latest by the column `date`."""
    dataset = Dataset.of(table, target, roles)
    held = dataset.held_out(5, date)[0]
    twin = dataset.estimator(**params).fit(dataset.X[~held], dataset.y[~held], report=part_of(report, 0, 0.45))
    report(Progress(0.45, Message("tables.measuring")))
    study, leaks = evaluate(twin, dataset, held), dataset.leaks()
    model = dataset.estimator(**params).fit(dataset.X, dataset.y, report=part_of(report, 0.5, 1))
    model.study_, model.notes_ = study, [*leaks, *dataset.notes, *model.notes_]
    return model


def evaluate(model: TableModel, dataset: Dataset, held: np.ndarray) -> dict[str, Any]:
    """Scores, calibration, column importance and scores by group on the `held` rows. Summaries only, no rows."""
    target, truth, predicted = dataset.target, dataset.truth[held], dataset.predictions(model, held)
    guess = np.tile(target.as_matrix(dataset.truth[~held]).mean(axis=0, dtype=float), (len(truth), 1))
    baseline = {f"baseline_{name}": value for name, value in target.scores(truth, guess).items()}
    groups = {}
    for column in model.categories_:
        assert column.levels
        if len(column.levels.labels) <= MOST_GROUPS:
            codes = column.codes(dataset.X[column.name][held])
            groups[column.name] = [
                {"group": label, **_group_scores(target, truth[codes == code], predicted[codes == code])}
                for code, label in enumerate(column.levels.labels, 1)
                if (codes == code).any()
            ]
    return {
        "scores": {"rows": len(truth), **target.scores(truth, predicted), **baseline},
        "calibration": _calibration(target, truth, predicted),
        "importance": _importance(model, dataset.X[held], dataset.y[held]),
        "groups": groups,
    }


def summary(model: TableModel) -> list[Message]:
    """The held-out scores in a sentence, then the model's notes."""
    scores = model.study_.get("scores")
    key = "tables.scored_classes" if model.blend_.target.has_classes else "tables.scored_numbers"
    return [*([Message(key, **scores)] if scores else []), *model.notes_]


def _group_scores(target: Target, truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    scores = {"rows": len(truth), **target.scores(truth, predicted)}
    if target.kind != "multiclass":
        scores |= {"actual_mean": float(truth.mean()), "predicted_mean": float(predicted.mean())}
    return scores


def _calibration(target: Target, truth: np.ndarray, predicted: np.ndarray) -> list[dict[str, float]]:
    """Rows in tenths by what was predicted, with what really happened. For many classes, the likeliest one."""
    said, happened = predicted[:, 0], truth
    if target.kind == "multiclass":
        said, happened = predicted.max(axis=1), predicted.argmax(axis=1) == truth
    bins = []
    for rows in np.array_split(said.argsort(), int(np.clip(len(said) // 10, 1, 10))):
        bins.append({"predicted": float(said[rows].mean()), "actual": float(happened[rows].mean()), "rows": len(rows)})
        if not target.has_classes:
            bins[-1]["low"], bins[-1]["high"] = np.quantile(happened[rows] - said[rows], [0.1, 0.9]).tolist()
    return bins


def _importance(model: TableModel, X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    """By what share the loss grows when a column is shuffled, largest first."""
    target, truth = model.blend_.target, y.to_numpy()
    usable = np.arange(len(y))
    if target.has_classes:
        usable, truth = np.flatnonzero(y.isin(model.classes_)), model.classes_.searchsorted(truth)
    if not len(usable):
        return {}
    random = np.random.default_rng(0)
    usable = random.permutation(usable)[: max(200, min(IMPORTANCE_ROWS, 20 * IMPORTANCE_ROWS // len(model.columns_)))]
    rows, truth = model.encode_rows(X.iloc[usable]), truth[usable]
    shuffled = rows.take(random.permutation(len(rows)))
    losses = [
        target.loss(truth, model.predict_encoded(changed))
        for changed in (
            rows,
            *(swap_column(model.columns_, column, rows, shuffled) for column in model.columns_),
        )
    ]
    growth = {
        column.name: loss / max(losses[0], 1e-12) - 1 for column, loss in zip(model.columns_, losses[1:], strict=True)
    }
    return dict(sorted(growth.items(), key=lambda item: -item[1]))
