"""Comments that repeat one another."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from embeddings.device import Progress, Report
from embeddings.folding import wording
from embeddings.messages import Message
from embeddings.texts import encoders
from embeddings.texts.index import TextIndex
from embeddings.texts.word_judge import NEGATIONS, are_contrary

LEAST_LIKENESS, LEAST_CONFIDENCE = 0.7, 0.75
CELL_ROWS, PAIRS_AT_ONCE = 4000, 2000


def find_duplicates(index: TextIndex, report: Report) -> list[list[int]]:
    texts = index.worded
    copies = defaultdict(list)
    for place, text in enumerate(texts):
        copies[wording(text)].append(place)
    folded = {places[0]: text for text, places in copies.items()}
    # Each comment is matched only with a leader, so that no chain of near misses joins two opposites.
    candidates = [
        pair for cell in _cells(index.features, np.array(list(folded))) for pair in _with_leaders(index, cell, folded)
    ]
    sets = {places[0]: places for places in copies.values()}
    for start in range(0, len(candidates), PAIRS_AT_ONCE):
        report(Progress(start / len(candidates), Message("texts.checking", done=start, total=len(candidates))))
        pairs = candidates[start : start + PAIRS_AT_ONCE]
        same = encoders.judge(index.encoder, [(texts[a][:600], texts[b][:600]) for a, b in pairs])[:, 0]
        for (leader, follower), chance in zip(pairs, same, strict=True):
            if chance >= LEAST_CONFIDENCE:
                sets[leader] += sets.pop(follower)
    found = [sorted(index.rows_[places].tolist()) for places in sets.values() if len(places) > 1]
    return sorted(found, key=lambda rows: (-len(rows), rows[0]))


def _cells(features: np.ndarray, places: np.ndarray) -> Iterator[np.ndarray]:
    """Halve along the widest direction until a cell is small enough to compare within."""
    if len(places) <= CELL_ROWS:
        yield np.sort(places)
        return
    sample = features[places[:: 1 + len(places) // 2000]]
    widest = np.linalg.eigh(np.cov(sample.T))[1][:, -1].astype(np.float32)
    for half in np.array_split(places[np.argsort(features[places] @ widest, kind="stable")], 2):
        yield from _cells(features, half)


def _with_leaders(index: TextIndex, cell: np.ndarray, folded: dict[int, str]) -> Iterator[tuple[int, int]]:
    rough = index.features[cell] @ index.features[cell].T
    is_leader = np.zeros(len(cell), bool)
    for position, place in enumerate(cell.tolist()):
        near = np.flatnonzero(is_leader & (rough[position] >= LEAST_LIKENESS + 0.1))
        leaders = cell[near[np.argsort(-rough[position, near])[:5]]].tolist()
        leader = next((other for other in leaders if not _may_clash(folded[other], folded[place])), None)
        if leader is not None and index.pair_scores(np.array([leader]), np.array([place]))[0] >= LEAST_LIKENESS:
            yield leader, place
        else:
            is_leader[position] = True


def _may_clash(a: str, b: str) -> bool:
    """Merging wrongly hides a complaint, so any difference in negations, prefixes, figures or signs keeps two apart."""
    only_a, only_b = Counter(a.split()) - Counter(b.split()), Counter(b.split()) - Counter(a.split())
    if any(word in NEGATIONS or not word.isalpha() for word in only_a | only_b):
        return True
    return any(are_contrary(x, y) for x in only_a for y in only_b)
