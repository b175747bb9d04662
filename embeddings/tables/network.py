"""The embedding network. It has its own backward pass, so that one definition trains with numpy or on a GPU."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Self

import numpy as np

from embeddings.tables.arrays import NUMPY, Array, Arrays
from embeddings.tables.columns import Encoded
from embeddings.tables.scaling import Scaling, piecewise_linear_bins
from embeddings.tables.settings import NetworkSettings
from embeddings.tables.target import Target

ROWS_AT_ONCE = 1024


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
        network = cls(scaling, layout, vectors, dense, biases)
        return network.with_weights([array.astype(np.float32) for array in network.weights])

    @property
    def weights(self) -> list[Array]:
        return [self.vectors, *self.dense, *self.biases]

    def with_weights(self, weights: Sequence[Array]) -> Self:
        layers = len(self.dense)
        return replace(self, vectors=weights[0], dense=weights[1 : 1 + layers], biases=weights[1 + layers :])

    def places(self, codes: Array, xp: Arrays = NUMPY) -> Array:
        """(rows, slots): where each of the first inputs is in the flattened vectors."""
        starts = (codes + self.layout.offsets) * self.vectors.shape[1]
        return xp.take(starts, 1, self.layout.slot_of) + self.layout.slot_place

    def inputs(self, places: Array, numbers: Array, xp: Arrays = NUMPY) -> Array:
        """The vectors, the numbers, and the numbers' bins."""
        layout = self.layout
        rise = xp.take(numbers, 1, layout.bin_of)
        rise -= layout.bin_start
        rise *= layout.bin_slope
        xp.library.clip(rise, 0, 1, out=rise)
        rise -= layout.bin_mean
        return xp.library.hstack(
            [xp.take(self.vectors.ravel(), 0, places.ravel()).reshape(places.shape), numbers, rise]
        )

    def forward(self, inputs: Array, dropout: Callable[[Array], Array] | None = None) -> list[Array]:
        """Each layer's (members, rows, units), ending with the raw outputs."""
        layers = [(inputs @ self.dense[0]).reshape(len(inputs), len(self.biases[0]), -1).swapaxes(0, 1)]
        layers[0] += self.biases[0]
        for layer in range(1, len(self.dense)):
            layers[-1] *= layers[-1] > 0
            if dropout and layer == 1:
                layers[-1] *= dropout(layers[-1])
            layers.append(layers[-1] @ self.dense[layer])
            layers[-1] += self.biases[layer]
        return layers

    def backward(self, layers: list[Array], slope: Array, dropout: float = 0) -> list[Array]:
        """From the slope of a loss at the raw outputs, its slope before each layer's activation."""
        slopes = [slope]
        for layer in range(len(self.dense) - 1, 0, -1):
            back = self.dense[layer].swapaxes(1, 2)
            slopes.insert(0, slopes[0] * back if back.shape[1] == 1 else slopes[0] @ back)
            slopes[0] *= layers[layer - 1] > 0
        if dropout:
            slopes[0] /= 1 - dropout
        return slopes

    def predict_raw(self, rows: Encoded) -> np.ndarray:
        """(members, rows, outputs)"""
        # In float64, because float32 sums come out differently for one row than for a batch.
        numbers = self.scaling.apply(rows)
        parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(rows), ROWS_AT_ONCE))
        inputs = (self.inputs(self.places(rows.codes[part]), numbers[part].astype(float)) for part in parts)
        return np.hstack([self.forward(each)[-1] for each in inputs])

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


def side_by_side(by_member: Array) -> Array:
    """(members, rows, units) as (rows, members × units), which is how the first layer has them."""
    return by_member.swapaxes(0, 1).reshape(by_member.shape[1], -1)


def _saved_as(name: str) -> str:
    return name.replace("bin_", "ramp_")
