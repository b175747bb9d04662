"""MiniLM as torch defines it, as it came or with small bundled corrections to its weights."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from transformers import AutoModel


class TokenStates(torch.nn.Module):
    """From the tokens' rows of its large table, which stays on disk, and which text of a pair each is in."""

    axes = ("texts", "tokens")
    example = (
        0.03 * torch.randn(8, 24, 384, generator=torch.Generator().manual_seed(0)),
        torch.zeros(8, 24, dtype=torch.int64),
    )

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert
        bert.embeddings.word_embeddings = None

    def forward(self, embedded: Any, sides: Any) -> Any:
        places = torch.arange(embedded.shape[1], device=embedded.device)[None]
        return self.bert.encoder(self.bert.embeddings(None, sides, places, embedded)).last_hidden_state


def build(folder: Path, corrections: Path | None, **options: Any) -> TokenStates:
    bert = AutoModel.from_pretrained(folder, use_safetensors=True, **options).requires_grad_(False)
    trained = {name: tensor.float() for name, tensor in (load_file(corrections) if corrections else {}).items()}
    for name, weight in bert.named_parameters():
        if f"{name}.up" in trained:
            weight.add_(trained[f"{name}.up"] @ trained[f"{name}.down"])
        elif name in trained:
            weight.copy_(trained[name])
    return TokenStates(bert).eval()
