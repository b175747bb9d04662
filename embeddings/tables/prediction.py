"""Predictions as users take them away: beside their own columns, or with the reasons for one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.files.cells import FORM
from embeddings.messages import Message, listed
from embeddings.tables.columns import TYPICAL_VALUES, Column, Encoded, encode, swap_column
from embeddings.tables.estimators import EmbeddingClassifier, EntityEmbedder
from embeddings.tables.frames import Table
from embeddings.tables.model import TableModel


@dataclass(frozen=True)
class Prediction:
    prediction: Any
    probabilities: dict[str, float] | None
    note: Message | None

    def as_dict(self, language: str = "en") -> dict[str, Any]:
        found = {
            "prediction": self.prediction,
            "probabilities": self.probabilities,
            "note": self.note and self.note.say(language),
        }
        return {name: value for name, value in found.items() if value is not None}


def open_for(model: TableModel, path: str | Path, **options: Any) -> files.Reading:
    """`files.open_table`, with each column read as the model's own was."""
    return files.open_table(path, parsers=model.parsers_, **options)


def predict_rows(model: TableModel, given: Table) -> list[Prediction]:
    if isinstance(model, EntityEmbedder):
        raise InputError("tables.only_embeds")
    table = model.as_table(given)
    notes = [_note(model, *found) for found in zip(model.unseen(table), model.outliers(table), strict=True)]
    if not isinstance(model, EmbeddingClassifier):
        return [Prediction(value, None, note) for value, note in zip(model.predict(table).tolist(), notes, strict=True)]
    chances, names = model.predict_proba(table), [str(name) for name in model.classes_]
    rows = zip(model.classes_[chances.argmax(axis=1)].tolist(), chances.tolist(), notes, strict=True)
    return [Prediction(chosen, dict(zip(names, row, strict=True)), note) for chosen, row, note in rows]


def _note(model: TableModel, unseen: dict[str, str], outliers: dict[str, str]) -> Message | None:
    if not unseen and not outliers:
        return None
    far = []
    for name, value in outliers.items():
        parser = model.parsers_[name]
        far.append(f"{name} = {value} ({' … '.join(map(parser.show, parser.span or ()))})")
    values = listed([f"{name} = {value[:60]}" for name, value in unseen.items()])
    first, second = Message("tables.unseen", values=values), Message("tables.far_outside", values=listed(far))
    return Message("tables.both", first=first, second=second) if unseen and far else second if far else first


def _rounded(value: Any) -> Any:
    """Cents, or four figures of a small number. More would only look exact."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.4g}") if abs(value) < 10 else round(value, 2 if abs(value) < 100_000 else 0)


def with_predictions(cells: pd.DataFrame, predictions: list[Prediction], language: str = "en") -> pd.DataFrame:
    """The user's columns untouched, then `prediction`, a `probability_...` per class, and `note`."""
    added: dict[str, list[Any]] = {"prediction": [_rounded(row.prediction) for row in predictions]}
    for name in predictions[0].probabilities or ():
        added[f"probability_{name}"] = [round(row.probabilities[name], 4) for row in predictions if row.probabilities]
    added["note"] = [row.note.say(language) if row.note else "" for row in predictions]
    return files.with_columns(cells, added)


def one_row(model: TableModel, record: Mapping[str, Any]) -> pd.DataFrame:
    """A record as a table; a field that it leaves out is blank, and one that the model lacks is an error."""
    named = {files.find_column(model.roles_, name): value for name, value in record.items()}
    return pd.DataFrame({column.name: [named.get(column.name)] for column in model.columns_}, pd.Index([0], name=FORM))


def explain(model: TableModel, row: pd.DataFrame) -> dict[str, float]:
    """How far each field moves this row's answer from what typical values of that field would give.

    In the target's units, or in probability: of the second class when there are two, else of the likeliest.
    """
    given = model.encode_rows(row).take(np.zeros(TYPICAL_VALUES, int))
    typical = encode(model.columns_, pd.DataFrame({column.name: typical_values(column) for column in model.columns_}))
    variants = [given, *(swap_column(model.columns_, column, given, typical) for column in model.columns_)]
    answers = model.predict_encoded(Encoded.stack(variants)).reshape(len(variants), TYPICAL_VALUES, -1).mean(axis=1)
    output = answers[0].argmax()
    pushes = {
        column.name: float(answers[0, output] - answer[output])
        for column, answer in zip(model.columns_, answers[1:], strict=True)
    }
    return dict(sorted(pushes.items(), key=lambda item: -abs(item[1])))


def typical_values(column: Column) -> list[Any]:
    """TYPICAL_VALUES values, spread as the training rows were."""
    if column.levels:
        shares = np.cumsum(column.levels.counts) / column.levels.counts.sum()
        return [
            column.levels.labels[i] for i in shares.searchsorted((np.arange(TYPICAL_VALUES) + 0.5) / TYPICAL_VALUES)
        ]
    if column.role == "date" and column.typical:
        return list(np.array(column.typical).astype("datetime64[s]"))
    return list(column.typical) or [None] * TYPICAL_VALUES
