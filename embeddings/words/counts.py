"""How often each word stands near each other word: a sparse, symmetric matrix."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from embeddings.cancelling import checkpoint
from embeddings.device import Progress, Report, import_torch_meanwhile
from embeddings.messages import Message
from embeddings.words.tokens import LINE_END, Corpus

# A pair is packed in one integer as word | word | weight, so that one sort brings equal pairs together.
WORD_BITS, WEIGHT_BITS = 24, 8
# A small corpus has no occurrences to spare.
NEVER_THIN_BELOW = 1000
# Each worker holds about 300 MB of pairs.
WORKERS = min(4, os.cpu_count() or 1)
PAIRS_AT_ONCE = 8_000_000


def count_neighbours(
    corpus: Corpus, *, window: int, by_distance: bool, thinning: float, seed: int, report: Report
) -> sparse.csr_array:
    """Uses up the corpus's blocks, to free their memory as it goes.

    Row i is `corpus.words[i + 1]`. With `by_distance`, a neighbour counts (1 - words between / window)²."""
    size = len(corpus.words) - 1
    plenty = max(thinning * corpus.counts.sum(), NEVER_THIN_BELOW) if thinning else np.inf
    share = (plenty / corpus.counts.clip(1)).astype(np.float32)
    keep = np.sqrt(share) + share
    weights = [max(1, round(225 * (1 - gap / window) ** 2)) if by_distance else 1 for gap in range(window)]

    def count_block(position: int) -> sparse.csr_array:
        block, corpus.blocks[position] = corpus.blocks[position], np.empty(0, np.int32)
        chance = np.random.default_rng([seed, position]).random(len(block), np.float32)
        return _count_pairs(block[chance < keep.take(block)], weights, size)

    # Partial sums are added to others of their size; one running total would make the work quadratic.
    partial: list[sparse.csr_array] = []
    with ThreadPoolExecutor(WORKERS) as pool:
        for start in range(0, len(corpus.blocks), WORKERS):
            report(Progress(start / len(corpus.blocks), Message("words.counting")))
            for counted in pool.map(count_block, range(start, min(start + WORKERS, len(corpus.blocks)))):
                while partial and partial[-1].nnz <= 1.2 * counted.nnz:
                    counted = counted + partial.pop()
                partial.append(counted)
    upper = partial.pop()
    del counted
    if len(corpus.blocks) > 1:  # only a large corpus is sure to need it
        import_torch_meanwhile()
    while partial:
        checkpoint()
        upper = upper + partial.pop()
    upper.data /= weights[0]
    return upper + upper.T


def _count_pairs(block: np.ndarray, weights: list[int], size: int) -> sparse.csr_array:
    """Each pair once, in the upper triangle."""
    is_word = block != LINE_END
    lines = np.cumsum(~is_word, dtype=np.int32)[is_word]
    words = block[is_word] - 1
    step = 2 * PAIRS_AT_ONCE // len(weights)
    total = None
    for start in range(0, max(1, len(words)), step):
        packed = []
        for distance, weight in enumerate(weights, 1):
            second = slice(start + distance, start + step + distance)
            first = slice(start, start + len(words[second]))
            keys = np.minimum(words[first], words[second]).astype(np.int64)
            keys <<= WORD_BITS + WEIGHT_BITS
            keys |= np.maximum(words[first], words[second]).view(np.uint32) << WEIGHT_BITS | weight
            packed.append(keys[lines[first] == lines[second]])
        keys = np.concatenate(packed)
        del packed
        counted = _add_up(keys, size)
        total = counted if total is None else total + counted
    return total


def _add_up(keys: np.ndarray, size: int) -> sparse.csr_array:
    keys.sort()
    weights = keys.astype(np.uint8).astype(np.float32)
    keys >>= WEIGHT_BITS
    row_starts = np.searchsorted(keys, np.arange(size + 1) << WORD_BITS).astype(np.int32)
    columns = keys.astype(np.int32)
    columns &= (1 << WORD_BITS) - 1
    counted = sparse.csr_array((weights, columns, row_starts), shape=(size, size))
    counted.has_sorted_indices = True
    counted.sum_duplicates()
    return counted
