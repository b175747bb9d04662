"""Train the network: whole arrays sliced into batches, on the CPU or a GPU."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from embeddings.cancelling import stoppable
from embeddings.device import Progress
from embeddings.messages import Message
from embeddings.tables.arrays import NUMPY, Array, Arrays, torch_on
from embeddings.tables.network import ROWS_AT_ONCE, Layout, Network, side_by_side
from embeddings.tables.settings import NetworkSettings
from embeddings.tables.target import Target

LEAST_UNKNOWN_RATE, LEAST_NOISE = 0.02, 0.2
# Training stops when the held-out loss has not improved for this share of the epochs, and is this much worse.
PATIENCE, CLEARLY_WORSE = 0.25, 1.015
# The held-out rows are then learnt too, in this share of the epochs and at this share of the rate.
FINISHING_EPOCHS, FINISHING_RATE = 0.12, 0.12
AVERAGE_EVERY = 4


@dataclass(frozen=True)
class TrainingPlan:
    """All that training needs, as numpy arrays and plain data. The last rows first only judge it."""

    network: Network
    codes: np.ndarray
    numbers: np.ndarray
    judged_numbers: np.ndarray  # of those rows, while they judge
    y: np.ndarray
    target: Target
    settings: NetworkSettings
    seed: int

    @property
    def held_out(self) -> int:
        return len(self.judged_numbers)

    @property
    def rows(self) -> int:
        return len(self.y) - self.held_out


@dataclass
class Trained:
    network: Network
    trial: Network  # the best epoch's, which never learnt the held-out rows
    history: list[dict[str, float]] = field(default_factory=list)
    judged: list[np.ndarray] = field(default_factory=list)  # each epoch's predictions for those rows


def train(plan: TrainingPlan, device: str) -> Iterator[Any]:
    """Yields progress after each epoch, and last a `Trained`."""
    xp = NUMPY if device == "cpu" else torch_on(device)
    epochs, best = plan.settings.schedule(plan.rows).epochs, 0
    trainer, result = _Trainer(plan, plan.network, plan.rows, xp), Trained(plan.network, plan.network)
    guess = plan.target.as_matrix(plan.y).mean(axis=0, keepdims=True)
    of_guessing = plan.target.loss(plan.y, guess.repeat(len(plan.y), axis=0))
    for epoch, loss in enumerate(trainer.run(epochs, plan.settings.learning_rate)):
        result.history.append({"training": loss})
        yield Progress(0.85 * (epoch + 1) / epochs, Message("tables.epoch", epoch=epoch + 1, epochs=epochs, loss=loss))
        if plan.held_out:
            result.judged.append(trainer.predict_held_out())
            result.history[-1]["held_out"] = loss = plan.target.loss(plan.y[plan.rows :], result.judged[-1])
            trainer.noise = float(np.clip(2 * loss / max(of_guessing, 1e-9), LEAST_NOISE, 1))
            if loss <= (lowest := result.history[best]["held_out"]):
                best, result.trial = epoch, trainer.network()
            elif epoch - best > PATIENCE * epochs and loss > CLEARLY_WORSE * lowest:
                break
    if plan.held_out:
        trainer = _Trainer(plan, result.trial, len(plan.y), xp, trainer.noise)
        for _ in trainer.run(math.ceil(FINISHING_EPOCHS * (best + 1)), FINISHING_RATE * plan.settings.learning_rate):
            yield Progress(0.9, Message("tables.finishing"))
    result.network = trainer.network()
    yield result


class _Trainer:
    """AdamW on the first `rows`. All weights lie in one flat array, so that a step is a few long operations."""

    def __init__(self, plan: TrainingPlan, start: Network, rows: int, xp: Arrays, noise: float = 1) -> None:
        # Weight decay and hiding guard against noise, so they ease as the held-out rows show that there is little.
        self.noise = noise
        self.plan, self.settings, self.start, self.rows, self.xp, self.steps = plan, plan.settings, start, rows, xp, 0
        flat = np.concatenate([array.ravel() for array in start.weights])
        self.flat, self.flat_mean = xp.of(flat), xp.of(flat)
        self.flat_slope, self.momentum, self.variance = (xp.of(np.zeros_like(flat)) for _ in range(3))
        on_device = replace(start, layout=Layout(*map(xp.of, vars(start.layout).values())))
        self.trained, self.averaged, self.slopes = (
            on_device.with_weights(self._views(each)) for each in (self.flat, self.flat_mean, self.flat_slope)
        )
        self.numbers, self.truth = xp.of(plan.numbers), xp.of(plan.target.as_matrix(plan.y))
        places = plan.codes + start.layout.offsets
        self.seen = np.bincount(places[:rows].ravel(), minlength=len(start.vectors))
        self.times_seen = self.seen.astype(np.float32)[places]
        # A generator of its own keeps the result the same while other visitors train.
        self.random, self.batch_size = np.random.default_rng(plan.seed), plan.settings.schedule(plan.rows).batch_size
        units = self.settings.members * self.batch_size * self.settings.hidden[0] * bool(self.settings.dropout)
        kept = self.random.random(16 * units) >= self.settings.dropout
        self.masks = xp.of((kept / (1 - self.settings.dropout)).astype(np.float32))

    def _views(self, flat: Array) -> list[Array]:
        edges = pairwise(np.cumsum([0, *(array.size for array in self.start.weights)]).tolist())
        return [flat[a:b].reshape(array.shape) for (a, b), array in zip(edges, self.start.weights, strict=True)]

    def _dropout(self, hidden: Array) -> Array:
        # A stretch of one long random mask: drawing afresh for every batch would take a fifth of the time.
        start = self.random.integers(len(self.masks) - (size := math.prod(hidden.shape)))
        return self.masks[start : start + size].reshape(hidden.shape)

    def run(self, epochs: int, rate: float) -> Iterator[float]:
        """Each epoch's training loss."""
        xp, unknown_rows, starts = self.xp, self.settings.unknown_rows, range(0, self.rows, self.batch_size)
        # Rare values are often hidden, which trains the unknown vector and keeps them from being memorised.
        for_rarity = unknown_rows / (unknown_rows + self.times_seen[: self.rows])
        for _ in range(epochs):
            hide = for_rarity + LEAST_UNKNOWN_RATE * bool(unknown_rows) * self.noise
            order = self.random.permutation(self.rows)
            codes = xp.of((self.plan.codes[: self.rows] * (self.random.random(hide.shape, np.float32) >= hide))[order])
            numbers, truth = (xp.take(each, 0, xp.of(order)) for each in (self.numbers, self.truth))
            answers = []
            for batch in (slice(start, start + self.batch_size) for start in stoppable(starts)):
                answers.append(self._find_slopes(codes[batch], numbers[batch], truth[batch]))
                done = (self.steps + 0.5) / (epochs * len(starts))
                self._step(rate * (min(done / 0.15, (1 - done) / 0.85) if self.settings.one_cycle else 1))
            self._average()
            yield self.plan.target.loss(self.plan.y[order], xp.to_numpy(xp.library.vstack(answers)))

    def _find_slopes(self, codes: Array, numbers: Array, truth: Array) -> Array:
        """Each member answers for its own error. Returns the first one's predictions."""
        network, slopes, xp, library = self.trained, self.slopes, self.xp, self.xp.library
        places = network.places(codes, xp)
        inputs = network.inputs(places, numbers, xp)
        layers = network.forward(inputs, self._dropout if self.settings.dropout else None)
        predicted = self.plan.target.activate(layers[-1], library)
        # Log-loss, squared error and the Poisson deviance all have this slope at the raw outputs.
        back = network.backward(layers, (predicted - truth) / (len(predicted) * len(truth)), self.settings.dropout)
        for layer, slope in enumerate(back):
            slopes.biases[layer][:] = slope.sum(1, keepdims=True)
            if layer:
                library.matmul(layers[layer - 1].swapaxes(1, 2), slope, out=slopes.dense[layer])
        first = side_by_side(back[0])
        library.matmul(inputs.T, first, out=slopes.dense[0])
        slopes.vectors[:] = 0
        xp.add_at(slopes.vectors.ravel(), places.ravel(), (first @ network.dense[0][: places.shape[1]].T).ravel())
        return predicted[0]

    def _step(self, rate: float) -> None:
        """The moments are kept as plain sums, and the slopes' array is reused, to spare passes over the weights."""
        self.steps += 1
        scratch, size = self.flat_slope, math.sqrt((1 - 0.999**self.steps) / 0.001)
        scratch += 1e-15  # or a quiet unit's moments shrink to denormal numbers, which a CPU is slow at
        self.momentum *= 0.9
        self.momentum += scratch
        scratch *= scratch
        self.variance *= 0.999
        self.variance += scratch
        self.xp.library.sqrt(self.variance, out=scratch)
        scratch += 1e-8 * size
        self.xp.library.divide(self.momentum, scratch, out=scratch)
        scratch *= rate * size * 0.1 / (1 - 0.9**self.steps)
        self.flat *= 1 - rate * self.settings.weight_decay * self.noise
        self.flat -= scratch
        if self.steps % AVERAGE_EVERY == 0:
            self._average()

    def _average(self) -> None:
        # Early on the mean has a short memory, so that the random start fades quickly.
        kept = min(self.settings.averaging, self.steps / (4 + self.steps)) ** AVERAGE_EVERY
        self.flat_mean -= self.flat
        self.flat_mean *= kept
        self.flat_mean += self.flat

    def predict_held_out(self) -> np.ndarray:
        network, xp, found = self.averaged, self.xp, []
        codes = self.plan.codes[self.rows :] * (self.times_seen[self.rows :] > 0)
        for part in (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(codes), ROWS_AT_ONCE)):
            inputs = network.inputs(network.places(xp.of(codes[part]), xp), xp.of(self.plan.judged_numbers[part]), xp)
            found.append(xp.to_numpy(network.forward(inputs)[-1]))
        return self.plan.target.activate(np.hstack(found).astype(float)).mean(axis=0)

    def network(self) -> Network:
        """No vector stays random: an untrained unknown is its column's mean, and an untrained value is unknown."""
        network = self.start.with_weights([*map(self.xp.to_numpy, self.averaged.weights)])
        for start, end in pairwise([*network.layout.offsets, len(network.vectors)]):
            column, counts = network.vectors[start:end], self.seen[start:end]
            if not self.settings.unknown_rows:
                column[0] = counts @ column / counts.sum()
            column[counts == 0] = column[0]
        return network
