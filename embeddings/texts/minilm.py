"""The `accurate` encoder: multilingual MiniLM, through transformers."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from embeddings import device as devices
from embeddings.device import Progress, Report, quiet
from embeddings.keeping.pretrained import Pretrained, load_network
from embeddings.language.folding import lower
from embeddings.messages import Message
from embeddings.texts.corrections import corrected

MINILM = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", "model.safetensors", "tokenizer.json"),
)
START, PAD, END = 0, 1, 2
# The model was trained on texts up to 128 tokens; longer ones are read in parts.
LONGEST = 126
TOKENS_PER_BATCH = {"cpu": 2048, "cuda": 32768}
# Below this, the CPU has finished before a borrowed GPU would start.
GPU_FROM_TOKENS = 30_000


class AccurateEncoder:
    name = "accurate"
    dims = 384

    def __init__(self, device: str = "auto") -> None:
        self.device, self.device_ = device, "cpu"

    def encode(self, texts: Sequence[str], report: Report = quiet, *, corrections: Path | None = None) -> np.ndarray:
        """(texts, 384): the mean of each text's token states, from MiniLM as it is or with a file of `corrections`."""
        folder = MINILM.download(report)
        positions: dict[str, int] = {}
        rows = [positions.setdefault(text, len(positions)) for text in texts]
        owners, parts = [], []
        for owner, tokens in enumerate(tokenize(folder, list(positions))):
            for part in np.array_split(tokens, -(-len(tokens) // LONGEST) or 1):
                owners.append(owner)
                parts.append([START, *part.tolist(), END])
        lengths = np.array([len(part) for part in parts], np.float32)
        seconds = 8 + lengths.sum() / 200_000 if lengths.sum() > GPU_FROM_TOKENS else 0
        sums, self.device_ = devices.run(
            partial(_sum_states, folder, corrections, parts), self.device, report, gpu_seconds=seconds
        )
        totals = np.zeros((len(positions), self.dims), np.float32)
        np.add.at(totals, owners, sums)
        return (totals / np.bincount(owners, lengths).astype(np.float32)[:, None])[rows]


@cache
def _tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def tokenize(folder: Path, texts: Sequence[str]) -> Iterator[np.ndarray]:
    # The model takes capitals for another language.
    for start in range(0, len(texts), 5000):
        lowered = [lower(text) for text in texts[start : start + 5000]]
        for encoded in _tokenizer(folder).encode_batch_fast(lowered, add_special_tokens=False):
            yield np.array(encoded.ids, np.int32)


def batches(sequences: Sequence[Sequence[int]], device: str) -> Iterator[tuple[list[int], Any]]:
    """Positions and their padded tensor, in batches of like length so that little is padding."""
    order = sorted(range(len(sequences)), key=lambda i: -len(sequences[i]))
    start = 0
    while start < len(order):
        chosen = order[start : start + max(1, TOKENS_PER_BATCH[device] // len(sequences[order[start]]))]
        yield chosen, padded([sequences[i] for i in chosen], device)
        start += len(chosen)


def padded(sequences: Sequence[Sequence[int]], device: str) -> Any:
    import torch

    tokens = np.full((len(sequences), max(map(len, sequences))), PAD, np.int64)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    return torch.from_numpy(tokens).to(device)


def _sum_states(folder: Path, corrections: Path | None, parts: list[list[int]], device: str) -> Iterator[Any]:
    network = corrected(folder, corrections, device)[0] if corrections else load_network(folder, device)
    sums = np.empty((len(parts), AccurateEncoder.dims), np.float32)
    done = 0
    for chosen, tokens in batches(parts, device):
        real = tokens != PAD
        states = network(input_ids=tokens, attention_mask=real).last_hidden_state
        sums[chosen] = (states.float() * real[:, :, None]).sum(dim=1).cpu().numpy()
        done += len(chosen)
        yield Progress(done / len(parts), Message("texts.encoding", done=done, total=len(parts)))
    yield sums
