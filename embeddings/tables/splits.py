"""Which rows train a model and which judge it."""

import numpy as np

from embeddings.errors import InputError

NEVER_HELD = -1


def fold_numbers(y: np.ndarray, folds: int, *, classes: bool, seed: int) -> np.ndarray:
    """Each row's fold, dealt so that every fold covers the target evenly."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    numbers = np.empty(len(y), int)
    numbers[shuffled[np.argsort(y[shuffled], kind="stable")]] = (np.arange(len(y)) + folds // 2) % folds
    if classes:  # a class with a single row must be learnt, not judged
        numbers[np.bincount(y)[y] == 1] = NEVER_HELD
    return numbers


def latest_rows(dates: np.ndarray, name: str) -> np.ndarray:
    """True for about the latest fifth of the rows. No date falls on both sides."""
    known = np.sort(dates[~np.isnat(dates)])
    if not len(known) or known[0] == known[-1]:
        raise InputError("tables.not_a_date_column", column=name)
    return dates >= max(known[int(0.8 * len(known))], known[known > known[0]][0])
