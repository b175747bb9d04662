"""Train the fast opinion model on the labelled comments, and on what the accurate one says of far more text."""

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn.functional import cross_entropy

from embeddings.keeping import storage
from embeddings.texts import static, word_opinions
from embeddings.texts.minilm import AccurateEncoder
from embeddings.texts.opinions import Opinions, read_opinions
from scripts import opinion_data, tone_data, unlabelled

WORD_DIMS, FILTERS, SUBJECT_DIMS = 32, 192, 128
TAUGHT = {
    "general words": 30_000, "english words": 8000, "everyday": 40_000, "everyday english": 8000, "subtitles": None,
    "social media": None, "english reviews": 8000, "edits": None, "comments": None, "comments' clauses": None,
    "reviews' clauses": None,
}  # fmt: skip


def train(texts: list[str], taught: Opinions, epochs: int = 5, rate: float = 4e-3) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    plain_table = torch.from_numpy(static.table())
    plain_table = plain_table / plain_table.std()
    width = 2 * FILTERS + static.FastEncoder.dims
    shapes = {
        "mix": (static.FastEncoder.dims, WORD_DIMS),
        "filters": (len(word_opinions.AROUND) * WORD_DIMS, FILTERS),
        "subject": (width, SUBJECT_DIMS),
        "tone": (width, 3),
    }
    learnt = {name: torch.randn(shape) / shape[0] ** 0.5 / 2 for name, shape in shapes.items()}
    # A word starts as a mix of the fast encoder's vector, which knows far more words; `own` adds what that lacks.
    learnt |= {
        "own": torch.zeros(len(plain_table), WORD_DIMS),
        "bias": torch.zeros(FILTERS),
        "tone_bias": torch.zeros(3),
    }
    optimiser = torch.optim.AdamW(
        [each.requires_grad_() for each in learnt.values()], rate, weight_decay=0.05, fused=True
    )

    def read(batch: list[str], dropout: float = 0.1) -> tuple[torch.Tensor, torch.Tensor]:
        ngrams, around, starts, plain = word_opinions.layout(batch)
        columns, firsts, shares = map(torch.from_numpy, (ngrams.indices, ngrams.indptr[:-1], ngrams.data))
        known, own = (
            torch.nn.functional.embedding_bag(columns, table, firsts, mode="sum", per_sample_weights=shares)
            for table in (plain_table, learnt["own"])
        )
        words = torch.nn.functional.dropout(known @ learnt["mix"] + own, dropout)
        words = torch.nn.functional.embedding(torch.from_numpy(around), torch.nn.functional.pad(words, (0, 0, 0, 1)))
        hidden = (words.flatten(1) @ learnt["filters"] + learnt["bias"]).relu()
        lengths = torch.from_numpy(np.diff(starts)).long()
        sums, most = (torch.segment_reduce(hidden, how, lengths=lengths) for how in ("sum", "max"))
        pooled = torch.hstack([sums / lengths.sqrt()[:, None], most, torch.from_numpy(plain)])
        return pooled @ learnt["subject"], pooled @ learnt["tone"] + learnt["tone_bias"]

    order = np.random.default_rng(0)
    for epoch in range(epochs):
        batches = opinion_data.batches(epoch)
        reviews, shares = tone_data.reviews(epoch), np.array_split(order.permutation(len(texts)), len(batches))
        for step, (batch, rows) in enumerate(zip(batches, shares, strict=True)):
            optimiser.param_groups[0]["lr"] = rate * (1 - (epoch + step / len(batches)) / epochs)
            reviewed = reviews[step :: len(batches)]
            subjects, tones = read([comment.text for comment in batch + reviewed] + [texts[row] for row in rows])
            of_batch, of_reviews, of_taught = tones.split([len(batch), len(reviewed), len(rows)])
            loss = 0.5 * opinion_data.loss(batch, subjects[: len(batch)], of_batch)
            loss += 0.5 * cross_entropy(
                of_reviews, torch.tensor([each.stance for each in reviewed]), label_smoothing=0.1
            )
            loss += cross_entropy(of_taught, torch.from_numpy(taught.tones[rows]))
            loss -= 2 * torch.cosine_similarity(subjects[-len(rows) :], torch.from_numpy(taught.subjects[rows])).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        with torch.no_grad():
            scores = opinion_data.validate(lambda batch: tuple(each.numpy() for each in read(batch, 0)))
        print(f"epoch {epoch + 1}: {scores}", flush=True)
    weights = {name: each.detach().numpy() for name, each in learnt.items()}
    weights["table"], weights["scales"] = storage.to_int8(plain_table.numpy() @ weights.pop("mix") + weights.pop("own"))
    return weights


def build() -> None:
    texts = unlabelled.texts(TAUGHT)
    save_file(train(texts, read_opinions(AccurateEncoder(), texts)), word_opinions.WEIGHTS)
