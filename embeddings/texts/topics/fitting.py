"""The two ways to a linear model of topics: from their names and examples, or by finding them."""

from dataclasses import dataclass

import numpy as np

from embeddings.texts.encoders import Encoder
from embeddings.texts.topics import refusing
from embeddings.texts.topics.comments import Comments
from embeddings.texts.topics.features import Features
from embeddings.texts.topics.finding import find_groups
from embeddings.texts.topics.learning import (
    LABEL_WEIGHT,
    UNKNOWN,
    neighbour_graph,
    one_hot,
    ridge,
    self_train,
    smoothed,
    standardised,
    to_centres,
)
from embeddings.texts.topics.typed import Topic

# With this many examples, they have as much say as the topic's name.
EXAMPLES_PER_NAME = 3


@dataclass(frozen=True)
class Linear:
    """Column 0 is "none of these"."""

    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, features: Features, chances: np.ndarray, weights: np.ndarray) -> "Linear":
        bias = (weights @ chances / weights.sum()).astype(np.float32)
        return cls(ridge(features, chances - bias, weights), bias)

    def scores(self, features: Features) -> np.ndarray:
        return features @ self.weights + self.bias


def from_names(comments: Comments, topics: list[Topic], labels: np.ndarray, encoder: Encoder) -> Linear:
    """`labels` has each row's place in `topics`, len(topics) for none of them, or UNKNOWN."""
    count = len(topics)
    typed = [(text, number) for number, topic in enumerate(topics) for text in topic.examples]
    features, graph, known = comments.sampled, comments.graph, labels[comments.sample]
    if typed:
        features = Features.stack(features, comments.features_of([text for text, _ in typed], encoder))
        graph, known = neighbour_graph(features), np.append(known, [number for _, number in typed])
    names = comments.features_of([topic.described for topic in topics], encoder, are_names=True)
    bundled = comments.off_topic_features(encoder)

    by_name, examples = features.likeness(names), one_hot(known, count)
    by_example = to_centres(features, examples)
    bundled = bundled[refusing.unclaimed(bundled.likeness(names))]
    best = smoothed(graph, np.maximum(by_name - by_name.mean(axis=0), by_example - by_example.mean(axis=0))).max(axis=1)
    is_none = refusing.is_off_topic(features, graph, bundled, best) | refusing.fits_no_name(best)
    is_none = np.where(known == UNKNOWN, is_none, known == count)

    chances = one_hot(np.zeros(len(known), int), count + 1)
    if len(kept := np.flatnonzero(~is_none)):
        # What two names share tells nothing between them.
        evidence = standardised(
            by_name[kept] @ np.linalg.inv(np.eye(count, dtype=np.float32) + names.likeness(names) / 2)
        )
        if examples.any():
            evidence = _with_examples(evidence, features[kept], by_example[kept], known[kept])
        chances[kept] = np.pad(
            self_train(features[kept], graph[kept][:, kept], evidence, known[kept]), ((0, 0), (1, 0))
        )
    return _with_bundled(features, chances, np.where(known == UNKNOWN, 1, LABEL_WEIGHT), bundled)


def _with_examples(by_name: np.ndarray, features: Features, by_example: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A few examples say where a topic's centre is. Many also say where its borders are."""
    is_known, count = known != UNKNOWN, by_name.shape[1]
    examples = one_hot(known[is_known], count)
    sizes = examples.sum(axis=0)
    borders = standardised(
        features @ ridge(features[is_known], examples - examples.mean(axis=0), np.ones(len(examples)))
    )
    trust = sizes / (sizes + EXAMPLES_PER_NAME)
    mixed = (1 - trust) * by_name + trust * (standardised(by_example) + borders) / 2
    return standardised(mixed) * (1 + 3 * trust.mean() ** 4)


def off_topic(comments: Comments, encoder: Encoder) -> tuple[np.ndarray, Features]:
    """Which of the sample are, with no topics to go by; and the bundled texts."""
    bundled = comments.off_topic_features(encoder)
    return refusing.is_off_topic(comments.sampled, comments.graph, bundled, refusing.USUAL_EVIDENCE), bundled


def found(comments: Comments, count: int | None, encoder: Encoder | None) -> Linear:
    """Without an `encoder` for the bundled off-topic texts, every comment gets a group."""
    features, is_none = comments.sampled, np.zeros(len(comments.sample), bool)
    bundled = features[:0]
    if encoder:
        is_none, bundled = off_topic(comments, encoder)
        if (~is_none).sum() < max(count or 2, len(is_none) / 4):  # then such comments are what the file is about
            return found(comments, count, None)
    labels = np.zeros(len(features), int)
    labels[~is_none] = 1 + find_groups(*comments.among(np.flatnonzero(~is_none)), count)
    return _with_bundled(features, one_hot(labels, labels.max() + 1), np.ones(len(labels)), bundled)


def _with_bundled(features: Features, chances: np.ndarray, weights: np.ndarray, bundled: Features) -> Linear:
    """The bundled texts teach the model to refuse, in a later file, kinds of text that this one lacks."""
    refused = one_hot(np.zeros(len(bundled), int), chances.shape[1])
    say = np.full(len(bundled), min(0.5, len(features) / 2000))
    return Linear.fit(Features.stack(features, bundled), np.vstack([chances, refused]), np.append(weights, say))
