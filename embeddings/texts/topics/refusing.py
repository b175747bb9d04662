"""Which comments belong to no topic: thanks, adverts and news, and problems that no name describes."""

from functools import cache

import numpy as np
from scipy import sparse

from embeddings.paths import ASSETS
from embeddings.texts.topics.features import Features
from embeddings.texts.topics.learning import neighbours_mean, ridge

OFF_TOPIC = ASSETS / "texts" / "off_topic.tsv"
# A comment is off topic when it looks this much more like the bundled ones than like its best topic.
OFF_TOPIC_MARGIN = 0.31
# What stands for a comment's likeness to its topic while the topics are still to be found.
USUAL_EVIDENCE = 0.22
# A topic such as "Congratulations" claims a kind of bundled text if it is this much more like them than like the rest.
CLAIMS_FROM = 0.12
# However large the file, it weighs as this many rows against the bundled texts.
FILE_WEIGHT = 1000


@cache
def off_topic_texts() -> tuple[np.ndarray, list[str]]:
    """Their kinds, and the texts."""
    kinds, texts = zip(*(line.split("\t") for line in OFF_TOPIC.read_text("utf-8").splitlines()[1:]), strict=True)
    return np.array(kinds), list(texts)


def unclaimed(evidence: np.ndarray) -> np.ndarray:
    """Which bundled texts stay off topic, given each one's likeness to each topic."""
    kinds = off_topic_texts()[0]
    # Against the other kinds, since a vague name is a little like everything that is unlike the file.
    lead = {kind: evidence[kinds == kind].mean(axis=0) - evidence[kinds != kind].mean(axis=0) for kind in set(kinds)}
    return np.isin(kinds, [kind for kind in lead if lead[kind].max() < CLAIMS_FROM])


def is_off_topic(
    comments: Features, graph: sparse.csr_array, bundled: Features, evidence: np.ndarray | float
) -> np.ndarray:
    """The file's comments start as on topic. Those that the bundled texts then win over teach the next round."""
    both = Features.stack(comments, bundled)
    is_off = np.arange(len(both)) >= len(comments)
    weights = np.where(is_off, 1, min(1, FILE_WEIGHT / len(comments)))
    for _ in range(3):
        usual = min(0.3, weights @ is_off / weights.sum())
        scores = comments @ ridge(both, is_off[:, None] - usual, weights, penalty=3) + usual
        is_off[: len(comments)] = (scores + neighbours_mean(graph, scores))[:, 0] / 2 - evidence > OFF_TOPIC_MARGIN
    return is_off[: len(comments)]


def fits_no_name(evidence: np.ndarray) -> np.ndarray:
    """Vague names are like nothing much, so the bar falls with the likeness that the file's better matches reach."""
    return evidence < np.clip(0.22 * np.quantile(evidence, 0.75), 0.03, 0.1)
