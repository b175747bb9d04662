"""Figures from answers and their predictions."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from embeddings.tables.target import Target, as_chances

COVERAGE, ROWS_PER_RANGE = 0.8, 150
RANKING = ("auc", "recall", "top_tenth")


def of_group(target: Target, truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    scores = {"rows": len(truth), **target.scores(truth, predicted)}
    if target.kind != "multiclass":
        scores |= {"actual_mean": float(truth.mean()), "predicted_mean": float(predicted.mean())}
    return scores


def is_clear_gain(gains: np.ndarray, together: np.ndarray | None) -> bool:
    """Whether rows' gains add up to more than luck would give. Rows that are `together` are lucky together."""
    sums = gains if together is None else np.bincount(np.unique(together, return_inverse=True)[1], gains)
    # The sign test speaks for a target whose few huge values drown any mean.
    wins = (np.sign(sums).sum() > 3 * len(sums) ** 0.5) and len(sums) > 300
    return bool(sums.mean() > (0 if wins else 1.65 * sums.std() / len(sums) ** 0.5))


def of_classes(names: np.ndarray, counts: np.ndarray, truth: np.ndarray, predicted: np.ndarray) -> list[dict[str, Any]]:
    """`top_tenth` is the share of a class's rows that are among the tenth likeliest to be of it."""
    chances, found = as_chances(predicted), []
    for number, name in enumerate(names.tolist()):
        found.append({"class": str(name), "rows": int(counts[number])})
        if 0 < (is_own := truth == number).sum() < len(truth):
            top = np.argsort(-chances[:, number], kind="stable")[: max(1, round(len(truth) / 10))]
            recall = (chances[is_own].argmax(axis=1) == number).mean()
            scores = roc_auc_score(is_own, chances[:, number]), recall, is_own[top].sum() / is_own.sum()
            found[-1] |= dict(zip(RANKING, map(float, scores), strict=True))
    return found


def in_focus(classes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Of two classes the rarer, which is the one that people act on; of more, all that could be measured."""
    chosen = [min(reversed(classes), key=lambda each: each["rows"])] if len(classes) == 2 else classes
    return [each for each in chosen if "auc" in each]


def headline(classes: list[dict[str, Any]]) -> dict[str, float]:
    chosen = in_focus(classes)
    return {name: float(np.mean([each[name] for each in chosen])) for name in RANKING if chosen}


def calibration(target: Target, truth: np.ndarray, predicted: np.ndarray) -> list[dict[str, float]]:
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


def ranges(truth: np.ndarray, said: np.ndarray) -> list[list[float]]:
    """Split conformal prediction by the size of the prediction: each bin's median, and how far below and above it
    the answers reach."""
    bins = np.array_split(said.argsort(), int(np.clip(len(said) // ROWS_PER_RANGE, 1, 12)))
    ends = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    return [
        [float(np.median(said[rows])), *np.quantile((truth - said)[rows], ends, method="median_unbiased").tolist()]
        for rows in bins
    ]
