"""A model of a table: its columns, and the blend of an embedding network and XGBoost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from embeddings import files
from embeddings.arguments import each
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.files.columns import fit_parsers
from embeddings.files.parsers import Parser
from embeddings.keeping import storage
from embeddings.keeping.model import Model, NotFitted
from embeddings.keeping.storage import Stored
from embeddings.messages import Message, listed
from embeddings.tables import card, labels, saving
from embeddings.tables.alike import Categories, predict_with
from embeddings.tables.blend import MODELS, Recipe
from embeddings.tables.boosting import TREE_INPUTS
from embeddings.tables.categories import UNKNOWN, as_label, is_blank
from embeddings.tables.columns import MONTH, Column, Encoded, encode, fit_column, spelling_tells
from embeddings.tables.fitting import TrainingSet, Trial, fit_blend
from embeddings.tables.frames import as_frame
from embeddings.tables.roles import infer_roles
from embeddings.tables.settings import NetworkSettings
from embeddings.tables.splits import Split
from embeddings.tables.target import Target
from embeddings.vectors import Vectors

THIN_EVIDENCE_ROWS = 300
LEAST_ROWS_TO_HOLD_OUT, MANY_ROWS = 40, 20_000
ROWS_AT_ONCE = 100_000
TABLES = (pd.DataFrame, files.Reading, str, Path)


class _NotFitted(NotFitted, NotFittedError):
    """scikit-learn's tools look for their own error."""


@dataclass(repr=False, eq=False, kw_only=True)
class TableModel(Model, BaseEstimator):
    """What the classifier, the regressor and the embedder share."""

    kind, default, _learnt, _not_fitted = "tables", "adult", "blend_", _NotFitted
    task: ClassVar[str]

    roles: Mapping[str, str] | None = None  # column -> role, where the inferred one is wrong
    model: str = "blend"  # or "network" or "trees" alone
    tree_inputs: str = "statistics"  # or "one_hot", "native", "embeddings"
    network: Mapping[str, Any] | None = None  # fields of NetworkSettings
    trees: Mapping[str, Any] | None = None  # XGBoost's parameters, and "rounds"
    hidden_from_trees: Sequence[str] = ()  # categories whose embeddings the trees don't get
    early_stopping: bool = True
    device: str = "auto"
    random_state: int | None = 0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.target_tags.required = True
        return tags

    def fit(self, X: Any, y: Any, *, report: Report = quiet) -> Self:
        self.fit_on_split(X, y, None, None, report)
        return self

    def fit_on_split(
        self, X: Any, y: Any, split: Split | None, held: np.ndarray | None, report: Report
    ) -> Trial | None:
        """`held` marks the judges, or else `split` draws some. Their predictions are in the order of the rows."""
        table = self.as_table(X, fitting=True)
        validate_data(self, table if isinstance(X, TABLES) else table.to_numpy(), y, skip_check_array=True)
        self.target_name_ = str(getattr(y, "name", None) or "target")
        answers = y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True))
        if len(answers) != len(table):
            raise InputError("tables.lengths", rows=len(table), answers=len(answers))
        if len(table) < 2:
            raise InputError("tables.too_few_rows", rows=len(table))
        target, numbered = self._read_target(answers.rename(self.target_name_))

        self.roles_ = {found.name: found.role for found in infer_roles(table, self.roles)}
        spelling = self.tree_inputs == "statistics"
        used = {name: role for name, role in self.roles_.items() if role != "ignored"}
        parsers = fit_parsers(table, {name: role for name, role in used.items() if role in ("number", "date")})
        self.columns_ = [
            fit_column(table[name], role, parsers.get(name), spelling=spelling) for name, role in used.items()
        ]
        if not self.columns_:
            raise InputError("tables.no_features")
        if len(table) >= MANY_ROWS:  # where spelling costs the trees most, and each category's own rows say most
            truth = target.as_matrix(numbered)
            for column in self.categories_:
                if column.projection is not None and not spelling_tells(column, table[column.name], truth):
                    column.projection = None
        recipe, split = self._recipe(), split or Split.at_random(len(table))
        for column in self.columns_:
            column.repeats_yearly = column.name in split.steady and MONTH not in column.unseen_seasons
        if held is None and self.early_stopping and len(table) >= LEAST_ROWS_TO_HOLD_OUT:
            folds = 6 if len(table) < 20_000 else max(10, len(table) // 30_000)
            held = next(iter(split.held_out(numbered, folds, classes=target.has_classes, seed=recipe.seed)), None)
        held = np.zeros(len(table), bool) if held is None else held
        self.blend_, trial = fit_blend(self._training_set(table, numbered, target, split, held), recipe, report)
        self.rows_, self.device_ = len(table), self.blend_.device
        # Models that are saved with this one, such as the classic ones of a retrained Adult.
        self.companions_: dict[str, TableModel] = {}
        self.study_: dict[str, Any] = {}
        self.notes_ = [Message("tables.thin_evidence", rows=len(table))] if len(table) < THIN_EVIDENCE_ROWS else []
        for outdated in ("vectors_", "about"):
            self.__dict__.pop(outdated, None)
        return trial

    def _training_set(
        self, table: pd.DataFrame, y: np.ndarray, target: Target, split: Split, held: np.ndarray
    ) -> TrainingSet:
        order, categories = np.argsort(held, kind="stable"), [column.name for column in self.categories_]
        numbers = [column.name for column in self.columns_ for _ in column.number_names]
        return TrainingSet(
            encode(self.columns_, table).take(order),
            y[order],
            [len(column.levels.labels) for column in self.columns_ if column.levels],
            target,
            split.together[order],
            int(held.sum()),
            categories.index(split.entity) if split.entity in categories else None,
            numbers.index(split.date) if split.date in numbers else None,
            tuple(categories.index(name) for name in split.series if name in categories),
        )

    def _read_target(self, answers: pd.Series) -> tuple[Target, np.ndarray]:
        return labels.read_any(answers)

    def _recipe(self) -> Recipe:
        for name, choices in (("model", MODELS), ("tree_inputs", TREE_INPUTS)):
            if getattr(self, name) not in choices:
                raise InputError("core.choice", name=name, value=getattr(self, name), choices=listed(choices))
        names = [column.name for column in self.categories_]
        hidden = frozenset(names.index(files.find_column(names, name)) for name in each(self.hidden_from_trees))
        seed = int(np.random.default_rng().integers(2**31)) if self.random_state is None else self.random_state
        settings = NetworkSettings(**dict(self.network or {}))
        return Recipe(
            self.model,
            self.tree_inputs,
            settings,
            dict(self.trees or {}),
            hidden,
            self.early_stopping,
            self.device,
            seed,
        )

    @property
    def categories_(self) -> list[Column]:
        return [column for column in self.columns_ if column.levels]

    @property
    def parsers_(self) -> dict[str, Parser]:
        return {column.name: column.parser for column in self.columns_ if column.role in ("number", "date")}

    @cached_property
    def vectors_(self) -> dict[str, Categories]:
        """One set of vectors per categorical column, commonest value first. Empty for a model with no network.

        A rare value whose rows were all held out has no vector of its own, and is not here.
        """
        found = {}
        for position, table in self.blend_.vectors(range(len(self.categories_))).items():
            column = self.categories_[position]
            assert column.levels
            own = np.flatnonzero((table[1:] != table[UNKNOWN]).any(axis=1))
            if len(own):
                vectors = Vectors(column.levels.labels, table[1:], column.levels.counts).take(own)
                found[column.name] = Categories(
                    vectors, partial(predict_with, self.columns_, column, self.predict_encoded)
                )
        return found

    def vectors_of(self, column: str | None = None) -> Vectors:
        """One column's vectors, or else every column's as "column=value", each in dimensions of its own."""
        if column or not self.vectors_:
            return self.categories(column or "")
        names = [f"{name}={label}" for name, vectors in self.vectors_.items() for label in vectors.labels]
        counts = np.concatenate([np.asarray(vectors.counts) for vectors in self.vectors_.values()])
        return Vectors(names, block_diag(*(vectors.matrix for vectors in self.vectors_.values())), counts)

    def categories(self, column: str) -> Categories:
        if not self.vectors_:
            raise InputError("tables.no_vectors")
        return self.vectors_[files.find_column(self.vectors_, column)]

    def clusters(self, column: str, count: int | None = None) -> pd.DataFrame:
        """Every category of a column, with its rows, cluster and effect."""
        return self.categories(column).table(count, getattr(self, "classes_", ()))

    def as_table(self, X: Any, *, fitting: bool = False) -> pd.DataFrame:
        """X under the names that the model knows. A table's columns are matched by name, an array's by place."""
        if not isinstance(X, TABLES):
            array = check_array(
                np.array(X, object) if isinstance(X, list) else X,
                dtype=None,
                ensure_all_finite=False,
                estimator=self,
            )
            if not fitting and array.shape[1] != len(self.roles_):
                raise InputError(
                    "tables.width", found=array.shape[1], model=type(self).__name__, wanted=len(self.roles_)
                )
            X = pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])] if fitting else list(self.roles_))
        X = as_frame(X, None if fitting else self.parsers_)
        names = list(X.columns)
        if not fitting:
            for column in self.columns_:
                if column.name not in names:
                    names[names.index(self._match(names, column.name))] = column.name
        return X if names == list(X.columns) else X.set_axis(names, axis=1)

    def _match(self, names: list[str], wanted: str) -> str:
        try:
            return files.find_column([name for name in names if name not in self.roles_], wanted)
        except InputError:
            raise InputError("tables.missing_column", name=wanted, found=listed(names, 20)) from None

    def encode_rows(self, X: Any) -> Encoded:
        columns, table = self.columns_, self.as_table(X)
        if table.empty:
            raise InputError("tables.no_rows")
        return encode(columns, table)

    def predict_encoded(self, rows: Encoded) -> np.ndarray:
        """(rows, outputs) as `Target` describes them, with numbers in the target's own units."""
        parts = [
            self.blend_.predict(rows.take(slice(start, start + ROWS_AT_ONCE)))
            for start in range(0, len(rows), ROWS_AT_ONCE)
        ]
        return np.vstack(parts) * self.blend_.target.scale + self.blend_.target.shift

    def unseen(self, X: Any) -> list[dict[str, str]]:
        """For each row, the categories that training never saw, by column. They get the unknown vector."""
        table = self.as_table(X)
        found: list[dict[str, str]] = [{} for _ in range(len(table))]
        for column in self.categories_:
            rows = np.flatnonzero(column.codes(table[column.name]) == UNKNOWN)
            for row, value in zip(rows, table[column.name].iloc[rows].tolist(), strict=True):
                if not is_blank(label := as_label(value)):
                    found[row][column.name] = label
        return found

    def outliers(self, X: Any) -> list[dict[str, str]]:
        """For each row, the numbers and dates far outside those of training, by column. Any later date counts."""
        table = self.as_table(X)
        found: list[dict[str, str]] = [{} for _ in range(len(table))]
        for column in (column for column in self.columns_ if column.parser.span):
            amounts = column.amounts(table[column.name])
            for row in np.flatnonzero(column.parser.is_far(amounts) | column.is_later(amounts)):
                found[row][column.name] = column.parser.show(amounts[row])
        return found

    def _to_stored(self) -> Stored:
        params = {name: dict(value) if hasattr(value, "keys") else value for name, value in self.get_params().items()}
        # The device belongs to the machine, not to the model.
        del params["device"]
        fitted = {"task": self.task, "target_name": self.target_name_, "classes": getattr(self, "classes_", None)}
        fitted |= {"rows": self.rows_, "roles": self.roles_, "study": self.study_}
        companions = {name: other.stored() for name, other in self.companions_.items()}
        return saving.with_companions(saving.store(params, fitted, self.columns_, self.blend_), companions)

    @classmethod
    def _from_stored(cls, stored: Stored) -> Self:
        fitted = stored.fitted
        tasks: dict[str, Any] = {kind.task: kind for kind in reversed(TableModel.__subclasses__())}
        model = tasks[fitted["task"]](**stored.params)
        if not isinstance(model, cls):
            raise InputError("tables.other_task", found=type(model).__name__, wanted=cls.__name__)
        model.columns_ = saving.read_columns(stored)
        model.blend_ = saving.read_blend(stored, model.columns_)
        if fitted["classes"] is not None:
            model.classes_ = np.array(fitted["classes"], object if isinstance(fitted["classes"][0], str) else None)
            storage.require(Target.of_classes(len(model.classes_)) == model.blend_.target, "classes")
        model.target_name_, model.roles_, model.rows_ = fitted["target_name"], fitted["roles"], fitted["rows"]
        model.feature_names_in_, model.n_features_in_ = np.array(list(model.roles_), object), len(model.roles_)
        model.study_ = fitted["study"]
        model.companions_ = {
            name: TableModel.from_stored(other, name) for name, other in saving.read_companions(stored).items()
        }
        # One prediction shows whether the shapes fit together.
        model.predict_encoded(model.encode_rows(pd.DataFrame({column.name: [None] for column in model.columns_})))
        return model

    def card(self) -> str:
        return card.render(
            target=self.target_name_,
            rows=self.rows_,
            columns=self.columns_,
            params=self.get_params(),
            study=self.study_,
            call="transform" if self.task == "embedder" else "predict",
            about=self.about,
        )

    def contents(self) -> Message:
        values = sum(len(column.levels.labels) for column in self.columns_ if column.levels)
        return Message("tables.contents", columns=len(self.roles_), values=values)
