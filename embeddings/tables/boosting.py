"""XGBoost, given categories as target statistics, one-hot columns, its own category type, or embeddings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xgboost

from embeddings.device import Progress, Report
from embeddings.messages import Message
from embeddings.tables.categories import UNKNOWN
from embeddings.tables.columns import Encoded
from embeddings.tables.statistics import FEW_LEVELS, Statistics
from embeddings.tables.target import Target

TREE_INPUTS = ("statistics", "one_hot", "native", "embeddings")
MOST_ONE_HOT_LEVELS = 100
MOST_ROUNDS, PATIENCE = 1500, 25
OBJECTIVES: dict[str, dict[str, Any]] = {
    "binary": {"objective": "binary:logistic"},
    "multiclass": {"objective": "multi:softprob"},
    "number": {"objective": "reg:squarederror"},
    "amount": {"objective": "reg:tweedie", "tweedie_variance_power": 1.1, "eval_metric": "rmse"},
}


@dataclass(frozen=True)
class TreeInputs:
    """How rows become the trees' matrix."""

    kind: str
    sizes: list[int]
    statistics: Statistics | None = None
    vectors: dict[int, np.ndarray] = field(default_factory=dict)

    def matrix(self, rows: Encoded, cross_fitted: np.ndarray | None = None) -> np.ndarray:
        parts = [rows.numbers, rows.spelling]
        for category, (codes, size) in enumerate(zip(rows.codes.T, self.sizes, strict=True)):
            if category in self.vectors:
                parts.append(self.vectors[category][codes])
            elif self.kind == "native":
                parts.append(codes.clip(UNKNOWN + 1)[:, None])
            elif self.kind == "one_hot" or (self.kind == "statistics" and size <= FEW_LEVELS):
                # An unknown value goes with the commonest, whose column the classic recipe leaves out.
                first = 2 if self.kind == "one_hot" or size == 2 else 1
                parts.append(
                    codes.clip(UNKNOWN + 1)[:, None] == np.arange(first, max(2, min(size, MOST_ONE_HOT_LEVELS)) + 1)
                )
        if self.statistics:
            parts.append(self.statistics.features(rows) if cross_fitted is None else cross_fitted)
        return np.hstack(parts, dtype=np.float32)


def tree_settings(rows: int, target: Target, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """XGBoost's parameters, and `rounds`."""
    # Two trees a round, on different columns, steady the result. A large job has the rows to do without.
    large = rows * target.outputs >= 200_000
    defaults = {
        "eta": 0.15 if large else 0.12,
        "max_depth": 7 if large else 5,
        "num_parallel_tree": 1 if large else 2,
        "colsample_bytree": 0.6,
        "colsample_bynode": 0.7,
        "min_child_weight": 0.3,
        "lambda": 3,
        "max_bin": 512 if rows >= 10_000 else 128,
    }
    classes = {"num_class": target.outputs} if target.kind == "multiclass" else {}
    return OBJECTIVES[target.kind] | classes | defaults | dict(chosen)


def grow(
    inputs: TreeInputs,
    matrix: np.ndarray,
    y: np.ndarray,
    settings: Mapping[str, Any],
    report: Report,
    held_out: tuple[np.ndarray, np.ndarray] | None = None,
) -> xgboost.Booster:
    """With `held_out` rows, trees are added until these stop improving."""
    params = dict(settings)
    rounds = params.pop("rounds", MOST_ROUNDS if held_out else 100)
    described: dict[str, Any] = {}
    if inputs.kind == "native":
        categories = len(inputs.sizes)
        described = {
            "feature_types": ["q"] * (matrix.shape[1] - categories) + ["c"] * categories,
            "enable_categorical": True,
        }
    if params.get("tree_method") == "exact":
        training = xgboost.DMatrix(matrix, y)
    else:
        training = xgboost.QuantileDMatrix(matrix, y, max_bin=params["max_bin"], **described)
    callbacks: list[Any] = [_Reporter(report, rounds, bool(held_out))]
    evals = []
    if held_out:
        evals = [(xgboost.DMatrix(*held_out, **described), "held_out")]
        callbacks.append(xgboost.callback.EarlyStopping(rounds=PATIENCE, save_best=True))
    return xgboost.train(params, training, rounds, evals=evals, callbacks=callbacks, verbose_eval=False)


def predict(booster: xgboost.Booster, matrix: np.ndarray) -> np.ndarray:
    return booster.inplace_predict(matrix).reshape(len(matrix), -1).astype(np.float64)


class _Reporter(xgboost.callback.TrainingCallback):
    def __init__(self, report: Report, rounds: int, open_ended: bool) -> None:
        super().__init__()
        self.report, self.rounds, self.open_ended = report, rounds, open_ended

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        if epoch % 10 == 0:
            done = epoch / (epoch + 150) if self.open_ended else epoch / self.rounds
            self.report(Progress(done, Message("tables.trees", trees=epoch + 1)))
        return False
