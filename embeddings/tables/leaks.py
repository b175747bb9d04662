"""Columns that give the target away, alone or in a pair."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from embeddings.messages import Message
from embeddings.tables.columns import encode, fit_column
from embeddings.tables.dataset import LEAST_ROWS, Dataset
from embeddings.tables.splits import Split

SAMPLE_ROWS, MOST_CHECKED = 6000, 8
# A column is a leak when, alone, it leaves less than this share of the error of guessing. Two may well explain that
# much honestly, so a pair has to leave next to none.
ALONE, TOGETHER = 0.05, 0.004


def find_leaks(dataset: Dataset, suspects: Sequence[str], split: Split) -> list[Message]:
    """`suspects` are columns, those that matter most first. An entity's id and a trend are dealt with by the split."""
    # One row of each entity or set of copies, or any column that tells them apart would seem to leak.
    rows = np.random.default_rng(0).permutation(len(dataset.truth))
    if len(firsts := np.sort(np.unique(split.together[rows], return_index=True)[1])) >= LEAST_ROWS and (
        split.entity or len(firsts) > 0.2 * len(rows)
    ):
        rows = rows[firsts]
    rows = rows[:SAMPLE_ROWS]
    table, truth, has_classes = dataset.X.iloc[rows], dataset.truth[rows], dataset.classes is not None
    usable = [name for name, role in dataset.roles.items() if role != "ignored"]
    amounts = {
        name: table[name].to_numpy(float, na_value=np.nan)
        if dataset.roles[name] == "number"
        else (table[name] - np.datetime64("1970")).dt.total_seconds().to_numpy()
        for name in usable
        if dataset.roles[name] in ("number", "date")
    }
    values = {}
    # Of two columns that give it away alike, the model may have used only one.
    for name in usable if len(usable) <= 4 * MOST_CHECKED else suspects[:MOST_CHECKED]:
        if name in amounts:
            values[name] = amounts[name][:, None].clip(-1e30, 1e30)
        elif name != split.entity:
            encoded = encode([fit_column(table[name], dataset.roles[name], spelling=False)], table)
            values[name] = np.hstack([encoded.codes, encoded.spelling])
    alone = [name for name in values if name != split.date and _error_left(values[name], truth, has_classes) < ALONE]
    notes = [Message("tables.leak", column=name, target=dataset.y.name) for name in alone]
    pair = _formula(
        {name: each for name, each in amounts.items() if name not in (*alone, split.date)}, truth, has_classes
    )
    best = [name for name in suspects[:2] if name in values]
    if not pair and split.date not in best and len(best) == 2:
        pair = best if _error_left(np.hstack([values[name] for name in best]), truth, has_classes) < TOGETHER else None
    if pair and not alone:
        notes.append(Message("tables.pair_leak", first=pair[0], second=pair[1], target=dataset.y.name))
    return notes


def _error_left(values: np.ndarray, truth: np.ndarray, has_classes: bool) -> float:
    """Of one tree, trained on half the rows, as a share of the error of guessing."""
    half, kind = len(truth) // 2, DecisionTreeClassifier if has_classes else DecisionTreeRegressor
    tree = kind(random_state=0, max_leaf_nodes=400).fit(values[:half], truth[:half])
    guessed, truth = tree.predict(values[half:]), truth[half:]
    if not has_classes:
        return ((guessed - truth) ** 2).mean() / truth.var() if truth.var() else 1
    of_guessing = len(truth) - np.bincount(truth).max()
    return (guessed != truth).sum() / of_guessing if of_guessing >= 4 else 1


def _formula(amounts: dict[str, np.ndarray], truth: np.ndarray, has_classes: bool) -> list[str] | None:
    """A sum or a difference of two columns or, through logarithms, a product or a ratio; for two classes, one column
    against the other. Every pair is screened by correlation, and the best few are checked."""
    if len(amounts) < 2 or (has_classes and truth.max() > 1):
        return None
    names, plain = list(amounts), np.column_stack([*amounts.values(), truth])
    logarithms = np.log(np.where(plain == 0, np.nan, np.abs(plain)))
    for matrix in (plain, np.column_stack([logarithms[:, :-1], truth]) if has_classes else logarithms):
        scaled = np.ma.masked_invalid(matrix)
        scaled = ((scaled - scaled.mean(axis=0)) / scaled.std(axis=0)).filled(0)
        correlations = scaled.T @ scaled / len(scaled)
        own, between = correlations[-1, :-1], correlations[:-1, :-1]
        explained = (own[:, None] ** 2 + own**2 - 2 * np.outer(own, own) * between) / (1 - between**2).clip(1e-6)
        for place in np.argsort(-np.triu(explained, 1), axis=None)[:5]:
            first, second = divmod(int(place), len(names))
            complete = matrix[:, [first, second, -1]]
            complete = complete[np.isfinite(complete).all(axis=1)]
            if first < second and len(complete) >= max(20, len(truth) / 3) and _is_exact(complete, has_classes):
                return [names[first], names[second]]
    return None


def _is_exact(complete: np.ndarray, has_classes: bool) -> bool:
    answers = complete[:, 2]
    if has_classes:
        is_mixed = min(answers.sum(), (1 - answers).sum()) >= 10
        return is_mixed and any(
            abs(roc_auc_score(answers, complete[:, 0] + sign * complete[:, 1]) - 0.5) > 0.4995 for sign in (1, -1)
        )
    # Fitted again without the rows that fit worst, since real files have slips.
    design, kept = (
        np.column_stack([complete[:, :2] - complete[:, :2].mean(axis=0), np.ones(len(complete))]),
        np.ones(len(complete), bool),
    )
    for _ in range(3):
        errors = np.abs(design @ np.linalg.lstsq(design[kept], answers[kept])[0] - answers)
        kept = errors <= np.quantile(errors, 0.85)
    return bool(answers[kept].var() and (errors[kept] ** 2).mean() < TOGETHER**1.5 * answers[kept].var())
