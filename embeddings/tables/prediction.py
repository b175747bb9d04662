"""Predictions as users take them away: beside their own columns, or with the reasons for one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.files.cells import FORM
from embeddings.messages import Message, listed
from embeddings.tables.categories import BLANK, UNKNOWN, distinct_labels
from embeddings.tables.columns import TYPICAL_VALUES, Encoded, encode, swap_column, typical_values
from embeddings.tables.contributions import contributions
from embeddings.tables.estimators import EmbeddingClassifier, EntityEmbedder
from embeddings.tables.frames import Table
from embeddings.tables.model import TableModel
from embeddings.tables.target import as_chances

MOST_REASONS = 3
# Beside a row's main reason, a column that moves it less than this share as far is none.
LEAST_REASON = 0.05


@dataclass(frozen=True)
class Prediction:
    """For a number, `range` should hold the answer eight times in ten."""

    prediction: Any
    probabilities: dict[str, float] | None
    note: Message | None
    range: tuple[float, float] | None = None
    reasons: Sequence[Message] = ()

    def as_dict(self, language: str = "en") -> dict[str, Any]:
        found = {
            "prediction": self.prediction,
            "probabilities": self.probabilities,
            "range": self.range,
            "reasons": [reason.say(language) for reason in self.reasons],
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
    rows = model.encode_rows(table)
    predicted = model.predict_encoded(rows)
    reasons = _reasons(model, table, rows, predicted)
    if not isinstance(model, EmbeddingClassifier):
        found = zip(predicted[:, 0].tolist(), notes, _ranges(model, rows, predicted[:, 0]), reasons, strict=True)
        return [Prediction(value, None, note, reach, why) for value, note, reach, why in found]
    chances, names = as_chances(predicted), [str(name) for name in model.classes_]
    answers = zip(model.classes_[chances.argmax(axis=1)].tolist(), chances.tolist(), notes, reasons, strict=True)
    return [
        Prediction(chosen, dict(zip(names, row, strict=True)), note, None, why) for chosen, row, note, why in answers
    ]


def _ranges(model: TableModel, rows: Encoded, said: np.ndarray) -> list[Any]:
    study, blend = model.study_, model.blend_
    if not study.get("ranges"):
        return [None] * len(said)

    def reach(bins: list[list[float]]) -> np.ndarray:
        middles, *ends = np.array(bins).T
        # Past the last bin, an amount's error keeps growing with it.
        growth = (said / middles[-1]).clip(1) if blend.target.kind == "amount" and middles[-1] > 0 else 1
        return np.array([np.interp(said, middles, end) for end in ends]) * growth

    ends = reach(study["ranges"])
    if blend.memory and study.get("known_ranges"):
        ends = np.where(rows.codes[:, blend.memory.category[0]] != UNKNOWN, reach(study["known_ranges"]), ends)
    if blend.forecast:  # it was measured a fifth of the span ahead, at most
        ends *= np.sqrt((5 * blend.forecast.ahead(rows) / max(np.ptp(blend.forecast.span), 1)).clip(1))
    low, high = (said + [ends[0].clip(max=0), ends[1].clip(0)]).tolist()
    floor = 0.0 if study["lowest"] >= 0 else -np.inf
    return [(min(max(a, floor), middle), b) for a, middle, b in zip(low, said.tolist(), high, strict=True)]


def _reasons(model: TableModel, table: pd.DataFrame, rows: Encoded, predicted: np.ndarray) -> list[list[Message]]:
    target = model.blend_.target
    pushes = contributions(model.columns_, model.blend_, rows, (predicted - target.shift) / target.scale)
    main = np.argsort(-np.abs(pushes), axis=1)[:, :MOST_REASONS]
    pushes = np.take_along_axis(pushes, main, axis=1)
    signs = np.sign(pushes) * (np.abs(pushes) > LEAST_REASON * np.abs(pushes[:, :1]))
    cells = {place: distinct_labels(table[model.columns_[place].name]) for place in np.unique(main).tolist()}

    @cache
    def reason(place: int, value: int, is_up: bool, likeliest: int) -> Message:
        name, text = model.columns_[place].name, cells[place][1][value].removesuffix(" 00:00:00")
        if model.columns_[place].role == "number":
            with suppress(ValueError):
                text = model.columns_[place].parser.show(_rounded(float(text)))
        said = {"column": name, "value": Message("tables.blank") if text == BLANK else text[:60]}
        if not target.has_classes:
            return Message("tables.raises" if is_up else "tables.lowers", **said)
        towards = model.classes_[int(is_up) if target.kind == "binary" else likeliest]
        return Message(
            "tables.points_to" if is_up or target.kind == "binary" else "tables.speaks_against", name=towards, **said
        )

    found = zip(main.tolist(), signs.tolist(), predicted.argmax(axis=1).tolist(), strict=True)
    return [
        [
            reason(place, cells[place][0][row], sign > 0, likeliest)
            for place, sign in zip(places, ways, strict=True)
            if sign
        ]
        for row, (places, ways, likeliest) in enumerate(found)
    ]


def _note(model: TableModel, unseen: dict[str, str], outliers: dict[str, str]) -> Message | None:
    if not unseen and not outliers:
        return None
    far, notes = [], []
    for name, value in outliers.items():
        parser = model.parsers_[name]
        first, last = map(parser.show, parser.span or ())
        if parser.kind == "date":
            notes.append(Message("tables.beyond_dates", column=name, value=value, first=first, last=last))
        else:
            far.append(f"{name} = {value} ({first} … {last})")
    notes += [
        Message("tables.unseen", values=listed([f"{name} = {value[:60]}" for name, value in unseen.items()]))
    ] * bool(unseen)
    notes += [Message("tables.far_outside", values=listed(far))] * bool(far)
    return reduce(lambda first, second: Message("tables.both", first=first, second=second), notes)


def _rounded(value: Any) -> Any:
    """Cents, or four figures of a small number. More would only look exact."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.4g}") if abs(value) < 10 else round(value, 2 if abs(value) < 100_000 else 0)


def with_predictions(cells: pd.DataFrame, predictions: list[Prediction], language: str = "en") -> pd.DataFrame:
    """The user's columns untouched, then `prediction`, a `probability_...` per class or `low` and `high`,
    `reason_1` to `reason_3`, and `note`."""
    added: dict[str, list[Any]] = {"prediction": [_rounded(row.prediction) for row in predictions]}
    for name in predictions[0].probabilities or ():
        added[f"probability_{name}"] = [round(row.probabilities[name], 4) for row in predictions if row.probabilities]
    for end, name in enumerate(("low", "high") if predictions[0].range else ()):
        added[name] = [_rounded(row.range[end]) for row in predictions if row.range]
    distinct = {id(reason): reason for row in predictions for reason in row.reasons}
    said = {key: reason.say(language) for key, reason in distinct.items()}
    for place in range(MOST_REASONS):
        added[f"reason_{place + 1}"] = [
            said[id(row.reasons[place])] if row.reasons[place:] else "" for row in predictions
        ]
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
