"""XGBoost, given categories as target statistics, one-hot columns, its own category type, or embeddings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xgboost

from embeddings.cancelling import stoppable
from embeddings.device import Progress, Report
from embeddings.messages import Message
from embeddings.tables.categories import UNKNOWN
from embeddings.tables.columns import Encoded
from embeddings.tables.statistics import FEW_LEVELS, Statistics
from embeddings.tables.target import Target

TREE_INPUTS = ("statistics", "one_hot", "native", "embeddings")
MOST_ONE_HOT_LEVELS, MANY_CLASSES = 100, 12
MOST_ROUNDS, PATIENCE = 1500, 25
# Trees that gain less than this share of the loss in that many rounds are not worth their time.
LEAST_GAIN = 0.0005
OBJECTIVES: dict[str, dict[str, Any]] = {
    "binary": {"objective": "binary:logistic"},
    "multiclass": {"objective": "multi:softprob"},
    "number": {"objective": "reg:squarederror"},
    "amount": {"objective": "reg:tweedie", "tweedie_variance_power": 1.1, "eval_metric": "rmse", "base_score": 1},
}


@dataclass(frozen=True)
class TreeInputs:
    """How rows become the trees' matrix."""

    kind: str
    sizes: list[int]
    statistics: Statistics | None = None
    vectors: dict[int, np.ndarray] = field(default_factory=dict)

    def category_parts(self, codes: np.ndarray) -> Iterator[np.ndarray]:
        """Each category's own columns, which may be none."""
        for category, (own, size) in enumerate(zip(codes.T, self.sizes, strict=True)):
            # An unknown value goes with the commonest, whose column the classic recipe leaves out.
            known = own.clip(UNKNOWN + 1)[:, None]
            if category in self.vectors:
                yield self.vectors[category][own]
            elif self.kind == "native":
                yield known
            elif self.kind == "one_hot" or (self.kind == "statistics" and size <= FEW_LEVELS):
                first = 2 if self.kind == "one_hot" or size == 2 else 1
                yield known == np.arange(first, max(2, min(size, MOST_ONE_HOT_LEVELS)) + 1)
            else:
                yield known[:, :0]

    def matrix(self, rows: Encoded, cross_fitted: np.ndarray | None = None) -> np.ndarray:
        parts = [rows.numbers, rows.spelling, *self.category_parts(rows.codes)]
        if self.statistics:
            parts.append(self.statistics.features(rows) if cross_fitted is None else cross_fitted)
        return np.hstack(parts, dtype=np.float32)


def tree_settings(rows: int, target: Target, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """XGBoost's parameters, and `rounds`."""
    # Two trees a round, on different columns, steady the result. A large job has the rows to do without, and each of
    # many classes has trees of its own.
    is_large, is_many = rows >= 200_000, target.outputs > MANY_CLASSES
    is_single = is_large or is_many or (target.outputs > 1 and target.outputs * rows > 50_000)
    defaults = {
        "eta": 0.3 if is_many else 0.15 if is_single else 0.12,
        "max_depth": 7 if is_large else 3 if rows < 200 * target.outputs and is_many else 5,
        "num_parallel_tree": 1 if is_single else 2,
        "colsample_bytree": 0.6 if target.has_classes else 1,
        "colsample_bynode": 0.7 if target.has_classes else 0.4,
        "min_child_weight": 0.3,
        "lambda": 3 if target.has_classes or rows < 10_000 else 8,
        "max_bin": 32 if is_many else 512 if rows >= 10_000 else 128,
    }
    classes = {"num_class": target.outputs} if target.kind == "multiclass" else {}
    return OBJECTIVES[target.kind] | classes | defaults | dict(chosen)


def grow(
    inputs: TreeInputs,
    matrix: np.ndarray,
    y: np.ndarray,
    settings: Mapping[str, Any],
    report: Report,
    threads: Callable[[], int],
    held_out: Sequence[tuple[np.ndarray, np.ndarray]] = (),
    start: xgboost.Booster | None = None,
) -> tuple[xgboost.Booster, np.ndarray]:
    """With parts of `held_out` rows, trees are added until these stop improving. Also gives their summed losses,
    as (rounds, parts)."""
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
        training = xgboost.QuantileDMatrix(matrix, y, max_bin=params["max_bin"], nthread=1, **described)
    judges = [(xgboost.DMatrix(*part, nthread=1, **described), "held_out") for part in held_out]
    booster, losses, using = xgboost.Booster(params, [training, *(judge for judge, _ in judges)], start), [], 0
    sizes, power = np.array([len(answers) for _, answers in held_out]), 2 if "reg:" in params["objective"] else 1
    for number in stoppable(range(rounds)):
        if number % 10 == 0:
            report(Progress(number / (number + 150 if held_out else rounds), Message("tables.trees", trees=number + 1)))
            if using != (using := threads()):
                booster.set_param({"nthread": using})
        booster.update(training, number)
        if judges:
            scores = [float(each.partition(":")[2]) for each in booster.eval_set(judges).split("\t")[1:]]
            losses.append(sizes * np.array(scores) ** power)
            if number % 5 == 0 and _has_stalled(np.sum(losses, axis=1)):
                break
    booster.set_param({"nthread": 0})
    return booster.reset(), np.array(losses)


def _has_stalled(losses: np.ndarray) -> bool:
    patience = min(PATIENCE, 12 + int(losses.argmin()) // 4)
    return len(losses) > patience and losses[-patience:].min() > losses[:-patience].min() * (1 - LEAST_GAIN)


def predict(booster: xgboost.Booster, matrix: np.ndarray) -> np.ndarray:
    return booster.inplace_predict(matrix).reshape(len(matrix), -1).astype(np.float64)
