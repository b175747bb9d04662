"""The `accurate` verdict: MiniLM reads both texts at once, with small trained corrections to its weights."""

import copy
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from embeddings import device as devices
from embeddings.device import Report, quiet
from embeddings.paths import ASSETS
from embeddings.pretrained import load_network
from embeddings.texts.minilm import END, MINILM, PAD, START, batches, tokenize

WEIGHTS = ASSETS / "texts" / "verdict-accurate.safetensors"
# Texts reach the judge in short parts; this only guards the network's 512 positions against a freak one.
LONGEST = 250


def pair_tokens(folder: Path, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    first, second = (tokenize(folder, side) for side in zip(*pairs, strict=True))
    return [[START, *a[:LONGEST].tolist(), END, *b[:LONGEST].tolist(), END] for a, b in zip(first, second, strict=True)]


def logits(network: Any, head: Any, tokens: Any) -> Any:
    """(pairs, 3). Training and judging share this."""
    import torch

    real, ends = tokens != PAD, (tokens == END).long()
    in_second = (ends.cumsum(dim=1) - ends).clamp(max=1)
    states = network(input_ids=tokens, attention_mask=real, token_type_ids=in_second).last_hidden_state.float()
    sides = torch.stack([real * (1 - in_second), real * in_second], dim=1).float()
    a, b = (sides @ states / sides.sum(dim=2, keepdim=True)).unbind(dim=1)
    return torch.hstack([a + b, (a - b).abs(), a * b]) @ head


def judge(
    pairs: Sequence[tuple[str, str]], device: str = "auto", report: Report = quiet, *, both_orders: bool = True
) -> np.ndarray:
    """(pairs, 3) probabilities. Reading each pair in both orders means that the order never matters."""
    folder = MINILM.download(report)
    sequences = pair_tokens(folder, [*pairs, *((b, a) for a, b in pairs if both_orders)])
    seconds = 8 + len(pairs) / 2000 if len(pairs) > 1000 else 0
    chances, _ = devices.run(partial(_judge, folder, sequences), device, gpu_seconds=seconds)
    return chances.reshape(-1, len(pairs), 3).mean(axis=0)


def _judge(folder: Path, sequences: list[list[int]], device: str) -> Iterator[np.ndarray]:
    network, head = _corrected(folder, device)
    chances = np.empty((len(sequences), 3))
    for chosen, tokens in batches(sequences, device):
        chances[chosen] = logits(network, head, tokens).softmax(dim=1).cpu().numpy()
    yield chances


@cache
def _corrected(folder: Path, device: str) -> tuple[Any, Any]:
    """MiniLM with a low-rank correction added to each weight matrix. Its large token table is not copied."""
    import torch

    plain = load_network(folder, device)
    table = plain.embeddings.word_embeddings
    network = copy.deepcopy(plain, memo={id(table): table})
    trained = {name: torch.from_numpy(array).to(device).float() for name, array in load_file(WEIGHTS).items()}
    for name, weight in network.named_parameters():
        if f"{name}.up" in trained:
            weight.copy_(weight.float() + trained[f"{name}.up"] @ trained[f"{name}.down"])
        elif name in trained:
            weight.copy_(trained[name])
    return network, trained["head"]
