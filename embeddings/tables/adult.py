"""UCI Adult, the example table: 48,842 people in the 1994 US census (Becker and Kohavi, CC BY 4.0)."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from embeddings import files
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.files.cells import FORM
from embeddings.files.parsers import Parser
from embeddings.messages import Message
from embeddings.paths import ASSETS
from embeddings.tables.dataset import Dataset
from embeddings.tables.evaluation import evaluate
from embeddings.tables.model import TableModel

TARGET = "income"
CATEGORIES = ["occupation", "workclass", "native-country", "marital-status", "race", "relationship", "sex"]
NUMBERS = ["age", "capital-gain", "education-num", "hours-per-week", "capital-loss"]
POSSIBLE = {
    "age": (14, 120),
    "education-num": (1, 16),
    "hours-per-week": (0, 168),
    "capital-gain": (0, 10**9),
    "capital-loss": (0, 10**9),
}
# The classic recipe gives the trees every embedding but this one.
CLASSIC_COLUMNS: dict[str, Any] = {"hidden_from_trees": ("sex",)}


def train(table: pd.DataFrame, is_test: np.ndarray, *, report: Report = quiet, **params: Any) -> TableModel:
    """A model of the training rows alone, with its `study_` on the test rows."""
    dataset = Dataset.of(table, TARGET)
    model = dataset.estimator(**params).fit(dataset.X[~is_test], dataset.y[~is_test], report=report)
    model.study_ = evaluate(model, dataset, is_test)
    return model


def network_alone(model: TableModel, table: pd.DataFrame, is_test: np.ndarray) -> TableModel:
    """The network whose embeddings a model's trees were grown on, as a model of its own."""
    alone = copy.copy(model).set_params(model="network")
    alone.blend_ = replace(model.blend_, network_share=1.0, booster=None, inputs=None)
    alone.study_ = evaluate(alone, Dataset.of(table, TARGET), is_test)
    return alone


def checked(record: Mapping[str, Any]) -> dict[str, Any]:
    """The record with its numbers as numbers, refusing those that nobody could have."""
    result = {files.find_column([*CATEGORIES, *NUMBERS], name): value for name, value in record.items()}
    for name, (least, most) in POSSIBLE.items():
        value = result.get(name)
        if isinstance(value, str):
            value = (
                int(value)
                if value.isdecimal() and len(value) < 12
                else Parser("number").parse(pd.Series([value], pd.Index([0], name=FORM), name=name))[0]
            )
        if value is not None and (value < least or value > most):
            raise InputError("core.range", name=Message(f"adult.{name}"), value=value, least=least, most=most)
        result[name] = value
    return result


def official_split() -> tuple[pd.DataFrame, np.ndarray]:
    """Every row, and which of them are in the official test file."""
    training, test = _read("adult.data.xz"), _read("adult.test.xz")
    table = pd.concat([training, test], ignore_index=True)
    return table, table.index.to_numpy() >= len(training)


def classic_split() -> tuple[pd.DataFrame, np.ndarray]:
    """The complete rows of the training file, and the fifth that the classic recipe tests on."""
    training, test = train_test_split(_read("adult.data.xz").dropna(), test_size=0.2, random_state=43)
    table = pd.concat([training, test], ignore_index=True)
    return table, table.index.to_numpy() >= len(training)


def _read(name: str) -> pd.DataFrame:
    # `education` repeats `education-num`, and `fnlwgt` is a sampling weight.
    return files.read_table(ASSETS / "adult" / name)[[*CATEGORIES, *NUMBERS, TARGET]]
