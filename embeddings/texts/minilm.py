"""The `accurate` encoder: multilingual MiniLM."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import batched, groupby
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from embeddings import device as devices
from embeddings.device import Progress, Report, quiet
from embeddings.keeping.networks import Network
from embeddings.keeping.pretrained import Pretrained
from embeddings.language.folding import lower
from embeddings.messages import Message

MINILM = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", "model.safetensors", "sentencepiece.bpe.model"),
)
START, PAD, END, UNKNOWN = 0, 1, 2, 3
# The model was trained on texts up to 128 tokens; longer ones are read in parts.
LONGEST = 126
TOKENS_PER_BATCH = {"cpu": 768, "cuda": 32768}
# Below this, the CPU has finished before a borrowed GPU would start.
GPU_FROM_TOKENS = 30_000


class AccurateEncoder:
    name = "accurate"
    dims = 384

    def __init__(self, device: str = "auto") -> None:
        self.device, self.device_ = device, "cpu"

    def encode(self, texts: Sequence[str], report: Report = quiet, corrections: Path | None = None) -> np.ndarray:
        """(texts, 384): the mean of each text's token states. Without corrections, it is MiniLM as it came."""
        folder = MINILM.download(report)
        positions: dict[str, int] = {}
        rows = [positions.setdefault(text, len(positions)) for text in texts]
        owners, parts = [], []
        for owner, tokens in enumerate(tokenize(folder, list(positions))):
            for part in np.array_split(tokens, -(-len(tokens) // LONGEST) or 1):
                owners.append(owner)
                parts.append([START, *part.tolist(), END])
        lengths = np.array([len(part) for part in parts], np.float32)
        seconds = 10 + float(lengths.sum()) / 100_000 if lengths.sum() > GPU_FROM_TOKENS else 0
        sums, self.device_ = devices.run(
            partial(_sum_states, folder, corrections, parts), self.device, report, gpu_seconds=seconds
        )
        totals = np.zeros((len(positions), self.dims), np.float32)
        np.add.at(totals, owners, sums)
        return (totals / np.bincount(owners, lengths).astype(np.float32)[:, None])[rows]


@cache
def head(corrections: Path, name: str) -> np.ndarray:
    """Weights that were trained with the corrections, to read the states."""
    return safe_open(corrections, "numpy").get_tensor(name).astype(np.float32)


@cache
def _tokenizer(folder: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))


def tokenize(folder: Path, texts: Sequence[str]) -> Iterator[np.ndarray]:
    # The model takes capitals for another language.
    for start in range(0, len(texts), 5000):
        lowered = [lower(text).encode(errors="replace") for text in texts[start : start + 5000]]
        for pieces in _tokenizer(folder).encode(lowered, num_threads=1):
            # It numbers the pieces one higher than SentencePiece does, whose 0 is the unknown one.
            yield np.array([piece + 1 if piece else UNKNOWN for piece in pieces], np.int32)


def token_states(
    folder: Path, corrections: Path | None, sequences: Sequence[Sequence[int]], device: str
) -> Iterator[Progress | tuple[list[int], np.ndarray, np.ndarray]]:
    """Batches of one length each, so that nothing is padding: their places, tokens and states. First, any progress."""
    run = yield from Network("embeddings.texts.minilm_network", folder, corrections).on(device)
    table = safe_open(folder / "model.safetensors", "numpy").get_slice("embeddings.word_embeddings.weight")
    order = sorted(range(len(sequences)), key=lambda place: len(sequences[place]))
    batches = []
    for length, group in groupby(order, lambda place: len(sequences[place])):
        for chosen in batched(group, max(1, TOKENS_PER_BATCH[device] // length)):
            batches.append(([*chosen], np.array([sequences[place] for place in chosen], np.int32)))

    def embedded(tokens: np.ndarray) -> np.ndarray:
        distinct, rows = np.unique(tokens, return_inverse=True)
        return np.vstack([table[token : token + 1] for token in distinct.tolist()])[rows]

    states = run((embedded(tokens), sides_of(tokens)) for _, tokens in batches)
    for (places, tokens), found in zip(batches, states, strict=True):
        yield places, tokens, found


def sides_of(tokens: Any) -> Any:
    """0 up to the first END, and 1 after it. For numpy or torch."""
    ends = (tokens == END) * 1
    return (ends.cumsum(1) - ends).clip(max=1)


def _sum_states(folder: Path, corrections: Path | None, parts: list[list[int]], device: str) -> Iterator[Any]:
    sums, done = np.empty((len(parts), AccurateEncoder.dims), np.float32), 0
    for batch in token_states(folder, corrections, parts, device):
        if not isinstance(batch, Progress):
            sums[batch[0]], done = batch[2].sum(axis=1), done + len(batch[0])
            batch = Progress(done / len(parts), Message("texts.encoding", done=done, total=len(parts)))
        yield batch
    yield sums
