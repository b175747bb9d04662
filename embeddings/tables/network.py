"""The embedding network. It is trained with torch and then lives as numpy arrays, so predicting needs no torch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from embeddings.tables.columns import Encoded

MOST_BINS_IN_ALL = 400
ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class NetworkSettings:
    """A setting left as None follows the table's size."""

    members: int = 4  # small networks over the same embeddings, whose answers are averaged
    hidden: tuple[int, ...] = (64, 64)
    dropout: float = 0.0  # after the first dense layer
    max_dims: int = 16  # a category's vector is half as long as it has values, up to this
    min_dims: int = 4
    number_bins: int = 128  # each number is also given as ramps between this many quantiles; 0 for none
    unknown_rows: float = 4.0  # a value seen n times trains the unknown vector this / (this + n) of the time
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float = 0.015
    one_cycle: bool = True  # the rate rises, then falls to nothing
    weight_decay: float = 0.5
    averaging: float = 0.98  # the weights kept are a running mean with this much memory; 0 keeps the last
    embedding_scale: float = 0.05  # of the random vectors that training starts from


def forward(
    weights: Mapping[str, Any], codes: Any, numbers: Any, xp: Any, dropout: Callable[[Any], Any] | None = None
) -> Any:
    """Raw outputs, (members, rows, outputs). `xp` is torch for training and numpy for predicting.

    All categories share one table of vectors; `offsets` says where each column's rows start. Columns have
    vectors of different lengths, so each input has a slot: the column that it is of, and its place in the row.
    """
    table = weights["vectors"]
    places = xp.take((codes + weights["offsets"]) * table.shape[1], 1, weights["slot_of"]) + weights["slot_place"]
    inputs = [xp.take(table.ravel(), 0, places.ravel()).reshape(places.shape), numbers]
    if len(weights["ramp_of"]):
        rise = (xp.take(numbers, 1, weights["ramp_of"]) - weights["ramp_start"]) * weights["ramp_slope"]
        inputs.append(rise.clip(0, 1) - weights["ramp_mean"])
    # The members' first layers stand side by side, so that one product serves them all.
    hidden = xp.hstack(inputs) @ weights["dense0"]
    hidden = hidden.reshape(len(codes), len(weights["bias0"]), -1).swapaxes(0, 1) + weights["bias0"]
    layer = 1
    while f"dense{layer}" in weights:
        hidden = xp.relu(hidden)
        if dropout and layer == 1:
            hidden = dropout(hidden)
        hidden = hidden @ weights[f"dense{layer}"] + weights[f"bias{layer}"]
        layer += 1
    return hidden


_NUMPY = SimpleNamespace(
    hstack=np.hstack, relu=lambda values: values.clip(0), take=lambda values, axis, places: values.take(places, axis)
)


def predict_raw(weights: Mapping[str, np.ndarray], rows: Encoded) -> np.ndarray:
    # In float64, because float32 sums come out differently for one row than for a batch.
    numbers = scaled_numbers(weights, rows)
    parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(rows), ROWS_AT_ONCE))
    return np.hstack([forward(weights, rows.codes[part], numbers[part].astype(float), _NUMPY) for part in parts])


def vectors_of(weights: Mapping[str, np.ndarray], category: int) -> np.ndarray:
    """(1 + levels, dims) for one categorical column; row 0 is the unknown vector."""
    ends = [*weights["offsets"][1:], len(weights["vectors"])]
    dims = int((weights["slot_of"] == category).sum())
    return weights["vectors"][weights["offsets"][category] : ends[category], :dims]


def scaled_numbers(weights: Mapping[str, np.ndarray], rows: Encoded) -> np.ndarray:
    """Standardised and kept inside the training range; then a flag for each column that had blanks."""
    numbers = np.hstack([rows.numbers, rows.spelling])
    scaled = (numbers.clip(weights["lowest"], weights["highest"]) - weights["mean"]) / weights["spread"]
    return np.hstack([np.nan_to_num(scaled), np.isnan(numbers[:, weights["blanks"]])], dtype=np.float32)


def lay_out(rows: Encoded, sizes: list[int], settings: NetworkSettings) -> dict[str, np.ndarray]:
    """The part of the network that is measured from the rows and not trained."""
    numbers = np.ma.masked_invalid(np.hstack([rows.numbers, rows.spelling])[:: 1 + len(rows) // 200_000].astype(float))
    dims = [min(settings.max_dims, max(settings.min_dims, size // 2)) for size in sizes]
    spread = numbers.std(axis=0).filled(0)
    fixed = {
        "offsets": np.cumsum([0, *(size + 1 for size in sizes)])[:-1],
        "slot_of": np.repeat(np.arange(len(dims)), dims),
        "slot_place": np.array([place for size in dims for place in range(size)], np.int64),
        "mean": numbers.mean(axis=0).filled(0).astype(np.float32),
        "spread": np.where(spread > 0, spread, 1).astype(np.float32),
        "blanks": np.flatnonzero(np.isnan(rows.numbers).any(axis=0)),
    }
    everything = np.hstack([rows.numbers, rows.spelling])
    fixed["lowest"], fixed["highest"] = (np.nan_to_num(pick.reduce(everything)) for pick in (np.fmin, np.fmax))
    sample = scaled_numbers(fixed, rows.take(slice(None, None, 1 + len(rows) // 50_000)))
    ramped = rows.numbers.shape[1]
    bins = min(settings.number_bins, MOST_BINS_IN_ALL // max(1, ramped), len(rows) // 200)
    ramps = [(column, *ramp) for column in range(ramped if bins > 1 else 0) for ramp in _ramps(sample[:, column], bins)]
    of, start, slope, mean = np.array(ramps, np.float32).reshape(-1, 4).T
    return fixed | {
        "ramp_of": of.astype(np.int64),
        "ramp_start": start,
        "ramp_slope": slope,
        "ramp_mean": mean,
    }


def _ramps(values: np.ndarray, bins: int) -> list[tuple[float, float, float]]:
    """Start, slope and mean of each ramp. Very common values count for less, or zeros would take every edge."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2:
        return []
    shares = np.cumsum(np.sqrt(counts))
    edges = np.unique(distinct[shares.searchsorted(np.linspace(0, shares[-1], bins + 1)).clip(max=len(distinct) - 1)])
    slopes = 1 / np.diff(edges).clip(1e-9)
    means = counts @ ((distinct[:, None] - edges[:-1]) * slopes).clip(0, 1) / len(values)
    return list(zip(edges[:-1], slopes, means, strict=True))
