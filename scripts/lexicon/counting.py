"""Our own counts for the two large models, and the contexts that they show as evidence."""

from itertools import chain

import numpy as np
from scipy import sparse

from embeddings.device import quiet
from embeddings.language.function_words import says_little
from embeddings.vectors import Vectors
from embeddings.words.contexts import Contexts
from embeddings.words.counted import Counted, count
from embeddings.words.lexicon import Lexicon, Standing
from embeddings.words.settings import WordSettings
from scripts.corpora import corpus_lines
from scripts.lexicon import dictionaries

SPANISH_CORPORA = ("es_novels_america", "es_novels_spain", "es_parliament", "es_science", "es_wikipedia_web")
# A pair seen less than about twice side by side is luck.
LEAST_COUNT, LEAST_LIFT = {"es": 2.0, "en": 1.0}, 3
# Half of Tatoeba is about these two.
STOCK_NAMES = ("tom", "mary")


def spanish() -> Counted:
    """Everyday sentences and modern prose are the smallest parts, so they count twice."""
    twice = dictionaries.sentence_pairs().es.drop_duplicates().tolist() + corpus_lines("es_wikipedia_web")
    lines = chain(twice, dictionaries.sentence_pairs().es.drop_duplicates(), *map(corpus_lines, SPANISH_CORPORA))
    return count(lines, WordSettings(dims=300, pieces=0.0), quiet)


def english() -> Counted:
    """Too little text for vectors, but enough to show context: everyday sentences, and WordNet's senses."""
    senses = dictionaries.lexicon("en_wordnet")
    defined = senses.words.str.partition(";")[0] + ": " + senses.definition
    lines = chain(dictionaries.sentence_pairs().en.drop_duplicates(), defined, senses.examples.str.replace("|", "\n"))
    return count(lines, WordSettings(window=5, min_count=2), quiet)


def evidence(counted: Counted, vectors: Vectors, lexicon: Lexicon, language: str, in_all: int) -> Contexts:
    """A list for each family. A file has room for few, so those that a word shares with its neighbours come first."""
    size, families = len(vectors), lexicon.families
    offered = np.flatnonzero(lexicon.standing == Standing.OFFERED)
    empty = {families[row] for row, word in enumerate(vectors.folded) if says_little(word) or word in STOCK_NAMES}
    informative = [row for row in offered[::-1] if families[row] not in empty]
    shown_as = dict(zip(families[informative].tolist(), informative, strict=True))
    rows = np.array([vectors.rows.get(word, -1) for word in counted.words])
    usable = np.flatnonzero((rows >= 0) & (lexicon.standing[rows] >= Standing.KNOWN))

    def gather(columns: np.ndarray) -> sparse.csr_array:
        kept = columns >= 0
        return sparse.csr_array((np.ones(kept.sum(), np.float32), (usable[kept], columns[kept])), (len(rows), size))

    shown = np.array([shown_as.get(family, -1) for family in families[rows[usable]].tolist()])
    counts = (gather(families[rows[usable]]).T @ counted.neighbours @ gather(shown)).tocoo()
    of_word, of_context = counts.sum(axis=1), counts.sum(axis=0)
    chance = of_word[counts.row] * of_context[counts.col] / of_word.sum()
    kept = (counts.data >= np.maximum(LEAST_COUNT[language], LEAST_LIFT * chance)) & (
        counts.row != families[counts.col]
    )
    word, context, seen = counts.row[kept], counts.col[kept], counts.data[kept]
    related = np.einsum("ij,ij->i", vectors.units[word], vectors.units[context]).clip(0, 0.5)
    strength = np.log(seen / chance[kept]) * np.log1p(seen) * (0.15 + related)
    strengths = sparse.csr_array((strength, (word, context)), (size, size))

    heads, near = np.unique(word), np.zeros((size, 6), int)
    candidates = np.unique(families[offered])
    for first in range(0, len(heads), 2000):
        scores = vectors.units[heads[first : first + 2000]] @ vectors.units[candidates].T
        near[heads[first : first + 2000]] = candidates[np.argpartition(-scores, 6)[:, :6]]
    pairs = sparse.csr_array((np.ones(6 * len(heads)), (np.repeat(heads, 6), near[heads].ravel())), (size, size))
    pairs.setdiag(0)
    with_neighbours = ((pairs + pairs.T).minimum(1) @ (strengths > 0).astype(np.float32))[word, context]
    order = np.lexsort((-strength * (1 + with_neighbours.clip(max=3) / 1.5), word))
    lengths = np.bincount(word, minlength=size)
    # Common words are asked about most, so they keep more.
    share = np.log10(vectors.counts).clip(2.5) - 2
    scale = max(
        scale for scale in np.arange(1, 200, 0.25) if np.minimum(lengths, (scale * share).astype(int)).sum() <= in_all
    )
    most = (scale * share).astype(int)
    order = order[np.arange(len(order)) - np.repeat(np.cumsum(lengths) - lengths, lengths) < most[word[order]]]
    order = order[np.lexsort((-strength[order], word[order]))]
    return Contexts.of_runs(np.minimum(lengths, most), context[order], seen[order])
