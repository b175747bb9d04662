"""Train the network: whole tensors sliced into batches, on the CPU or a GPU."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adamw import adamw

from embeddings.device import Progress
from embeddings.messages import Message
from embeddings.tables.network import Layout, Network, TrainingPlan

LEAST_UNKNOWN_RATE = 0.02
_TORCH = SimpleNamespace(hstack=torch.hstack, relu=torch.relu, take=torch.index_select)


def train(plan: TrainingPlan, device: str) -> Iterator[Any]:
    """Yields progress after each epoch, and last the best epoch's network with every epoch's losses."""
    trainer, epochs = _Trainer(plan, device), plan.schedule.epochs
    history: list[dict[str, float]] = []
    best_loss, best = math.inf, trainer.averaged
    for epoch in range(1, epochs + 1):
        # Gradients of units that have gone quiet shrink to denormal numbers, which a CPU is slow at.
        torch.set_flush_denormal(True)
        try:
            history.append({"training": trainer.run_epoch()})
        finally:
            torch.set_flush_denormal(False)
        if plan.held_out:
            history[-1]["held_out"] = loss = trainer.held_out_loss()
            if loss < best_loss:
                best_loss, best = loss, trainer.averaged.with_weights(torch.clone)
        yield Progress(
            epoch / epochs, Message("tables.epoch", epoch=epoch, epochs=epochs, loss=history[-1]["training"])
        )
    network = replace(best.with_weights(lambda tensor: tensor.cpu().numpy()), layout=plan.network.layout)
    _fill_untrained(network, trainer.seen.cpu().numpy(), has_unknown=bool(plan.settings.unknown_rows))
    yield network, history


class _Trainer:
    def __init__(self, plan: TrainingPlan, device: str) -> None:
        self.plan, self.settings, self.device, self.steps = plan, plan.settings, device, 0
        layout = Layout(*(torch.tensor(array, device=device) for array in vars(plan.network.layout).values()))
        self.trained = replace(plan.network, layout=layout).with_weights(
            lambda array: torch.tensor(array, device=device, requires_grad=True)
        )
        # Without averaging, these are the trained weights themselves.
        self.averaged = self.trained.with_weights(
            lambda each: (each.clone() if plan.settings.averaging else each).detach()
        )
        self.moments = [[torch.zeros_like(tensor) for tensor in self.trained.weights] for _ in range(2)]
        self.counters = [torch.zeros((), dtype=torch.float32, device=device) for _ in self.trained.weights]

        self.codes, self.numbers = (torch.tensor(array, device=device) for array in (plan.codes, plan.numbers))
        self.y = torch.tensor(plan.y, device=device).to(torch.int64 if plan.target.outputs > 1 else torch.float32)
        places = self.codes[: plan.rows] + self.trained.layout.offsets
        self.seen = torch.bincount(places.ravel(), minlength=len(self.trained.vectors))
        # Rare values are often hidden, which trains the unknown vector and keeps them from being memorised.
        unknown_rows = plan.settings.unknown_rows
        self.hide = unknown_rows / (unknown_rows + self.seen[places].float()) + (
            LEAST_UNKNOWN_RATE if unknown_rows else 0
        )

        # A generator of its own keeps the result the same while other visitors train.
        self.random = torch.Generator(device).manual_seed(plan.seed)
        self.mask_starts = np.random.default_rng(plan.seed)
        units = plan.settings.members * plan.schedule.batch_size * plan.settings.hidden[0]
        self.masks = self._chances((16 * units,)).ge_(plan.settings.dropout).div_(1 - plan.settings.dropout)

    def _chances(self, shape: tuple[int, ...]) -> torch.Tensor:
        return torch.rand(shape, generator=self.random, dtype=torch.float32, device=self.device)

    def _dropout(self, hidden: torch.Tensor) -> torch.Tensor:
        # A stretch of one long random mask: drawing afresh for every batch would take a fifth of the time.
        start = self.mask_starts.integers(len(self.masks) - hidden.numel())
        return hidden * self.masks[start : start + hidden.numel()].view(hidden.shape)

    def run_epoch(self) -> float:
        plan = self.plan
        order = torch.randperm(plan.rows, generator=self.random, device=self.device)
        shown = self.codes[: plan.rows] * (self._chances(self.hide.shape) >= self.hide)
        parts = (part.index_select(0, order).split(plan.schedule.batch_size) for part in (shown, self.numbers, self.y))
        losses = []
        for codes, numbers, y in zip(*parts, strict=True):
            loss = self._loss(
                self.trained.forward(codes, numbers, _TORCH, self._dropout if plan.settings.dropout else None), y
            )
            self._step(torch.autograd.grad(loss, self.trained.weights, materialize_grads=True))
            losses.append(loss.detach())
        return float(torch.stack(losses).mean())

    @torch.no_grad()
    def _step(self, gradients: tuple[torch.Tensor, ...]) -> None:
        settings, done = self.settings, (self.steps + 0.5) / (self.plan.schedule.epochs * self.plan.schedule.batches)
        rate = settings.learning_rate * (min(done / 0.15, (1 - done) / 0.85) if settings.one_cycle else 1)
        # The function, not the AdamW class, whose first use spends a second importing the compiler.
        adamw(
            self.trained.weights,
            [each.contiguous() for each in gradients],
            self.moments[0],
            self.moments[1],
            [],
            self.counters,
            fused=True,
            amsgrad=False,
            maximize=False,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            lr=rate,
            weight_decay=settings.weight_decay,
        )
        if settings.averaging:
            # Early on the mean has a short memory, so that the random start fades quickly.
            newest = max(1 - settings.averaging, 4 / (4 + self.steps))
            for mean, tensor in zip(self.averaged.weights, self.trained.weights, strict=True):
                mean.lerp_(tensor, newest)
        self.steps += 1

    def held_out_loss(self) -> float:
        codes, numbers, y = (part[self.plan.rows :] for part in (self.codes, self.numbers, self.y))
        known = self.seen[codes + self.trained.layout.offsets] > 0
        raw = self.averaged.forward(codes * known, numbers, _TORCH)
        return float(self._loss(raw.mean(dim=0, keepdim=True), y))

    def _loss(self, raw: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Each member answers for its own error."""
        kind, y = self.plan.target.kind, y.expand(len(raw), -1)
        if kind == "multiclass":
            return functional.cross_entropy(raw.flatten(0, 1), y.flatten())
        if kind == "binary":
            return functional.binary_cross_entropy_with_logits(raw.squeeze(2), y)
        if kind == "amount":  # the Poisson deviance: 0 when exactly right
            return functional.poisson_nll_loss(raw.squeeze(2).clamp(max=20), y) + (y.xlogy(y) - y).mean()
        return functional.mse_loss(raw.squeeze(2), y)


def _fill_untrained(network: Network, seen: np.ndarray, *, has_unknown: bool) -> None:
    """No vector stays random: an untrained unknown is its column's mean, and an untrained value is unknown."""
    for start, end in pairwise([*network.layout.offsets, len(network.vectors)]):
        column, counts = network.vectors[start:end], seen[start:end]
        if not has_unknown:
            column[0] = counts @ column / counts.sum()
        column[counts == 0] = column[0]
