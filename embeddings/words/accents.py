"""Decide which spellings are one word: azucar is azúcar, but papa is not papá."""

from collections import Counter, defaultdict

import numpy as np

from embeddings.folding import strip_accents
from embeddings.words.tokens import Corpus

SAMPLE_PER_WORD = 100


def join_spellings(corpus: Corpus, min_count: int) -> Corpus:
    """Spellings that differ by accents become one word when they keep the same company."""
    plain = strip_accents("\n".join(corpus.words)).split("\n")
    family_of = {word: number for number, word in reversed(list(enumerate(plain)))}
    families = np.array([family_of[word] for word in plain])
    members = defaultdict(list)
    shared = (np.bincount(families)[families] > 1) & (np.bincount(families, corpus.counts)[families] >= min_count)
    for number in np.flatnonzero(shared).tolist():
        members[plain[number]].append(number)

    counts = corpus.counts.copy()
    rare = max(3, min_count)
    pairs = []
    for numbers in members.values():
        # On a tie the accented spelling, which sorts later, is the usual one.
        usual, *others = sorted(numbers, key=lambda i: (counts[i], corpus.words[i]), reverse=True)
        pairs += [(usual, other) for other in others]
    company = _Company(corpus, families, {i for pair in pairs if counts[pair[1]] >= min_count for i in pair})

    words, new_numbers = list(corpus.words), np.arange(len(corpus.words))
    for usual, other in pairs:
        too_rare_to_tell = counts[other] < min_count or (counts[other] < rare and counts[usual] >= 3 * counts[other])
        if too_rare_to_tell or company.is_same(usual, other):
            new_numbers[other] = usual
            # People drop accents far more often than they invent them.
            if words[usual] == plain[usual] and 4 * counts[other] >= counts[usual]:
                words[usual] = words[other]
    return corpus.renumber(words, new_numbers)


class _Company:
    """The words seen just before and just after some words, in a sample of their occurrences."""

    def __init__(self, corpus: Corpus, families: np.ndarray, wanted: set[int]) -> None:
        self.seen: dict[int, Counter[int]] = defaultdict(Counter)
        counts = np.bincount(families, corpus.counts, len(families))
        counts[0] = sum(map(len, corpus.blocks)) - corpus.counts.sum() + 1
        # Before-words and after-words are numbered apart.
        self.chance = (np.tile(counts, 2) / (2 * counts.sum())).tolist()
        keep = np.zeros(len(families), np.float32)
        keep[list(wanted)] = SAMPLE_PER_WORD / corpus.counts[list(wanted)]
        random = np.random.default_rng(0)
        for block in corpus.blocks:
            places = np.flatnonzero(random.random(len(block), np.float32) < keep.take(block))
            padded = np.pad(block, 1)
            before, after = families[padded[places]], families[padded[places + 2]] + len(families)
            for word, *neighbours in zip(block[places].tolist(), before.tolist(), after.tolist(), strict=True):
                self.seen[word].update(neighbours)

    def is_same(self, usual: int, other: int) -> bool:
        """Does the usual spelling's company predict the other's nearly as well as it predicts itself?"""
        own = self._fit(self.seen[usual], self.seen[usual], leave_out=1)
        return own > 0 and self._fit(self.seen[usual], self.seen[other], leave_out=0) >= 0.5 * own

    def _fit(self, known: Counter[int], observed: Counter[int], leave_out: int) -> float:
        """Mean log of how much likelier than chance the observed neighbours are, going by the known ones."""
        total = max(1, known.total() - leave_out)
        lifts = np.array([(known[word] - leave_out) / total / self.chance[word] for word in observed])
        return float(np.log(0.3 + 0.7 * lifts) @ list(observed.values())) / max(1, observed.total())
