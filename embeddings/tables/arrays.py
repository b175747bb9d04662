"""The few array functions that differ between numpy on the CPU and torch on a GPU."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

# A numpy array, or a torch tensor.
Array = Any


@dataclass(frozen=True)
class Arrays:
    of: Callable[[np.ndarray], Array]
    to_numpy: Callable[[Array], np.ndarray]
    take: Callable[[Array, int, Array], Array]
    add_at: Callable[[Array, Array, Array], object]
    library: Any  # for what both spell alike


NUMPY = Arrays(np.array, np.array, lambda values, axis, places: values.take(places, axis), np.add.at, np)


def torch_on(device: str) -> Arrays:
    import torch

    return Arrays(
        lambda array: torch.tensor(array, device=device),
        lambda tensor: tensor.cpu().numpy().copy(),
        torch.index_select,
        # Unlike `index_add_`, this adds in a fixed order on a GPU, so that a seed repeats.
        lambda target, places, values: target.index_put_((places,), values, accumulate=True),
        torch,
    )
