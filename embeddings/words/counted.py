"""From text to its frequent words and how often each stands near each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embeddings.device import Report, part_of
from embeddings.errors import InputError
from embeddings.words import accents, tokens
from embeddings.words.counts import count_neighbours
from embeddings.words.settings import WordSettings


@dataclass(frozen=True)
class Counted:
    """`words` come commonest first. `distinct` also counts the words that were left out."""

    words: list[str]
    frequencies: np.ndarray
    neighbours: sparse.csr_array
    settings: WordSettings
    tokens: int
    distinct: int


def count(lines: Iterable[str | Sequence[str]], settings: WordSettings, report: Report) -> Counted:
    """The result's settings are those chosen for this much text."""
    settings.check()
    corpus = tokens.read_corpus(lines)
    total = int(corpus.counts.sum())
    if not total:
        raise InputError("words.no_words")
    chosen = settings.sized_for(total)
    assert chosen.min_count and chosen.window
    corpus = accents.join_spellings(corpus, chosen.min_count)
    distinct, frequent = int((corpus.counts > 0).sum()), int((corpus.counts >= chosen.min_count).sum())
    if frequent < 3:
        raise InputError("words.too_few_words", words=frequent, min_count=chosen.min_count)
    corpus = corpus.frequent(chosen.min_count, chosen.max_words)
    neighbours = count_neighbours(
        corpus,
        window=chosen.window,
        by_distance=chosen.by_distance,
        thinning=chosen.thinning,
        seed=chosen.random_state,
        report=part_of(report, 0.3, 0.6),
    )
    words, frequencies = corpus.words[1:], corpus.counts[1:]
    in_company = np.flatnonzero(np.diff(neighbours.indptr))
    if len(in_company) < 3:
        raise InputError("words.no_neighbours")
    if len(in_company) < len(words):
        neighbours = neighbours[in_company][:, in_company]
        words, frequencies = [words[row] for row in in_company], frequencies[in_company]
    return Counted(words, frequencies, neighbours, chosen, total, distinct)
