"""The embedding network. It is trained with torch and then lives as numpy arrays, so predicting needs no torch."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from embeddings.tables.columns import Encoded
from embeddings.tables.scaling import Scaling, piecewise_linear_bins
from embeddings.tables.settings import NetworkSettings, Schedule
from embeddings.tables.target import Target

ROWS_AT_ONCE = 4096
# A numpy array, or a torch tensor during training.
Array = Any
_NUMPY = SimpleNamespace(
    hstack=np.hstack, relu=lambda values: values.clip(0), take=lambda values, axis, places: values.take(places, axis)
)


@dataclass(frozen=True)
class Layout:
    """How rows become the first layer's inputs. It is measured from the rows, and not trained.

    All categories share one table of vectors. Columns have vectors of different lengths, so each input has a slot."""

    offsets: Array  # (categories,) where each column's rows start in the table
    slot_of: Array  # (slots,) the column that a slot is of
    slot_place: Array  # (slots,) its place in that column's vector
    bin_of: Array  # (bins,) the number that a bin of the piecewise-linear encoding is of
    bin_start: Array  # (bins,)
    bin_slope: Array  # (bins,)
    bin_mean: Array  # (bins,)


@dataclass(frozen=True)
class Network:
    scaling: Scaling
    layout: Layout
    vectors: Array  # (values + categories, most dims); each column's first row is its unknown vector
    # The first is (inputs, members × units), so that one product serves all members; the rest (members, in, out).
    dense: Sequence[Array]
    biases: Sequence[Array]  # each (members, 1, out)

    @classmethod
    def untrained(
        cls, rows: Encoded, y: np.ndarray, sizes: list[int], target: Target, settings: NetworkSettings, seed: int
    ) -> Self:
        """Drawn with numpy, so that a seed starts from the same place on every device."""
        scaling = Scaling.of(rows)
        dims = [min(settings.max_dims, max(settings.min_dims, size // 2)) for size in sizes]
        layout = Layout(
            np.cumsum([0, *(size + 1 for size in sizes)])[:-1],
            np.repeat(np.arange(len(dims)), dims),
            np.array([place for size in dims for place in range(size)], np.int64),
            *piecewise_linear_bins(rows, scaling, settings.number_bins),
        )
        random, dense, biases = np.random.default_rng(seed), [], []
        vectors = random.normal(0, settings.embedding_scale, (sum(sizes) + len(sizes), max(dims, default=1)))
        inputs = sum(dims) + len(scaling.mean) + len(scaling.blanks) + len(layout.bin_of)
        for width, next_width in pairwise([inputs, *settings.hidden, target.outputs]):
            dense.append(random.uniform(-1, 1, (settings.members, width, next_width)) / math.sqrt(width))
            biases.append(random.uniform(-1, 1, (settings.members, 1, next_width)) / math.sqrt(width))
        dense[0] = np.hstack(list(dense[0]))
        if target.has_classes:  # start from how common each class is
            shares = target.as_matrix(y).mean(axis=0).clip(1e-4, 1 - 1e-4)
            biases[-1][:] = np.log(shares / (1 - shares) if target.kind == "binary" else shares)
        return cls(scaling, layout, vectors, dense, biases).with_weights(lambda array: array.astype(np.float32))

    @property
    def weights(self) -> list[Array]:
        return [self.vectors, *self.dense, *self.biases]

    def with_weights(self, change: Callable[[Array], Array]) -> Self:
        dense, biases = ([*map(change, arrays)] for arrays in (self.dense, self.biases))
        return replace(self, vectors=change(self.vectors), dense=dense, biases=biases)

    def forward(
        self, codes: Array, numbers: Array, xp: SimpleNamespace, dropout: Callable[[Array], Array] | None = None
    ) -> Array:
        """Raw outputs, (members, rows, outputs). `xp` has torch's functions for training and numpy's for predicting."""
        layout = self.layout
        places = xp.take((codes + layout.offsets) * self.vectors.shape[1], 1, layout.slot_of) + layout.slot_place
        inputs = [xp.take(self.vectors.ravel(), 0, places.ravel()).reshape(places.shape), numbers]
        if len(layout.bin_of):
            rise = (xp.take(numbers, 1, layout.bin_of) - layout.bin_start) * layout.bin_slope
            inputs.append(rise.clip(0, 1) - layout.bin_mean)
        hidden = xp.hstack(inputs) @ self.dense[0]
        hidden = hidden.reshape(len(codes), len(self.biases[0]), -1).swapaxes(0, 1) + self.biases[0]
        for layer in range(1, len(self.dense)):
            hidden = xp.relu(hidden)
            if dropout and layer == 1:
                hidden = dropout(hidden)
            hidden = hidden @ self.dense[layer] + self.biases[layer]
        return hidden

    def predict_raw(self, rows: Encoded) -> np.ndarray:
        # In float64, because float32 sums come out differently for one row than for a batch.
        numbers = self.scaling.apply(rows)
        parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(rows), ROWS_AT_ONCE))
        return np.hstack([self.forward(rows.codes[part], numbers[part].astype(float), _NUMPY) for part in parts])

    def vectors_of(self, category: int) -> np.ndarray:
        """(1 + values, dims) for one categorical column; row 0 is the unknown vector."""
        starts = [*self.layout.offsets, len(self.vectors)]
        return self.vectors[starts[category] : starts[category + 1], : int((self.layout.slot_of == category).sum())]

    def arrays(self) -> dict[str, np.ndarray]:
        layers = {f"dense{n}": array for n, array in enumerate(self.dense)}
        layers |= {f"bias{n}": array for n, array in enumerate(self.biases)}
        measured = {_saved_as(name): array for name, array in (vars(self.scaling) | vars(self.layout)).items()}
        return {"vectors": self.vectors, **layers, **measured}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        scaling, layout = ([arrays[_saved_as(field.name)] for field in fields(part)] for part in (Scaling, Layout))
        layers = range(sum(name.startswith("dense") for name in arrays))
        dense, biases = ([arrays[f"{name}{n}"] for n in layers] for name in ("dense", "bias"))
        return cls(Scaling(*scaling), Layout(*layout), arrays["vectors"], dense, biases)


@dataclass(frozen=True)
class TrainingPlan:
    """All that training needs, as numpy arrays and plain data. The last `held_out` rows only judge it."""

    network: Network
    codes: np.ndarray
    numbers: np.ndarray
    y: np.ndarray
    held_out: int
    target: Target
    settings: NetworkSettings
    schedule: Schedule
    seed: int

    @property
    def rows(self) -> int:
        return len(self.y) - self.held_out


def _saved_as(name: str) -> str:
    return name.replace("bin_", "ramp_")
