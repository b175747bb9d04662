"""Which counts are too high to be chance."""

import numpy as np
from scipy.stats import hypergeom

# At most this chance that a file with nothing in it shows a riser, or that it shows anything standing out.
FALSE_ALARM = 0.045
LEAST_COUNT = 5
# In a large file, a rise can be certain and still too small to act on.
LEAST_LIFT = 1.3


def p_values(counts: np.ndarray, inside: np.ndarray, of_topic: np.ndarray, total: int) -> np.ndarray:
    """Fisher's exact test, one-sided: is a topic commoner among the `inside` rows than among the rest of `total`?

    It compares shares, so a month or a branch with more comments in all gains nothing. The arrays broadcast."""
    outside_share = (of_topic - counts) / np.maximum(total - inside, 1)
    matters = (counts >= LEAST_COUNT) & (counts >= LEAST_LIFT * outside_share * inside)
    return np.where(matters, hypergeom.sf(counts - 1, total, of_topic, inside), 1)


def bar(tests: int) -> float:
    """Bonferroni's: the p-value to get under when this many are tried."""
    return FALSE_ALARM / max(1, tests)


def crossed(first: np.ndarray, rows: int, second: np.ndarray, columns: int) -> np.ndarray:
    """How many comments have each pair of codes. A code of -1 is a blank."""
    known = (first >= 0) & (second >= 0)
    return np.bincount(first[known] * columns + second[known], minlength=rows * columns).reshape(rows, columns)
