"""Categories for the comments that have none, learnt from those that have."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.callback import FitCallback
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from embeddings.cancelling import checkpoint
from embeddings.device import Progress, Report
from embeddings.errors import InputError
from embeddings.language.folding import fold
from embeddings.messages import Message
from embeddings.texts.topics.typed import read_labels

MOST_CATEGORIES, MOST_ROWS = 300, 20_000


@dataclass(frozen=True)
class Suggestions:
    """One entry per row of the file; "" and NaN where a row had a category already, or has no words."""

    categories: list[str]
    confidence: list[float]
    accuracy: float
    note: Message


class _Stoppable(FitCallback):
    def on_fit_task_end(self, estimator: object, context: object) -> None:
        checkpoint()


def suggest(
    comments: Sequence[str], rows: np.ndarray, of_rows: np.ndarray, categories: Sequence[str | None], report: Report
) -> Suggestions:
    """`rows` are those of the comments that have words, and `of_rows` their features."""
    given = read_labels(categories, len(comments))
    labels = np.array(given, object)[rows]
    known, wanted = np.flatnonzero(labels != ""), np.flatnonzero(labels == "")
    known = np.sort(np.random.default_rng(0).permutation(known)[:MOST_ROWS])
    texts = [comments[row] for row in rows]
    # Copies of a comment share a fold, or the accuracy would count remembering as learning.
    copies = np.unique([fold(texts[place])[:200] for place in known], return_inverse=True)[1]
    sizes = Counter(label for label, _ in set(zip(labels[known], copies, strict=True)))
    if sum(size >= 2 for size in sizes.values()) < 2:
        raise InputError("texts.too_few_labelled")
    if len(sizes) > MOST_CATEGORIES:
        raise InputError("core.range", name="categories", value=len(sizes), least=2, most=MOST_CATEGORIES)

    model = LogisticRegression(alpha=0.1, max_iter=300, tol=1e-3, solver="lbfgs").set_callbacks(_Stoppable())
    features, y = of_rows[known], labels[known]
    guessed = np.empty_like(y)
    for taught, held in GroupKFold(min(5, copies.max() + 1), shuffle=True, random_state=0).split(features, y, copies):
        report(Progress(0.5, Message("texts.measuring")))
        one_category = len(set(y[taught])) == 1
        guessed[held] = y[taught[0]] if one_category else model.fit(features[taught], y[taught]).predict(features[held])
    accuracy = float((guessed == y).mean())
    suggested, confidence = np.full(len(given), "", object), np.full(len(given), np.nan)
    if len(wanted):
        chances = model.fit(features, y).predict_proba(of_rows[wanted])
        suggested[rows[wanted]], confidence[rows[wanted]] = (
            model.classes_[chances.argmax(axis=1)],
            chances.max(axis=1),
        )
    baseline = max(Counter(y).values()) / len(y)
    note = Message("texts.suggested", rows=len(wanted), labelled=len(y), accuracy=accuracy, baseline=baseline)
    return Suggestions(suggested.tolist(), confidence.round(3).tolist(), accuracy, note)
