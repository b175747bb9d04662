"""Tune MiniLM by low-rank corrections to its frozen weights. A GPU makes it far quicker."""

from collections.abc import Iterable

import numpy as np
import torch
from transformers import AutoModel

from embeddings.device import quick_dtype, resolve
from embeddings.texts.minilm import END, MINILM, PAD, START, tokenize


def padded(sequences: list[list[int]], device: str) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence([*map(torch.tensor, sequences)], True, PAD).to(device)


class Tuning:
    """`trained` holds every tensor that learns, under the names that `minilm_network.build` reads."""

    def __init__(self, rank: int, first_layer: int = 0) -> None:
        torch.manual_seed(0)
        self.device, self.folder = resolve("auto"), MINILM.download()
        # Left in evaluation mode: dropout takes a third of the time on a CPU, and each epoch is drawn afresh anyway.
        # Plain attention, since the fused kernel's backward pass is slow there.
        network = AutoModel.from_pretrained(self.folder, dtype=quick_dtype(self.device), attn_implementation="eager")
        self.network = network.to(self.device).requires_grad_(False)
        self.trained: dict[str, torch.Tensor] = {}
        for name, layer in self.network.encoder.named_modules(prefix="encoder"):
            if isinstance(layer, torch.nn.Linear) and int(name.split(".")[2]) >= first_layer:
                self._correct(name, layer, rank)

    def _correct(self, name: str, layer: torch.nn.Linear, rank: int) -> None:
        """Make the layer act as if `up @ down` were added to its weight."""
        up = self.add(f"{name}.weight.up", torch.zeros(layer.out_features, rank))
        down = self.add(f"{name}.weight.down", torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        layer.register_forward_hook(lambda _, inputs, output: output + inputs[0] @ down.T @ up.T)

    def add(self, name: str, start: torch.Tensor) -> torch.Tensor:
        self.trained[name] = start.float().to(self.device).requires_grad_()
        return self.trained[name]

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, self.network.dtype, enabled=self.network.dtype != torch.float32)

    def mean_states(self, texts: list[str], longest: int) -> torch.Tensor:
        sequences = [[START, *tokens[:longest].tolist(), END] for tokens in tokenize(self.folder, texts)]
        order, means = np.argsort([len(each) for each in sequences]), []
        # Short texts apart from long ones, or most of a batch would be padding.
        for rows in np.array_split(order, max(3, len(order) // 32)):
            tokens = padded([sequences[row] for row in rows], self.device)
            real = tokens != PAD
            with self.autocast():
                states = self.network(input_ids=tokens, attention_mask=real).last_hidden_state
            means.append((states.float() * real[:, :, None]).sum(dim=1) / real.sum(dim=1, keepdim=True))
        return torch.cat(means)[order.argsort()]

    def learn(self, losses: Iterable[tuple[float, torch.Tensor]], rate: float) -> None:
        """One cycle of the learning rate. Each loss comes with the share of the training that is done."""
        optimiser = torch.optim.AdamW(self.trained.values(), rate, fused=True)
        for done, loss in losses:
            optimiser.param_groups[0]["lr"] = rate * min(done / 0.05, (1 - done) / 0.95)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.trained.values(), 1.0)
            optimiser.step()

    def weights(self) -> dict[str, torch.Tensor]:
        return {name: tensor.detach().half().cpu() for name, tensor in self.trained.items()}
