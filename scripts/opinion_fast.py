"""Train the fast opinion model on the labelled comments, and on what the accurate one says of far more text."""

import random

import numpy as np
import torch
from safetensors.numpy import save_file

from embeddings import load
from embeddings.keeping import storage
from embeddings.texts import static, word_opinions
from embeddings.texts.minilm import AccurateEncoder
from embeddings.texts.opinions import Opinions, read_opinions
from embeddings.texts.signs import readable
from scripts import opinion_data, verdict_comments, verdict_data
from scripts.corpora import DATA
from scripts.lexicon.dictionaries import sentence_pairs

WORD_DIMS, FILTERS, SUBJECT_DIMS = 32, 192, 128
FRAMES = {
    "general": ("{}", "muy {}", "no es {}", "el producto es {}", "sin {}", "el servicio fue {}", "nada {}", "mucho {}"),
    "english": ("{}", "very {}", "not {}", "it was {}"),
}


def unlabelled_texts() -> list[str]:
    """Everyday sentences and single words bring the vocabulary that the comments lack."""
    chance = random.Random(0)
    texts = chance.sample(sorted(set(sentence_pairs().es)), 45_000) + chance.sample(
        sorted(set(sentence_pairs().en)), 8000
    )
    texts += [text for text, _ in verdict_data.read_rows(DATA / "texts" / "xed_emotions_es.tsv")]
    texts += [text for rows in verdict_data.subjects(validation=False) for row in rows for text in row]
    for name, most in (("general", 30_000), ("english", 8000)):
        texts += [chance.choice(FRAMES[name]).format(word) for word in load(name).vectors_.labels[:most]]
    for comments in verdict_comments.domains(validation=False).values():
        texts += [comment.text for comment in comments]
        texts += [part for comment in comments for part in comment.text.split(", ")[1:] if " " in part]
    return sorted({readable(text) for text in texts})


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
        for step, (batch, rows) in enumerate(
            zip(batches, np.array_split(order.permutation(len(texts)), len(batches)), strict=True)
        ):
            optimiser.param_groups[0]["lr"] = rate * (1 - (epoch + step / len(batches)) / epochs)
            subjects, tones = read([comment.text for comment in batch] + [texts[row] for row in rows])
            loss = 0.5 * opinion_data.loss(batch, subjects[: len(batch)], tones[: len(batch)])
            loss += torch.nn.functional.cross_entropy(tones[len(batch) :], torch.from_numpy(taught.tones[rows]))
            loss -= 2 * torch.cosine_similarity(subjects[len(batch) :], torch.from_numpy(taught.subjects[rows])).mean()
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
    texts = unlabelled_texts()
    save_file(train(texts, read_opinions(AccurateEncoder(), texts)), word_opinions.WEIGHTS)
