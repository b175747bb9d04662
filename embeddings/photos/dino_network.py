"""DINOv2 as torch defines it, from pixels to a photo's features."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel

from embeddings.photos.framing import SIZE

MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# The last layer knows what a thing is; earlier ones keep the colour and print that tell two cartons apart.
CLASS_TOKEN_LAYERS, MEAN_PATCH_LAYERS = (12,), (12, 10, 2)


class PhotoFeatures(torch.nn.Module):
    positions: Any
    axes = ("photos",)
    example = (torch.randint(256, (2, SIZE, SIZE, 3), dtype=torch.uint8, generator=torch.Generator().manual_seed(0)),)

    def __init__(self, dino: Any) -> None:
        super().__init__()
        self.dino, tokens = dino, torch.zeros(1, 1 + (SIZE // dino.config.patch_size) ** 2, dino.config.hidden_size)
        # The positions were learnt for a larger picture, and are resized once.
        self.register_buffer("positions", dino.embeddings.interpolate_pos_encoding(tokens, SIZE, SIZE))
        self.register_buffer("mean", 255 * torch.tensor(MEAN))
        self.register_buffer("spread", 255 * torch.tensor(SPREAD))

    def forward(self, photos: Any) -> Any:
        embeddings = self.dino.embeddings
        patches = embeddings.patch_embeddings(((photos.float() - self.mean) / self.spread).permute(0, 3, 1, 2))
        states = [torch.cat([embeddings.cls_token.expand(photos.shape[0], -1, -1), patches], dim=1) + self.positions]
        for layer in self.dino.encoder.layer:
            states.append(layer(states[-1]))
        parts = [self.dino.layernorm(states[layer][:, 0]) for layer in CLASS_TOKEN_LAYERS]
        parts += [self.dino.layernorm(states[layer][:, 1:]).mean(dim=1) for layer in MEAN_PATCH_LAYERS]
        return torch.cat([torch.nn.functional.normalize(part, dim=1) for part in parts], dim=1)


def build(folder: Path, corrections: None = None, **options: Any) -> PhotoFeatures:
    return PhotoFeatures(
        AutoModel.from_pretrained(folder, use_safetensors=True, **options).requires_grad_(False)
    ).eval()
