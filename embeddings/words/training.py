"""The steps from text to word vectors: number, count, weigh, compress, mix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from embeddings.device import Report, part_of
from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.vectors import Vectors, unit
from embeddings.words import accents, pieces, svd, tokens, weighting
from embeddings.words.counts import count_neighbours
from embeddings.words.settings import WordSettings

FEW_TOKENS = 10_000


@dataclass(frozen=True)
class Trained:
    vectors: Vectors
    contexts: dict[str, np.ndarray]
    settings: WordSettings
    tokens: int
    device: str
    notes: list[Message]


def train(lines: Iterable[str | Sequence[str]], settings: WordSettings, device: str, report: Report) -> Trained:
    settings.check()
    corpus = tokens.read_corpus(lines)
    total = int(corpus.counts.sum())
    if not total:
        raise InputError("words.no_words")
    chosen = settings.sized_for(total)
    assert (
        chosen.dims and chosen.min_count and chosen.window and chosen.discount is not None and chosen.power is not None
    )
    corpus = accents.join_spellings(corpus, chosen.min_count)
    distinct, frequent = int((corpus.counts > 0).sum()), int((corpus.counts >= chosen.min_count).sum())
    if frequent < 3:
        raise InputError("words.too_few_words", words=frequent, min_count=chosen.min_count)
    corpus = corpus.frequent(chosen.min_count, chosen.max_words)
    counts = count_neighbours(
        corpus,
        window=chosen.window,
        by_distance=chosen.by_distance,
        thinning=chosen.thinning,
        seed=chosen.random_state,
        report=part_of(report, 0.3, 0.6),
    )
    words, frequencies = corpus.words[1:], corpus.counts[1:]
    del corpus
    in_company = np.flatnonzero(np.diff(counts.indptr))
    if len(in_company) < 3:
        raise InputError("words.no_neighbours")
    if len(in_company) < len(words):
        counts = counts[in_company][:, in_company]
        words, frequencies = [words[row] for row in in_company], frequencies[in_company]

    notes = []
    if total < FEW_TOKENS:
        notes.append(Message("words.small_corpus", tokens=total))
    if weighting.twin_share(counts) > 0.3:
        notes.append(Message("words.same_contexts"))
    weights = weighting.weigh(counts, chosen.discount)
    contexts = weighting.telling_contexts(counts, weights)
    del counts

    dims = min(chosen.dims, len(words))
    if settings.dims and dims < settings.dims:
        notes.append(Message("words.fewer_dims", dims=dims, asked=settings.dims))
    left, values, device = svd.decompose(
        weights, dims, device=device, seed=chosen.random_state, report=part_of(report, 0.6, 0.95)
    )
    # Words on an island of their own fall outside every direction kept; scaled up, that would be noise.
    placed = np.linalg.norm(left, axis=1) > 1e-6 * np.abs(left).max()
    if not placed.all():
        contexts = weighting.contexts_of(contexts, placed)
    if placed.sum() < distinct:
        notes.insert(0, Message("words.left_out", left_out=distinct - int(placed.sum()), min_count=chosen.min_count))
    vectors = Vectors(words, left * values**chosen.power, frequencies)
    vectors = _finish(vectors if placed.all() else vectors.take(np.flatnonzero(placed)), chosen)
    return Trained(vectors, contexts, replace(chosen, dims=dims), total, device, notes)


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
        plain = Vectors(labels, matrix, counts)
        matrix = plain.units + settings.pieces * pieces.from_pieces(plain)
    if centre:
        matrix = unit(matrix)
        matrix -= matrix.mean(axis=0)
    return Vectors(labels, matrix, counts)
