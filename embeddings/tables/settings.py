"""The network's shape, and how long it trains in what batches."""

import math
from dataclasses import dataclass

import numpy as np

# A table gets about this many updates, unless it is so large that a few passes over it take more.
STEPS = 800


@dataclass(frozen=True)
class NetworkSettings:
    """A setting left as None follows the table's size."""

    members: int = 4  # small networks over the same embeddings, whose answers are averaged
    hidden: tuple[int, ...] = (64, 64)
    dropout: float = 0.0  # after the first dense layer
    max_dims: int = 16  # a category's vector is half as long as it has values, up to this
    min_dims: int = 4
    number_bins: int = 128  # of each number's piecewise-linear encoding, between its quantiles; 0 for none
    unknown_rows: float = 4.0  # a value seen n times trains the unknown vector this / (this + n) of the time
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float = 0.015
    one_cycle: bool = True  # the rate rises, then falls to nothing
    weight_decay: float = 0.5
    averaging: float = 0.98  # the weights kept are a running mean with this much memory; 0 keeps the last
    embedding_scale: float = 0.05  # of the random vectors that training starts from

    def schedule(self, rows: int) -> "Schedule":
        batch_size = self.batch_size or int(np.clip(rows // 40, 64, 512 if rows < 200_000 else 2048))
        batches = math.ceil(rows / batch_size)
        return Schedule(self.epochs or int(np.clip(round(STEPS / batches), 4, 60)), batches, batch_size)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batches: int  # in each epoch
    batch_size: int
