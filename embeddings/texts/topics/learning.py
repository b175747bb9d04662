"""From what is known of the topics to a linear model: self-training along a graph of nearest comments."""

import math

import numpy as np
from scipy import sparse
from scipy.special import softmax

from embeddings.cancelling import stoppable
from embeddings.texts.topics.features import Features

UNKNOWN = -1
NEIGHBOURS, ROWS_AT_ONCE = 12, 1000
ROUNDS, PENALTY = 5, 0.4
# Against the evidence of the names: the say of a topic's centre, and of a comment's neighbours.
CENTRE_SAY, NEIGHBOURS_SAY = 1.0, 0.6
# A labelled comment counts as this many guessed ones.
LABEL_WEIGHT = 4


def neighbour_graph(features: Features) -> sparse.csr_array:
    """Symmetric: each comment is linked to its nearest, more strongly the more alike they are."""
    k = min(NEIGHBOURS, max(2, len(features) // 8), len(features) - 1)
    blocks = []
    for start in stoppable(range(0, len(features), ROWS_AT_ONCE)):
        alike = features[start : start + ROWS_AT_ONCE].likeness(features)
        np.fill_diagonal(alike[:, start:], -1)
        nearest = np.argpartition(alike, -k, axis=1)[:, -k:]
        weights = np.take_along_axis(alike, nearest, axis=1).clip(0) ** 2
        blocks.append(sparse.csr_array((weights.ravel(), nearest.ravel(), k * np.arange(len(alike) + 1)), alike.shape))
    graph = sparse.vstack(blocks, "csr")
    return graph + graph.T


def neighbours_mean(graph: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    return graph @ values / graph.sum(axis=1).clip(1e-6)[:, None]


def smoothed(graph: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Each row's values, mixed with those of the rows up to two links away."""
    return 0.4 * values + 0.6 * neighbours_mean(graph, 0.4 * values + 0.6 * neighbours_mean(graph, values))


def to_centres(features: Features, shares: np.ndarray) -> np.ndarray:
    """Each row's likeness to the centre of each column of `shares`, leaving the row itself out of it."""
    sums = features.sums(shares)
    return (features @ sums - features.squares[:, None] * shares) / np.linalg.norm(sums, axis=0).clip(1e-6)


def one_hot(labels: np.ndarray, count: int) -> np.ndarray:
    """A row of zeros for UNKNOWN."""
    return (labels[:, None] == np.arange(count)).astype(np.float32)


def ridge(features: Features, targets: np.ndarray, weights: np.ndarray, penalty: float = PENALTY) -> np.ndarray:
    """(features, columns), by conjugate gradients on all columns at once: scikit-learn takes them one by one."""
    weights = weights.astype(np.float32)[:, None]
    residual = features.sums(weights * targets.astype(np.float32))
    solution, direction = np.zeros_like(residual), residual.copy()
    squares = (residual**2).sum(axis=0)
    enough = 1e-5 * squares
    for _ in stoppable(range(40)):
        if (squares <= enough).all():
            break
        pushed = features.sums(weights * (features @ direction)) + penalty * direction
        step = squares / (direction * pushed).sum(axis=0).clip(1e-20)
        solution += step * direction
        residual -= step * pushed
        squares, before = (residual**2).sum(axis=0), squares
        direction = residual + squares / before.clip(1e-20) * direction
    return solution


def standardised(scores: np.ndarray) -> np.ndarray:
    """Columns about their means, so that a name which is like everything wins nothing by it."""
    scores = scores - scores.mean(axis=0)
    scores /= (scores.std(axis=0) + 1e-3) ** 0.3
    return scores / max(scores.std(), 1e-6)


def self_train(features: Features, graph: sparse.csr_array, evidence: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each row's chance of each topic. In each round a topic moves towards the comments that it has."""
    weights = np.where(known == UNKNOWN, 1, LABEL_WEIGHT)[:, None].astype(np.float32)
    scores = evidence
    for _ in stoppable(range(ROUNDS)):
        shares = _chances(scores, known) * weights
        centres = to_centres(features, shares)
        centres -= centres.mean(axis=0)
        around = graph @ shares / (graph @ weights).clip(1e-6)
        scores = evidence + CENTRE_SAY * centres / max(centres.std(), 1e-6)
        scores += NEIGHBOURS_SAY * around / max(around.std(), 0.05)
        scores /= max(scores.std(), 1e-6)
    return _chances(scores, known)


def _chances(scores: np.ndarray, known: np.ndarray) -> np.ndarray:
    """With many topics, a few would swallow their neighbours, so large ones are held back and guesses are softer."""
    topics = scores.shape[1]
    logits, balance = scores / (0.13 * math.log(max(topics, 5))), min(0.75, 0.15 * math.log(topics))
    bias = np.zeros(topics, np.float32)
    for _ in range(8):
        bias = balance * (bias - np.log(softmax(logits + bias, axis=1).mean(axis=0) * topics + 1e-9))
    return np.where((known == UNKNOWN)[:, None], softmax(logits + bias, axis=1), one_hot(known, topics))
