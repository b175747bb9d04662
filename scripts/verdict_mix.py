"""Fit the small networks that weigh the two readings of a pair, on domains that neither reading was trained on."""

import random

import numpy as np
import torch
from safetensors.numpy import save_file

from embeddings.texts import judge
from embeddings.texts.encoders import ENCODERS, get_encoder
from embeddings.texts.signs import readable
from scripts import tone_data, verdict_comments, verdict_data
from scripts.verdict_data import OPPOSITE, SAME, Pair

PAIRS_OF_DOMAIN = {"madrid": 700, "bank": 300}
PAIRS_OF_WRITTEN_DOMAIN = 300
# Model-written comments are clearer than real ones, whose pairs people can dispute. So that the confidence holds on
# real ones, this share of their pairs counts for any verdict.
DISPUTED = 0.1
# Calling opposites the same hides a complaint, so that mistake costs extra; most for the judge that makes it most.
OPPOSITE_AS_SAME = {"accurate": 1.0, "fast": 3.0}
HIDDEN = 16


def pairs() -> dict[str, list[Pair]]:
    chance = random.Random(0)
    found = {
        name: verdict_comments.drawn_pairs(comments, PAIRS_OF_DOMAIN.get(name, PAIRS_OF_WRITTEN_DOMAIN), chance)
        for name, comments in verdict_comments.domains(validation=True).items()
    }
    reviews = tone_data.product_domains(validation=True).values()
    found["products"] = [pair for comments in reviews for pair in verdict_comments.drawn_pairs(comments, 200, chance)]
    # No held-out subject has terse requests, so some that the readings did train on stand in.
    requests = chance.sample(verdict_data.read_rows(verdict_data.ROWS / "requests.tsv"), 200)
    found["requests"] = [(text, other, label) for text, *others in requests for label, other in enumerate(others)]
    return found | {"edits": verdict_data.validation_pairs(), "rules": verdict_data.by_rule(chance, 0.25)}


def fit(features: np.ndarray, labels: np.ndarray, disputed: np.ndarray, caution: float) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    x, y = torch.from_numpy(features), torch.from_numpy(labels)
    wanted = (
        torch.nn.functional.one_hot(y) * (1 - torch.from_numpy(disputed))[:, None]
        + torch.from_numpy(disputed)[:, None] / 3
    )
    hidden, out = torch.nn.Linear(x.shape[1], HIDDEN), torch.nn.Linear(x.shape[1] + HIDDEN, 3)
    optimiser = torch.optim.Adam([*hidden.parameters(), *out.parameters()], 0.02, weight_decay=3e-4)
    for _ in range(600):
        chances = out(torch.hstack([x, hidden(x).tanh()])).log_softmax(dim=1)
        hidden_complaints = -torch.log1p(-0.999 * chances[:, SAME].exp()) * (y == OPPOSITE)
        optimiser.zero_grad()
        (caution * hidden_complaints - (wanted * chances).sum(dim=1)).mean().backward()
        optimiser.step()
    weights = {"hidden": hidden.weight.T, "hidden_bias": hidden.bias, "out": out.weight.T, "out_bias": out.bias}
    return {name: tensor.detach().contiguous().numpy() for name, tensor in weights.items()}


def evidence(name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's features, label and domain."""
    rows = [(readable(a), readable(b), label, domain) for domain, found in pairs().items() for a, b, label in found]
    _, _, labels, domains = map(np.array, zip(*rows, strict=True))
    return judge.describe(get_encoder(name), [row[:2] for row in rows]), labels, domains


def doubt(domains: np.ndarray) -> np.ndarray:
    return np.where(np.isin(domains, verdict_comments.VALIDATION_DOMAINS), DISPUTED, 0.01).astype(np.float32)


def build() -> None:
    weights = {}
    for name in ENCODERS:
        features, labels, domains = evidence(name)
        fitted = fit(features, labels, doubt(domains), OPPOSITE_AS_SAME[name])
        weights |= {f"{name}.{key}": array for key, array in fitted.items()}
    save_file(weights, judge.WEIGHTS)
