"""Tune MiniLM for the tone alone: gently, and on real reviews too, so that it keeps what it knew of plain praise."""

from collections.abc import Iterator

import numpy as np
import torch
from safetensors.torch import save_file

from embeddings.texts import opinions
from scripts import tone_data
from scripts.verdict_tuning import Tuning

BATCH, TRAINED_TOKENS = 96, 56


def train(epochs: int = 1, rate: float = 2e-3, rank: int = 8, first_layer: int = 0) -> dict[str, torch.Tensor]:
    tuning = Tuning(rank, first_layer)
    head = tuning.add("tone", torch.zeros(tuning.network.config.hidden_size, 3))

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for epoch in range(epochs):
            comments = tone_data.training(epoch)
            for start in range(0, len(comments), BATCH):
                batch = comments[start : start + BATCH]
                logits = tuning.mean_states([comment.text for comment in batch], TRAINED_TOKENS) @ head
                stances = torch.from_numpy(np.array([comment.stance for comment in batch])).to(tuning.device)
                loss = torch.nn.functional.cross_entropy(logits, stances, label_smoothing=0.02)
                yield (epoch + (start + 1) / len(comments)) / epochs, loss

    tuning.learn(losses(), rate)
    return tuning.weights()


def build() -> None:
    save_file(train(), opinions.TONE_WEIGHTS)
