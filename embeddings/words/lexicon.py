"""What a model knows about its words besides their vectors: which are forms of one word, and which to offer."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from embeddings.keeping import storage


class Standing(IntEnum):
    """Any word can be asked about. Its standing says when it can be an answer."""

    FOREIGN = 0  # of another language, though often quoted in this one: never
    OFFENSIVE = 1  # never
    KNOWN = 2  # rare or inflected: in an analogy, or as what a typo meant
    OFFERED = 3  # as a neighbour too


@dataclass(frozen=True)
class Lexicon:
    """A row for each word. `families` holds the row of the form that stands for all of a word's forms;
    `counterparts`, in the two large models, the row of its nearest word in the other one."""

    standing: np.ndarray
    families: np.ndarray
    counterparts: np.ndarray | None = None

    @classmethod
    def plain(cls, size: int) -> Self:
        """Every word is offered, and is a family of its own."""
        return cls(np.full(size, Standing.OFFERED, np.uint8), np.arange(size))

    @cached_property
    def offered(self) -> np.ndarray:
        return np.flatnonzero(self.standing == Standing.OFFERED)

    def neighbours_only(self, scores: np.ndarray, row: int | None) -> np.ndarray:
        """The scores of each family's best offered form, but for the family of `row`; minus infinity for the rest."""
        families, found = self.families[self.offered], scores[self.offered]
        best = np.full(len(scores), -np.inf, scores.dtype)
        np.maximum.at(best, families, found)
        if row is not None:
            best[self.families[row]] = np.inf
        kept = np.full_like(scores, -np.inf)
        kept[self.offered] = np.where(found == best[families], found, -np.inf)
        return kept

    def arrays(self) -> dict[str, np.ndarray]:
        rows = {name: array for name, array in vars(self).items() if name in ("families", "counterparts")}
        rows = {
            name: array.astype(np.min_scalar_type(array.max())) for name, array in rows.items() if array is not None
        }
        return {"standing": self.standing, **rows}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], size: int) -> Self:
        if "standing" not in arrays:
            return cls.plain(size)
        standing, families = arrays["standing"], arrays["families"]
        fits = standing.shape == families.shape == (size,) and families.dtype.kind == "u" and families.max() < size
        storage.require(fits, "families")
        counterparts = arrays.get("counterparts")
        storage.require(
            counterparts is None or (counterparts.shape, counterparts.dtype.kind) == ((size,), "u"), "twins"
        )
        return cls(standing, families, counterparts)
