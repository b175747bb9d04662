"""The `accurate` judge of small edits: a tuned MiniLM reads both texts at once."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from embeddings import device as devices
from embeddings.device import Progress, Report, quiet
from embeddings.messages import Message
from embeddings.paths import ASSETS
from embeddings.texts.minilm import END, MINILM, PAD, START, head, sides_of, token_states, tokenize

WEIGHTS = ASSETS / "texts" / "verdict-accurate.safetensors"
# The judge learnt from short texts. The rest of a long one reaches the verdict through its opinion and its parts.
LONGEST = 100


def pair_tokens(folder: Path, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    first, second = (tokenize(folder, side) for side in zip(*pairs, strict=True))
    return [[START, *a[:LONGEST].tolist(), END, *b[:LONGEST].tolist(), END] for a, b in zip(first, second, strict=True)]


def logits(states: Any, tokens: Any, weights: Any, library: Any = np) -> Any:
    """(pairs, 3). Training, with torch as the `library`, and judging share this."""
    sides = ((tokens != PAD) & (sides_of(tokens) == side) for side in (0, 1))
    a, b = ((states * own[:, :, None]).sum(1) / own.sum(1)[:, None] for own in sides)
    return library.hstack([a + b, abs(a - b), a * b]) @ weights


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
    chances, done = np.empty((len(sequences), 3)), 0
    for batch in token_states(folder, WEIGHTS, sequences, device):
        if not isinstance(batch, Progress):
            chosen, tokens, states = batch
            chances[chosen], done = softmax(logits(states, tokens, head(WEIGHTS, "head")), axis=1), done + len(chosen)
            batch = Progress(done / len(sequences), Message("texts.comparing"))
        yield batch
    yield chances
