"""How far each column moves each row's raw answer, cheaply enough for a whole file."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import xgboost

from embeddings.tables import text_features
from embeddings.tables.blend import Blend
from embeddings.tables.columns import Column, Encoded, encode, typical_values
from embeddings.tables.network import Network, side_by_side

CELLS_AT_ONCE = 4_000_000


def contributions(
    columns: Sequence[Column], blend: Blend, rows: Encoded, predicted: np.ndarray | None = None
) -> np.ndarray:
    """(rows, columns), towards the likeliest of many classes, the second of two, or a larger number."""
    predicted = blend.predict(rows) if predicted is None else predicted
    outputs, target = predicted.argmax(axis=1), blend.target
    typical = encode(columns, pd.DataFrame({column.name: typical_values(column) for column in columns}))
    owners, found = _Owners(columns), np.zeros((len(rows), len(columns)))
    step = max(
        50, min(4096, CELLS_AT_ONCE // (target.outputs * (blend.booster.num_features() if blend.booster else 1)))
    )
    for part in (slice(start, start + step) for start in range(0, len(rows), step)):
        some = blend.forecast.held_back(rows.take(part)) if blend.forecast else rows.take(part)
        if blend.network and blend.network_share:
            found[part] += blend.network_share * _by_network(blend.network, owners, some, typical, outputs[part])
        if blend.network_share < 1:
            found[part] += (1 - blend.network_share) * _by_trees(blend, owners, some, outputs[part])
    if blend.memory or blend.forecast:
        learnt = blend.by_learners(blend.forecast.held_back(rows) if blend.forecast else rows)
        moved = (target.raw(predicted) - target.raw(learnt))[np.arange(len(rows)), outputs]
        owner = owners.numbers[blend.forecast.time] if blend.forecast else owners.categories[blend.memory.category]  # type: ignore[union-attr]
        found += moved[:, None] * owner
    return found


class _Owners:
    """For each kind of array in `Encoded`, (its columns, the table's columns): 1 where one comes from the other."""

    def __init__(self, columns: Sequence[Column]) -> None:
        def of(width: Callable[[Column], int]) -> np.ndarray:
            return np.eye(len(columns), dtype=np.float32).repeat([*map(width, columns)], axis=0)

        self.categories = of(lambda column: column.role == "category")
        self.numbers = of(lambda column: len(column.number_names))
        self.spelling = of(lambda column: 0 if column.projection is None else text_features.DIMS)
        self.bags = of(lambda column: column.role == "text")


def _by_network(network: Network, owners: _Owners, rows: Encoded, typical: Encoded, outputs: np.ndarray) -> np.ndarray:
    """Integrated gradients from the mean of typical rows, in one step."""
    own, usual = (network.inputs(network.places(each.codes), network.scaling.apply(each)) for each in (rows, typical))
    away = own - usual.mean(axis=0)
    layers = network.forward(own - away / 2)
    members, _, count = layers[-1].shape
    # Among many classes, only what favours one over the others counts.
    slope = (np.eye(count, dtype=np.float32)[outputs] - (count > 1) / count) / members
    first = side_by_side(network.backward(layers, np.broadcast_to(slope, layers[-1].shape))[0])
    layout, blanks = network.layout, owners.numbers[network.scaling.blanks]
    parts = owners.categories[layout.slot_of], owners.numbers, owners.spelling, blanks, owners.numbers[layout.bin_of]
    return (first @ network.dense[0].T * away) @ np.vstack(parts)


def _by_trees(blend: Blend, owners: _Owners, rows: Encoded, outputs: np.ndarray) -> np.ndarray:
    """What each split on a row's path adds (Saabas). A crossing of categories is shared evenly among them."""
    assert blend.booster and blend.inputs
    widths = [part.shape[1] for part in blend.inputs.category_parts(rows.codes[:1])]
    parts = [owners.numbers, owners.spelling, owners.categories.repeat(widths, axis=0)]
    if statistics := blend.inputs.statistics:
        shares = statistics.groups / statistics.groups.sum(axis=1, keepdims=True) @ owners.categories
        parts += [shares.repeat(blend.target.outputs + 1, axis=0), owners.bags.repeat(blend.target.outputs, axis=0)]
    matrix = xgboost.DMatrix(
        blend.inputs.matrix(rows), feature_types=blend.booster.feature_types, enable_categorical=True
    )
    added = blend.booster.predict(matrix, pred_contribs=True, approx_contribs=True, strict_shape=True)
    own = added[np.arange(len(rows)), outputs] - added.mean(axis=1) * (added.shape[1] > 1)
    return own[:, :-1] @ np.vstack(parts)
