"""Decide which spellings are one word: azucar is azúcar, but papa is not papá."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from embeddings.language.folding import strip_accents
from embeddings.words.tokens import Corpus

SAMPLE_PER_WORD = 100


def join_spellings(corpus: Corpus, min_count: int) -> Corpus:
    """Spellings that differ by accents become one word when they have the same contexts."""
    plain = strip_accents("\n".join(corpus.words)).split("\n")
    family_of: dict[str, int] = {}
    families = np.array([family_of.setdefault(word, number) for number, word in enumerate(plain)])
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
    context = _Contexts(corpus, families, {i for pair in pairs if counts[pair[1]] >= min_count for i in pair})

    words, new_numbers = list(corpus.words), np.arange(len(corpus.words))
    alike = context.is_same(*np.array(pairs, int).reshape(-1, 2).T)
    for (usual, other), is_same in zip(pairs, alike.tolist(), strict=True):
        too_rare_to_tell = counts[other] < min_count or (counts[other] < rare and counts[usual] >= 3 * counts[other])
        if too_rare_to_tell or is_same:
            new_numbers[other] = usual
            # People drop accents far more often than they invent them.
            if words[usual] == plain[usual] and 4 * counts[other] >= counts[usual]:
                words[usual] = words[other]
    return corpus.renumber(words, new_numbers)


class _Contexts:
    """The words seen just before and just after some words, in a sample of their occurrences."""

    def __init__(self, corpus: Corpus, families: np.ndarray, wanted: set[int]) -> None:
        counts = np.bincount(families, corpus.counts, len(families))
        counts[0] = sum(map(len, corpus.blocks)) - corpus.counts.sum() + 1
        # Before-words and after-words are numbered apart.
        self.chance = np.tile(counts, 2) / (2 * counts.sum())
        keep = np.zeros(len(families), np.float32)
        keep[list(wanted)] = SAMPLE_PER_WORD / corpus.counts[list(wanted)]
        random, words, neighbours = np.random.default_rng(0), [], []
        for block in corpus.blocks:
            places = np.flatnonzero((keep > 0).take(block))
            places = places[random.random(len(places), np.float32) < keep[block[places]]]
            padded = np.pad(block, 1)
            words.append(np.tile(block[places], 2))
            neighbours += [families[padded[places]], families[padded[places + 2]] + len(families)]
        ones, shape = np.ones(sum(map(len, words))), (len(families), 2 * len(families))
        self.seen = sparse.csr_array((ones, (np.concatenate(words), np.concatenate(neighbours))), shape)

    def is_same(self, usual: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Pair by pair: does the usual spelling's context predict the other's nearly as well as it predicts itself?"""
        own = self._fit(self.seen[usual], self.seen[usual], leave_out=1)
        return (own > 0) & (self._fit(self.seen[usual], self.seen[other], leave_out=0) >= 0.5 * own)

    def _fit(self, known: sparse.csr_array, observed: sparse.csr_array, leave_out: int) -> np.ndarray:
        """For each row, the mean log of how much likelier than chance the observed neighbours are."""
        rows = np.repeat(np.arange(observed.shape[0]), np.diff(observed.indptr))
        # Adding `observed` and taking it off again lines the known counts up with the observed ones.
        times = (observed + known * (observed > 0)).data - observed.data
        lifts = (times - leave_out) / (known.sum(axis=1) - leave_out).clip(1)[rows] / self.chance[observed.indices]
        total = np.bincount(rows, np.log(0.3 + 0.7 * lifts) * observed.data, observed.shape[0])
        return total / observed.sum(axis=1).clip(1)
