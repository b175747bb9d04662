"""The network, the trees, and the weighted mean of the two."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xgboost

from embeddings.tables import boosting
from embeddings.tables.boosting import TreeInputs
from embeddings.tables.columns import Encoded
from embeddings.tables.forecasting import Forecast
from embeddings.tables.memory import Memory
from embeddings.tables.network import Network
from embeddings.tables.settings import NetworkSettings
from embeddings.tables.target import Target

MODELS = ("blend", "network", "trees")


@dataclass(frozen=True)
class Recipe:
    model: str
    tree_inputs: str
    network: NetworkSettings
    trees: Mapping[str, Any]
    hidden_from_trees: frozenset[int]
    early_stopping: bool
    device: str
    seed: int


@dataclass
class Blend:
    target: Target
    network: Network | None = None
    inputs: TreeInputs | None = None
    booster: xgboost.Booster | None = None
    network_share: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)
    device: str = "cpu"
    memory: Memory | None = None
    forecast: Forecast | None = None

    def predict(self, rows: Encoded) -> np.ndarray:
        predicted = self.by_learners(self.forecast.held_back(rows) if self.forecast else rows)
        adjustment = self.memory or self.forecast
        return adjustment.apply(rows, predicted, self.target) if adjustment else predicted

    def by_learners(self, rows: Encoded) -> np.ndarray:
        if self.network_share == 1:
            return self.by_network(rows)
        assert self.booster and self.inputs
        by_trees = boosting.predict(self.booster, self.inputs.matrix(rows))
        return self.target.mix(self.by_network(rows), by_trees, self.network_share) if self.network_share else by_trees

    def by_network(self, rows: Encoded) -> np.ndarray:
        # Rounded to float32, so that the last bits never depend on which rows came along.
        assert self.network
        raw = self.network.predict_raw(rows).astype(np.float32)
        return self.target.activate(raw.astype(np.float64)).mean(axis=0)

    def vectors(self, categories: Iterable[int]) -> dict[int, np.ndarray]:
        return {category: self.network.vectors_of(category) for category in categories} if self.network else {}
