"""Do embeddings help this table? Six models on the same folds, and an honest sentence."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from embeddings.device import Report, part_of, quiet
from embeddings.messages import Message, listed
from embeddings.tables.boosting import MOST_ONE_HOT_LEVELS
from embeddings.tables.contributions import contributions
from embeddings.tables.dataset import Dataset
from embeddings.tables.frames import Table
from embeddings.tables.leaks import find_leaks
from embeddings.tables.model import THIN_EVIDENCE_ROWS
from embeddings.tables.summaries import how_split
from embeddings.tables.target import Target

CONTESTANTS: dict[str, dict[str, Any]] = {
    "one_hot": {"model": "trees", "tree_inputs": "one_hot"},
    "native": {"model": "trees", "tree_inputs": "native"},
    "network": {"model": "network"},
    "embeddings": {"model": "trees", "tree_inputs": "embeddings"},
    "default": {},
}


@dataclass(frozen=True)
class ModelComparison:
    """`scores` has a row per model. `change`, `low` and `high` are its loss against the one-hot trees', as a
    share, with a paired 95% interval. `verdict` is about the trees on embeddings, then the default model."""

    scores: pd.DataFrame
    verdict: list[Message]
    notes: list[Message]
    device: str


def compare_models(
    table: Table,
    target: str,
    *,
    roles: Mapping[str, str] | None = None,
    date: str | None = None,
    group: str | None = None,
    device: str = "auto",
    report: Report = quiet,
) -> ModelComparison:
    """Cross-validate on the split that `train_table` would use; with a date, judge on the latest fifth."""
    dataset = Dataset.of(table, target, roles)
    split = dataset.split(group, date)
    folds = dataset.held_out(split, 5 if split.date or len(dataset.truth) < 2000 else 3)
    predicted: dict[str, list[np.ndarray]] = {name: [] for name in ("baseline", *CONTESTANTS)}
    seconds, devices = dict.fromkeys(predicted, 0.0), set()
    share, done = 1 / (len(folds) * len(CONTESTANTS)), 0.0
    for held in folds:
        average = dataset.target.as_matrix(dataset.truth[~held]).mean(axis=0, dtype=float)
        predicted["baseline"].append(np.tile(average, (int(held.sum()), 1)))
        for name, params in CONTESTANTS.items():
            started = time.perf_counter()
            model = dataset.estimator(device=device, **params)
            model.fit_on_split(
                dataset.X[~held], dataset.y[~held], split.take(~held), None, part_of(report, done, done + share)
            )
            seconds[name] += (time.perf_counter() - started) / len(folds)
            # What is added for a trend is the same for every model, and would hide how they differ.
            if model.blend_.forecast:
                model.blend_.forecast = replace(model.blend_.forecast, weights=np.array([1.0, 0, 0, 0]))
            predicted[name].append(dataset.predictions(model, held))
            devices.add(model.device_)
            done += share

    truth = np.concatenate([dataset.truth[held] for held in folds])
    losses = {name: dataset.target.losses(truth, np.vstack(parts)) for name, parts in predicted.items()}
    changes = {name: paired_change(dataset.target, losses[name], losses["one_hot"]) for name in predicted}
    scores = pd.DataFrame(
        {
            "model": name,
            **dataset.target.scores(truth, np.vstack(parts)),
            "seconds": seconds[name],
            **changes[name],
        }
        for name, parts in predicted.items()
    )
    leaning = np.abs(contributions(model.columns_, model.blend_, model.encode_rows(dataset.X[held][:500]))).mean(axis=0)
    leaks = find_leaks(dataset, [model.columns_[place].name for place in np.argsort(-leaning)], split)
    notes = [*how_split(split.entity, split.date), *leaks, *dataset.notes]
    if "category" not in dataset.roles.values():
        notes.append(Message("tables.no_categories"))
    wide = [
        name
        for name, role in dataset.roles.items()
        if role == "category" and dataset.X[name].nunique() > MOST_ONE_HOT_LEVELS
    ]
    if wide:
        notes.append(Message("tables.one_hot_capped", columns=listed(wide), most=MOST_ONE_HOT_LEVELS))
    if all(paired_change(dataset.target, losses[name], losses["baseline"])["high"] >= 0 for name in CONTESTANTS):
        notes.append(Message("tables.nothing_learnt"))
    if len(dataset.truth) < THIN_EVIDENCE_ROWS:
        notes.append(Message("tables.thin_evidence", rows=len(dataset.truth)))
    if not split.date:
        notes += [Message("tables.offer_date", column=name) for name, role in dataset.roles.items() if role == "date"][
            :1
        ]
    verdict = [sentence(name, changes[name]) for name in ("embeddings", "default")]
    return ModelComparison(scores, verdict, notes, "cuda" if "cuda" in devices else "cpu")


def paired_change(target: Target, losses: np.ndarray, reference: np.ndarray) -> dict[str, float]:
    """Row by row, since both models met the same rows. It measures the luck of those rows, not of training."""
    differences = (losses - reference) / max(reference.mean(), 1e-12)
    margin = 1.96 * differences.std(ddof=1) / np.sqrt(len(differences))
    ratios = (1 + differences.mean() + np.array([0, -margin, margin])).clip(0)
    return dict(
        zip(
            ("change", "low", "high"),
            (ratios ** (1 if target.has_classes else 0.5) - 1).tolist(),
            strict=True,
        )
    )


def sentence(name: str, change: Mapping[str, float]) -> Message:
    key = "better" if change["high"] < 0 else "worse" if change["low"] > 0 else "no_clear_difference"
    return Message(f"tables.{key}", model=Message(f"tables.{name}"), **change)
