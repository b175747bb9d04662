"""The `accurate` judge of small edits: a tuned MiniLM reads both texts at once."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from embeddings import device as devices
from embeddings.device import Progress, Report, quiet
from embeddings.messages import Message
from embeddings.paths import ASSETS
from embeddings.texts.corrections import corrected
from embeddings.texts.minilm import END, MINILM, PAD, START, batches, tokenize

WEIGHTS = ASSETS / "texts" / "verdict-accurate.safetensors"
# The judge learnt from short texts. The rest of a long one reaches the verdict through its opinion and its parts.
LONGEST = 100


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
    chances, _ = devices.run(partial(_judge, folder, sequences), device, report, gpu_seconds=seconds)
    return chances.reshape(-1, len(pairs), 3).mean(axis=0)


def _judge(folder: Path, sequences: list[list[int]], device: str) -> Iterator[Any]:
    network, trained = corrected(folder, WEIGHTS, device)
    chances, done = np.empty((len(sequences), 3)), 0
    for chosen, tokens in batches(sequences, device):
        chances[chosen] = logits(network, trained["head"], tokens).softmax(dim=1).cpu().numpy()
        done += len(chosen)
        yield Progress(done / len(sequences), Message("texts.comparing"))
    yield chances
