"""The network, the trees, and the weighted mean of the two."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import xgboost

from embeddings import device as devices
from embeddings.device import Report, part_of
from embeddings.tables import boosting
from embeddings.tables.boosting import TreeInputs
from embeddings.tables.columns import Encoded
from embeddings.tables.network import Network, TrainingPlan
from embeddings.tables.settings import NetworkSettings
from embeddings.tables.splits import fold_numbers
from embeddings.tables.statistics import Statistics, choose_groups
from embeddings.tables.target import Target

MODELS = ("blend", "network", "trees")
LEAST_ROWS_TO_HOLD_OUT = 40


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

    def predict(self, rows: Encoded) -> np.ndarray:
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


def fit_blend(rows: Encoded, y: np.ndarray, sizes: list[int], target: Target, recipe: Recipe, report: Report) -> Blend:
    """Some rows are held out to stop the training and weigh the two parts; the trees then regrow on all."""
    held = 0
    if recipe.early_stopping and len(y) >= LEAST_ROWS_TO_HOLD_OUT:
        folds = 6 if len(y) < 20_000 else max(10, len(y) // 30_000)
        is_held = fold_numbers(y, folds, classes=target.has_classes, seed=recipe.seed) == 0
        order, held = np.argsort(is_held, kind="stable"), int(is_held.sum())
        rows, y = rows.take(order), y[order]
    fitting, judging = slice(len(y) - held), slice(len(y) - held, None)

    blend, network_done = Blend(target), 0.0
    if recipe.model != "trees" or recipe.tree_inputs == "embeddings":
        network_done = 1.0 if recipe.model == "network" else 0.5
        from embeddings.tables.training import train

        start = Network.untrained(rows, y, sizes, target, recipe.network, recipe.seed)
        schedule = recipe.network.schedule(len(y) - held)
        plan = TrainingPlan(
            start, rows.codes, start.scaling.apply(rows), y, held, target, recipe.network, schedule, recipe.seed
        )
        (blend.network, blend.history), blend.device = devices.run(
            partial(train, plan),
            recipe.device,
            part_of(report, 0, network_done),
            gpu_seconds=5 + 0.003 * schedule.epochs * schedule.batches,
        )
    blend.network_share = {"network": 1.0, "blend": 0.5, "trees": 0.0}[recipe.model]
    if recipe.model == "network":
        return blend

    groups = choose_groups(rows.codes, sizes, target.outputs) if recipe.tree_inputs == "statistics" else None
    vectors = blend.vectors(
        sorted({*range(len(sizes))} - recipe.hidden_from_trees) if recipe.tree_inputs == "embeddings" else ()
    )

    def prepare(part: slice) -> tuple[TreeInputs, np.ndarray]:
        statistics, cross_fitted = None, None
        if groups is not None:
            statistics, cross_fitted = Statistics.fit(rows.take(part), target.as_matrix(y[part]), groups, recipe.seed)
        inputs = TreeInputs(recipe.tree_inputs, sizes, statistics, vectors)
        return inputs, inputs.matrix(rows.take(part), cross_fitted)

    settings = boosting.tree_settings(len(y), target, {"seed": recipe.seed, **recipe.trees})
    halfway = (network_done + 1) / 2 if held else network_done
    if held:
        inputs, matrix = prepare(fitting)
        judged = inputs.matrix(rows.take(judging))
        trial = boosting.grow(
            inputs, matrix, y[fitting], settings, part_of(report, network_done, halfway), (judged, y[judging])
        )
        del matrix
        settings["rounds"] = round(trial.num_boosted_rounds() * len(y) / (len(y) - held))
        if recipe.model == "blend":
            by_network, by_trees = blend.by_network(rows.take(judging)), boosting.predict(trial, judged)
            blend.network_share = _best_share(target, y[judging], by_network, by_trees)
    blend.inputs, matrix = prepare(slice(None))
    blend.booster = boosting.grow(blend.inputs, matrix, y, settings, part_of(report, halfway, 1))
    return blend


def _best_share(target: Target, y: np.ndarray, by_network: np.ndarray, by_trees: np.ndarray) -> float:
    """The mean of the possible shares, each weighted by how likely it is to be the best."""
    shares = np.linspace(0, 1, 11)
    losses = np.array([target.losses(y, target.mix(by_network, by_trees, share)) for share in shares])
    resampled = np.random.default_rng(0).poisson(size=(len(y), 100))
    # Few rows say little, so they are pulled towards a nearly even blend.
    trust = len(y) / (len(y) + 200)
    return round(float(trust * shares[(losses @ resampled).argmin(axis=0)].mean() + (1 - trust) * 0.4), 2)
