"""The three scikit-learn estimators."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, TransformerMixin

from embeddings.errors import InputError
from embeddings.tables import labels
from embeddings.tables.model import TableModel
from embeddings.tables.network import Network
from embeddings.tables.target import Target, as_chances


class EmbeddingClassifier(ClassifierMixin, TableModel):
    """Predicts a class from a table as it comes: blanks, categories, dates and texts included."""

    task = "classifier"

    def _read_target(self, answers: pd.Series) -> tuple[Target, np.ndarray]:
        self.classes_, numbered = labels.read_classes(answers)
        return Target.of_classes(len(self.classes_)), numbered

    def predict_proba(self, X: Any) -> np.ndarray:
        return as_chances(self.predict_encoded(self.encode_rows(X)))

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class EmbeddingRegressor(RegressorMixin, TableModel):
    """Predicts a number from a table as it comes."""

    task = "regressor"

    def _read_target(self, answers: pd.Series) -> tuple[Target, np.ndarray]:
        return labels.read_numbers(answers)

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_encoded(self.encode_rows(X))[:, 0]


@dataclass(repr=False, eq=False, kw_only=True)
class EntityEmbedder(TransformerMixin, TableModel):
    """Replaces each category by its learnt vector, and gives any other model plain, scaled numbers."""

    task: ClassVar[str] = "embedder"
    model: str = "network"

    @property
    def _network(self) -> Network:
        if not self.blend_.network:
            raise InputError("tables.no_vectors")
        return self.blend_.network

    def transform(self, X: Any) -> np.ndarray:
        rows = self.encode_rows(X)
        vectors = [self._network.vectors_of(position)[codes] for position, codes in enumerate(rows.codes.T)]
        return np.hstack([*vectors, self._network.scaling.apply(rows)], dtype=np.float64)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        slots = zip(self._network.layout.slot_of, self._network.layout.slot_place, strict=True)
        vectors = [f"{self.categories_[category].name}_{place}" for category, place in slots]
        numbers = [name for column in self.columns_ for name in column.number_names]
        spelling = [
            f"{column.name}_spelling_{i}"
            for column in self.columns_
            if column.projection is not None
            for i in range(column.projection.shape[1])
        ]
        blanks = [f"{numbers[position]}_blank" for position in self._network.scaling.blanks]
        return np.array(vectors + numbers + spelling + blanks, object)
