"""How long the network trains, in what batches, and where."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from embeddings import device as devices
from embeddings.device import Report
from embeddings.tables.network import NetworkSettings
from embeddings.tables.target import Target

# A table gets about this many updates, unless it is so large that a few passes over it take more.
STEPS = 800


@dataclass(frozen=True)
class Job:
    """All that training needs, as numpy arrays and plain data. The last `held_out` rows only judge it."""

    fixed: dict[str, np.ndarray]
    codes: np.ndarray
    numbers: np.ndarray
    y: np.ndarray
    held_out: int
    sizes: list[int]
    target: Target
    settings: NetworkSettings
    seed: int

    @property
    def rows(self) -> int:
        return len(self.y) - self.held_out

    @cached_property
    def batch_size(self) -> int:
        return self.settings.batch_size or int(np.clip(self.rows // 40, 64, 512 if self.rows < 200_000 else 2048))

    @cached_property
    def batches(self) -> int:
        return math.ceil(self.rows / self.batch_size)

    @cached_property
    def epochs(self) -> int:
        return self.settings.epochs or int(np.clip(round(STEPS / self.batches), 4, 60))

    def run(self, device: str, report: Report) -> tuple[dict[str, np.ndarray], list[dict[str, float]], str]:
        """The network's weights, each epoch's losses, and the device that did the work."""
        from embeddings.tables.descent import descend

        seconds = 5 + 0.003 * self.epochs * self.batches
        (trained, history), device = devices.run(partial(descend, self), device, report, gpu_seconds=seconds)
        return self.fixed | trained, history, device
