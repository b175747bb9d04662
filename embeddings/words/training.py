"""The steps from counts to word vectors: weigh, compress, mix."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from embeddings.cancelling import checkpoint
from embeddings.device import Report
from embeddings.messages import Message
from embeddings.vectors import Vectors, unit
from embeddings.words import contexts, pieces, svd, weighting
from embeddings.words.contexts import Contexts
from embeddings.words.counted import Counted
from embeddings.words.lexicon import Lexicon
from embeddings.words.settings import WordSettings

FEW_TOKENS = 10_000


@dataclass(frozen=True)
class Trained:
    vectors: Vectors
    contexts: Contexts
    lexicon: Lexicon
    settings: WordSettings
    device: str
    notes: list[Message]


def from_scratch(counted: Counted, device: str, report: Report) -> Trained:
    settings, counts = counted.settings, counted.neighbours
    assert settings.dims and settings.discount is not None and settings.power is not None
    dims = min(settings.dims, len(counted.words))
    checkpoint()
    weights = weighting.weigh(counts, settings.discount)
    # The decomposition begins by importing torch, which leaves a core free.
    with ThreadPoolExecutor(1) as pool:
        twins, informative = pool.submit(weighting.twin_share, counts), pool.submit(contexts.strongest, counts, weights)
        left, values, device = svd.decompose(weights, dims, device=device, seed=settings.random_state, report=report)
    checkpoint()
    notes = [Message("words.small_corpus", tokens=counted.tokens)] if counted.tokens < FEW_TOKENS else []
    notes += [Message("words.same_contexts")] if twins.result() > 0.3 else []
    # Words on an island of their own fall outside every direction kept; scaled up, that would be noise.
    placed = np.linalg.norm(left, axis=1) > 1e-6 * np.abs(left).max()
    vectors, context = Vectors(counted.words, left * values**settings.power, counted.frequencies), informative.result()
    if not placed.all():
        vectors = vectors.take(np.flatnonzero(placed))
        context = context.renumbered(np.where(placed, np.cumsum(placed) - 1, -1), len(vectors))
    return Trained(
        _finish(vectors, settings), context, Lexicon.plain(len(vectors)), replace(settings, dims=dims), device, notes
    )


def _finish(vectors: Vectors, settings: WordSettings) -> Vectors:
    labels, counts, matrix = vectors.labels, vectors.counts, vectors.matrix
    # With one or two dimensions there is none to spare.
    centre = settings.centre and vectors.dims > 2
    if centre:
        assert counts is not None
        # One direction only says how common a word is.
        common = unit(np.sqrt(counts, dtype=np.float32) @ vectors.units)
        matrix = vectors.units - np.outer(vectors.units @ common, common)
    if settings.pieces:
        checkpoint()
        plain = Vectors(labels, matrix, counts)
        matrix = plain.units + settings.pieces * pieces.from_pieces(plain)
    if centre:
        matrix = unit(matrix)
        matrix -= matrix.mean(axis=0)
    return Vectors(labels, matrix, counts)
