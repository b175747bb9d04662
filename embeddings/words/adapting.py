"""Start from another model's vectors, and let a text's own usage and its new words move in."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from embeddings.device import Progress, Report
from embeddings.errors import InputError
from embeddings.language.folding import fold, sound
from embeddings.messages import Message
from embeddings.vectors import Vectors, unit
from embeddings.words import contexts, weighting
from embeddings.words.contexts import Contexts
from embeddings.words.counted import Counted
from embeddings.words.lexicon import Lexicon, Standing
from embeddings.words.pieces import PieceFinder
from embeddings.words.training import Trained

# Above this many running words, counting alone places ordinary words well enough.
SMALL_CORPUS = 2_000_000
# A known word moves this far towards its usage at the most, and half as far when it is seen this many times.
MOST_MOVED, HALF_MOVED_AT = 0.4, 60
# For a new word, its spelling is worth as much as this many uses.
SPELLING_WORTH = 6
DISCOUNT = 0.25
# Usage is compared with that of the commonest known words, by the very same contexts and by like ones.
MOST_ANCHORS, SAME_CONTEXTS, SHARPNESS = 4000, 0.65, 35
ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Start:
    """`is_general` for a model of a whole language, whose counts are not from any text of the user's."""

    vectors: Vectors
    contexts: Contexts
    lexicon: Lexicon
    is_general: bool


def adapt(counted: Counted, start: Start, *, keep_its_words: bool, report: Report) -> Trained:
    """The result lies in the start's space."""
    report(Progress(0.6, Message("words.adapting")))
    rows = np.array([-1 if (row := start.vectors.find(word)) is None else row for word in counted.words])
    known, seen = rows >= 0, counted.frequencies.astype(np.float32)
    if known.sum() < 3:
        raise InputError("words.nothing_shared")
    earlier = start.vectors.units[rows]
    earlier[~known] = _by_spelling([counted.words[i] for i in np.flatnonzero(~known)], start.vectors)
    seen_before = 0 if start.is_general or start.vectors.counts is None else start.vectors.counts[rows]
    moved = np.where(known, MOST_MOVED * seen / (seen + seen_before + HALF_MOVED_AT), seen / (seen + SPELLING_WORTH))
    weights = weighting.weigh(counted.neighbours, DISCOUNT)
    used = _by_usage(weights, earlier * known[:, None], np.flatnonzero(known)[:MOST_ANCHORS], seen, report)
    vectors = Vectors(counted.words, unit((1 - moved[:, None]) * earlier + moved[:, None] * used), counted.frequencies)
    context = contexts.strongest(counted.neighbours, weights)
    is_offensive = known & (start.lexicon.standing[rows] == Standing.OFFENSIVE)
    standing = np.where(is_offensive, Standing.OFFENSIVE, Standing.OFFERED).astype(np.uint8)
    # Each new word is a family of its own, numbered past the start's.
    families = np.where(known, start.lexicon.families[rows], len(start.vectors) + np.arange(len(rows)))
    if keep_its_words:
        vectors, context, standing, families = _with_the_rest(vectors, context, standing, families, start, rows)
    _, firsts, numbers = np.unique(families, return_index=True, return_inverse=True)
    settings = replace(counted.settings, dims=vectors.dims, discount=DISCOUNT)
    return Trained(vectors, context, Lexicon(standing, firsts[numbers]), settings, "cpu", [])


def _by_spelling(words: list[str], start: Vectors) -> np.ndarray:
    """For a misspelt or derived word, the vector that its letters suggest; zeros for the rest."""
    matrix = np.zeros((len(words), start.dims), np.float32)
    if not words:
        return matrix
    said = {sound(word): row for row, word in reversed(list(enumerate(start.folded)))}
    pieces = PieceFinder(start)
    for place, word in enumerate(map(fold, words)):
        if word.isalpha() and len(word) > 3:
            vector = start.units[said[sound(word)]] if sound(word) in said else pieces.vector(word)
            matrix[place] = 0 if vector is None else vector
    return matrix


def _by_usage(
    weights: sparse.csr_array, earlier: np.ndarray, anchors: np.ndarray, seen: np.ndarray, report: Report
) -> np.ndarray:
    """Where its context would put each word: among the anchors that have the same, and by regression from it."""
    context = unit(weights @ (earlier - earlier[anchors].mean(axis=0) * earlier.any(axis=1, keepdims=True)))
    context = unit(context - context[anchors].mean(axis=0))
    # A word seen twice says little about what its context means.
    weighed = (context * (seen / (seen + 3))[:, None])[anchors].T
    ridge = np.eye(len(weighed), dtype=np.float32)
    placed = unit(context @ np.linalg.solve(weighed @ context[anchors] + ridge, weighed @ earlier[anchors]))
    exact = (weights * (weights.power(2).sum(axis=1) ** -0.5)[:, None]).tocsr()
    of_anchors = exact[anchors].T.tocsr()
    for first in range(0, len(placed), ROWS_AT_ONCE):
        report(Progress(0.6 + 0.35 * first / len(placed), Message("words.adapting")))
        rows = slice(first, first + ROWS_AT_ONCE)
        alike = SAME_CONTEXTS * (exact[rows] @ of_anchors).toarray()
        alike += (1 - SAME_CONTEXTS) * context[rows] @ context[anchors].T
        alike[np.arange(len(placed))[rows, None] == anchors] = -1
        placed[rows] += unit(np.exp(SHARPNESS * (alike - alike.max(axis=1, keepdims=True))) @ earlier[anchors])
    return unit(placed)


def _with_the_rest(
    own: Vectors, context: Contexts, standing: np.ndarray, families: np.ndarray, start: Start, rows: np.ndarray
) -> tuple[Vectors, Contexts, np.ndarray, np.ndarray]:
    """The text's words and the start's others, commonest first. Those of a general model are not offered."""
    # Where two spellings found one word of the start, the exact or else the commoner one takes its place and label.
    by_claim = np.argsort([word not in start.vectors.rows for word in own.labels], kind="stable")
    taken, takers = np.unique(rows[by_claim], return_index=True)
    taken, takers = taken[taken >= 0], by_claim[takers[taken >= 0]]
    rest = np.setdiff1d(np.arange(len(start.vectors)), taken)
    places = np.empty(len(start.vectors), int)
    places[taken], places[rest] = takers, len(own) + np.arange(len(rest))
    labels = np.array([*own.labels, *[""] * len(rest)], object)
    labels[places] = start.vectors.labels
    counts = np.pad(np.asarray(own.counts, np.int64), (0, len(rest)))
    context = context.renumbered(np.arange(len(own)), len(labels))
    if not start.is_general:
        counts[places] += 0 if start.vectors.counts is None else start.vectors.counts
        context = context.with_more(start.contexts.renumbered(places, len(labels)))
    most = Standing.KNOWN if start.is_general else Standing.OFFERED
    order = np.argsort(-counts, kind="stable")
    return (
        Vectors(labels, np.vstack([own.matrix, start.vectors.units[rest]]), counts).take(order),
        context.renumbered(order.argsort(), len(order)),
        np.concatenate([standing, start.lexicon.standing[rest].clip(max=int(most))])[order],
        np.concatenate([families, start.lexicon.families[rest]])[order],
    )
