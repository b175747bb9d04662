"""Train on a user's table and say how good the result is, on rows that it had not seen."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from embeddings.device import Progress, Report, part_of, quiet
from embeddings.messages import Message
from embeddings.tables import measures
from embeddings.tables.columns import Encoded, swap_column
from embeddings.tables.contributions import contributions
from embeddings.tables.dataset import Dataset
from embeddings.tables.frames import Table
from embeddings.tables.leaks import find_leaks
from embeddings.tables.model import LEAST_ROWS_TO_HOLD_OUT, TableModel
from embeddings.tables.splits import Split
from embeddings.tables.structure import missing_zeros

MOST_GROUPS = 12
# Shuffling predicts about this many rows in all.
IMPORTANCE_ROWS, MOST_SHUFFLED = 12_000, 30
# A fifth of the rows judge, or a tenth if that is still this many.
MANY_JUDGES = 2500
FEW_UNITS, MOST_CROSS_VALIDATED = 200, 20_000


def train_table(
    table: Table,
    target: str,
    *,
    roles: Mapping[str, str] | None = None,
    date: str | None = None,
    group: str | None = None,
    report: Report = quiet,
    **params: Any,
) -> TableModel:
    """A classifier or regressor fitted on every row. Its `study_` was made before it learnt some of them: the latest
    by the column `date`, whole entities of the column `group`, or else random ones. Left out, these two columns are
    looked for; "" says that there is none."""
    dataset = Dataset.of(table, target, roles)
    split = dataset.split(group, date)
    if split.entity and split.entity == group and dataset.roles[group] == "number":
        dataset = replace(dataset, roles=dataset.roles | {group: "category"})
    rows, units = len(dataset.truth), len(np.unique(split.together))
    folds = dataset.held_out(split, 5 if split.date or rows < 10 * MANY_JUDGES else 10)
    # A fifth of a few customers would give a score that is mostly luck, so then every fold has its turn.
    is_small = units < FEW_UNITS * (3 if split.entity else 1) and rows <= MOST_CROSS_VALIDATED
    folds = folds if is_small else folds[:1]
    held, predicted = np.any(folds, axis=0), np.zeros((rows, dataset.target.outputs))
    if_known = np.full_like(predicted, np.nan)
    for number, fold in enumerate(folds):
        stage = part_of(report, 0.95 * number / len(folds), 0.95 * (number + 1) / len(folds))
        model, twin, predicted[fold], if_known[fold] = _tried(dataset, split, fold, params, stage)
    if model is twin:
        model = dataset.estimator(**params).fit(dataset.X, dataset.y, report=part_of(report, 0.9, 0.95))
    report(Progress(0.95, Message("tables.measuring")))
    model.study_ = evaluate(twin, dataset, folds[-1], predicted[held], held, split.together[held])
    model.study_["split"] = _described(split)
    if (is_known := ~np.isnan(if_known[:, 0])).any():
        truth, known = dataset.truth[is_known], if_known[is_known]
        model.study_["known"] = {"rows": len(truth), **dataset.target.scores(truth, known)}
        model.study_["known_ranges"] = measures.ranges(truth, known[:, 0]) if dataset.classes is None else []
    leaks = find_leaks(dataset, list(model.study_["importance"]), split)
    zeros = missing_zeros(dataset.X, dataset.y, dataset.roles, split) if dataset.classes is None else []
    model.notes_ = [*leaks, *zeros, *dataset.notes, *model.notes_]
    return model


def _tried(
    dataset: Dataset, split: Split, held: np.ndarray, params: dict[str, Any], report: Report
) -> tuple[TableModel, TableModel, np.ndarray, np.ndarray | float]:
    """The model; its twin, which has not learnt the `held` rows; the twin's predictions for them; and those had each
    one's entity been known, or NaN. With no early stopping there is only the twin."""
    model = dataset.estimator(**params)
    if not model.early_stopping or (len(held) < LEAST_ROWS_TO_HOLD_OUT and not (split.date or split.entity)):
        model.fit_on_split(dataset.X[~held], dataset.y[~held], split.take(~held), None, report)
        return model, model, dataset.predictions(model, held), np.nan
    trial = model.fit_on_split(dataset.X, dataset.y, split, held, report)
    assert trial
    twin, unit = copy(model), model.blend_.target
    twin.blend_ = trial.blend
    return model, twin, trial.predicted * unit.scale + unit.shift, trial.if_known * unit.scale + unit.shift


def _described(split: Split) -> dict[str, Any]:
    copies = 0 if split.entity else len(split.together) - len(np.unique(split.together))
    return {
        "group": split.entity,
        "date": split.date,
        "series": list(split.series) if split.date else [],
        "copies": copies,
    }


def evaluate(
    model: TableModel,
    dataset: Dataset,
    unseen: np.ndarray,
    predicted: np.ndarray | None = None,
    held: np.ndarray | None = None,
    together: np.ndarray | None = None,
) -> dict[str, Any]:
    """Scores, calibration, column importance and scores by group, on rows `unseen` by the model. Summaries only, no
    rows. After cross-validation, `predicted` is for all the `held` rows of every fold."""
    held = unseen if held is None else held
    predicted = dataset.predictions(model, held) if predicted is None else predicted
    target, truth, rows = dataset.target, dataset.truth[held], model.encode_rows(dataset.X[held])
    learnt = dataset.truth[~held] if (held == unseen).all() else dataset.truth
    guess = np.tile(target.as_matrix(learnt).mean(axis=0, dtype=float), (len(truth), 1))
    scores = {"rows": len(truth), **target.scores(truth, predicted)}
    scores |= {f"baseline_{name}": value for name, value in target.scores(truth, guess).items()}
    if forecast := model.blend_.forecast:
        unit = model.blend_.target
        last = target.possible(forecast.parts(rows, (guess - unit.shift) / unit.scale)[1] * unit.scale + unit.shift)
        scores |= {f"last_period_{name}": value for name, value in target.scores(truth, last).items()}
    groups = {
        column.name: [
            {"group": label, **measures.of_group(target, truth[codes == code], predicted[codes == code])}
            for code, label in enumerate(column.levels.labels, 1)
            if (codes == code).any()
        ]
        for column, codes in zip(model.categories_, rows.codes.T, strict=True)
        if column.levels and len(column.levels.labels) <= MOST_GROUPS
    }
    study: dict[str, Any] = {"scores": scores, "calibration": measures.calibration(target, truth, predicted)}
    study["beats_guessing"] = measures.is_clear_gain(
        target.losses(truth, guess) - target.losses(truth, predicted), together
    )
    if dataset.classes is None:
        study |= {"ranges": measures.ranges(truth, predicted[:, 0]), "lowest": float(dataset.truth.min())}
    else:
        study["classes"] = measures.of_classes(dataset.classes, np.bincount(dataset.truth), truth, predicted)
        scores |= measures.headline(study["classes"])
    return study | {
        "importance": _importance(model, rows.take(unseen[held]), dataset.y[unseen].to_numpy()),
        "groups": groups,
    }


def _importance(model: TableModel, rows: Encoded, truth: np.ndarray) -> dict[str, float]:
    """By what share the loss grows when a column is shuffled, largest first. Of a wide table, only the columns that
    the model leans on most are shuffled, and the others get 0."""
    target, usable = model.blend_.target, np.arange(len(truth))
    if target.has_classes:
        usable, truth = np.flatnonzero(np.isin(truth, model.classes_)), model.classes_.searchsorted(truth)
    if not len(usable):
        return {}
    random, columns = np.random.default_rng(0), model.columns_
    usable = random.permutation(usable)[: IMPORTANCE_ROWS // min(len(columns) + 1, MOST_SHUFFLED)]
    rows, truth = rows.take(usable), truth[usable]
    if len(columns) > MOST_SHUFFLED:
        leaning = np.abs(contributions(columns, model.blend_, rows)).mean(axis=0)
        columns = [columns[place] for place in np.argsort(-leaning)[:MOST_SHUFFLED]]
    shuffled = rows.take(random.permutation(len(rows)))
    variants = Encoded.stack([rows, *(swap_column(model.columns_, column, rows, shuffled) for column in columns)])
    plain, *losses = (target.loss(truth, each) for each in np.split(model.predict_encoded(variants), len(columns) + 1))
    growth = dict.fromkeys((column.name for column in model.columns_), 0.0)
    growth |= {column.name: loss / max(plain, 1e-12) - 1 for column, loss in zip(columns, losses, strict=True)}
    return dict(sorted(growth.items(), key=lambda item: -item[1]))
