"""Train the network: whole tensors sliced into batches, on the CPU or a GPU."""

import math
from collections.abc import Iterator
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adamw import adamw

from embeddings.device import Progress
from embeddings.messages import Message
from embeddings.tables.network import forward
from embeddings.tables.schedule import Job

LEAST_UNKNOWN_RATE = 0.02
_TORCH = SimpleNamespace(hstack=torch.hstack, relu=torch.relu, take=torch.index_select)


def descend(job: Job, device: str) -> Iterator[Any]:
    """Yields progress after each epoch, and last the best epoch's weights with every epoch's losses."""
    trainer = _Trainer(job, device)
    history: list[dict[str, float]] = []
    best_loss, best = math.inf, trainer.averaged
    for epoch in range(1, job.epochs + 1):
        # Gradients of units that have gone quiet shrink to denormal numbers, which a CPU is slow at.
        torch.set_flush_denormal(True)
        try:
            history.append({"training": trainer.run_epoch()})
        finally:
            torch.set_flush_denormal(False)
        if job.held_out:
            history[-1]["held_out"] = loss = trainer.held_out_loss()
            if loss < best_loss:
                best_loss, best = loss, {name: tensor.clone() for name, tensor in trainer.averaged.items()}
        doing = Message("tables.epoch", epoch=epoch, epochs=job.epochs, loss=history[-1]["training"])
        yield Progress(epoch / job.epochs, doing)
    weights = {name: tensor.cpu().numpy() for name, tensor in best.items()}
    _fill_untrained(weights["vectors"], trainer.seen.cpu().numpy(), job)
    yield weights, history


class _Trainer:
    def __init__(self, job: Job, device: str) -> None:
        self.job, self.settings, self.device, self.steps = job, job.settings, device, 0
        starting = _starting_weights(job).items()
        self.trained = {name: torch.tensor(array, device=device, requires_grad=True) for name, array in starting}
        self.fixed = {name: torch.tensor(array, device=device) for name, array in job.fixed.items()}
        # Without averaging, these are the trained weights themselves.
        self.averaged = {
            name: (tensor.clone() if job.settings.averaging else tensor).detach()
            for name, tensor in self.trained.items()
        }
        self.moments = [[torch.zeros_like(tensor) for tensor in self.trained.values()] for _ in range(2)]
        self.counters = [torch.zeros((), dtype=torch.float32, device=device) for _ in self.trained]

        self.codes, self.numbers = (torch.tensor(array, device=device) for array in (job.codes, job.numbers))
        self.y = torch.tensor(job.y, device=device).to(torch.int64 if job.target.outputs > 1 else torch.float32)
        places = self.codes[: job.rows] + self.fixed["offsets"]
        self.seen = torch.bincount(places.ravel(), minlength=len(self.trained["vectors"]))
        # Rare values are often hidden, which trains the unknown vector and keeps them from being memorised.
        unknown_rows = job.settings.unknown_rows
        self.hide = unknown_rows / (unknown_rows + self.seen[places].float()) + (
            LEAST_UNKNOWN_RATE if unknown_rows else 0
        )

        # A generator of its own keeps the result the same while other visitors train.
        self.random = torch.Generator(device).manual_seed(job.seed)
        self.mask_starts = np.random.default_rng(job.seed)
        units = job.settings.members * job.batch_size * job.settings.hidden[0]
        self.masks = self._chances((16 * units,)).ge_(job.settings.dropout).div_(1 - job.settings.dropout)

    def _chances(self, shape: tuple[int, ...]) -> torch.Tensor:
        return torch.rand(shape, generator=self.random, dtype=torch.float32, device=self.device)

    def _dropout(self, hidden: torch.Tensor) -> torch.Tensor:
        # A stretch of one long random mask: drawing afresh for every batch would take a fifth of the time.
        start = self.mask_starts.integers(len(self.masks) - hidden.numel())
        return hidden * self.masks[start : start + hidden.numel()].view(hidden.shape)

    def run_epoch(self) -> float:
        job, weights = self.job, self.fixed | self.trained
        order = torch.randperm(job.rows, generator=self.random, device=self.device)
        shown = self.codes[: job.rows] * (self._chances(self.hide.shape) >= self.hide)
        parts = (part.index_select(0, order).split(job.batch_size) for part in (shown, self.numbers, self.y))
        losses = []
        for codes, numbers, y in zip(*parts, strict=True):
            loss = self._loss(
                forward(weights, codes, numbers, _TORCH, self._dropout if job.settings.dropout else None), y
            )
            self._step(torch.autograd.grad(loss, list(self.trained.values()), materialize_grads=True))
            losses.append(loss.detach())
        return float(torch.stack(losses).mean())

    @torch.no_grad()
    def _step(self, gradients: tuple[torch.Tensor, ...]) -> None:
        settings, done = self.settings, (self.steps + 0.5) / (self.job.epochs * self.job.batches)
        rate = settings.learning_rate * (min(done / 0.15, (1 - done) / 0.85) if settings.one_cycle else 1)
        # The function, not the AdamW class, whose first use spends a second importing the compiler.
        adamw(
            list(self.trained.values()),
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
            for name, tensor in self.trained.items():
                self.averaged[name].lerp_(tensor, newest)
        self.steps += 1

    def held_out_loss(self) -> float:
        codes, numbers, y = (part[self.job.rows :] for part in (self.codes, self.numbers, self.y))
        known = self.seen[codes + self.fixed["offsets"]] > 0
        raw = forward(self.fixed | self.averaged, codes * known, numbers, _TORCH)
        return float(self._loss(raw.mean(dim=0, keepdim=True), y))

    def _loss(self, raw: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Each member answers for its own error."""
        kind, y = self.job.target.kind, y.expand(len(raw), -1)
        if kind == "multiclass":
            return functional.cross_entropy(raw.flatten(0, 1), y.flatten())
        if kind == "binary":
            return functional.binary_cross_entropy_with_logits(raw.squeeze(2), y)
        if kind == "amount":  # the Poisson deviance: 0 when exactly right
            return functional.poisson_nll_loss(raw.squeeze(2).clamp(max=20), y) + (y.xlogy(y) - y).mean()
        return functional.mse_loss(raw.squeeze(2), y)


def _starting_weights(job: Job) -> dict[str, np.ndarray]:
    # Drawn with numpy, so that a seed starts from the same place on every device.
    random, settings, members = np.random.default_rng(job.seed), job.settings, job.settings.members
    shape = (sum(job.sizes) + len(job.sizes), job.fixed["slot_place"].max(initial=0) + 1)
    weights = {"vectors": random.normal(0, settings.embedding_scale, shape)}
    inputs = len(job.fixed["slot_of"]) + job.numbers.shape[1] + len(job.fixed["ramp_of"])
    for layer, (width, next_width) in enumerate(pairwise([inputs, *settings.hidden, job.target.outputs])):
        weights[f"dense{layer}"] = random.uniform(-1, 1, (members, width, next_width)) / math.sqrt(width)
        weights[f"bias{layer}"] = random.uniform(-1, 1, (members, 1, next_width)) / math.sqrt(width)
    weights["dense0"] = np.hstack(list(weights["dense0"]))
    if job.target.has_classes:  # start from how common each class is
        shares = job.target.as_matrix(job.y).mean(axis=0).clip(1e-4, 1 - 1e-4)
        weights[f"bias{layer}"][:] = np.log(shares / (1 - shares) if job.target.kind == "binary" else shares)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _fill_untrained(vectors: np.ndarray, seen: np.ndarray, job: Job) -> None:
    """No vector stays random: an untrained unknown is its column's mean, and an untrained value is unknown."""
    for start, size in zip(job.fixed["offsets"], job.sizes, strict=True):
        column, counts = vectors[start : start + size + 1], seen[start : start + size + 1]
        if not job.settings.unknown_rows:
            column[0] = counts @ column / counts.sum()
        column[counts == 0] = column[0]
