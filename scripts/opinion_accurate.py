"""Train the accurate opinion model: MiniLM reads one comment, and two heads give its subject and its tone."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.linear_model import LogisticRegression

from embeddings.texts.minilm import LONGEST, AccurateEncoder
from embeddings.texts.opinions import ACCURATE_WEIGHTS
from embeddings.texts.signs import readable
from scripts import opinion_data, verdict_comments
from scripts.verdict_tuning import Tuning

SUBJECT_DIMS, TRAINED_TOKENS = 128, 64


def train(epochs: int = 5, rate: float = 1.2e-3, rank: int = 32) -> dict[str, torch.Tensor]:
    tuning = Tuning(rank, first_layer=4)
    width = tuning.network.config.hidden_size
    subject = tuning.add("subject", torch.linalg.qr(torch.randn(width, SUBJECT_DIMS)).Q.contiguous())
    tone = tuning.add("tone", torch.zeros(width, 3))

    def read(texts: list[str], longest: int) -> tuple[torch.Tensor, torch.Tensor]:
        mean = tuning.mean_states(texts, longest)
        return mean @ subject, mean @ tone

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for epoch in range(epochs):
            batches = opinion_data.batches(epoch)
            for step, batch in enumerate(batches):
                found = read([comment.text for comment in batch], TRAINED_TOKENS)
                yield (epoch + (step + 0.5) / len(batches)) / epochs, opinion_data.loss(batch, *found)
            with torch.no_grad():
                scores = opinion_data.validate(lambda texts: tuple(each.cpu().numpy() for each in read(texts, LONGEST)))
            print(f"epoch {epoch + 1}: {scores}", flush=True)

    tuning.learn(losses(), rate)
    return tuning.weights()


def with_plain_tone(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Add a tone head for MiniLM as it came, scaled to have as much say as the tuned one, which has to be saved.

    Each domain's stances count alike, and the real domains, which are all complaints, stay out: or else a subject or
    a style would pass for a tone."""
    found = verdict_comments.domains(validation=False)
    written = [comments[::2] for name, comments in found.items() if name not in verdict_comments.REAL_DOMAINS]
    counts = [Counter(comment.stance for comment in comments) for comments in written]
    rows = [
        (readable(c.text), c.stance, len(each) / n[c.stance])
        for each, n in zip(written, counts, strict=True)
        for c in each
    ]
    texts, stances, shares = zip(*rows, strict=True)
    encoder = AccurateEncoder()
    plain = encoder.encode(texts)
    head = LogisticRegression(alpha=333, max_iter=500).fit(plain, stances, shares)
    tuned = encoder.encode_with([ACCURATE_WEIGHTS], texts[::8])[0] @ weights["tone"].float().numpy()
    scale = np.std(tuned @ [-1, 0, 1]) / np.std(head.decision_function(plain[::8]) @ [-1, 0, 1])
    added = {"plain_tone": scale * head.coef_.T, "plain_tone_bias": scale * head.intercept_}
    return weights | {name: torch.tensor(array).half().contiguous() for name, array in added.items()}


def build() -> None:
    save_file(weights := train(), ACCURATE_WEIGHTS)
    save_file(with_plain_tone(weights), ACCURATE_WEIGHTS)
