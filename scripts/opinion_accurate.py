"""Train the accurate opinion model: MiniLM reads one comment, and two heads give its subject and its tone.

It first learns the labelled comments. That leaves it suspecting plain praise of sarcasm, so it goes on with reviews
too, and with what two larger networks say of far more text.
"""

from collections.abc import Callable, Iterator
from itertools import chain, count, islice

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy

from embeddings.texts.minilm import LONGEST
from embeddings.texts.opinions import ACCURATE_WEIGHTS
from scripts import opinion_data, tone_data, tone_teachers
from scripts.verdict_tuning import Tuning

SUBJECT_DIMS, TRAINED_TOKENS = 128, 64
# Beside one batch of comments in each step.
REVIEWS, TAUGHT = 64, 160


class OpinionTuning(Tuning):
    def __init__(self) -> None:
        super().__init__(rank=32, first_layer=4)
        width = self.network.config.hidden_size
        self.add("subject", torch.linalg.qr(torch.randn(width, SUBJECT_DIMS)).Q.contiguous())
        self.add("tone", torch.zeros(width, 3))

    def read(self, texts: list[str], longest: int = TRAINED_TOKENS) -> tuple[torch.Tensor, torch.Tensor]:
        mean = self.mean_states(texts, longest)
        return mean @ self.trained["subject"], mean @ self.trained["tone"]

    @torch.no_grad()
    def validate(self) -> str:
        return opinion_data.validate(lambda texts: tuple(each.cpu().numpy() for each in self.read(texts, LONGEST)))


def endless[Row](epoch: Callable[[int], list[Row]]) -> Iterator[Row]:
    return chain.from_iterable(map(epoch, count()))


def on_comments(tuning: OpinionTuning, epochs: int = 5) -> Iterator[tuple[float, torch.Tensor]]:
    for epoch in range(epochs):
        batches = opinion_data.batches(epoch)
        for step, batch in enumerate(batches):
            found = tuning.read([comment.text for comment in batch])
            yield (epoch + (step + 0.5) / len(batches)) / epochs, opinion_data.loss(batch, *found)


def with_teachers(tuning: OpinionTuning, steps: int = 400) -> Iterator[tuple[float, torch.Tensor]]:
    texts, chances = tone_teachers.lessons()
    batches, reviews = endless(opinion_data.batches), endless(tone_data.reviews)
    order = endless(lambda seed: np.random.default_rng(seed).permutation(len(texts)).tolist())
    for step in range(steps):
        batch, reviewed, rows = next(batches), [*islice(reviews, REVIEWS)], [*islice(order, TAUGHT)]
        subjects, tones = tuning.read([comment.text for comment in batch + reviewed] + [texts[row] for row in rows])
        of_batch, of_reviews, of_taught = tones.split([len(batch), REVIEWS, TAUGHT])
        stances = torch.tensor([comment.stance for comment in reviewed], device=tuning.device)
        loss = opinion_data.loss(batch, subjects[: len(batch)], of_batch)
        loss += cross_entropy(of_reviews, stances, label_smoothing=0.02)
        loss += 1.5 * cross_entropy(of_taught, torch.from_numpy(chances[rows]).to(tuning.device))
        yield (step + 0.5) / steps, loss


def build() -> None:
    tuning = OpinionTuning()
    for losses in (on_comments, with_teachers):
        tuning.learn(losses(tuning), rate=1.2e-3)
        print(tuning.validate(), flush=True)
    save_file(tuning.weights(), ACCURATE_WEIGHTS)
