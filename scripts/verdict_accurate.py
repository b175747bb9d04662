"""Train the judge that reads both texts at once: low-rank corrections to MiniLM, and a linear head."""

import random
from collections.abc import Iterator

import torch
from safetensors.torch import save_file

from embeddings.texts.attention_judge import WEIGHTS, logits, pair_tokens
from embeddings.texts.minilm import PAD, sides_of
from embeddings.texts.signs import readable
from scripts import verdict_comments, verdict_data
from scripts.verdict_tuning import Tuning, padded

SIDES = "embeddings.token_type_embeddings.weight"
# A few pairs that share no words, so that it is not sure of itself where the opinions know better.
DRAWN_OF_DOMAIN = 70


def start(rank: int = 32) -> Tuning:
    tuning = Tuning(rank)
    network = tuning.network
    tuning.add("head", torch.zeros(3 * network.config.hidden_size, 3))
    # Which of the two texts a token belongs to is new to the model.
    sides = tuning.add(SIDES, network.embeddings.token_type_embeddings.weight)
    network.embeddings.token_type_embeddings.forward = lambda side: sides[side].to(network.dtype)
    return tuning


def shuffled_batches(sequences: list[list[int]], size: int) -> list[list[int]]:
    """Batches of like length, in random order."""
    order = sorted(range(len(sequences)), key=lambda i: len(sequences[i]) + random.uniform(0, 6))
    found = [order[start : start + size] for start in range(0, len(order), size)]
    return random.sample(found, len(found))


def pairs_of(epoch: int) -> list[verdict_data.Pair]:
    chance, pairs = random.Random(epoch), verdict_data.training_pairs(epoch)
    for comments in verdict_comments.domains(validation=False).values():
        pairs += verdict_comments.drawn_pairs([c for c in comments if len(c.text) < 140], DRAWN_OF_DOMAIN, chance)
    return pairs


def train(tuning: Tuning, epochs: int = 7, rate: float = 1.5e-3, batch_size: int = 48) -> dict[str, torch.Tensor]:
    """Each epoch has a fresh draw of pairs."""
    random.seed(0)

    def read(pairs: list[verdict_data.Pair]) -> tuple[list[list[int]], torch.Tensor]:
        sequences = pair_tokens(tuning.folder, [(readable(a), readable(b)) for a, b, _ in pairs])
        return sequences, torch.tensor([pair[2] for pair in pairs], device=tuning.device)

    def predict(tokens: torch.Tensor) -> torch.Tensor:
        with tuning.autocast():
            read = tuning.network(input_ids=tokens, attention_mask=tokens != PAD, token_type_ids=sides_of(tokens))
            return logits(read.last_hidden_state.float(), tokens, tuning.trained["head"], torch).float()

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for epoch in range(epochs):
            sequences, labels = read(pairs_of(epoch))
            steps = shuffled_batches(sequences, batch_size)
            for step, rows in enumerate(steps):
                found = predict(padded([sequences[row] for row in rows], tuning.device))
                loss = torch.nn.functional.cross_entropy(found, labels[rows], label_smoothing=0.05)
                yield (epoch + (step + 0.5) / len(steps)) / epochs, loss
            sequences, labels = read(verdict_data.validation_pairs())
            with torch.no_grad():
                right = [
                    predict(padded([sequences[row] for row in rows], tuning.device)).argmax(dim=1) == labels[rows]
                    for rows in shuffled_batches(sequences, batch_size)
                ]
            print(f"epoch {epoch + 1}: {torch.cat(right).float().mean():.3f} right on unseen subjects", flush=True)

    tuning.learn(losses(), rate)
    return tuning.weights()


def build() -> None:
    save_file(train(start()), WEIGHTS)
