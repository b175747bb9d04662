"""A user's table and the column to predict, made ready for training or comparing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from embeddings import files
from embeddings.errors import InputError
from embeddings.files.cells import Cells
from embeddings.files.columns import fit_parsers
from embeddings.files.dates import far_off
from embeddings.files.parsers import parser_of, with_parsers
from embeddings.messages import Message, listed
from embeddings.tables import labels
from embeddings.tables.categories import as_label
from embeddings.tables.estimators import EmbeddingClassifier, EmbeddingRegressor
from embeddings.tables.frames import Table, as_frame
from embeddings.tables.model import TableModel
from embeddings.tables.roles import infer_roles
from embeddings.tables.splits import Split
from embeddings.tables.structure import find_split
from embeddings.tables.target import Target

LEAST_ROWS = 15


@dataclass(frozen=True)
class Dataset:
    """`y` holds the answers as users wrote them; `truth` holds class positions, or the numbers."""

    X: pd.DataFrame
    y: pd.Series
    truth: np.ndarray
    classes: np.ndarray | None
    roles: dict[str, str]
    notes: list[Message]

    @classmethod
    def of(cls, given: Table, target: str, roles: Mapping[str, str] | None = None) -> Self:
        """The target's own role, "number" or "category", settles regression or classification."""
        given = files.open_table(given) if isinstance(given, str | os.PathLike) else given
        table = as_frame(given)
        target = files.find_column(list(table.columns), target)
        chosen = {files.find_column(list(table.columns), name): role for name, role in (roles or {}).items()}
        cells = given.cells if isinstance(given, files.Reading) else {}
        for name in (name for name, role in chosen.items() if role == "category" and name in cells):
            # As numbers, the codes 10.1 and 10.10 would be one.
            if (typed := Cells(cells[name]).text()).nunique() > table[name].nunique():
                table = table.assign(**{name: typed.array})
        target_role = chosen.pop(target, None)
        found = {role.name: role.role for role in infer_roles(table.drop(columns=target), chosen)}
        has_classes = _has_classes(table[target], target_role)
        # Read before any row is left out, so that an error gives the row's place in the user's file.
        kinds = {name: role for name, role in found.items() if role in ("number", "date")}
        parsers = fit_parsers(table, kinds | ({} if has_classes else {target: "number"}))
        X = table.assign(**{name: parser.parse(table[name]) for name, parser in parsers.items()})
        X = with_parsers(X, {name: parser for name in table if (parser := parser_of(table[name]))} | parsers)
        blank = labels.is_blank(X[target])
        notes = [Message("tables.blank_rows_left_out", rows=int(blank.sum()), column=target)] if blank.any() else []
        if (~blank).sum() < LEAST_ROWS:
            raise InputError("tables.too_few_to_measure", rows=int((~blank).sum()), least=LEAST_ROWS)
        if ignored := [name for name, role in found.items() if role == "ignored"]:
            notes.append(Message("tables.columns_left_out", columns=listed(ignored)))
        X = X[~blank]
        y = X.pop(target)
        for name in (name for name, role in found.items() if role == "date"):
            # One such row would be taken for the start or the end of a trend.
            if (is_far := far_off(X[name])).any():
                X[name] = X[name].mask(is_far)
                notes.append(Message("tables.far_dates", rows=int(is_far.sum()), column=name))
        if not has_classes:
            return cls(X, y, y.to_numpy(), None, found, notes)
        classes, truth = _classes(y)
        # A class's only row cannot be held out, and scores on the other rows alone would flatter.
        if (lone := int((np.bincount(truth) == 1).sum())) > 0.2 * len(truth):
            raise InputError("tables.lone_classes", column=target, lone=lone)
        return cls(X, pd.Series(classes[truth], y.index, name=target), truth, classes, found, notes)

    @property
    def target(self) -> Target:
        return Target("number") if self.classes is None else Target.of_classes(len(self.classes))

    def estimator(self, **params: Any) -> TableModel:
        return (EmbeddingRegressor if self.classes is None else EmbeddingClassifier)(roles=self.roles, **params)

    def split(self, group: str | None = None, date: str | None = None) -> Split:
        """By the columns given, or else by what the table shows. "" asks for no group, or no date."""
        if group and date:
            raise InputError("tables.group_or_date")
        group, date = (name and files.find_column(list(self.X.columns), name) for name in (group, date))
        return find_split(self.X, self.truth, self.classes is not None, self.roles, group, date)

    def held_out(self, split: Split, folds: int) -> list[np.ndarray]:
        if not (masks := split.held_out(self.truth, folds, classes=self.classes is not None)):
            raise InputError("tables.nothing_to_hold_out", column=split.entity or self.y.name)
        return masks

    def predictions(self, model: TableModel, rows: np.ndarray) -> np.ndarray:
        """As `self.target` lays them out, also when the model's training rows lacked a class."""
        if self.classes is None:
            return model.predict(self.X[rows])[:, None]
        chances = np.zeros((int(rows.sum()), len(self.classes)))
        chances[:, self.classes.searchsorted(model.classes_)] = model.predict_proba(self.X[rows])
        return chances[:, 1:] if len(self.classes) == 2 else chances


def _has_classes(answers: pd.Series, role: str | None) -> bool:
    return role == "category" or (role != "number" and labels.holds_classes(answers))


def _classes(y: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    if pd.api.types.is_float_dtype(y):  # whole numbers turn into floats as soon as one is blank
        y = y.astype(int) if (y % 1 == 0).all() else y.map(as_label)
    return labels.read_classes(y)


def describe_target(answers: pd.Series, role: str | None = None) -> tuple[str, Message]:
    """The role that it will have, and its classes or why it cannot be predicted."""
    try:
        if not _has_classes(answers, role):
            return "number", Message("tables.target_number")
        classes, truth = _classes(answers[~labels.is_blank(answers)])
    except InputError as error:
        return "category", error.message
    counts = [f"{name}: {count:,}" for name, count in zip(classes, np.bincount(truth), strict=True)]
    return "category", Message("tables.target_classes", count=len(classes), classes=listed(counts, 6))
