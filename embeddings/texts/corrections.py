"""MiniLM tuned for a job: small bundled corrections to its downloaded weights."""

import copy
from functools import cache
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file

from embeddings.keeping.pretrained import load_network


@cache
def corrected(folder: Path, weights: Path, device: str) -> tuple[Any, dict[str, Any]]:
    """MiniLM with a low-rank correction added to each weight matrix, and the file's other tensors.

    Its large token table is not copied."""
    import torch

    plain = load_network(folder, device)
    table = plain.embeddings.word_embeddings
    network = copy.deepcopy(plain, memo={id(table): table})
    trained = {name: torch.from_numpy(array).to(device).float() for name, array in load_file(weights).items()}
    for name, weight in network.named_parameters():
        if f"{name}.up" in trained:
            weight.copy_(weight.float() + trained.pop(f"{name}.up") @ trained.pop(f"{name}.down"))
        elif name in trained:
            weight.copy_(trained.pop(name))
    return network, trained
