"""Distil the fast encoder from MiniLM, then train the fast verdict on top of it."""

import random
import re

import numpy as np
import torch
from safetensors.numpy import save_file

from embeddings import load
from embeddings.keeping import storage
from embeddings.texts import static, word_judge
from embeddings.texts.grams import count_words
from embeddings.texts.minilm import MINILM, AccurateEncoder, _tokenizer
from embeddings.texts.signs import readable
from embeddings.vectors import unit
from scripts import verdict_data
from scripts.corpora import corpus_lines

SENTENCES = {"es_wikipedia_web": 45_000, "es_science": 6_000, "es_novels_america": 25_000}


def teaching_texts() -> list[str]:
    """Short clauses, since the teacher's time goes by the token, and single words for breadth."""
    chance, texts = random.Random(0), []
    for name, count in SENTENCES.items():
        clauses = {part.strip() for line in corpus_lines(name) for part in re.split(r"[.;:,!?()]\s", line)}
        usable = sorted(clause for clause in clauses if 4 <= clause.count(" ") + 1 <= 16)
        texts += chance.sample(usable, min(count, len(usable)))
    texts += [text for rows in verdict_data.subjects(validation=False) for row in rows for text in row]
    texts += load("general").vectors_.labels[:40_000]
    # The teacher's own commonest whole words bring in English and today's vocabulary.
    tokens = sorted(_tokenizer(MINILM.download()).get_vocab().items(), key=lambda item: item[1])
    return texts + [token[1:] for token, _ in tokens[:120_000] if re.fullmatch("▁[a-záéíóúñ]{4,}", token)]


def distil(texts: list[str], taught: np.ndarray, epochs: int = 6, rate: float = 0.02) -> np.ndarray:
    taught = unit(taught) - unit(taught).mean(axis=0)
    directions = np.linalg.eigh(taught.T @ taught)[1][:, -static.FastEncoder.dims :]
    targets = torch.from_numpy(unit(taught @ directions))
    counts, words = count_words(texts)
    ngrams = counts @ static.ngrams_of(words)
    torch.manual_seed(0)
    table = (0.01 * torch.randn(ngrams.shape[1], targets.shape[1])).requires_grad_()
    optimiser = torch.optim.AdamW([table], rate, weight_decay=0.05, fused=True)
    order = np.random.default_rng(0)
    steps = [rows for _ in range(epochs) for rows in np.array_split(order.permutation(len(texts)), len(texts) // 2048)]
    for step, rows in enumerate(steps):
        optimiser.param_groups[0]["lr"] = rate * (1 - step / len(steps))
        batch = ngrams[rows]
        columns, starts, weights = map(torch.from_numpy, (batch.indices, batch.indptr[:-1], batch.data))
        sums = torch.nn.functional.embedding_bag(columns, table, starts, mode="sum", per_sample_weights=weights)
        optimiser.zero_grad()
        (-torch.cosine_similarity(sums, targets[rows]).mean()).backward()
        optimiser.step()
    return table.detach().numpy()


def train_judge(epochs: int = 8) -> dict[str, np.ndarray]:
    def described(pairs: list[verdict_data.Pair]) -> tuple[torch.Tensor, torch.Tensor]:
        features = word_judge.describe([(readable(a), readable(b)) for a, b, _ in pairs])
        return torch.from_numpy(features), torch.tensor([pair[2] for pair in pairs])

    torch.manual_seed(0)
    features, labels = described([pair for seed in range(3) for pair in verdict_data.training_pairs(seed)])
    first, last = torch.nn.Linear(features.shape[1], 128), torch.nn.Linear(128, 3)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), torch.nn.Dropout(0.3), last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    steps = [rows for _ in range(epochs) for rows in torch.randperm(len(labels)).split(256)]
    for step, rows in enumerate(steps):
        optimiser.param_groups[0]["lr"] = 0.004 * (1 - step / len(steps))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(features[rows]), labels[rows]).backward()
        optimiser.step()
    features, labels = described(verdict_data.validation_pairs())
    found = network.eval()(features).detach()
    print(f"fast verdict: {(found.argmax(dim=1) == labels).float().mean():.3f} right on unseen subjects")
    scale = verdict_data.honest_scale(found.numpy(), labels.numpy())
    weights = {
        "dense0": first.weight.T,
        "bias0": first.bias,
        "dense1": scale * last.weight.T,
        "bias1": scale * last.bias,
    }
    return {name: tensor.detach().contiguous().numpy() for name, tensor in weights.items()}


def build() -> None:
    texts = teaching_texts()
    numbers, scales = storage.to_int8(distil(texts, AccurateEncoder().encode(texts)))
    save_file({"numbers": numbers, "scales": scales}, static.WEIGHTS)


def build_verdict() -> None:
    save_file(train_judge(), word_judge.WEIGHTS)
