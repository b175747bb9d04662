"""A file's comments, made ready for topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from embeddings.cancelling import stoppable
from embeddings.errors import InputError
from embeddings.texts import encoders
from embeddings.texts.encoders import Encoder
from embeddings.texts.subjects import subject_of
from embeddings.texts.topics.features import Features, Space
from embeddings.texts.topics.learning import neighbour_graph
from embeddings.texts.topics.refusing import off_topic_texts

# Topics are learnt from this many comments at most, and then put to all.
SAMPLE_ROWS = 10_000
# More copies of one comment than this would have no neighbours but each other.
MOST_COPIES = 5
ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Comments:
    """`sample` holds the rows that are learnt from. A row whose subject is "" belongs to no topic."""

    subjects: list[str]
    space: Space
    features: Features
    sample: np.ndarray

    @classmethod
    def of(
        cls,
        subjects: list[str],
        vectors: np.ndarray,
        encoder: Encoder,
        space: Space | None = None,
        *,
        declared: Sequence[str] = (),
        labelled: np.ndarray | None = None,
    ) -> Self:
        """Without an earlier file's `space`, this file's is fitted. Up to half the sample is kept for labelled rows."""
        if not any(subjects):
            raise InputError("topics.only_links")
        order = np.random.default_rng(0).permutation(np.flatnonzero([*map(bool, subjects)]))
        if labelled is not None:
            order = pd.unique(np.concatenate([order[labelled[order]][: SAMPLE_ROWS // 2], order]))
        texts = pd.Series([subjects[row].lower() for row in order[: 10 * SAMPLE_ROWS]], dtype="str")
        sample = np.sort(order[: len(texts)][texts.groupby(texts).cumcount() < MOST_COPIES][:SAMPLE_ROWS])
        space = space or Space.fit(
            [subjects[row] for row in sample],
            vectors[sample],
            declared,
            is_accurate=encoders.name_of(encoder) == "accurate",
        )
        parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(subjects), ROWS_AT_ONCE))
        return cls(
            subjects,
            space,
            Features.stack(*(space.transform(subjects[at], vectors[at]) for at in stoppable(parts))),
            sample,
        )

    @cached_property
    def sampled(self) -> Features:
        return self.features[self.sample]

    @cached_property
    def graph(self) -> sparse.csr_array:
        return neighbour_graph(self.sampled)

    def among(self, chosen: np.ndarray) -> tuple[Features, sparse.csr_array]:
        """Some of the sample, and the links between them."""
        return self.sampled[chosen], self.graph[chosen][:, chosen]

    def off_topic_features(self, encoder: Encoder) -> Features:
        """Of the bundled texts, which each of our own encoders encodes once."""
        texts, name = off_topic_texts()[1], encoders.name_of(encoder)
        if name not in encoders.VERSIONS:
            return self.features_of(texts, encoder)
        return self.space.transform([*map(subject_of, texts)], _off_topic_vectors(name))

    def features_of(self, texts: Sequence[str], encoder: Encoder, *, are_names: bool = False) -> Features:
        subjects = [subject_of(text) or text for text in texts]
        return self.space.transform(subjects, encoders.encode(encoder, subjects), are_names=are_names)


@cache
def _off_topic_vectors(encoder: str) -> np.ndarray:
    return encoders.get_encoder(encoder, "cpu").encode([*map(subject_of, off_topic_texts()[1])])
