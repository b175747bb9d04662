"""A teacher as torch defines it, from a batch of tokens to the mean of their states."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel


class MeanStates(torch.nn.Module):
    axes = ("texts", "tokens")
    example = (torch.randint(1000, 50_000, (16, 24), generator=torch.Generator().manual_seed(0)),)

    def __init__(self, bert: Any) -> None:
        super().__init__()
        # RoBERTa counts positions from after its padding token.
        self.bert, self.first = bert, getattr(bert.embeddings, "padding_idx", -1) + 1

    def forward(self, tokens: Any) -> Any:
        places = self.first + torch.arange(tokens.shape[1], device=tokens.device)[None]
        return self.bert.encoder(self.bert.embeddings(tokens, 0 * tokens, places)).last_hidden_state.mean(dim=1)


def build(folder: Path, corrections: None = None, **options: Any) -> MeanStates:
    return MeanStates(AutoModel.from_pretrained(folder, use_safetensors=True, **options).requires_grad_(False)).eval()
