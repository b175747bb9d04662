"""From what someone typed to a word that the model has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from embeddings.folding import fold, sound
from embeddings.messages import Message
from embeddings.vectors import Vectors
from embeddings.words.pieces import PieceFinder


@dataclass(frozen=True)
class Found:
    """`how` is "known", "number" (plural or singular), "typo" or "pieces"; `row` is None for "pieces"."""

    typed: str
    label: str
    how: str
    row: int | None
    vector: np.ndarray

    @property
    def note(self) -> Message | None:
        if self.how == "known":
            return None
        return Message(f"words.read_by_{self.how}", typed=self.typed[:60], label=self.label[:60])


class Speller:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    def find(self, typed: str, *, guess: bool = True) -> Found | None:
        """The word itself or its other number; with `guess`, then a typo, then its pieces."""
        row = self.vectors.find(typed)
        if row is not None:
            return self._found(typed, "known", row)
        folded = fold(typed)
        if " " in folded or len(folded) < 3 or any(map(str.isdigit, folded)):
            return None
        for form in _other_numbers(folded):
            if (row := self.vectors.find(form)) is not None:
                return self._found(typed, "number", row)
        if not guess:
            return None
        if (row := self._typo_of(folded)) is not None:
            return self._found(typed, "typo", row)
        vector = self._pieces.vector(folded)
        return None if vector is None else Found(typed, typed.strip().lower(), "pieces", None, vector)

    def _found(self, typed: str, how: str, row: int) -> Found:
        return Found(typed, self.vectors.labels[row], how, row, self.vectors.matrix[row])

    def _typo_of(self, folded: str) -> int | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        near = process.extract(folded, self.vectors.folded, scorer=OSA.distance, score_cutoff=2, limit=None)
        alike = [row for word, _, row in near if sound(word) == sound(folded)]
        # Among short words, one letter away is usually another word: perro, pero, cerro.
        slips = [row for _, distance, row in near if distance == 1 and len(folded) >= 6]
        return min(alike or slips, default=None)

    @cached_property
    def _pieces(self) -> PieceFinder:
        return PieceFinder(self.vectors)


def _other_numbers(word: str) -> list[str]:
    if word.endswith("ces"):
        return [word[:-1], word[:-3] + "z"]
    if word.endswith("s"):
        return [form for form in (word[:-1], word.removesuffix("es"), word + "es") if len(form) > 2]
    return [word[:-1] + "ces"] if word.endswith("z") else [word + "s", word + "es"]
